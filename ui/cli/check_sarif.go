package cli

import (
	"net/url"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// The parts of SARIF 2.1.0 that are used.
type (
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLevel struct {
		Level rules.Severity `json:"level"`
	}
	sarifRule struct {
		ID      rules.Rule `json:"id"`
		Summary sarifText  `json:"shortDescription"`
		Help    sarifText  `json:"help"`
		Default sarifLevel `json:"defaultConfiguration"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn,omitempty"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifMessage struct {
		sarifLevel
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID    rules.Rule `json:"ruleId"`
		RuleIndex int        `json:"ruleIndex"`
		sarifMessage
		Locations []sarifLocation `json:"locations"`
	}
	sarifInvocation struct {
		Successful    bool           `json:"executionSuccessful"`
		Notifications []sarifMessage `json:"toolExecutionNotifications,omitempty"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version,omitempty"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind  string            `json:"columnKind"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
)

// In a SARIF message, square brackets would make a link.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func newSARIFMessage(severity rules.Severity, message string) sarifMessage {
	return sarifMessage{sarifLevel{severity}, sarifText{sarifEscapes.Replace(text.Safe(message))}}
}

func newSARIFResult(r *checkResult, p check.Problem, ruleIndex int) sarifResult {
	file := url.URL{Path: r.file(p)}
	if strings.HasPrefix(file.Path, "/") {
		file.Scheme = "file"
	}
	var location sarifLocation
	location.Physical.Artifact.URI = file.String()
	location.Physical.Region.Line = max(p.Line, 1)
	location.Physical.Region.Column = p.Column
	return sarifResult{
		RuleID:       p.Rule,
		RuleIndex:    ruleIndex,
		sarifMessage: newSARIFMessage(p.Severity, r.Message(p)+"\nFix: "+p.Fix),
		Locations:    []sarifLocation{location},
	}
}

func (a *app) checkSARIF(r *checkResult) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name = "skillscope"
	driver.Version = buildVersion()
	all := rules.All()
	for _, rule := range all {
		driver.Rules = append(driver.Rules, sarifRule{
			ID:      rule,
			Summary: sarifText{rule.Summary()},
			Help:    sarifText{rule.Remedy()},
			Default: sarifLevel{rule.Severity()},
		})
	}
	for _, p := range r.shown() {
		run.Results = append(run.Results, newSARIFResult(r, p, slices.Index(all, p.Rule)))
	}
	invocation := sarifInvocation{Successful: r.Incomplete == nil}
	for _, failure := range report.Failures(r.Problems) {
		invocation.Notifications = append(invocation.Notifications, newSARIFMessage(rules.Error, failure))
		a.notice(failure)
	}
	run.Invocations = []sarifInvocation{invocation}
	printJSON(a, struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}
