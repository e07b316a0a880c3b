package ui

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// driver plays Bubble Tea's part, and can wait until no work is left.
type driver struct {
	testing.TB
	*model
	messages  chan tea.Msg
	clipboard string
}

func open(t testing.TB, dir string, options workspace.Options, width, height int) *driver {
	w, err := workspace.Open(t.Context(), options, loader.Environment{Dir: dir, Home: dir, Getenv: func(string) string { return "" }})
	fixture.Must(t, err)
	return drive(t, w, width, height)
}

func drive(t testing.TB, w *workspace.Workspace, width, height int) *driver {
	d := &driver{TB: t, model: newModel(t.Context(), w, true), messages: make(chan tea.Msg, 1000)}
	d.start(d.Init())
	d.update(tea.WindowSizeMsg{Width: width, Height: height})
	return d.settle()
}

func demo(t testing.TB, width, height int) *driver {
	return open(t, t.TempDir(), workspace.Options{Demo: true}, width, height)
}

func (d *driver) start(command tea.Cmd) {
	if command != nil {
		go func() { d.messages <- command() }()
	}
}

func (d *driver) update(msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, command := range batch {
			d.start(command)
		}
		return
	} else if fmt.Sprintf("%T", msg) == "tea.setClipboardMsg" {
		d.clipboard = fmt.Sprint(msg)
	}
	_, command := d.Update(msg)
	d.start(command)
}

func (d *driver) until(done func() bool) *driver {
	for !done() {
		d.update(<-d.messages)
	}
	return d
}

func (d *driver) settle() *driver {
	return d.until(func() bool {
		return !slices.ContainsFunc([]*lane{&d.opening, &d.tallying, &d.reloading, &d.counting, &d.following, &d.comparing,
			&d.skills.searching, &d.detail.rendering, &d.prompt.searching}, (*lane).busy)
	})
}

