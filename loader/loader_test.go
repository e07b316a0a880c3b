package loader_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/rules"
)

func skill(name, description string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\n---\nDo it.\n"
}

func library(t testing.TB, agent string, b loader.Backend, paths ...string) loader.Library {
	parsed, err := loader.ParseAgent(agent)
	if err != nil {
		t.Fatal(err)
	}
	l := loader.Library{Backend: b, Agent: parsed}
	for _, path := range paths {
		l.Sources = append(l.Sources, loader.Source{Path: path})
	}
	return l
}

func loadOne(t testing.TB, agent, file string) *loader.Copy {
	return &loader.Load(t.Context(),
		library(t, agent, backend.NewMemory(map[string]string{"/lib/pdf/SKILL.md": file}), "/lib")).Copies[0]
}

// outline is each copy's path and status, then the rules reported.
func outline(s *loader.Snapshot) string {
	var words []string
	for _, c := range s.Copies {
		words = append(words, strings.TrimSuffix(c.Path, "/SKILL.md")+":"+string(c.Status))
	}
	for f := range s.Findings() {
		words = append(words, string(f.Rule))
	}
	return strings.Join(words, " ")
}

func listed(s *loader.Snapshot) (entries []string) {
	for _, c := range s.Listed {
		entries = append(entries, c.Name+"="+c.Description)
	}
	return entries
}

func TestADroppedFileStillReadsAsItsAuthorMeant(t *testing.T) {
	clean := skill("pdf", "填写表格")
	for _, c := range []struct {
		file string
		want []rules.Rule
	}{
		{"\ufeff" + clean, []rules.Rule{rules.BOM}},
		{"\ufeff\r\n\r\n" + strings.ReplaceAll(clean, "\n", "\r\n"),
			[]rules.Rule{rules.BOM, rules.FrontmatterNotFirst}},
		{"# PDF\n\n" + clean, []rules.Rule{rules.FrontmatterNotFirst}},
		{"```markdown\n" + clean + "```\n", []rules.Rule{rules.FrontmatterNotFirst}},
		{strings.ReplaceAll(clean, "\n", "\r"), []rules.Rule{rules.FrontmatterFence}},
		{clean[4:], []rules.Rule{rules.FrontmatterFence}},
		{"-" + clean, []rules.Rule{rules.FrontmatterFence}},
		{"  " + clean, []rules.Rule{rules.FrontmatterFence}},
		{"---\nname: pdf\ndescription: 填写表格\n\n# Steps\nDo it.\n\n---\nMore.\n", []rules.Rule{rules.FrontmatterFence}},
		{"---\nName: pdf\nDESCRIPTION: 填写表格\n---\nDo it.\n", []rules.Rule{rules.MissingField, rules.MissingField}},
		{"---\nname: pdf\ndescription：填写表格\n---\nDo it.\n", []rules.Rule{rules.InvalidYAML}},
		{"+++\nname = \"pdf\"\ndescription = \"填写表格\"\n+++\nDo it.\n", []rules.Rule{rules.NoFrontmatter}},
		{"---\nname: pdf\n<<<<<<< HEAD\ndescription: 填写表格\n=======\ndescription: y\n>>>>>>> b\n---\nDo it.\n",
			[]rules.Rule{rules.InvalidYAML}},
		{clean + "caf\xe9\n", []rules.Rule{rules.Encoding}},
	} {
		got := loadOne(t, "", c.file)
		var reported []rules.Rule
		for _, f := range got.Findings() {
			reported = append(reported, f.Rule)
		}
		if got.Status != loader.Dropped || got.Name != "pdf" || got.Description != "填写表格" ||
			!slices.Equal(reported, c.want) {
			t.Errorf("%q: %s %q %q %v, want %v", c.file, got.Status, got.Name, got.Description, reported, c.want)
		}
		if body := loader.Read([]byte(c.file)).Body; !strings.Contains(body, "Do it.") ||
			strings.Contains(body, "填写表格") {
			t.Errorf("%q: the body is %q", c.file, body)
		}
	}
}

