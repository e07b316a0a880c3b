package ui

import (
	"maps"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/term/lane"
)

func generated(b *testing.B, count int) *driver {
	if testing.Short() {
		count /= 100
	}
	setup := openIn(b, b.TempDir(), config.Options{Demo: true, Sources: fixture.Layers()})
	setup.Library.Backend = backend.NewMemory(maps.Collect(fixture.Library(count)))
	// One source is a plugin's, so that the list is in groups.
	setup.Library.Sources[0].PluginName, setup.Library.Sources[0].PluginRoot = "base", "/base"
	defer runtime.GC()
	return drive(b, setup, 160, 45)
}

func (d *driver) untilFree(lanes ...*lane.Lane) *driver {
	return d.until(func() bool { return !slices.ContainsFunc(lanes, (*lane.Lane).Busy) })
}

// median times an action, which leaves its own setting up to prepare.
func median(prepare func(), action func()) time.Duration {
	times := make([]time.Duration, 21)
	for i := range times {
		prepare()
		start := time.Now()
		action()
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[len(times)/2]
}

func reportRatio(b *testing.B, took, reference time.Duration, unit string) {
	b.ReportMetric(float64(took), "ns/op")
	b.ReportMetric(float64(took)/float64(reference), unit)
}

// BenchmarkKeyPress times a key with its frame at 100,000 skills, beside the same at 665.
func BenchmarkKeyPress(b *testing.B) {
	small, large := generated(b, 665), generated(b, 100_000)
	cases := []struct{ name, before, key string }{
		{"Skills", "1 h", "j"},
		{"Fold", "1 h g", "enter"},
		{"MarkGroup", "1 h g", "space"},
		{"Flat", "1 h", "v"},
		{"Mark", "1 h G", "space"},
		{"MarkAll", "1 h", "*"},
		{"Layers", "2 l", "j"},
		{"Prompt", "3 h", "j"},
		{"Problems", "4 h", "j"},
		{"Agents", "5 h", "j"},
		{"OpenAgents", "5 G 1", "5"},
		{"OpenPrompt", "1 h G", "3"},
		{"OpenSkills", "1 h G 3", "1"},
	}
	for _, c := range cases {
		b.Run(c.name, func(b *testing.B) {
			press := func(d *driver) time.Duration {
				return median(func() { d.settle().keys(c.before) }, func() { d.update(keyPress(c.key)); d.View() })
			}
			for b.Loop() {
				reference := press(small)
				reportRatio(b, press(large), reference, "x-665")
				b.ReportMetric(float64(reference), "ns/op-at-665")
			}
		})
	}
}

// BenchmarkSearch times a keystroke until its results are drawn at 100,000 skills, beside the same at 10,000.
func BenchmarkSearch(b *testing.B) {
	search := func(d *driver) time.Duration {
		return median(func() { d.settle().find("customer relea").keys("/") }, func() {
			d.update(keyPress("s"))
			d.untilFree(&screenOf[*skillsScreen](d).list.searching).View()
		})
	}
	small, large := generated(b, 10_000), generated(b, 100_000)
	for b.Loop() {
		reportRatio(b, search(large), search(small), "x-10k")
	}
}

// BenchmarkChange times what follows a reorder or a save at 10,000 skills, until it is drawn,
// beside a full load from memory.
func BenchmarkChange(b *testing.B) {
	d := generated(b, 10_000).keys("2")
	list := &screenOf[*skillsScreen](d).list
	load := median(func() {}, func() { loader.Load(b.Context(), d.lib.setup.Library) })
	b.Run("Merge", func(b *testing.B) {
		for b.Loop() {
			reportRatio(b, median(func() {}, func() { d.lib.base.Reorder([]int{3, 2, 1, 0}) }), load, "x-load")
		}
	})
	for name, change := range map[string]func(){
		"Reorder": func() { d.update(keyPress("J")) },
		"Reload": func() {
			d.update(lane.Done(func() { d.lib.applyChanges(changesAt(d.lib.base, d.lib.base.Copies[0].Path)) }))
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				reportRatio(b, median(func() { d.settle().keys("0 g") }, func() {
					change()
					d.untilFree(&d.lib.watching.reloading, &d.lib.preparing, &list.searching).View()
				}), load, "x-load")
			}
		})
	}
}
