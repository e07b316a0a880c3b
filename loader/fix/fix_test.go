package fix_test

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/fix"
)

func setup(t *testing.T, name string, files loader.Backend) fix.Setup {
	t.Helper()
	agent, err := loader.ParseAgent(name)
	if err != nil {
		t.Fatal(err)
	}
	library := loader.Library{Backend: files, Sources: []loader.Source{{Path: "/l"}}, Agent: agent}
	return fix.Setup{
		Name: name, Snapshot: loader.Load(t.Context(), library), Wanted: func(loader.Diagnostic) bool { return true },
	}
}

// plan gives the repair of one file under the first agent, with the others as judges. It may be nil.
func plan(t *testing.T, folder, content string, agents ...string) *fix.Repair {
	t.Helper()
	files := backend.NewMemory(map[string]string{"/l/" + folder + "/SKILL.md": content})
	repairs, err := fix.Plan(t.Context(), []fix.Setup{setup(t, agents[0], files)}, func() (judges []fix.Setup) {
		for _, agent := range agents[1:] {
			judges = append(judges, setup(t, agent, files))
		}
		return judges
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(repairs) == 0 {
		return nil
	}
	return repairs[0]
}

func mend(t *testing.T, agent, folder, content string) string {
	t.Helper()
	if repair := plan(t, folder, content, agent); repair != nil {
		return string(repair.After)
	}
	return content
}

func file(header string) string { return "---\nname: a\n" + header + "\n---\nBody.\n" }

func TestWhatHasOneReadingIsMended(t *testing.T) {
	for _, c := range []struct{ agent, broken, want string }{
		{"deepagents", "description: Use when:  asked", `description: "Use when:  asked"`},
		{"deepagents", "description: Use when: asked\n  or told", `description: "Use when: asked or told"`},
		{"deepagents", `description: "Fill" forms, or say "sign"`, `description: "\"Fill\" forms, or say \"sign\""`},
		{"deepagents", `description: "Say "hi" to it"`, `description: "Say \"hi\" to it"`},
		{"deepagents", `description: 'It's here'`, `description: "It's here"`},
		{"deepagents", `description: "Never closed`, `description: "Never closed"`},
		{"deepagents", "description：中文", "description: 中文"},
		{"deepagents", "description: Fixes issue #12", `description: "Fixes issue #12"`},
		{"deepagents", "description: x\nmetadata:\n\ta: b\n\tc: d", "description: x\nmetadata:\n  a: b\n  c: d"},
		{"claude", "description: Deploys.\n disable-model-invocation: true", "description: Deploys.\ndisable-model-invocation: true"},
		{"copilot", "description: x\nargument-hint: [file name]", "description: x\nargument-hint: \"[file name]\""},
	} {
		if got := mend(t, c.agent, "a", file(c.broken)); got != file(c.want) {
			t.Errorf("under %s, %q became %q", c.agent, c.broken, got)
		}
	}
}

func TestWhatHasTwoReadingsIsOnlySuggested(t *testing.T) {
	for _, c := range []struct{ agent, header, doubt string }{
		{"deepagents", "description: |\nReviews code.\nTriggers: audit", "more than one way"},
		{"deepagents", "description: Fills.\nstray words", "may not belong"},
		{"deepagents", "description: Explains how to set\n  allowed-tools: Bash", "part of the sentence"},
		{"deepagents", "description: Fills.\n  license: MIT\n  and more", "either of the keys"},
		{"deepagents", "description: For: x\n  license：MIT", "may not belong"},
		{"deepagents", `description: ""Use it""`, "doubled"},
		{"deepagents", "description: Fills. license: MIT", "license may be a key"},
		{"deepagents", `description: "C:\dir"`, "escape"},
		{"deepagents", "description: For: it''s here", "escape"},
		{"deepagents", "description: For: x # to do", "comment"},
		{"deepagents", "description: Fills forms #TODO", "change the value"},
		{"deepagents", "description: x\nhooks:\n  Stop:\n    - command: \"$HOME/a\" && rm \"$HOME/x\"", "need not be text"},
		{"deepagents", "description: x\nmetadata:\n  author: me\n   version: \"1\"", "need not be text"},
		{"deepagents", "description: x\nallowed-tools: Read Bash(git add:*)", "or its type"},
		{"deepagents", "Description: x\nDESCRIPTION: y", "not certain that"},
		{"deepagents", "description: For: x\n---\ndisable-model-invocation: true", "where the frontmatter ends"},
		{"spec", "description: x\nmetadata: {\"author\": \"me\"}", "or its type"},
		{"claude", "description: x\ndisable_model_invocation: true", "claude would then hide"},
	} {
		repair := plan(t, "a", file(c.header), c.agent)
		if repair == nil || repair.Mended != nil || string(repair.After) != file(c.header) ||
			len(repair.Suggestions) == 0 || !strings.Contains(repair.Suggestions[0].Doubt, c.doubt) {
			t.Errorf("under %s, %q gives %+v", c.agent, c.header, repair)
		}
	}
}

func TestAnEditMayMakeThingsWorseForNoAgent(t *testing.T) {
	// With the key spelt right, Copilot sees that its value is no boolean.
	content := file("description: x\nuser_invocable: maybe")
	if alone := plan(t, "a", content, "claude"); alone == nil || alone.Mended == nil {
		t.Fatalf("alone, it is not mended: %+v", alone)
	}
	repair := plan(t, "a", content, "claude", "copilot")
	if repair.Mended != nil || string(repair.After) != content || repair.Suggestions[0].Doubt != "copilot would then drop the skill" {
		t.Errorf("%+v", repair)
	}
}
