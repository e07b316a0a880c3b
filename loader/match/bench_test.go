package match_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/match"
)

// generated has descriptions of 40 words, as unevenly common as those of a language, and a request of 15.
func generated(b *testing.B, count int) (index *match.Index, request string) {
	if testing.Short() {
		count /= 100
	}
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 4, 50_000)
	words := func(n int) string {
		var text strings.Builder
		for range n {
			fmt.Fprintf(&text, "w%d ", zipf.Uint64())
		}
		return text.String()
	}
	files := &backend.Memory{}
	for i := range count {
		files.Write(fmt.Sprintf("/s%d/SKILL.md", i),
			fmt.Sprintf("---\nname: s%d\ndescription: %s\n---\n", i, words(40)))
	}
	library := loader.Library{Backend: files, Sources: []loader.Source{{Path: "/"}}, VerdictsOnly: true}
	return match.NewIndex(loader.Load(b.Context(), library)), words(15)
}

func timed(times int, work func(int)) float64 {
	start := time.Now()
	for i := range times {
		work(i)
	}
	return float64(time.Since(start))
}

// BenchmarkAtAHundredThousand times a query, and the rivals of all skills, beside the same at 10,000.
func BenchmarkAtAHundredThousand(b *testing.B) {
	small, _ := generated(b, 10_000)
	large, request := generated(b, 100_000)
	b.Run("Query", func(b *testing.B) {
		for b.Loop() {
			took := timed(50, func(int) { large.Rank(request, 10) })
			b.ReportMetric(took/50, "ns/op")
			b.ReportMetric(took/timed(50, func(int) { small.Rank(request, 10) }), "x-10k")
		}
	})
	b.Run("AllRivals", func(b *testing.B) {
		for b.Loop() {
			took := timed(1, func(int) { large.Pairs(b.Context()) })
			b.ReportMetric(took, "ns/op")
			b.ReportMetric(took/timed(1, func(int) { small.Pairs(b.Context()) }), "x-10k")
		}
	})
}
