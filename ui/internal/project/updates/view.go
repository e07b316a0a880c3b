package updates

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
)

// leftovers are put into a plugin's folder by git, by an installer, or by the plugin as it runs. They are no part of a
// release.
var leftovers = []string{
	".git", ".in_use", ".orphaned_at", ".gemini-extension-install.json", "node_modules", "__pycache__", ".venv",
	".DS_Store",
}

// view shows some plugins as their installer would leave them: without leftovers, without the links that it loses,
// and with each other link as a plain file or folder, since installers differ in which of those they keep as links.
type view struct {
	loader.Backend
	plugins []loader.Plugin
	// showsOffers puts the marketplace's copy of each plugin in the place of the installed one.
	showsOffers bool
}

// Installed is the files with these plugins as they are, in a form that can be held against Offered.
func Installed(files loader.Backend, plugins ...loader.Plugin) loader.Backend {
	return view{Backend: files, plugins: plugins}
}

// Offered is the files as they would be once these plugins are updated. Each must have an offer with a folder.
func Offered(files loader.Backend, plugins ...loader.Plugin) loader.Backend {
	return view{Backend: files, plugins: plugins, showsOffers: true}
}

// find returns the path that is read for a name, and the plugin that it lies in, or nil.
func (v view) find(name string) (string, *loader.Plugin) {
	for i := range v.plugins {
		plugin := &v.plugins[i]
		rest, isWithin := hostpath.Relative(path.Clean(name), plugin.Root)
		if isWithin && v.showsOffers {
			return path.Join(plugin.Offer.Root, rest), plugin
		} else if isWithin {
			return name, plugin
		}
	}
	return name, nil
}

func (v view) List(ctx context.Context, name string) (loader.Dir, error) {
	stored, plugin := v.find(name)
	if plugin != nil && v.isLost(ctx, stored, plugin) {
		return loader.Dir{}, errLost
	}
	dir, err := v.Backend.List(ctx, stored)
	if plugin == nil || err != nil {
		return dir, err
	}
	shown := loader.Dir{Path: path.Clean(name), Real: path.Clean(name)}
	for _, entry := range dir.Entries {
		if link := entry.Link; link != nil {
			leadsUp := hostpath.Within(dir.Real, link.Target)
			if link.Err != nil || leadsUp || v.showsOffers && !plugin.Offer.Install.Keeps(link) {
				continue
			}
		}
		if !slices.Contains(leftovers, entry.Name) {
			shown.Entries = append(shown.Entries, loader.Entry{Name: entry.Name, IsDir: entry.IsDir})
		}
	}
	return shown, nil
}

func (v view) Open(ctx context.Context, name string) (loader.File, error) {
	stored, plugin := v.find(name)
	if plugin == nil {
		return v.Backend.Open(ctx, name)
	}
	file, err := v.Backend.Open(ctx, stored)
	if v.isLost(ctx, path.Dir(stored), plugin) ||
		v.showsOffers && file.Target != "" && !plugin.Offer.Install.Keeps(&loader.Link{Target: file.Target}) {
		if err == nil {
			_ = file.Close() // nothing was written
		}
		return loader.File{}, errLost
	}
	file.Target = ""
	return file, err
}

var errLost = fmt.Errorf("%w: the installer leaves out this link", fs.ErrNotExist)

// isLost reports whether a folder of an offer is reached through a link that the installer loses. That also keeps a
// marketplace from leading us to a file of the user's.
func (v view) isLost(ctx context.Context, dir string, plugin *loader.Plugin) bool {
	for v.showsOffers && dir != plugin.Offer.Root && hostpath.Within(dir, plugin.Offer.Root) {
		file, err := v.Backend.Open(ctx, dir)
		if err == nil {
			_ = file.Close() // nothing was written
		}
		if file.Target != "" && !plugin.Offer.Install.Keeps(&loader.Link{Target: file.Target}) {
			return true
		}
		dir = path.Dir(dir)
	}
	return false
}

func (v view) Locate(name string) loader.Location { return loader.Locate(v.Backend, name) }
