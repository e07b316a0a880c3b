package plugin

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/rules"
)

// usualParts are what a plugin needs beside its sources and its manifest. A link elsewhere, such as to a README or
// for its developers' own agents, is no loss to those who install it.
var usualParts = []string{"hooks", "agents", "scripts", "bin", ".mcp.json", "mcp.json"}

// mostFoldersChecked bounds the search for links below one part of a plugin.
const mostFoldersChecked = 20_000

func (k Kind) install(host *agent.Host, plugin, marketplace string) agent.Install {
	return agent.Install{Links: k.Links, Plugin: host.Real(plugin), Marketplace: host.Real(marketplace)}
}

// checkLinks reports the links on the way to a part of the repository's own plugin, and within that part, which the
// installer would lose.
func (p *Plugin) checkLinks(part string) {
	relative, isWithin := hostpath.Relative(filepath.ToSlash(part), filepath.ToSlash(p.Root))
	if p.marketplace == "" || p.kind.Links == agent.LinksUnknown || !isWithin {
		return
	}
	install, at := p.kind.install(p.host, p.Root, p.marketplace), filepath.ToSlash(p.Root)
	// enters reports whether there is more to check below an entry.
	enters := func(dir string, entry storage.Entry) bool {
		if entry.Link != nil && !install.Keeps(entry.Link) {
			p.reportLost(path.Join(dir, entry.Name), entry.Link)
			return false
		}
		return entry.IsDir
	}
	for name := range strings.SplitSeq(relative, "/") {
		entries := p.host.Peek(at)
		found := slices.IndexFunc(entries, func(entry storage.Entry) bool { return entry.Name == name })
		if name != "." && (found < 0 || !enters(at, entries[found])) {
			return
		}
		at = path.Join(at, name)
	}
	for i, queue := 0, []string{at}; i < len(queue); i++ {
		if i == mostFoldersChecked {
			p.host.Skip(fmt.Sprintf("the links in %s beyond its first %d folders", at, mostFoldersChecked))
			return
		}
		for _, entry := range p.host.Peek(queue[i]) {
			isShipped := entry.Name[0] != '.' && entry.Name != "node_modules"
			if isShipped && enters(queue[i], entry) && entry.Link == nil {
				queue = append(queue, path.Join(queue[i], entry.Name))
			}
		}
	}
}

func (p *Plugin) reportLost(file string, link *storage.Link) {
	if slices.Contains(p.host.LostLinks, file) {
		return
	}
	p.host.LostLinks = append(p.host.LostLinks, file)
	cause := "the installer copies no link"
	switch {
	case p.kind.Links == agent.LinksFollowed:
		cause = "it leads nowhere in a clone of the marketplace, and the whole install fails at such a link"
	case link.Err != nil:
		cause = "it leads nowhere"
	case p.kind.Links == agent.LinksAsWritten:
		cause = "it leaves the plugin's folder, which is all that the installer copies"
	case p.kind.Links == agent.LinksInMarketplace:
		cause = "it leaves the marketplace, and the installer skips such a link"
	}
	name, _ := hostpath.Relative(file, filepath.ToSlash(p.Root)) // it was found there
	p.host.Report(agent.Problem{
		Rule: rules.LostOnInstall, Path: file, Subject: name,
		Message: fmt.Sprintf("those who install the plugin %s do not get the link %s: %s",
			chars.Quoted(p.Name), chars.Quoted(name), cause),
		Fix: "Put the files themselves there. If they are needed elsewhere too, link from there into the plugin.",
	})
}
