package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/config"
	"github.com/skillscope/skillscope/ui/internal/host"
)

// Root is the project's top folder: its repository's, or else the working one. A package with a configuration and
// skills of its own is a project by itself.
func (w *Workspace) Root() string {
	root, dir := cmp.Or(w.repository, w.realDir), hostpath.Real(filepath.Dir(w.Settings.File))
	isThere := func(agent loader.Agent) bool {
		folders := append(slices.Clip(agent.Signs.Skills), agent.Sharing.Folder)
		return agent.HasFolders() && host.FirstIn([]string{dir}, folders...) != ""
	}
	if w.Settings.File != "" && hostpath.Within(w.realDir, dir) && (w.repository == "" || hostpath.Within(dir, root)) &&
		slices.ContainsFunc(loader.Agents(), isThere) {
		root = dir
	}
	return filepath.ToSlash(root)
}

// Profile is a name that --profile takes.
type Profile struct{ Name, Summary string }

// ProfileName is that of the workspace, or "" where it is simply the agent's.
func (w *Workspace) ProfileName() string {
	return strings.TrimSpace(w.Settings.Profile + " " + w.Found.Variant)
}

// Profiles lists those of the configuration, and then those that need none. It is nil if there is no choice.
func (w *Workspace) Profiles() (all []Profile) {
	for _, p := range w.Settings.Profiles {
		all = append(all, Profile{p.Name, p.Summary()})
	}
	plan := w.Library.Plan
	if all == nil && (plan.OffersPlugins || plan.Subagents != nil) {
		all = append(all, Profile{config.Main, "what " + w.Library.Agent.Title + " itself is given here"})
	}
	if plan.OffersPlugins {
		all = append(all, Profile{config.Installed, "with this repository's plugins, as once installed"})
	}
	for _, subagent := range plan.Subagents {
		all = append(all, Profile{subagent.Name, "a sub-agent, in " + w.Machine.Abbreviate(subagent.Path)})
	}
	return all
}

// Reopen opens the same project with other options.
func (w *Workspace) Reopen(ctx context.Context, change func(*config.Options)) (*Workspace, error) {
	options := w.Settings.Typed
	options.Profile, options.Variant = w.Settings.Profile, w.Settings.Variant
	change(&options)
	return Open(ctx, options, w.Machine)
}

// Peers opens the project's other agents, under the same profile of the configuration. Close them.
func (w *Workspace) Peers(ctx context.Context) (peers []*Workspace, err error) {
	for _, name := range w.Choice.Project {
		if name == w.Choice.Name {
			continue
		}
		peer, err := w.Reopen(ctx, func(o *config.Options) {
			o.Shown, o.MayBeEmpty = name, true
			if w.Found.IsSubagent() {
				o.Variant = ""
			}
			o.IsPeer = true
		})
		if err != nil {
			return peers, err
		}
		peers = append(peers, peer)
	}
	return peers, nil
}

// Setups opens all that a command for the whole project covers, starting with w: each profile of the configuration
// under each of its agents, and the repository's plugins as once installed. A profile or sources that the user has
// named stand alone. Close all that it returns, also with an error.
func (w *Workspace) Setups(ctx context.Context) (all []*Workspace, err error) {
	typed, leads := w.Settings.Typed, []*Workspace{w}
	if typed.Profile == "" && len(typed.Sources) == 0 && w.Settings.Profiles != nil {
		for _, name := range w.Settings.ProfileNames()[1:] {
			next, err := w.Reopen(ctx, func(o *config.Options) { o.Profile = name })
			if err != nil {
				return leads, fmt.Errorf("profile %s: %w", name, err)
			}
			leads = append(leads, next)
		}
	}
	for i, lead := range leads {
		var peers []*Workspace
		if !lead.Found.IsSubagent() {
			peers, err = lead.Peers(ctx)
		}
		all = append(append(all, lead), peers...)
		if err != nil {
			return append(all, leads[i+1:]...), err
		}
	}
	for _, main := range all {
		if main.Settings.Variant == "" && main.Found.Variant == "" && main.Library.Plan.OffersPlugins {
			installed, err := main.Reopen(ctx, func(o *config.Options) { o.Variant = config.Installed })
			if err != nil {
				return all, err
			}
			installed.IsBesideMain, all = true, append(all, installed)
		}
	}
	return all, nil
}

// findVariant looks among the project's other agents for a profile that the first one lacks.
func (w *Workspace) findVariant(ctx context.Context, machine host.Machine) (*Workspace, error) {
	var names []string
	for _, agent := range w.Choice.Project {
		options := w.Settings.Typed
		options.Shown, options.IsPeer = cmp.Or(options.Shown, agent), true
		other, err := Open(ctx, options, machine)
		if err != nil {
			return nil, err
		} else if !other.Found.LacksVariant {
			other.Settings.Typed = w.Settings.Typed
			other.Settings.Typed.Shown = options.Shown
			return other, nil
		}
		for _, p := range other.Profiles() {
			if !slices.Contains(names, p.Name) {
				names = append(names, p.Name)
			}
		}
		other.Close()
	}
	if names == nil {
		return nil, fmt.Errorf("there is no profile %q, since no %s here has profiles, and no sub-agent is defined",
			w.Settings.Variant, config.FileName)
	}
	return nil, fmt.Errorf("there is no profile %q; the profiles are %s", w.Settings.Variant, strings.Join(names, ", "))
}
