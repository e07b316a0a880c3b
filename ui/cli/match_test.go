package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func described(pairs ...string) files {
	all := files{}
	for i := 0; i < len(pairs); i += 2 {
		all["lib/"+pairs[i]+"/SKILL.md"] = fixture.Skill(pairs[i], pairs[i+1])
	}
	return all
}

var shelf = described(
	"tuning", "Optimizes PostgreSQL queries that run slowly.", "slides", "Builds slide decks. Do not use for invoices.",
	"fanyi", "把古诗词翻译成英文。", "gijiroku", "会議の議事録を作成します。", "billing", "Sends invoices to customers.",
	"csharp-xunit", "Best practices for XUnit unit testing.", "csharp-nunit", "Best practices for NUnit unit testing.",
)

func TestMatch(t *testing.T) {
	s := in(t, shelf)
	for request, want := range map[string]string{
		"slow postgres query": "tuning.*postgres", "请翻译这首诗": "fanyi.*翻译", "議事録をまとめて": "gijiroku",
		"an invoice": "billing",
	} {
		s.run("match", request, "lib").want(0, "MATCH\n"+want, "an estimate", "!slides")
	}
	s.run("match --agent codex", "slow query", "lib").want(0, "no listed skill has a word",
		"does not send the descriptions")
	s.run("match --json --limit 1", "nunit testing", "lib").want(0, "csharp-nunit", "!xunit", `"margin": 0\.`)
	s.run("show csharp-xunit lib").want(0, `rivals +csharp-nunit \d+% alike: has nunit; this one has xunit`)
	s.run("check --strict --disable name-format lib").want(0)

	fixture.Commit(t, s.dir)
	s.write(described("billing2", "sends invoices, to customers", "billing3", "Sends invoices to customers!",
		"draft", `"TODO: describe it"`, "blank", "Replace with a description of the skill.", "todos",
		"Todo lists, kept in order."))
	s.run("check lib").want(0, `"billing3" and "billing", "billing2" are`, "lib/draft.*placeholder",
		"lib/blank.*placeholder", "3 warnings")
	s.run("diff --against git:main lib").want(0, "New close rivals\n! billing2 +billing ")
}

func TestTriggerTests(t *testing.T) {
	s := in(t, shelf)
	s.run("match --evals lib").want(1, "nothing was tested")
	s.write(files{"lib/tuning/evals/evals.json": "\ufeff" +
		`{"skill_name": "tuning", "evals": [{"prompt": "a slow query"}]}`})
	s.run("match --evals lib").want(0, "tuning +1 of 1", "no tests for 6 skills")
	s.write(files{
		"lib/slides/evals/eval_queries.json": "[\r\n" + `{"query": "send invoices", "should_trigger": true},` + "\r\n" +
			`{"query": 7},` + "\r\n" + `{"query": "slow query", "should_trigger": false}]`,
		"lib/billing/evals/evals.json": "{\"evals\": [{\"prompt\": \"invoices\"},\n{oops",
	})
	s.run("match --evals lib").want(1, "lost to billing +send invoices", "eval_queries.json:3: ",
		"evals.json:2: it is not valid JSON",
		"3 passed, 1 failed, 2 damaged")

	var calls atomic.Int64
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch n := calls.Add(1); {
		case n == 2:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case n > 13+4:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			fmt.Fprintf(w, `{"choices":[{"message":{"tool_calls":[{"function":{"name":"read_file","arguments":{"file_path":%q}}}]}}]}`,
				filepath.ToSlash(s.dir)+"/lib/tuning/SKILL.md")
		}
	}))
	defer model.Close()
	command := "match --evals --concurrency 1 --model m --base-url " + model.URL + " lib"
	s.run(command).want(1, "12 calls to m", `lost to tuning \(0 of 3\)`, "2 passed, 2 failed")
	s.run(command+" --json").want(2, `"outcome": "failed"`, `"outcome": "not-run"`, `"incomplete": true`,
		"refused the API key")
}

func TestTryTakesWhatRealServersSend(t *testing.T) {
	var last []byte
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		message := `{"content":null,"reasoning_content":"Hm.","tool_calls":[{"extra_content":{"google":{"thought_signature":"c2ln"}},` +
			`"function":{"name":"read_file","arguments":{"file_path":"/lib/slides/SKILL.md","limit":"1000","offset":0.0}}}]}`
		if last != nil {
			message = `{"content":[{"type":"thinking"},{"type":"text","text":"All done."}]}`
		}
		last, _ = io.ReadAll(r.Body)
		fmt.Fprint(w, `{"choices":[{"message":`+message+`}]}`)
	}))
	defer model.Close()
	in(t, shelf).run("try decks --root . /lib --model m --base-url "+model.URL).want(0, "skill +slides",
		"answer +All done.")
	for _, want := range []string{`"reasoning_content":"Hm."`, `{"google":{"thought_signature":"c2ln"}}`,
		`"arguments":"{`, `"tool_call_id":"call_0"`} {
		if !strings.Contains(string(last), want) || !json.Valid(last) {
			t.Errorf("%s was not sent back: %s", want, last)
		}
	}
}

func (r result) number(pattern string) int {
	r.Helper()
	n, err := strconv.Atoi(strings.ReplaceAll(regexp.MustCompile(pattern).FindStringSubmatch(r.want(0,
		pattern).stdout)[1], ",", ""))
	fixture.Must(r.T, err)
	return n
}

func TestSavingsAreReal(t *testing.T) {
	long := strings.Repeat("Many words here. ", 40)
	library := func(length int) (all files) {
		all = skills("other/b")
		for i := range 20 {
			all[fmt.Sprintf("lib/s%d/SKILL.md", i)] = fixture.Skill("s"+fmt.Sprint(i),
				strings.TrimSpace((fmt.Sprint(i, long))[:length]))
		}
		return all
	}
	s := in(t, library(600))
	const total = `total +≈([\d,]+)`
	whole := s.run("prompt --stats lib other")
	if said, real := whole.number(`−([\d,]+) .*switch off Lib, with 20`),
		whole.number(total)-s.run("prompt --stats other").number(total); said != real {
		t.Errorf("switching off saves %d, not %d", real, said)
	}
	if got := decode[compare.List](s.run("list --json lib other")).Skills[20].Tokens; got != s.run("list --tokens lib other").number(`b +Other +(\d+)`) || got == 0 {
		t.Errorf("the JSON has %d tokens", got)
	}
	fits := s.run("prompt --stats --agent claude --context-window 400000 lib").number(`within (\d+) characters`)
	s.write(library(fits)).run("prompt --stats --agent claude --context-window 400000 lib").want(0, "budget +✓")
	s.write(library(fits+2)).run("prompt --stats --agent claude --context-window 400000 lib").want(0, "over budget")

	s.write(files{"long/a/SKILL.md": fixture.Skill("a", "x") + strings.Repeat("line\n", 600)})
	s.run("check --notes --agent deepagents@0.4.12 long").want(0, "reads the first 100,")
	s.run("check --notes long").want(0, "!long-body")
}
