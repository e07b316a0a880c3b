package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestDiff(t *testing.T) {
	before := map[string]string{"base/won/SKILL.md": fixture.Skill("won", "x")}
	for _, name := range []string{"same", "removed", "broken", "reworded", "edited"} {
		before["team/"+name+"/SKILL.md"] = fixture.Skill(name, "x")
	}
	s, outside := in(t, before), "Outside="+fixture.Dir(t, map[string]string{"far/SKILL.md": fixture.Skill("far", "x")})
	fixture.Commit(t, s.dir)
	// The saved list comes from another checkout.
	fixture.Write(
		t,
		s.dir,
		map[string]string{"saved.json": "\ufeff" + in(t, before).run("list --json base team", outside).stdout},
	)
	for _, against := range []string{"git:HEAD", "saved.json"} {
		s.run("diff --exit-code base team --against "+against, outside).want(0, map[string]string{
			"git:HEAD":   "no change seen .*not compared: .*which the repository does not hold",
			"saved.json": "nothing changed",
		}[against])
	}
	fixture.Must(t, os.RemoveAll(s.dir+"/team/removed"))
	fixture.Write(
		t,
		s.dir,
		map[string]string{
			"team/won/SKILL.md":   fixture.Skill("won", "x"),
			"team/added/SKILL.md": fixture.Skill("added", "x"),
			"team/broken/SKILL.md": fixture.Skill(
				"broken",
				"x: y",
			),
			"team/reworded/SKILL.md": fixture.Skill("reworded", "y"),
			"team/edited/SKILL.md":   fixture.Skill("edited", "x") + "More.",
		},
	)
	want := []string{
		"added added",
		"removed removed",
		"newly-dropped broken",
		"winner-changed won",
		"description-changed reworded",
		"instructions-changed edited",
	}
	for _, against := range []string{"git:HEAD", "saved.json"} {
		var got []string
		for _, change := range decode[struct {
			Changes []compare.Change
		}](s.run("diff --format json base team --against "+against, outside).want(0, `"delta": -\d`)).Changes {
			got = append(got, string(change.Kind)+" "+change.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("against %s: %v", against, got)
		}
	}
	s.cd("team").
		run("diff --against git:main --exit-code --root .. /base /team").
		want(1, "Base/won → Team/won", `\n\+- \*\*added\*\*`)
	s.run("diff --against git:HEAD --format markdown base team").want(0, `\*\*1 removed\*\*`, "<code>removed</code>.*\n\n- removed `Team/removed`", "```diff")
	s.run("diff --against git:absent base").want(2, `no ref "absent"`)
	s.run("diff --against git:--output=x base").want(2, "not a git ref")
}

func TestDiffExplainsWhatLooksLikeSomethingElse(t *testing.T) {
	s := in(
		t,
		map[string]string{
			"base/a/SKILL.md":  fixture.Skill("a", "x"),
			"team/b/SKILL.md":  fixture.Skill("b", "x"),
			".skillscope.yaml": "version: 1\nsources: [base, team]",
		},
	)
	fixture.Commit(t, s.dir)
	fixture.Must(t, os.Rename(s.dir+"/team/b/SKILL.md", s.dir+"/team/b/SKILLS.md"))
	s.run("diff --against git:main").want(0, `b +Team/b/SKILLS.md: .*\[file-name\]`, "!Removed", "!other sources")
	fixture.Write(t, s.dir, map[string]string{".skillscope.yaml": "version: 1\nsources: [team, base]"})
	s.run("diff --against git:main").want(0, `\+\*\*Team Skills\*\*: .team.\n`, "!not offered")
	s.run("diff --against main").want(2, "write --against git:main")
}

func TestURLsAndMounts(t *testing.T) {
	s := in(
		t,
		map[string]string{
			"skills/a/SKILL.md": fixture.Skill("a", "committed"),
			"state.json": `{"files": {"/s/b/SKILL.md": {"content": ["---", "name: b", "description: new", "---", ""]}},
		"skills_metadata": [{"name": "b", "description": "old", "path": "/s/b/SKILL.md"}, {"name": "gone"}]}`,
		},
	)
	fixture.Commit(t, s.dir)
	fixture.Write(t, s.dir, map[string]string{"skills/a/SKILL.md": fixture.Skill("a", "edited")})
	s.run("prompt --root git:HEAD /skills").want(0, "committed")
	s.run("prompt Team=git+file://"+s.dir+"#main:skills").want(0, "committed", "`/team/a/SKILL.md`")
	s.run("why a --mount /old/=git:HEAD /old/skills skills").
		want(0, "shadowed +/old/skills/a/SKILL.md", `\+description: committed`)
	s.run("list --root state:state.json /s /absent").
		want(0, `b: .* still has the description "old"`, "gone: .* no longer give it")
	s.run("prompt --root state:state.json /s /absent").want(0, "!skill_load_warnings")
}

func TestASourceThatIsDown(t *testing.T) {
	server := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }),
	)
	defer server.Close()
	s := in(t, map[string]string{"lib/a/SKILL.md": fixture.Skill("a", "x")})
	fixture.Write(t, s.dir, map[string]string{"saved.json": s.run("list --json lib").stdout})
	s.env["AWS_ENDPOINT_URL"], s.env["AWS_REGION"], s.env["AWS_ACCESS_KEY_ID"], s.env["AWS_SECRET_ACCESS_KEY"] = server.URL, "us-east-1", "id", "hunter2"
	for _, down := range []string{"s3://bucket/skills",
		"git+" + strings.Replace(server.URL, "//", "//me:hunter2@", 1) + "/skills.git#main"} {
		s.run("list lib", down).want(0, "active +a", "incomplete", "!hunter2")
		s.run("list --json lib", down).want(0, `"incomplete": true`, "!hunter2")
		for _, command := range []string{"prompt", "check", "check --disable source-unreadable",
			"diff --against saved.json"} {
			s.run(command+" lib", down).want(2, "incomplete", "!hunter2", "!passed")
		}
	}
}

