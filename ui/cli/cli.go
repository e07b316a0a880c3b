// Package cli is skillscope's command line.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// version is set by the release script.
var version string

// errFailed ends a command with status 1, after it has said why.
var errFailed = errors.New("failed")

// Run executes a command line, without the program's name, and returns its exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return run(ctx, args, stdout, stderr, workspace.Surroundings())
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer, env loader.Environment) int {
	a := &app{env: env, stdout: stdout, stderr: stderr, out: bufio.NewWriterSize(stdout, 64<<10)}
	if file, ok := stdout.(*os.File); ok && term.IsTerminal(file.Fd()) {
		a.terminal = file
		a.width, _, _ = term.GetSize(file.Fd()) // without a size, nothing is wrapped
	}
	root := a.command()
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if unwritten := a.out.Flush(); unwritten != nil {
		err = unwritten
	}
	for _, w := range a.opened {
		w.Close()
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return 1
	}
	fmt.Fprintln(stderr, "skillscope: "+inert(text.Safe(err.Error())))
	return 2
}

type app struct {
	env            loader.Environment
	options        workspace.Options
	agents         []string
	stdout, stderr io.Writer
	out            *bufio.Writer
	// terminal is standard output, if that is one.
	terminal *os.File
	width    int
	theme    *themes.Theme
	styled   io.Writer
	opened   []*workspace.Workspace
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func (a *app) command() *cobra.Command {
	var noMouse bool
	root := &cobra.Command{
		Use:   "skillscope [SOURCE...]",
		Short: "See what an agent makes of your Agent Skills",
		Long: "skillscope shows what is in a library of Agent Skills, which copy of each skill wins and why,\n" +
			"and the prompt that the model will see. With no command it opens the explorer.\n\n" +
			"A SOURCE is [LABEL=]PATH: a folder of skills, or a URL. Give them lowest priority first.",
		Example: "  skillscope --demo\n  skillscope ~/.agents/skills Project=./skills\n  skillscope --root . /skills/base /skills/team\n" +
			"  skillscope --agent claude\n  skillscope 'git+https://example.com/skills.git#main:skills'",
		Version: buildVersion(), Args: cobra.ArbitraryArgs, SilenceUsage: true, SilenceErrors: true, ValidArgsFunction: completeFolders,
		SuggestionsMinimumDistance: 1,
		RunE: func(cmd *cobra.Command, sources []string) error {
			if err := mistypedCommand(cmd, sources, a.options); err != nil {
				return err
			}
			if a.terminal == nil {
				return a.list(cmd.Context(), sources, false)
			}
			w, err := a.open(cmd.Context(), sources)
			if err != nil {
				return err
			}
			return ui.Explore(cmd.Context(), w, !noMouse)
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%s; see %s --help", workspace.Redact(err.Error()), cmd.CommandPath())
	})
	root.Flags().BoolVar(&noMouse, "no-mouse", false, "leave the mouse to the terminal")
	a.againstFlag(root)
	a.sharedFlags(root)
	root.AddCommand(a.listCommand(), a.showCommand(), a.whyCommand(), a.promptCommand(), a.checkCommand(), a.diffCommand(), a.tryCommand(), a.rulesCommand())
	return root
}

// mistypedCommand tells "skillscope lst" from a source that is merely missing.
func mistypedCommand(root *cobra.Command, args []string, options workspace.Options) error {
	if len(args) == 0 || options.Root != "" || strings.ContainsAny(args[0], "/.=:") {
		return nil
	}
	if _, err := os.Stat(args[0]); err != nil && root.SuggestionsFor(args[0]) != nil {
		return fmt.Errorf("%q is neither a command nor a folder; did you mean %s?", args[0], root.SuggestionsFor(args[0])[0])
	}
	return nil
}

func (a *app) sharedFlags(root *cobra.Command) {
	flags, o := root.PersistentFlags(), &a.options
	flags.StringVar(&o.Root, "root", "", "`LOCATION` that paths are in: a folder, state:FILE, git:REF, git+URL#REF or s3://BUCKET/PREFIX")
	flags.StringVar(&o.Paths, "paths", "", "`real|virtual` paths for a folder (default: virtual with --root)")
	flags.StringArrayVar(&o.Mounts, "mount", nil, "serve `/PREFIX/=LOCATION` from another backend; repeatable")
	flags.StringSliceVar(&a.agents, "agent", nil, "`NAME[@VERSION]` whose rules apply: "+strings.Join(loader.AgentNames(), ", "))
	flags.StringVar(&o.Install, "install", "", "`PATH` of the installed agent, for its version and wording")
	flags.StringVar(&o.Template, "template", "", "`FILE` that replaces the prompt's template")
	flags.StringVar(&o.System, "system", "", "`FILE` with your own system prompt, to append the section to")
	flags.StringSliceVar(&o.Disable, "disable", nil, "switch off these `RULES`")
	flags.BoolVar(&o.Demo, "demo", false, "use the built-in example library")
	flags.StringVar(&o.Config, "config", "", "`FILE` to use in place of the nearest .skillscope.yaml")
	flags.StringVar(&o.Theme, "theme", "", "`NAME`: auto, "+strings.Join(themes.Names(), ", "))
	complete(root, "agent", loader.AgentNames()...)
	complete(root, "paths", "real", "virtual")
	complete(root, "theme", append(themes.Names(), "auto")...)
	complete(root, "disable", ruleNames()...)
}

func (a *app) againstFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.options.Against, "against", "", "compare with `git:REF|LIST.json`")
}

