package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Subagent is a helper that a file defines. It has the agent's skills, less those that its definition takes away.
type Subagent struct {
	Name string
	Place
	// Configured resolves its listing, where that differs from the agent's own. It may be nil.
	Configured Agent
	// NoListing is set where it gets no listing at all. Withholds, if set, gives the restriction of one skill.
	NoListing fault.Restriction
	Withholds func(*Skill) fault.Restriction
	// Preloads names the skills whose bodies are in its first request. With PreloadsAny, even hidden ones are.
	Preloads    []Setting[string]
	PreloadsAny bool
}

// Restriction is what becomes of a skill in the sub-agent's listing, or nil if it is whole.
func (s *Subagent) Restriction(skill *Skill) *fault.Restriction {
	if r := skill.Judged; r != nil && r.Outcome == fault.Hidden && !r.MainOnly {
		return r
	}
	if s.NoListing.Outcome != "" {
		return &s.NoListing
	}
	if s.Withholds != nil {
		if r := s.Withholds(skill); r.Outcome != "" {
			return &r
		}
	}
	if r := skill.Judged; r != nil && !r.MainOnly {
		return r
	}
	return nil
}

// AddSubagent keeps the first of each name.
func (h *Host) AddSubagent(subagent Subagent) {
	if !slices.ContainsFunc(h.Subagents, func(known Subagent) bool { return known.Name == subagent.Name }) {
		subagent.Path = filepath.ToSlash(subagent.Path)
		h.Subagents = append(h.Subagents, subagent)
	}
}

// FilesBelow lists the files with an ending in a folder and in those below it, as paths from there.
func (h *Host) FilesBelow(dir, ending string) (found []string) {
	const mostFolders = 200
	for queue, visited := []string{""}, 0; visited < len(queue); visited++ {
		if visited == mostFolders {
			h.Skip("the sub-agents in the further folders of " + dir)
			break
		}
		for _, entry := range h.List(filepath.Join(dir, queue[visited])) {
			relative := strings.TrimPrefix(queue[visited]+"/"+entry.Name, "/")
			if entry.IsDir && !walk.IsHidden(entry.Name) {
				queue = append(queue, relative)
			} else if strings.HasSuffix(entry.Name, ending) {
				found = append(found, relative)
			}
		}
	}
	return found
}

// Definition is the frontmatter of a sub-agent's Markdown file.
type Definition struct {
	// Value is nil for a file that has none.
	*header.Value
	// Path is the file's, and Stem that path from its folder of definitions, without ".md".
	Path, Stem string

	firstLine int
}

// Definitions reads the Markdown files in a folder and below it. The usual mistakes in YAML are mended first, as the
// agents do.
func (h *Host) Definitions(dir string) (all []Definition) {
	for _, relative := range h.FilesBelow(dir, ".md") {
		all = append(all, h.Definition(filepath.Join(dir, relative), strings.TrimSuffix(relative, ".md")))
	}
	return all
}

// Definition reads one such file.
func (h *Host) Definition(path, stem string) Definition {
	text, _ := h.ReadText(path)
	doc, dialect := document.Read([]byte(text)), header.Standard()
	d := Definition{Value: dialect.Mapping(doc.Header), Path: path, Stem: stem, firstLine: doc.HeaderLine}
	if d.Value == nil && strings.TrimSpace(doc.Header) != "" {
		mended, _ := dialect.Mend(doc.Header)
		d.Value = dialect.Mapping(mended)
		if d.Value == nil {
			h.Skip("the sub-agent in " + path + ", whose frontmatter is not valid YAML")
		}
	}
	return d
}

// At is the place of one of the definition's values.
func (d Definition) At(value *header.Value) Place {
	return Place{Path: d.Path, Line: d.firstLine + max(value.Line, 1) - 1}
}

// Text is a key's value if that is text, and otherwise "".
func (d Definition) Text(key string) string {
	if value := d.Get(key); value != nil && value.Kind == header.String {
		return strings.TrimSpace(value.Text)
	}
	return ""
}

// Words reads a key as a list, or as text with commas or spaces between the items.
func (d Definition) Words(key string) (words []Setting[string]) {
	value := d.Get(key)
	if value == nil {
		return nil
	}
	for _, item := range append(slices.Clip(value.Items), value) {
		if item.Kind != header.String {
			continue
		}
		for word := range strings.FieldsFuncSeq(item.Text, func(r rune) bool { return r == ',' || r == ' ' }) {
			words = append(words, Setting[string]{word, d.At(item)})
		}
	}
	return words
}

// Lacks returns the restriction for a sub-agent whose "tools" key leaves out the given tool. A definition without that
// key has every tool, and gets no restriction.
func (d Definition) Lacks(tool string) fault.Restriction {
	field := d.Field("tools")
	isIt := func(word Setting[string]) bool { return word.Value == "*" || NamesTool(word.Value, tool) }
	if field == nil || slices.ContainsFunc(d.Words("tools"), isIt) {
		return fault.Restriction{}
	}
	return d.At(field.Key).Hides("its tools lack "+tool+", so it gets no listing", "Add "+tool+" to its tools.")
}

// NamesTool reports whether a word is a tool's name, with or without a pattern in brackets.
func NamesTool(word, tool string) bool { return word == tool || strings.HasPrefix(word, tool+"(") }
