//go:build conformance && linux

package programs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func codexProgram(t *testing.T) program {
	agent, modules := release(t, "codex")
	provider := `model_providers.local={name="local",base_url="` + endpoint + `/v1",env_key="MADE_UP_KEY"}`
	return program{
		agent:   agent,
		command: []string{native(t, modules, "@openai/codex-linux-ARCH/vendor/*/bin/codex")},
		args: []string{"exec", "--skip-git-repo-check", "-c", provider, "-c", "model_provider=local",
			"-c", "analytics.enabled=false", "hello"},
		env:     []string{"MADE_UP_KEY=" + madeUpKey},
		until:   `"hello"`,
		listing: func(o outcome) (string, bool) { return o.sent("(file: "), len(o.Requests) > 0 },
		entries: func(listing string) []string {
			return slices.DeleteFunc(codexEntry.FindAllString(listing, -1), codexBundled.MatchString)
		},
		// Its first start writes the bundled skills, which are read from then on.
		alsoAfter: true,
	}
}

var (
	codexEntry   = regexp.MustCompile("(?m)^- (`r\\d+` = .*|.*\\(file: .*\\))$")
	codexBundled = regexp.MustCompile(`^- (stored:)?(imagegen|openai-docs|skill-creator|skill-installer):|/\.system`)
)

const withDescriptions = "[features]\nomit_skill_descriptions = false\n"

func TestConformanceOfCodex(t *testing.T) {
	codex := codexProgram(t)
	described := setup{files: map[string]string{"home/.codex/config.toml": withDescriptions}}
	codex.compareFrontmatters(t, described, "work/.agents/skills", 50)
	codex.compareSetups(t, terrain{
		sources: []string{
			"home/.codex/skills", "home/.agents/skills", "work/.agents/skills", "work/app/.agents/skills",
			"work/.codex/skills", "work/app/.codex/skills", "etc/codex/skills", "work/.claude/skills",
		},
		vary: (*draft).codexSettings,
	}.layouts(layoutCount))
}

func (d *draft) codexSettings() {
	config := d.pick("", withDescriptions, withDescriptions)
	if d.oneIn(2) {
		config += fmt.Sprintf("[skills]\nmax_context_tokens = %d\n", 100+d.IntN(500))
	}
	if d.oneIn(6) {
		config += "[skills.bundled]\nenabled = false\n"
	}
	if d.oneIn(8) { // so many roots that full paths cost less
		for range 30 {
			d.dir += "/d"
			d.skill(d.dir+"/.agents/skills/zz", d.newName())
		}
	}
	for range min(d.IntN(4), len(d.skills)) {
		skill := d.someSkill()
		selector := d.pick(`name = "`+skill.name, `path = "$CASE/`+strings.TrimPrefix(skill.file, "etc/"))
		config += fmt.Sprintf("[[skills.config]]\n%s\"\nenabled = %t\n", selector, d.oneIn(4))
	}
	for i := range d.IntN(3) {
		name := "kit" + strconv.Itoa(i)
		for _, version := range []string{"1.9.0", "1.10.0"}[:1+d.IntN(2)] {
			root := "home/.codex/plugins/cache/shop/" + name + "/" + version
			d.files[root+d.pick("/.codex-plugin", "/.claude-plugin")+"/plugin.json"] = d.plugin(root, name)
		}
		config += fmt.Sprintf("[plugins.\"%s@shop\"]\nenabled = %t\n", name, !d.oneIn(4))
	}
	if d.oneIn(5) {
		d.files["store/.claude-plugin/plugin.json"] = `{"name":"stored"}`
	}
	if d.oneIn(2) {
		config += "[projects.\"$CASE/work\"]\ntrust_level = \"trusted\"\n"
	}
	if d.oneIn(3) {
		d.files[d.pick("work", "work/app")+"/.codex/config.toml"] =
			d.pick(withDescriptions, "[features]\nomit_skill_descriptions = true\n", "model_context_window = 12000\n",
				"[")
	}
	d.files["home/.codex/config.toml"] = config
}
