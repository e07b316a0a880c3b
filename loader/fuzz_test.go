package loader_test

import (
	"archive/zip"
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/backend/archive"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/fix"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/match"
)

// FuzzSkillAnalyses takes one skill's text through the inventory, the ranking and the fixes.
func FuzzSkillAnalyses(f *testing.F) {
	f.Add("# T\r\n---\r\nName: a\r\ndescription: For: C# 翻译 #1\r\nallowed-tools: B(a b)\r\n----\r\n!`x` `scripts/a.py` $A_B http://a.b")
	f.Add("\ufeffname: a\ndescription: [x]\nhooks: {Stop: [{command: x}]}\n---")
	f.Fuzz(func(t *testing.T, text string) {
		files := backend.NewMemory(map[string]string{"/l/a/SKILL.md": text, "/l/a/x.sh": text,
			"/l/b/SKILL.md": "---\nname: b\ndescription: For 翻译\n---\n"})
		library := loader.Library{Backend: files, Sources: []loader.Source{{Path: "/l"}}}
		snapshot := loader.Load(t.Context(), library)
		for _, fact := range inventory.Of(t.Context(), files, "/l/a/SKILL.md").Facts {
			if fact.Value == "" || fact.Line < 0 {
				t.Errorf("%+v", fact)
			}
		}
		index := match.NewIndex(snapshot)
		index.Choice(text)
		index.Rivals(0, 3)
		for _, m := range index.Rank(text, 3) {
			if len(m.Words) == 0 || math.IsNaN(m.Score) {
				t.Errorf("%+v", m)
			}
		}
		plan := func(snapshot *loader.Snapshot) []*fix.Repair {
			everything := fix.Setup{Snapshot: snapshot, Wanted: func(loader.Diagnostic) bool { return true }}
			repairs, _ := fix.Plan(t.Context(), []fix.Setup{everything}, nil)
			return slices.DeleteFunc(repairs, func(r *fix.Repair) bool { return r.Mended == nil })
		}
		if repairs := plan(snapshot); len(repairs) > 0 {
			files.Write("/l/a/SKILL.md", string(repairs[0].After))
			after := loader.Load(t.Context(), library)
			if after.Counts().Dropped > snapshot.Counts().Dropped {
				t.Errorf("the fix loses the skill: %q", repairs[0].After)
			}
			if again := plan(after); len(again) > 0 {
				t.Errorf("a second run would change %q to %q", repairs[0].After, again[0].After)
			}
		}
	})
}

// FuzzFormats has the readers of state dumps, saved lists, trigger tests and archives.
func FuzzFormats(f *testing.F) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	if _, err := writer.Create("a/SKILL.md"); err != nil || writer.Close() != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{packed.String(), `{"values":{"files":{"/a/SKILL.md":{"content":["x"]}}}}`,
		`{"evals":[{"prompt":"a"},{"query":"b","should_trigger":1}]}`,
		`{"schema":1,"sources":[{"path":"/"}],"skills":[{"name":"a","source_index":0,"status":"active","raw":{"path":"/w=="}}],"prompt":""}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		root := []loader.Source{{Path: "/"}}
		if state, err := backend.ParseState(data); err == nil {
			loader.Load(t.Context(), loader.Library{Backend: state.Files, Sources: root})
		}
		if opened, err := archive.ReadZip(bytes.NewReader(data), int64(len(data))); err == nil {
			for _, c := range loader.Load(t.Context(), loader.Library{Backend: opened, Sources: root}).Copies {
				if strings.Contains(c.Path, "/../") {
					t.Errorf("%q leaves the archive", c.Path)
				}
			}
		}
		if list, err := compare.ParseList(data); err == nil {
			compare.Lists(list, list)
		}
		evals, _ := match.ParseEvals(data)
		for _, eval := range evals {
			if eval.Query == "" || eval.Line < 1 {
				t.Errorf("%+v", eval)
			}
		}
	})
}

// FuzzSettings gives every agent one text for each of its settings files and manifests.
func FuzzSettings(f *testing.F) {
	f.Add(`{"skillOverrides":{"a":"off"},"enabledPlugins":{"p@m":true},"skills":["./s"],"name":"p","plugins":[{"name":"p","source":"./"}], // x` + "\n" + `"permission":{"skill":{"a*":"deny"}}}`)
	f.Add("[features]\nomit_skill_descriptions = false\n[[skills.config]]\nname = \"a\"\nenabled = false\n")
	f.Fuzz(func(t *testing.T, text string) {
		all := map[string]string{"/w/.git/HEAD": "",
			"/w/.agents/skills/a/SKILL.md": "---\nname: a\ndescription: x\n---\n"}
		for _, name := range []string{"/h/.claude/settings.json", "/h/.claude.json",
			"/h/.claude/plugins/installed_plugins.json",
			"/w/.claude-plugin/plugin.json", "/w/.claude-plugin/marketplace.json", "/h/.codex/config.toml",
			"/w/opencode.json",
			"/w/.agents/skills/a/agents/openai.yaml", "/h/.gemini/settings.json", "/h/.gemini/trustedFolders.json",
			"/h/.copilot/config.json", "/h/.copilot/settings.json"} {
			all[name] = text
		}
		files, env := backend.NewMemory(all), loader.Environment{Dir: "/w", Home: "/h", Getenv: func(string) string {
			return ""
		}}
		for _, name := range loader.AgentNames() {
			agent, _ := loader.ParseAgent(name)
			plan := agent.Discover(t.Context(), files, env)
			if err := loader.Load(t.Context(),
				loader.Library{Backend: files, Agent: agent, Plan: plan, Sources: plan.Sources}).Err(); err != nil &&
				strings.Contains(err.Error(), "internal error") {
				t.Error(err)
			}
		}
	})
}
