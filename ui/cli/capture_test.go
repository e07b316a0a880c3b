package cli

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "be-an-agent" {
		beAnAgent(os.Args[2], os.Args[3:])
		return
	}
	m.Run()
}

// beAnAgent sends a file as its system prompt. Each sub-agent is NAME=FILE, and with no file it sends nothing.
func beAnAgent(system string, subagents []string) {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	ask := func(file, request, tools string) string {
		prompt, _ := os.ReadFile(file)
		messages, _ := json.Marshal([]message{{"system", "A private start.\n\n" + string(prompt) + "\n\nA private end."},
			{"user", request}, {"user", "Do it with the Skill tool:\n\n- private: words"}})
		reply, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json",
			strings.NewReader(`{"messages":`+string(messages)+tools+"}"))
		if err != nil {
			panic(err)
		}
		defer reply.Body.Close()
		var body bytes.Buffer
		_, _ = body.ReadFrom(reply.Body)
		return body.String()
	}
	offered := ""
	for _, subagent := range subagents {
		offered += `\n- ` + strings.Split(subagent, "=")[0] + ": Helps."
	}
	reply := ask(system, "hi", `,"tools":[{"name":"task","description":"Types:`+offered+`","parameters":{"required":["description","subagent_type"]}}]`)
	for _, subagent := range subagents {
		name, file, _ := strings.Cut(subagent, "=")
		if errand := regexp.MustCompile(`Reply[^"\\]* ` + name).FindString(reply); file != "" && errand != "" {
			ask(file, errand, "")
		}
	}
}

// capture needs no seal, so that it runs on any machine: the command is this test, and talks only to the endpoint.
func (s shell) capture(flags string, agent ...string) result {
	self, err := os.Executable()
	fixture.Must(s, err)
	return s.run("capture --allow-network "+flags+" --", append([]string{self, "be-an-agent"}, agent...)...)
}

func service(t *testing.T) shell {
	s := in(t, skills("base/cite", "team/oncall")).write(files{"none": "You help.", configName: "version: 1\nroot: .\n" +
		"profiles:\n  main: {sources: [/base/, /team/]}\n  legal: {sources: [/base/]}\n  ops: {sources: [/team/]}\n" +
		"  desk: {agent: claude, sources: [/team/]}"})
	for _, profile := range []string{"main", "legal", "ops"} {
		s.write(files{profile: s.run("prompt --profile " + profile).stdout})
	}
	return s
}

func TestCaptureFailsUnlessEachSenderSentItsOwnSection(t *testing.T) {
	s := service(t)
	s.capture("--exit-code", "main", "legal=legal", "ops=ops").want(0, "legal: equal", "✓ equal: 3 sections")
	s.capture("--exit-code", "main", "legal=legal", "ops=legal").want(1, "ops: differs from the preview of ops", "legal: equal")
	s.capture("", "main", "legal=legal", "ops=legal").want(0, "✗ 1 not equal")
	s.capture("--exit-code", "main", "legal=legal", "ops=none").want(1, "ops: sent no skills section")
	s.capture("--exit-code", "main", "legal=legal", "ops=ops", "other=").want(1, `\? equal as far`, "other was called, and its request never came")
	s.capture("--exit-code", "main", "legal=legal").want(1, "no section was sent for the profile ops")
	s.capture("--exit-code --no-subagents", "main", "legal=legal", "ops=ops").want(1, "not every sub-agent was called")
}

func TestACaptureFileHoldsTheSectionsAlone(t *testing.T) {
	s := service(t)
	s.capture("--out sent.json", "main", "legal=legal", "ops=ops").want(0)
	saved, err := os.ReadFile(s.dir + "/sent.json")
	fixture.Must(t, err)
	info, _ := os.Stat(s.dir + "/sent.json")
	if bytes.Contains(saved, []byte("private")) || !bytes.Contains(saved, []byte("oncall")) || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("with the mode %v: %s", info.Mode(), saved)
	}
	s.run("diff --against sent.json --exit-code --profile legal").want(0, "!has no profile")

	s.write(files{"own.txt": "Ours.\n{skills_locations}{skills_load_warnings}\n{skills_list}\nThe end."})
	prompt := s.run("prompt --template own.txt").stdout
	s.write(files{"same": prompt, "reworded": strings.Replace(prompt, "The end.", "Another end.", 1)})
	s.capture("--template own.txt --profile main --exit-code", "same").want(0, "!not compared")
	s.capture("--template own.txt --profile main --exit-code", "reworded").want(1, "another release or template")
}

func TestCaptureWithNoConfigurationSaysHowToMakeOne(t *testing.T) {
	s := service(t)
	fixture.Must(t, os.Remove(s.dir+"/"+configName))
	s.capture("--out sent.json", "main").want(0, "from +/base/ /team/", "skillscope init --from sent.json", "!differs")
}

func TestInitDescribesWhatWasCaptured(t *testing.T) {
	s := service(t)
	fixture.Must(t, os.Remove(s.dir+"/"+configName))
	s.capture("--out sent.json", "main", "legal=legal").want(0)
	fixture.Must(t, os.MkdirAll(s.dir+"/srv", 0o755))
	fixture.Must(t, os.Rename(s.dir+"/base", s.dir+"/srv/base"))
	fixture.Must(t, os.Rename(s.dir+"/team", s.dir+"/elsewhere"))
	s.run("init --from sent.json").want(0, "✓ equal: 2 sections")
	written, _ := os.ReadFile(s.dir + "/" + configName)
	for _, want := range []string{"  legal:", "root: srv", "/team/: elsewhere", "- /base/\n      - /team/"} {
		if !strings.Contains(string(written), want) {
			t.Errorf("%q is not in:\n%s", want, written)
		}
	}
	s.run("init").want(2, "never overwrites")
}

func TestACaptureWithNoSectionFails(t *testing.T) {
	service(t).capture("", "none").want(2, "no skills section is in the 1 request")
	self, err := os.Executable()
	fixture.Must(t, err)
	// The advice on addresses is for a command that ran well, and asked nothing.
	service(t).run("capture --allow-network --", self, "-test.list=none").want(2, "no request came", "OPENAI_BASE_URL")
	service(t).run("capture --allow-network --", self, "-no-such-flag").want(2, "no request had come", "!OPENAI_BASE_URL")
}
