package match_test

import (
	"fmt"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/match"
)

func TestGroupsJoinClosePairsAndEveryCopy(t *testing.T) {
	files := &backend.Memory{}
	add := func(name, description string) {
		files.Write("/"+name+"/SKILL.md", "---\nname: "+name+"\ndescription: "+description+"\n---\n")
	}
	add("pdf-fill", "Fill in PDF forms and flatten the fields.")
	add("form-filler", "Fill PDF forms, and flatten form fields.")
	add("sql", "Write queries for reports.")
	for i := range 200 { // more than one search looks at
		add(fmt.Sprint("n", i), "Take minutes.")
	}
	snapshot := loader.Load(t.Context(), loader.Library{Backend: files, Sources: []loader.Source{{Path: "/"}}})
	groups := match.Groups(match.NewLibraryIndex(snapshot).Pairs(t.Context()))
	if len(groups) != 2 || len(groups[0].Members) != 200 || len(groups[1].Members) != 2 || groups[1].Members[0].Likeness < match.Close {
		t.Errorf("the groups are %v", groups)
	}
}
