package project

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Root is the project's top folder: its repository's, or else the working one. A package with a configuration and
// skills of its own is a project by itself.
func (s *Setup) Root() string {
	root, dir := cmp.Or(s.repository, s.realDir), hostpath.Real(filepath.Dir(s.Settings.File))
	isThere := func(agent loader.Agent) bool {
		folders := append(slices.Clip(agent.Signs.Skills), agent.Sharing.Folder)
		return agent.HasFolders() && host.FirstIn([]string{dir}, folders...) != ""
	}
	if s.Settings.File != "" && hostpath.Within(s.realDir, dir) && (s.repository == "" || hostpath.Within(dir, root)) &&
		slices.ContainsFunc(loader.Agents(), isThere) {
		root = dir
	}
	return filepath.ToSlash(root)
}

// Profile is a name that --profile takes.
type Profile struct{ Name, Summary string }

// ProfileName is that of the set-up, or "" where it is simply the agent's.
func (s *Setup) ProfileName() string {
	return strings.TrimSpace(s.Settings.Profile + " " + s.Found.Variant)
}

// Profiles lists those of the configuration, and then those that need none. It is nil if there is no choice.
func (s *Setup) Profiles() (all []Profile) {
	for _, p := range s.Settings.Profiles {
		all = append(all, Profile{p.Name, p.Summary()})
	}
	plan := s.Library.Plan
	if all == nil && (plan.OffersPlugins || plan.Subagents != nil) {
		all = append(all, Profile{config.Main, "what " + s.Library.Agent.Title + " itself is given here"})
	}
	if plan.OffersPlugins {
		all = append(all, Profile{config.Installed, "with this repository's plugins, as once installed"})
	}
	for _, subagent := range plan.Subagents {
		all = append(all, Profile{subagent.Name, "a sub-agent, in " + s.Machine.Abbreviate(subagent.Path)})
	}
	return all
}

// Reopen opens the same project with other options.
func (s *Setup) Reopen(ctx context.Context, change func(*config.Options)) (*Setup, error) {
	options := s.Settings.Typed
	options.Profile, options.Variant = s.Settings.Profile, s.Settings.Variant
	change(&options)
	return Open(ctx, options, s.Machine)
}

// Peers opens the project's other agents, under the same profile of the configuration. Close them.
func (s *Setup) Peers(ctx context.Context) (peers []*Setup, err error) {
	for _, name := range s.Choice.Project {
		if name == s.Choice.Name {
			continue
		}
		peer, err := s.Reopen(ctx, func(o *config.Options) {
			o.Shown, o.MayBeEmpty = name, true
			if s.Found.IsSubagent() {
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
func (s *Setup) Setups(ctx context.Context) (all []*Setup, err error) {
	typed, leads := s.Settings.Typed, []*Setup{s}
	if typed.Profile == "" && len(typed.Sources) == 0 && s.Settings.Profiles != nil {
		for _, name := range s.Settings.ProfileNames()[1:] {
			next, err := s.Reopen(ctx, func(o *config.Options) { o.Profile = name })
			if err != nil {
				return leads, fmt.Errorf("profile %s: %w", name, err)
			}
			leads = append(leads, next)
		}
	}
	for i, lead := range leads {
		var peers []*Setup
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
func (s *Setup) findVariant(ctx context.Context, machine host.Machine) (*Setup, error) {
	var names []string
	for _, agent := range s.Choice.Project {
		options := s.Settings.Typed
		options.Shown, options.IsPeer = cmp.Or(options.Shown, agent), true
		other, err := Open(ctx, options, machine)
		if err != nil {
			return nil, err
		} else if !other.Found.LacksVariant {
			other.Settings.Typed = s.Settings.Typed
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
			s.Settings.Variant, config.FileName)
	}
	return nil, fmt.Errorf("there is no profile %q; the profiles are %s", s.Settings.Variant, strings.Join(names, ", "))
}
