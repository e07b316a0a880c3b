//go:build linux

package acceptance

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// onDisk writes a generated library once for the whole run, and returns its root.
func onDisk(b *testing.B, count int) string {
	if testing.Short() {
		count /= 100
	}
	root := filepath.Join(scratch, strconv.Itoa(count))
	if _, err := os.Stat(root); err != nil {
		for path, file := range fixture.Library(count) {
			fixture.Write(b, root, map[string]string{path: file})
		}
		fixture.Must(b, exec.Command("sync").Run())
	}
	return root
}

func over(b *testing.B, root string, args ...string) *exec.Cmd {
	return binary(b, slices.Concat(args, []string{"--root", root}, fixture.Layers())...)
}

// cost is one run of a process.
type cost struct {
	time      time.Duration
	megabytes float64
}

// peak reads a process's own high-water mark. The one that wait reports starts from its parent's.
func peak(pid int) (megabytes float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &megabytes)
	return megabytes / 1024
}

func measure(b *testing.B, cmd *exec.Cmd) (c cost) {
	start, ended := time.Now(), make(chan struct{})
	fixture.Must(b, cmd.Start())
	go func() { _ = cmd.Wait(); close(ended) }() // check fails on these libraries, as it should
	for {
		select {
		case <-ended:
			c.time = time.Since(start)
			return c
		case <-time.After(5 * time.Millisecond):
			c.megabytes = max(c.megabytes, peak(cmd.Process.Pid))
		}
	}
}

// compareRuns alternates two measurements, and reports the first's median and its ratio to the second's.
func compareRuns(b *testing.B, unit string, first, second func() cost) {
	var costs [2][]cost
	for b.Loop() {
		costs[0], costs[1] = append(costs[0], first()), append(costs[1], second())
	}
	median := func(runs []cost) cost {
		return slices.SortedFunc(slices.Values(runs), func(a, b cost) int { return int(a.time - b.time) })[len(runs)/2]
	}
	b.ReportMetric(float64(median(costs[0]).time), "ns/op")
	b.ReportMetric(float64(median(costs[0]).time)/float64(median(costs[1]).time), unit)
	if megabytes := median(costs[0]).megabytes; megabytes > 0 {
		b.ReportMetric(megabytes, "MB")
	}
}

func cat(b *testing.B, root string) func() cost {
	return func() cost { return measure(b, exec.Command("sh", "-c", `cat "$0"/*/*/SKILL.md`, root)) }
}

// BenchmarkCommands takes the folder in SKILLSCOPE_LIBRARY, if that is set, for its 10,000 skills.
func BenchmarkCommands(b *testing.B) {
	small, large := cmp.Or(os.Getenv("SKILLSCOPE_LIBRARY"), onDisk(b, 10_000)), onDisk(b, 100_000)
	run := func(command, root string) func() cost {
		return func() cost { return measure(b, over(b, root, strings.Fields(command)...)) }
	}
	for _, command := range []string{"prompt", "prompt --stats", "check", "list", "list --json", "match release",
		"agents"} {
		on := func(root string) func() cost { return run(command, root) }
		if command == "prompt" {
			b.Run("prompt/10k", func(b *testing.B) { compareRuns(b, "x-cat", on(small), cat(b, small)) })
		} else {
			b.Run(command+"/10k", func(b *testing.B) { compareRuns(b, "x-prompt", on(small), run("prompt", small)) })
		}
		b.Run(command+"/100k", func(b *testing.B) { compareRuns(b, "x-10k", on(large), on(small)) })
	}
}

// BenchmarkThreeAgents checks one library for three agents, beside the same for the first alone.
func BenchmarkThreeAgents(b *testing.B) {
	for _, count := range []int{100, 1000} {
		dir := b.TempDir()
		for path, file := range fixture.Library(count) {
			name := filepath.Base(filepath.Dir(path))
			fixture.Write(b, dir, map[string]string{".agents/skills/" + name + "/SKILL.md": file})
			fixture.Must(b, os.MkdirAll(dir+"/.claude/skills", 0o755))
			_ = os.Symlink("../../.agents/skills/"+name, dir+"/.claude/skills/"+name) // some names come twice
		}
		check := func(agents string) func() cost {
			return func() cost {
				fixture.Write(b, dir, map[string]string{".skillscope.yaml": "version: 1\nagents: [" + agents + "]"})
				cmd := binary(b, "check")
				cmd.Dir = dir
				return measure(b, cmd)
			}
		}
		b.Run(strconv.Itoa(count), func(b *testing.B) { compareRuns(b, "x-one", check("claude, codex, opencode"), check("claude")) })
	}
}

