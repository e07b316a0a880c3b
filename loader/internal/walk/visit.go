package walk

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// File is a file that was found. It is valid only until the report of it returns.
type File struct {
	// Path is as the agent prints it, Relative is from the source, and RealPath has every link resolved.
	Path, Relative, RealPath string
	// Folder is the name of the folder that holds it.
	Folder string
	// RealFolder and RealSource are the paths of that folder and of the source, with every link resolved.
	RealFolder, RealSource string
	// Content is empty where Err says why.
	Content *document.File
	Err     error
	// IsLink is true if the file itself is a link, and RealPaths if the paths are the host's own.
	IsLink, RealPaths bool
	// SideFile is the content of Search.SideFile, or nil.
	SideFile []byte
	// FolderFiles are those of Search.FolderFiles, from the source down to the file's own folder.
	FolderFiles []FolderFile
	// Namespace is that of the plugin that it lies in, under Search.Namespaces.
	Namespace string
	// Ignored says why the agent does not open the file, or is nil.
	Ignored fault.Cause
	// Beside is the rest of its folder. It is set in a thorough walk, for a file that the agent opens.
	Beside *Folder
}

// Visitor reads the children of a source, one at a time, as the agent does.
type Visitor struct {
	walk   *Walk
	ctx    context.Context
	report func(*File) string

	// Gaps are those of the child that was visited last.
	Gaps []Gap
	// pointerChecks counts down the files that may be opened to find an LFS pointer.
	pointerChecks int

	memory *Memory
	last   content
	file   File
	// depth is how far down the agent looks in this child.
	depth int
	// folderFiles are those of the folders on the way to the one that is being read.
	folderFiles []FolderFile
	sourceFiles *[]FolderFile
	// budget counts down the folders that one child may cost.
	budget int
	// openable counts down those in which the agent itself looks.
	openable int
	// namespaces are those of the folders above skills, as far as they are known.
	namespaces map[string]string
	entered    []string
	failure    error
}

// Visit reports the files in one child, and returns the folders below it that the agent looks in.
// After an error, which is a failure of our own access, what was reported is not the whole of the child.
func (v *Visitor) Visit(entry storage.Entry) (folders []string, err error) {
	w := v.walk
	v.budget, v.openable = maxSearchedFolders, maxEnteredFolders
	v.entered, v.failure, v.Gaps, v.pointerChecks = nil, nil, nil, maxPointerChecks
	v.depth, v.folderFiles = w.Search.Depth, v.filesOfSource()
	if entry.Name == w.Search.Deeper.Child {
		v.depth = w.Search.Deeper.Depth
	}
	at := w.child(w.top, entry)
	switch {
	case w.Search.Commands != NoCommands:
		v.command(w.top, entry)
	case w.isSkillFile(entry) && w.Search.OwnFile != OwnFileIgnored:
		if file := v.open(w.top, path.Base(w.top.real), entry.Name); file != nil {
			v.addContext(file, w.top, nil)
			v.report(file)
		}
	case entry.Link != nil && entry.Link.Err != nil:
		v.brokenLink(at, entry)
	case w.isLoose(entry, LooseInSource) && !w.Alone:
		v.loose(w.top, entry)
	case !entry.IsDir:
		v.strayInSource(entry)
	case w.Alone:
		v.searchStrays(at, 1, fault.BesideOwnFile{})
	default:
		v.enter(at, entry.Name, 1)
	}
	return v.entered, v.failure
}

// failed keeps the first failure of our own access.
func (v *Visitor) failed(err error) bool {
	if !storage.Unavailable(err) {
		return false
	}
	if v.failure == nil {
		v.failure = err
	}
	return true
}

