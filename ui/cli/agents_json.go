package cli

import (
	"context"
	"fmt"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/matrix"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
)

type agentJSON struct {
	Name    string       `json:"name"`
	Version string       `json:"version"`
	Trust   loader.Trust `json:"trust"`
	Applies bool         `json:"applies"`
	Reason  string       `json:"reason"`
	Install string       `json:"install"`
	// Tokens includes the bundled skills.
	Tokens        int         `json:"tokens"`
	BundledTokens int         `json:"bundled_tokens"`
	Budget        *budgetJSON `json:"budget"`
	// Error says why the agent would not send this listing, or why we cannot tell.
	Error      string   `json:"error"`
	Assumed    []string `json:"assumed"`
	Unexamined []string `json:"unexamined"`
}

type budgetJSON struct {
	Unit   string `json:"unit"`
	Limit  int    `json:"limit"`
	Needed int    `json:"needed"`
	Used   int    `json:"used"`
	Basis  string `json:"basis"`
}

type rowJSON struct {
	Name     string     `json:"name"`
	Disagree bool       `json:"disagree"`
	Agents   []cellJSON `json:"agents"`
}

type cellJSON struct {
	Agent   string         `json:"agent"`
	Outcome loader.Outcome `json:"outcome"`
	Tokens  int            `json:"tokens"`
	// Name and Path are those of the copy that gets furthest, as that agent has them.
	Name      string `json:"name,omitempty"`
	Path      string `json:"path,omitempty"`
	Race      bool   `json:"race,omitempty"`
	Cause     string `json:"cause,omitempty"`
	CausePath string `json:"cause_path,omitempty"`
	CauseLine int    `json:"cause_line,omitempty"`
	Fix       string `json:"fix,omitempty"`
}

func (a *app) printSurveyJSON(
	ctx context.Context, surveyor *explain.Surveyor, table *explain.Survey, rows []matrix.Row,
) {
	agents := make([]agentJSON, len(table.Columns))
	for i, column := range table.Columns {
		presence := table.Agents[i]
		agents[i] = agentJSON{
			Name: column.Agent.Name, Version: column.Agent.Version, Trust: column.Agent.Trust,
			Applies: presence.Applies(), Reason: presence.Reason, Install: presence.Install,
			Tokens: column.Tokens, BundledTokens: tokens.Bundled(column.Snapshot),
			Assumed:    append([]string{}, table.Agents[i].Assumed...),
			Unexamined: append([]string{}, column.Unexamined...),
		}
		if b := column.Budget; b != nil {
			agents[i].Budget = &budgetJSON{Unit: b.Unit, Limit: b.Limit, Needed: b.Needed, Used: b.Used, Basis: b.Basis}
		}
		if err := column.Err(); err != nil {
			agents[i].Error = err.Error()
		}
	}
	fmt.Fprintln(a.out, "{")
	printField(a, "schema", compare.Schema)
	printField(a, "same_sources", table.SameSources)
	printArray(a, "agents", agents)
	fmt.Fprint(a.out, `  "skills": [`)
	separator, every := "", table.Every()
	for i := range rows {
		row := rowJSON{Name: rows[i].Name, Disagree: rows[i].Disagrees(every)}
		for column, cell := range rows[i].Cells {
			row.Agents = append(row.Agents,
				newCellJSON(table.Columns[column], cell, surveyor.Cause(ctx, table, &rows[i], column)))
		}
		fmt.Fprintf(a.out, "%s\n    %s", separator, encodeOnOneLine(row))
		separator = ","
	}
	fmt.Fprint(a.out, "\n  ]\n}\n")
}

func newCellJSON(column matrix.Column, cell matrix.Cell, cause project.Cause) cellJSON {
	out := cellJSON{
		Agent: column.Agent.Name, Outcome: cell.Copy.Outcome(), Tokens: cell.Tokens,
		Cause: cause.Message, CausePath: cause.Path, CauseLine: cause.Line, Fix: cause.Fix,
	}
	if c := cell.Copy; c != nil {
		out.Name, out.Path, out.Race = c.Name, c.Path, c.Race()
	}
	return out
}
