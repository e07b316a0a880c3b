package prompt

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
)

func TestNumberedLinesAtEachLimit(t *testing.T) {
	row, cutShort := strings.Repeat("x", maxRowLength), "(Cut short for size. Read on with a higher offset.)"
	large := strings.Repeat(strings.Repeat("x", 3999)+"\n", 100) // exactly maxResult
	for _, c := range []struct {
		text          string
		offset, limit int
		rows          int
		last          string
	}{
		{" \n", 0, 0, 1, "(The file is empty.)"},
		{"a\n\nc\nd", 1, 2, 2, "3  c"},
		{strings.Repeat("a\n", 101), 0, 0, 100, "100  a"},
		{row, 0, 0, 1, "1  " + row},
		{row + "y", 0, 0, 2, "1.1  y"},
		{large, 0, 200, 100, "100  " + row[:3999]},
		{large + "a\nb\n", 0, 200, 102, cutShort},
		{"a\nb\n", 2, 0, 1, "the offset 2 is past the file's 2 lines"},
	} {
		text, err := numberLines(c.text, c.offset, c.limit)
		if err != nil {
			text = err.Error()
		}
		if rows := strings.Split(text, "\n"); len(rows) != c.rows || rows[len(rows)-1] != c.last {
			t.Errorf("%.20q: %d rows, which end with %.60q", c.text, len(rows), rows[len(rows)-1])
		}
	}
}

func rendered(t *testing.T, agent, template string, warnings []string, headers ...string) Section {
	t.Helper()
	library := loader.Library{Sources: []loader.Source{{Path: "/s", Optional: true}}}
	files := &backend.Memory{}
	for i, header := range headers {
		files.Write(fmt.Sprintf("/s/s%d/SKILL.md", i), fmt.Sprintf("---\nname: s%d\n%s\n---\n", i, header))
	}
	library.Backend = files
	library.Agent, _ = loader.ParseAgent(agent)
	snapshot := loader.Load(t.Context(), library)
	snapshot.Warnings = warnings
	wording, err := Wording{}.WithTemplate(template)
	if err != nil {
		t.Fatal(err)
	}
	return Render(snapshot, wording)
}

const bareTemplate = "{skills_locations}{skills_load_warnings}|{skills_list}"

func TestWarningsAtEachLimit(t *testing.T) {
	long := strings.Repeat("x", 1000)
	for _, c := range []struct {
		warnings []string
		count    int
		last     string
	}{
		{[]string{"a ~\x7f\n<😀"}, 1, `a ~\u007f\n&lt;\ud83d\ude00`},
		{[]string{long}, 1, long},
		{[]string{long + "x"}, 1, long[:985] + "... [truncated]"},
		{slices.Repeat([]string{"a"}, 20), 20, "a"},
		{slices.Repeat([]string{"a"}, 21), 21, "1 more warning not shown."},
		{slices.Repeat([]string{"a"}, 22), 21, "2 more warnings not shown."},
	} {
		section := rendered(t, "deepagents", bareTemplate, c.warnings)
		items := strings.Split(section.Text[section.Warnings.Start:section.Warnings.End], "\n- ")[1:]
		if last := items[len(items)-1]; len(items) != c.count || last != "&quot;"+c.last+"&quot;\n</skill_load_warnings>" {
			t.Errorf("%d items, which end with %q", len(items), last)
		}
	}
}

func TestEntriesInFull(t *testing.T) {
	const sources, read = "**S Skills**: `/s` (higher priority)|", " Read `/s/s0/SKILL.md` for full instructions"
	for _, c := range [][3]string{
		{"deepagents@0.5.3", "description: a\nlicense: b", "- **s0**: a (License: b)\n  ->" + read},
		{"deepagents@0.5.3", "description: $$\ncompatibility: c", "- **s0**: $$ (Compatibility: c)\n  ->" + read},
		{"deepagents-js", "description: $$ $& $x $` $'", "- **s0**: $ {skills_list} $x " + sources + " .\n  →" + read},
		{"spec", "description: a<b", "<skill>\n<name>\ns0\n</name>\n<description>\na&lt;b\n</description>\n<location>\n/s/s0/SKILL.md\n</location>\n</skill>"},
	} {
		if got := rendered(t, c[0], bareTemplate+".", []string{"unsent"}, c[1]).Text; got != sources+c[2]+"." {
			t.Errorf("%s:\n got %q\nwant %q", c[0], got, sources+c[2]+".")
		}
	}
	if got := rendered(t, "claude", bareTemplate, nil).Text; got != sources+"(There are no skills. They would be read from /s)" {
		t.Errorf("an empty library in the user's template is %q", got)
	}
	if twice := rendered(t, "claude", bareTemplate+"{skills_list}", nil, "description: a"); twice.Entries[0].Start != len(sources) {
		t.Errorf("the entries are not those of the first list: %+v", twice)
	}
}

