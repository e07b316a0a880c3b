package lint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/loader/shell"
)

// explanations are the checks that put the judge's faults into words.
var explanations = []Check[File]{
	explains(rules.Unreadable, unreadable),
	explains(rules.Symlink, refusedLink),
	explains(rules.TooLarge, tooLong),
	explains(rules.Encoding, utf16),
	explains(rules.BOM, byteOrderMark),
	explains(rules.Encoding, invalidByte),
	explains(rules.FrontmatterFence, noFence),
	explains(rules.InvalidYAML, mistake),
	explains(rules.InvalidYAML, invalidYAML),
	explains(rules.InvalidYAML, invalidOnceMended),
	explains(rules.InvalidYAML, exception),
	explains(rules.InvalidYAML, notMapping),
	explains(rules.MissingField, missing),
	explains(rules.NotText, notText),
	explains(rules.NotText, textRequired),
	explains(rules.Truncated, cut),
	explains(rules.ToolsSplit, splitTools),
	explains(rules.NameFormat, flawedName),
	explains(rules.NameMismatch, mismatchedName),
	explains("", objection),
}

func explains[C fault.Cause](rule rules.Rule, explain func(*File, C)) Check[File] {
	return Check[File]{Rule: rule, Run: func(f *File) {
		if cause, ok := f.fault.Cause.(C); ok {
			explain(f, cause)
		}
	}}
}

const (
	replaceFile    = "Replace it with a regular file."
	outsideRootFix = "Replace the link with a copy, or choose a root that holds both ends."
	saveAsUTF8     = "Save the file as UTF-8."
	uncaught       = "; this release does not catch the error, and stops"
)

func unreadable(f *File, c fault.Unreadable) {
	switch is := func(fact error) bool { return errors.Is(c.Err, fact) }; {
	case is(storage.ErrTooLarge):
		f.report(note{rule: rules.TooLarge, message: "the file is " + c.Err.Error()})
	case is(storage.ErrSpecial):
		f.report(note{message: "SKILL.md is " + storage.ErrSpecial.Error(), fix: replaceFile})
	case is(storage.ErrIsFolder):
		f.report(note{message: "SKILL.md is " + storage.ErrIsFolder.Error(), fix: replaceFile})
	case is(storage.ErrTraversal):
		f.report(note{
			message: `the folder's name holds "..", which the agent refuses below a root`,
			fix:     "Rename the folder.",
		})
	case is(storage.ErrLinkLoop):
		f.reportLink(storage.ErrLinkLoop.Error(), rules.Symlink.Remedy())
	case is(storage.ErrDangling):
		f.reportLink(storage.ErrDangling.Error(), rules.Symlink.Remedy())
	case is(storage.ErrOutsideRoot):
		f.reportLink(storage.ErrOutsideRoot.Error(), outsideRootFix)
	default:
		f.report(note{
			message: "there is no permission to read the file",
			fix:     "Let the agent's user read it and its folder" + shell.Local().IfPOSIX(": chmod -R a+rX"),
		})
	}
}

func refusedLink(f *File, c fault.RefusedLink) {
	f.reportLink("a link, "+c.Why, "Replace the link with a copy, or link the whole folder instead.")
}

func (f *File) reportLink(what, fix string) {
	if f.fault.Effect == fault.Crashes {
		what += uncaught
	}
	f.report(note{rule: rules.Symlink, message: "SKILL.md is " + what, fix: fix})
}

func tooLong(f *File, c fault.TooLong) {
	f.report(note{message: fmt.Sprintf("the file has %d characters, and the agent's limit is %d", c.Length, c.Limit)})
}

func utf16(f *File, _ fault.UTF16) {
	f.report(note{line: 1, bare: true, message: "the file is UTF-16, and the agent reads only UTF-8", fix: saveAsUTF8})
}

func byteOrderMark(f *File, _ fault.BOM) {
	f.report(note{
		line: 1, bare: true,
		message: `an invisible byte order mark (U+FEFF) stands before the opening "---"`,
		fix:     `Save the file as "UTF-8", not "UTF-8 with BOM".`,
		edits:   []Edit{{End: len(document.ByteOrderMark)}},
	})
}

func invalidByte(f *File, _ fault.InvalidByte) {
	invalid := f.Content.Invalid
	n := note{
		line: invalid.Line, column: invalid.Column,
		message: fmt.Sprintf("the byte 0x%02X is not UTF-8", invalid.Value), fix: saveAsUTF8,
	}
	if f.fault.Effect == fault.Alters {
		n.severity = rules.Warning
		n.message += ", so the agent reads it as U+FFFD"
	}
	f.report(n)
}

func mistake(f *File, c fault.Mistake) {
	n := note{
		line: c.HeaderLine + c.Line - 1, column: c.Column,
		message: c.Reason,
		fix:     strings.Join(append([]string{c.Advice}, c.Corrected...), "\n"),
	}
	if c.Count > 0 {
		n.edits = f.replaceLines(c.HeaderLine+c.First-1, c.Count, c.Corrected)
	}
	f.report(n)
}

func invalidYAML(f *File, c fault.InvalidYAML) {
	const usualFix = `Write each field as "key: value", align the keys of one level, and quote values with punctuation.`
	// A parser names the line on which the mapping started, and not the key that breaks it.
	if doc := f.Content.Meant(); strings.Contains(c.Err.Reason, "expected key") && header.Misaligned(doc.Header) > 0 {
		f.report(note{
			line: doc.HeaderLine + header.Misaligned(doc.Header) - 1, column: 1,
			message: "this key is indented like none of the levels above it",
			fix:     "Align it with the keys of its level.",
		})
		return
	}
	line := f.Content.Line(c.Line)
	f.report(note{
		line: c.Line, column: len(line) - len(bytes.TrimLeft(line, " ")) + 1,
		message: "the frontmatter is not valid YAML: " + chars.Brief(c.Err.Reason),
		fix:     cmp.Or(c.Err.Fix, usualFix),
	})
}

func invalidOnceMended(f *File, c fault.InvalidOnceMended) {
	f.report(note{message: "once that is mended, " + c.Err.Reason, fix: c.Err.Fix})
}

func exception(f *File, c fault.Exception) {
	n := note{line: f.FileLine(c.Err.Line), message: c.Err.Reason,
		fix: cmp.Or(c.Err.Fix, "Correct the value, or quote it.")}
	switch f.fault.Effect {
	case fault.Unknown:
		n.rule = rules.TooLarge
		n.message += ", which is past skillscope's limit, so the agent's verdict is unknown"
	case fault.Crashes:
		n.message += "; the agent does not catch this error, and stops"
	}
	f.report(n)
}

func notMapping(f *File, c fault.NotMapping) {
	n := note{
		line: f.FileLine(c.Value.Line), column: 1,
		message: fmt.Sprintf(`the frontmatter is %s, not "key: value" lines`, c.Value.Kind),
	}
	switch {
	case len(c.Mistakes) > 0:
		n.message = c.Mistakes[0].Reason
		n.fix = "Write it as:\n" + c.Mended
	case c.Value.Kind == header.List:
		n.fix = `Remove the "- " before each key.`
	default:
		n.fix = "Write it as:\n" + f.suggestedFields()
	}
	f.report(n)
}

func objection(f *File, c fault.Objection) {
	f.report(note{rule: c.Rule, path: c.Path, key: c.Key, line: c.Line, message: c.Message, fix: c.Fix})
}
