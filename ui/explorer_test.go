package ui

import (
	"image/color"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func TestTheThreeJobsAtSeveralSizes(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {100, 30}, {160, 45}} {
		d := demo(t, size[0], size[1]).sees("9 active", `code-review .*▲1`, `pdf .*✗`)
		d.find("pdf").keys("enter").sees("Project/pdf is dropped, so Base/pdf is live", `\^`)
		d.keys("G").sees("reader.get_fields")
		d.keys("]").sees(`1 +---`).keys("c").sees(`✗ +3 +description`, "Project/pdf")
		d.keys("c ]").sees("comes from Base/pdf", "✗ dropped")
		d.keys("] j enter").sees("from pypdf import").keys("esc").sees("› scripts/fields.py")
		if path := d.copied(); path != "/skills/base/pdf/scripts/fields.py" {
			t.Error(path)
		}

		d.keys("3").sees(`› - \*\*pdf\*\*`).find("诗词").sees("on 1 line", `› - \*\*translator`)
		if d.copied() != d.lib.shown.section.Text {
			t.Error("the prompt was not copied")
		}
		d.keys("tab").sees("Where the tokens go", "built-in wording").keys("tab enter").sees("translator +Read")

		d.keys("4").sees("broken-override").keys("j enter").sees("Project/pdf", `✗ +3 +description`)
		d.keys("?").sees("Here, on what is selected", "f +show the fix").keys("esc").sees("!what is selected")
	}
}