// enter looks at a folder that is within the agent's depth.
func (v *Visitor) enter(dir place, name string, depth int) {
	search := &v.walk.Search
	if v.failure != nil || slices.Contains(search.Reserved, name) {
		return
	}
	if search.Skips != nil && search.Skips(name) {
		if !neverSearched(name) {
			v.searchStrays(dir, 1, fault.SkippedFolder{Name: name})
		}
		return
	}
	if depth > 1 {
		v.entered = append(v.entered, dir.shown)
	}

	above := v.folderFiles
	v.folderFiles = append(slices.Clip(above), v.filesOf(dir)...)
	defer func() { v.folderFiles = above }()

	file := v.openSkill(dir)
	var entries []storage.Entry
	holdsPackages := file == nil && neverSearched(name) && v.depth == 1
	goesOn := depth < v.depth && (file == nil || !search.StopsAtSkill)
	if goesOn || v.walk.Thorough && !holdsPackages {
		entries = v.list(dir)
	}
	if file != nil {
		v.addContext(file, dir, entries)
	}
	var nested fault.Cause
	switch {
	case file != nil && v.walk.Thorough:
		file.Beside = &Folder{visitor: v, dir: dir, entries: entries}
		nested = fault.Nested{Within: v.report(file)}
		v.notePointers(dir, entries)
	case file != nil:
		v.report(file)
	case v.walk.Thorough && len(entries) == 0 && !holdsPackages:
		v.noteEmpty(dir)
	case v.walk.Thorough:
		v.searchMisnamed(dir, entries)
	}
	for _, entry := range entries {
		switch {
		case file == nil && v.walk.isLoose(entry, LooseInFolders):
			v.loose(dir, entry)
		case !entry.IsDir || loops(dir, entry):
		case !goesOn, file != nil && slices.Contains(search.SkipsInSkill, entry.Name):
			v.searchBelow(v.walk.child(dir, entry), entry.Name, nested)
		case v.mayEnter():
			v.enter(v.walk.child(dir, entry), entry.Name, depth+1)
		}
	}
}

// maxEnteredFolders bounds one child of a source, for an agent that looks at any depth.
const maxEnteredFolders = 20_000

// mayEnter counts one more folder, and reports whether the walk may go on. Past the limit it marks the source as
// incomplete, because the agent may find skills that we did not reach.
func (v *Visitor) mayEnter() bool {
	v.openable--
	if v.openable < 0 && v.failure == nil {
		v.failure = fmt.Errorf("one of its children has more than %d folders", maxEnteredFolders)
	}
	return v.failure == nil
}

// searchBelow looks where the agent does not. Nested is set if that is inside a skill's folder.
func (v *Visitor) searchBelow(below place, name string, nested fault.Cause) {
	switch {
	case neverSearched(name):
	case nested != nil:
		v.budget = min(v.budget, maxFoldersInSkill)
		v.searchStrays(below, 1, nested)
	default:
		v.searchStrays(below, 1, nil)
	}
}

// loops reports a link back to a folder above it.
func loops(dir place, entry storage.Entry) bool {
	return entry.Link != nil && strings.HasPrefix(storage.Join(dir.real, ""), storage.Join(entry.Link.Target, ""))
}

func (v *Visitor) openSkill(dir place) *File {
	for _, name := range v.walk.Search.FileNames {
		if file := v.open(dir, path.Base(dir.shown), name); file != nil {
			return file
		}
	}
	return nil
}

// start resets the visitor's one File.
func (v *Visitor) start(dir place, folder, name string) *File {
	at := v.walk.child(dir, storage.Entry{Name: name})
	v.file = File{
		Path: at.shown, Relative: at.relative, RealPath: at.real,
		Folder: folder, RealPaths: v.walk.location.RealPaths,
		RealFolder: dir.real, RealSource: v.walk.top.real, FolderFiles: v.folderFiles,
	}
	return &v.file
}

// open reads a file. It returns nil if there is no such file.
func (v *Visitor) open(dir place, folder, name string) *File {
	file := v.start(dir, folder, name)
	read := v.read(file.Path, file.RealPath)
	file.Content, file.Err = &read.File, read.err
	if read.target != "" {
		file.RealPath, file.IsLink = read.target, true
	}
	if v.failed(file.Err) || storage.Absent(file.Err) {
		return nil
	}
	return file
}

// addContext reads what else the agent takes into account. The folder's entries, if known, spare some looking.
func (v *Visitor) addContext(file *File, dir place, entries []storage.Entry) {
	file.Namespace = v.namespace(dir.real, entries)
	if side := v.walk.Search.SideFile; side != "" && file.Err == nil && mayHold(entries, side) {
		file.SideFile = v.readSideFile(storage.Join(dir.shown, side))
	}
}

func mayHold(entries []storage.Entry, relative string) bool {
	first, _, _ := strings.Cut(relative, "/")
	return entries == nil || slices.ContainsFunc(entries, func(e storage.Entry) bool { return e.Name == first })
}

func (v *Visitor) readSideFile(name string) []byte {
	const limit = 1 << 20
	data, err := storage.ReadFile(v.ctx, v.walk.Store, name, limit)
	if v.failed(err) || err != nil {
		return nil
	}
	v.entered = append(v.entered, storage.Parent(name))
	return data
}
