package agenttest

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/folder"
)

// The contents that stand for something other than a plain file. The first is a prefix.
const (
	executable  = "(executable)"
	emptyFolder = "(folder)"
	pipe        = "(pipe)"
	denied      = "(denied)"
	failing     = "(failing)"
	huge        = "(huge)"
	submodule   = "(submodule)"
)

// Backend serves the machine from memory, by the rules of a disk. With a root, paths start there and cannot leave it.
// A content may be (folder), (pipe), (submodule), (huge) for a file over every limit, (denied) for a path without
// permission, or (failing) for one that the backend fails to read. One that starts with (executable) has that mode.
func (m Machine) Backend(root string) loader.Backend {
	t := tree{files: m, folders: map[string]map[string]bool{"/": {}}}
	for name, content := range m {
		if content == emptyFolder || content == submodule {
			t.addFolder(name)
		}
		for ; name[0] == '/' && name != "/"; name = path.Dir(name) {
			t.addFolder(path.Dir(name))
			t.folders[path.Dir(name)][path.Base(name)] = true
		}
	}
	return &folder.Backend{Tree: t, Root: path.Join("/", root), Virtual: root != "", OnDisk: true}
}

type tree struct {
	files   Machine
	folders map[string]map[string]bool
}

func (t tree) addFolder(name string) {
	if t.folders[name] == nil {
		t.folders[name] = map[string]bool{}
	}
}

func (t tree) Stat(_ context.Context, name string) (fs.FileMode, error) {
	switch content, exists := t.files[name]; {
	case t.folders[name] != nil:
		return fs.ModeDir, nil
	case !exists:
		return 0, fs.ErrNotExist
	case strings.HasPrefix(content, "-> "):
		return fs.ModeSymlink, nil
	case content == pipe:
		return fs.ModeNamedPipe, nil
	}
	return 0, nil
}

func (t tree) Readlink(_ context.Context, name string) (string, error) {
	return strings.TrimPrefix(t.files[name], "-> "), nil
}

func (t tree) failure(name string) error {
	switch t.files[name] {
	case denied:
		return fs.ErrPermission
	case failing:
		return errors.New("the disk fails")
	case submodule:
		return loader.ErrSubmodule
	}
	return nil
}

func (t tree) ReadDir(ctx context.Context, name string) (entries []loader.Entry, err error) {
	for _, child := range slices.Sorted(maps.Keys(t.folders[name])) {
		mode, _ := t.Stat(ctx, path.Join(name, child))
		entries = append(entries, folder.Entry(child, mode))
	}
	return entries, t.failure(name)
}

func (t tree) Open(_ context.Context, name string) (loader.File, error) {
	if err := t.failure(name); err != nil {
		return loader.File{}, err
	}
	content, isProgram := strings.CutPrefix(t.files[name], executable)
	size := int64(len(content))
	if content == huge {
		size = loader.MaxFileBytes + 1
	}
	return loader.File{ReadCloser: io.NopCloser(strings.NewReader(content)), Size: size, Executable: isProgram}, nil
}