func TestSearch(t *testing.T) {
	d := demo(t, 120, 30)
	for query, want := range map[string]string{
		"翻译":                     "translator",
		"is:dropped":             "meeting-notes pdf",
		"is:shadowed":            "code-review",
		"source:user is:warning": "commit-message",
		"sqlrp":                  "sql-report",
		"in:body concurrently":   "db-migration",
		"nothing-like-it":        "",
	} {
		if got := d.find(query).names(); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	d.find("in:body concurrently").sees("15 .*`CONCURRENTLY`").keys("enter").sees(`› +15 +Build`)
	d.keys("h").find("").keys("s")
	if got := d.names(); !strings.HasPrefix(got, "pdf db-migration") {
		t.Errorf("by cost: %s", got)
	}
}

func TestTheSelectionCarriesOverBetweenScreens(t *testing.T) {
	d := demo(t, 120, 30).clickOn("db-migration").keys("3").sees(`› - \*\*db-migration`)
	d.clickOn("**translator").keys("1").sees("› translator")
	d.find("sql").keys("2 l enter").sees("› code-review", "!Skills /")
}

func TestAnotherOrderOfSources(t *testing.T) {
	d := demo(t, 80, 24).keys("2 J J J").sees("trial order: 1 winner changed", "code-review +Team → Base")
	d.keys("k space").sees("– \\w+ +off").keys("1").sees(`code-review .*Base`, "!incident-report").keys("2")
	command := d.copied()
	if command != "skillscope --demo /skills/user/ /skills/project/ /skills/base/" {
		t.Error(command)
	}
	d.keys("0").sees("!trial order", "9 active")
}

func TestSwitchingAgent(t *testing.T) {
	d := demo(t, 120, 30).find("meeting").sees("✗ dropped")
	d.keys("a").sees("● deepagents 0.7.32", "Cursor +modelled").keys("j esc").sees("✗ dropped")
	d.pickAgent("deepagents-js").sees("deepagents-js", "✓ deepagents.js lists it", "Skills / meeting")
	d.pickAgent("claude").sees("Claude Code 2.1.358").keys("3").sees("without 12 bundled skills", "of 30,000 characters")
}

func TestTheMouse(t *testing.T) {
	d := demo(t, 120, 30).clickOn("sql-report").sees("› sql-report").clickOn("Source").sees(`2 +name: sql-report`)
	d.update(tea.MouseWheelMsg{X: 5, Y: 5, Button: tea.MouseWheelUp})
	d.settle().sees("› onboarding").clickOn("Layers").sees("Who wins")
}

func TestEditorCommand(t *testing.T) {
	if got := usersEditor(strings.ToLower); got != "visual" {
		t.Errorf("with both variables set, it takes %s", got)
	}
	for editor, want := range map[string]string{
		"vim -n":                     "+3|/a b/$(x)",
		"'/opt/My Code/code' --wait": "--goto|/a b/$(x):3",
		"hx":                         "/a b/$(x):3",
	} {
		args := editorCommand(editor, "/a b/$(x)", 3).Args
		if !strings.HasSuffix(strings.Join(args, "|"), "|"+want) {
			t.Errorf("%s: %q", editor, args)
		}
	}
}

var styling = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Whatever is pressed, and whenever work ends, every frame fits the screen and holds only text and colours.
func TestRandomKeysAtAnySize(t *testing.T) {
	fixture.SkipOnWindows(t, "a file's name cannot hold control characters there")
	const unsafe = "\x1b]52;c;aGk=\a\u009b2J\u202e&#27;[8m 宽字符😀⚠️"
	dir := fixture.Dir(t, map[string]string{
		"a/x/SKILL.md":              fixture.Skill(`"\e[2J名字"`, `"\e[2J\r\n宽"`) + unsafe + strings.Repeat("长", 9000),
		"a/x/" + unsafe:             unsafe,
		"b/" + unsafe + "/SKILL.md": unsafe,
		"b/y/SKILL.md":              fixture.Skill(`"\e[2J名字"`, "a: "+unsafe),
		"b/z/skill.md":              "",
		"b/e/SKILL.md":              "",
	})
	fixture.Commit(t, dir)
	fixture.Write(t, dir, map[string]string{"a/new/SKILL.md": fixture.Skill("new", `"\e[2J"`)})
	random, actions := rand.New(rand.NewPCG(1, 1)), 2500
	if testing.Short() {
		actions /= 5
	}
	for _, options := range []config.Options{
		{Demo: true},
		{Sources: []string{"a", unsafe + "=b", "gone" + unsafe}, Against: "git:HEAD"},
		{Agent: "gemini"},
		{Agent: "claude"},
	} {
		d := open(t, dir, options, 80, 24)
		if options.Agent == "claude" {
			d = livedIn(t, 80, 24)
		}
		keys := []string{"x", "翻", "backspace", "enter", "enter", "esc", "esc"}
		for _, b := range d.keyTable() {
			keys = append(keys, b.keys...)
		}
		for range actions {
			d.actAtRandom(random, keys)
			d.checkFrame()
		}
		d.settle()
	}
}

func (d *driver) actAtRandom(random *rand.Rand, keys []string) {
	x, y := random.IntN(d.width), random.IntN(d.height)
	switch random.IntN(12) {
	case 0:
		limit := []int{3, 12, 60, 200}[random.IntN(4)]
		d.update(tea.WindowSizeMsg{Width: 1 + random.IntN(limit), Height: 1 + random.IntN(min(limit, 40))})
	case 1:
		d.update(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
	case 2:
		wheels := []tea.MouseButton{tea.MouseWheelUp, tea.MouseWheelDown}
		d.update(tea.MouseWheelMsg{X: x, Y: y, Button: wheels[x%2]})
	case 3:
		d.settle()
	case 4:
		if !d.runner.Idle() {
			d.update(<-d.messages)
		}
	default:
		d.update(keyPress(keys[random.IntN(len(keys))]))
	}
}

func (d *driver) checkFrame() {
	rows := strings.Split(d.View().Content, "\n")
	if len(rows) != d.height {
		d.Fatalf("at %d×%d there are %d rows", d.width, d.height, len(rows))
	}
	for _, row := range rows {
		bare := styling.ReplaceAllString(row, "")
		if text.Width(row) > d.width || text.Line(bare) != bare {
			d.Fatalf("at %d×%d a row is %q", d.width, d.height, row)
		}
	}
}

func TestHoldingAKeyLeavesNoBacklog(t *testing.T) {
	d := demo(t, 120, 30)
	started := 0
	for range 10 {
		if _, command := d.Update(keyPress("j")); command != nil {
			started++
			d.start(command)
		}
	}
	d.settle().sees("Web research")
	if started != 1 {
		t.Errorf("%d renders were started at once", started)
	}
}

func TestTheManualListsEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../docs/explorer.md")
	fixture.Must(t, err)
	for _, b := range demo(t, 80, 24).keyTable() {
		row := "| `" + b.label + "` | " + b.help + " |"
		if !strings.Contains(string(manual), row) {
			t.Errorf("docs/explorer.md lacks: %s", row)
		}
	}
}

func TestAnOverlayMayEndWithinAWideCharacter(t *testing.T) {
	for width := 80; width < 100; width++ {
		d := demo(t, width, 30)
		d.find("translator").keys("enter a").settle().checkFrame()
	}
}

func TestOnlyAChosenThemeSetsTheTerminalsColours(t *testing.T) {
	d := demo(t, 80, 24)
	if view := d.View(); view.BackgroundColor != nil || view.ForegroundColor != nil {
		t.Errorf("unasked, the terminal is set to %v on %v", view.ForegroundColor, view.BackgroundColor)
	}
	chosen := d.keys("t").Theme
	d.update(tea.BackgroundColorMsg{Color: color.White})
	if view := d.View(); view.BackgroundColor == nil ||
		view.BackgroundColor != chosen.Background || view.ForegroundColor != chosen.Foreground {
		t.Errorf("under %s, the terminal is set to %v on %v", chosen.Name, view.ForegroundColor, view.BackgroundColor)
	}
}
