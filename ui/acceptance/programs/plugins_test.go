//go:build conformance && linux

package programs

import (
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// TestConformanceOfInstalls has each real program install a plugin with links in it. The skills that arrive must be
// those of the profile "installed". Then the plugin changes under its version, and our command must bring that in.
func TestConformanceOfInstalls(t *testing.T) {
	const address, manifest = "https://git.example/shop.git", `{"name":"kit","version":"1.0.0"}`
	for _, c := range []struct {
		program
		install, refresh string
	}{
		{claudeProgram(t), "claude plugin marketplace add " + address + "; claude plugin install kit@shop", "claude plugin marketplace update shop"},
		{codexProgram(t), "codex plugin marketplace add $PWD; codex plugin add kit@shop", "true"},
		{copilotProgram(t), "copilot plugin marketplace add " + address + "; copilot plugin install kit@shop", "copilot plugin marketplace update shop"},
		{geminiProgram(t), "gemini extensions install $PWD/kit", "true"},
	}[:sample(2, 4)] {
		t.Run(c.agent, func(t *testing.T) {
			t.Parallel()
			program, _, _ := strings.Cut(c.agent, "@")
			s := withSkills("", files{
				"home/.gitconfig":                      "[url \"file://$CASE/shop\"]\ninsteadOf = " + address + "\n[user]\nname = a\nemail = a@example.com\n",
				"shop/.claude-plugin/marketplace.json": `{"name":"shop","owner":{"name":"Shop"},"plugins":[{"name":"kit","source":"./kit"}]}`,
				"shop/kit/.claude-plugin/plugin.json":  manifest, "shop/kit/gemini-extension.json": manifest,
			}, "shop/kit/skills/zz-plain", "shop/kit/more/zz-inside", "shop/shared/zz-beside", "far/zz-far")
			s.repositories, s.env = []string{"shop"}, []string{"GEMINI_CLI_TRUST_WORKSPACE=true"}
			s.links = files{"shop/kit/skills/zz-inside": "../more/zz-inside", "shop/kit/skills/zz-beside": "../../shared/zz-beside"}
			if program != "copilot" { // its install would fail
				s.links["shop/kit/skills/zz-far"] = "../../../far/zz-far"
			}
			// The script calls the program by its usual name, as our advice does, and agrees to what it asks.
			script := func(lines string) []string {
				consent := map[string]string{"gemini": `$([ "$2" = install ] && echo --consent)`}[program]
				return []string{"/bin/sh", "-ec", program + "() { " + strings.Join(c.command, " ") + ` "$@" ` + consent + "; }; ours() { " +
					skillscope(t) + ` "$@" --agent ` + c.agent + "; }; " + lines}
			}
			const commit = "git add -A; git commit -qm one; "
			outcomes, _ := c.observe(t, s,
				script("cd $CASE/shop; "+commit+"(cd kit; ours prompt --profile installed)"),
				script("cd $CASE/shop; "+c.install),
				slices.Concat(c.command, c.args),
				script("ours diff --updates --exit-code"),
				script("cd $CASE/shop; echo More. >>kit/skills/zz-plain/SKILL.md; "+commit+c.refresh),
				script(`eval "$(ours diff --updates | sed -n '/^To take them/,/^$/p' | tail -n +2 | grep . || echo false)"`),
				script("ours diff --updates --exit-code; ours show zz-plain"))
			for i, step := range outcomes {
				if step.Status != 0 && i != 2 {
					t.Fatalf("step %d failed:\n%s%s", i, step.Stdout, step.Stderr)
				}
			}
			listing, _ := c.listing(outcomes[2])
			for _, name := range []string{"zz-plain", "zz-inside", "zz-beside", "zz-far"} {
				fixture.Equal(t, name+" is in the profile", strings.Contains(outcomes[0].Stdout, name), strings.Contains(listing, name))
			}
			if last := outcomes[6].Stdout; !strings.Contains(listing, "zz-plain") || !strings.Contains(last, "More.") ||
				!strings.HasPrefix(outcomes[3].Stdout, "✓") {
				t.Errorf("the agent lists\n%s\nwe said\n%s\nand after our command\n%s", listing, outcomes[3].Stdout, last)
			}
		})
	}
}
