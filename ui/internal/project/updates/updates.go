// Package updates compares an installed plugin with its marketplace's copy on disk. It opens no connection, and
// installs nothing.
package updates

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/rules"
)

// Update is a plugin whose offer is not what is installed.
type Update struct{ loader.Plugin }

// Of returns a plugin's update, or nil. It reads files only where the versions do not tell.
func Of(ctx context.Context, files loader.Backend, plugin loader.Plugin) *Update {
	if plugin.Offer == nil {
		return nil
	}
	update := &Update{plugin}
	if update.HasNewVersion() || plugin.Offer.Root != "" && filesDiffer(ctx, files, plugin, plugin.Root) {
		return update
	}
	return nil
}

// HasNewVersion is false where only the files differ.
func (u *Update) HasNewVersion() bool {
	return u.Version != "" && u.Offer.Version != "" && u.Offer.Version != u.Version
}

// Unversioned stands for the version of a plugin that declares none.
const Unversioned = "unversioned"

// Available is the version in the marketplace's copy.
func (u *Update) Available() string { return cmp.Or(u.Offer.Version, Unversioned) }

// Difference completes "the plugin NAME …".
func (u *Update) Difference() string {
	switch {
	case u.HasNewVersion():
		return fmt.Sprintf("is at %s, and its marketplace has the newer %s", u.Version, u.Offer.Version)
	case u.Version != "" && u.Version == u.Offer.Version:
		return "is stale: its marketplace has other files under the same version, " + u.Version
	}
	return "is stale: its marketplace has other files"
}

// Fix gives the agent's own command.
func (u *Update) Fix() string {
	advice := "Update it"
	if strings.Contains(u.Offer.Command, "\n") {
		advice = "An update goes by the version, so install it again"
	}
	if u.Offer.Root != "" {
		advice += " (skillscope diff --updates shows what that brings)"
	}
	return advice + ":\n" + u.Offer.Command
}

// Finding is the note about it.
func (u *Update) Finding() loader.Finding {
	return loader.Finding{
		Rule: rules.OutdatedPlugin, Severity: rules.OutdatedPlugin.Severity(), Path: u.Root,
		Message: fmt.Sprintf("the plugin %q %s", u.ID, u.Difference()), Fix: u.Fix(),
	}
}

// filesDiffer compares a folder of the plugin, and is false where it cannot tell.
// A file that only the installed copy has counts only if the model may be
// given it, since plugins write all kinds of files into their own folders.
func filesDiffer(ctx context.Context, files loader.Backend, plugin loader.Plugin, dir string) bool {
	installed, offered := Installed(files, plugin), Offered(files, plugin)
	namesIn := func(side loader.Backend) (names []string, isWhole bool) {
		found, more := inventory.Plugin{Path: dir}.Files(ctx, side, func(string) bool { return false })
		for _, file := range found {
			if !errors.Is(file.Err, fs.ErrNotExist) {
				names, more = append(names, file.Name), more || file.Err != nil
			}
		}
		return names, !more
	}
	has, hasAll := namesIn(installed)
	offers, offersAll := namesIn(offered)
	for _, name := range has {
		_, isOffered := slices.BinarySearch(offers, name)
		top, _, _ := strings.Cut(name, "/")
		isForModel := path.Base(name) == "SKILL.md" || path.Ext(name) == ".md" && (top == "commands" || top == "agents")
		if !isOffered && offersAll && isForModel {
			return true
		}
	}
	return slices.ContainsFunc(offers, func(name string) bool {
		if _, isInstalled := slices.BinarySearch(has, name); !isInstalled {
			return hasAll
		}
		then, _, earlierErr := inventory.Checksum(ctx, installed, path.Join(dir, name))
		now, _, err := inventory.Checksum(ctx, offered, path.Join(dir, name))
		return earlierErr == nil && err == nil && then != now
	})
}

// Changes reports whether the update edits or removes the skill with a file, as far as that can be told.
func (u *Update) Changes(ctx context.Context, files loader.Backend, file string) bool {
	if u.Offer.Root == "" {
		return false
	}
	if inventory.HasFolder(file) {
		return filesDiffer(ctx, files, u.Plugin, path.Dir(file))
	}
	then, _, _ := inventory.Checksum(ctx, Installed(files, u.Plugin), file) // it has just loaded
	now, _, _ := inventory.Checksum(ctx, Offered(files, u.Plugin), file)    // one that is gone differs too
	return then != now
}
