package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/rules"
)

// The search for files that the agent ignores is bounded for each child of a source.
const (
	maxStrayDepth      = 4
	maxSearchedFolders = 2000
	maxFoldersInSkill  = 64
	maxLooseFileBytes  = 1 << 20
)

func neverSearched(name string) bool { return name == ".git" || name == "node_modules" }

// stray says why the agent does not look somewhere.
type stray struct {
	rule       rules.Rule
	where, fix string
}

func nestedIn(skill *Skill) stray {
	return stray{rules.NestedSkill, "it lies inside the skill " + quoted(skill.Name), rules.NestedSkill.Remedy()}
}

// resemblesSkillFile takes in the names that people give it by mistake.
func resemblesSkillFile(entry Entry) bool {
	if entry.IsDir || entry.Name[0]|0x20 != 's' {
		return false
	}
	return slices.Contains([]string{"skill.md", "skills.md", "skill.md.txt", "skill.md.md", "skill.markdown", "skill.mdx", "skill.txt"},
		strings.ToLower(strings.TrimSpace(entry.Name)))
}

// standsInForSkillFile recognises pdf/README.md or pdf/pdf.md, if its frontmatter has a name and a description.
func (v *visitor) standsInForSkillFile(dir place, entry Entry) bool {
	if entry.IsDir || !strings.EqualFold(entry.Name, "README.md") && !strings.EqualFold(entry.Name, path.Base(dir.shown)+".md") {
		return false
	}
	doc := v.peek(join(dir.shown, entry.Name))
	keys := "\n" + strings.ToLower(doc.header)
	return doc.opening != "" && strings.Contains(keys, "\nname:") && strings.Contains(keys, "\ndescription:")
}

// peek reads a file that may be a skill. One that cannot be read is none.
func (v *visitor) peek(path string) Document {
	data, err := ReadFile(v.ctx, v.backend, path, maxLooseFileBytes)
	if unavailable(err) {
		v.fail(err)
	}
	return Read(data)
}

// inspectFolder checks a folder that the agent entered. If it loaded a skill there, that file is still in the buffer.
func (v *visitor) inspectFolder(dir place, entries []Entry, skill *Skill) {
	named := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
		return found
	}
	misnamed := slices.IndexFunc(entries, resemblesSkillFile)
	if skill == nil {
		if misnamed < 0 {
			misnamed = slices.IndexFunc(entries, func(entry Entry) bool { return v.standsInForSkillFile(dir, entry) })
		}
		if misnamed >= 0 {
			name := entries[misnamed].Name
			v.ignore(dir, path.Base(dir.shown), name, stray{rules.FileName,
				fmt.Sprintf("the file is named %s, and the agent opens only SKILL.md", quoted(name)), "Rename it to SKILL.md."})
		}
		return
	}
	if misnamed >= 0 && !named(path.Base(skill.Path)) {
		skill.findings = append(skill.findings, finding(rules.FileName, skill.Path, 0,
			fmt.Sprintf("the file is named %s: it loads on this disk, which ignores case, and will not on Linux", quoted(entries[misnamed].Name)),
			"Rename it to SKILL.md (in git, with git mv)."))
	}
	lintLinks(skill, v.buffer, func(relative string) bool {
		first, _, below := strings.Cut(relative, "/")
		if first != ".." && (!below || !named(first)) {
			return named(first) || first == "."
		}
		file, err := v.backend.Open(v.ctx, path.Join(dir.real, relative))
		if err == nil {
			_ = file.Close()
		}
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// strayInSource accounts for a file that lies directly in the source.
func (v *visitor) strayInSource(top place, entry Entry) {
	if !v.lint || !isMarkdown(entry.Name) {
		return
	}
	if strings.EqualFold(entry.Name, skillFile) {
		v.ignore(top, path.Base(top.real), entry.Name, stray{rules.SourceIsSkill,
			"the source is this skill's own folder, and the agent looks only in the folders below a source",
			"Use the parent as the source:\n" + path.Dir(path.Clean(top.shown))})
		return
	}
	name := strings.TrimSuffix(entry.Name, path.Ext(entry.Name))
	if doc := v.peek(join(top.shown, entry.Name)); doc.opening != "" && strings.Contains(strings.ToLower(doc.header), "description") && !isDocumentation(name, doc) {
		v.ignore(top, name, entry.Name, stray{rules.LooseFile, "the file has a skill's frontmatter but no folder of its own",
			"Move it to:\n" + join(top.shown, name+"/"+skillFile)})
	}
}

// isDocumentation recognises a page with frontmatter of its own, or one that shows a skill's as an example.
func isDocumentation(name string, doc Document) bool {
	return slices.Contains([]string{"readme", "index", "contributing", "changelog"}, strings.ToLower(name)) ||
		strings.Contains("\n"+doc.header, "\ntitle:") && !strings.Contains("\n"+doc.header, "\nname:")
}

// searchStrays looks for skills in and below a folder that the agent does not enter.
func (v *visitor) searchStrays(dir place, depth int, why stray) {
	if v.folders--; !v.lint || v.folders < 0 || depth > maxStrayDepth {
		return
	}
	entries := v.list(dir)
	// Only the exact name counts here: a docs folder may well hold a skills.md.
	if at := slices.IndexFunc(entries, func(e Entry) bool { return !e.IsDir && strings.EqualFold(e.Name, skillFile) }); at >= 0 {
		if why.where == "" {
			why.where = fmt.Sprintf("it lies %d folders below the source, and the agent looks %d down", strings.Count(dir.relative, "/")+1, v.agent.depth)
			why.fix = "Move its folder up, or add this source:\n" + parent(dir.shown)
		}
		if skill := v.ignore(dir, path.Base(dir.shown), entries[at].Name, why); skill != nil {
			why = nestedIn(skill)
		}
	}
	for _, entry := range entries {
		if entry.IsDir && !neverSearched(entry.Name) && !v.loops(dir, entry) {
			v.searchStrays(v.child(dir, entry), depth+1, why)
		}
	}
}

// ignore reads a file that the agent does not, and keeps its place as the one finding.
func (v *visitor) ignore(dir place, folder, name string, why stray) *Skill {
	skill := v.load(dir, folder, name)
	if skill == nil {
		return nil
	}
	placed := finding(why.rule, skill.Path, 0, why.where, why.fix)
	if skill.nested = why.rule == rules.NestedSkill; skill.fate == Dropped && !skill.nested {
		placed.Message += "; once found it would be dropped, because " + skill.findings[0].Message
	}
	skill.fate, skill.unjudged, skill.findings = Ignored, false, []Finding{placed}
	return skill
}
