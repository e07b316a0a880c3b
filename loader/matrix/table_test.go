package matrix_test

import (
	"fmt"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/matrix"
)

func TestTablesInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/table.cases", func(t *testing.T, c agenttest.Case) (out []string) {
		var columns []matrix.Column
		for _, c.Agent = range c.Words("columns") {
			columns = append(columns, matrix.Column{Snapshot: c.Snapshot(t)})
		}
		for _, row := range matrix.NewTable(columns).Rows {
			lead, _ := row.Lead()
			line := fmt.Sprintf("%s, disagrees %t, the last column has %s:", row.Name, row.Disagrees([]int{0, 1}), agenttest.Print(columns[1].SameFile(lead)))
			for _, cell := range row.Cells {
				line += fmt.Sprintf(" [%s %s]", agenttest.Print(cell.Copy), cell.Copy.Outcome())
			}
			out = append(out, line)
		}
		return out
	})
}
