package switches

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project"
)

const claudeBudget = "SLASH_COMMAND_TOOL_CHAR_BUDGET"

// alike writes skills that would draw the same requests. Each folder is one skill.
func alike(folders string) files {
	all := files{}
	for dir := range strings.FieldsSeq(folders) {
		all[dir+"/SKILL.md"] = fixture.Skill(filepath.Base(dir), "Fill in PDF forms, flatten their fields, and sign them for the customer.")
	}
	return all
}

func plus(all files, name, text string) files {
	all[name] = text
	return all
}

func describeFit(t *testing.T, out *golden.File, s scene.Scene) {
	one := s.Load(t)[0]
	wishes, scope := readWishes(one.Snapshot, s.Args)
	plan, err := Fit(t.Context(), one.Setup, Request{Base: one.Snapshot, Wishes: wishes, Scope: scope})
	if err != nil {
		out.Add(err)
		return
	}
	for i, list := range [][]Wish{plan.Changed, plan.Suggested} {
		for _, w := range list {
			detail := regexp.MustCompile(`^\d+% `).ReplaceAllString(w.Detail, "")
			out.Add([]string{"written:", "suggested:"}[i], w.Name, w.State, w.Scope, fmt.Sprintf("(%s)", w.Reason), detail, w.Files)
		}
	}
	out.Add("fits:", plan.After.Excess() <= 0, "spared:", fmt.Sprint(plan.Spared), "unread:", plan.Unread)
}

// Each budget is too small for any plan, so that a plan has all that it may have.
func TestWhatAPlanMaySwitch(t *testing.T) {
	const own, personal, tiny = ".claude/skills/", "~/.claude/skills/", "\nbudget: 1"
	const twins = ".agents/skills/a ~/.codex/skills/a"
	mention := func(name, text string) string { return fixture.Skill(name, "Does "+name+".") + text }
	scene.Check(t, []scene.Scene{
		{Name: "no budget", Config: "agent: gemini", Skills: ".gemini/skills/a"},
		{Name: "it fits already", Config: claude, Files: alike(own + "a " + own + "b")},
		{Name: "the project's skill and a personal one", Config: claude + tiny, Skills: own + "a " + personal + "b"},
		{Name: "a scope is named", Config: claude + tiny, Skills: personal + "b", Args: []string{"in project"}},
		{Name: "what is decided already stays", Config: claude + tiny, Skills: own + "b " + own + "c", Args: []string{"on b"}, Files: files{
			own + "a/SKILL.md": forUser, shared: `{"skillOverrides": {"c": "name-only"}}`,
		}},
		{Name: "an agent with no name-only state", Config: "agent: gemini" + tiny, Skills: ".gemini/skills/a"},
		{Name: "instructions and other skills name some", Config: claude + tiny, Skills: own + "one " + own + "two " + own + "three " + own + "four", Files: files{
			"CLAUDE.md": "Take one.", own + "self/SKILL.md": mention("self", "Run /self, then /two, but three is a word."),
			".claude/agents/helper.md": "---\nname: helper\ndescription: Helps.\nskills: [four]\n---\n",
		}},
		{Name: "a sub-agent names its namesake", Config: claude + tiny, Skills: own + "a", Files: files{".claude/agents/a.md": mention("a", "Run /a.")}},
		{Name: "rivals", Config: claude + tiny, Files: alike(own + "a " + own + "b " + own + "c")},
		{Name: "the first rival is named", Config: claude + tiny, Files: plus(alike(own+"xa "+own+"xb"), "CLAUDE.md", "xa")},
		{Name: "both rivals are named", Config: claude + tiny, Files: plus(alike(own+"xa "+own+"xb"), "CLAUDE.md", "xa xb")},
		{Name: "a personal rival goes, in this project only", Config: claude + tiny, Files: alike(own + "a " + personal + "b")},
		{Name: "whichever comes first", Config: claude + tiny, Files: alike(own + "b " + personal + "a")},
		{Name: "or in the scope that is named", Config: claude + tiny, Files: alike(own + "a " + personal + "b"), Args: []string{"in project"}},
		{Name: "two personal rivals", Config: claude + tiny, Files: alike(personal + "a " + personal + "b")},
		{Name: "a plugin with no use, which names itself", Config: claude + tiny, Skills: kitSkills + "a", Files: withKit(true, files{kitSkills + "b/SKILL.md": mention("b", "Run /a.")})},
		{Name: "a plugin that is named", Config: claude + tiny, Skills: kitSkills + "a", Files: withKit(true, files{"CLAUDE.md": "kit:a"})},
		{Name: "a plugin that the user has set", Config: claude + tiny, Skills: kitSkills + "a", Files: withKit(true, files{}), Args: []string{"on kit@shop"}},
		{Name: "a plugin that stands in for a rival", Config: claude + tiny, Files: withKit(true, alike(own+"b "+kitSkills+"a"))},
		{Name: "a plugin that is off names nothing, and saves nothing", Config: claude + tiny, Skills: own + "a", Files: withKit(false, files{kitSkills + "b/SKILL.md": mention("b", "Run /a.")})},
		{Name: "an agent that switches a plugin's skills one by one", Config: "agent: gemini" + tiny, Skills: "~/.gemini/extensions/kit/skills/a", Files: files{
			"~/.gemini/extensions/kit/gemini-extension.json": `{"name": "kit", "version": "1"}`,
		}},
		{Name: "a skill that does not load names nothing", Config: claude + tiny, Skills: own + "a", Files: files{own + "group/b/SKILL.md": mention("b", "Run /a.")}},
		{Name: "the agent's own record has a use", Config: claude + tiny, Skills: own + "a", Files: files{"~/.claude.json": `{"skillUsage": {"a": {"usageCount": 1, "lastUsedAt": 1700000000000}}}`}},
		{Name: "an exact copy goes, and the personal one stays", Config: codex + tiny, Files: alike(twins)},
		{Name: "three exact copies", Config: codex + tiny, Files: alike(twins + " .codex/skills/a")},
		{Name: "a supporting file differs", Config: codex + tiny, Files: plus(alike(twins), ".agents/skills/a/notes.txt", "x")},
		{Name: "a supporting file cannot be read", Config: codex + tiny, Files: alike(twins), Links: files{".agents/skills/a/x": "gone", "~/.codex/skills/a/x": "gone"}},
		{Name: "a skill that is a copy of a plugin's", Config: claude + tiny, Files: withKit(true, alike(personal+"a "+kitSkills+"a"))},
		{Name: "and colleagues would lack the plugin", Config: claude + tiny, Files: withKit(true, alike(own+"a "+kitSkills+"a")), Args: []string{"in project"}},
		{Name: "and other projects might", Config: claude + tiny, Files: withKit(true, alike(personal+"a "+kitSkills+"a")), Args: []string{"in user"}},
	}, func(out *golden.File, s scene.Scene) { describeFit(t, out, s) })
}

