package capture

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
)

func taskTool(name string, subagents ...string) string {
	return `{"name":"` + name + `","description":` + quote("Types:\n- "+strings.Join(subagents, ": x\n- ")+": x\n\n- usage: x") +
		`,"parameters":{"required":["subagent_type","description"]}}`
}

func TestTheReplyOfEachAPI(t *testing.T) {
	var out golden.File
	ask := func(method, path, body string) {
		out.Case(strings.TrimSpace(method+" "+path+" "+strings.ReplaceAll(body, taskTool("task", "legal"), "TASK")), "")
		e, reply := &Endpoint{CallsSubagents: true}, httptest.NewRecorder()
		e.ServeHTTP(reply, httptest.NewRequest(method, path, strings.NewReader(body)))
		out.Add(reply.Code, reply.Header().Get("Content-Type"), "\n"+strings.ReplaceAll(reply.Body.String(), "\n\n", "\n"))
	}
	for _, tools := range []string{"", taskTool("task", "legal")} {
		for _, path := range []string{"/v1/chat/completions", "/v1/messages", "/v1/responses/"} {
			for _, stream := range []string{"false", "true"} {
				ask(http.MethodPost, path, `{"model":"m","stream":`+stream+`,"tools":[`+tools+`]}`)
			}
		}
		for _, path := range []string{"/models/m:generateContent", "/models/m:streamGenerateContent"} {
			ask(http.MethodPost, path, `{"tools":[{"functionDeclarations":[`+tools+`]}]}`)
		}
	}
	ask(http.MethodPost, "/models/m:generateContent", `{"generationConfig":{"responseMimeType":"application/json"}}`)
	for _, path := range []string{"/v1/messages/count_tokens", "/models/m:countTokens", "/model/m/invoke", "/api/chat", "/other", "/v1/messages"} {
		ask(http.MethodPost, path, "")
	}
	ask(http.MethodGet, "/v1/models", "")
	ask(http.MethodGet, "/v1/messages", "")
	out.Check(t)
}

func TestWhichSubagentsAreCalled(t *testing.T) {
	task := `"tools":[` + taskTool("task", "legal") + `]`
	calls := []string{"the sub-agent legal was called, and its request never came"}
	for _, c := range []struct {
		path, body string
		isAsked    bool
		unread     []string
	}{
		{"/messages", task, true, calls},
		{"/messages", task, false, []string{"not every sub-agent was called"}},
		{"/messages", `"tools":[{"function":` + taskTool("task", "legal") + `}]`, true, calls},
		{"/messages", `"tools":[` + taskTool("other", "legal") + `]`, true, nil},
		{"/messages", `"tools":[{"name":"task","description":"Types:\n- legal: x"}]`, true, nil},
		{"/messages", task + `,"messages":[{"role":"assistant"}]`, true, nil},
		{"/responses", task + `,"input":[{"type":"function_call_output"}]`, true, nil},
		{"/m:generateContent", `"tools":[{"functionDeclarations":[` + taskTool("task", "legal") + `]}],"contents":[{"role":"model"}]`, true, nil},
	} {
		e := &Endpoint{CallsSubagents: c.isAsked}
		post(e, c.path, strings.NewReader("{"+c.body+"}"))
		fixture.Equal(t, c.body, e.Result().Unread, c.unread)
	}
}

func TestSectionsAreKeptWithTheirSenders(t *testing.T) {
	e, section := &Endpoint{CallsSubagents: true}, quote(previewWith(t, "deepagents", "/a/x").Text)
	say := func(role, text string) string { return `{"role":"` + role + `","content":` + quote(text) + `}` }
	for _, body := range []string{
		`"model":"m","system":` + section + `,"tools":[` + taskTool("task", "legal", "mute", "lost") + `],"messages":[` +
			say("user", `<skill name="x" path="/a/x">`) + "," + say("system", `<skill name="y" path="/a/y">`) + `]`,
		`"system":` + section + `,"input":` + quote(errand+"legal"),
		`"messages":[` + say("user", errand+"mute") + `]`,
		`"messages":[` + say("system", errand+"lost") + `]`,
	} {
		post(e, "/messages", strings.NewReader("{"+body+"}"))
	}
	file := e.Result()
	kept := file.Sections[0]
	fixture.Equal(t, "requests and sections", [2]int{file.Requests, len(file.Sections)}, [2]int{4, 1})
	fixture.Equal(t, "senders, pinned skills and model", [][]string{kept.Senders, kept.Pinned, {kept.Model}}, [][]string{{"", "legal"}, {"x"}, {"m"}})
	fixture.Equal(t, "without a section", file.WithoutSection, []string{"mute"})
	fixture.Equal(t, "unread", file.Unread, []string{"the sub-agent lost was called, and its request never came"})
}

func TestACaptureKeepsToItsLimits(t *testing.T) {
	e, text := &Endpoint{CallsSubagents: true}, previewWith(t, "deepagents", "/a/x").Text
	catalogue := findSections("system", text, 1)[0].Text
	for i := range maxSections + 1 {
		fixture.Equal(t, "unread within the limits", e.file.Unread, nil)
		post(e, "/messages", strings.NewReader(`{"system":`+quote(strings.Replace(catalogue, "Does it.", fmt.Sprint(i), 1))+`,"tools":[`+taskTool("task", fmt.Sprint(i))+`]}`))
	}
	fixture.Equal(t, "sections and calls", [2]int{len(e.file.Sections), len(e.called)}, [2]int{100, 100})
	fixture.Equal(t, "unread", e.file.Unread, []string{"there were more than 100 distinct sections", "not every sub-agent was called"})
	fixture.Equal(t, "sections of one text", len(findSections("system", strings.Repeat(text+"\n\n", 3), 1)), 1)
}

func TestWhichProgramACommandStarts(t *testing.T) {
	for command, want := range map[string]string{
		"codex exec": "codex 0", "/bin/claude.exe": "claude 0", "npx -y @openai/codex@1": "codex 2", "env A=b gemini": "gemini 2", "python codex": "", "npx": "",
	} {
		got := ""
		if p := programIn(strings.Fields(command)); p != nil {
			got = fmt.Sprint(p.Name, " ", p.at)
		}
		fixture.Equal(t, command, got, want)
	}
}
