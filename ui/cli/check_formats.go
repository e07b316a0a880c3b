package cli

import (
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (a *app) checkJSON(r *checkResult) {
	type agent struct {
		Agent   string `json:"agent"`
		Profile string `json:"profile,omitempty"`
		Active  int    `json:"active"`
		Dropped int    `json:"dropped"`
		Tokens  *int   `json:"tokens,omitempty"`
	}
	type finding struct {
		compare.Finding
		// File is the path from the repository's root.
		File     string   `json:"file"`
		Agents   []string `json:"agents"`
		Profiles []string `json:"profiles,omitempty"`
	}
	type document struct {
		Schema     int       `json:"schema"`
		Passed     bool      `json:"passed"`
		Incomplete bool      `json:"incomplete"`
		Agents     []agent   `json:"agents"`
		Failures   []string  `json:"failures"`
		Findings   []finding `json:"findings"`
		Unexamined []string  `json:"unexamined"`
		Unread     []string  `json:"unread"`
		Old        int       `json:"old"`
		Elsewhere  int       `json:"elsewhere"`
	}
	out := document{
		Schema:     compare.Schema,
		Passed:     r.Passed(r.strict),
		Incomplete: r.Incomplete != nil,
		Failures:   report.Failures(r.Problems),
		Findings:   []finding{},
		Old:        r.Old,
		Elsewhere:  r.Elsewhere,
		Unread:     append([]string{}, r.Unread...),
		Unexamined: append([]string{}, r.Unexamined...),
	}
	for i, run := range r.Setups {
		counts := run.Snapshot.Counts()
		entry := agent{Agent: run.Snapshot.Agent.String(), Profile: run.ProfileName(),
			Active:  counts.Active,
			Dropped: counts.Dropped}
		if r.Costs[i] != nil {
			entry.Tokens = &r.Costs[i].Total
		}
		out.Agents = append(out.Agents, entry)
	}
	for _, p := range r.Verdict.Problems {
		out.Findings = append(out.Findings, finding{compare.NewFinding(p.Finding), r.file(p), p.Agents, p.Profiles})
	}
	printJSON(a, out)
}

// The escapes of GitHub's workflow commands.
var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (a *app) checkGitHub(r *checkResult) {
	for _, p := range r.shown() {
		level := strings.Replace(string(p.Severity), string(rules.Note), "notice", 1)
		place := fmt.Sprintf("file=%s,line=%d", annotationProperty.Replace(text.Safe(r.file(p))), max(p.Line, 1))
		if p.Column > 0 {
			place += fmt.Sprintf(",col=%d", p.Column)
		}
		a.annotate(level, place+",title="+string(p.Rule),
			report.Position(r.file(p), p.Finding)+" "+r.Message(p)+"\nFix: "+p.Fix)
	}
	for _, failure := range report.Failures(r.Problems) {
		a.annotate("error", "title=skillscope", failure)
	}
	r.fold() // each file has its annotation, and the verdict counts faults as the text does
	a.checkSummary(r)
}

func (a *app) annotate(level, properties, message string) {
	fmt.Fprintln(a.out, "::"+inert(level+" "+properties+"::"+annotationText.Replace(text.Safe(message))))
}
