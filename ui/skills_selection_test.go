package ui

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/term/search"
)

func TestMarksFollowTheirNamesThroughAReload(t *testing.T) {
	var marked selection
	read := func(names string, isComplete bool, want string) {
		t.Helper()
		files := map[string]string{}
		for name := range strings.FieldsSeq(names) {
			files["/lib/"+name+"/SKILL.md"] = fixture.Skill(name, "Does it.")
		}
		library := loader.Library{Backend: backend.NewMemory(files), Sources: []loader.Source{{Path: "/lib"}}}
		index := search.NewIndex(loader.Load(t.Context(), library), func(rules.Rule) bool { return true })
		marked.moveTo(index, isComplete)
		var got []string
		for i := range index.Rows {
			if marked.has(&index.Rows[i]) {
				got = append(got, index.Rows[i].Name)
			}
		}
		if strings.Join(got, " ") != want || marked.count != len(got) {
			t.Errorf("among %s, %d are marked: %q, want %q", names, marked.count, got, want)
		}
	}
	read("b c d", true, "")
	for _, row := range []int{0, 2, 2} {
		marked.set(&marked.index.Rows[row], true)
	}
	read("a b c d", true, "b d")
	read("a b", false, "b")
	read("a b c d", true, "b d")
	read("c d", true, "d")
	read("b c d", true, "d") // b was gone, so this is another
	read("b", false, "")
	marked.clear()
	read("b c d", true, "")
}
