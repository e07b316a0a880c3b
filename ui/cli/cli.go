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

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

var (
	// errFailed ends a command with status 1, after it has said why.
	errFailed    = errors.New("failed")
	errCancelled = errors.New("cancelled")
)

// version is set by the release script.
var version string

// buildVersion is the release, or else what Go stamped: a tag, or a version that names the commit.
func buildVersion() string {
	info, isStamped := debug.ReadBuildInfo()
	if version != "" || !isStamped {
		return version
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" && info.Main.Version == "(devel)" {
			return setting.Value
		}
	}
	return info.Main.Version
}

// Run executes a command line, without the program's name, and returns its exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return run(ctx, args, stdout, stderr, host.Environment())
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer, env loader.Environment) int {
	a := &app{machine: host.New(env), stdout: stdout, stderr: stderr, out: bufio.NewWriterSize(stdout, 64<<10)}
	a.noticed = map[string]bool{}
	file, isFile := stdout.(*os.File)
	if isFile && term.IsTerminal(file.Fd()) {
		a.terminal = file
		a.width, _, _ = term.GetSize(file.Fd()) // without a size, nothing is wrapped
	}
	root := a.command()
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(ctx)
	// Work that was cut short may have taken an unread file for a missing one, so its answer does not count.
	if ctx.Err() != nil && !a.keepsOutput {
		a.out.Reset(stdout)
		err = errCancelled
	}
	if unwritten := a.out.Flush(); unwritten != nil {
		err = unwritten
	}
	for _, release := range a.closers {
		release()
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
	machine        host.Machine
	options        config.Options
	agents         []string
	stdout, stderr io.Writer
	out            *bufio.Writer
	// terminal is standard output, if that is one.
	terminal *os.File
	width    int
	theme    *themes.Theme
	styled   io.Writer
	closers  []func()
	// noticed has the notices that were printed, since profiles share many.
	noticed map[string]bool
	// manner and ignoresConfiguration are how the command needs the project opened.
	manner               sources.Manner
	ignoresConfiguration bool
	// keepsOutput prints the buffered output even after ctrl+c, for example once files have been written.
	keepsOutput bool
}

func (a *app) command() *cobra.Command {
	var noMouse bool
	root := &cobra.Command{
		Use:   "skillscope [SOURCE...]",
		Short: "See what an agent makes of your Agent Skills",
		Long: "skillscope shows what is in a library of Agent Skills, which copy of each skill wins and why,\n" +
			"and the prompt that the model will see. With no command it opens the explorer.\n\n" +
			"A SOURCE is [LABEL=]PATH: a folder of skills, a pattern, a zip or a URL. Give them lowest priority first.",
		Example: "  skillscope --demo\n" +
			"  skillscope ~/.agents/skills Project=./skills\n" +
			"  skillscope --root . /skills/base /skills/team\n" +
			"  skillscope --agent claude\n" +
			"  skillscope 'git+https://example.com/skills.git#main:skills'",
		Version:                    buildVersion(),
		Args:                       cobra.ArbitraryArgs,
		SilenceUsage:               true,
		SilenceErrors:              true,
		ValidArgsFunction:          completeFolders,
		SuggestionsMinimumDistance: 1,
		RunE: func(cmd *cobra.Command, sources []string) error {
			return a.explore(cmd, sources, !noMouse)
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%s; see %s --help", config.Redact(err.Error()), cmd.CommandPath())
	})
	root.Flags().BoolVar(&noMouse, "no-mouse", false, "leave the mouse to the terminal")
	a.againstFlag(root)
	a.sharedFlags(root)
	hideUnusedFlags(root)
	group(root, "What is in this library?", a.listCommand(), a.showCommand(), a.usageCommand(), a.inventoryCommand())
	group(root, "Why this copy, and why not that one?",
		a.whyCommand(), a.agentsCommand(), a.checkCommand(), a.fixCommand(), a.rulesCommand())
	group(root, "What will the model see?",
		a.promptCommand(), a.setCommand(), a.diffCommand(),
		a.captureCommand(), a.matchCommand(), a.tryCommand(), a.initCommand())
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"}) // it has just been added
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return root
}

func group(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// explore opens the explorer, or lists the skills where there is no terminal.
func (a *app) explore(root *cobra.Command, sources []string, mouse bool) error {
	a.manner.WholePlugins = a.options.Against != ""
	setup, err := a.open(root.Context(), sources)
	if err != nil {
		return err
	}
	if a.terminal == nil && setup.Found.None != nil { // an empty explorer shows the near misses
		return setup.Found.None
	}
	if len(sources) > 0 && a.looksLikeCommand(sources[0]) && setup.Lacks(root.Context(), sources[0]) {
		return unknownCommand(root, sources[0])
	}
	if a.terminal == nil {
		return a.list(root.Context(), setup, listFlags{})
	}
	a.keepsOutput = true
	return ui.Explore(root.Context(), setup, mouse)
}

// looksLikeCommand tells "skillscope lst" from a source that is merely missing.
func (a *app) looksLikeCommand(word string) bool {
	return a.options.Root == "" && !strings.ContainsAny(word, "/.=:")
}

func unknownCommand(root *cobra.Command, word string) error {
	advice := "see skillscope --help"
	if near := root.SuggestionsFor(word); len(near) > 0 {
		advice = "did you mean " + near[0] + "?"
	}
	return fmt.Errorf("%q is neither a command nor a folder; %s", word, advice)
}

func (a *app) sharedFlags(root *cobra.Command) {
	flags, o := root.PersistentFlags(), &a.options
	flags.FuncP("directory", "C", "run as if started in `DIR`", a.changeFolder)
	flags.StringVar(&o.Root, "root", "",
		"`LOCATION` that paths are in: a folder, state:FILE, git:REF, git+URL#REF or s3://BUCKET/PREFIX")
	flags.StringVar(&o.Paths, "paths", "", "`real|virtual` paths for a folder (default: virtual with --root)")
	flags.StringArrayVar(&o.Mounts, "mount", nil, "serve `/PREFIX/=LOCATION` from another backend; repeatable")
	flags.StringSliceVar(&a.agents, "agent", nil,
		"`NAME[@VERSION]` whose rules apply, or several: "+strings.Join(loader.AgentNames(), ", "))
	flags.StringVar(&o.Install, "install", "", "`PATH` of the installed agent, for its version and wording")
	flags.Var(positive{&o.ContextWindow}, "context-window",
		"the model's context window in `TOKENS`, for an agent's budget")
	flags.StringVar(&o.Template, "template", "", "`FILE` that replaces the prompt's template")
	flags.StringVar(&o.System, "system", "", "`FILE` with your own system prompt, to append the section to")
	flags.StringSliceVar(&o.Disable, "disable", nil, "switch off these `RULES`")
	flags.StringVar(&o.Profile, "profile", "",
		"`NAME` of a profile of the configuration, of a sub-agent, or installed (default: the first)")
	flags.BoolVar(&o.Demo, "demo", false, "use the built-in example library")
	flags.StringVar(&o.Config, "config", "", "`FILE` to use in place of the nearest .skillscope.yaml")
	flags.StringVar(&o.Theme, "theme", "", "`NAME`: auto, "+strings.Join(themes.Names(), ", "))
	cobra.CheckErr(root.MarkPersistentFlagDirname("directory"))
	complete(root, "agent", loader.AgentNames()...)
	complete(root, "paths", "real", "virtual")
	complete(root, "theme", append(themes.Names(), "auto")...)
	complete(root, "disable", ruleNames()...)
}

func (a *app) againstFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.options.Against, "against", "",
		"compare with `OTHER`: git:REF, log:last, a folder, a zip, a capture or a saved list")
}

func complete(cmd *cobra.Command, flag string, values ...string) {
	choices := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, choices))
}

func completeFolders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}
