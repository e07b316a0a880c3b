package report

import (
	"fmt"
	"path"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Verdict is the last line of a check.
func (w Writer) Verdict(v *check.Verdict, strict, notesShown bool) string {
	outcome := w.Good.Render("✓ passed")
	if v.Incomplete != nil {
		outcome = w.Bad.Render("✗ incomplete")
	} else if !v.Passed(strict) {
		outcome = w.Bad.Render("✗ failed")
	} else if len(v.Unread) > 0 || v.Ignored > 0 {
		outcome = w.Warning.Render("? passed as far as it was read")
	}
	notes := text.Count(v.Notes, "note")
	if v.Notes > 0 && !notesShown {
		notes += " (--notes shows them)"
	}
	for _, left := range []struct {
		count     int
		one, rest string
	}{
		{v.Old, "old problem", " not counted"}, {v.Elsewhere, "problem", " in other files"},
	} {
		if left.count > 0 {
			notes += "; " + text.Count(left.count, left.one) + left.rest
		}
	}
	if v.Dropped > 0 && v.Passed(strict) {
		notes += w.Warning.Render("; the agent still drops " + text.Count(v.Dropped, "skill"))
	}
	if v.Ignored > 0 && v.Passed(strict) {
		notes += w.Warning.Render("; not checked: " + text.Count(v.Ignored, "file") + " that the agent ignores")
	}
	if len(v.Unread) > 0 && v.Passed(strict) {
		notes += w.Warning.Render("; " + Unexamined(v.Unread))
	}
	return outcome + ": " + text.Count(v.Errors, "error") + ", " + text.Count(v.Warnings, "warning") + ", " + notes
}

func noSkills(agent loader.Agent) string {
	return detect.AgentTitle(agent) + " finds no skill in these sources"
}

// unreadFolder points to the skills that a project has all the same, since their findings may be folded notes.
func unreadFolder(problems *project.Problems) string {
	for _, p := range problems.Problems {
		if p.Rule == rules.Uncovered {
			folder := problems.Setups[p.Run].Openable(path.Dir(path.Dir(p.Path)))
			return "; it does not read those in " + folder + ". Link them, as --notes shows, or check them " +
				"where they are: skillscope check " + text.ShellWord(folder)
		}
	}
	return ""
}

func overBudget(agent loader.Agent, cost *tokens.Breakdown, budget int) string {
	const mostNamed = 5
	var largest []string
	for _, share := range cost.Largest[:min(len(cost.Largest), mostNamed)] {
		largest = append(largest, fmt.Sprintf("%s (%s)", Name(share.Name), text.Number(share.Tokens)))
	}
	return fmt.Sprintf("the prompt of %s has %s, over the budget of %s; the largest entries are %s; to fit, %s",
		detect.AgentTitle(agent), Tokens(cost.Total), text.Number(budget), strings.Join(largest, ", "),
		toFitTokens(cost, budget))
}

// Position is a finding's place in the form that editors follow.
func Position(file string, f *loader.Finding) string {
	switch {
	case f.Column > 0:
		return fmt.Sprintf("%s:%d:%d:", file, f.Line, f.Column)
	case f.Line > 0:
		return fmt.Sprintf("%s:%d:", file, f.Line)
	}
	return file + ":"
}

// Failures words the faults of a set-up as a whole, in plain text.
func Failures(problems *project.Problems) []string {
	lines := []string{}
	for _, failure := range problems.Failures {
		setup := problems.Setups[failure.Run]
		switch agent := setup.Snapshot.Agent; failure.Kind {
		case check.NoSkills:
			lines = append(lines, ProfileLabel(setup.Setup)+noSkills(agent)+unreadFolder(problems))
		case check.OverBudget:
			lines = append(lines, ProfileLabel(setup.Setup)+overBudget(agent, problems.Costs[failure.Run],
				setup.Budget))
		}
	}
	return lines
}

// ProfileLabel is what starts a line about a set-up, where the project has profiles.
func ProfileLabel(setup *project.Setup) string {
	if setup.ProfileName() == "" {
		return ""
	}
	return text.Line(setup.ProfileName()) + ": "
}

// AsInstalled is a clause for an answer that takes the repository's own plugins as installed, or "".
func AsInstalled(setup *project.Setup) string {
	if setup.Found.Variant != config.Installed {
		return ""
	}
	return ", with this repository's plugins as once installed"
}
