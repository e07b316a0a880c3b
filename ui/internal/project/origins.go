package project

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/locks"
)

// OriginKind says whose a skill is. The kinds run from the nearest to the user to the farthest.
type OriginKind int

// The kinds. FromSource is for a source that the user or a policy has named.
const (
	FromProject OriginKind = iota
	FromUser
	FromSource
	FromPack
	FromPlugin
	FromAccount
	FromAgent
)

// Origin is where a skill came from.
type Origin struct {
	Kind OriginKind
	// Name is that of the source, the pack or the plugin, and otherwise "".
	Name string
}

// OriginOfSource holds for each skill of a source that is in no pack.
func OriginOfSource(source *loader.SourceState) Origin {
	switch scope := source.Scope(); {
	case source.PluginRoot != "":
		return Origin{FromPlugin, cmp.Or(source.Plugin, source.PluginName)}
	case scope == "project", scope == "package":
		return Origin{Kind: FromProject}
	case scope == "user":
		return Origin{Kind: FromUser}
	case scope == "account":
		return Origin{Kind: FromAccount}
	case scope == "bundled":
		return Origin{Kind: FromAgent}
	}
	return Origin{FromSource, source.Title}
}

// PackOf returns the pack that a lock file says a copy came from, or "".
func (s *Setup) PackOf(snapshot *loader.Snapshot, c *loader.Copy) string {
	for _, lock := range s.locks() {
		entry, isLocked := lock.Of(s.HostPath(path.Dir(c.RealPath())))
		if isLocked && snapshot.Sources[c.Source].PluginRoot == "" {
			return entry.Source
		}
	}
	return ""
}

// OriginOf returns where a copy came from.
func (s *Setup) OriginOf(snapshot *loader.Snapshot, c *loader.Copy) Origin {
	if pack := s.PackOf(snapshot, c); pack != "" {
		return Origin{FromPack, pack}
	}
	return OriginOfSource(&snapshot.Sources[c.Source])
}

// Upstream names the plugin, the pack or the account. It is "" for any other origin.
func (o Origin) Upstream() string {
	switch o.Kind {
	case FromPack, FromPlugin:
		return o.Name
	case FromAccount:
		return "account"
	}
	return ""
}

// EditCaveat says what would undo an edit to a copy, or is "" if nothing would.
func (s *Setup) EditCaveat(snapshot *loader.Snapshot, c *loader.Copy) string {
	source := snapshot.Sources[c.Source]
	switch origin := s.OriginOf(snapshot, c); {
	case origin.Kind == FromPack:
		return "it came from " + origin.Name + ", and npx skills update will undo an edit"
	case origin.Kind == FromPlugin && source.Owner != "":
		return "it belongs to the plugin " + origin.Name + ", whose next update will undo an edit"
	case origin.Kind == FromAccount:
		return "it comes from your account, and the next sync will undo an edit"
	case origin.Kind == FromAgent:
		return "it comes with " + snapshot.Agent.Title + ", whose next update will undo an edit"
	}
	return ""
}

// lockFolders are those in which "npx skills add" may have been run for this project.
func (s *Setup) lockFolders() []string {
	return hostpath.Upward(s.realDir, cmp.Or(s.repository, s.realDir))
}

func (s *Setup) readLocks() []*locks.Lock {
	if s.Settings.Typed.Demo || s.Store.IsRemote {
		return nil
	}
	return locks.Read(s.Machine, s.lockFolders())
}

// LockedAndAbsent lists the entries of the lock files whose skill is in no agent's folder. Sources that the user has
// typed are not the project, so there it lists none.
func (s *Setup) LockedAndAbsent(snapshot *loader.Snapshot) (absent []locks.Entry) {
	if len(s.Settings.Typed.Sources) > 0 || s.locks() == nil {
		return nil
	}
	for _, lock := range s.locks() {
		if lock.IsPersonal && !s.FixedOrder {
			continue
		}
		present := s.installedIn(lock.Base)
		for i := range snapshot.Copies {
			if c := &snapshot.Copies[i]; hostpath.Within(s.HostPath(c.Path), lock.Base) &&
				snapshot.Sources[c.Source].PluginRoot == "" {
				present[c.Folder()] = true
			}
		}
		absent = append(absent, slices.DeleteFunc(lock.Entries(),
			func(e locks.Entry) bool { return present[e.Folder] })...)
	}
	return absent
}

// installedIn has the name of each folder of a skill below a project or a home, in any agent's place.
func (s *Setup) installedIn(base string) map[string]bool {
	present, files := map[string]bool{}, s.Machine.Files()
	foldersIn := func(dir string) (names []string) {
		listed, _ := files.List(context.Background(), dir) // what cannot be listed holds none
		for _, entry := range listed.Entries {
			if entry.IsDir {
				names = append(names, entry.Name)
			}
		}
		return names
	}
	holders := []string{base}
	for _, name := range foldersIn(base) {
		if name[0] == '.' {
			holders = append(holders, path.Join(base, name))
		}
	}
	for _, name := range foldersIn(path.Join(base, ".config")) {
		holders = append(holders, path.Join(base, ".config", name))
	}
	for _, holder := range holders {
		for _, name := range foldersIn(path.Join(holder, "skills")) {
			present[name] = true
		}
	}
	return present
}
