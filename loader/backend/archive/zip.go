// Package archive serves a zip file as a loader.Backend. It reads the file in place, and unpacks nothing.
package archive

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/folder"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

const (
	// MaxBytes is the size of the largest archive.
	MaxBytes = 1 << 30
	// MaxDepth is the most folders that an entry may lie in.
	MaxDepth         = 64
	maxUnpackedBytes = 2 << 30
	maxEntries       = 200_000
	maxNodes         = 2 * maxEntries
	maxNameBytes     = 4096
	// top is where the entries appear. It is not "/", so that a link which climbs out leaves the root.
	top = "/archive"
)

// Zip is an open zip file. As a backend, it serves the entries under virtual paths.
type Zip struct {
	loader.Backend
	// Refused has the names that are not served, since they lead out of the archive.
	// TooDeep has those that are past MaxDepth.
	Refused, TooDeep []string
	// Hidden has the files that unpacking may write, and that are not served: another entry has the same name, or
	// the file lies among macOS's metadata and is none.
	Hidden []string
}

// ReadZip reads the table of entries. The file must stay open for as long as the result is used.
func ReadZip(file io.ReaderAt, size int64) (*Zip, error) {
	if size > MaxBytes {
		return nil, fmt.Errorf("the archive is over the limit of %d MB", MaxBytes>>20)
	}
	reader, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	if err := withinLimits(reader.File); err != nil {
		return nil, err
	}
	root := &node{children: map[string]*node{}}
	opened := &Zip{Backend: &folder.Backend{Tree: root, Root: top, Virtual: true}}
	nodes := 0
	var accepted []*zip.File
	for _, file := range reader.File {
		switch name := nameOf(file); {
		case strings.Count(name, "/") > MaxDepth && !leaves.MatchString(name):
			opened.TooDeep = append(opened.TooDeep, file.Name)
		case leaves.MatchString(name) || len(name) > maxNameBytes:
			opened.Refused = append(opened.Refused, file.Name)
		case strings.HasPrefix(name, "__MACOSX/"):
			if !strings.HasSuffix(name, "/") && !strings.HasPrefix(path.Base(name), "._") {
				opened.Hidden = append(opened.Hidden, file.Name)
			}
		default:
			accepted = append(accepted, file)
			nodes += root.add(path.Join(top, name), file, strings.HasSuffix(name, "/"))
		}
		// A few bytes of a name can imply a folder, which costs far more.
		if nodes > maxNodes {
			return nil, fmt.Errorf("the archive has more than the limit of %d files and folders", maxNodes)
		}
	}
	root.add(top, nil, true)
	for _, file := range accepted {
		if name := nameOf(file); !strings.HasSuffix(name, "/") && !root.serves(path.Join(top, name), file) {
			opened.Hidden = append(opened.Hidden, file.Name)
		}
	}
	return opened, nil
}

