package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/archive"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// isArchive takes .skill too, which is a zip of one skill.
func (l location) isArchive() bool {
	extension := strings.ToLower(path.Ext(l.spec))
	return (extension == ".zip" || extension == ".skill") && !isURL(l.spec) && !isFolderOnDisk(l.path(l.spec))
}

// openArchive leaves any failure to the load, so that the other sources still show.
func (w *Workspace) openArchive(l location) loader.Backend {
	file := l.path(l.spec)
	w.consulted = append(w.consulted, file)
	opened, err := w.openZip(file)
	if errors.Is(err, fs.ErrNotExist) {
		return unavailable{err}
	} else if err != nil {
		return unavailable{fmt.Errorf("%s: %s", l.spec, err.Error())}
	}
	if refused := opened.Refused; refused != nil {
		w.Library.Findings = append(w.Library.Findings, loader.Finding{
			Rule: rules.Unreadable, Severity: rules.Error, Path: file,
			Message: fmt.Sprintf("%d of the archive's names lead out of it, and are refused; the first is %.200q",
				len(refused), refused[0]),
			Fix: "Do not unpack it. Have it packed again, from within its folder.",
		})
	}
	if deep := opened.TooDeep; deep != nil {
		w.Library.Unexamined = append(w.Library.Unexamined, fmt.Sprintf("%s in %s, past the limit of %d folders deep",
			text.Count(len(deep), "path"), l.spec, archive.MaxDepth))
	}
	return opened
}

func (w *Workspace) openZip(name string) (*archive.Zip, error) {
	if w.checkout != nil {
		data, err := w.readFile(name, archive.MaxBytes)
		if err != nil {
			return nil, err
		}
		return archive.ReadZip(bytes.NewReader(data), int64(len(data)))
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, loader.ErrSpecial
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	w.closers = append(w.closers, file)
	return archive.ReadZip(file, info.Size())
}

// unavailable is a backend that could not be opened.
type unavailable struct{ err error }

func (u unavailable) List(context.Context, string) (loader.Dir, error)  { return loader.Dir{}, u.err }
func (u unavailable) Open(context.Context, string) (loader.File, error) { return loader.File{}, u.err }
