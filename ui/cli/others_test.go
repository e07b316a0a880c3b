package cli

import (
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// claudeProject has one skill of its own, and a second one at a place.
func claudeProject(t *testing.T, place string) shell {
	return in(t, map[string]string{
		"work/.git/HEAD": "", place + "/pdf/SKILL.md": pdf,
		"work/.claude/skills/sql/SKILL.md": fixture.Skill("sql", "Write queries for reports."),
	}).cd("work")
}

func TestASkillInTheFolderOfAnAgentThatWeDoNotModel(t *testing.T) {
	for place, owner := range map[string]string{
		"work/.kiro/skills": "Kiro", "work/app/.clinerules/skills": "Cline", "work/.agent/skills": "Antigravity",
		"home/.qwen/skills": "Qwen Code", "home/.codeium/windsurf/skills": "Windsurf", "home/.kimi-code/skills": "Kimi Code",
		"home/.config/goose/skills": "Goose", "home/.gemini/antigravity/skills": "Antigravity",
	} {
		t.Run(place, func(t *testing.T) {
			s := claudeProject(t, place)
			s.run("check --strict").want(0, "!pdf")
			s.follow(s.run("why pdf").want(1, "belongs to "+owner+", whose rules skillscope does not know").stdout)
			s.wantListed()
		})
	}
	claudeProject(t, "work/skills").run("why pdf").want(1, "does not look there", "!belongs to")
	claudeProject(t, "work/docs/skills").run("why pdf").want(1, "does not look there", "!belongs to")
}

func TestASkillInTheFolderOfAnAgentThatTheProjectDoesNotUse(t *testing.T) {
	for _, place := range []string{"home/.hermes/skills/office", "home/.pi/agent/skills", "home/.openclaw/workspace/skills"} {
		s := claudeProject(t, place)
		s.follow(s.run("why pdf").want(0, "Claude Code does not look there").stdout)
		s.wantListed()
	}
}

func TestAnAgentThatReadsNoProjectsFolder(t *testing.T) {
	for _, agent := range []string{"hermes", "openclaw"} {
		for _, place := range []string{"work/.claude/skills", "work/.kiro/skills", "home/.codex/skills"} {
			s, flag := claudeProject(t, place), "--agent="+agent
			s.follow(s.run("why pdf", flag).stdout)
			s.run("prompt", flag).want(0, "pdf")
		}
	}
	s := claudeProject(t, "work/.hermes/skills")
	s.run("check --strict").want(0, "Hermes", "!not-shared")
	s.run("why pdf --agent hermes").want(0, "reads no project's folder", `(?s)skills.external_dirs.*work/.hermes/skills`)
}

func TestUsageAndSetSayWhatTheyDoNotCover(t *testing.T) {
	s := claudeProject(t, "work/.pi/skills")
	for agent, title := range map[string]string{"pi": "pi", "openclaw": "OpenClaw", "hermes": "Hermes"} {
		s.run("usage --agent", agent).want(2, "usage does not cover "+title)
		s.run("set off pdf --agent", agent).want(2, "set does not cover "+title)
	}
	s.run("usage").want(0, "usage does not cover pi", "!Hermes")
}

func TestTheColumnsOfAgents(t *testing.T) {
	s := claudeProject(t, "work/.pi/skills")
	s.run("agents").want(0, `(?m)^Skill +claude +pi$`, "agents --all adds the 11 other agents")
	s.run("agents --agent codex").want(0, `(?m)^Skill +codex$`, "!--all")
	if got := decode[struct{ Agents []agentJSON }](s.run("agents --json")); len(got.Agents) != len(loader.Agents()) {
		t.Errorf("JSON has %d agents", len(got.Agents))
	}
	files := map[string]string{"work/skills/pdf/SKILL.md": pdf}
	in(t, files).cd("work").run("agents").want(0, "hermes", "spec", "!--all")
	files["home/.hermes/config.yaml"], files["home/.codex/config.toml"] = "", ""
	in(t, files).cd("work").run("agents").want(0, `(?m)^Skill +deepagents +codex +hermes$`, "--all")
}

func TestAnAgentThatIsSetUpAtHomeIsChosen(t *testing.T) {
	for place, title := range map[string]string{
		".pi/agent/skills": "pi", ".openclaw/workspace/skills": "OpenClaw", ".hermes/skills": "Hermes",
	} {
		in(t, map[string]string{"home/" + place + "/pdf/SKILL.md": pdf, "work/.git/HEAD": ""}).cd("work").
			run("list").want(0, "Agent: "+title, "active +pdf")
	}
}
