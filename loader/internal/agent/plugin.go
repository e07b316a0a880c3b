package agent

import (
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// Plugin is a plugin or an extension that the agent knows of, whether it is on or off.
type Plugin struct {
	Name, Version, Description string
	// ID is the name under which settings switch it, or "" if it is not installed.
	ID string
	// Root is its folder.
	Root  string
	IsOff bool
	// Offer is nil unless the agent has copied the plugin, and its marketplace on disk has that release or a later one.
	Offer *Offer
	// IsUncompared is true of a copy whose marketplace has no files of it on disk, and names no later version.
	IsUncompared bool
}

// Offer is what a marketplace on disk has of an installed plugin.
type Offer struct {
	// Root is "" where the marketplace only names a later version, and fetches its files from elsewhere.
	Root, Version string
	// Command is the agent's own, which brings the offer in. It may have several lines.
	Command string
	Install Install
}

// Links says what an installer does with the symbolic links in a plugin.
type Links uint8

const (
	// LinksUnknown is for an installer that has not been run.
	LinksUnknown Links = iota
	// LinksDropped are all left out.
	LinksDropped
	// LinksAsWritten are copied as links, so one that leaves the plugin leads nowhere.
	LinksAsWritten
	// LinksInMarketplace arrive if they stay in the marketplace. Others are left out.
	LinksInMarketplace
	// LinksFollowed are replaced by what they lead to. If that is nothing, the whole install fails.
	LinksFollowed
)

// Install is the copying of one plugin.
type Install struct {
	Links Links
	// Plugin and Marketplace are folders, with their links resolved.
	Plugin, Marketplace string
}

// Keeps reports whether what a link leads to arrives on another machine, which has only the marketplace.
func (i Install) Keeps(link *storage.Link) bool {
	switch {
	case i.Links == LinksDropped, link.Err != nil:
		return false
	case i.Links == LinksAsWritten:
		return hostpath.Within(link.Target, i.Plugin)
	}
	return hostpath.Within(link.Target, i.Marketplace)
}
