// Package matrix lines up what several agents do with the same files. It does no I/O.
package matrix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

// Column is one agent's library, with its cost.
type Column struct {
	*loader.Snapshot
	// Profile names the set-up, where that and not the agent tells the columns apart.
	Profile string
	// Tokens is the cost of its whole listing, and BySkill that of each entry.
	Tokens  int
	BySkill map[*loader.Skill]int
}

// Title is what the column is called.
func (c Column) Title() string { return cmp.Or(c.Profile, c.Agent.Name) }

// SameFile is the column's own copy of another agent's, or nil. Where several links lead to the file, it is the one
// that gets furthest.
func (c Column) SameFile(other *loader.Copy) (found *loader.Copy) {
	for i := range c.Copies {
		if own := &c.Copies[i]; own.SameFile(other) && (found == nil || !own.Outcome().IsWorseThan(found.Outcome())) {
			found = own
		}
	}
	return found
}

// Table has skills down and agents across.
type Table struct {
	Columns []Column
	// Rows are sorted by name, whatever its case.
	Rows []Row
}

// Row is the files that the first agent to open them takes for one name. Others may name them otherwise.
type Row struct {
	Name  string
	Cells []Cell

	folded string
}

// Cell is what one agent makes of a row.
type Cell struct {
	// Copy is the one that gets furthest, or nil if the agent opens none.
	Copy *loader.Copy
	// Tokens is the cost of its copies in the listing.
	Tokens int
}

// NewTable lines up the skills of the columns by their files.
func NewTable(columns []Column) *Table {
	t := &Table{Columns: columns}
	byFile, byName := map[string]int{}, map[string]int{}
	for at, column := range columns {
		for i := range column.Copies {
			c := &column.Copies[i]
			row, known := byFile[c.RealPath()]
			if !known {
				row, known = byName[c.Name]
				if !known {
					row, byName[c.Name] = len(t.Rows), len(t.Rows)
					t.Rows = append(t.Rows, Row{c.Name, make([]Cell, len(columns)), strings.ToLower(c.Name)})
				}
				byFile[c.RealPath()] = row
			}
			cell := &t.Rows[row].Cells[at]
			cell.Tokens += column.BySkill[c.Skill]
			if cell.Copy == nil || !c.Outcome().IsWorseThan(cell.Copy.Outcome()) {
				cell.Copy = c
			}
		}
	}
	slices.SortFunc(t.Rows, func(a, b Row) int {
		return cmp.Or(strings.Compare(a.folded, b.folded), strings.Compare(a.Name, b.Name))
	})
	return t
}

// Lead is the copy that gets furthest under the first agent that opens one, with that column's index.
func (r *Row) Lead() (c *loader.Copy, column int) {
	column = slices.IndexFunc(r.Cells, func(cell Cell) bool { return cell.Copy != nil })
	return r.Cells[column].Copy, column
}

// State is what two cells are compared by: the outcome, or for a listed skill its file.
type State string

// stateOf takes what an agent does to every skill, such as leaving out descriptions, for listing it.
func stateOf(c *loader.Copy) State {
	outcome := c.Outcome()
	if outcome == loader.Listed || outcome == loader.NameOnly && c.Restriction().ByDefault {
		return State(c.RealPath())
	}
	return State(outcome)
}

// Disagrees reports whether the outcome differs among these columns, or the copy that they list.
func (r *Row) Disagrees(columns []int) bool {
	return slices.ContainsFunc(columns, func(column int) bool {
		return stateOf(r.Cells[column].Copy) != stateOf(r.Cells[columns[0]].Copy)
	})
}
