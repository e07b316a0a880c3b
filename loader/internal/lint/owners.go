package lint

import (
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/rules"
)

// LeaveToOwner rewords the findings on a file that a program keeps up to date, since an edit of the user's would not
// last.
// What comes from an account or with the agent is no fault of the user's at all, so it is at most a note.
func LeaveToOwner(findings []Diagnostic, source agent.Source) {
	var advice string
	switch source.Owner {
	case agent.Installer:
		advice = "An update of the plugin would undo an edit, so tell its author. The fix to pass on: "
	case agent.Account:
		advice = "The agent downloads this file from your account, and would undo an edit. The fix to make there: "
	case agent.Program:
		advice = "The file comes with the agent, which would undo an edit. The fix for its makers: "
	default:
		return
	}
	for i := range findings {
		f := &findings[i]
		if f.Rule == rules.SwitchedOff || f.Rule == rules.CrashesAgent {
			continue
		}
		f.Fix, f.Move = advice+f.Fix, nil
		if source.Owner != agent.Installer {
			f.Severity = rules.Note
		}
	}
}

// Assume lowers the errors of an agent that has never been run to warnings, and says why.
func Assume(findings []Diagnostic) {
	for i := range findings {
		f := &findings[i]
		if f.Severity != rules.Error {
			continue
		}
		f.Severity = rules.Warning
		if f.Rule != rules.BrokenOverride { // which is shown with its cause
			f.Message += "; we only assume that this agent refuses that"
		}
	}
}
