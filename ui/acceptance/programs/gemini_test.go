//go:build conformance && linux

package programs

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// geminiSignIn has it take the made-up key, and send no statistics.
const geminiSignIn = `"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}`

func geminiProgram(t *testing.T) program {
	agent, modules := release(t, "gemini")
	return program{
		agent:   agent,
		command: []string{onPath(t, "node"), filepath.Join(modules, ".bin", "gemini")},
		args:    []string{"--model", "gemini-2.5-flash", "-p", "hello"},
		env: []string{
			"GEMINI_API_KEY=" + madeUpKey, "GOOGLE_GEMINI_BASE_URL=" + endpoint, "GEMINI_TELEMETRY_ENABLED=false",
			"GEMINI_CLI_NO_RELAUNCH=true",
		},
		files: map[string]string{
			"home/.gemini/settings.json":       "{" + geminiSignIn + "}",
			"home/.gemini/trustedFolders.json": `{"$CASE/work":"TRUST_FOLDER"}`,
		},
		until:   "hello",
		listing: func(o outcome) (string, bool) { return o.sent("<available_skills>\n"), len(o.Requests) > 0 },
		entries: elements("/builtin/"),
		// The order within a source is the disk's.
		unordered: true,
	}
}

func TestConformanceOfGemini(t *testing.T) {
	geminiProgram(t).compareSetups(t, terrain{
		sources: []string{
			"home/.gemini/skills", "home/.agents/skills", "work/.gemini/skills", "work/.agents/skills",
			"work/app/.gemini/skills", "home/.gemini/extensions/one/skills", "home/.gemini/extensions/two/skills",
		},
		uniqueNames: true,
		vary:        (*draft).geminiSettings,
	}.layouts(layoutCount))
}

func (d *draft) geminiSettings() {
	var rules []string
	for _, name := range []string{"one", "two"} {
		d.files["home/.gemini/extensions/"+name+"/gemini-extension.json"] =
			`{"name":"` + name + d.pick(`","version":"1.0.0"}`, `","version":"1.0.0"}`, `","version":"1.0.0"}`, `"}`)
		rules = append(rules, fmt.Sprintf(`%q:{"overrides":[%s]}`, name,
			d.pick("", `"!$CASE/*"`, `"!$CASE/*","$CASE/work/"`, `"!$CASE/work/app/*"`)))
	}
	d.files["home/.gemini/extensions/extension-enablement.json"] = "{" + strings.Join(rules, ",") + "}"
	for _, file := range []string{"home/.gemini", "work/.gemini", "etc/gemini-cli"} {
		if len(d.skills) > 0 && d.oneIn(2) {
			name := d.someSkill().name
			d.files[file+"/settings.json"] = fmt.Sprintf("// Settings.\n{%s,\"skills\":{\"disabled\":[%q]}%s}",
				geminiSignIn, d.pick(name, strings.ToUpper(name)), d.pick("", "", "", "", "", "", "", "", "", ","))
		}
	}
}
