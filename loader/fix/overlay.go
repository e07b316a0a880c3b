package fix

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/skillscope/skillscope/loader"
)

// overlay is a backend with the repairs made, so that the agent's rules can judge them before anything is written.
type overlay struct {
	loader.Backend
	// byPath has each repair by its clean path once repaired, for each way that leads to the file. moved has the paths
	// that are no more.
	byPath map[string]*Repair
	moved  map[string]bool
}

func (o *overlay) Locate(name string) loader.Location { return loader.Locate(o.Backend, name) }

func (o *overlay) Open(ctx context.Context, name string) (loader.File, error) {
	if o.moved[path.Clean(name)] {
		return loader.File{}, fs.ErrNotExist
	}
	repair := o.byPath[path.Clean(name)]
	if repair == nil {
		return o.Backend.Open(ctx, name)
	}
	opened := loader.File{ReadCloser: io.NopCloser(bytes.NewReader(repair.After)), Size: int64(len(repair.After))}
	// The original tells whether the path is a link.
	if original, err := o.Backend.Open(ctx, name); err == nil {
		opened.Target = original.Target
		_ = original.Close() // nothing was written
	}
	return opened, nil
}

func (o *overlay) List(ctx context.Context, dir string) (loader.Dir, error) {
	listed, err := o.Backend.List(ctx, dir)
	at := slices.IndexFunc(listed.Entries, func(e loader.Entry) bool {
		return len(o.moved) > 0 && o.moved[path.Join(dir, e.Name)]
	})
	if at >= 0 {
		listed.Entries[at].Name = skillFile
	}
	return listed, err
}
