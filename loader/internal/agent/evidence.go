package agent

import "time"

// UseRecord is an agent's own record of use, which outlives its logs. It has the last use of each skill, by name, and
// of each plugin, by id.
type UseRecord struct{ Skills, Plugins map[string]time.Time }

// Instructions says where an agent's standing instructions lie: the files that it gives its model unasked. Each entry
// is a file, a folder or a pattern. The files that those import with @PATH belong to them too.
type Instructions struct {
	// InFolders are relative to the working folder, to each one above it, and to each package.
	InFolders []string
	// Fixed are absolute.
	Fixed []string
}
