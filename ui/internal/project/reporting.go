package project

import (
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
)

// Reporting is what the user chose, and what was assumed, as far as it bears on a report.
type Reporting struct {
	// Disabled are the rules that are switched off.
	Disabled []rules.Rule
	// Budget is in tokens, or 0 for none.
	Budget   int
	Fidelity detect.Fidelity
	// BackendCall names the backend that the preview assumes.
	BackendCall string
	// Caveats are likely ways in which the deployment differs from that.
	Caveats []string
	// FixedOrder is true where the agent chose the sources, so that the user cannot reorder them.
	FixedOrder bool
	// Root, Dir and Home are the project's top, the working folder and the user's, to show paths from. They are ""
	// where the paths are not this machine's.
	Root, Dir, Home string
}

// Reports says whether a rule is switched on.
func (s Reporting) Reports(rule rules.Rule) bool { return !slices.Contains(s.Disabled, rule) }

// Findings returns a copy's findings under the rules that are switched on.
func (s Reporting) Findings(c *loader.Copy) []loader.Finding {
	return slices.DeleteFunc(c.Findings(), func(f loader.Finding) bool { return !s.Reports(f.Rule) })
}

// Fold merges the findings that describe one fault, so that a screen shows it once. A broken override takes on the
// message and the fix of its cause, and Fold returns nil for the cause itself. It also returns nil for a missing file
// that a broken link on the same line reports.
func (s Reporting) Fold(f *loader.Finding, about *loader.Copy) *loader.Finding {
	if about == nil || f.Rule != rules.MissingFile && about.Status != loader.Dropped && about.Status != loader.Ignored {
		return f
	}
	all := s.Findings(about)
	has := func(rule rules.Rule) int {
		return slices.IndexFunc(all, func(other loader.Finding) bool { return other.Rule == rule })
	}
	cause := slices.IndexFunc(all, func(other loader.Finding) bool { return other.Rule != rules.BrokenOverride })
	switch link := has(rules.BrokenLink); {
	case f.Rule == rules.MissingFile && link >= 0 && all[link].Line == f.Line:
		return nil
	case cause < 0 || has(rules.BrokenOverride) < 0:
		return f
	case *f == all[cause]:
		return nil
	case f.Rule == rules.BrokenOverride:
		folded := all[cause]
		folded.Rule, folded.Severity, folded.Message = f.Rule, f.Severity, f.Message+": "+folded.Message
		return &folded
	}
	return f
}
