package sources

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/archive"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// archive leaves any failure to the load, so that the other sources still show.
func (o *opener) archive(l config.Location) loader.Backend {
	file := l.Path()
	o.Archives = append(o.Archives, file)
	opened, err := o.openZip(file)
	if errors.Is(err, fs.ErrNotExist) {
		return unavailable{err}
	} else if err != nil {
		return unavailable{fmt.Errorf("%s: %s", l.Spec, err.Error())}
	}
	if refused := opened.Refused; refused != nil {
		o.Findings = append(o.Findings, loader.Finding{
			Rule: rules.Unreadable, Severity: rules.Error, Path: file,
			Message: fmt.Sprintf("%d of the archive's names lead out of it, and are refused; the first is %.200q",
				len(refused), refused[0]),
			Fix: "Do not unpack it. Have it packed again, from within its folder.",
		})
	}
	if deep := opened.TooDeep; deep != nil {
		o.Unread = append(o.Unread, fmt.Sprintf("%s in %s, past the limit of %d folders deep",
			text.Count(len(deep), "path"), l.Spec, archive.MaxDepth))
	}
	if hidden := opened.Hidden; hidden != nil {
		o.Unread = append(o.Unread, fmt.Sprintf("%s in %s, hidden by another entry or in __MACOSX",
			text.FirstFew(hidden), l.Spec))
	}
	return opened
}

func (o *opener) openZip(name string) (*archive.Zip, error) {
	if o.machine.Commit != nil {
		data, err := o.machine.ReadFile(name, archive.MaxBytes)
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
	o.closers = append(o.closers, file)
	return archive.ReadZip(file, info.Size())
}

// unavailable is a backend that could not be opened.
type unavailable struct{ err error }

func (u unavailable) List(context.Context, string) (loader.Dir, error)  { return loader.Dir{}, u.err }
func (u unavailable) Open(context.Context, string) (loader.File, error) { return loader.File{}, u.err }