func TestAFindingShowsItsLineAndTheCorrection(t *testing.T) {
	want := loader.Finding{Rule: rules.InvalidYAML, Severity: rules.Error, Path: "/lib/pdf/SKILL.md", Line: 3,
		Column:  16,
		Message: `": " in an unquoted value starts a new key`, Fix: "Quote the value:\ndescription: \"表格: forms\"",
		Excerpt: "description: 表格: forms", Caret: 16}
	if got := loadOne(t, "", skill("pdf", "表格: forms")).Findings(); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
}

func TestAFixThatWouldNotBeEnoughSaysSo(t *testing.T) {
	file := strings.ReplaceAll(skill("pdf", "a: b"), "\n", "\r\n")
	for agent, want := range map[string]string{"deepagents": "Quote the value",
		"deepagents-js": "Save the file with LF"} {
		if got := loadOne(t, agent, file).Findings(); !strings.HasPrefix(got[len(got)-1].Fix, want) {
			t.Errorf("%s: %+v", agent, got)
		}
	}
}

func TestValueRules(t *testing.T) {
	for file, want := range map[string]string{
		skill("pdf", "Fills forms. # reviewed"):             "",
		skill("pdf", "Reads C# and 👩‍💻"):                    "",
		skill("pdf", "x\nmodule: ./lib/a.ts"):               "",
		skill("pdf", "x") + "`[a](gone.md)` [b](http://x)":  "",
		skill("pdf", "Posts to\n  the #ops channel"):        `comment-cut " #" starts a YAML comment, so description loses "#ops channel"`,
		skill("pdf", "x\nallowed_tools: Read"):              `misspelt-key the agent ignores "allowed_tools"; it reads "allowed-tools"`,
		skill("pdf", "x\nlicence: MIT"):                     `misspelt-key the agent ignores "licence"; it reads "license"`,
		skill("pdf", "x\nauthor: y"):                        "unknown-key this agent does not read author",
		skill("pdf", "x\nmodule: a.py"):                     "module-path module does not end in one of",
		skill("pdf", "x </skill_load_warnings>"):            "forged-structure",
		skill("pdf", "x") + "a\u200b\U000e0068\U000e0069":   `hidden-characters the model reads 3 characters that people do not see: U+200B, tag characters (U+E0020 to U+E007E) that spell "hi"`,
		skill("pdf", `"a\u202eb"`):                          "hidden-characters",
		skill("pdf", "x") + "[notes](refs/notes.md)":        `broken-link the link to "refs/notes.md"`,
		skill("pdf", "x") + strings.Repeat("line\n", 996):   "long-body the file has 1001 lines",
		skill("pdf", "x") + strings.Repeat("文", 10<<20):     "too-large",
		skill("pdf", "x") + strings.Repeat("文", 10<<20-100): "",
	} {
		got := ""
		for _, f := range loadOne(t, "", file).Findings() {
			got += string(f.Rule) + " " + f.Message
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%.80q: got %q, want %q", file, got, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	pdf := skill("pdf", "x")
	for want, files := range map[string]map[string]string{
		"/a/pdf:shadowed /b/pdf:active identical-override": {"/a/pdf/SKILL.md": pdf,
			"/b/pdf/SKILL.md": pdf},
		"/a/pdf:active /b/pdf/skill.md:ignored file-name broken-override": {"/a/pdf/SKILL.md": pdf,
			"/b/pdf/skill.md": pdf},
		"/a/pdf:dropped /b/pdf:active bom": {"/a/pdf/SKILL.md": "\ufeff" + pdf,
			"/b/pdf/SKILL.md": pdf},
		"/a/pdf/README.md:ignored /b/pdf/pdf.md:ignored file-name file-name": {"/a/pdf/README.md": pdf,
			"/b/pdf/pdf.md": pdf, "/b/docs/README.md": "# Notes"},
		"/a/pdf.md:ignored loose-file": {"/a/pdf.md": pdf, "/a/README.md": "An example:\n\n" + pdf,
			"/b/notes.md": "# Notes"},
		"/a/x:active /a/x/pdf:ignored nested-skill": {"/a/x/SKILL.md": skill("x", "Draws charts."),
			"/a/x/pdf/SKILL.md": "", "/b/f": ""},
		"/a/1/2/pdf:ignored too-deep": {"/a/1/2/pdf/SKILL.md": pdf, "/a/1/2/3/4/5/pdf/SKILL.md": pdf,
			"/b/node_modules/pdf/SKILL.md": pdf, "/b/x/.git/pdf/SKILL.md": pdf},
	} {
		if got := outline(loader.Load(t.Context(), library(t, "", backend.NewMemory(files), "/a", "/b"))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// caseBlind opens SKILL.md under any case, as the disks of macOS and Windows do.
type caseBlind struct{ loader.Backend }

func (c caseBlind) Open(ctx context.Context, path string) (loader.File, error) {
	return c.Backend.Open(ctx, strings.ToLower(path))
}

func TestALowerCaseFileIsReportedWhereTheDiskHidesIt(t *testing.T) {
	files := caseBlind{backend.NewMemory(map[string]string{"/a/pdf/skill.md": skill("pdf", "x")})}
	if got := outline(loader.Load(t.Context(), library(t, "", files, "/a"))); got != "/a/pdf:active file-name" {
		t.Error(got)
	}
}

func TestAgentsJudgeOneFileDifferently(t *testing.T) {
	// Each sign stands for one of these: "+" if it loads the file, and "-" if it drops it.
	agents := strings.Fields("deepagents deepagents-js deepagents-code claude codex gemini opencode copilot cursor spec")
	for file, want := range map[string]string{
		skill("pdf", "x"):                                   "++++++++++",
		"\ufeff" + skill("pdf", "x"):                        "-+-+--+++-",
		skill("pdf", "Use when: asked"):                     "---++++---",
		"---\ndescription: x\n---\n":                        "---++--+--",
		skill("PDF", "x"):                                   "+++++++++-",
		"---\r\nname: pdf\r\ndescription: \"x\"\r\n---\r\n": "+-++++++++",
		"No frontmatter.":                                   "---+------",
	} {
		got := ""
		for _, agent := range agents {
			got += map[loader.Status]string{loader.Active: "+", loader.Dropped: "-"}[loadOne(t, agent, file).Status]
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}

func TestReleases(t *testing.T) {
	file := skill("pdf", "x\nallowed-tools: Read,Write, Grep")
	for release, want := range map[string]string{"0.3.9": "unverified Read,Write,|Grep",
		"0.6.2": "verified Read,Write|Grep",
		"0.7.8": "verified Read|Write|Grep", "9.0.0rc1": "unverified Read|Write|Grep"} {
		agent, _ := loader.ParseAgent("deepagents@" + release)
		if got := string(agent.Trust) + " " +
			strings.Join(loadOne(t, agent.String(), file).AllowedTools, "|"); got != want {
			t.Errorf("%s: got %s, want %s", release, got, want)
		}
	}
}

func randomFiles(random *rand.Rand) map[string]string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	files := map[string]string{}
	for i := range 12 {
		path := pick("/a", "/b", "/c") + pick("/x", "/y", "/x-y", "/.z", "/deep/x", "") +
			pick("/SKILL.md", "/SKILL.md", "/SKILL.md", "/skill.md")
		files[path] = pick("", "", "", "\ufeff") + skill(pick("x", "y", "X", "x-y"), fmt.Sprint(i)+pick("", "", ": x"))
	}
	return files
}

// Each shortcut must give what a full load from scratch gives.
func TestShortcutsEqualAFullLoad(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	agents := loader.AgentNames()
	for round := range 700 {
		agent, files := agents[round%len(agents)], backend.NewMemory(randomFiles(random))
		whole := library(t, agent, files, "/a", "/b", "/c")
		full := loader.Load(t.Context(), whole)
		before := outline(full)

		quick := whole
		quick.VerdictsOnly = true
		if got := listed(loader.Load(t.Context(), quick)); !slices.Equal(got, listed(full)) {
			t.Fatalf("%s, verdicts only: %v, want %v", agent, got, listed(full))
		}
		if got, want := outline(full.Reorder([]int{2, 0})),
			outline(loader.Load(t.Context(), library(t, agent, files, "/c", "/a"))); got != want {
			t.Fatalf("%s, reordered:\n%s\n%s", agent, got, want)
		}
		var changes []loader.Change
		for path, file := range randomFiles(random) {
			if parts := strings.Split(path, "/"); parts[1] == "b" {
				files.Write(path, file)
				changes = append(changes, loader.Change{Source: 1, Child: parts[2]})
			}
		}
		if got, want := outline(full.Reload(t.Context(), changes)),
			outline(loader.Load(t.Context(), whole)); got != want {
			t.Fatalf("%s, reloaded:\n%s\n%s", agent, got, want)
		}
		if outline(full) != before {
			t.Fatal("the first snapshot changed")
		}
	}
}

// spy calls a function before each Open.
type spy struct {
	loader.Backend
	before func(path string) error
}

func (s spy) Open(ctx context.Context, path string) (loader.File, error) {
	if err := s.before(path); err != nil {
		return loader.File{}, err
	}
	return s.Backend.Open(ctx, path)
}

func threeSkills() loader.Backend {
	return backend.NewMemory(map[string]string{"/a/x/SKILL.md": skill("x", "1"), "/b/y/SKILL.md": skill("y", "2"),
		"/b/z/SKILL.md": skill("z", "3")})
}

func TestReloadReadsOnlyWhatChangedAndReorderNothing(t *testing.T) {
	var mutex sync.Mutex
	var opened []string
	snapshot := loader.Load(t.Context(), library(t, "", spy{threeSkills(), func(path string) error {
		mutex.Lock()
		defer mutex.Unlock()
		opened = append(opened, path)
		return nil
	}}, "/a", "/b"))
	opened = nil
	snapshot.Reorder([]int{1, 0})
	snapshot.Reload(t.Context(), []loader.Change{{Source: 1, Child: "z"}})
	if !slices.Equal(opened, []string{"/b/z/SKILL.md"}) {
		t.Error(opened)
	}
}

func TestASourceThatFailsHalfWayIsIncomplete(t *testing.T) {
	for _, fail := range []func() error{func() error { return errors.New("connection reset") }, func() error {
		panic("connection reset")
	}} {
		snapshot := loader.Load(t.Context(), library(t, "", spy{threeSkills(), func(path string) error {
			if path == "/b/z/SKILL.md" {
				return fail()
			}
			return nil
		}}, "/a", "/b"))
		if !errors.Is(snapshot.Err(), loader.ErrIncomplete) || snapshot.Sources[0].Active != 1 ||
			!strings.Contains(strings.Join(snapshot.Warnings, ""), "connection reset") {
			t.Errorf("%v, %+v, %v", snapshot.Err(), snapshot.Sources, snapshot.Warnings)
		}
	}
}

func TestALoadInProgressIsNeverComplete(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	job := loader.Start(ctx, library(t, "", spy{threeSkills(), func(string) error {
		<-ctx.Done()
		return ctx.Err()
	}}, "/b"))
	if partial := job.Snapshot(); !partial.Sources[0].Loading || partial.Err() == nil {
		t.Errorf("%+v", partial.Sources)
	}
	cancel()
	if final := job.Wait(); final.Sources[0].Error != "cancelled" || final.Err() == nil {
		t.Errorf("%+v", final.Sources)
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{skill("pdf", "a #b\nallowed-tools: B(a b)\nmodule: ./a.ts") + "[a](b.md)",
		"\ufeff# T\r\n---\r\nName: [a\r\n", "+++\nname = 1\n+++\n", "\xff\xfe-\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		for _, agent := range loader.AgentNames() {
			snapshot := loader.Load(t.Context(),
				library(t, agent, backend.NewMemory(map[string]string{"/lib/pdf/SKILL.md": file}), "/lib"))
			if len(snapshot.Copies) != 1 {
				t.Fatalf("%s: %s", agent, snapshot.Sources[0].Error)
			}
			findings := snapshot.Copies[0].Findings()
			gravest := rules.Error
			if snapshot.Agent.Trust == loader.Modelled {
				gravest = rules.Warning
			}
			if snapshot.Copies[0].Status == loader.Dropped && (len(findings) == 0 || findings[0].Severity != gravest) {
				t.Fatalf("%s drops it without a cause", agent)
			}
			if slices.ContainsFunc(findings, func(f loader.Finding) bool { return f.Message == "" || f.Fix == "" }) {
				t.Fatalf("%s: %+v", agent, findings)
			}
		}
	})
}
