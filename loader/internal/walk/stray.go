package walk

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// The search for files that the agent ignores is bounded for each child of a source.
const (
	maxStrayDepth      = 4
	maxSearchedFolders = 2000
	maxFoldersInSkill  = 64
	maxPointerChecks   = 8
	maxLooseFileBytes  = 1 << 20
)

func neverSearched(name string) bool { return name == ".git" || name == "node_modules" }

// ignore reports a file that the agent does not open.
func (v *Visitor) ignore(dir place, folder, fileName string, why fault.Cause) (name string, found bool) {
	file := v.open(dir, folder, fileName)
	if file == nil {
		return "", false
	}
	file.Ignored = why
	return v.report(file), true
}

// searchStrays looks for skills in and below a folder that the agent does not enter. Why is the cause to report for
// them; if it is nil, they are reported as too deep.
func (v *Visitor) searchStrays(dir place, depth int, why fault.Cause) {
	v.budget--
	if !v.walk.Thorough || v.budget < 0 || depth > maxStrayDepth || v.failure != nil {
		return
	}
	entries := v.list(dir)
	if _, inSkill := why.(fault.Nested); inSkill {
		v.notePointers(dir, entries)
	} else if len(entries) == 0 {
		v.noteEmpty(dir)
	}
	// Only the exact name counts here: a docs folder may well hold a skills.md.
	at := slices.IndexFunc(entries, func(e storage.Entry) bool {
		return !e.IsDir && strings.EqualFold(e.Name, SkillFile)
	})
	if at >= 0 {
		if why == nil {
			why = fault.TooDeep{
				Depth:  strings.Count(dir.relative, "/") + 1,
				Limit:  v.depth,
				Parent: storage.Parent(dir.shown),
			}
		}
		if name, found := v.ignore(dir, path.Base(dir.shown), entries[at].Name, why); found {
			why = fault.Nested{Within: name}
		}
	}
	for _, entry := range entries {
		if entry.IsDir && !neverSearched(entry.Name) && !loops(dir, entry) {
			v.searchStrays(v.walk.child(dir, entry), depth+1, why)
		}
	}
}

// searchMisnamed looks at a folder in which the agent found no skill.
func (v *Visitor) searchMisnamed(dir place, entries []storage.Entry) {
	at := slices.IndexFunc(entries, resemblesSkillFile)
	if at < 0 {
		at = slices.IndexFunc(entries, func(entry storage.Entry) bool { return v.standsInForSkillFile(dir, entry) })
	}
	if at >= 0 {
		name := entries[at].Name
		v.ignore(dir, path.Base(dir.shown), name, fault.Misnamed{Name: name})
	}
}

var mistakenNames = []string{
	"skill.md", "skills.md", "skill.md.txt", "skill.md.md", "skill.markdown", "skill.mdx", "skill.txt",
}

func resemblesSkillFile(entry storage.Entry) bool {
	if entry.IsDir || entry.Name[0]|0x20 != 's' {
		return false
	}
	return slices.Contains(mistakenNames, strings.ToLower(strings.TrimSpace(entry.Name)))
}

// standsInForSkillFile recognises pdf/README.md or pdf/pdf.md, if its frontmatter has a name and a description.
func (v *Visitor) standsInForSkillFile(dir place, entry storage.Entry) bool {
	likely := strings.EqualFold(entry.Name, "README.md") || strings.EqualFold(entry.Name, path.Base(dir.shown)+".md")
	if entry.IsDir || !likely {
		return false
	}
	doc := v.peek(storage.Join(dir.shown, entry.Name))
	keys := "\n" + strings.ToLower(doc.Header)
	return doc.Opening != "" && strings.Contains(keys, "\nname:") && strings.Contains(keys, "\ndescription:")
}

// peek reads a file that may be a skill. One that cannot be read is none.
func (v *Visitor) peek(path string) document.Document {
	data, err := storage.ReadFile(v.ctx, v.walk.Store, path, maxLooseFileBytes)
	v.failed(err)
	return document.Read(data)
}

// strayInSource accounts for a file that lies directly in the source.
func (v *Visitor) strayInSource(entry storage.Entry) {
	top := v.walk.top
	if !v.walk.Thorough {
		return
	}
	if isArchive(entry.Name) {
		v.notePacked(v.walk.child(top, entry))
		return
	}
	if !isMarkdown(entry.Name) {
		v.noteLinkAsText(v.walk.child(top, entry))
		return
	}
	if strings.EqualFold(entry.Name, SkillFile) {
		v.ignore(top, path.Base(top.real), entry.Name, fault.SourceIsSkill{Parent: path.Dir(path.Clean(top.shown))})
		return
	}
	name := strings.TrimSuffix(entry.Name, path.Ext(entry.Name))
	doc := v.peek(storage.Join(top.shown, entry.Name))
	describes := doc.Opening != "" && strings.Contains(strings.ToLower(doc.Header), "description")
	if describes && !isDocumentation(name, doc) {
		v.ignore(top, name, entry.Name, fault.Loose{Proper: storage.Join(top.shown, name+"/"+SkillFile)})
	}
}

// isDocumentation recognises a page with frontmatter of its own, or one that shows a skill's as an example.
func isDocumentation(name string, doc document.Document) bool {
	keys := "\n" + doc.Header
	isPage := slices.Contains([]string{"readme", "index"}, strings.ToLower(name))
	if strings.Contains(keys, "\nname:") {
		return isPage && doc.HeaderLine > 2
	}
	return isPage || strings.Contains(keys, "\ntitle:")
}

// brokenLink accounts for a child of the source that may have been meant as a skill's folder.
func (v *Visitor) brokenLink(at place, entry storage.Entry) {
	err := entry.Link.Err
	if v.failed(err) || !v.walk.Thorough {
		return
	}
	if !entry.IsDir && (looksLikeFile(entry.Name) || errors.Is(err, storage.ErrOutsideRoot)) {
		return
	}
	file := v.start(at, entry.Name, SkillFile)
	file.Content, file.Err = &document.File{}, err
	file.Ignored = fault.BrokenLink{Name: entry.Name, Path: at.shown, Target: entry.Link.Target, Err: err}
	v.report(file)
}

// looksLikeFile takes in an editor's lock, and a name with an extension.
func looksLikeFile(name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	isWord := extension != "" && !strings.ContainsFunc(extension, func(r rune) bool { return !unicode.IsLetter(r) })
	return isWord || strings.HasPrefix(name, ".#")
}
