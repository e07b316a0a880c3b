package lint

import (
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/spelling"
	"github.com/skillscope/skillscope/loader/rules"
)

// declaredName is the frontmatter's own name, or "".
func (f *File) declaredName() string {
	if value := f.Fields.Get("name"); value != nil && value.Kind != header.Null && value.Kind < header.List {
		return f.Trim(value.Text)
	}
	return ""
}

func (f *File) ownName() string { return strings.TrimPrefix(f.Name, f.Namespace) }

func isWellFormed(name string) bool { return spelling.NameFlaw(name, spelling.IsNameLetter) == "" }

// nameSeverity is a note for a coding agent, which lists a skill the same whatever the specification says of its name.
func (f *File) nameSeverity() rules.Severity {
	if f.HasFixedFolders {
		return rules.Note
	}
	return rules.Warning
}

func nameFormat(f *File) {
	flaw := spelling.NameFlaw(f.ownName(), spelling.IsNameLetter)
	if flaw != "" && f.declaredName() != "" {
		flawedName(f, fault.NameFormat{Flaw: flaw})
	}
}

func flawedName(f *File, c fault.NameFormat) {
	folder := f.Found.Folder
	fix := "Write:\nname: " + folder
	if folder == "" || !isWellFormed(folder) {
		fix = "Choose a name that keeps to this, for the folder as well. For example:\nname: " +
			spelling.SuggestName(f.ownName())
	}
	f.report(note{key: "name", severity: f.nameSeverity(), message: "the name " + chars.Quoted(f.ownName()) + " " +
		c.Flaw, fix: fix})
}

func nameMismatch(f *File) {
	name := f.declaredName()
	if name != "" && name != f.Found.Folder && f.Found.Folder != "" && !f.isCommand() { // its name is only for display
		mismatchedName(f, fault.NameMismatch{Name: name})
	}
}

func mismatchedName(f *File, c fault.NameMismatch) {
	folder := f.Found.Folder
	fix := "Rename the folder to " + chars.Quoted(spelling.SuggestName(c.Name)) + "."
	if isWellFormed(folder) {
		fix = "Rename the folder, or write:\nname: " + folder
	}
	f.report(note{
		key: "name", fix: fix, severity: f.nameSeverity(),
		message: fmt.Sprintf("the name %s differs from the folder %s", chars.Quoted(c.Name), chars.Quoted(folder)),
	})
}