func TestPatternsExpandUpToTheLimit(t *testing.T) {
	template := bareTemplate + strings.Repeat("x", maxExpansion/32)
	for count, isCut := range map[int]bool{33: false, 34: true} {
		if section := rendered(t, "deepagents-js", template, nil, "description: "+strings.Repeat("$'", count)); (section.Err != nil) != isCut {
			t.Errorf("%d patterns: %v", count, section.Err)
		}
	}
}

func TestASectionAfterASystemPrompt(t *testing.T) {
	agent, _ := loader.ParseAgent("deepagents")
	for _, c := range [][3]string{{"", "b", "b"}, {"a", "", "a"}, {"a", "b", "a\n\nb"}} {
		if got := (Section{Text: c[1]}).After(c[0], agent).Text; got != c[2] {
			t.Errorf("%q after %q is %q", c[1], c[0], got)
		}
	}
}

func TestALoneBraceIsPlaced(t *testing.T) {
	for text, brace := range map[string]string{"\n{": "{", "\n{a": "{", "\n{}": "{", "\n}a}": "}"} {
		if _, err := parseFields(text); fmt.Sprint(err) != "line 2 of the template has a lone "+brace+"; write it twice for a plain brace" {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestWithin(t *testing.T) {
	got := []bool{within("a", "."), within("/a", "."), within("../a", "."), within("/a/b", "/a"), within("/ab", "/a")}
	if !slices.Equal(got, []bool{true, false, false, true, false}) {
		t.Error(got)
	}
}

func TestTheEdgesOfJavaScriptsListing(t *testing.T) {
	agent, _ := loader.ParseAgent("deepagents-js")
	wording, _ := Wording{}.WithTemplate(bareTemplate)
	for source, want := range map[string]string{
		"":    "**Skills Sources:** None configured|(There are no skills. They would be read from )",
		"/$'": "**{skills_load_warnings}|{skills_list} Skills**: `/{skills_load_warnings}|{skills_list}` (higher priority)|(There are no skills. They would be read from `/`)",
	} {
		library := loader.Library{Backend: &backend.Memory{}, Agent: agent}
		if source != "" {
			library.Sources = []loader.Source{{Path: source}}
		}
		if got := Render(loader.Load(t.Context(), library), wording).Text; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
	if got := quoteASCII("\"\x01"); got != `"\"\u0001"` {
		t.Errorf("got %s", got)
	}
}

func TestAFileBelongsToTheInnermostSkill(t *testing.T) {
	agent, _ := loader.ParseAgent("opencode")
	files := backend.NewMemory(map[string]string{
		"/s/z/SKILL.md": "---\nname: z\ndescription: Zips.\n---\n", "/s/z/a/SKILL.md": "---\nname: a\ndescription: Adds.\n---\n",
	})
	m, state := NewMiddleware(loader.Library{Backend: files, Agent: agent, Sources: []loader.Source{{Path: "/s"}}}, Wording{}), &State{}
	args := ReadFileArgs{Path: "/s/z/a/SKILL.md"}
	if _, err := m.ReadFile(t.Context(), state, args); !errors.Is(err, ErrNotLoaded) {
		t.Errorf("before the load: %v", err)
	}
	if err := m.BeforeAgent(t.Context(), state); err != nil {
		t.Fatal(err)
	}
	if read, err := m.ReadFile(t.Context(), state, args); err != nil || read.Skill.Name != "a" {
		t.Errorf("%+v, %v", read, err)
	}
}
