package gemini

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/plugin"
	"github.com/skillscope/skillscope/loader/shell"
)

const extensionManifest = "gemini-extension.json"

var extensionKind = plugin.Kind{
	Manifests: []string{extensionManifest}, OnDamage: "the extension does not load", Links: agent.LinksAsWritten,
}

var extensionName = regexp.MustCompile(`^[a-zA-Z0-9-]+$`)

func (f finder) extensions() (sources []agent.Source) {
	dir := filepath.Join(f.home, ".gemini", "extensions")
	optional := agent.Optional(jsonfile.Strict)
	enablement := f.ReadJSON(filepath.Join(dir, "extension-enablement.json"), optional)
	var installed []*plugin.Plugin
	for _, entry := range f.List(dir) {
		if !entry.IsDir {
			continue
		}
		root := filepath.Join(dir, entry.Name)
		install := f.ReadJSON(filepath.Join(root, ".gemini-extension-install.json"), optional)
		kind, origin := install.Get("type").Text(), hostpath.From(root, install.Get("source").Text())
		if kind == "link" {
			root = origin
		}
		p := extensionKind.Open(f.Host, root, entry.Name)
		p.ID, p.Off = p.Name, f.disabledHere(enablement, p.Name)
		if kind != "link" && install.Exists {
			p.Owner = agent.Installer
		}
		// The agent keeps a second copy only of one that was installed from a folder: that folder.
		if kind == "local" {
			p.OfferedAs(plugin.InFolder(origin), plugin.Commands{
				Update: agent.Command("gemini extensions update", p.Name),
				Reinstall: agent.Command("gemini extensions uninstall", p.Name) + "\n" +
					"gemini extensions install " + shell.Local().Path(origin),
			})
		}
		installed = append(installed, p)
	}
	for _, p := range plugin.Besides(extensionKind.InRepository(f.Host), installed) {
		m := p.Manifest
		if m.Exists && !m.Damaged &&
			(!extensionName.MatchString(m.Get("name").Text()) || m.Get("version").Scalar() == "") {
			m.Refuse(max(m.Get("name").Line, 1), "name",
				"the manifest needs a version, and a name of letters, digits and dashes",
				`Write, for example: "name": "my-extension", "version": "1.0.0"`)
		}
		if m.Exists && !m.Damaged {
			if p.Off.Outcome == "" {
				f.readSubagents(p.Root)
			}
			source := agent.Conventional("Extension "+p.Name, p.Root, "skills")
			sources = append(sources, p.Own(agent.WithRole(role{"plugin", p.Off}, f.Existing(source)...))...)
		}
	}
	return sources
}

// disabledHere follows the last rule for the working folder. One that starts with "!" disables, and "*" takes in all
// below.
func (f finder) disabledHere(enablement *agent.File, name string) (restriction fault.Restriction) {
	here := strings.TrimSuffix(filepath.ToSlash(f.Dir), "/") + "/"
	for _, rule := range enablement.Names(enablement.Get(name).Get("overrides")) {
		pattern, disables := strings.CutPrefix(rule.Value, "!")
		dir, coversBelow := strings.CutSuffix(pattern, "*")
		switch {
		case here != dir && (!coversBelow || !strings.HasPrefix(here, dir)):
		case disables:
			restriction = rule.Hides("the extension "+chars.Quoted(name)+" is disabled here",
				agent.Run("gemini extensions enable", name))
			restriction.Unread, restriction.OfPlugin = true, true
		default:
			restriction = fault.Restriction{}
		}
	}
	return restriction
}
