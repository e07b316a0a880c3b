package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
)

// maxInput bounds a template, system prompt, state dump or saved list.
const maxInput = 256 << 20

// Folder serves a folder, under its own paths or under virtual ones.
func (m Machine) Folder(dir string, virtual bool) (loader.Backend, error) {
	switch {
	case m.Commit != nil:
		return m.Commit.AsCheckout(dir, virtual)
	case virtual:
		return backend.Root(dir)
	}
	return backend.Disk(dir)
}

// Files serves the machine's own paths.
func (m Machine) Files() loader.Backend {
	files, _ := m.Folder(m.Dir, false) // the folder is absolute, and the commit has a working tree
	return files
}

// Has reports whether anything is at a path.
func (m Machine) Has(file string) bool {
	_, err := m.ReadFile(file, 0)
	return !errors.Is(err, fs.ErrNotExist)
}

// ReadInput reads a file that a flag or a configuration names. Only one that the user typed may be a pipe.
func (m Machine) ReadInput(name string, isTyped bool) ([]byte, error) {
	file := m.Absolute(name)
	if info, err := os.Stat(file); err != nil || !isTyped || info.Mode()&os.ModeNamedPipe == 0 {
		return m.ReadFile(file, maxInput)
	}
	return m.pipes.read(file)
}

// pipes keeps what was read from each, since every side and profile needs it.
type pipes struct {
	mutex sync.Mutex
	known map[string][]byte
}

func (p *pipes) read(name string) ([]byte, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if data, isRead := p.known[name]; isRead {
		return data, nil
	}
	pipe, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	if p.known == nil {
		p.known = map[string][]byte{}
	}
	p.known[name], err = io.ReadAll(io.LimitReader(pipe, maxInput))
	return p.known[name], err
}

// ReadFile reads a regular file.
func (m Machine) ReadFile(file string, limit int64) ([]byte, error) {
	data, err := loader.ReadFile(context.Background(), m.Files(), filepath.ToSlash(file), limit)
	switch {
	case errors.Is(err, loader.ErrTooLarge):
		return nil, fmt.Errorf("%s is over the limit of %d MB", file, limit>>20)
	case errors.Is(err, loader.ErrSpecial), errors.Is(err, loader.ErrIsFolder):
		return nil, fmt.Errorf("%s is not a regular file", file)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return data, nil
}
