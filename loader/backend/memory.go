package backend

import (
	"context"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
)

// Memory holds files by path, as an agent's state does. Paths are matched
// literally, and a folder exists only while it holds a file. The zero value is
// empty, and it is safe for concurrent use.
type Memory struct {
	mutex sync.RWMutex
	files map[string]string
	// folders maps a path with its trailing slash to its children; true marks a folder.
	folders map[string]map[string]bool
}

// NewMemory returns a backend with the given contents, keyed by paths such as "/skills/pdf/SKILL.md".
func NewMemory(files map[string]string) *Memory {
	m := &Memory{}
	for path, content := range files {
		m.Write(path, content)
	}
	return m
}

// Write adds or replaces a file.
func (m *Memory) Write(path, content string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.files == nil {
		m.files, m.folders = map[string]string{}, map[string]map[string]bool{}
	}
	m.files[path] = content
	for isDir := false; strings.Contains(path, "/"); isDir = true {
		at := strings.LastIndexByte(path, '/')
		dir, name := path[:at+1], path[at+1:]
		if m.folders[dir] == nil {
			m.folders[dir] = map[string]bool{}
		}
		if name != "" {
			m.folders[dir][name] = m.folders[dir][name] || isDir
		}
		path = path[:at]
	}
}

// List implements loader.Backend.
func (m *Memory) List(ctx context.Context, dir string) (loader.Dir, error) {
	if err := ctx.Err(); err != nil {
		return loader.Dir{}, err
	}
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	bare := strings.TrimSuffix(dir, "/")
	children, exists := m.folders[bare+"/"]
	if !exists && bare != "" {
		return loader.Dir{}, fs.ErrNotExist
	}
	if bare == "" {
		bare = "/"
	}
	listed := loader.Dir{Path: bare, Real: bare}
	for _, name := range slices.Sorted(maps.Keys(children)) {
		listed.Entries = append(listed.Entries, loader.Entry{Name: name, IsDir: children[name]})
	}
	return listed, nil
}

// Open implements loader.Backend.
func (m *Memory) Open(ctx context.Context, path string) (loader.File, error) {
	if err := ctx.Err(); err != nil {
		return loader.File{}, err
	}
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if content, exists := m.files[path]; exists {
		return loader.File{ReadCloser: io.NopCloser(strings.NewReader(content)), Size: int64(len(content))}, nil
	} else if m.folders[path+"/"] != nil {
		return loader.File{}, loader.ErrIsFolder
	}
	return loader.File{}, fs.ErrNotExist
}

// Locate implements loader.Locator.
func (*Memory) Locate(string) loader.Location { return loader.Location{Flat: true} }
