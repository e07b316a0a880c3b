package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/folder"
)

var errNoWorkingTree = errors.New("the repository has no working tree")

// AsCheckout serves this machine's disk as it would be with the commit checked
// out. Paths outside the repository are read from disk. Root and virtual mean
// what they do for backend.Root and backend.Disk.
func (c *Commit) AsCheckout(root string, virtual bool) (loader.Backend, error) {
	if c.top == "" {
		return nil, errNoWorkingTree
	}
	root, err := folder.Resolved(root)
	return &folder.Backend{Tree: checkout{c, c.changes}, Root: root, Virtual: virtual, OnDisk: true}, err
}

// checkout is the disk with a commit in place of one working tree.
type checkout struct {
	commit *Commit
	// changes is nil unless they have been looked for.
	changes *Changes
}

func (c checkout) pick(ctx context.Context, name string) (folder.Tree, string) {
	below, inside := strings.CutPrefix(name+"/", c.commit.top+"/")
	// No commit holds .git, by which agents find the project's root.
	if !inside || strings.HasPrefix(below, ".git/") || c.changes != nil && !c.changes.At(name) {
		return folder.Disk{}, name
	}
	for _, inner := range c.commit.tree.inner {
		if strings.HasPrefix(name+"/", inner.top+"/") {
			return checkout{inner, c.changes}.pick(ctx, name)
		}
	}
	// Any other submodule counts as unchanged.
	found, err := c.commit.tree.lookUp(ctx, path.Join(treeTop, below))
	if found.submodule || errors.Is(err, loader.ErrSubmodule) {
		return folder.Disk{}, name
	}
	return c.commit.tree, path.Join(treeTop, below)
}

func (c checkout) Stat(ctx context.Context, name string) (fs.FileMode, error) {
	t, name := c.pick(ctx, name)
	return t.Stat(ctx, name)
}

func (c checkout) Readlink(ctx context.Context, name string) (string, error) {
	t, name := c.pick(ctx, name)
	return t.Readlink(ctx, name)
}

func (c checkout) ReadDir(ctx context.Context, name string) ([]loader.Entry, error) {
	t, within := c.pick(ctx, name)
	entries, err := t.ReadDir(ctx, within)
	// What a sparse checkout leaves out is on neither side.
	return slices.DeleteFunc(entries, func(entry loader.Entry) bool {
		if host := path.Join(name, entry.Name); c.changes != nil && c.changes.IsSparseAt(host) {
			_, err := os.Lstat(host)
			return err != nil
		}
		return false
	}), err
}

func (c checkout) Open(ctx context.Context, name string) (loader.File, error) {
	t, name := c.pick(ctx, name)
	return t.Open(ctx, name)
}