func keyPress(name string) tea.KeyPressMsg {
	if code, special := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace, "backspace": tea.KeyBackspace}[name]; special {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

func (d *driver) keys(names string) *driver {
	for name := range strings.FieldsSeq(names) {
		d.update(keyPress(name))
		d.settle()
	}
	return d
}

func (d *driver) find(query string) *driver {
	d.keys("/ esc /").update(tea.PasteMsg{Content: query})
	return d.settle().keys("enter")
}

func (d *driver) text() string { return ansi.Strip(d.View().Content) }

// sees checks that the screen matches each pattern. One that starts with "!" must not match.
func (d *driver) sees(patterns ...string) *driver {
	d.Helper()
	for _, pattern := range patterns {
		if pattern, negated := strings.CutPrefix(pattern, "!"); regexp.MustCompile(pattern).MatchString(d.text()) == negated {
			d.Fatalf("want %q (absent: %t) on:\n%s", pattern, negated, d.text())
		}
	}
	return d
}

func (d *driver) names() string {
	var names []string
	for _, hit := range d.skills.hits {
		names = append(names, hit.Name)
	}
	return strings.Join(names, " ")
}

func (d *driver) copied() string {
	d.clipboard = ""
	return d.keys("y").until(func() bool { return d.clipboard != "" }).clipboard
}

func (d *driver) clickOn(label string) *driver {
	for y, row := range strings.Split(d.text(), "\n") {
		if before, _, found := strings.Cut(row, label); found {
			d.update(tea.MouseClickMsg{X: text.Width(before), Y: y, Button: tea.MouseLeft})
			return d.settle()
		}
	}
	d.Fatalf("no %q on:\n%s", label, d.text())
	return d
}

func TestTheThreeJobsAtSeveralSizes(t *testing.T) {
	for _, size := range []size{{80, 24}, {100, 30}, {160, 45}} {
		d := demo(t, size.width, size.height).sees("9 active", `code-review .*Team +▲1`, `pdf .*Base +✗`)
		d.find("pdf").keys("enter").sees("Project/pdf is dropped, so Base/pdf is live", `\^`).keys("G").sees("reader.get_fields")
		d.keys("]").sees(`1 +---`).keys("c").sees(`✗ +3 +description`, "Project/pdf").keys("c ]").sees("comes from Base/pdf", "✗ dropped")
		d.keys("] j enter").sees("from pypdf import").keys("esc").sees("› scripts/fields.py")
		if path := d.copied(); path != "/skills/base/pdf/scripts/fields.py" {
			t.Error(path)
		}

		d.keys("3").sees(`› - \*\*pdf\*\*`).find("诗词").sees("on 1 line", `› - \*\*translator`)
		if d.copied() != d.shown.section.Text {
			t.Error("the prompt was not copied")
		}
		d.keys("tab").sees("By source", "built-in wording").keys("tab enter").sees("translator +Read")

		d.keys("4").sees("broken-override").keys("j enter").sees("Project/pdf", `✗ +3 +description`)
		d.keys("?").sees("change view").keys("esc").sees("!change view")
	}
}

func TestSearch(t *testing.T) {
	d := demo(t, 120, 30)
	for query, want := range map[string]string{"翻译": "translator", "is:dropped": "meeting-notes pdf", "is:shadowed": "code-review", "source:user is:warning": "commit-message",
		"sqlrp": "sql-report", "in:body concurrently": "db-migration", "nothing-like-it": ""} {
		if got := d.find(query).names(); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	d.find("in:body concurrently").sees("15 .*`CONCURRENTLY`").keys("enter").sees(`› +15 +Build`)
	if got := d.find("").keys("s").names(); !strings.HasPrefix(got, "pdf db-migration") {
		t.Errorf("by cost: %s", got)
	}
	ranked := fixture.Dir(t, map[string]string{"a/SKILL.md": fixture.Skill("a", "Reads a PDF."), "b-pdf/SKILL.md": fixture.Skill("b-pdf", "x"), "pdf/SKILL.md": fixture.Skill("pdf", "x")})
	if got := open(t, ranked, workspace.Options{Sources: []string{"."}}, 80, 24).find("PDF").names(); got != "pdf b-pdf a" {
		t.Errorf("ranked: %s", got)
	}
}

func TestATrialOrder(t *testing.T) {
	d := demo(t, 80, 24).keys("2 J J J").sees("trial order: 1 winner changed", "code-review +Team → Base")
	d.keys("k space").sees("switched off").keys("1").sees(`code-review .*Base`, "!incident-report").keys("2")
	if command := d.copied(); command != "skillscope --demo /skills/user/ /skills/project/ /skills/base/" {
		t.Error(command)
	}
	d.keys("0").sees("!trial order", "9 active")
}

func TestSwitchingAgent(t *testing.T) {
	d := demo(t, 120, 30).find("meeting").sees("✗ dropped").keys("a").sees("deepagents-js", "✓ active", "Skills / meeting")
	d.keys("a a").sees("claude 2.1.240 · modelled, not verified").keys("3").sees("an estimate", "8,000 characters")
}

func TestTheMouse(t *testing.T) {
	d := demo(t, 120, 30).clickOn("sql-report").sees("› sql-report").clickOn("Source").sees(`2 +name: sql-report`)
	d.update(tea.MouseWheelMsg{X: 5, Y: 5, Button: tea.MouseWheelUp})
	d.settle().sees("› onboarding").clickOn("Layers").sees("Who wins")
}

func TestChangesOnDisk(t *testing.T) {
	long := strings.Repeat("\nA line.\n", 100)
	dir := fixture.Dir(t, map[string]string{"base/pdf/SKILL.md": fixture.Skill("pdf", "x") + long, "base/zip/SKILL.md": fixture.Skill("zip", "x")})
	fixture.Commit(t, dir)
	d := open(t, dir, workspace.Options{Sources: []string{"base", "new/team"}, Against: "git:HEAD"}, 120, 30).find("p").keys("tab ctrl+d")
	scrolled := d.detail.pager
	awaits := func(news string) { d.until(func() bool { return strings.Contains(d.message, news) }).settle() }

	fixture.Write(t, dir, map[string]string{"new/team/app/SKILL.md": fixture.Skill("app", "x")})
	awaits("app was added")
	fixture.Write(t, dir, map[string]string{"base/pdf/temporary": fixture.Skill("pdf", "y") + long})
	fixture.Must(t, os.Rename(dir+"/base/pdf/temporary", dir+"/base/pdf/SKILL.md"))
	awaits("pdf changed")
	fixture.Must(t, os.Rename(dir+"/base/zip", dir+"/zip"))
	awaits("zip was removed")
	if d.sees("› pdf +Base +~", `app +Team +\+`, "Skills / p", "3 changes against git:HEAD"); d.detail.pager != scrolled || scrolled.top == 0 {
		t.Errorf("the scroll went from %v to %v", scrolled, d.detail.pager)
	}
	d.keys("3 G").sees(`\+- \*\*pdf\*\*: y`)
}

func TestEditorCommand(t *testing.T) {
	for editor, want := range map[string]string{"vim -n": "+3|/a b/$(x)", "'/opt/My Code/code' --wait": "--goto|/a b/$(x):3", "hx": "/a b/$(x):3"} {
		if args := editorCommand(editor, "/a b/$(x)", 3).Args; !strings.HasSuffix(strings.Join(args, "|"), "|"+want) {
			t.Errorf("%s: %q", editor, args)
		}
	}
}

var styling = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Whatever is pressed, and whenever work ends, every frame fits the screen and holds only text and colours.
func TestRandomKeysAtAnySize(t *testing.T) {
	const attack = "\x1b]52;c;aGk=\a\u009b2J\u202e&#27;[8m 宽字符😀⚠️"
	dir := fixture.Dir(t, map[string]string{"a/x/SKILL.md": fixture.Skill(`"\e[2J名字"`, `"\e[2J\r\n宽"`) + attack + strings.Repeat("长", 9000), "a/x/" + attack: attack,
		"b/" + attack + "/SKILL.md": attack, "b/y/SKILL.md": fixture.Skill(`"\e[2J名字"`, "a: "+attack), "b/z/skill.md": "", "b/e/SKILL.md": ""})
	fixture.Commit(t, dir)
	fixture.Write(t, dir, map[string]string{"a/new/SKILL.md": fixture.Skill("new", `"\e[2J"`)})
	random := rand.New(rand.NewPCG(1, 1))
	keys := []string{"x", "翻", "backspace", "enter", "enter", "esc", "esc"}
	for _, b := range bindings() {
		keys = append(keys, b.keys...)
	}
	for _, options := range []workspace.Options{{Demo: true}, {Sources: []string{"a", attack + "=b", "gone" + attack}, Against: "git:HEAD"}, {Agent: "gemini"}} {
		d := open(t, dir, options, 80, 24)
		for range 2500 {
			switch x, y := random.IntN(d.width), random.IntN(d.height); random.IntN(12) {
			case 0:
				limit := []int{3, 12, 60, 200}[random.IntN(4)]
				d.update(tea.WindowSizeMsg{Width: 1 + random.IntN(limit), Height: 1 + random.IntN(min(limit, 40))})
			case 1:
				d.update(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
			case 2:
				d.update(tea.MouseWheelMsg{X: x, Y: y, Button: []tea.MouseButton{tea.MouseWheelUp, tea.MouseWheelDown}[x%2]})
			case 3:
				d.settle()
			case 4:
				if d.tallying.busy() || d.opening.busy() {
					d.update(<-d.messages)
				}
			default:
				d.update(keyPress(keys[random.IntN(len(keys))]))
			}
			rows := strings.Split(d.View().Content, "\n")
			for _, row := range rows {
				if bare := styling.ReplaceAllString(row, ""); len(rows) != d.height || text.Width(row) > d.width || text.Line(bare) != bare {
					t.Fatalf("at %d×%d there are %d rows, and one is %q", d.width, d.height, len(rows), row)
				}
			}
		}
		d.settle()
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
	if d.settle().sees("Web research"); started != 1 {
		t.Errorf("%d renders were started at once", started)
	}
}

func TestTheManualListsEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../docs/explorer.md")
	fixture.Must(t, err)
	for _, b := range bindings() {
		if row := "| `" + b.label + "` | " + b.help + " |"; !strings.Contains(string(manual), row) {
			t.Errorf("docs/explorer.md lacks: %s", row)
		}
	}
}
