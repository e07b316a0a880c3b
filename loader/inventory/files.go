package inventory

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// MaxEntries is the most files and folders of one skill or plugin that are looked at.
const MaxEntries = 20_000

// File is a supporting file of a skill.
type File struct {
	// Name is from the skill's folder.
	Name string
	// Link is set for a link, and for all that lies below one. Leaves is true if that leads out of the folder.
	Link   string
	Leaves bool
	// Err says why a link leads nowhere, or why a folder cannot be listed.
	Err error
}

// HasFolder tells a skill from a command or a loose file, whose neighbours are not its own.
func HasFolder(file string) bool {
	name := strings.ToLower(path.Base(file))
	return name == "skill.md" || strings.HasPrefix(name, "skill.")
}

// Files lists what lies beside a skill's file, by name, and reports whether it stopped at the limit. A folder that
// enters refuses, or a link to one above the skill, is listed as if it were a file.
func Files(
	ctx context.Context, files loader.Backend, skillFile string, limit int, enters func(File) bool,
) (found []File, more bool) {
	if !HasFolder(skillFile) {
		return nil, false
	}
	found, more = filesBelow(ctx, files, storage.Parent(skillFile), limit, enters)
	return slices.DeleteFunc(found, func(file File) bool {
		isMissingFolder := file.Name == "" && errors.Is(file.Err, fs.ErrNotExist)
		return file.Name == path.Base(skillFile) || isMissingFolder
	}), more
}

func filesBelow(
	ctx context.Context, files loader.Backend, top string, limit int, enters func(File) bool,
) (found []File, more bool) {
	home, entered := "", map[string]bool{}
	for queue := []File{{}}; len(queue) > 0 && !more; queue = queue[1:] {
		dir := queue[0]
		listed, err := files.List(ctx, path.Join(top, dir.Name))
		if dir.Name == "" {
			home = storage.Join(listed.Real, "")
		}
		dir.Err = err
		if err != nil || dir.Link != "" && entered[listed.Real] {
			found = append(found, dir)
			continue
		}
		entered[listed.Real] = true
		for _, entry := range listed.Entries {
			file := File{Name: path.Join(dir.Name, entry.Name), Link: dir.Link, Leaves: dir.Leaves}
			if link := entry.Link; link != nil {
				file.Link, file.Err = link.Target, link.Err
				file.Leaves = file.Leaves || !strings.HasPrefix(link.Target+"/", home)
			}
			limit--
			switch {
			case entry.Name == ".git":
			case limit < 0:
				more = true
			case entry.IsDir && file.Err == nil && enters(file) &&
				(entry.Link == nil || !strings.HasPrefix(home, storage.Join(file.Link, ""))):
				queue = append(queue, file)
			default:
				found = append(found, file)
			}
		}
	}
	slices.SortFunc(found, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return found, more
}

// Checksum reads a file of any size, and gives its SHA-256 in hexadecimal.
func Checksum(ctx context.Context, files loader.Backend, name string) (sum string, executable bool, err error) {
	file, err := files.Open(ctx, name)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	hash := sha256.New()
	read, err := io.CopyBuffer(hash, io.LimitReader(file, file.Size), make([]byte, min(file.Size+1, 64<<10)))
	if err == nil && read < file.Size {
		err = fmt.Errorf("%w: %d bytes", loader.ErrTooLarge, file.Size)
	}
	return hex.EncodeToString(hash.Sum(nil)), file.Executable, err
}
