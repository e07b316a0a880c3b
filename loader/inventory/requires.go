package inventory

import (
	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/header"
)

// Programs lists those that a SKILL.md's metadata says it requires, under "requires: bins:" of any tool's key.
func Programs(text string) (programs []string) {
	fields := header.Standard().Mapping(document.Read([]byte(text)).Header)
	metadata := fields.Get("metadata")
	if metadata == nil {
		return nil
	}
	owners := []*header.Value{metadata}
	for _, field := range metadata.Fields {
		owners = append(owners, field.Value)
	}
	for _, owner := range owners {
		visit(owner.Get("requires").Get("bins"), "", new(mostVisited), func(_ string, program *header.Value) {
			programs = append(programs, program.Text)
		})
	}
	return programs
}
