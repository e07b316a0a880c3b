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
	"github.com/skillscope/skillscope/ui/internal/project/locks"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
)

// Setup is one agent under one profile: its library, ready to load, and the wording to render it in. It is read-only.
type Setup struct {
	Project *Project
	Name    Name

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
	// IsBesideMain marks the profile "installed", where the project also has the same agent without the plugins.
	IsBesideMain bool

	// Plugins finds those that the skills come with. It looks on first use, once.
	Plugins func() (whole, around []inventory.Plugin)

	// realDir is the working folder, and repository the root of its repository or "", with their links resolved.
	realDir, repository string
	// locks reads the lock files on first use, once.
	locks   func() []*locks.Lock
	updates *foundUpdates
}

// open is called with the mutex held. A set-up whose opening was cut short is not kept.
func (p *Project) open(ctx context.Context, finder *sources.Finder, name Name) (*Setup, error) {
	if known := p.setups[name]; known != nil {
		return known, nil
	}
	settings, machine, store := finder.Settings, finder.Machine, finder.Store
	choice, err := finder.Agents.Release(name.Agent, p.Options.Install, machine)
	if err != nil {
		return nil, err
	}
	texts, err := readTexts(settings, machine, choice)
	if err != nil {
		return nil, err
	}
	found := finder.Find(ctx, choice.Installed, name.Variant)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := &Setup{
		Project: p, Name: name, Settings: settings, Machine: machine, Choice: choice, Store: store, Found: found,
		Wording: texts.wording, System: texts.system, Reporting: reportingOf(settings, store, found, texts),
		Library: loader.Library{
			Agent: choice.Agent, Backend: store.Backend, Sources: found.Sources, Plan: found.Plan,
			Findings: store.Findings, Unexamined: slices.Concat(store.Unread, found.Unread),
		},
		Notices:      slices.Concat(choice.Notices, texts.fidelity.Notices(), found.Notices),
		IsBesideMain: name.Variant == config.Installed && p.asked.Variant == "" && !machine.IsEarlier,
		realDir:      hostpath.Real(machine.Dir), repository: host.Holder(hostpath.Real(machine.Dir), ".git"),
	}
	if s.locate(".").RealPaths {
		s.Reporting.Root, s.Dir, s.Home = cmp.Or(s.repository, s.realDir), s.realDir, machine.Home
	}
	s.Plugins, s.locks, s.updates = sync.OnceValues(s.findPlugins), sync.OnceValue(s.readLocks), &foundUpdates{}
	p.setups[name] = s
	return s, nil
}

// PlanOver is what the agent would find if its files were those of another backend, such as one with settings that
// are being tried.
func (s *Setup) PlanOver(ctx context.Context, files loader.Backend) loader.Plan {
	finder := sources.Finder{
		Settings: s.Settings, Machine: s.Machine, Store: s.Store, Agents: s.Choice.Project, Manner: s.Project.Manner,
	}
	finder.Store.Backend = files
	found := finder.Find(ctx, s.Choice.Installed, s.Name.Variant)
	found.Plan.Sources = found.Sources
	return found.Plan
}

// texts are what surrounds the catalogue.
type texts struct {
	wording  prompt.Wording
	system   string
	fidelity detect.Fidelity
}

func readTexts(settings config.Settings, machine host.Machine, of detect.Choice) (t texts, err error) {
	t.wording, t.fidelity = of.Wording()
	// A template is written for the project's own agents.
	if file := settings.Template; file != "" && of.Project.Has(of.Agent.Name) {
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

func reportingOf(s config.Settings, store sources.Store, found sources.Found, t texts) Reporting {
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