// BenchmarkDiff compares 10,000 skills with their commit, when none has changed.
func BenchmarkDiff(b *testing.B) {
	root := b.TempDir()
	fixture.Must(b, os.CopyFS(root, os.DirFS(onDisk(b, 10_000))))
	time.Sleep(time.Second) // git reads again a file that is as young as its index
	fixture.Commit(b, root)
	compareRuns(b, "x-cat", func() cost {
		cmd := over(b, root, "diff", "--against", "git:HEAD")
		cmd.Dir = root
		return measure(b, cmd)
	}, cat(b, root))
}

// BenchmarkCollection opens 6,000 skills under 1,000 authors with no arguments, beside the same in one folder.
func BenchmarkCollection(b *testing.B) {
	filed, flat, count := b.TempDir(), b.TempDir(), 6000
	if testing.Short() {
		count /= 100
	}
	serial := 0
	for path, file := range fixture.Library(count) {
		serial++
		name := fmt.Sprint(filepath.Base(filepath.Dir(path)), serial, "/SKILL.md")
		fixture.Write(b, filed, map[string]string{fmt.Sprint("skills/author", serial/6, "/", name): file})
		fixture.Write(b, flat, map[string]string{"skills/" + name: file})
	}
	in := func(dir string) func() cost {
		return func() cost {
			cmd := binary(b)
			cmd.Dir = dir
			return untilShown(b, cmd, " active · ")
		}
	}
	compareRuns(b, "x-flat", in(filed), in(flat))
}

func BenchmarkLoadingTheCorpus(b *testing.B) {
	root, paths := corpus(b)
	if root == "" {
		root, paths = onDisk(b, 665), fixture.Layers()
	}
	disk, err := backend.Root(root)
	fixture.Must(b, err)
	library := loader.Library{Backend: disk}
	for _, path := range paths {
		library.Sources = append(library.Sources, loader.Source{Path: path})
	}
	compareRuns(b, "x-cat", func() cost {
		start := time.Now()
		loader.Load(b.Context(), library)
		return cost{time: time.Since(start)}
	}, cat(b, root))
}

func untilShown(b *testing.B, cmd *exec.Cmd, text string) cost {
	return costOf(func() *terminal { return onTerminal(b, cmd).awaits(text) })
}

// costOf measures a program on a terminal from its start to what the function waits for, and then ends it.
func costOf(open func() *terminal) cost {
	start := time.Now()
	tty := open()
	defer tty.stop()
	return cost{time.Since(start), peak(tty.cmd.Process.Pid)}
}

func BenchmarkExplorer(b *testing.B) {
	small, large := onDisk(b, 10_000), onDisk(b, 100_000)
	until := func(root, text string) func() cost { return func() cost { return untilShown(b, over(b, root), text) } }
	b.Run("first frame at 100k", func(b *testing.B) {
		compareRuns(b, "x-version", until(large, "Problems"), func() cost { return measure(b, binary(b, "--version")) })
	})
	b.Run("all loaded at 100k", func(b *testing.B) {
		compareRuns(b, "x-10k", until(large, " active · "), until(small, " active · "))
	})
	b.Run("all counted at 100k", func(b *testing.B) {
		compareRuns(b, "x-10k", until(large, "dropped · ≈"), until(small, "dropped · ≈"))
	})
}

// BenchmarkBadInput reports the worst of the commands and the explorer on each, beside listing the demo.
func BenchmarkBadInput(b *testing.B) {
	for _, h := range hostileLibraries() {
		b.Run(h.name, func(b *testing.B) {
			sources := h.layOut(b)
			compareRuns(b, "x-demo", func() cost {
				worst := costOf(func() *terminal { return h.explore(b, sources) })
				for _, command := range []string{"list --json", "check", "prompt", "show bad", "why bad"} {
					c := measure(b, binary(b, append(strings.Fields(command), sources...)...))
					worst = cost{max(worst.time, c.time), max(worst.megabytes, c.megabytes)}
				}
				return worst
			}, func() cost { return measure(b, binary(b, "list", "--demo")) })
		})
	}
}
