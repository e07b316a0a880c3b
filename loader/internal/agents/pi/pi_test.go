package pi_test

import (
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestWhatTheRealProgramSent(t *testing.T) { agenttest.Replay(t, "pi") }

const user, project, trust = "/home/.pi/agent/settings.json", "/work/.pi/settings.json", "/home/.pi/agent/trust.json"

var pdf = agenttest.Skill("pdf", "Fills forms.")

func TestTrust(t *testing.T) {
	const always = `{"defaultProjectTrust":"always"}`
	machine := agenttest.Machine{"/work/.pi/skills/pdf/SKILL.md": pdf}
	for _, c := range [][]string{
		{"pdf:hidden"},
		{"pdf:listed", trust, `{"/work":true}`},
		{"pdf:listed", trust, `{"/":true,"/work":null}`},
		{"pdf:hidden", trust, `{"/":true,"/work":false}`, user, always},
		{"pdf:hidden", trust, `{"/WORK":true}`},
		{"pdf:listed", trust, `{"/WORK":true}`, "$OS", "darwin"},
		{"pdf:listed", user, always},
		{"pdf:hidden", project, always},
		{"pdf:listed", "$PI_CODING_AGENT_DIR", "~/moved", "/home/moved/settings.json", always},
		{"pdf:listed pdf:hidden", "/home/.agents/skills/pdf/SKILL.md", pdf},
		{"pdf:shadowed pdf:listed", "/home/.agents/skills/pdf/SKILL.md", pdf, user, always},
		{"pdf:hidden", project, "{,"},
		{"pdf:listed invalid-settings", project, "{,", user, always},
		{"pdf:hidden crashes-agent", trust, `{"/work":"yes"}`},
	} {
		machine.With(c[1:]...).Want(t, "pi", c[0])
	}
}

func TestSettings(t *testing.T) {
	const team = "/team/sql/SKILL.md"
	sql := agenttest.Skill("sql", "Writes queries.")
	machine := agenttest.Machine{"/home/.pi/agent/skills/pdf/SKILL.md": pdf, trust: `{"/":true}`, team: sql}
	for _, c := range [][]string{
		{"pdf:hidden", user, `{"skills":["!p*"]}`},
		{"pdf:listed", project, `{"skills":["!p*"]}`},
		{"pdf:listed", user, `{"skills":["!/home/**"]}`},
		{"pdf:hidden", user, `{"skills":["!~/.pi/**"]}`},
		{"pdf:listed", user, `{"skills":["!p*","+./skills/pdf"]}`},
		{"pdf:hidden", user, `{"skills":["-skills/pdf/SKILL.md","+skills/pdf"]}`},
		{"pdf:listed", user, `{"skills":["-pdf"]}`},
		{"pdf:listed sql:listed", user, `{"skills":["/team"]}`},
		{"pdf:listed sql:listed", user, `{"skills":{"customDirectories":["/team"]}}`},
		{"pdf:listed sql:listed", project, `{"skills":["../../team/sql/SKILL.md"]}`},
		{"pdf:listed sql:hidden", user, `{"skills":["/team","x*"]}`},
		{"pdf:listed sql:listed", user, `{"skills":["/team","s*"]}`},
		{"pdf:listed invalid-settings", user, `{"skills":["gone"]}`},
		{"pdf:hidden", user, `{"defaultTools":[]}`},
		{"pdf:listed", project, `{"defaultTools":[]}`},
		{"pdf:listed", user, `{"defaultTools":["edit"]}`, project, `{"defaultTools":["+bash"]}`},
		{"pdf:hidden", user, `{"defaultTools":["-read"]}`, project, `{"defaultTools":["-bash"]}`},
	} {
		machine.With(c[1:]...).Want(t, "pi", c[0])
	}
}

func TestIgnoreFiles(t *testing.T) {
	const source = "/home/.agents/skills/"
	machine := agenttest.Machine{source + "a/b/pdf/SKILL.md": pdf}
	for _, c := range [][]string{
		{"pdf:hidden", source + ".gitignore", "PDF/"},
		{"pdf:hidden", source + ".ignore", "/pdf"},
		{"pdf:listed", source + ".fdignore", "SKILL.md/\n#pdf\n{pdf}"},
		{"pdf:listed", source + ".gitignore", "b/pdf"},
		{"pdf:listed", source + ".gitignore", "pdf\n!p*"},
		{"pdf:hidden", source + ".gitignore", "a\n!pdf"},
		{"pdf:listed", source + "a/.gitignore", "pdf"},
		{"pdf:hidden", source + "a/b/.gitignore", "pdf"},
		{"pdf:listed", "/home/.agents/.gitignore", "*"},
	} {
		machine.With(c[1:]...).Want(t, "pi", c[0])
	}
}

func TestLooseFiles(t *testing.T) {
	for _, c := range [][]string{
		{"pdf:listed", "/home/.pi/agent/skills/a.md", pdf},
		{"pdf:not-found", "/home/.agents/skills/a.md", pdf},
		{"pdf:listed", "/home/.agents/skills/group/a.md", pdf},
		{"", "/home/.pi/agent/skills/group/a.md", pdf},
		{"", "/home/.pi/agent/skills/README.md", "# Notes\n"},
		{"pdf:listed", "/home/.agents/skills/pdf/SKILL.md", pdf, "/home/.agents/skills/pdf/more.md", pdf},
	} {
		agenttest.Machine{}.With(c[1:]...).Want(t, "pi", c[0])
	}
}
