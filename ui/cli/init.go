package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/capture"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/initconfig"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
)

func (a *app) initCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "init [SOURCE...]",
		Short: "Write .skillscope.yaml, from the folders here or from a capture",
		Example: "  skillscope init\n" +
			"  skillscope capture --out sent.json -- python app.py\n  skillscope init --from sent.json",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, sources []string) error {
			return a.initialise(cmd.Context(), sources, from)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "the `FILE` from capture --out to describe")
	return cmd
}

// The check is strict, since a skill that a sub-agent or one of several agents loses is a warning.
const stepsInCI = `
In CI:
  skillscope check --strict --format github
  skillscope diff --against git:origin/main --format markdown`

// captureInCI is for an agent whose sources are named in code, which only a run of that code can tell.
const captureInCI = "  skillscope capture --exit-code -- COMMAND   # your agent; fails if its sources change"

const preCommitHook = `
In .pre-commit-config.yaml, under repos:
  - repo: local
    hooks:
      - id: skillscope
        name: skillscope
        entry: skillscope check --strict --files --
        language: system
        always_run: true
        require_serial: true`

func (a *app) initialise(ctx context.Context, sources []string, from string) error {
	target := a.machine.Absolute(config.FileName)
	exists := fmt.Errorf("%s is here already, and init never overwrites it", config.FileName)
	if _, err := os.Lstat(target); err == nil {
		return exists
	}
	if a.options.Demo || a.options.Config != "" || from != "" && len(sources) > 0 {
		return errors.New("init takes sources or --from, and neither --demo nor --config")
	}
	a.ignoresConfiguration = true
	setup, err := a.open(ctx, sources)
	if err != nil {
		return err
	}
	var content string
	var captured *capture.File
	if from == "" {
		content, err = initconfig.FromFolders(ctx, setup)
	} else {
		captured, err = a.readCapture(from)
		if err != nil {
			return err
		}
		content = initconfig.FromCapture(ctx, setup, captured)
	}
	if err != nil {
		return err
	}
	change := edit.Change{Path: hostpath.RealOnceMade(target), IsNew: true, After: []byte(content)}
	if err := change.Apply(); errors.Is(err, fs.ErrExist) {
		return exists
	} else if err != nil {
		return fmt.Errorf("%s: %w", config.FileName, err)
	}
	return a.afterInit(ctx, captured)
}

// afterInit shows what the new file gives.
func (a *app) afterInit(ctx context.Context, captured *capture.File) error {
	a.options, a.agents = config.Options{Install: a.options.Install, Theme: a.options.Theme}, nil
	a.ignoresConfiguration = false
	setup, err := a.open(ctx, nil)
	if err != nil {
		return err
	}
	snapshot, err := a.load(ctx, setup, setup.Library)
	if err != nil {
		return err
	}
	writer := a.writer(setup.Reporting)
	a.print(writer.Good.Render("✓") + " wrote " + config.FileName + ": " + writer.Counts(snapshot.Counts()))
	if agents := setup.Choice.Project.Names; setup.Settings.ListsAgents && setup.FixedOrder {
		a.print("  It is for " + detect.Titles(agents...) +
			". Next, skillscope fix --write links each skill for them all.")
	}
	if captured != nil {
		a.print("")
		_, previews, err := a.previewsFor(ctx, captured, nil)
		if err != nil {
			return err
		}
		a.print(writer.Captured(capture.Review(captured, previews))...)
	}
	fmt.Fprintln(a.out, stepsInCI)
	if captured != nil || !setup.Library.Agent.HasFolders() {
		fmt.Fprintln(a.out, captureInCI)
	}
	fmt.Fprintln(a.out, preCommitHook)
	return nil
}

func (a *app) readCapture(name string) (*capture.File, error) {
	data, err := a.machine.ReadInput(name, true)
	if err != nil {
		return nil, err
	}
	file, err := capture.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}
