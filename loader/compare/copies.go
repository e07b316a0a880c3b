package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

// Copies compares the files of two copies in a list, as those of two releases are compared. A change of the copies'
// own file comes first, and has no File.
func Copies(list *List, first, second *Skill) []Change {
	d := detail{comparison: &comparison{before: list, after: list}, then: first, now: second}
	if first.SHA256 != second.SHA256 {
		own, change := &File{Name: ownFile}, Change{Kind: Instructions}
		change.Lines, change.Cause = d.lines(own, own)
		d.add(second, change)
	}
	d.supportingFiles()
	slices.SortStableFunc(d.changes, func(a, b Change) int { return strings.Compare(a.File, b.File) })
	return d.changes
}

// DifferingFields names the frontmatter fields in which two skills differ, apart from the name.
func DifferingFields(a, b *loader.Skill) (fields []string) {
	check := func(field string, same bool) {
		if !same {
			fields = append(fields, field)
		}
	}
	check("description", a.Description == b.Description)
	check("license", a.License == b.License)
	check("compatibility", a.Compatibility == b.Compatibility)
	check("allowed-tools", slices.Equal(a.AllowedTools, b.AllowedTools))
	check("metadata", maps.Equal(a.Metadata, b.Metadata))
	check("module", a.Module == b.Module)
	return fields
}
