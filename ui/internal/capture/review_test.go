package capture

import (
	"slices"
	"testing"

	"github.com/skillscope/skillscope/loader"
)

func TestASubagentWithNoSkillsNeedSendNoSection(t *testing.T) {
	previews := []Preview{
		{Profile: "empty", Snapshot: &loader.Snapshot{}}, {Profile: "full", Snapshot: &loader.Snapshot{Listed: []*loader.Copy{{}}}},
	}
	if got := Review(&File{WithoutSection: []string{"empty", "full"}}, previews).WithoutSection; !slices.Equal(got, []string{"full"}) {
		t.Errorf("it names %q", got)
	}
}
