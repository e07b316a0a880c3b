// Package project is the project as a value: its configuration, its set-ups, and the one verdict on them all.
// A set-up is one agent under one profile. No other package opens one.
package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
)

// Request says which project to open.
type Request struct {
	Options config.Options
	Machine host.Machine
	sources.Manner
	// IgnoresConfiguration opens the project as if it had no configuration file.
	IgnoresConfiguration bool
}

// Project opens each of its set-ups on first use, and keeps it. It is safe for concurrent use. Close it.
type Project struct {
	Request
	// Signs finds the traces of every agent, on first use.
	Signs func() detect.Signs

	config  config.Config
	counter tokens.Counter
	// asked is the set-up that the flags name. Its agent is empty.
	asked Name

	// mutex guards all below, and is held while a set-up is being opened.
	mutex    sync.Mutex
	profiles map[string]*sources.Finder
	setups   map[Name]*Setup
	unread   map[*Setup]unreadSkills
	// others are the same folder without the user's flags. They are closed with this one.
	others []*Project
}

// Name picks a set-up. The zero value is the first agent under the first profile.
type Name struct {
	// Agent is NAME[@VERSION], and need not be one of the project's.
	Agent string
	// Profile is one of the configuration. Variant is one that needs none: main, installed or a sub-agent's name.
	Profile, Variant string
}

// Open reads the configuration, and nothing else.
func Open(request Request) (*Project, error) {
	read, err := config.Read(request.Options, request.Machine, request.IgnoresConfiguration)
	if err != nil {
		return nil, err
	}
	p := &Project{
		Request: request, config: read,
		Signs:    sync.OnceValue(func() detect.Signs { return detect.AllSigns(request.Machine) }),
		profiles: map[string]*sources.Finder{}, setups: map[Name]*Setup{}, unread: map[*Setup]unreadSkills{},
	}
	p.asked = p.NameOf(request.Options.Profile)
	return p, nil
}

// NameOf reads a name that --profile takes.
func (p *Project) NameOf(profile string) Name {
	name := Name{Profile: p.config.Settings(profile).Profile}
	if !strings.EqualFold(profile, name.Profile) {
		name.Variant = profile
	}
	return name
}

// Close ends any git process.
func (p *Project) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, finder := range p.profiles {
		finder.Store.Close()
	}
	for _, other := range p.others {
		other.Close()
	}
}

// First is the set-up that a command for one agent shows. A profile that needs no configuration may belong to any of
// the project's agents, so it is looked for under each.
func (p *Project) First(ctx context.Context) (*Setup, error) {
	first, err := p.Setup(ctx, p.asked)
	if err != nil || !first.Found.LacksVariant {
		return first, err
	}
	var names []string
	for _, agent := range first.Choice.Project.Names {
		setup, err := first.Under(ctx, agent)
		if err != nil || !setup.Found.LacksVariant {
			return setup, err
		}
		for _, profile := range setup.Profiles() {
			if !slices.Contains(names, profile.Name) {
				names = append(names, profile.Name)
			}
		}
	}
	if names == nil {
		return nil, fmt.Errorf("there is no profile %q, since no %s here has profiles, and no sub-agent is defined",
			p.asked.Variant, config.FileName)
	}
	return nil, fmt.Errorf("there is no profile %q; the profiles are %s", p.asked.Variant, strings.Join(names, ", "))
}

// All lists the set-ups that a command for the whole project covers, starting with the first: each profile of the
// configuration under each of its agents, and then the repository's plugins as once installed. A profile or sources
// that the user has named leave out the other profiles. With an error, it returns those that could be opened.
func (p *Project) All(ctx context.Context) (all []*Setup, err error) {
	first, err := p.First(ctx)
	if err != nil {
		return nil, err
	}
	all, err = first.Team(ctx)
	if p.Options.Profile == "" && len(p.Options.Sources) == 0 && first.Settings.Profiles != nil {
		for _, profile := range first.Settings.ProfileNames()[1:] {
			team, failure := p.teamOf(ctx, profile)
			if failure != nil {
				err = cmp.Or(err, fmt.Errorf("profile %s: %w", profile, failure))
			}
			all = append(all, team...)
		}
	}
	for _, main := range all {
		installed, failure := main.AsInstalled(ctx)
		if failure == nil && installed != main {
			all = append(all, installed)
		}
		err = cmp.Or(err, failure)
	}
	return all, err
}

