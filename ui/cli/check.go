package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

type checkFlags struct {
	format        string
	strict, notes bool
}

var checkFormats = map[string]func(*app, *verdict){
	"text": (*app).checkText, "json": (*app).checkJSON, "github": (*app).checkGitHub, "sarif": (*app).checkSARIF,
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use: "check [SOURCE...]", Short: "Report problems, and fail on an error such as a dropped skill",
		Long: "Report problems. The status is 1 after an error, over budget, or when no skill was found.\n" +
			"Repeat --agent to check for several agents at once.",
		Example: "  skillscope check --demo\n  skillscope check --format github --max-tokens 4000 ./skills\n" +
			"  skillscope check --strict --disable name-mismatch --agent deepagents,spec ./skills",
		ValidArgsFunction: completeFolders,
		RunE:              func(cmd *cobra.Command, sources []string) error { return a.check(cmd.Context(), sources, flags) },
	}
	cmd.Flags().StringVar(&flags.format, "format", "text", "`text|json|github|sarif`")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&flags.notes, "notes", false, "show notes too (JSON always has them)")
	cmd.Flags().IntVar(&a.options.MaxTokens, "max-tokens", 0, "fail if the prompt has more than `N` tokens")
	complete(cmd, "format", "text", "json", "github", "sarif")
	return cmd
}

// verdict is the outcome of a check, for one agent or several.
type verdict struct {
	checkFlags
	runs     []checked
	problems []problem
	// failures are about a library as a whole: no skills, or over budget.
	failures                 []string
	errors, warnings, advice int
}

type checked struct {
	workspace *workspace.Workspace
	snapshot  *loader.Snapshot
	tokens    *int
}

// problem is a finding with the agents that it holds for.
type problem struct {
	*loader.Finding
	workspace *workspace.Workspace
	agents    []string
}

func (v *verdict) passed() bool {
	return v.errors == 0 && len(v.failures) == 0 && (!v.strict || v.warnings == 0)
}

// shown leaves out the notes, unless they were asked for.
func (v *verdict) shown() []problem {
	return slices.DeleteFunc(slices.Clone(v.problems), func(p problem) bool { return p.Severity == rules.Note && !v.notes })
}

// message names the agents where several were checked.
func (v *verdict) message(p problem) string {
	if len(v.runs) > 1 {
		return p.Message + " (" + strings.Join(p.agents, ", ") + ")"
	}
	return p.Message
}

func (a *app) check(ctx context.Context, sources []string, flags checkFlags) error {
	print := checkFormats[flags.format]
	if print == nil {
		return fmt.Errorf("--format must be text, json, github or sarif, not %q", flags.format)
	}
	agents := a.agents
	if len(agents) == 0 {
		agents = []string{""}
	}
	v := &verdict{checkFlags: flags, failures: []string{}}
	a.options.MayBeEmpty = true
	for _, agent := range agents {
		w, err := a.openFor(ctx, agent, sources)
		if err != nil {
			return err
		}
		snapshot, err := a.load(ctx, w, w.Library)
		if err == nil {
			err = v.addRun(ctx, checked{workspace: w, snapshot: snapshot})
		}
		if err != nil {
			return err
		}
	}
	v.gather()
	print(a, v)
	if err := v.incomplete(); err != nil {
		return err
	} else if !v.passed() {
		return errFailed
	}
	return nil
}

func (v *verdict) incomplete() error {
	for _, run := range v.runs {
		if err := run.snapshot.Err(); errors.Is(err, loader.ErrIncomplete) {
			return err
		}
	}
	return nil
}

func (v *verdict) addRun(ctx context.Context, run checked) error {
	agent, counts := workspace.Title(run.snapshot.Agent), run.snapshot.Counts()
	if counts.Active+counts.Dropped == 0 {
		v.failures = append(v.failures, agent+" finds no skill in these sources")
	}
	if budget := run.workspace.Budget; budget > 0 {
		cost, err := report.Measure(ctx, &tokens.Counter{}, run.snapshot, run.workspace.Section(run.snapshot))
		if err != nil {
			return err
		}
		if run.tokens = &cost.Total; cost.Total > budget {
			var largest []string
			for _, share := range cost.Largest[:min(len(cost.Largest), 5)] {
				largest = append(largest, fmt.Sprintf("%s (%s)", report.Name(share.Name), text.Number(share.Tokens)))
			}
			v.failures = append(v.failures, fmt.Sprintf("the prompt of %s has %s, over the budget of %s; the largest entries are %s",
				agent, report.Tokens(cost.Total), text.Number(budget), strings.Join(largest, ", ")))
		}
	}
	v.runs = append(v.runs, run)
	return nil
}

// gather merges what several agents find alike, and puts the gravest first.
func (v *verdict) gather() {
	seen := map[loader.Finding]int{}
	for _, run := range v.runs {
		agent := []string{run.snapshot.Agent.String()}
		for f := range run.snapshot.Findings() {
			if !run.workspace.Reports(f.Rule) {
				continue
			}
			if len(v.runs) > 1 {
				if at, known := seen[*f]; known {
					v.problems[at].agents = slices.Compact(slices.Concat(v.problems[at].agents, agent))
					continue
				}
				seen[*f] = len(v.problems)
			}
			v.problems = append(v.problems, problem{f, run.workspace, agent})
		}
	}
	of := func(severity rules.Severity) []problem {
		return slices.DeleteFunc(slices.Clone(v.problems), func(p problem) bool { return p.Severity != severity })
	}
	errs, warnings, notes := of(rules.Error), of(rules.Warning), of(rules.Note)
	v.problems, v.errors, v.warnings, v.advice = slices.Concat(errs, warnings, notes), len(errs), len(warnings), len(notes)
}

func (a *app) checkText(v *verdict) {
	w := a.writer(v.runs[0].workspace)
	for _, p := range v.shown() {
		f := *p.Finding
		f.Message = v.message(p)
		a.print(append(w.Finding(&f, position(p.workspace.Openable(f.Path), &f)), "")...)
	}
	for _, failure := range v.failures {
		a.print(w.Bad.Render("✗ ")+text.Hang+text.Line(failure), "")
	}
	a.checkSummary(w, v)
}

func position(file string, f *loader.Finding) string {
	switch {
	case f.Column > 0:
		return fmt.Sprintf("%s:%d:%d:", file, f.Line, f.Column)
	case f.Line > 0:
		return fmt.Sprintf("%s:%d:", file, f.Line)
	}
	return file + ":"
}

func (a *app) checkSummary(w report.Writer, v *verdict) {
	for _, run := range v.runs {
		line := agentLabel(run.snapshot.Agent) + ": " + w.Counts(run.snapshot.Counts())
		if run.tokens != nil {
			line += w.Muted.Render(" · ") + report.Tokens(*run.tokens)
		}
		a.print(line)
		a.noteStaleness(run.workspace, run.snapshot)
	}
	outcome := w.Good.Render("✓ passed")
	if v.incomplete() != nil {
		outcome = w.Bad.Render("✗ incomplete")
	} else if !v.passed() {
		outcome = w.Bad.Render("✗ failed")
	}
	notes := text.Count(v.advice, "note")
	if v.advice > 0 && !v.notes {
		notes += " (--notes shows them)"
	}
	a.print(fmt.Sprintf("%s: %s, %s, %s", outcome, text.Count(v.errors, "error"), text.Count(v.warnings, "warning"), notes))
}
