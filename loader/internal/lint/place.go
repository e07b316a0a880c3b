package lint

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/spelling"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/loader/shell"
)

// Setting is what decides which advice can work: whether the user chooses the sources, and where this one lies.
type Setting struct {
	// HasFixedFolders is true of an agent that takes no list of sources.
	HasFixedFolders bool
	Source          string
	storage.Location
}

// Move is a change of place that makes the agent find a skill. Its paths are this machine's.
type Move struct {
	From, To string
	// IsLink leaves the skill where it is, and makes To a link to it.
	IsLink bool
}

// command does the move in a shell.
func (m *Move) command() string {
	if m.IsLink {
		target, _ := filepath.Rel(filepath.Dir(m.To), m.From) // both are absolute
		return shell.Local().Link(m.To, filepath.ToSlash(target), m.From)
	}
	return shell.Local().Move(m.From, m.To)
}

// move advises on a change of place within the source. Where that is on disk, it gives the command.
func (f *File) move(d Diagnostic, advice, from, to string, isLink bool) Diagnostic {
	d.Fix = advice + "\n" + storage.Join(f.Source, to)
	if f.Host != "" {
		host := filepath.ToSlash(f.Host)
		d.Move = &Move{From: hostpath.Join(host, from), To: hostpath.Join(host, to), IsLink: isLink}
		d.Fix = advice + "\n" + d.Move.command()
	}
	return d
}

// folderName is what a skill's folder would be called.
func (f *File) folderName() string {
	return spelling.SuggestName(cmp.Or(f.declaredName(), f.Found.Folder))
}

// explainIgnored gives the one finding of a file that the agent does not open: its place.
func (f *File) explainIgnored() Diagnostic {
	d := f.whyIgnored()
	if f.Found.Err == nil && len(f.reported) > 0 && d.Rule != rules.NestedSkill {
		d.Message += "; once found it would be dropped, because " + f.reported[0].Message
		d.Move = nil
	}
	return d
}

func (f *File) whyIgnored() Diagnostic {
	cause, relative := f.Found.Ignored, f.Found.Relative
	placed := func(rule rules.Rule, message, fix string) Diagnostic { return New(rule, f.Found.Path, 0, message, fix) }
	switch c := cause.(type) {
	case fault.Misnamed:
		return placed(rules.FileName,
			fmt.Sprintf("the file is named %s, and the agent opens only SKILL.md", chars.Quoted(c.Name)),
			"Rename it to SKILL.md.")
	case fault.SourceIsSkill:
		d := placed(rules.SourceIsSkill,
			"the source is this skill's own folder, and the agent looks only in the folders below a source",
			"Use the parent as the source:\n"+c.Parent)
		switch isRoot := c.Parent == path.Clean(f.Source) && !f.RealPaths; {
		case isRoot && f.Host != "" && f.Inner == "":
			d.Fix = "Raise the backend's root by one folder, for the agent and here:\n--root " +
				shell.Local().Path(filepath.Dir(f.Host))
		case isRoot, f.HasFixedFolders, f.Inner == "/":
			d = f.move(d, "Give it, and its supporting files, a folder of its own:", relative, f.folderName()+
				"/SKILL.md", false)
			d.Move = nil // which of the other files are its own is for the author to say
		}
		return d
	case fault.BesideOwnFile:
		return placed(rules.SourceIsSkill,
			"the source has a SKILL.md of its own, so the agent does not look at its folders",
			"Remove that file, or move it into a folder.")
	case fault.Loose:
		return f.move(placed(rules.LooseFile, "the file has a skill's frontmatter but no folder of its own", ""),
			"Move it into one:", relative, path.Base(path.Dir(c.Proper))+"/SKILL.md", false)
	case fault.SkippedFolder:
		return placed(rules.TooDeep, "the agent skips a folder named "+chars.Quoted(c.Name), "Rename that folder.")
	case fault.TooDeep:
		d := placed(rules.TooDeep,
			fmt.Sprintf("it lies %d folders below the source, and the agent looks %d down", c.Depth, c.Limit),
			"Move its folder up, or add this source:\n"+c.Parent)
		if f.HasFixedFolders {
			d = f.move(d, "Move its folder up, or link to it:", path.Dir(relative), f.Found.Folder, true)
		}
		return d
	case fault.Nested:
		return placed(rules.NestedSkill, "it lies inside the skill "+chars.Quoted(c.Within), rules.NestedSkill.Remedy())
	case fault.BrokenLink:
		fix := rules.Symlink.Remedy()
		if errors.Is(c.Err, storage.ErrOutsideRoot) {
			fix = outsideRootFix
		}
		message := fmt.Sprintf("%s is %v, so the agent skips it", chars.Quoted(c.Name), c.Err)
		if errors.Is(c.Err, storage.ErrDangling) && c.Target != "" {
			fix += " It expects a folder at:\n" + c.Target
		}
		return New(rules.Symlink, c.Path, 0, message, fix)
	}
	panic(fmt.Sprintf("%T is no reason to ignore a file", cause))
}

func nameOnDisk(f *File) {
	if f.Found.Beside == nil {
		return
	}
	if stored := f.Found.Beside.StoredName(path.Base(f.Found.Path)); stored != "" {
		f.report(note{
			message: fmt.Sprintf("the file is named %s: it loads on this disk, which ignores case, "+
				"and will not on Linux",
				chars.Quoted(stored)),
			fix: "Rename it to SKILL.md (in git, with git mv).",
		})
	}
}