func (p *Project) teamOf(ctx context.Context, profile string) ([]*Setup, error) {
	lead, err := p.Setup(ctx, Name{Profile: profile})
	if err != nil {
		return nil, err
	}
	return lead.Team(ctx)
}

// Around lists the set-ups that are judged together with one: all of the project's if it is among them. A sub-agent,
// or an agent that the project does not use, is judged alone, as it is when a flag names it.
func (p *Project) Around(ctx context.Context, setup *Setup) ([]*Setup, error) {
	all, err := p.All(ctx)
	if !slices.Contains(all, setup) {
		return []*Setup{setup}, nil
	}
	return all, err
}

// Team is the set-up, and then the project's other agents under its profile. A sub-agent has no others.
func (s *Setup) Team(ctx context.Context) ([]*Setup, error) {
	team := []*Setup{s}
	for _, agent := range s.Choice.Project.Names {
		if agent == s.Name.Agent || s.Found.IsSubagent() {
			continue
		}
		other, err := s.Under(ctx, agent)
		if err != nil {
			return team, err
		}
		team = append(team, other)
	}
	return team, nil
}

// Under is another agent's set-up under the same profile. For a sub-agent, it is that agent's own.
func (s *Setup) Under(ctx context.Context, agent string) (*Setup, error) {
	return s.Project.Setup(ctx, s.NameUnder(agent))
}

// NameUnder is the name that Under opens.
func (s *Setup) NameUnder(agent string) Name {
	name := Name{Agent: agent, Profile: s.Name.Profile, Variant: s.Name.Variant}
	if s.Found.IsSubagent() {
		name.Variant = ""
	}
	return name
}

// AsInstalled is the set-up with the repository's own plugins. It is the set-up itself if that has them already, if
// there are none, or if the user has named a profile that leaves them out.
func (s *Setup) AsInstalled(ctx context.Context) (*Setup, error) {
	if s.Project.asked.Variant != "" || s.Found.Variant != "" || !s.Library.Plan.OffersPlugins {
		return s, nil
	}
	return s.Project.Setup(ctx, Name{Agent: s.Name.Agent, Profile: s.Name.Profile, Variant: config.Installed})
}

// Setup opens one set-up. It reads no skill, and makes a connection only to find sources below a remote root or
// pattern.
func (p *Project) Setup(ctx context.Context, name Name) (*Setup, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	finder, err := p.profile(ctx, name.Profile)
	if err != nil {
		return nil, err
	}
	name.Agent, name.Profile = finder.Agents.Spec(name.Agent), cmp.Or(finder.Settings.Profile, name.Profile)
	// One of "main" and "installed" is the default. It must not be opened a second time under its own name.
	if p.asked.Variant == "" && !p.Machine.IsEarlier && (name.Variant == config.Main ||
		name.Variant == config.Installed) {
		usual, err := p.open(ctx, finder, Name{Agent: name.Agent, Profile: name.Profile})
		if err != nil || !usual.Library.Plan.OffersPlugins || cmp.Or(usual.Found.Variant, config.Main) == name.Variant {
			return usual, err
		}
	}
	return p.open(ctx, finder, name)
}

// profile chooses a profile's agents, and opens the backend that they share.
func (p *Project) profile(ctx context.Context, name string) (*sources.Finder, error) {
	settings := p.config.Settings(name)
	if known := p.profiles[settings.Profile]; known != nil {
		return known, nil
	}
	finder := &sources.Finder{Settings: settings, Machine: p.Machine, Manner: p.Manner}
	finder.Machine.ContextWindow = settings.ContextWindow
	var err error
	finder.Agents, err = detect.Choose(ctx, settings, finder.Machine)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	finder.Store, err = sources.Open(ctx, settings, finder.Machine)
	if err != nil {
		return nil, err
	}
	p.profiles[settings.Profile] = finder
	return finder, nil
}

// Consulted lists the disk paths, existing or not, whose change calls for opening the project again. It covers the
// set-ups that have been opened so far.
func (p *Project) Consulted() (paths []string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, setup := range p.setups {
		paths = append(paths, setup.Consulted()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