// logConversation writes a log of Claude Code that lists some skills, and in which the model calls some.
func logConversation(t *testing.T, s scene.Scene, id, dir, listed string, called ...string) {
	record := func(uuid, fields string) string {
		return fmt.Sprintf(`{"uuid":%q,%s,"timestamp":%q,"cwd":%q,"sessionId":%q,"version":"2.1.358"}`+"\n",
			id+uuid, fields, time.Now().Add(-time.Hour).UTC().Format(time.RFC3339), dir, id)
	}
	listing := "- " + strings.Join(strings.Fields(listed), ": x\n- ") + ": x"
	log := record("u", `"type":"user","message":{"content":"Hello."}`) +
		record("l", fmt.Sprintf(`"type":"attachment","attachment":{"type":"skill_listing","content":%q,"isInitial":true}`, listing)) +
		record("a", `"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"Hello."}]}`)
	for _, name := range called {
		log += record(name, fmt.Sprintf(`"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":%q,"name":"Skill","input":{"skill":%q}}]}`, id+name, name))
	}
	folder := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(dir, "-")
	fixture.Write(t, s.Path("~/.claude/projects"), files{folder + "/" + id + ".jsonl": log})
}

func TestWhatTheLogsSpare(t *testing.T) {
	const (
		listed = "idle used there wanted homonym kit:p"
		skills = ".claude/skills/used .claude/skills/fresh .claude/skills/homonym ~/.claude/skills/idle ~/.claude/skills/there ~/.claude/skills/wanted " + kitSkills + "p"
	)
	with := func(name string, args ...string) scene.Scene {
		return scene.Scene{Name: name, Args: args, Config: claude + "\nbudget: 1", Skills: skills, Files: withKit(true, files{
			".git/HEAD": "", "../other/.git/HEAD": "", "../other/CLAUDE.md": "Use wanted, or homonym.",
		})}
	}
	scene.Check(t, []scene.Scene{with("in the default scopes"), with("in the user's scope", "in user")}, func(out *golden.File, s scene.Scene) {
		old := time.Now().AddDate(0, 0, -100)
		fixture.Must(t, filepath.WalkDir(s.Top, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, old, old) }))
		for i := range 12 {
			logConversation(t, s, fmt.Sprint(i), s.Path("."), listed, "used")
		}
		logConversation(t, s, "far", s.Path("../other"), listed, "there")
		describeFit(t, out, s)
	})
}

