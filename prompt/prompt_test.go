package prompt

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
)

func pdf(description string) string {
	return "---\nname: pdf\ndescription: " + description + "\n---\nDo it.\n"
}

func agent(name string) loader.Agent {
	parsed, err := loader.ParseAgent(name)
	if err != nil {
		panic(err)
	}
	return parsed
}

func library(b loader.Backend) loader.Library {
	return loader.Library{Backend: b, Sources: []loader.Source{{Path: "/lib"}}}
}

func TestEveryAgentsLayoutRenders(t *testing.T) {
	for name, want := range map[string]string{
		"deepagents":      "- **pdf**: a<b $$ (License: MIT)\n  -> Allowed tools: Read\n  -> Read `/lib/pdf/SKILL.md` for full instructions",
		"deepagents-code": "- **pdf**: a<b $$ (License: MIT)\n  -> Allowed tools: Read\n  -> Read `/lib/pdf/SKILL.md` for full instructions",
		"deepagents-js":   "- **pdf**: a<b $ (License: MIT)\n  → Allowed tools: Read\n  → Read `/lib/pdf/SKILL.md` for full instructions",
		"claude":          "- pdf: a&lt;b $$",
		"codex":           "- pdf: (file: r1/pdf/SKILL.md)",
		"cursor":          "- pdf: a<b $$ (/lib/pdf/SKILL.md)",
		"copilot":         "<skill>\n  <name>pdf</name>\n  <description>a&lt;b $$</description>\n  <location>project</location>\n</skill>",
		"opencode":        "  <skill>\n    <name>pdf</name>\n    <description>a<b $$</description>\n    <location>/lib/pdf/SKILL.md</location>\n  </skill>",
		"gemini":          "  <skill>\n    <name>pdf</name>\n    <description>a<b $$</description>\n    <location>/lib/pdf/SKILL.md</location>\n  </skill>",
		"spec":            "<skill>\n<name>\npdf\n</name>\n<description>\na&lt;b $$\n</description>\n<location>\n/lib/pdf/SKILL.md\n</location>\n</skill>",
	} {
		l := library(backend.NewMemory(map[string]string{"/lib/pdf/SKILL.md": pdf("a<b $$\nlicense: MIT\nallowed-tools: Read")}))
		l.Agent = agent(name)
		section := Render(loader.Load(t.Context(), l), Wording{}).After("System.", l.Agent)
		if len(section.Entries) != 1 || section.Text[section.Entries[0].Start:section.Entries[0].End] != want ||
			!strings.HasPrefix(section.Text, "System.") {
			t.Errorf("%s: %+v", name, section)
		}
	}
}

const slots = "{skills_locations}{skills_load_warnings}{skills_list}"

