//go:build unix

package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/skillscope/skillscope/loader/internal/storage"
)

// general hides a tree's direct methods.
type general struct{ Tree }

func describe(t *testing.T, b *Backend, name string) string {
	kind := func(err error) string {
		if errors.Is(err, fs.ErrNotExist) {
			return "missing"
		}
		return fmt.Sprint(err)
	}
	listed, listErr := b.List(t.Context(), name)
	var entries []string
	for _, entry := range listed.Entries {
		entries = append(entries, fmt.Sprint(entry.Name, entry.IsDir, entry.Link))
	}
	slices.Sort(entries)
	data, readErr := storage.ReadFile(t.Context(), b, name, 1000)
	return fmt.Sprint(listed.Path, listed.Real, entries, kind(listErr), string(data), kind(readErr))
}

func TestTheDirectPathEqualsTheGeneralOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	path := func(parts ...string) string {
		chosen := make([]string, 1+random.IntN(3))
		for i := range chosen {
			chosen[i] = parts[random.IntN(len(parts))]
		}
		return strings.Join(chosen, "/")
	}
	for range 30 {
		top, _ := Resolved(t.TempDir())
		root := top + "/1/2/3"
		for range 12 {
			// Links come last, so that nothing is written through one. A name that is taken stays as it is.
			name := filepath.Join(root, path("a", "b", "c"))
			_ = os.MkdirAll(filepath.Dir(name), 0o755)
			if random.IntN(5) == 0 {
				_ = syscall.Mkfifo(name, 0o644)
			} else if _, err := os.Lstat(name); err != nil {
				_ = os.WriteFile(name, []byte(name), 0o644)
			}
		}
		for range 5 {
			_ = os.Symlink(path("a", "b", "l", ".."), filepath.Join(root, filepath.Dir(path("a", "b")), "l"))
		}
		for range 100 {
			name, virtual := path("a", "b", "c", "l", ".", ".."), random.IntN(2) == 0
			direct, slow := describe(t, &Backend{Tree: Disk{}, Root: root, Virtual: virtual, OnDisk: true}, name),
				describe(t, &Backend{Tree: general{Disk{}}, Root: root, Virtual: virtual, OnDisk: true}, name)
			if direct != slow {
				t.Fatalf("%s, virtual %t:\ndirect  %s\ngeneral %s", name, virtual, direct, slow)
			}
		}
	}
}
