package report

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

type files = map[string]string

func plain() Writer { return Writer{Theme: &themes.Theme{}} }

func load(t *testing.T, library files) *loader.Snapshot {
	sources := []loader.Source{{Path: "/base"}, {Path: "/team"}}
	return loader.Load(t.Context(), loader.Library{Backend: backend.NewMemory(library), Sources: sources})
}

// want checks that the lines match each pattern. One that starts with "!" must not match.
func want(t *testing.T, lines []string, patterns ...string) {
	t.Helper()
	got := ansi.Strip(strings.Join(lines, "\n"))
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile(pattern).MatchString(got) == negated {
			t.Errorf("want %q (absent: %t) in:\n%s", pattern, negated, got)
		}
	}
}

func explanationOf(snapshot *loader.Snapshot, name string) []string {
	return plain().Explanation(explain.NewExplanation(snapshot, snapshot.Group(name).Lead()))
}

func TestExplanation(t *testing.T) {
	snapshot := load(t, files{
		"/base/fine/SKILL.md":   fixture.Skill("fine", "x"),
		"/team/fine/SKILL.md":   fixture.Skill("fine", "y\nlicense: MIT"),
		"/base/broken/SKILL.md": fixture.Skill("broken", "x"),
		"/team/broken/SKILL.md": fixture.Skill("broken", "x: y"),
		"/team/lost/SKILL.md":   "No frontmatter.",
		"/base/twin/SKILL.md":   fixture.Skill("twin", "x"),
		"/team/twin/SKILL.md":   fixture.Skill("twin-2", "x"),
	})
	want(t, explanationOf(snapshot, "fine"), "^✓ fine comes from Team/fine", "differs +in description, license",
		"put the source Base after Team, or remove Team/fine", "files are fine")
	want(t, explanationOf(snapshot, "broken"), "^✗ broken comes from Base/broken, since .* does not load Team/broken: .*\n  fix Quote", "to win +apply the fix", "!files are fine")
	want(t, explanationOf(snapshot, "lost"), "^✗ lost is not loaded by .*no frontmatter", "!files are fine")
	want(t, explanationOf(snapshot, "twin"), "Team/twin is no copy of it", "!files are fine")
}

func TestTheFilesAreNotCalledFineBelowANoteAboutThem(t *testing.T) {
	skill := fixture.Skill("writer", "Use when writing.")
	for rule, library := range map[rules.Rule]files{
		rules.MissingFile: {"/base/writer/SKILL.md": skill + "Read `references/voice.md`.\n"},
		rules.BrokenLink:  {"/base/writer/SKILL.md": skill + "Read [this](voice.md).\n"},
		rules.LongBody:    {"/base/writer/SKILL.md": skill + strings.Repeat("A line.\n", 2000)},
	} {
		want(t, explanationOf(load(t, library), "writer"), string(rule), "!files are fine")
	}
	overridden := files{"/base/writer/SKILL.md": skill + "Read `references/old.md`.\n", "/team/writer/SKILL.md": skill}
	want(t, explanationOf(load(t, overridden), "writer"), "missing-file", "!files are fine")
	whole := files{"/base/writer/SKILL.md": skill + "Read `references/voice.md`.\n", "/base/writer/references/voice.md": ""}
	want(t, explanationOf(load(t, whole), "writer"), "files are fine")
}

func TestACaretStaysUnderItsCharacter(t *testing.T) {
	for _, lead := range []string{"", "plain ", "中文中文", strings.Repeat("long ", 40), strings.Repeat("长", 90)} {
		f := loader.Finding{Line: 12, Excerpt: lead + "@ and more", Caret: len([]rune(lead)) + 1}
		lines := plain().In(60).Finding(&f, "")
		before, _, found := strings.Cut(lines[1], "@")
		if !found || text.Width(before) != text.Width(lines[2])-1 || text.Width(lines[1]) > 60 {
			t.Errorf("\n%s\n%s", lines[1], lines[2])
		}
	}
}

func TestTableLeavesOutRulesThatAreOff(t *testing.T) {
	snapshot := load(t, files{"/base/z/SKILL.md": fixture.Skill("a", "Words."), "/team/b/SKILL.md": "Broken."})
	w := plain()
	want(t, slices.Collect(w.Table(snapshot, nil)),
		`active +a +Base +! name-mismatch Words.\n✗ dropped +b +Team +no-front`)
	w.Reporting.Disabled = []rules.Rule{rules.NameMismatch}
	want(t, slices.Collect(w.Table(snapshot, nil)), `a +Base +Words.`)
}

func TestVerdict(t *testing.T) {
	warned := &check.Verdict{Warnings: 1, Notes: 2}
	for want, got := range map[string]string{
		"✓ passed: 0 errors, 1 warning, 2 notes (--notes shows them)": plain().Verdict(warned, false, false),
		"✗ failed: 0 errors, 1 warning, 2 notes":                      plain().Verdict(warned, true, true),
		"✗ incomplete: 0 errors, 0 warnings, 0 notes": plain().Verdict(
			&check.Verdict{Incomplete: errors.New("down")}, false, false),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReloaded(t *testing.T) {
	library := files{"/base/a/SKILL.md": fixture.Skill("a", "x")}
	before := load(t, library)
	for want, edits := range map[string]files{
		"reloaded; no SKILL.md changed, and supporting files were not compared": nil,
		"a changed":                            {"/base/a/SKILL.md": fixture.Skill("a", "y")},
		"a is dropped":                         {"/base/a/SKILL.md": fixture.Skill("a", "x: y")},
		"a now comes from Team/a":              {"/team/a/SKILL.md": fixture.Skill("a", "x")},
		"b was added; a was removed":           {"/base/a/SKILL.md": fixture.Skill("b", "x")},
		"Team/a is dropped, so Base/a is live": {"/team/a/SKILL.md": fixture.Skill("a", "x: y")},
	} {
		edited := maps.Clone(library)
		maps.Copy(edited, edits)
		after := load(t, edited)
		if got := Reloaded(before, after, compare.Snapshots(before, after)); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBarsFitTheirWidth(t *testing.T) {
	shares := []tokens.Share{{Name: strings.Repeat("长", 80), Tokens: 9990}, {Name: "tiny", Tokens: 10}}
	for _, width := range []int{30, 80, 200} {
		lines := plain().Bars(shares, 10_000, width)
		want(t, lines, `━ 9,990 100%\n`, `tiny +╸ +10 0.1%`)
		if text.Width(lines[0]) > width || text.Width(lines[0]) != text.Width(lines[1]) {
			t.Errorf("in %d columns:\n%s\n%s", width, lines[0], lines[1])
		}
	}
}

func TestAReloadCountsWhatItDoesNotName(t *testing.T) {
	library := files{}
	before := load(t, library)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		library["/base/"+name+"/SKILL.md"] = fixture.Skill(name, "x")
	}
	after := load(t, library)
	if got := Reloaded(before, after, compare.Snapshots(before, after)); !strings.HasSuffix(got, "c was added; and 2 more") {
		t.Error(got)
	}
}
