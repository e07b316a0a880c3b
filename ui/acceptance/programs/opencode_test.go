//go:build conformance && linux

package programs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func opencodeProgram(t *testing.T) program {
	agent, modules := release(t, "opencode")
	return program{
		agent:   agent,
		command: []string{native(t, modules, "opencode-linux-ARCH/bin/opencode")},
		args:    []string{"run", "--title", "test", "--model", "local/made-up", "hello"},
		env: []string{
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"npm_config_offline=true", "npm_config_fetch_retries=0",
			`OPENCODE_CONFIG_CONTENT={"share":"disabled","provider":{"local":{"npm":"@ai-sdk/openai-compatible",` +
				`"options":{"baseURL":"` + endpoint + `/v1","apiKey":"` + madeUpKey + `"},"models":{"made-up":{}}}}}`,
		},
		until:   "hello",
		listing: func(o outcome) (string, bool) { return o.sent("<available_skills>\n"), len(o.Requests) > 0 },
		entries: elements("&lt;built-in&gt;"),
		excuse: func(d difference) string {
			isOddName := func(entry string) bool { return !strings.Contains(entry, "<name>zz") }
			if entries := slices.Concat(d.theirs, d.ours); len(entries) == 1 && isOddName(entries[0]) {
				return "other generated files have this name too, and the winner is a race"
			}
			return ""
		},
	}
}

var skillElement = regexp.MustCompile(`(?s)<skill>\s*<name>.*?</location>\s*</skill>`)

// elements cuts a listing in XML into its skills, without the bundled ones, whose location holds a mark.
func elements(bundled string) func(string) []string {
	return func(listing string) []string {
		return slices.DeleteFunc(skillElement.FindAllString(listing, -1), func(entry string) bool {
			return strings.Contains(entry[strings.LastIndex(entry, "<location>"):], bundled)
		})
	}
}

func TestConformanceOfOpenCode(t *testing.T) {
	opencode := opencodeProgram(t)
	opencode.compareFrontmatters(t, setup{}, "work/.opencode/skills", 150)
	opencode.compareSetups(t, terrain{
		sources: []string{
			"home/.claude/skills", "home/.agents/skills", "home/.config/opencode/skills", "home/.opencode/skill",
			"work/.opencode/skills", "work/app/.opencode/skill", "work/.claude/skills", "work/app/.agents/skills",
			".agents/skills", "work/team", "work/.github/skills",
		},
		uniqueNames: true,
		vary:        (*draft).opencodeSettings,
	}.layouts(layoutCount))
}

func (d *draft) opencodeSettings() {
	for _, file := range []string{
		"home/.config/opencode/opencode.json", "work/opencode.jsonc", "work/app/opencode.json",
		"work/.opencode/opencode.json",
	} {
		if len(d.skills) == 0 || d.oneIn(2) {
			continue
		}
		rule := func() string {
			return fmt.Sprintf("%q:%q", d.pick(d.someSkill().name, "zz-a*", "*1", "zz-?"),
				d.pick("deny", "deny", "allow", "ask"))
		}
		permission := `"permission":{"skill":{` + rule() + "," + rule() + "}}"
		d.files[file] = "// Settings.\n{" + d.pick(permission, permission, `"agent":{"build":{`+permission+"}}") +
			d.pick("", ",", `,"skills":{"paths":["$CASE/work/team","gone"]}`) + "}"
	}
	if d.oneIn(4) {
		d.env = append(d.env, "OPENCODE_DISABLE_"+d.pick("CLAUDE_CODE", "EXTERNAL_SKILLS", "PROJECT_CONFIG")+"=1")
	}
}