func complete(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

func completeFolders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// open resolves the flags for a command that takes one agent.
func (a *app) open(ctx context.Context, sources []string) (*workspace.Workspace, error) {
	if len(a.agents) > 1 {
		return nil, errors.New("only check takes several agents")
	}
	return a.openFor(ctx, strings.Join(a.agents, ""), sources)
}

func (a *app) openFor(ctx context.Context, agent string, sources []string) (*workspace.Workspace, error) {
	options := a.options
	options.Agent, options.Sources = agent, sources
	w, err := workspace.Open(ctx, options, a.env)
	if err != nil {
		return nil, err
	}
	a.opened = append(a.opened, w)
	if w.Theme != "" && w.Theme != "auto" {
		a.theme, err = themes.Named(w.Theme)
	}
	return w, err
}

// openAndLoad is how most commands start.
func (a *app) openAndLoad(ctx context.Context, sources []string) (*workspace.Workspace, *loader.Snapshot, error) {
	w, err := a.open(ctx, sources)
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := a.load(ctx, w, w.Library)
	return w, snapshot, err
}

// load passes on the workspace's notices, and shows progress on a terminal once the wait is noticeable.
func (a *app) load(ctx context.Context, w *workspace.Workspace, library loader.Library) (*loader.Snapshot, error) {
	const noticeable = 400 * time.Millisecond
	for _, notice := range w.Notices {
		a.notice(notice)
	}
	job := loader.Start(ctx, library)
	if file, ok := a.stderr.(*os.File); ok && term.IsTerminal(file.Fd()) {
		for waiting := true; waiting; {
			select {
			case <-job.Done():
				waiting = false
			case <-time.After(noticeable):
				fmt.Fprintf(file, "\r%sloading… %s read; ctrl+c cancels", ansi.EraseEntireLine, text.Count(len(job.Snapshot().Copies), "file"))
				defer fmt.Fprint(file, "\r"+ansi.EraseEntireLine)
			}
		}
	}
	snapshot := job.Wait()
	if ctx.Err() != nil {
		return nil, errors.New("cancelled")
	}
	return snapshot, nil
}

func (a *app) notice(line string) {
	_ = a.out.Flush() // an error stays with the writer, and is reported at the end
	fmt.Fprintln(a.stderr, "skillscope: "+inert(text.Line(line)))
}

// inert breaks the marker by which a CI runner finds commands in the middle of a line of its log.
func inert(line string) string { return strings.ReplaceAll(line, "##[", "## [") }

// noteLosses says in one line what the agent loses in silence.
func (a *app) noteLosses(snapshot *loader.Snapshot) {
	var parts, looked []string
	if dropped := snapshot.Counts().Dropped; dropped > 0 {
		parts = append(parts, text.Count(dropped, "skill")+" dropped")
	}
	for _, source := range snapshot.Sources {
		if source.Incomplete {
			parts = append(parts, "incomplete: "+source.Path+": "+source.Error)
		} else if source.Error != "" {
			parts = append(parts, source.Path+": "+source.Error)
		}
		looked = append(looked, source.Path)
	}
	if parts != nil {
		a.notice(strings.Join(parts, "; ") + "; check gives each cause and fix")
	} else if len(snapshot.Copies) == 0 && looked != nil {
		a.notice("no skill was found in " + strings.Join(looked, ", "))
	}
}

// writer chooses colours only when there is something to colour, since asking the terminal takes a moment.
func (a *app) writer(w *workspace.Workspace) report.Writer {
	if a.terminal == nil {
		a.theme = &themes.Theme{}
	} else if a.theme == nil {
		a.theme = themes.Auto(a.env.Getenv("NO_COLOR") != "" || lipgloss.HasDarkBackground(os.Stdin, a.terminal), a.env.Getenv)
	}
	return report.Writer{Theme: a.theme, Workspace: w, Room: a.width}
}

// print writes styled lines: wrapped and in colour on a terminal, and plain anywhere else.
func (a *app) print(lines ...string) {
	if a.terminal != nil && a.styled == nil {
		a.styled = &colorprofile.Writer{Forward: a.out, Profile: colorprofile.Detect(a.terminal, os.Environ())}
	}
	for _, line := range lines {
		switch {
		case a.terminal == nil && strings.Contains(line, "\x1b"):
			fmt.Fprintln(a.out, inert(ansi.Strip(line)))
		case a.terminal == nil:
			fmt.Fprintln(a.out, inert(line))
		case a.width == 0:
			fmt.Fprintln(a.styled, line)
		default:
			fmt.Fprintln(a.styled, strings.Join(text.Wrap(line, a.width), "\n"))
		}
	}
}
