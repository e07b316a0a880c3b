//go:build conformance && linux

package programs

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	hermesConfig = "home/.hermes/config.yaml"
	hermesModel  = "model: {provider: custom, default: made-up, base_url: \"" + endpoint + "/v1\", api_key: " + madeUpKey +
		", context_length: 1000000}\n"
)

func hermesProgram(t *testing.T) program {
	agent, commands := pythonRelease(t, "hermes")
	return program{
		agent:   agent,
		command: []string{filepath.Join(commands, "hermes")},
		args:    []string{"chat", "-q", "hello"},
		// Without these it tries to download tools at each start.
		env:   []string{"OPENAI_API_KEY=" + madeUpKey, "HERMES_DISABLE_LAZY_INSTALLS=1", "TIRITH_ENABLED=false"},
		files: map[string]string{hermesConfig: hermesModel},
		until: "hello",
		listing: func(o outcome) (string, bool) {
			return o.sent("<available_skills>\n"), o.sent("hello") != ""
		},
		entries: func(listing string) []string {
			_, rest, found := strings.Cut(listing, "<available_skills>\n  ")
			if !found {
				return nil
			}
			return strings.Split(rest[:strings.LastIndex(rest, "\n</available_skills>")], "\n  ")
		},
	}
}

func TestConformanceOfHermes(t *testing.T) {
	hermes := hermesProgram(t)
	hermes.compareFrontmatters(t, setup{}, "home/.hermes/skills", 300)
	const skill, text = "home/.hermes/skills/zz/SKILL.md", "---\nname: zz\ndescription: Does it.\n"
	with := func(name, keys string, more ...string) setup {
		return withFiles(name, append(more, skill, text+keys+"---\n")...)
	}
	const needsWeb = "metadata: {hermes: {requires_toolsets: [web]}}\n"
	particular := []setup{
		with("profile", "", "home/.hermes/active_profile", "one\n", "home/.hermes/profiles/one/config.yaml", hermesModel,
			"home/.hermes/profiles/one/skills/zz-own/SKILL.md", "No frontmatter.\n"),
		with("missing-profile", "", "home/.hermes/active_profile", "gone"),
		with("no-toolset", "", hermesConfig, hermesModel+"agent:\n  disabled_toolsets: [skills]\n"),
		with("other-toolsets", "", hermesConfig, hermesModel+"platform_toolsets:\n  cli: [file]\n"),
		with("search-key", needsWeb, "home/.hermes/.env", "TAVILY_API_KEY="+madeUpKey+"\n"),
		with("environment", "environments: [s6]\n"),
		with("external-empty-condition", "", hermesConfig, hermesModel+"skills: {external_dirs: more}\n",
			"home/.hermes/more/zz-odd/SKILL.md", "---\nmetadata: {hermes: {requires_tools: }}\n---\n"),
		with("empty-condition", "metadata:\n  hermes:\n    requires_tools:\n"),
		with("number-for-platforms", "platforms: 5\n"),
	}
	hermes.compare(t, "settings", particular[:sample(0, len(particular))])
	t.Run("second start", func(t *testing.T) {
		if testing.Short() {
			t.Skip("it takes two runs")
		}
		// From the index that the first start saves, it lists the name of a skill for another environment.
		chat, prompt := slices.Concat(hermes.command, hermes.args), []string{skillscope(t), "prompt", "--agent", hermes.agent}
		outcomes, _ := hermes.observe(t, with("", "environments: [s6]\n"), chat, prompt, chat)
		theirs, ours := hermes.entries(outcomes[2].sent("<available_skills>\n")), hermes.entries(outcomes[1].Stdout)
		if theirs == nil || !slices.Equal(theirs, ours) {
			t.Errorf("the agent lists %q, and we %q", theirs, ours)
		}
	})
	layouts := terrain{
		sources: []string{
			"home/.hermes/skills", "home/.hermes/more", "home/.agents/skills",
			"work/.hermes/skills", "work/team",
		},
		vary: (*draft).hermesSettings,
	}.layouts(slowLayoutCount)
	hermes.compareSetups(t, layouts[:sample(1, len(layouts))])
}

// addKeys puts lines at the start of the frontmatter of some skill that is no link.
func (d *draft) addKeys(lines string) {
	if file := d.someSkill().file; d.files[file] != "" && strings.Count(d.files[file], ":") == 2 {
		d.files[file] = strings.Replace(d.files[file], "\n", "\n"+lines+"\n", 1)
	}
}

func (d *draft) hermesSettings() {
	for range 3 {
		if name := d.newName(); d.links["home/.hermes/skills"] == "" {
			d.skill("home/.hermes/skills/"+d.pick("tools/", "Tools/", "tools/text/")+name, d.pick(name, name, "zz-twin"))
		}
	}
	if len(d.skills) == 0 {
		return
	}
	d.files[hermesConfig] = hermesModel + fmt.Sprintf("skills:\n  external_dirs: %s\n  disabled: %s\n",
		d.pick("[~/.agents/skills, more, gone]", "$CASE/work/team", `["${HOME}/.agents/skills", $CASE/work/.hermes/skills]`,
			"[more, skills, $CASE/work/team, ~/.agents/skills]", "[]"),
		d.pick("[]", d.someSkill().name, "["+d.someSkill().name+", "+path.Base(path.Dir(d.someSkill().file))+"]")) +
		d.pick("", "", "agent:\n  disabled_toolsets: [memory]\n", "platform_toolsets:\n  cli: [skills, terminal]\n")
	for range 4 {
		d.addKeys(d.pick("platforms: [macos]", "platforms: [Linux, windows]", "platforms: win32", "platforms: []",
			"environments: [kanban]", "environments: s6", "metadata:\n  hermes:\n    "+d.pick(
				"requires_toolsets: [terminal]", "requires_toolsets: [web]", "requires_tools: [memory, read_file]",
				"fallback_for_toolsets: [browser]", "fallback_for_tools: [terminal]", "requires_tools: terminal"),
			"metadata: {hermes: {requires_toolsets: [file]}}"))
	}
	for range 3 {
		if file := d.someSkill().file; d.files[file] != "" {
			dir := path.Dir(file)
			d.files[d.pick(dir, path.Dir(dir))+"/DESCRIPTION.md"] = d.pick("---\ndescription: 'A group.'\n---\n", "A group.\n")
			name := d.newName()
			d.skill(dir+d.pick("/references/", "/scripts/", "/.cache/", "/venv/")+name, name)
		}
	}
}
