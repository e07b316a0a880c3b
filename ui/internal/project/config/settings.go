package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

// Settings are the choices of one origin, or of all of them merged.
type Settings struct {
	// Typed are the options that they were resolved from.
	Typed Options
	// File is the project's configuration, or "".
	File string
	// Consulted are the configuration files, and the places where one would count.
	Consulted []string
	Sources   []Source
	// Base is the folder that relative sources start from.
	Base   string
	Root   Location
	Mounts []Mount
	Paths  string
	// Agents are the project's. ListsAgents is true if they come from the key "agents", which names them all.
	Agents      []string
	ListsAgents bool
	// OnlyFor has the skills that are meant for some of them.
	OnlyFor               []Audience
	Template, Theme       string
	Budget, ContextWindow int
	Disabled              []rules.Rule
	Profile               string
	Profiles              []Profile
	// LacksProfile is true on the other side of a comparison, for a profile that is new.
	LacksProfile bool
	// DescribesProject is true where the project's file, and no flag, says which sources there are.
	DescribesProject bool
}

func checkPaths(paths string) error {
	if !slices.Contains([]string{"", "real", "virtual"}, paths) {
		return fmt.Errorf("paths must be real or virtual, not %q", paths)
	}
	return nil
}

func checkRule(name string) error {
	if rules.Rule(name).Severity() != "" {
		return nil
	}
	meant := rules.Rule(strings.ReplaceAll(strings.ToLower(name), "_", "-"))
	if meant.Severity() != "" {
		return fmt.Errorf("there is no rule %q; did you mean %s?", name, meant)
	}
	return fmt.Errorf("there is no rule %.60q; skillscope rules lists them", name)
}

func fromFlags(options Options, machine host.Machine) (Settings, error) {
	typed := func(spec string) Location { return Location{Spec: spec, Dir: machine.Dir, Trusted: true} }
	s := Settings{
		Typed: options, Base: machine.Dir, Root: typed(options.Root), Paths: options.Paths,
		Template: options.Template, Theme: options.Theme, Budget: options.MaxTokens,
		ContextWindow: options.ContextWindow,
	}
	if options.Agent != "" {
		s.Agents = strings.Split(options.Agent, ",")
	}
	for _, name := range options.Disable {
		if err := checkRule(name); err != nil {
			return s, err
		}
		s.Disabled = append(s.Disabled, rules.Rule(name))
	}
	for _, argument := range options.Sources {
		label, path := SplitSource(argument)
		if path == "" {
			return s, fmt.Errorf("the source %q has no path", argument)
		}
		s.Sources = append(s.Sources, Source{label, typed(path)})
	}
	for _, argument := range options.Mounts {
		prefix, spec, _ := strings.Cut(argument, "=")
		if !strings.HasPrefix(prefix, "/") || spec == "" {
			return s, fmt.Errorf("write --mount as /PREFIX/=LOCATION, not %q", Redact(argument))
		}
		s.Mounts = append(s.Mounts, Mount{prefix, typed(spec)})
	}
	return s, nil
}

func (s Settings) over(lower Settings) Settings {
	s.Disabled = slices.Concat(s.Disabled, lower.Disabled)
	if s.Agents == nil {
		s.Agents, s.ListsAgents = lower.Agents, lower.ListsAgents
	}
	s.OnlyFor = slices.Concat(s.OnlyFor, lower.OnlyFor)
	s.Template = cmp.Or(s.Template, lower.Template)
	s.ContextWindow = cmp.Or(s.ContextWindow, lower.ContextWindow)
	s.Theme = cmp.Or(s.Theme, lower.Theme)
	s.Budget = cmp.Or(s.Budget, lower.Budget)
	return s
}

func (s Settings) overPlaces(lower Settings) Settings {
	if s.Sources == nil && lower.Sources != nil {
		s.Sources, s.Base = lower.Sources, lower.Base
	}
	if s.Root.Spec == "" {
		s.Root = lower.Root
	}
	s.Mounts = slices.Concat(s.Mounts, lower.Mounts)
	s.Paths = cmp.Or(s.Paths, lower.Paths)
	return s
}