func TestTry(t *testing.T) {
	call := func(path string) string {
		return fmt.Sprintf(
			`{"choices":[{"message":{"tool_calls":[{"id":"1","function":{"name":"read_file","arguments":%q}}]}}]}`,
			`{"file_path":"`+path+`"}`,
		)
	}
	const answer = `{"choices":[{"message":{"content":"Done.\u001b[2J"}}]}`
	for _, c := range []struct {
		httpStatus int
		replies    []string
		status     int
		want       []string
	}{
		{200, []string{call("/skills/user/translator/SKILL.md"), answer}, 0, []string{`prompt +9 skills, .*tokens`,
			"read_file /skills/user/translator/SKILL.md → 15 lines", "skill +translator", "answer +Done.‹U"}},
		{200, []string{call("/skills/project/pdf/SKILL.md"), answer}, 0,
			[]string{"not a file of a listed skill", "skill +none"}},
		{200, []string{call("/skills/base/pdf/SKILL.md")}, 2, []string{"no answer by step 3"}},
		{200, []string{`{"choices":[{"message":{"refusal":"No."}}]}`}, 2, []string{"the model refused: No."}},
		{200, []string{"<html>"}, 2, []string{"malformed"}},
		{429, []string{`{"error":{"message":"Slow down."}}`}, 2, []string{"rate limit.*in 7s: Slow down."}},
		{401, []string{`{"error":{"message":"Bad key hunter2."}}`}, 2, []string{"refused the API key", "!hunter2"}},
	} {
		var calls atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(
				r.Body,
			); r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer hunter2" ||
				strings.Contains(string(body), "Customer PDFs") {
				t.Errorf("%s: %s", r.URL, body)
			}
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(c.httpStatus)
			fmt.Fprint(w, c.replies[min(int(calls.Add(1)), len(c.replies))-1])
		}))
		s := in(t, nil)
		s.env["OPENAI_BASE_URL"], s.env["OPENAI_API_KEY"] = server.URL+"/v1", "hunter2"
		s.run("try 翻译 --demo --model scripted --max-steps 3").want(c.status, c.want...)
		server.Close()
	}
}
