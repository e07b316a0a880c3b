package tokens

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/prompt"
)

func TestCountingByEntryEqualsCountingTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"word", " ", "中文", "\n", "  ", "12345", "...", "/", "😀", "it's", "-"}
	var counter Counter
	for round := range 140 {
		files := backend.NewMemory(nil)
		for i := range random.IntN(8) {
			description := "x"
			for range random.IntN(8) {
				description += pieces[random.IntN(len(pieces))]
			}
			files.Write(
				fmt.Sprintf("/lib/s%d/SKILL.md", i),
				fmt.Sprintf("---\nname: s%d\ndescription: %s\n---\n", i, strconv.Quote(description)),
			)
		}
		agent, _ := loader.ParseAgent(loader.AgentNames()[round%len(loader.AgentNames())])
		section := prompt.Render(
			loader.Load(
				t.Context(),
				loader.Library{Backend: files, Sources: []loader.Source{{Path: "/lib"}}, Agent: agent},
			),
			prompt.Wording{},
		)
		want, _ := o200k().Count(section.Text)
		if cost, err := counter.Section(t.Context(), section); err != nil || cost.Total != want {
			t.Fatalf("%s: got %d, want %d, for %q (%v)", agent, cost.Total, want, section.Text, err)
		}
	}
}

func TestCountingByWordEqualsTheTokenizer(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	pieces := strings.Split("a|Z|word|HTTP|7|2026| |  |\n|\r\n|\t|'|'s|'LL|/|.|-|`|**|é|\u0301|中|😀|\u00a0|\x01", "|")
	known := words{}
	for range 5000 {
		var text strings.Builder
		for range random.IntN(10) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if want, _ := o200k().Count(text.String()); known.count(text.String()) != want {
			t.Fatalf("%q: got %d, want %d", text.String(), known.count(text.String()), want)
		}
	}
}

func TestEveryShortNumberIsOneToken(t *testing.T) {
	for n := range 1000 {
		for _, format := range []string{"%d", "%02d", "%03d"} {
			if count, _ := o200k().Count(fmt.Sprintf(format, n)); count != 1 {
				t.Errorf(format+" has %d tokens", n, count)
			}
		}
	}
}
