// Package walk finds the files of a source: those that an agent opens, and
// those that it passes over although they look like skills. It judges none.
package walk

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// SkillFile is the name that the specification gives a skill's file.
const SkillFile = "SKILL.md"

// Search is where an agent looks within a source. The zero value looks for SKILL.md in the source's children.
type Search struct {
	// Depth is how many folders down it looks; 0 means 1.
	Depth int
	// Deeper is a child of the source in which it looks further than Depth.
	Deeper  Deeper
	OwnFile OwnFile
	Loose   Loose
	// FileNames are tried in order, in place of SKILL.md.
	FileNames []string
	// Skips reports a folder that the agent never enters. Skills in it are reported as ignored.
	Skips func(name string) bool
	// SkipsInSkill are folders that it does not enter where they lie beside a skill's file.
	SkipsInSkill []string
	// Reserved folders are the agent's own, and are left alone.
	Reserved []string
	// Order makes the comparison of a source's children; nil is by code point.
	Order func() func(a, b string) int
	Paths PathStyle
	// SideFile is a file in a skill's folder that the agent reads too.
	SideFile string
	// FolderFiles are the names of files that it reads in each folder on the way to a skill, such as .gitignore.
	FolderFiles []string
	// StopsAtSkill does not look for more skills inside a skill's folder.
	StopsAtSkill bool
	// Only, if set, is the one child of the source that counts.
	Only       string
	Commands   Commands
	Namespaces *Namespaces
}

// Deeper is a child of a source with a Search.Depth of its own.
type Deeper struct {
	Child string
	Depth int
}

// AnyDepth is a Search.Depth for an agent that has no limit.
const AnyDepth = 100

// OwnFile is what a SKILL.md directly in a source means.
type OwnFile uint8

const (
	// OwnFileIgnored is no skill.
	OwnFileIgnored OwnFile = iota
	// OwnFileAlone is the source's only skill.
	OwnFileAlone
	// OwnFileToo is a skill beside those of the folders.
	OwnFileToo
)

// PathStyle is how an agent prints the path of a skill.
type PathStyle uint8

const (
	// AsListed is the backend's path: resolved below a root, as typed when real and absolute.
	AsListed PathStyle = iota
	// AsTyped starts with the source as it was given.
	AsTyped
	// Cleaned is absolute where paths are real, and keeps links.
	Cleaned
	// Resolved follows the links to folders.
	Resolved
	// SourceResolved follows the links that lead to the source, and keeps those below it.
	SourceResolved
)

// IsHidden is a Search.Skips.
func IsHidden(name string) bool { return strings.HasPrefix(name, ".") }

// LocaleOrder is a Search.Order: JavaScript's localeCompare in English.
func LocaleOrder() func(a, b string) int { return chars.LocaleCompare() }

// LocaleOrderOfNames is LocaleOrder for an agent that compares the children's names, and not their paths.
func LocaleOrderOfNames() func(a, b string) int {
	compare := chars.LocaleCompare()
	return func(a, b string) int { return compare(path.Base(a), path.Base(b)) }
}

// Source is one source under one agent's search.
type Source struct {
	Store  storage.Store
	Path   string
	Search Search
	// Thorough also looks where the agent does not, and at what lies beside each skill.
	Thorough bool
}

// Walk is a source whose children are known. Each can be visited on its own, from any goroutine.
type Walk struct {
	Source
	// Children may hold skills, and are in the agent's order.
	Children []storage.Entry
	// OwnFile is a SKILL.md directly in the source. Alone is true if it hides the other children.
	OwnFile *storage.Entry
	Alone   bool

	location storage.Location
	top      place
}

// place is a file or folder by its three paths.
type place struct {
	// shown is how the agent prints it, relative is from the source, and real has every link resolved.
	shown, relative, real string
}

