package spelling

import (
	"path"
	"slices"
	"strings"
)

var (
	// parkingFolders hold skills that are not meant for the model.
	parkingFolders = strings.Fields(`draft drafts wip in-progress template templates deprecated archive archived old
		retired obsolete disabled inactive unused backup backups attic trash example examples sample samples test tests
		testdata fixture fixtures`)
	// parkedNames are fewer, since a real skill may well be called "test" or "archive".
	parkedNames   = strings.Fields("draft template skill-template template-skill")
	parkedEndings = strings.Fields(".bak .old .orig .off .disabled .draft .deprecated .template .example")
)

// IsParked reports whether a file's path from its source says that it is a draft, a template, a fixture or out of use.
func IsParked(relative string) bool {
	relative = strings.ToLower(relative)
	own := strings.TrimSuffix(relative, ".md")
	if strings.HasPrefix(path.Base(relative), "skill.") {
		own = path.Dir(relative)
	}
	parts := strings.Split(own, "/")
	isMarked := func(part string) bool {
		return part != "." && strings.IndexAny(part, "_.") == 0 || slices.Contains(parkedEndings, path.Ext(part))
	}
	isParking := func(part string) bool { return slices.Contains(parkingFolders, part) }
	return slices.ContainsFunc(parts, isMarked) || slices.ContainsFunc(parts[:len(parts)-1], isParking) ||
		slices.Contains(parkedNames, path.Base(own))
}
