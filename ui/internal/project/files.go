package project

import (
	"context"
	"errors"
	"io"
	"path"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
)

// Limits on a skill's supporting files.
const (
	MaxFiles     = 500
	MaxFileShown = 12 << 20
)

// File is a supporting file of a skill.
type File struct {
	// Name is relative to the skill's folder, and Path is the backend's.
	Name, Path string
	// Describe fills these in. Kind is "" for plain text.
	Kind       string
	Size       int64
	Executable bool

	isLink bool
}

// Files lists what lies beside a SKILL.md, and reports whether it stopped at the limit.
func (s *Setup) Files(ctx context.Context, c *loader.Copy) (files []File, more bool) {
	isPackages := func(file inventory.File) bool { return path.Base(file.Name) == "node_modules" }
	found, more := inventory.Files(ctx, s.Library.Backend, c.Path, MaxFiles, func(folder inventory.File) bool {
		return folder.Link == "" && !isPackages(folder)
	})
	for _, file := range slices.DeleteFunc(found, isPackages) {
		files = append(files, File{Name: file.Name, Path: path.Join(c.Dir(), file.Name), isLink: file.Link != ""})
	}
	return files, more
}

// Describe opens each file, for its size, kind and mode.
func (s *Setup) Describe(ctx context.Context, files []File) {
	s.InParallel(len(files), func(i int) {
		file := &files[i]
		opened, err := s.Library.Backend.Open(ctx, file.Path)
		if err != nil {
			file.Kind = "unreadable"
			return
		}
		defer opened.Close()
		head, _ := io.ReadAll(io.LimitReader(opened, 1024)) // what was read will do
		file.Size, file.Executable = opened.Size, opened.Executable
		_, file.Kind = inventory.Describe(file.Name, head, file.Executable)
		if file.isLink {
			file.Kind = "link"
		}
	})
}

// Read reads a file for display.
func (s *Setup) Read(ctx context.Context, path string) ([]byte, error) {
	data, err := loader.ReadFile(ctx, s.Library.Backend, path, MaxFileShown)
	if errors.Is(err, loader.ErrTooLarge) {
		return nil, errors.New("over 12 MB, too large to show")
	}
	return data, err
}
