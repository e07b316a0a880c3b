package lint

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/loader/shell"
)

// Gap explains what a checkout has in the place of a skill, or of one of its files.
func Gap(gap walk.Gap) Diagnostic {
	const fetchSubmodules = "\ngit submodule update --init"
	var d Diagnostic
	switch c := gap.Cause.(type) {
	case fault.LFSPointer:
		d = New(rules.LFSPointer, gap.Path, 1,
			"the file is a Git LFS pointer, so the agent reads that and not its content",
			"Fetch the content where the agent runs:\ngit lfs pull")
	case fault.LinkAsText:
		d = New(rules.LinkAsText, gap.Path, 1,
			"this link to "+chars.Quoted(c.Target)+" was checked out as a file that holds that path",
			"Clone again with links switched on, or replace it with a copy:\ngit clone -c core.symlinks=true URL")
	case fault.Packed:
		d = New(rules.LooseFile, gap.Path, 0,
			"the skill "+chars.Quoted(c.Folder)+" is packed in an archive, which the agent does not open",
			"Put its files there unpacked, in a folder of their own.")
		if into := filepath.Dir(c.Host); c.Host != "" {
			if c.IsBare {
				into = filepath.Join(into, c.Folder)
			}
			d.Fix = "Unpack it:\n" + shell.Local().Unzip(filepath.ToSlash(c.Host), filepath.ToSlash(into))
		}
	case fault.EmptyFolder:
		d = New(rules.EmptySkill, gap.Path, 0, "the folder is empty, as is a submodule in a clone made without it",
			"Delete it, give it a SKILL.md, or fetch the submodule:"+fetchSubmodules)
		if c.Submodule {
			d.Message = "the folder is " + submodule
			d.Fix = "Name its own repository as a source, or use a clone in which you have run:" + fetchSubmodules
		}
	}
	d.Subject = gap.Path[strings.LastIndexByte(gap.Path, '/')+1:]
	return d
}

const submodule = "a submodule, whose files are in another repository and were not read"

// Collection is the one finding for the many skills that lie too deep in a source.
// Patterns are the sources that would reach them, if the user chooses the sources.
func Collection(source string, count int, example string, patterns []string) Diagnostic {
	fix := "Move their folders up, or link to each from the source."
	if patterns != nil {
		fix = "Add one source for each of their parents, which a pattern does:\n'" + strings.Join(patterns, "' '") + "'"
	}
	return New(rules.TooDeep, source, 0,
		fmt.Sprintf("%d skills lie deeper in this source than the agent looks, such as %s",
			count, chars.Quoted(example)), fix)
}
