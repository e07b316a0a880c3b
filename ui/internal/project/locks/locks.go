// Package locks reads the lock files of "npx skills", which say where each skill that it has installed came from.
// Their checksums are not read: a recomputation often gives another value for a skill that nobody has touched.
package locks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

const maxBytes = 16 << 20

// Lock is one lock file.
type Lock struct {
	Path string
	// Base is the project's folder or the user's home, with its links resolved. The agents' folders lie in it.
	Base       string
	IsPersonal bool
	// byFolder has each entry under the name of the folder that it is installed as.
	byFolder map[string]Entry
}

// Entry is one skill of a lock file.
type Entry struct {
	Name, Folder string
	// Source is a repository, a URL without its credentials, or a folder.
	Source string
	Lock   *Lock
}

// Paths lists the places of the lock files, existing or not. Dirs are the project's folders. The user's is the last.
func Paths(machine host.Machine, dirs []string) (paths []string) {
	for _, dir := range dirs {
		paths = append(paths, filepath.Join(dir, "skills-lock.json"))
	}
	if state := machine.Getenv("XDG_STATE_HOME"); state != "" {
		return append(paths, filepath.Join(state, "skills", ".skill-lock.json"))
	}
	return append(paths, filepath.Join(machine.Home, ".agents", ".skill-lock.json"))
}

// Read passes over a file that is missing or damaged, as the installer does.
func Read(machine host.Machine, dirs []string) (all []*Lock) {
	for i, file := range Paths(machine, dirs) {
		data, err := machine.ReadFile(file, maxBytes)
		var stored struct {
			Skills map[string]struct{ Source string }
		}
		if err != nil || json.Unmarshal([]byte(loader.Decode(data)), &stored) != nil {
			continue
		}
		lock := &Lock{Path: filepath.ToSlash(file), Base: hostpath.Real(machine.Home), IsPersonal: i == len(dirs)}
		if !lock.IsPersonal {
			lock.Base = hostpath.Real(dirs[i])
		}
		lock.byFolder = make(map[string]Entry, len(stored.Skills))
		for name, skill := range stored.Skills {
			source := cmp.Or(config.Redact(skill.Source), "an unnamed source")
			lock.byFolder[folderOf(name)] = Entry{Name: name, Folder: folderOf(name), Source: source, Lock: lock}
		}
		all = append(all, lock)
	}
	return all
}

var notInFolder = regexp.MustCompile(`[^a-z0-9._]+`)

func folderOf(name string) string {
	return strings.Trim(notInFolder.ReplaceAllString(strings.ToLower(name), "-"), ".-")
}

// Entries are in the order of their folders' names.
func (l *Lock) Entries() []Entry {
	return slices.SortedFunc(maps.Values(l.byFolder), func(a, b Entry) int {
		return strings.Compare(a.Folder,
			b.Folder)
	})
}

// Of returns the entry of the skill in a folder on disk, whose links are resolved. The installer writes only into the
// agents' hidden folders, so a folder of the same name elsewhere is the author's own.
func (l *Lock) Of(dir string) (Entry, bool) {
	entry, isLocked := l.byFolder[path.Base(dir)]
	if !isLocked {
		return Entry{}, false
	}
	holder, isWithin := hostpath.Relative(path.Dir(dir), l.Base)
	const deepest = 2 // as in .config/opencode/skills
	return entry, isWithin && strings.HasPrefix(holder, ".") && path.Base(holder) == "skills" &&
		strings.Count(holder, "/") <= deepest
}

// Fix gives the installer's own command.
func (e Entry) Fix() string {
	// The source comes from a file, and must not pass for an option.
	command := "npx skills add " + text.ShellWord(strings.TrimLeft(text.Line(e.Source), "-")) + " --skill " +
		text.ShellWord(e.Folder)
	if e.Lock.IsPersonal {
		command += " --global"
	}
	return "Delete its entry, or install it again:\n" + command
}

// Finding is the note for an entry whose skill is absent.
func (e Entry) Finding() loader.Finding {
	return loader.Finding{
		Rule: rules.NeedsSkill, Severity: rules.NeedsSkill.Severity(), Path: e.Lock.Path, Fix: e.Fix(),
		Message: fmt.Sprintf("the lock file has the skill %.100q, from %.300s, and it is not on disk", e.Name,
			e.Source),
	}
}
