package sources

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// lazyClone fetches on first use, so that the wait is a part of loading: visible, and cancellable.
type lazyClone struct {
	remote git.Remote
	once   sync.Once
	commit *git.Commit
	err    error
}

func (l *lazyClone) fetch(ctx context.Context) error {
	l.once.Do(func() {
		l.commit, l.err = git.Fetch(ctx, l.remote)
		if l.err == nil || ctx.Err() != nil {
			return
		}
		// Whatever the cause, it is not a fact about the library.
		l.err = errors.New(l.err.Error())
		if l.remote.Anonymous {
			l.err = fmt.Errorf("%w (a URL from a %s that was merely found is fetched without credentials; "+
				"name the file with --config to use yours)", l.err, config.FileName)
		}
	})
	return l.err
}

func (l *lazyClone) List(ctx context.Context, dir string) (loader.Dir, error) {
	if err := l.fetch(ctx); err != nil {
		return loader.Dir{}, err
	}
	return l.commit.List(ctx, dir)
}

func (l *lazyClone) Open(ctx context.Context, path string) (loader.File, error) {
	if err := l.fetch(ctx); err != nil {
		return loader.File{}, err
	}
	return l.commit.Open(ctx, path)
}

func (l *lazyClone) Close() error {
	l.once.Do(func() { l.err = context.Canceled })
	if l.commit == nil {
		return nil
	}
	return l.commit.Close()
}
