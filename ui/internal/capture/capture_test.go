package capture

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func preview(t testing.TB, name string, paths ...string) Preview {
	agent, err := loader.ParseAgent(name)
	fixture.Must(t, err)
	library := loader.Library{Agent: agent, Backend: backend.NewMemory(map[string]string{
		"/a/pdf/SKILL.md": fixture.Skill("pdf", "Fills <forms>."), "/b/zip/SKILL.md": fixture.Skill("zip", "Packs."),
	})}
	for _, path := range paths {
		library.Sources = append(library.Sources, loader.Source{Path: path})
	}
	snapshot := loader.Load(t.Context(), library)
	return Preview{Snapshot: snapshot, Text: prompt.Render(snapshot, prompt.Wording{}).Text}
}

func post(e *Endpoint, path string, body io.Reader) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	e.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, path, body))
	return reply
}

func TestEachAPIKeepsTheSectionAndNothingElse(t *testing.T) {
	system := quote("A private prompt.\n\n" + preview(t, "deepagents", "/a").Text + "\n\nMore that is private.")
	const task = `"tools":[{"name":"task","description":"Types:\n- legal: x","input_schema":{"required":["subagent_type","description"]}}],`
	for path, body := range map[string]string{
		"/v1/chat/completions": `"messages":[{"role":"system","content":` + system +
			`},{"role":"user","content":"private"}]}`,
		"/v1beta/models/m:generateContent": `"systemInstruction":{"parts":[{"text":` + system + `}]},"contents":[{"parts":[{"text":"private"}]}],` +
			`"tools":[{"functionDeclarations":[{"name":"task","description":"Types:\n- legal: x","parameters":{"required":["subagent_type","description"]}}]}]}`,
		"/v1/responses": `"instructions":` + system + `,"input":"private"}`,
		"/v1/messages": `"system":[{"type":"text","text":` + system +
			`}],"messages":[{"role":"user","content":"private"}]}`,
	} {
		for _, stream := range []string{`{`, `{"stream":true,`} {
			e := &Endpoint{CallsSubagents: true}
			for _, want := range []string{"legal", "Done."} {
				reply := post(e, path, strings.NewReader(stream+task+body)).Body.String()
				for line := range strings.Lines(reply) {
					data := strings.TrimSpace(strings.TrimPrefix(line, "data: "))
					if strings.HasPrefix(data, "{") && !json.Valid([]byte(data)) || !strings.Contains(reply, want) {
						t.Errorf("%s: want %s, in JSON: %s", path, want, line)
					}
				}
			}
			saved := e.Result().Encode()
			file, err := Parse(saved)
			fixture.Must(t, err)
			if len(file.Sections) != 1 || strings.Contains(string(saved), "private") ||
				!Compare(file.Sections[0], preview(t, "deepagents", "/a")).Empty() {
				t.Errorf("%s: %s", path, saved)
			}
		}
	}
}

func TestEachFormatNamesTheSkillThatIsLeftOut(t *testing.T) {
	for agent, format := range map[string]Format{
		"deepagents": "deepagents", "deepagents-js": "deepagents-js", "claude": "claude", "codex": "codex",
		"gemini": "xml", "opencode": "xml", "copilot": "xml", "spec": "xml",
	} {
		whole, part := preview(t, agent, "/a", "/b"), preview(t, agent, "/a")
		last := func(sent, shown Preview) string {
			changes := Compare(Section{Format: format, Text: sent.Text}, shown).Changes
			if len(changes) == 0 {
				return ""
			}
			return string(changes[len(changes)-1].Kind) + " " + changes[len(changes)-1].Name
		}
		got := []string{last(whole, whole), last(whole, part), last(part, whole)}
		if !slices.Equal(got, []string{"", "removed zip", "added zip"}) {
			t.Errorf("%s: %q", agent, got)
		}
	}
}

func TestAHugeBodyIsRefused(t *testing.T) {
	e := &Endpoint{}
	status := post(e, "/v1/messages", strings.NewReader(strings.Repeat(" ", maxBody+1))).Code
	if unread := e.Result().Unread; status != http.StatusRequestEntityTooLarge || len(unread) != 1 {
		t.Errorf("status %d, and %q", status, unread)
	}
}

func TestTheCommandGetsNoKeyAndLeavesNoChild(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it looks in /proc")
	}
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "real")
	for script, want := range map[string]string{"exit 3": "exit status 3", "sleep 60": "did not end within"} {
		var out strings.Builder
		args := []string{"sh", "-c",
			"env -i setsid sleep 60 >/dev/null 2>&1 & echo $! $ANTHROPIC_AUTH_TOKEN; sleep 0.1; " + script}
		_, _, err := Run(t.Context(), &Endpoint{}, Command{Args: args, Output: &out, Timeout: time.Second, Unsealed: true})
		pid, key, _ := strings.Cut(strings.TrimSpace(out.String()), " ")
		if err == nil || !strings.Contains(err.Error(), want) || key != madeUpKey {
			t.Errorf("%s: %v, with the key %q", script, err, key)
		}
		for tries := 0; ; tries++ {
			if command, _ := os.ReadFile("/proc/" + pid + "/cmdline"); len(command) == 0 {
				break
			} else if tries == 500 {
				t.Fatalf("%s: the child lives on", script)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func FuzzCapture(f *testing.F) {
	shown := preview(f, "deepagents", "/a", "/b")
	for _, text := range []string{shown.Text, preview(f, "spec", "/a").Text, "with the Skill tool:\n\n- a: b",
		"<skills_instructions>\n" + preview(f, "codex", "/a").Text + "</skills_instructions>"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var r request
		if json.Unmarshal([]byte(text), &r) == nil {
			r.sections()
			r.subagents()
		}
		_, _ = Parse([]byte(text))
		for _, section := range findSections("system", text, 3) {
			if !strings.Contains(text, section.Text) || Compare(section, shown) == nil {
				t.Errorf("the section is not a part of the text: %q", section.Text)
			}
		}
	})
}

func TestTwoSectionsInOneMessageAreBothKept(t *testing.T) {
	first, second := preview(t, "gemini", "/a").Text, preview(t, "gemini", "/b").Text
	found := findSections("system", "Private.\n\n"+first+"\n\nAlso private.\n\n"+second, maxSections)
	if len(found) != 2 || !strings.Contains(found[1].Text, "zip") || strings.Contains(found[0].Text+found[1].Text, "rivate") {
		t.Errorf("%+v", found)
	}
}

func TestARequestsTokensIncludeItsTools(t *testing.T) {
	size := func(tools string) int {
		e := &Endpoint{}
		post(e, "/v1/responses", strings.NewReader(`{`+tools+`"instructions":`+quote(preview(t, "deepagents", "/a").Text)+`}`))
		return e.Result().Sections[0].RequestTokens
	}
	if bare, more := size(""), size(`"tools":[{"name":"t","description":"`+strings.Repeat("word ", 100)+`"}],`); more < bare+100 {
		t.Errorf("%d tokens without tools, and %d with", bare, more)
	}
}
