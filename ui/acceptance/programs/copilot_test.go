//go:build conformance && linux

package programs

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func copilotProgram(t *testing.T) program {
	agent, modules := release(t, "copilot")
	return program{
		agent:   agent,
		command: []string{native(t, modules, "@github/copilot-linux-ARCH/copilot")},
		args:    []string{"-p", "hello"},
		env: []string{
			"COPILOT_PROVIDER_BASE_URL=" + endpoint + "/v1", "COPILOT_PROVIDER_API_KEY=" + madeUpKey,
			"COPILOT_MODEL=made-up", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
			// It unpacks itself once, and does not start without some certificate to trust.
			"COPILOT_CACHE_HOME=" + filepath.Dir(modules) + "/unpacked", "SSL_CERT_FILE=$CASE/made-up.pem",
		},
		files:   map[string]string{"made-up.pem": madeUpCertificate()},
		until:   "hello",
		listing: func(o outcome) (string, bool) { return o.sent("<available_skills>\n"), len(o.Requests) > 0 },
		entries: func(listing string) []string {
			_, listing, _ = strings.Cut(listing, "<available_skills>\n")
			listing, _, _ = strings.Cut(listing, "\n</available_skills>")
			byName := listing[strings.LastIndexByte(listing, '\n')+1:]
			return append(elements("builtin")(listing), ownName.FindAllString(byName, -1)...)
		},
	}
}

var ownName = regexp.MustCompile(`[\w-]*zz[\w-]*|and \d+ more`)

func madeUpCertificate() string {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

func TestConformanceOfCopilot(t *testing.T) {
	copilot := copilotProgram(t)
	copilot.compareFrontmatters(t, setup{}, "work/.github/skills", 50)
	crowded := setup{name: "crowded", files: map[string]string{}}
	for i := range 900 {
		name := "zz-" + strconv.Itoa(i)
		crowded.files["work/.github/skills/"+name+"/SKILL.md"] = fixture.Skill(name, "Fills <forms> & 表格 😀.")
	}
	copilot.compareSetups(t, append(terrain{
		sources: []string{
			"home/.copilot/skills", "home/.agents/skills", "home/.claude/skills", "work/.github/skills",
			"work/app/.github/skills", "work/.agents/skills", "work/app/.claude/skills", ".agents/skills", "team",
		},
		vary: (*draft).copilotSettings,
	}.layouts(layoutCount-1), crowded))
}

func (d *draft) copilotSettings() {
	d.commands("work/.claude/commands", "work/app/.claude/commands")
	var disabled, installed, switches []string
	for range min(d.IntN(3), len(d.skills)) {
		disabled = append(disabled, strconv.Quote(d.someSkill().name))
	}
	for i := range d.IntN(3) {
		name := "kit" + strconv.Itoa(i)
		root := "home/.copilot/installed-plugins/shop/" + name
		d.files[root+d.pick("", "/.claude-plugin", "/.github/plugin")+"/plugin.json"] = d.plugin(root, name)
		installed = append(installed, fmt.Sprintf(
			`{"name":%q,"marketplace":"shop","installed_at":"2026-12-01T00:00:00Z","enabled":true,"cache_path":"$CASE/%s"}`,
			name, root))
		switches = append(switches, fmt.Sprintf(`"%s@shop":%t`, name, !d.oneIn(4)))
	}
	d.files["home/.copilot/config.json"] = "// Managed.\n" + `{"installedPlugins":[` + strings.Join(installed, ",") +
		"]}"
	d.files["home/.copilot/settings.json"] = fmt.Sprintf(`{"disabledSkills":[%s],"enabledPlugins":{%s}%s}`,
		strings.Join(disabled, ","), strings.Join(switches, ","), d.pick("", `,"skillDirectories":["$CASE/team"]`))
	if d.oneIn(3) {
		d.env = append(d.env, fmt.Sprintf("SKILL_CHAR_BUDGET=%d", 500+d.IntN(2000)))
	}
}
