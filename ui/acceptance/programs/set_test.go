//go:build conformance && linux

package programs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// TestConformanceOfSet has each real agent obey what set writes, in each of its scopes, and for a whole plugin.
func TestConformanceOfSet(t *testing.T) {
	const cached = "home/.codex/plugins/cache/shop/kit/1.0.0/"
	shared := files{shopFile: shop("")}
	for _, c := range []struct {
		program
		source, ofPlugin string
		scopes           []string
		settings         files
	}{
		{claudeProgram(t), ".claude", "shop/kit", []string{"local", "project", "user"}, files{"home/.claude/settings.json": enabling("extraKnownMarketplaces", shopFolder)}},
		{codexProgram(t), ".agents", cached, []string{"user"}, files{"home/.codex/config.toml": "[plugins.'kit@shop']\nenabled = true", cached + ".codex-plugin/plugin.json": `{"name":"kit"}`}},
		{copilotProgram(t), ".agents", "shop/kit", []string{"user"}, files{"home/.copilot/settings.json": enabling("extraKnownMarketplaces", shopFolder)}},
		{geminiProgram(t), ".agents", "home/.gemini/extensions/kit", []string{"user", "project"}, files{"home/.gemini/extensions/kit/gemini-extension.json": `{"name":"kit","version":"1"}`}},
		{opencodeProgram(t), ".agents", "", []string{"user", "project"}, files{"home/.config/opencode/opencode.json": `{"permission": "allow"}`}},
	} {
		for _, scope := range c.scopes[:sample(1, len(c.scopes))] {
			t.Run(c.agent+"/"+scope, func(t *testing.T) {
				t.Parallel()
				content, names := maps.Clone(shared), []string{"zz-off"}
				maps.Copy(content, c.settings)
				folders := []string{"work/" + c.source + "/skills/zz-off", "work/" + c.source + "/skills/zz-on"}
				if c.ofPlugin != "" {
					folders, names = append(folders, c.ofPlugin+"/skills/zz-plugin"), append(names, "kit")
				}
				set := func(state string) []string {
					return slices.Concat([]string{skillscope(t), "set", "--write", "--agent", c.agent, "--scope", scope, state}, names)
				}
				start := slices.Concat(c.command, c.args)
				outcomes, _ := c.observe(t, withSkills("", content, folders...), set("off"), start, set("on"), start)
				for i, want := range map[int]int{1: 1, 3: len(folders)} {
					listing, _ := c.listing(outcomes[i])
					listed := slices.DeleteFunc(c.entries(listing), func(entry string) bool { return !strings.Contains(entry, "zz-") })
					if len(listed) != want || outcomes[i-1].Status != 0 || !strings.Contains(listing, "zz-on") {
						t.Errorf("after\n%s%s\nthe agent lists %.60q", outcomes[i-1].Stdout, outcomes[i-1].Stderr, listed)
					}
				}
			})
		}
	}
}

// TestConformanceOfAPlan holds Claude Code to the prompt that a written plan promises.
func TestConformanceOfAPlan(t *testing.T) {
	var folders []string
	for i := range 120 {
		folders = append(folders, fmt.Sprint([]string{"home", "work"}[i%2], "/.claude/skills/zz-", i))
	}
	claude, s := claudeProgram(t), withSkills("", files{})
	for i, folder := range folders {
		s.files[folder+"/SKILL.md"] = fixture.Skill(fmt.Sprint([]string{"zz-", "zz-", "second-"}[i%3], i), strings.Repeat(fmt.Sprint("word", i%110, " "), 20+i%110))
	}
	outcomes, _ := claude.observe(t, s, []string{skillscope(t), "set", "--fit", "--write"}, []string{skillscope(t), "prompt"},
		slices.Concat(claude.command, claude.args))
	listing, _ := claude.listing(outcomes[2])
	if plan := outcomes[0].Stdout; !strings.Contains(plan, "name only") ||
		!slices.Equal(claude.entries(listing), claude.entries(outcomes[1].Stdout)) {
		t.Errorf("after\n%s\nthe agent sends\n%s", plan, listing)
	}
}
