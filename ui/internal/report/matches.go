package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/ui/internal/evals"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Estimate is true of every ranking.
const Estimate = "an estimate of the model's choice, by the words that the agent lists"

// MatchedWords shows the most telling ones.
func MatchedWords(words []string) string {
	const most = 8
	return text.Line(strings.Join(words[:min(len(words), most)], ", "))
}

// Lead says how far the first match is ahead.
func Lead(matches []match.Match) string {
	if len(matches) == 1 {
		return "no other skill matches"
	}
	return fmt.Sprintf("leads %s by %.0f%%", Name(matches[1].Skill.Name), 100*match.Margin(matches))
}

// Matches shows so many of a ranking.
func (w Writer) Matches(matches []match.Match, limit int) (lines []string) {
	const barWidth = 12
	if len(matches) == 0 {
		return []string{w.Warning.Render("○") + " no listed skill has a word of this request"}
	}
	shown, nameWidth := matches[:min(len(matches), limit)], 0
	for _, m := range shown {
		nameWidth = max(nameWidth, min(text.Width(Name(m.Skill.Name)), longestValidName))
	}
	lines = append(lines, w.Muted.Render(padded("NAME", nameWidth)+padded("SCORE", barWidth+6)+"WORDS THAT MATCH"))
	for _, m := range shown {
		bar := text.Fit(strings.Repeat("━", max(int(m.Score/matches[0].Score*barWidth+0.5), 1)), barWidth)
		lines = append(lines, w.Strong.Render(padded(Name(m.Skill.Name), nameWidth))+w.Accent.Render(bar)+
			fmt.Sprintf("%6.1f  ", m.Score)+text.Hang+MatchedWords(m.Words))
	}
	return append(lines, "", Name(matches[0].Skill.Name)+": "+Lead(matches)+w.Muted.Render("; "+Estimate))
}

// Unsent says how many descriptions cannot match, or is "".
func Unsent(snapshot *loader.Snapshot) string {
	var parts []string
	cut := 0
	for _, c := range snapshot.Listed {
		if c.Outcome() != loader.Listed {
			cut++
		}
	}
	if cut > 0 {
		parts = append(parts, snapshot.Agent.Title+" cuts or does not send the descriptions of "+
			text.Count(cut, "skill"))
	}
	if len(snapshot.Bundled) > 0 {
		parts = append(parts, "its "+text.Count(len(snapshot.Bundled), "bundled skill")+" are not ranked")
	}
	return strings.Join(parts, "; ")
}

func (w Writer) rivals(rivals []match.Rival) (lines []string) {
	label := "rivals"
	for _, rival := range rivals {
		share := fmt.Sprintf("%.0f%% alike", 100*rival.Likeness)
		if rival.Likeness >= match.Close {
			share = w.Warning.Render(share)
		}
		if rival.Skill.Restriction().OverBudget {
			share += " as the budget cuts it"
		}
		apart := "has " + cmp.Or(MatchedWords(rival.Theirs), "no other words") + "; this one has " +
			cmp.Or(MatchedWords(rival.Own), "no others")
		lines = append(lines, w.Field(label, Name(rival.Skill.Name)+" "+share+w.Muted.Render(": "+apart)))
		label = ""
	}
	return lines
}

func suiteCount(suite *evals.Suite) string {
	return text.Number(evals.Count([]*evals.Suite{suite}, evals.Passed)) + " of " +
		text.Count(len(suite.Tests), "test") + " pass"
}

// Suite shows what passed of a skill's trigger tests, and who took each request that it lost.
func (w Writer) Suite(suite *evals.Suite, place func(path string) string) []string {
	one := []*evals.Suite{suite}
	mark := w.Good.Render("✓ ")
	if evals.Count(one, evals.Failed) > 0 || suite.Damage != nil {
		mark = w.Bad.Render("✗ ")
	} else if evals.Count(one, evals.NotRun) > 0 {
		mark = w.Warning.Render("! ")
	}
	head := mark + w.Strong.Render(Name(suite.Skill.Name)) + "  " + suiteCount(suite)
	if suite.Skill.Status != loader.Active || suite.Skill.Outcome().IsKeptBack() {
		head += w.Warning.Render("; it is not in the prompt")
	}
	lines := []string{head}
	for _, d := range suite.Damage {
		lines = append(lines, "  "+w.Bad.Render("damaged ")+
			text.Hang+text.Line(filePlace(place(d.File), d.Line)+": "+d.Reason))
	}
	for _, test := range suite.Tests {
		if test.Outcome != evals.Failed {
			continue
		}
		what := "lost to " + cmp.Or(Name(strings.Join(test.TakenBy, ", ")), "no skill")
		if !test.ShouldTrigger {
			what = "should not trigger"
		}
		if test.Runs > 1 {
			what += fmt.Sprintf(" (%d of %d)", test.Triggered, test.Runs)
		}
		lines = append(lines, "  "+w.Warning.Render(what)+" "+text.Hang+w.Muted.Render(text.Brief(test.Query, 160)))
	}
	return lines
}

// SuiteTotals is the last line. Untested counts the listed skills that have no tests.
func (w Writer) SuiteTotals(suites []*evals.Suite, judge string, untested int) string {
	failed, notRun, damaged := evals.Count(suites, evals.Failed), evals.Count(suites, evals.NotRun), 0
	for _, suite := range suites {
		damaged += len(suite.Damage)
	}
	line := w.Good.Render("✓ passed")
	if notRun > 0 {
		line = w.Bad.Render("✗ incomplete")
	} else if failed+damaged > 0 {
		line = w.Bad.Render("✗ failed")
	}
	line += fmt.Sprintf(": %s passed, %s failed", text.Number(evals.Count(suites, evals.Passed)), text.Number(failed))
	if notRun > 0 {
		line += ", " + text.Number(notRun) + " not run"
	}
	if damaged > 0 {
		line += ", " + text.Number(damaged) + " damaged"
	}
	if untested > 0 {
		line += "; no tests for " + text.Count(untested, "skill")
	}
	return line + w.Muted.Render("; "+text.Line(judge))
}
