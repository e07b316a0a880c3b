package edits_test

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/internal/edits"
)

// A case changes the file in "json": "set" has KEY:VALUE words for the object s, and "add" and "drop" texts for the list l.
func TestJSONEditsInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/edits.cases", func(_ *testing.T, c agenttest.Case) []string {
		file := edits.File{Before: c.Options["json"], After: c.Options["json"]}
		var entries []edits.Entry
		for _, word := range c.Words("set") {
			key, value, _ := strings.Cut(word, ":")
			entries = append(entries, edits.Entry{Key: key, Value: value})
		}
		switch {
		case entries != nil:
			file.SetMembers([]string{"s"}, entries, nil)
		case c.Has("widen"):
			file.Widen("s")
		default:
			file.SetItems([]string{"l"}, c.Words("add"), c.Words("drop"), strings.ToLower)
		}
		file.Before = ""
		return agenttest.Fields(&file)
	})
}
