//go:build unix

package acceptance

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// hostile is one bad skill beside a good one.
type hostile struct {
	name string
	// file is the bad SKILL.md; make may do more in its folder.
	file string
	make func(dir string) error
	// listed is in what list prints, and shown on the explorer's first screen, with its details.
	listed, shown string
}

func hostileLibraries() []hostile {
	valid := fixture.Skill("bad", "x")
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	noise := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	link := func(target string) func(string) error {
		return func(dir string) error { return os.Symlink(target, dir+"/SKILL.md") }
	}
	const large, deep = "because it is over 256 KB", "nested too deeply"
	return []hostile{
		{"large body", valid + strings.Repeat("Some words.\n", 850_000), nil, "2 active", large},
		{"only line feeds", valid + strings.Repeat("\n", 10_000_000), nil, "2 active", large},
		{"sparse", valid, func(dir string) error {
			return os.Truncate(dir+"/SKILL.md", 5<<30)
		}, "too-large", "too large to show"},
		{"just readable", valid, func(dir string) error {
			return os.Truncate(dir+"/SKILL.md", 39<<20)
		}, "too-large", "too large to show"},
		{"long line", valid + strings.Repeat("x", 1<<20), nil, "2 active", large},
		{"long value", fixture.Skill("bad", "x\nlicense: "+strings.Repeat("x", 9<<20)), nil, "2 active", "license"},
		{"long header", fixture.Skill("bad", "x"+strings.Repeat("\nk: [1]", 1_000_000)), nil, "too-large",
			"skillscope's limit"},
		{"many keys", fixture.Skill("bad", "x"+keys(39_000)), nil, "2 active", "unknown-key"},
		{"many tools", fixture.Skill("bad", "x\nallowed-tools: "+strings.Repeat("a ", 1<<19)), nil, "2 active",
			"tools"},
		{"too many tools", fixture.Skill("bad", "x\nallowed-tools: "+strings.Repeat("a ", 4<<20)), nil, "too-large",
			"longer than 1 MB"},
		{"binary", string(noise), nil, "encoding", "not UTF-8"},
		{"aliases", "---\nname: bad\n" + bomb + "description: *a29\n---\n", nil, "crashes-agent",
			"expand to more than"},
		{"unused aliases", "---\nname: bad\n" + bomb + "description: x\n---\n", nil, "2 active", "on reading"},
		{"deep YAML", fixture.Skill("bad", strings.Repeat("[", 10_000)+strings.Repeat("]", 10_000)), nil,
			"crashes-agent", "levels deep"},
		{"deep quotes", valid + strings.Repeat(">", 100) + " x", nil, "2 active", deep},
		{"deep lists", valid + strings.Repeat("- ", 100) + "x", nil, "2 active", deep},
		{"pipe", "", func(dir string) error {
			return syscall.Mkfifo(dir+"/SKILL.md", 0o644)
		}, "crashes-agent", "cannot be shown"},
		{"device", "", link("/dev/zero"), "symlink", "leaves the root"},
		{"loop", "", link("SKILL.md"), "symlink", "loops"},
		{"supporting pipe", valid, func(dir string) error {
			return syscall.Mkfifo(dir+"/pipe", 0o644)
		}, "2 active", "1 supporting file"},
		{"supporting loop", valid, func(dir string) error {
			return os.Symlink("..", dir+"/up")
		}, "2 active", "1 supporting file"},
	}
}

func keys(count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "\nkey%d: x", i)
	}
	return lines.String()
}

func (h hostile) layOut(t testing.TB) []string {
	root := fixture.Dir(t, map[string]string{"lib/good/SKILL.md": fixture.Skill("good", "Still here.")})
	fixture.Must(t, os.Mkdir(root+"/lib/bad", 0o755))
	if h.file != "" {
		fixture.Write(t, root, map[string]string{"lib/bad/SKILL.md": h.file})
	}
	if h.make != nil {
		fixture.Must(t, h.make(root+"/lib/bad"))
	}
	return []string{"--root", root, "/lib"}
}

// explore opens the explorer on the bad skill's details.
func (h hostile) explore(t testing.TB, sources []string) *terminal {
	return onTerminal(t, binary(t, sources...)).awaits("good").types("i").awaits(h.shown)
}

func TestBadInputNeverHidesTheRest(t *testing.T) {
	for _, h := range hostileLibraries() {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			sources := h.layOut(t)
			if out, err := binary(t, append([]string{"list"}, sources...)...).Output(); err != nil ||
				!strings.Contains(string(out), "Still here.") || !strings.Contains(string(out), h.listed) {
				t.Errorf("%v: %.2000s", err, out)
			}
			h.explore(t, sources).types("q").ends(0)
		})
	}
}

func TestFilesThatVanishDuringAScan(t *testing.T) {
	files := map[string]string{}
	for i := range 300 {
		files[fmt.Sprintf("going/s%d/SKILL.md", i)] = fixture.Skill(fmt.Sprint("s", i), "x")
	}
	root := fixture.Write(t, fixture.Dir(t, files),
		map[string]string{"lib/good/SKILL.md": fixture.Skill("good", "Still here.")})
	gone := make(chan error, 1)
	go func() { gone <- os.RemoveAll(root + "/going") }()
	for again := true; again; again = len(gone) == 0 {
		if out, complaint, status := inProcess(t, "list", "--root", root, "/going", "/lib"); status != 0 ||
			!strings.Contains(out, "Still here.") || strings.Contains(complaint, "incomplete") {
			t.Fatalf("status %d: %s", status, complaint)
		}
	}
	fixture.Must(t, <-gone)
}
