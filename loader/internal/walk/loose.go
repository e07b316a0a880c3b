package walk

import (
	"strings"

	"github.com/skillscope/skillscope/loader/internal/storage"
)

// Loose is where an agent takes any Markdown file with a description for a skill, beside the folders with a SKILL.md.
type Loose uint8

const (
	// NoLoose takes none.
	NoLoose Loose = iota
	// LooseInSource takes those that lie directly in the source.
	LooseInSource
	// LooseInFolders takes those in each folder below the source that is no skill's own.
	LooseInFolders
)

func (w *Walk) isLoose(entry storage.Entry, where Loose) bool {
	return w.Search.Loose == where && !entry.IsDir && strings.HasSuffix(entry.Name, ".md") &&
		!IsHidden(entry.Name) && !w.isSkillFile(entry)
}

// loose reads a file that has no folder of its own. One that describes nothing is a page of notes, and no fault.
func (v *Visitor) loose(dir place, entry storage.Entry) {
	file := v.open(dir, strings.TrimSuffix(entry.Name, ".md"), entry.Name)
	if file != nil && file.Err == nil && strings.Contains(file.Content.Meant().Header, "description") {
		v.report(file)
	}
}
