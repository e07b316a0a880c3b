// Package install finds an agent on this machine. It reads its files as text, and never runs it.
package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// Environment is what an agent consults to find its own folders and settings.
type Environment struct {
	// Dir is the absolute working folder.
	Dir    string
	Home   string
	Getenv func(string) string
	// Root stands in for the project's root where no repository holds Dir. Most agents have none then.
	Root string
	// SitePackages is the Dir of the agent's Install, if it is installed.
	SitePackages string
	// ContextWindow is the model's, in tokens, of which a budget may be a share. With 0 the agent's settings decide.
	ContextWindow int
	// AsInstalled adds the plugins that the repository itself offers, as they would be once installed.
	AsInstalled bool
	// System is the operating system, as runtime.GOOS names it. Empty is this one.
	System string
	// LastListing, if set, gives the listing that the agent last sent on this machine, or nil. It settles what no file
	// tells, such as the skills that come with the user's account. It is called during a load, and at most once.
	LastListing func() *LoggedListing
}

// LoggedListing is a listing that an agent has sent, as its log has it.
type LoggedListing struct {
	Text string
	Time time.Time
}

// Install is an agent's package on this machine.
type Install struct {
	// Dir is site-packages for Python, the package's own folder for npm, and the file itself for a native program.
	Dir string
	// Version is empty for a program whose path does not tell it.
	Version string
	// Python is the interpreter's version, where the path tells it.
	Python string
	// Doubt says why the release that runs may be another. It is empty if nothing suggests so.
	Doubt string
}

// The registries that agents are published in.
const (
	PyPI = "pypi"
	NPM  = "npm"
)

// Distribution is how an agent reaches a machine. The zero value finds nothing.
type Distribution struct {
	Registry string
	// Packages are its names in the registry. An npm package may have a twin for each platform, named after it.
	Packages []string
	// Programs are its commands. A library has none.
	Programs []string
	// Versioned matches the path of a native program. Its one group that matches is the release.
	Versioned string
	// Homes are where its own installer puts the command, below the home folder.
	Homes []string
	// Updates, if set, lists the folders where it keeps the newer releases that its command starts.
	Updates func(Environment) []string
	// Pins is the Python package that loads its skills, of which it requires one release; or "".
	Pins string
	// Prose is nil for an agent that does not keep its wording as text.
	Prose *ProseReader
}

// Release matches a release's number in a path.
const Release = `v?(\d+\.\d+\.\d+(?:-(?:alpha|beta|rc|preview|nightly|[0-9a-f]+\b)[.\w]*)?)`

// Managed matches the folder that Homebrew, mise, asdf, Scoop or Nix makes for one release of a package.
func Managed(names string) string {
	return `/(?:Caskroom|Cellar|installs|apps)/(?:` + names + `)(?:@[a-z]+)?/` + Release + `(?:[_,][^/]*)?/` +
		`|/nix/store/\w+-(?:` + names + `)-` + Release + `/`
}

// Find lists the installs, the likeliest first. For a program that is the one on PATH. For a library it is the one in
// the active environment, then in the project's, then in that of the Python on PATH.
func (d Distribution) Find(env Environment) []Install {
	var found []Install
	if program := onPath(env, d.Programs...); program != "" {
		found = d.behind(program, env)
	}
	// Rivals are installs that the user chose, so a different release among them raises a doubt. The others raise none,
	// and come first only if nothing else is found.
	var rivals, others []Install
	switch d.Registry {
	case PyPI:
		rivals, others = d.inPythons(env)
	case NPM:
		rivals = d.inNodeModules(env.Dir)
	}
	found = distinctInstalls(append(found, rivals...))
	if len(found) == 0 {
		return weigh(distinctInstalls(append(d.offPath(env), others...)))
	}
	return distinctInstalls(append(weigh(found), others...))
}

// Open is Find for a path that the user gave: an environment, its interpreter, site-packages, node_modules, a
// program, or the package or a file in it. It finds at least one, or fails.
func (d Distribution) Open(path string) ([]Install, error) {
	const maxClimb = 4
	dir, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	isProgram := hostpath.IsFile(dir) && slices.Contains(d.Programs, strings.TrimSuffix(filepath.Base(dir), ".exe"))
	// An environment's interpreter is a link that leads out of it.
	if found := d.namedBy(dir); found != nil && (isProgram || d.Registry != PyPI) {
		return weigh(found), nil
	}
	given, places := dir, []string{filepath.Join(dir, ".venv"), filepath.Join(dir, "node_modules")}
	for range maxClimb {
		places, dir = append(places, dir), filepath.Dir(dir)
	}
	for _, place := range places {
		if found := d.in(place); found != nil {
			return weigh(found), nil
		}
	}
	if isProgram {
		return []Install{unknownRelease(given)}, nil
	}
	name := cmp.Or(slices.Concat(d.Packages, d.Programs, []string{"agent"})...)
	return nil, fmt.Errorf("%s holds no installed %s", path, name)
}

func (d Distribution) in(place string) []Install {
	switch d.Registry {
	case PyPI:
		return d.inPrefix(place, prefixPython(place))
	case NPM:
		return d.inNodeFolder(place)
	}
	return nil
}

// weigh sets Doubt on the first install if another one has a different release.
func weigh(found []Install) []Install {
	for _, rival := range found {
		if first := &found[0]; first.Doubt == "" && rival.Version != "" && rival.Version != first.Version {
			first.Doubt = fmt.Sprintf("%s is installed too, at %s", rival.Version, rival.Dir)
		}
	}
	return found
}

func distinctInstalls(all []Install) (kept []Install) {
	for _, found := range all {
		same := func(k Install) bool {
			return k.Version == found.Version && hostpath.Real(k.Dir) == hostpath.Real(found.Dir)
		}
		if !slices.ContainsFunc(kept, same) {
			kept = append(kept, found)
		}
	}
	return kept
}

const (
	maxSource   = 64 << 20
	maxManifest = 1 << 20
)

// readText refuses what is not an ordinary file of ordinary size, since a checkout may plant anything here.
func readText(path string, limit int64) (string, error) {
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() || info.Size() > limit {
		return "", fmt.Errorf("%s is not a regular file of under %d MB", path, limit>>20)
	}
	data, err := os.ReadFile(path)
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}
