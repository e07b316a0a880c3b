package git

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/folder"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// treeTop is where a commit's files appear. It is not "/", so that a link which climbs out of the repository leaves
// the root.
const treeTop = "/repository"

// tree is a folder.Tree whose objects are read on demand through one "git cat-file --batch".
type tree struct {
	dir, root string
	env       []string
	// inner are its submodules that differ from the working tree's.
	inner []*Commit

	mutex   sync.Mutex
	folders map[string]map[string]node
	batch   *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	closed  bool
}

type node struct {
	mode fs.FileMode
	id   string
	// A submodule's id is that of a commit in another repository.
	submodule, executable bool
}

// errInSubmodule is for a path below one, where there is nothing to open.
var errInSubmodule = errors.Join(loader.ErrSubmodule, fs.ErrNotExist)

func (t *tree) start() (err error) {
	if t.closed {
		return errors.New("the repository is closed")
	}
	batch := command(context.Background(), t.dir, t.env, "cat-file", "--batch")
	t.in, err = batch.StdinPipe()
	if err != nil {
		return err
	}
	out, err := batch.StdoutPipe()
	if err == nil {
		err = batch.Start()
	}
	if err == nil {
		t.batch, t.out = batch, bufio.NewReaderSize(out, 64<<10)
	}
	return err
}

func (t *tree) stop() {
	if t.batch != nil {
		_ = t.batch.Process.Kill() // it holds no lock and writes nothing
		_ = t.batch.Wait()
		t.batch = nil
	}
}

func (t *tree) close() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.stop()
	t.closed = true
	return nil
}

// object reads one object. Of one that is too large, it returns only the size.
func (t *tree) object(ctx context.Context, id string) (data []byte, size int64, err error) {
	err = ctx.Err()
	if err == nil && t.batch == nil {
		err = t.start()
	}
	if err != nil {
		return nil, 0, err
	}
	var line, echoed, kind string
	_, err = fmt.Fprintln(t.in, id)
	if err == nil {
		line, err = t.out.ReadString('\n')
	}
	if err == nil {
		_, err = fmt.Sscan(line, &echoed, &kind, &size)
	}
	if err == nil && size <= loader.MaxFileBytes {
		data = make([]byte, size+1) // a line feed follows
		_, err = io.ReadFull(t.out, data)
		if err == nil {
			return data[:size], size, nil
		}
	}
	t.stop() // cheaper than draining it
	if err != nil {
		return nil, 0, fmt.Errorf("%w: git lacks the object %s, so the clone is partial or damaged; "+
			"to get what a partial clone lacks, run: git fetch --refetch --no-filter", storage.ErrDamaged,
			id)
	}
	return nil, size, nil
}

func (t *tree) children(ctx context.Context, id string) (map[string]node, error) {
	if children, known := t.folders[id]; known {
		return children, nil
	}
	data, _, err := t.object(ctx, id)
	children := map[string]node{}
	// Each entry is "MODE NAME", a zero byte, and the id in binary.
	for idSize := len(id) / 2; len(data) > 0; {
		label, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < idSize {
			return nil, fmt.Errorf("the git tree %s is damaged", id)
		}
		mode, name, _ := strings.Cut(string(label), " ")
		child := node{id: hex.EncodeToString(rest[:idSize])}
		switch mode {
		case "40000", "040000":
			child.mode = fs.ModeDir
		case "160000":
			child.mode, child.submodule = fs.ModeDir, true
		case "100755":
			child.executable = true
		case "120000":
			child.mode = fs.ModeSymlink
		}
		data = rest[idSize:]
		if name != "" && name != "." && name != ".." && !strings.Contains(name, "/") {
			children[name] = child
		}
	}
	if t.folders == nil {
		t.folders = map[string]map[string]node{}
	}
	if err == nil {
		t.folders[id] = children
	}
	return children, err
}

// find must be called with the mutex held.
func (t *tree) find(ctx context.Context, name string) (node, error) {
	at := node{mode: fs.ModeDir, id: t.root}
	below, inside := strings.CutPrefix(name+"/", treeTop+"/")
	if !inside && name != "/" {
		return node{}, fs.ErrNotExist
	}
	for part := range strings.FieldsFuncSeq(below, func(r rune) bool { return r == '/' }) {
		if at.submodule {
			return node{}, errInSubmodule
		}
		if !at.mode.IsDir() {
			return node{}, fs.ErrNotExist
		}
		children, err := t.children(ctx, at.id)
		if err != nil {
			return node{}, err
		}
		var exists bool
		at, exists = children[part]
		if !exists {
			return node{}, fs.ErrNotExist
		}
	}
	return at, nil
}

func (t *tree) lookUp(ctx context.Context, name string) (node, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.find(ctx, name)
}

func (t *tree) Stat(ctx context.Context, name string) (fs.FileMode, error) {
	found, err := t.lookUp(ctx, name)
	return found.mode, err
}

func (t *tree) ReadDir(ctx context.Context, name string) (entries []loader.Entry, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	found, err := t.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if found.submodule {
		return nil, loader.ErrSubmodule
	}
	children, err := t.children(ctx, found.id)
	for _, child := range slices.Sorted(maps.Keys(children)) {
		entries = append(entries, folder.Entry(child, children[child].mode))
	}
	return entries, err
}

func (t *tree) Open(ctx context.Context, name string) (loader.File, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	found, err := t.find(ctx, name)
	if err != nil {
		return loader.File{}, err
	}
	data, size, err := t.object(ctx, found.id)
	return loader.File{ReadCloser: io.NopCloser(bytes.NewReader(data)), Size: size, Executable: found.executable}, err
}

func (t *tree) Readlink(ctx context.Context, name string) (string, error) {
	file, err := t.Open(ctx, name)
	if err != nil {
		return "", err
	}
	target, err := io.ReadAll(file)
	return string(target), err
}
