package plugin

import (
	"cmp"
	"path/filepath"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/versions"
)

// Commands are an agent's own, for one installed plugin.
type Commands struct {
	Update string
	// Reinstall is set where Update does nothing while the declared version stays the same.
	Reinstall string
}

// OfferedAs notes what a marketplace has of a plugin that the agent has copied. The entry may be nil.
func (p *Plugin) OfferedAs(entry *Entry, commands Commands) {
	if entry == nil {
		return
	}
	// A fault in the marketplace's copy is none of the installed one's.
	aside := p.host.Aside()
	defer p.host.Watch(aside)
	offer := agent.Offer{Version: entry.Get("version").Scalar(), Command: commands.Update}
	if entry.Root != "" && aside.IsDir(entry.Root) {
		offer.Root, offer.Install = filepath.ToSlash(entry.Root), p.kind.install(aside, entry.Root, entry.marketplace)
		offer.Version = cmp.Or(p.kind.Open(aside, entry.Root, p.Name).Version, offer.Version)
	}
	order := 0
	if offer.Version != "" && p.Version != "" {
		order = versions.Parse(offer.Version).Compare(versions.Parse(p.Version))
	}
	p.isAhead = order < 0
	if order < 0 || order == 0 && offer.Root == "" {
		return
	}
	if offer.Version != "" && offer.Version == p.Version {
		offer.Command = cmp.Or(commands.Reinstall, commands.Update)
	}
	p.offer = &offer
}

// InFolder is the entry of a plugin that is offered by its folder alone, with no marketplace around it.
func InFolder(root string) *Entry { return &Entry{Root: root, marketplace: root} }

// Catalogues reads the marketplaces that an agent keeps on disk, each once, only to find their offers.
type Catalogues struct {
	kind Kind
	host *agent.Host
	read map[string]Marketplace
}

// Catalogues starts with none read.
func (k Kind) Catalogues(host *agent.Host) Catalogues {
	return Catalogues{k, host, map[string]Marketplace{}}
}

// Find returns a plugin's entry in the marketplace at a folder, or nil. The folder may be "".
func (c Catalogues) Find(root, name string) *Entry {
	if _, isRead := c.read[root]; !isRead && root != "" {
		aside := c.host.Aside()
		c.read[root] = c.kind.Marketplace(aside, root)
		c.host.Watch(aside)
	}
	return c.read[root].Find(name)
}
