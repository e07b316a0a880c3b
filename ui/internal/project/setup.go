// Package project puts the stages together: settings, the agent, and its sources. The result is read-only, and is
// what a command or the explorer starts from.
package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
)

// Setup is one agent's library, ready to load, with the wording to render it in. Close it.
type Setup struct {
	Settings config.Settings
	Machine  host.Machine
	Choice   detect.Choice
	Store    sources.Store
	Found    sources.Found

	Library loader.Library
	Wording prompt.Wording
	// System is the user's own system prompt.
	System string
	Reporting
	// Notices are one line each on what was assumed.
	Notices []string

	// IsBesideMain marks the profile "installed", where the same agent is also opened without the plugins.
	IsBesideMain bool

	// Agents lists every agent, and Plugins finds those that the skills come with. Both look on first use, once.
	Agents  func() []detect.Presence
	Plugins func() (whole, around []inventory.Plugin)
	// realDir is the working folder, and repository the root of its repository or "", with their links resolved.
	realDir, repository string
}

// Open reads no skill, and makes a connection only to find sources below a remote root or pattern.
func Open(ctx context.Context, options config.Options, machine host.Machine) (*Setup, error) {
	settings, err := config.Resolve(options, machine)
	if err != nil {
		return nil, err
	}
	machine.ContextWindow = settings.ContextWindow
	choice, err := detect.Choose(ctx, settings, machine)
	if err != nil {
		return nil, err
	}
	texts, err := readTexts(settings, machine, choice.Installed)
	if err != nil {
		return nil, err
	}
	store, err := sources.Open(ctx, settings, machine)
	if err != nil {
		return nil, err
	}
	found := sources.Find(ctx, settings, machine, store, choice.Installed)
	if found.None != nil && !options.MayBeEmpty {
		store.Close()
		return nil, found.None
	}
	setup := &Setup{
		Settings: settings, Machine: machine, Choice: choice, Store: store, Found: found,
		Wording: texts.wording, System: texts.system, Reporting: setupOf(settings, store, found, texts),
		Library: LibraryOf(choice.Agent, store, found),
		Notices: slices.Concat(choice.Notices, texts.fidelity.Notices(), found.Notices),
		Agents:  sync.OnceValue(func() []detect.Presence { return detect.All(machine, choice.Installed) }),
		realDir: hostpath.Real(machine.Dir), repository: host.Holder(hostpath.Real(machine.Dir), ".git"),
	}
	if found.LacksVariant && !options.IsPeer && !machine.IsEarlier {
		store.Close()
		return setup.findVariant(ctx, machine)
	}
	if setup.locate(".").RealPaths {
		setup.Reporting.Root, setup.Dir, setup.Home = cmp.Or(setup.repository, setup.realDir), setup.realDir,
			machine.Home
	}
	setup.Plugins, setup.Library.VerdictsOnly = sync.OnceValues(setup.findPlugins), options.VerdictsOnly
	uncovered, unread := setup.uncoveredFindings(ctx)
	setup.Library.Findings = append(setup.Library.Findings, uncovered...)
	setup.Library.Unexamined = append(setup.Library.Unexamined, unread...)
	return setup, nil
}

// Close ends any git process.
func (s *Setup) Close() { s.Store.Close() }

// LibraryOf is what an agent loads from the sources that were found for it.
func LibraryOf(agent loader.Agent, store sources.Store, found sources.Found) loader.Library {
	return loader.Library{
		Agent: agent, Backend: store.Backend, Sources: found.Sources, Plan: found.Plan,
		Findings: slices.Clone(store.Findings), Unexamined: slices.Concat(store.Unread, found.Unread),
	}
}

// texts are what surrounds the catalogue.
type texts struct {
	wording  prompt.Wording
	system   string
	fidelity detect.Fidelity
}

func readTexts(settings config.Settings, machine host.Machine, of detect.Installed) (t texts, err error) {
	t.wording, t.fidelity = of.Wording()
	if file := settings.Template; file != "" {
		data, err := machine.ReadInput(file, settings.Typed.Template != "")
		if err == nil {
			t.wording, err = t.wording.WithTemplate(loader.Decode(data))
		}
		if err != nil {
			return t, fmt.Errorf("template %s: %w", file, err)
		}
		t.fidelity.Template = file
	}
	if file := settings.Typed.System; file != "" {
		data, err := machine.ReadInput(file, true)
		if err != nil {
			return t, fmt.Errorf("system prompt: %w", err)
		}
		t.system = loader.Decode(data)
	}
	return t, nil
}

func setupOf(s config.Settings, store sources.Store, found sources.Found, t texts) Reporting {
	agent := t.fidelity.Agent
	setup := Reporting{
		Disabled: s.Disabled, Budget: s.Budget, Fidelity: t.fidelity, BackendCall: sources.BackendCall(s, agent),
		FixedOrder: found.Origin == sources.Own,
	}
	setup.Fidelity.IsGuessed = found.IsGuess()
	setup.Fidelity.IsSectionOnly = t.system != "" && !agent.HasFolders() && !agent.Listing.Fixed
	if agent.VirtualByDefault && !agent.HasFolders() && s.Root.Spec == "" && s.Paths == "" &&
		loader.Locate(store.Backend, ".").RealPaths {
		setup.Caveats = []string{"these are real paths, and the default FilesystemBackend of " + agent.Name +
			" prints virtual ones, from its root: add --root DIR for that, or --paths real to confirm these"}
	}
	return setup
}

// Consulted lists the disk paths, existing or not, whose change calls for opening the set-up again.
func (s *Setup) Consulted() []string {
	paths := slices.Concat(s.Settings.Consulted, s.Store.Archives, s.Found.Consulted)
	for _, file := range []string{s.Settings.Template, s.Settings.Typed.System} {
		if file != "" {
			paths = append(paths, s.Machine.Absolute(file))
		}
	}
	return paths
}

// Section renders a snapshot with the set-up's wording, after its system prompt.
func (s *Setup) Section(snapshot *loader.Snapshot) prompt.Section {
	return prompt.Render(snapshot, s.Wording).After(s.System, snapshot.Agent)
}

// OptionsFor gives the options with another agent shown. The set-up's own keeps its install.
func (s *Setup) OptionsFor(agent string) config.Options {
	options := s.Settings.Typed
	options.Shown = agent
	if agent != s.Library.Agent.Name {
		options.Install = ""
	}
	return options
}
