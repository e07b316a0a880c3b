// Package workspace turns flags, configuration and the surroundings into a
// library to load and the wording to render it with.
package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/facts"
)

// Options are the user's choices, as typed.
type Options struct {
	Sources, Mounts, Disable []string
	Root, Paths              string
	Agent, Install           string
	Template, System         string
	Config, Theme            string
	Against, Profile         string
	// Also has more sources, as paths or patterns of the backend.
	Also                     []string
	MaxTokens, ContextWindow int
	Demo                     bool
	// MayBeEmpty makes it a notice, and not an error, when no source can be guessed.
	MayBeEmpty bool
	// VerdictsOnly spares the search for what the agent does not look at. Offline opens no connection to find sources.
	VerdictsOnly, Offline bool
	// Reviews takes a source that is a plugin for the whole of it, and not for a folder that the agent is given.
	Reviews bool
	// NoProjectFile looks for no configuration here or above.
	NoProjectFile bool
	// Pipes may be nil, for a workspace that shares none with another.
	Pipes *Pipes
}

// Workspace is everything that a command or the explorer starts from.
type Workspace struct {
	Options Options
	Env     loader.Environment
	Library loader.Library
	Wording prompt.Wording
	// System is the user's own system prompt.
	System string
	facts.Setup
	// Notices are one line each on what was assumed.
	Notices []string
	// Cached is a state dump's own list of skills, or nil.
	Cached []backend.CachedSkill
	Theme  string
	// Remote is true if loading opens a connection.
	Remote bool
	// Profile is the one in use among the project's Profiles, or "".
	Profile  string
	Profiles []string

	settings settings
	install  installed
	// others are all agents, found on first use.
	others func() []other
	// picked is the agent that the project's files chose, or "".
	picked string
	// specs are the sources as they would be typed, without credentials.
	specs []string
	// named are the plugins that the user gave as sources.
	named   []inventory.Plugin
	plugins func() (whole, around []inventory.Plugin)
	// impliedMounts are those that the specs need, as they would be typed.
	impliedMounts []string
	// ownFolders is true if the sources are the agent's own, or the usual folders. guessed is true unless the user or
	// the agent chose them.
	ownFolders, guessed bool
	// noSources says where sources were looked for in vain, if Options.MayBeEmpty kept that from being an error.
	noSources error
	// consulted are the paths that decided which sources there are.
	consulted []string
	// checkout, if set, stands in for the disk.
	checkout func(root string, virtual bool) (loader.Backend, error)
	// later is the workspace that this one is the other side of, or nil.
	later *Workspace
	// unpinned are the remote locations whose content may change, and vouched the addresses that get credentials.
	unpinned, vouched []string
	// hasWording is true if the prose around the catalogue is the install's or the user's.
	hasWording bool
	closers    []io.Closer
	roots      []string
	realDir    string
	repository func() string
	// bundledFolders hold the skills that agents come with.
	bundledFolders func() []string
}

// Surroundings returns the environment of this process.
func Surroundings() loader.Environment {
	dir, err := os.Getwd()
	if err != nil { // it has been deleted, so relative paths fail where they are used
		dir = filepath.Join(string(filepath.Separator), cmp.Or(os.Getenv("PWD"), "deleted working folder"))
	}
	home, _ := os.UserHomeDir()
	return loader.Environment{Dir: dir, Home: home, Getenv: os.Getenv}
}

// Open resolves the options. It reads no skill, and makes a connection only to find sources below a remote
// root or pattern. Close the result.
func Open(ctx context.Context, options Options, env loader.Environment) (*Workspace, error) {
	return open(ctx, &Workspace{Options: options, Env: env})
}

