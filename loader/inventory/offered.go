package inventory

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/plugin"
)

// OfferedAs is the NAME@MARKETPLACE under which the marketplace in a folder offers the plugin that holds another
// folder; or "".
func OfferedAs(ctx context.Context, files loader.Backend, marketplace, dir string) string {
	host := agent.NewHost(ctx, store{files}, loader.Environment{}, agent.AtStart)
	kind := plugin.Kind{Marketplaces: []string{
		".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json", ".github/plugin/marketplace.json",
	}}
	catalogue := kind.Marketplace(host, marketplace)
	var found *plugin.Entry
	for i, entry := range catalogue.Entries {
		// Several plugins may share a root, and then each names its own skills.
		namesIt := func(skills agent.Setting[string]) bool {
			return hostpath.Within(dir, filepath.Join(entry.Root, skills.Value))
		}
		if hostpath.Within(dir, entry.Root) && (found == nil ||
			slices.ContainsFunc(entry.Declared("skills"), namesIt)) {
			found = &catalogue.Entries[i]
		}
	}
	if found == nil {
		return ""
	}
	return found.Name + "@" + cmp.Or(catalogue.Get("name").Text(), filepath.Base(marketplace))
}

// store gives any backend a Locate.
type store struct{ loader.Backend }

func (s store) Locate(path string) loader.Location { return loader.Locate(s.Backend, path) }
