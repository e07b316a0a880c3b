package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

type setFlags struct {
	scope      string
	fit, write bool
}

func (a *app) setCommand() *cobra.Command {
	var flags setFlags
	states := []string{string(loader.StateOn), string(loader.StateNameOnly), string(loader.StateOff)}
	cmd := &cobra.Command{
		Use:   "set on|name-only|off NAME... | set --fit",
		Short: "Switch skills on or off in the agent's own settings",
		Long: "Show the change to the agent's settings that switches skills, or whole plugins, on or off.\n" +
			"With --write, make it. With --fit, bring the listing towards its budget: what is certain is written,\n" +
			"and the rest is suggested.\n" +
			"Only the keys that must change do, and no skill is deleted.",
		Example: "  skillscope set off pdf release-notes\n  skillscope set name-only pdf --scope project --write\n" +
			"  skillscope set off kit@shop --write\n  skillscope set --fit",
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return states, cobra.ShellCompDirectiveNoFileComp
			}
			return a.completeNames(cmd, nil, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if (len(args) > 0 || !flags.fit) && (len(args) < 2 || !slices.Contains(states, args[0])) {
				return errors.New("set needs a state and a NAME, or --fit, as in:\n" + cmd.Example)
			}
			return a.set(cmd.Context(), args, flags)
		},
	}
	cmd.Flags().StringVar(&flags.scope, "scope", "",
		"the settings to change: `user|project|local` (default: the narrowest that is your own)")
	cmd.Flags().BoolVar(&flags.fit, "fit", false, "propose what to switch so that the listing fits its budget")
	cmd.Flags().BoolVar(&flags.write, "write", false, "change the file")
	complete(cmd, "scope", "user", "project", "local")
	return cmd
}

// set covers each agent that --agent names, or else the project's first. It writes for all of them, or for none.
func (a *app) set(ctx context.Context, args []string, flags setFlags) error {
	first, err := a.openWithSources(ctx, nil)
	if err != nil {
		return err
	}
	all := []*project.Setup{first}
	if len(a.agents) > 1 {
		all, err = first.Team(ctx)
		if err != nil {
			return err
		}
	}
	var changes []edit.Change
	var wayBack []string
	var failure error
	for _, setup := range all {
		trial, isReached, err := a.propose(ctx, setup, args, flags)
		if err != nil {
			return err
		} else if !isReached {
			failure = errFailed
		}
		changes = append(changes, trial.Changes()...)
		wayBack = append(wayBack, a.writer(setup.Reporting).WayBack(trial, a.agentFlag(setup))...)
	}
	switch writer := a.writer(first.Reporting); {
	case changes == nil && failure != nil:
	case changes == nil:
		a.print("Nothing needs to change.")
	case !flags.write:
		a.print("", "Nothing is written. Add --write to make this change.")
	default:
		if _, err := edit.ApplyAll(changes); err != nil {
			return err
		}
		a.keepsOutput = true
		a.print("", writer.Good.Render("Written.")+" It holds from the next conversation.")
		if wayBack != nil {
			a.print(append([]string{"To take it back:"}, wayBack...)...)
		}
	}
	return failure
}

// agentFlag repeats the user's choice of agent in a command that is printed for them.
func (a *app) agentFlag(setup *project.Setup) string {
	if a.agents == nil {
		return ""
	}
	return " --agent " + text.ShellWord(setup.Choice.Name)
}

// propose prints one agent's change, and reports whether that does all that was asked.
func (a *app) propose(ctx context.Context, setup *project.Setup, args []string, flags setFlags) (*switches.Trial, bool,
	error) {
	available, err := switches.Switches(setup)
	if err != nil {
		return nil, false, err
	}
	snapshot := loader.Load(ctx, setup.LibraryFor(project.Verdicts))
	if errors.Is(snapshot.Err(), loader.ErrIncomplete) {
		return nil, false, snapshot.Err()
	}
	var wishes []switches.Wish
	for _, name := range args[min(len(args), 1):] {
		wish, err := a.wishFor(ctx, setup, available, snapshot, name, loader.State(args[0]))
		if err != nil {
			return nil, false, err
		}
		wishes = append(wishes, wish)
	}
	request, plan := switches.Request{Base: snapshot, Wishes: switches.Wishes{}.With(wishes...),
		Scope: flags.scope}, &switches.Plan{}
	if flags.fit {
		plan, err = switches.Fit(ctx, setup, request)
	} else {
		plan.Trial, err = switches.Try(ctx, setup, snapshot, request.Wishes, flags.scope, nil)
	}
	if err == nil {
		err = plan.CheckSideEffects(ctx)
	}
	if err != nil {
		return nil, false, err
	}
	a.printPlan(setup, plan, flags.fit)
	a.print(a.writer(setup.Reporting).Dependencies(plan.Dependencies(ctx, setup))...)
	return plan.Trial, plan.After.Excess() <= 0 && (plan.Obstacles == nil || len(plan.Files) > 0), nil
}

func (a *app) printPlan(setup *project.Setup, plan *switches.Plan, isFit bool) {
	writer := a.writer(setup.Reporting)
	before, after := switches.Measure(setup, plan.Base, nil), switches.Measure(setup, plan.Snapshot, nil)
	summary := report.SetResult(plan.Trial, before, after)
	if isFit && len(plan.Files) > 0 {
		a.print(writer.Title.Render("Certain, and written with --write"))
	}
	a.print(writer.Trial(plan.Trial, plan.After.Unit)...)
	if isFit {
		a.print(writer.Suggested(plan, a.agentFlag(setup))...)
		summary = report.PlanResult(plan)
	}
	if isFit && len(plan.Files)+len(plan.Suggested) > 0 {
		a.print("")
	}
	a.print(writer.Title.Render(plan.Agent.Title) + ": " + summary)
	a.print(slices.Concat(writer.PlanRemarks(plan), writer.Obstacles(plan.Trial),
		writer.OnlyHere(plan.Trial, a.agentFlag(setup)))...)
}

// wishFor takes a skill's name, or else a plugin's.
func (a *app) wishFor(
	ctx context.Context, setup *project.Setup, available *loader.Switches, snapshot *loader.Snapshot, name string,
	state loader.State,
) (switches.Wish, error) {
	if group := snapshot.Group(name); group != nil {
		return switches.ForName(snapshot, group, state), switches.Refusal(available, snapshot, group, state)
	}
	for _, source := range snapshot.Sources {
		if id := source.Plugin; id != name && !strings.HasPrefix(id, name+"@") || id == "" {
			continue
		} else if state == loader.StateNameOnly {
			return switches.Wish{}, errors.New("a whole plugin is on or off")
		}
		return switches.ForPlugin(source.Plugin, state), nil
	}
	if found := snapshot.Find(name); len(found) == 1 {
		return switches.ForName(snapshot, found[0], state), switches.Refusal(available, snapshot, found[0], state)
	}
	if slices.ContainsFunc(snapshot.Bundled, func(b loader.Bundled) bool { return b.Name == name }) {
		return switches.Wish{}, fmt.Errorf("%s comes with %s, and set switches only skills that are on disk", name,
			snapshot.Agent.Title)
	}
	return switches.Wish{}, a.unknownName(ctx, setup, snapshot, name)
}