func open(ctx context.Context, w *Workspace) (*Workspace, error) {
	if w.Options.Pipes == nil {
		w.Options.Pipes = &Pipes{}
	}
	if err := w.resolveSettings(ctx); err != nil {
		return nil, err
	}
	w.findPlaces()
	w.others, w.bundledFolders = sync.OnceValue(w.findOthers), sync.OnceValue(w.findBundledFolders)
	w.plugins = sync.OnceValues(w.findPlugins)
	w.Env.ContextWindow = w.settings.contextWindow
	w.Theme = w.settings.theme
	w.Budget = w.settings.budget
	w.Profile, w.Profiles = w.settings.profile, profileNames(w.settings.profiles)
	w.Library.VerdictsOnly = w.Options.VerdictsOnly
	steps := []func(context.Context) error{
		w.chooseRules, w.chooseAgent, w.readTexts, w.chooseBackend, w.chooseSources, w.noteCaveats, w.noteUncovered,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			w.Close()
			return nil, err
		}
	}
	return w, nil
}

// Close ends any git process.
func (w *Workspace) Close() {
	for _, closer := range w.closers {
		_ = closer.Close() // nothing was written
	}
}

func (w *Workspace) chooseRules(context.Context) error {
	for _, name := range w.settings.disable {
		if err := checkRule(name); err != nil {
			return err
		}
		w.Disabled = append(w.Disabled, rules.Rule(name))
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

func (w *Workspace) readTexts(context.Context) error {
	if file := w.settings.template; file != "" {
		data, err := w.readInput(file)
		if err == nil {
			w.Wording, err = w.Wording.WithTemplate(loader.Decode(data))
		}
		if err != nil {
			return fmt.Errorf("template %s: %w", file, err)
		}
		w.hasWording = true
		short := strings.Replace(w.Fidelity.Short, "built-in wording", "catalogue exact", 1)
		w.Fidelity.Short = short + " · own template"
		w.Fidelity.Long = "the template is " + file + "; otherwise " + w.Fidelity.Long
	}
	if file := w.Options.System; file != "" {
		data, err := w.readInput(file)
		if err != nil {
			return fmt.Errorf("system prompt: %w", err)
		}
		w.System = loader.Decode(data)
	}
	return nil
}

func (w *Workspace) absolute(name string) string { return startingAt(w.Env.Dir, name) }

// Consulted lists the disk paths, existing or not, whose change calls for opening the workspace again.
func (w *Workspace) Consulted() []string {
	paths := slices.Concat(w.settings.consulted, w.consulted)
	for _, file := range []string{w.settings.template, w.Options.System} {
		if file != "" {
			paths = append(paths, w.absolute(file))
		}
	}
	return paths
}

// Roots lists the folders that the backend serves. It keeps to where their links led when it was opened.
func (w *Workspace) Roots() []string { return w.roots }

// Section renders a snapshot with the workspace's wording, after its system prompt.
func (w *Workspace) Section(snapshot *loader.Snapshot) prompt.Section {
	return prompt.Render(snapshot, w.Wording).After(w.System, snapshot.Agent)
}

// CommandLine is the command that opens these sources in the given order.
func (w *Workspace) CommandLine(order []int) string {
	words := []string{"skillscope"}
	flag := func(name, value string) {
		if value != "" {
			words = append(words, name, shellQuote(Redact(value)))
		}
	}
	if w.Options.Demo {
		words = append(words, "--demo")
	}
	root := w.Options.Root
	if root == "" && w.settings.root.spec == "" && w.settings.base != w.Env.Dir {
		root = w.settings.base
		flag("--paths", cmp.Or(w.settings.paths, "real"))
	} else {
		flag("--paths", w.Options.Paths)
	}
	flag("--config", w.Options.Config)
	flag("--profile", w.Options.Profile)
	flag("--agent", cmp.Or(w.Options.Agent, w.picked))
	flag("--install", w.Options.Install)
	if window := w.Options.ContextWindow; window > 0 {
		flag("--context-window", strconv.Itoa(window))
	}
	flag("--template", w.Options.Template)
	flag("--root", root)
	for _, mount := range slices.Concat(w.Options.Mounts, w.impliedMounts) {
		flag("--mount", mount)
	}
	if slices.ContainsFunc(w.specs, func(spec string) bool { return strings.HasPrefix(spec, "-") }) {
		words = append(words, "--")
	}
	for _, i := range order {
		words = append(words, shellQuote(w.specs[i]))
	}
	return strings.Join(words, " ")
}

func shellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=:@+,"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