func TestTemplates(t *testing.T) {
	for text, want := range map[string]string{"{{a}}" + slots: "", "{skills_list}": "lacks the slot {skills_locations}",
		slots + "{other}": "unknown slot {other}", slots + "\n}": "line 2", slots + "{": "lone {"} {
		if _, err := (Wording{}).WithTemplate(text); want == "" && err != nil ||
			want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

// These have the shape of the real packages, and words of our own.
const (
	pythonSource = `SKILLS_SYSTEM_PROMPT = """One "quoted" {{x}}\t\d \
two {skills_locations}{skills_load_warnings}|{skills_list}"""
def f():
    return f"(none in {' or '.join(paths)})"
    lines = ["<skill_load_warnings>",
        "Mind \"these\".",
        "**Skill Loading Warnings:**",
    ]
    lines.append(f"- {escape(f'{remaining_errors} other{suffix}.')}")
`
	javaScriptSource = "const LIMIT = 1e3;\nconst SKILLS_SYSTEM_PROMPT = context`\n  One \\`${LIMIT}\\` {x}\n    {skills_locations}|{skills_list}\n`;\n" +
		"if (skills.length === 0) return `(none in ${sources.map((s) => `\\`${s}\\``).join(\" or \")})`;\n"
)

func write(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestWordingComesFromTheInstall(t *testing.T) {
	const packages = ".venv/lib/python3.13/site-packages/"
	dir := write(t, map[string]string{
		packages + "deepagents-0.7.8.dist-info/METADATA": "", packages + "deepagents_code-0.1.0.dist-info/METADATA": "",
		packages + "deepagents/middleware/skills.py": strings.ReplaceAll(pythonSource, "\n", "\r\n"),
		"node_modules/deepagents/package.json":       `{"name": "deepagents", "version": "1.16.2"}`,
		"node_modules/deepagents/dist/chunk.js":      javaScriptSource,
	})
	for name, want := range map[string]string{
		"deepagents@0.7.8":     "One \"quoted\" {x}\t\\d two **Lib Skills**: `/lib` (higher priority)|(none in /lib)",
		"deepagents-js@1.16.2": "One `1000` {x}\n  **Lib Skills**: `/lib` (higher priority)|(none in `/lib`)",
	} {
		l := library(backend.NewMemory(nil))
		l.Agent = agent(name)
		found := l.Agent.Distribution.Find(loader.Environment{Dir: filepath.Join(dir, "below"), Getenv: func(string) string { return "" }})
		if opened, err := l.Agent.Distribution.Open(dir); err != nil || found[0].Version != l.Agent.Version || opened[0] != found[0] {
			t.Fatalf("%s: found %+v, opened %+v, %v", name, found, opened, err)
		}
		wording, err := WordingOf(l.Agent, found[0])
		if got := Render(loader.Load(t.Context(), l), wording).Text; err != nil || got != want {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestWordingThatNeedsRunningIsRefused(t *testing.T) {
	for old, changed := range map[string]string{`= """`: `= f"""`, `list}"""`: `list}""".strip()`,
		"def f":                  "SKILLS_SYSTEM_PROMPT += 'x'\ndef f",
		"{skills_load_warnings}": "", `"Mind \"these\".",`: "NOTICE,", "{{x}}": "{other}", `\t`: `\N{DASH}`} {
		if _, err := wordingIn(t, "deepagents", strings.Replace(pythonSource, old, changed, 1)); err == nil {
			t.Errorf("%q was accepted", changed)
		}
	}
	if _, err := wordingIn(t, "deepagents-js", strings.Replace(javaScriptSource, "1e3", "limit()", 1)); err == nil {
		t.Error("a computed constant was accepted")
	}
}

func FuzzWording(f *testing.F) {
	for _, seed := range []string{pythonSource, javaScriptSource, slots,
		"function renderAgentSkills(" + ") { return `${skillsXml}`.trim();"} {
		f.Add(seed)
	}
	l := library(backend.NewMemory(map[string]string{"/lib/pdf/SKILL.md": pdf("the entry")}))
	snapshot := loader.Load(f.Context(), l)
	f.Fuzz(func(t *testing.T, source string) {
		check := func(wording Wording, err error) {
			if err == nil && !strings.Contains(Render(snapshot, wording).Text, "the entry") {
				t.Fatal("a wording with no place for the skills was accepted")
			}
		}
		check(Wording{}.WithTemplate(source))
		dir := t.TempDir()
		for _, file := range []string{"deepagents/middleware/skills.py", "dist/index.js"} {
			_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o700)
			_ = os.WriteFile(filepath.Join(dir, file), []byte(source), 0o600)
		}
		for _, agent := range loader.Agents() {
			check(WordingOf(agent, loader.Install{Dir: dir}))
		}
	})
}

type scanCounter struct {
	*backend.Memory
	scans atomic.Int32
	down  bool
}

func (s *scanCounter) List(ctx context.Context, dir string) (loader.Dir, error) {
	s.scans.Add(1)
	if s.down {
		return loader.Dir{}, errors.New("down</skill_load_warnings>")
	}
	return s.Memory.List(ctx, dir)
}

func TestMiddlewareLoadsOnceUntilReset(t *testing.T) {
	files := &scanCounter{Memory: backend.NewMemory(nil)}
	m, state := NewMiddleware(library(files), Wording{}), &State{}
	if _, err := m.System(state, ""); !errors.Is(err, ErrNotLoaded) {
		t.Error(err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if m.BeforeAgent(ended, state) == nil || state.Snapshot() != nil {
		t.Error("a cancelled load was kept")
	}
	sees := func() bool {
		var threads sync.WaitGroup
		for range 8 {
			threads.Go(func() { _ = m.BeforeAgent(t.Context(), state) })
		}
		threads.Wait()
		system, _ := m.System(state, "")
		return strings.Contains(system, "**pdf**")
	}
	sees()
	files.Write("/lib/pdf/SKILL.md", pdf("x"))
	if sees() {
		t.Error("an empty list was loaded again")
	}
	files.scans.Store(0)
	state.Reset()
	if !sees() || files.scans.Load() != 1 {
		t.Errorf("after a reset there were %d scans", files.scans.Load())
	}
	if handed, err := json.Marshal(struct{ Skills *State }{state}); err != nil || string(handed) != `{"Skills":{}}` {
		t.Errorf("a parent would get %s, %v", handed, err)
	}
}

func TestWrapModelCallCarriesOnAndLeavesTheRequestAlone(t *testing.T) {
	m, state := NewMiddleware(library(&scanCounter{Memory: backend.NewMemory(nil), down: true}), Wording{}), &State{}
	if err := m.BeforeAgent(t.Context(), state); err != nil {
		t.Fatal(err)
	}
	request := Request{System: "Mine.", Messages: []Message{{Content: "hello"}}}
	reply, err := m.WrapModelCall(t.Context(), state, request, func(_ context.Context, sent Request) (Message, error) {
		sent.Messages[0].Content = "changed"
		return Message{Content: sent.System}, nil
	})
	if err != nil || !strings.HasPrefix(reply.Content, "Mine.\n\n## Skills") ||
		!strings.Contains(reply.Content, "down&lt;/skill_load_warnings&gt;") ||
		request.Messages[0].Content != "hello" {
		t.Errorf("%q, %v, %+v", reply.Content, err, request)
	}
}

func TestReadFile(t *testing.T) {
	root := write(t, map[string]string{"lib/pdf/SKILL.md": pdf("x"),
		"lib/pdf/long.txt": strings.Repeat("line\r\n", 150), "lib/pdf/wide.txt": strings.Repeat("文", 5001),
		"lib/pdf-2/SKILL.md": "dropped", "secret": "secret"})
	if err := errors.Join(os.Symlink("../../secret", root+"/lib/pdf/out"),
		os.Symlink("../..", root+"/lib/pdf/up")); err != nil {
		t.Skip(err)
	}
	if _, err := os.Lstat(root + "/lib/pdf/out"); err != nil { // Wine reports success, and makes no link
		t.Skip(err)
	}
	files, _ := backend.Root(root)
	m, state := NewMiddleware(library(files), Wording{}), &State{}
	if err := m.BeforeAgent(t.Context(), state); err != nil {
		t.Fatal(err)
	}
	const refused = "not a file of a listed skill"
	for args, want := range map[ReadFileArgs]string{
		{"/lib/pdf/long.txt", 8, 2}: "^ 9  line\n10  line$", {"/lib/pdf/long.txt", 0, 0}: "\n100  line$",
		{"/lib/pdf/long.txt", 150, 0}: "past the file's 150 lines",
		{"/lib/pdf/wide.txt", 0, 0}:   "文\n1\\.1  文$", {"/lib/pdf/absent", 0, 0}: "does not exist",
		{"/secret", 0, 0}: refused, {"/lib/pdf/../../secret", 0, 0}: refused, {"/lib/pdf/out", 0, 0}: refused,
		{"/lib/pdf/up/secret", 0, 0}: refused, {"/lib/pdf-2/SKILL.md", 0, 0}: refused,
	} {
		result, err := m.ReadFile(t.Context(), state, args)
		if err != nil {
			result.Text = err.Error()
		}
		if !regexp.MustCompile(want).MatchString(result.Text) {
			t.Errorf("%v: %.80q, want %q", args, result.Text, want)
		}
	}
}

func TestEmbeddingLinksNoTerminalTokenizerOrS3(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip(err)
	}
	out, err := exec.Command("go", "list", "-deps", "../loader", "../loader/backend", ".").Output()
	if heavy := regexp.MustCompile(`.*(charm|tiktoken|minio|cobra|x/term).*`).FindAllString(string(out),
		-1); err != nil || heavy != nil {
		t.Errorf("%v, %v", heavy, err)
	}
}

func wordingIn(t *testing.T, name, source string) (Wording, error) {
	dir := write(t, map[string]string{"deepagents/middleware/skills.py": source, "dist/a.js": source})
	return WordingOf(agent(name), loader.Install{Dir: dir})
}