func TestAPlanTakesNoMoreThanItNeeds(t *testing.T) {
	library := files{}
	for name, length := range map[string]int{"large": 900, "medium": 600, "small": 300} {
		library[".claude/skills/"+name+"/SKILL.md"] = fixture.Skill(name, strings.Repeat(name[:1], length))
	}
	s := scene.Scene{Config: claude, Files: library}.LayOut(t)
	needed := s.Load(t)[0].Snapshot.Budget.Needed
	for excess, want := range map[int]string{0: "", 1: "large", 900: "large medium"} {
		s.Variables = files{claudeBudget: fmt.Sprint(needed - excess)}
		one := s.Load(t)[0]
		plan, err := Fit(t.Context(), one.Setup, Request{Base: one.Snapshot})
		fixture.Must(t, err)
		var names []string
		saved := 0
		for _, wish := range plan.Changed {
			names, saved = append(names, wish.Name), saved+wish.Saving
		}
		fixture.Equal(t, fmt.Sprint("written for an excess of ", excess), strings.Join(names, " "), want)
		fixture.Equal(t, "the saving", saved, plan.Before.Needed-plan.After.Needed)
		fixture.Equal(t, "suggestions", len(plan.Suggested), 0)
	}
}

func TestWhichBudgetIsMeasured(t *testing.T) {
	fitting, exceeded := &loader.Budget{Needed: 5, Limit: 5, Unit: "characters"}, &loader.Budget{Needed: 6, Limit: 5, Unit: "characters"}
	cost := &tokens.Breakdown{Total: 10}
	for _, c := range []struct {
		own        *loader.Budget
		configured int
		cost       *tokens.Breakdown
		want       string
	}{
		{nil, 0, cost, "0/0 "}, {nil, 9, nil, "0/0 "}, {nil, 11, cost, "10/11 tokens"},
		{fitting, 10, cost, "5/5 characters"}, {fitting, 9, cost, "10/9 tokens"}, {exceeded, 9, cost, "6/5 characters"},
	} {
		snapshot := &loader.Snapshot{}
		snapshot.Budget = c.own
		g := Measure(&project.Setup{Reporting: project.Reporting{Budget: c.configured}}, snapshot, c.cost)
		fixture.Equal(t, fmt.Sprintf("%+v", c), fmt.Sprintf("%d/%d %s", g.Needed, g.Limit, g.Unit), c.want)
	}
}

func TestSavingsAreInTheUnitOfTheBudget(t *testing.T) {
	one := scene.Scene{Config: claude, Files: files{".claude/skills/a/SKILL.md": fixture.Skill("a", "Déjà vu.")}}.LayOut(t).Load(t)[0]
	c := &one.Snapshot.Copies[0]
	cost, err := new(tokens.Counter).Breakdown(t.Context(), one.Snapshot, one.Section(one.Snapshot))
	fixture.Must(t, err)
	for gauge, want := range map[Gauge][2]int{{Unit: "characters"}: {14, 10}, {Unit: "tokens"}: {4, 3}, {Unit: "tokens", cost: cost}: {cost.Need(c.Skill), 3}} {
		got := [2]int{gauge.saving(one.Snapshot, c, loader.StateOff), gauge.saving(one.Snapshot, c, loader.StateNameOnly)}
		fixture.Equal(t, "off and name-only, in "+gauge.Unit, got, want)
	}
}

func TestWhatCountsAsAMention(t *testing.T) {
	for written, want := range map[[3]string]bool{
		{"a ", "pdf", " file"}: false, {"run /", "pdf", ""}: true, {"the skill `", "pdf", "`"}: true, {"the ", "pdf", " skill"}: true, {"x/", "pdf", "/SKILL.md"}: true,
		{"a ", "fill-pdf", " file"}: true, {"docs/", "fill-pdf", ""}: false, {"", "fill-pdf", "/x"}: false,
	} {
		fixture.Equal(t, strings.Join(written[:], ""), isMention(written[0], written[1], written[2]), want)
	}
}
