package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// shown leaves out the notes, unless they were asked for.
func (r *checkResult) shown() []check.Problem {
	if r.notes {
		return r.Problems
	}
	return slices.DeleteFunc(slices.Clone(r.Problems), func(p check.Problem) bool { return p.Severity == rules.Note })
}

// message names the agents and the profiles where several were checked.
func (r *checkResult) message(p check.Problem) string {
	if p.Rule == rules.NotShared || p.Rule == rules.Uncovered { // these name them already, or hold for all
		return p.Message
	}
	var under []string
	first := r.runs[0]
	differs := func(of func(checkRun) string) bool {
		return slices.ContainsFunc(r.runs, func(run checkRun) bool { return of(run) != of(first) })
	}
	if differs(checkRun.label) {
		under = p.Profiles
	}
	if differs(func(run checkRun) string { return run.snapshot.Agent.String() }) {
		under = append(slices.Clip(under), detect.Titles(p.Agents...))
	}
	if under == nil {
		return p.Message
	}
	return p.Message + " (" + strings.Join(under, ", ") + ")"
}

// file is a problem's path as a CI service places it.
func (r *checkResult) file(p check.Problem) string {
	return cmp.Or(r.runs[p.Run].setup.InRepository(p.Path), ".")
}

func (r *checkResult) failures() []string {
	failures := []string{}
	for _, failure := range r.Failures {
		run := r.runs[failure.Run]
		switch failure.Kind {
		case check.NoSkills:
			failures = append(failures, run.label()+report.NoSkills(run.snapshot.Agent))
		case check.OverBudget:
			failures = append(failures,
				run.label()+report.OverBudget(run.snapshot.Agent, run.cost, run.setup.Budget))
		}
	}
	return failures
}

// fold shows each fault once, and makes the counts those of what is shown.
func (r *checkResult) fold() {
	// With --since, a finding may be new while the one that would stand for it is old, and is not shown.
	standsForAnother := map[*loader.Copy]bool{}
	for _, p := range r.Problems {
		if p.Rule == rules.BrokenOverride || p.Rule == rules.BrokenLink {
			standsForAnother[p.Copy] = true
		}
	}
	counts := map[rules.Severity]*int{rules.Error: &r.Errors, rules.Warning: &r.Warnings, rules.Note: &r.Notes}
	var kept []check.Problem
	for _, p := range r.Problems {
		severity := p.Severity
		if standsForAnother[p.Copy] {
			p.Finding = r.runs[p.Run].setup.Fold(p.Finding, p.Copy)
		}
		if p.Finding == nil {
			*counts[severity]--
		} else {
			kept = append(kept, p)
		}
	}
	r.Problems = kept
}

func (a *app) checkText(r *checkResult) {
	w := a.writer(r.runs[0].setup.Reporting)
	r.fold()
	inOrder(r.shown(), func(p check.Problem) []string {
		f := *p.Finding
		f.Message = r.message(p)
		file := r.runs[p.Run].setup.Openable(f.Path)
		return append(w.Finding(&f, report.Position(file, &f)), "")
	}, func(lines []string) { a.print(lines...) })
	for _, failure := range r.failures() {
		a.print(w.Bad.Render("✗ ")+text.Hang+text.Line(failure), "")
	}
	a.checkSummary(r)
}

func (a *app) checkSummary(r *checkResult) {
	w := a.writer(r.runs[0].setup.Reporting)
	for _, run := range r.runs {
		line := run.label() + report.AgentLabel(run.snapshot.Agent) + ": " + w.Counts(run.snapshot.Counts())
		if run.cost != nil {
			line += w.Muted.Render(" · ") + report.Tokens(run.cost.Total)
		}
		a.print(line)
		a.noteStaleness(run.setup, run.snapshot)
	}
	a.print(w.Verdict(r.Verdict, r.strict, r.notes))
}
