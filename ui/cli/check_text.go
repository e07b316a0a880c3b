package cli

import (
	"cmp"
	"slices"

	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// shown leaves out the notes, unless they were asked for.
func (r *checkResult) shown() []check.Problem {
	if r.notes {
		return r.Verdict.Problems
	}
	return slices.DeleteFunc(slices.Clone(r.Verdict.Problems),
		func(p check.Problem) bool { return p.Severity == rules.Note })
}

// file is a problem's path as a CI service places it.
func (r *checkResult) file(p check.Problem) string {
	return cmp.Or(r.Setups[p.Run].InRepository(p.Path), ".")
}

// fold shows each fault once, and makes the counts those of what is shown.
func (r *checkResult) fold() {
	r.Verdict.Problems = r.Folded()
	counts := map[rules.Severity]int{}
	for _, p := range r.Verdict.Problems {
		counts[p.Severity]++
	}
	r.Errors, r.Warnings, r.Notes = counts[rules.Error], counts[rules.Warning], counts[rules.Note]
}

func (a *app) checkText(r *checkResult) {
	w := a.writer(r.Setups[0].Reporting)
	r.fold()
	inOrder(r.shown(), func(p check.Problem) []string {
		f := *p.Finding
		f.Message = r.Message(p)
		file := r.Setups[p.Run].Openable(f.Path)
		return append(w.Finding(&f, report.Position(file, &f)), "")
	}, func(lines []string) { a.print(lines...) })
	for _, failure := range report.Failures(r.Problems) {
		a.print(w.Bad.Render("✗ ")+text.Hang+text.Line(failure), "")
	}
	a.checkSummary(r)
}

func (a *app) checkSummary(r *checkResult) {
	w := a.writer(r.Setups[0].Reporting)
	for i, run := range r.Setups {
		line := report.ProfileLabel(run.Setup) + report.AgentLabel(run.Snapshot.Agent) + ": " +
			w.CountsOf(run.Snapshot.Counts(), report.KeptBack(run.Snapshot))
		if r.Costs[i] != nil {
			line += w.Muted.Render(" · ") + report.Tokens(r.Costs[i].Total)
		}
		a.print(line)
		a.noteStaleness(run.Setup, run.Snapshot)
	}
	a.print(w.Verdict(r.Verdict, r.strict, r.notes))
}