// Begin arranges a listing of the source.
func (s Source) Begin(dir storage.Dir) *Walk {
	s.Search.Depth = max(s.Search.Depth, 1)
	if s.Search.FileNames == nil {
		s.Search.FileNames = []string{SkillFile}
	}
	w := &Walk{Source: s, location: s.Store.Locate(s.Path)}
	w.top = w.topOf(dir)
	if s.Search.Only != "" {
		isOther := func(entry storage.Entry) bool { return entry.Name != s.Search.Only }
		dir.Entries = slices.DeleteFunc(slices.Clone(dir.Entries), isOther)
	}
	if s.Search.Commands != NoCommands {
		dir.Entries = w.commandsAmong(dir.Entries)
	}
	if at := slices.IndexFunc(dir.Entries, w.isSkillFile); at >= 0 {
		w.OwnFile = new(dir.Entries[at])
	}
	w.Alone = s.Search.OwnFile == OwnFileAlone && w.OwnFile != nil
	w.Children = w.arrange(dir.Entries)
	return w
}

func (w *Walk) topOf(dir storage.Dir) place {
	top := place{shown: dir.Path, real: cmp.Or(dir.Real, dir.Path)}
	switch style := w.Search.Paths; {
	case style == AsTyped:
		top.shown = w.Path
	case style == Cleaned && w.location.RealPaths:
		top.shown = storage.Clean(filepath.ToSlash(w.location.Host))
	case style == Cleaned:
		top.shown = storage.Clean(dir.Path)
	case style == Resolved, style == SourceResolved:
		top.shown = top.real
	}
	return top
}

func (w *Walk) arrange(entries []storage.Entry) []storage.Entry {
	type keyed struct {
		key   string
		entry *storage.Entry
	}
	candidates := make([]keyed, 0, len(entries))
	for i, entry := range entries {
		if w.mayHoldSkill(entry) {
			candidates = append(candidates, keyed{key: w.child(w.top, entry).shown + "/", entry: &entries[i]})
		}
	}
	compare := strings.Compare
	if w.Search.Order != nil {
		compare = w.Search.Order()
	}
	slices.SortFunc(candidates, func(a, b keyed) int {
		if order := compare(a.key, b.key); order != 0 {
			return order
		}
		return strings.Compare(a.entry.Name, b.entry.Name)
	})
	children := make([]storage.Entry, len(candidates))
	for i, candidate := range candidates {
		children[i] = *candidate.entry
	}
	return children
}

func (w *Walk) mayHoldSkill(entry storage.Entry) bool {
	switch {
	case w.isSkillFile(entry), w.Search.Commands != NoCommands:
		return true
	case w.Alone && !w.Thorough:
		return false
	}
	return entry.IsDir || entry.Link != nil || w.isLoose(entry, LooseInSource) ||
		w.Thorough && (isMarkdown(entry.Name) || isArchive(entry.Name) || mayBeLink(entry.Name))
}

// mayBeLink reports whether a plain file has a name that a skill's folder could have. Git may have checked out a link
// to such a folder as a text file.
func mayBeLink(name string) bool { return !IsHidden(name) && !looksLikeFile(name) }

func (w *Walk) isSkillFile(entry storage.Entry) bool {
	return !entry.IsDir && slices.Contains(w.Search.FileNames, entry.Name)
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func (w *Walk) child(of place, entry storage.Entry) place {
	p := place{shown: storage.Join(of.shown, entry.Name), relative: entry.Name}
	if of.relative != "" {
		p.relative = of.relative + "/" + entry.Name
	}
	p.real = p.shown
	if of.real != of.shown {
		p.real = storage.Join(of.real, entry.Name)
	}
	if entry.Link == nil || entry.Link.Err != nil {
		return p
	}
	p.real = entry.Link.Target
	showsTarget := w.Search.Paths == Resolved || w.Search.Paths == AsListed && !w.location.RealPaths
	if entry.IsDir && showsTarget {
		p.shown = p.real
	}
	return p
}

// Visitor returns a visitor for one goroutine, which passes each file that it finds to report.
// Report returns the skill's name, by which the skills inside its folder are explained.
func (w *Walk) Visitor(ctx context.Context, memory *Memory, report func(*File) string) *Visitor {
	return &Visitor{walk: w, ctx: ctx, memory: memory, report: report, namespaces: map[string]string{}}
}
