package cli

import (
	"cmp"
	"slices"
	"strings"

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

// byCause puts the problems that are shown together where several files have one cause, as the Problems screen does.
func (r *checkResult) byCause() (groups [][]check.Problem) {
	type cause struct {
		severity rules.Severity
		rule     rules.Rule
		message  string
	}
	shown := r.shown()
	causes, sharing := make([]cause, len(shown)), map[cause][]check.Problem{}
	for i, p := range shown {
		causes[i] = cause{p.Severity, p.Rule, r.Message(p)}
		sharing[causes[i]] = append(sharing[causes[i]], p)
	}
	for i, p := range shown {
		if same := sharing[causes[i]]; len(same) < report.SharedCauseFrom {
			groups = append(groups, shown[i:i+1])
		} else if same[0].Finding == p.Finding {
			groups = append(groups, same)
		}
	}
	return groups
}

func (r *checkResult) position(p check.Problem) string {
	return report.Position(r.Setups[p.Run].Openable(p.Path), p.Finding)
}

func (r *checkResult) positions(problems []check.Problem) string {
	const mostNamed = 10
	var places []string
	for _, p := range problems[:min(len(problems), mostNamed)] {
		places = append(places, strings.TrimSuffix(r.position(p), ":"))
	}
	if len(problems) > mostNamed {
		places = append(places, "and "+text.Number(len(problems)-mostNamed)+" more, which --json lists")
	}
	return "in " + text.Count(len(problems), "other place") + ": " + text.Line(strings.Join(places, ", "))
}

func (a *app) checkText(r *checkResult) {
	w := a.writer(r.Setups[0].Reporting)
	r.fold()
	inOrder(r.byCause(), func(same []check.Problem) []string {
		f := *same[0].Finding
		f.Message = r.Message(same[0])
		lines := w.Finding(&f, r.position(same[0]))
		if len(same) > 1 {
			lines = append(lines, "  "+w.Muted.Render("also")+" "+text.Hang+r.positions(same[1:]))
		}
		if slices.ContainsFunc(same, func(p check.Problem) bool { return p.Fix != f.Fix }) {
			const remark = "Each has a fix of its own, which skillscope why PATH shows."
			lines = append(lines, "       "+text.Hang+w.Muted.Render(remark))
		}
		return append(lines, "")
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
