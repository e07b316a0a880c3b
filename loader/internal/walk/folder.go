package walk

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/storage"
)

// Folder is what lies beside a skill's file.
type Folder struct {
	visitor *Visitor
	dir     place
	// entries are sorted by name.
	entries []storage.Entry
}

func (f *Folder) lists(name string) bool {
	_, found := slices.BinarySearchFunc(f.entries, name, func(entry storage.Entry, name string) int {
		return strings.Compare(entry.Name, name)
	})
	return found
}

// IsEmpty reports whether the skill's file is all that the folder holds.
func (f *Folder) IsEmpty() bool { return len(f.entries) == 1 }

// Has reports whether anything is at a clean path from the folder.
func (f *Folder) Has(relative string) bool {
	first, _, isBelow := strings.Cut(relative, "/")
	if first != ".." && (!isBelow || !f.lists(first)) {
		return f.lists(first) || first == "."
	}
	v := f.visitor
	file, err := v.walk.Store.Open(v.ctx, storage.CleanJoin(f.dir.real, relative))
	if err == nil {
		_ = file.Close() // nothing was written
	}
	v.failed(err)
	return !errors.Is(err, fs.ErrNotExist)
}

// StoredName is the name of a skill's file that opened under another, as on a disk that ignores case; or "".
func (f *Folder) StoredName(opened string) string {
	at := slices.IndexFunc(f.entries, resemblesSkillFile)
	if at < 0 || f.lists(opened) {
		return ""
	}
	return f.entries[at].Name
}