// nameOf mends the backslashes that some tools on Windows write, which the format forbids.
func nameOf(file *zip.File) string { return strings.ReplaceAll(file.Name, `\`, "/") }

var leaves = regexp.MustCompile(`^/|^[A-Za-z]:|(^|/)\.\.(/|$)|\x00`)

// withinLimits can trust the stated sizes, since the reader fails on an entry that outgrows its own.
func withinLimits(files []*zip.File) error {
	if len(files) > maxEntries {
		return fmt.Errorf("the archive has %d entries, over the limit of %d", len(files), maxEntries)
	}
	var unpacked uint64
	for _, file := range files {
		unpacked += min(file.UncompressedSize64, maxUnpackedBytes+1)
		if unpacked > maxUnpackedBytes {
			return fmt.Errorf("the archive unpacks to more than the limit of %d MB", maxUnpackedBytes>>20)
		}
	}
	return nil
}

// node is a folder.Tree. It is a folder if it has a map of children.
type node struct {
	file     *zip.File
	children map[string]*node
}

// add lets a later entry replace an earlier one of its name, as unpacking would. It counts the new nodes.
func (n *node) add(name string, file *zip.File, isFolder bool) (added int) {
	for _, part := range storage.Segments(name) {
		if n.children == nil {
			n.children = map[string]*node{}
		}
		if n.children[part] == nil {
			n.children[part] = &node{}
			added++
		}
		n = n.children[part]
	}
	n.file = file
	if isFolder && n.children == nil {
		n.children = map[string]*node{}
	}
	return added
}

// serves reports whether opening a name gives this entry.
func (n *node) serves(name string, file *zip.File) bool {
	found, err := n.find(name)
	return err == nil && found.children == nil && found.file == file
}

// ReadDirDirect and OpenDirect find a path in one walk. Only a path with a link in it is resolved part by part.
func (n *node) ReadDirDirect(name string) ([]loader.Entry, error) {
	if found, err := n.direct(name); err != nil || found.children == nil {
		return nil, cmp.Or(err, folder.ErrIndirect)
	}
	return n.ReadDir(context.Background(), name)
}

func (n *node) OpenDirect(name string) (loader.File, error) {
	if found, err := n.direct(name); err != nil || found.children != nil {
		return loader.File{}, cmp.Or(err, folder.ErrIndirect)
	}
	return n.Open(context.Background(), name)
}

func (n *node) direct(name string) (*node, error) {
	for _, part := range storage.Segments(name) {
		n = n.children[part]
		if n == nil {
			return nil, fs.ErrNotExist
		} else if n.mode() == fs.ModeSymlink {
			return nil, folder.ErrIndirect
		}
	}
	return n, nil
}

func (n *node) find(name string) (*node, error) {
	for _, part := range storage.Segments(name) {
		n = n.children[part]
		if n == nil {
			return nil, fs.ErrNotExist
		}
	}
	return n, nil
}

func (n *node) mode() fs.FileMode {
	if n.children != nil {
		return fs.ModeDir
	}
	return n.file.Mode() & fs.ModeSymlink
}

func (n *node) Stat(_ context.Context, name string) (fs.FileMode, error) {
	found, err := n.find(name)
	if err != nil {
		return 0, err
	}
	return found.mode(), nil
}

func (n *node) ReadDir(_ context.Context, name string) (entries []loader.Entry, err error) {
	found, err := n.find(name)
	if err != nil {
		return nil, err
	}
	for _, child := range slices.Sorted(maps.Keys(found.children)) {
		entries = append(entries, folder.Entry(child, found.children[child].mode()))
	}
	return entries, nil
}

func (n *node) Readlink(ctx context.Context, name string) (string, error) {
	file, err := n.Open(ctx, name)
	if err != nil {
		return "", err
	}
	target, err := file.ReadAll(nil, maxNameBytes)
	return string(target), err
}

func (n *node) Open(_ context.Context, name string) (loader.File, error) {
	found, err := n.find(name)
	if err != nil {
		return loader.File{}, err
	}
	const encrypted = 0x1
	if found.file.Flags&encrypted != 0 {
		return loader.File{}, fmt.Errorf("%w: %s is encrypted", storage.ErrDamaged, found.file.Name)
	}
	content, err := found.file.Open()
	if err != nil {
		return loader.File{}, fmt.Errorf("%w: %s: %w", storage.ErrDamaged, found.file.Name, err)
	}
	size := int64(found.file.UncompressedSize64)
	return loader.File{
		ReadCloser: &checked{content, found.file.Name, size}, Size: size, Executable: found.file.Mode()&0o100 != 0,
	}, nil
}

// checked reads on past an entry's last byte, since only that verifies its checksum.
type checked struct {
	io.ReadCloser
	name string
	left int64
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.left -= int64(n)
	if c.left == 0 && err == nil {
		_, err = c.ReadCloser.Read(make([]byte, 1))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, fmt.Errorf("%w: %s: %s", storage.ErrDamaged, c.name, err.Error())
	}
	return n, err
}

// Locate implements loader.Locator.
func (*Zip) Locate(string) loader.Location { return loader.Location{Packed: true} }
