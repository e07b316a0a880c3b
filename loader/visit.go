package loader

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/skillscope/skillscope/loader/rules"
)

// visitor reads the children of a source, one at a time, as the agent does.
type visitor struct {
	*scan
	buffer []byte
	found  []*Skill
	// folders counts down what one child may cost.
	folders int
}

func (v *visitor) visit(entry Entry) []*Skill {
	v.found, v.folders = nil, maxSearchedFolders
	top := v.top()
	at := v.child(top, entry)
	switch {
	case v.isOwnFile(entry) && v.agent.ownFile != ownFileIgnored:
		v.load(top, path.Base(top.real), entry.Name)
	case entry.Link != nil && entry.Link.Err != nil:
		v.brokenLink(at, entry)
	case !entry.IsDir:
		v.strayInSource(top, entry)
	case v.layer.alone:
		v.searchStrays(at, 1, stray{rule: rules.SourceIsSkill, where: "the source has a SKILL.md of its own, so the agent does not look at its folders",
			fix: "Remove that file, or move it into a folder."})
	default:
		v.enter(at, entry.Name, 1)
	}
	return v.found
}

// enter looks at a folder that is within the agent's depth.
func (v *visitor) enter(dir place, name string, depth int) {
	if v.agent.skipsHidden && strings.HasPrefix(name, ".") || v.agent.skips != nil && v.agent.skips(name) {
		if !neverSearched(name) && name != ".system" {
			v.searchStrays(dir, 1, stray{rule: rules.TooDeep, where: "the agent skips a folder named " + quoted(name), fix: "Rename that folder."})
		}
		return
	}
	var skill *Skill
	for _, file := range v.agent.fileNames {
		if skill = v.load(dir, path.Base(dir.shown), file); skill != nil {
			break
		}
	}
	if !v.lint && depth >= v.agent.depth || skill == nil && neverSearched(name) && v.agent.depth == 1 {
		return
	}
	entries := v.list(dir)
	if v.lint {
		v.inspectFolder(dir, entries, skill)
	}
	for _, entry := range entries {
		switch below := v.child(dir, entry); {
		case !entry.IsDir || v.loops(dir, entry):
		case depth < v.agent.depth:
			if v.folders--; v.folders > 0 {
				v.enter(below, entry.Name, depth+1)
			}
		case neverSearched(entry.Name):
		case skill != nil:
			v.folders = min(v.folders, maxFoldersInSkill)
			v.searchStrays(below, 1, nestedIn(skill))
		default:
			v.searchStrays(below, 1, stray{rule: rules.TooDeep})
		}
	}
}

// loops reports a link back to a folder above it.
func (v *visitor) loops(dir place, entry Entry) bool {
	return entry.Link != nil && strings.HasPrefix(join(dir.real, ""), join(entry.Link.Target, ""))
}

func (v *visitor) list(dir place) []Entry {
	listed, err := v.backend.List(v.ctx, dir.shown)
	if unavailable(err) {
		v.fail(err)
	}
	slices.SortFunc(listed.Entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return listed.Entries
}

func (v *visitor) newSkill(dir place, folder, file string) *Skill {
	at := v.child(dir, Entry{Name: file})
	return &Skill{Path: at.shown, Relative: at.relative, real: at.real, folder: folder, fate: Active}
}

func (v *visitor) keep(skill *Skill) *Skill {
	if skill.Name == "" && skill.fate != Active {
		skill.Name = skill.folder
	}
	skill.folded = fold(skill.Name)
	v.found = append(v.found, skill)
	return skill
}

func fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf || unicode.IsUpper(r) }) {
		return name
	}
	return cases.Fold().String(norm.NFKC.String(name))
}

// load judges one file, whose bytes stay in the buffer. It returns nil if there is no such file.
func (v *visitor) load(dir place, folder, name string) *Skill {
	skill := v.newSkill(dir, folder, name)
	file, err := v.read(skill.Path)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) { // an editor has just truncated it
		file, err = v.read(skill.Path)
	}
	if file.Target != "" {
		skill.real = file.Target
	}
	switch {
	case unavailable(err):
		v.fail(err)
		return nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, ErrNotFolder):
		return nil
	case file.Target != "" && v.agent.refusesFileLinks && v.location.RealPaths:
		if err == nil {
			judge(v.agent, skill, v.buffer, v.lint)
		}
		v.refuse(skill, v.linkRule(), "SKILL.md is a link, which the agent refuses when paths are real",
			"Replace the link with a copy, or link the whole folder instead.")
	case err != nil:
		v.explainFile(skill, err)
	default:
		judge(v.agent, skill, v.buffer, v.lint)
		v.readSideFile(dir, skill)
	}
	return v.keep(skill)
}

