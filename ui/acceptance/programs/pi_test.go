//go:build conformance && linux

package programs

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// localModels defines the made-up model, in the form that pi and OpenClaw share.
func localModels(contextWindow int) string {
	return fmt.Sprintf(`{"providers":{"local":{"baseUrl":"%s/v1","api":"openai-completions","apiKey":%q,`+
		`"models":[{"id":"made-up","name":"made-up","contextWindow":%d}]}}}`, endpoint, madeUpKey, contextWindow)
}

func sentElement(o outcome) (string, bool) {
	return o.sent("<available_skills>\n"), len(o.Requests) > 0
}

func allElements(listing string) []string { return skillElement.FindAllString(listing, -1) }

func piProgram(t *testing.T) program {
	agent, modules := release(t, "pi")
	return program{
		agent:   agent,
		command: []string{onPath(t, "node"), filepath.Join(modules, ".bin", "pi")},
		args:    []string{"--provider", "local", "--model", "made-up", "-p", "hello"},
		env:     []string{"PI_OFFLINE=1", "PI_TELEMETRY=0"},
		files:   map[string]string{"home/.pi/agent/models.json": localModels(1_000_000)},
		until:   "hello", listing: sentElement, entries: allElements,
	}
}

func TestConformanceOfPi(t *testing.T) {
	pi := piProgram(t)
	pi.compareFrontmatters(t, setup{}, "home/.pi/agent/skills", 300)
	const user, skill = "home/.pi/agent/settings.json", "home/.pi/agent/skills/zz/SKILL.md"
	with := func(name string, more ...string) setup {
		return withFiles(name, append(more, skill, "---\ndescription: Does it.\n---\n")...)
	}
	moved := with("moved", "moved/models.json", localModels(100_000), "moved/skills/zz-moved.md",
		"---\ndescription: Is loose.\n---\n")
	moved.env = []string{"PI_CODING_AGENT_DIR=$CASE/moved"}
	particular := []setup{
		moved,
		with("no-reader", user, `{"defaultTools":["edit"]}`),
		with("no-readers-left", user, `{"defaultTools":["-read","-bash"]}`),
		with("bash-left", user, `{"defaultTools":["-read"]}`),
		with("damaged-settings", user, `{"skills":["!zz"],}`),
		with("damaged-trust", "home/.pi/agent/trust.json", `{"/":"yes"}`),
	}
	pi.compare(t, "settings", particular[:sample(1, len(particular))])
	pi.compareSetups(t, terrain{
		sources: []string{
			"home/.pi/agent/skills", "home/.agents/skills", "work/.pi/skills", "work/app/.pi/skills",
			"work/.agents/skills", "work/app/.agents/skills", ".agents/skills", "work/team", "home/.claude/skills",
		},
		vary: (*draft).piSettings,
	}.layouts(layoutCount))
}

// withFiles is a setup with files, given as path and content in turn.
func withFiles(name string, files ...string) setup {
	s := setup{name: name, files: map[string]string{}}
	for i := 0; i < len(files); i += 2 {
		s.files[files[i]] = files[i+1]
	}
	return s
}

func (d *draft) piSettings() {
	if !d.oneIn(5) {
		d.files["home/.pi/agent/trust.json"] = d.pick(`{"$CASE/work":true}`, `{"$CASE":true,"$CASE/work":null}`,
			`{"$CASE/work":true}`, `{"$CASE/work":true,"$CASE/work/app":false}`)
	}
	if len(d.skills) == 0 {
		return
	}
	folder := func() string { return path.Dir(d.someSkill().file) }
	for _, file := range []string{"home/.pi/agent/settings.json", d.dir + "/.pi/settings.json"} {
		var entries []string
		for range d.IntN(5) {
			entries = append(entries, `"`+d.pick("$CASE/work/team", "~/.claude/skills", "../team", "gone",
				"$CASE/"+folder(), "$CASE/"+d.someSkill().file, "!"+path.Base(folder()), "!zz-a*", "!skills/**", "*-b*",
				"+$CASE/"+folder(), "-skills/"+path.Base(folder()), "-$CASE/"+d.someSkill().file)+`"`)
		}
		d.files[file] = `{"skills":[` + strings.Join(entries, ",") + `]` +
			d.pick("", "", `,"defaultProjectTrust":"always"`, `,"defaultProjectTrust":"never"`) + "}"
	}
	for range d.IntN(3) {
		dir := folder()
		if parent := path.Dir(dir); d.files[dir+"/SKILL.md"] != "" {
			d.files[parent+d.pick("/.gitignore", "/.ignore", "/.fdignore")] = "# Notes.\n" + d.pick(
				path.Base(dir)+"/\n", "/"+strings.ToUpper(path.Base(dir)), "zz-*\n!zz-a*\n", "group/\n", "*.md\n!SKILL.md\r\n")
		}
	}
	if file := d.someSkill().file; d.files[file] != "" {
		d.files[file] = strings.Replace(d.files[file], "\n", "\ndisable-model-invocation: "+
			d.pick("true", "true", "yes", `"true"`)+"\n", 1)
	}
}
