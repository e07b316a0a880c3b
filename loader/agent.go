package loader

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/agents"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/versions"
)

// Agent describes how one release of one agent finds, judges, ranks and lists
// skills. Get one from ParseAgent.
type Agent struct {
	Name, Version string
	Trust         Trust
	// Caveat says what is assumed when Trust is not Verified.
	Caveat string
	// Far is true of a release that is so far from the verified ones that its rules may well differ.
	Far bool
	// Upgrade is the newest verified release, if this one is Far and older; and otherwise "".
	Upgrade string
	Listing Listing
	// Package is the one to install for it, if any.
	Package Package
	*agent.Traits
	// Python is the interpreter's version, such as "3.13", where it is known. One load warning depends on it.
	Python string
	// BackendCall, if set, words the call that creates the agent's disk backend.
	BackendCall func(root string, virtual bool) string
	// VirtualByDefault is true if that backend prints paths from its root unless told otherwise.
	VirtualByDefault bool

	behaviour  agent.Agent
	unexamined []string
}

// Package names a package in a registry, which is "pypi" or "npm".
type Package struct{ Registry, Name string }

// Trust says how an Agent's description was checked.
type Trust string

const (
	// Verified releases are compared with the real package by the conformance tests.
	Verified Trust = "verified"
	// Unverified releases take the rules of the nearest earlier one that is known.
	Unverified Trust = "unverified"
	// Modelled agents are described from their documentation and source.
	Modelled Trust = "modelled, not verified"
)

// Listing is the layout of an agent's skills section, and Layout how that is recognised in a request.
type (
	Listing = agent.Listing
	Layout  = agent.Layout
	// ListedEntry is one skill in the text of a listing, as Layout.Entries finds it.
	ListedEntry = agent.ListedEntry
)

// Install is an agent's package on this machine, as Agent.Distribution finds it.
type Install = install.Install

// Endpoint is a model that Agent.Redirection points a program at.
type Endpoint = agent.Endpoint

// Agents lists the newest known release of each. The first is the default.
func Agents() (all []Agent) {
	for _, family := range agents.All() {
		all = append(all, describe(family, family.Known[len(family.Known)-1]))
	}
	return all
}

// AgentNames lists the agents that ParseAgent knows. The first is the default.
func AgentNames() []string {
	var names []string
	for _, family := range agents.All() {
		names = append(names, family.Name)
	}
	return names
}

var versionPattern = regexp.MustCompile(`^\d+(\.\d+){0,3}([-+.a-z][-+.\w]*)?$`)

// ParseAgent reads NAME[@VERSION]. An empty name is deepagents, and no version is the newest known.
func ParseAgent(spec string) (Agent, error) {
	name, release, pinned := strings.Cut(strings.ToLower(spec), "@")
	all := agents.All()
	at := slices.IndexFunc(all, func(f agent.Family) bool { return f.Name == name || name == "" })
	if at < 0 {
		return Agent{}, fmt.Errorf("unknown agent %q; the known ones are %s", name, strings.Join(AgentNames(), ", "))
	}
	family := all[at]
	if !pinned {
		return describe(family, family.Known[len(family.Known)-1]), nil
	}
	release = strings.TrimPrefix(release, "v")
	if !versionPattern.MatchString(release) {
		return Agent{}, fmt.Errorf("%q is not a version; write it like %s@1.2.3", release, family.Name)
	}
	return describe(family, release), nil
}

func describe(family agent.Family, release string) Agent {
	behaviour := family.Release(versions.Parse(release))
	profile := behaviour.Profile()
	a := Agent{
		Name: family.Name, Version: release, Trust: Unverified,
		Listing: profile.Listing, Traits: &family.Traits, BackendCall: profile.BackendCall,
		VirtualByDefault: profile.VirtualByDefault, behaviour: behaviour, unexamined: profile.Unexamined,
	}
	a.Title = cmp.Or(a.Title, a.Name)
	if from := family.Distribution; from.Packages != nil {
		a.Package = Package{from.Registry, from.Packages[0]}
	}
	switch newest := family.Known[len(family.Known)-1]; {
	case profile.Modelled != "":
		a.Trust, a.Caveat = Modelled, profile.Modelled
	case slices.Contains(family.Known, release):
		a.Trust = Verified
	case !versions.Parse(newest).From(release):
		a.Caveat = "newer than any release we have checked, so the rules of " + newest + " apply"
	default:
		a.Caveat = "not a release we have checked, so the nearest rules apply"
	}
	a.Far = a.Trust == Unverified && !slices.ContainsFunc(family.Known, versions.Parse(release).IsNear)
	if newest := family.Known[len(family.Known)-1]; a.Far && versions.Parse(newest).From(release) {
		a.Upgrade = newest
	}
	return a
}

// String is the form that ParseAgent reads.
func (a Agent) String() string {
	if a.Version == "" {
		return a.Name
	}
	return a.Name + "@" + a.Version
}