// read fills the buffer.
func (v *visitor) read(path string) (File, error) {
	v.buffer = v.buffer[:0]
	file, err := v.backend.Open(v.ctx, path)
	if err != nil {
		return file, err
	}
	data, err := readAll(file, v.buffer, MaxFileBytes)
	if err == nil {
		v.buffer = data
	}
	return file, err
}

func (v *visitor) readSideFile(dir place, skill *Skill) {
	const limit = 1 << 20
	if v.agent.sideFile == "" {
		return
	}
	if data, err := ReadFile(v.ctx, v.backend, join(dir.shown, v.agent.sideFile), limit); err == nil {
		v.agent.readSideFile(skill, data)
	} else if unavailable(err) {
		v.fail(err)
	}
}

func (v *visitor) refuse(skill *Skill, rule rules.Rule, message, fix string) {
	if skill.fate = Dropped; rule == rules.CrashesAgent {
		message += "; this release does not catch the error, and stops"
	}
	skill.findings = slices.Insert(skill.findings, 0, finding(rule, skill.Path, 0, message, fix))
}

// linkRule is the rule for a link that the agent cannot follow.
func (v *visitor) linkRule() rules.Rule {
	if v.agent.loadErrors.raisesOnLinks {
		return rules.CrashesAgent
	}
	return rules.Symlink
}

const outsideRootFix = "Replace the link with a copy, or choose a root that holds both ends."

func (v *visitor) explainFile(skill *Skill, err error) {
	const replace = "Replace it with a regular file."
	switch {
	case errors.Is(err, ErrTooLarge):
		skill.unjudged = v.agent.maxLength == 0
		v.refuse(skill, rules.TooLarge, "the file is "+err.Error(), rules.TooLarge.Remedy())
	case errors.Is(err, ErrSpecial) && v.agent.opensAnything:
		v.refuse(skill, rules.Unreadable, "SKILL.md is "+ErrSpecial.Error(), replace)
		skill.findings = slices.Insert(skill.findings, 0, finding(rules.CrashesAgent, skill.Path, 0, "the agent opens this pipe or device, and hangs or stops", replace))
	case errors.Is(err, ErrSpecial):
		v.refuse(skill, rules.Unreadable, "SKILL.md is "+ErrSpecial.Error(), replace)
	case errors.Is(err, ErrIsFolder):
		v.refuse(skill, rules.Unreadable, "SKILL.md is "+ErrIsFolder.Error(), replace)
	case errors.Is(err, ErrTraversal):
		v.refuse(skill, rules.Unreadable, `the folder's name holds "..", which the agent refuses below a root`, "Rename the folder.")
	case errors.Is(err, ErrLinkLoop):
		v.refuse(skill, v.linkRule(), "SKILL.md is "+ErrLinkLoop.Error(), rules.Symlink.Remedy())
	case errors.Is(err, ErrDangling):
		v.refuse(skill, rules.Symlink, "SKILL.md is "+ErrDangling.Error(), rules.Symlink.Remedy())
	case errors.Is(err, ErrOutsideRoot):
		v.refuse(skill, rules.Symlink, "SKILL.md is "+ErrOutsideRoot.Error(), outsideRootFix)
	default:
		v.refuse(skill, rules.Unreadable, "there is no permission to read the file", "Let the agent's user read it and its folder: chmod -R a+rX")
	}
}

// brokenLink accounts for a child of the source that may have been meant as a skill's folder.
func (v *visitor) brokenLink(at place, entry Entry) {
	extension := strings.TrimPrefix(path.Ext(entry.Name), ".")
	isFile := extension != "" && !strings.ContainsFunc(extension, func(r rune) bool { return !unicode.IsLetter(r) })
	if !v.lint || !entry.IsDir && (isFile || strings.HasPrefix(entry.Name, ".#")) || !entry.IsDir && errors.Is(entry.Link.Err, ErrOutsideRoot) {
		return
	}
	skill := v.newSkill(at, entry.Name, skillFile)
	fix := rules.Symlink.Remedy()
	if errors.Is(entry.Link.Err, ErrOutsideRoot) {
		fix = outsideRootFix
	}
	skill.fate = Ignored
	skill.findings = []Finding{finding(rules.Symlink, at.shown, 0, fmt.Sprintf("%s is %v, so the agent skips it", quoted(entry.Name), entry.Link.Err), fix)}
	v.keep(skill)
}
