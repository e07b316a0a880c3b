package lint

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/loader/shell"
)

// Source explains a fault of the source at a path.
func Source(path string, f fault.Fault) Diagnostic {
	crashes := f.Effect == fault.Crashes
	d := New(rules.SourceUnreadable, path, 0, "", "")
	if crashes {
		d.Rule = rules.CrashesAgent
	}
	switch c := f.Cause.(type) {
	case fault.SourceUnlisted:
		d.Message, d.Fix = unlisted(c.Err, crashes)
	case fault.LinkAsText:
		d = Gap(walk.Gap{Path: path, Cause: c})
		d.Severity = rules.Error
	case fault.SourceMissing:
		d.Message, d.Fix = missingSource(c)
	case fault.LoopingChild:
		outcome := ", which the agent reports as an error of the whole source"
		if crashes {
			outcome = uncaught
		}
		d.Subject = c.Name
		d.Message = chars.Quoted(c.Name) + " is a link that loops" + outcome
		d.Fix = rules.Symlink.Remedy()
	case fault.SourceIncomplete:
		d.Message = "the source could not be read in full: " + c.Reason
		d.Fix = "Check its address and your access, then load it again."
	}
	return d
}

func unlisted(err error, crashes bool) (message, fix string) {
	switch {
	case errors.Is(err, storage.ErrDangling):
		return "the folder of skills is " + storage.ErrDangling.Error(),
			"Point the link at a folder that exists, or delete it."
	case errors.Is(err, storage.ErrLinkLoop):
		return "the source is " + storage.ErrLinkLoop.Error(), rules.Symlink.Remedy()
	case errors.Is(err, fs.ErrPermission):
		return "there is no permission to list the source",
			"Let the agent's user read it" + shell.Local().IfPOSIX(": chmod a+rx")
	case errors.Is(err, storage.ErrSubmodule):
		return "the source is, or lies in, " + submodule, "Name the submodule's own repository as a source."
	case errors.Is(err, storage.ErrNotFolder):
		return "the source is a file, not a folder", "Name the folder that holds the skills' folders."
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	message = fmt.Sprintf("the source is %v", err)
	if crashes {
		message += "; the agent raises an error, and stops"
	}
	return message, "Choose a root that holds the source, and write the path from there."
}

func missingSource(c fault.SourceMissing) (message, fix string) {
	message = "the source does not exist"
	switch {
	case c.Tilde:
		return message + `: the agent does not expand "~"`,
			`Write the full path. Only a shell expands "~", and only outside quotes.`
	case c.FromRoot != "":
		return message + ": its path repeats the root, so the agent looks in " + c.Host,
			"Write it from the root:\n" + c.FromRoot
	case c.Flat:
		message = "no file lies below the source, so the agent finds it empty"
	case c.Host != "":
		message += " at " + c.Host
	}
	if c.Near != "" {
		return message, "Did you mean:\n" + c.Near
	}
	if c.Repository != "" {
		return message, "Correct the path. If you mean a repository on GitHub, write:\nhttps://github.com/" +
			c.Repository
	}
	if c.Flat {
		return message, "Correct the path, or upload the skills below it."
	}
	return message, "Correct the path, or create the folder."
}
