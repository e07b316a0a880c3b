package prompt

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

// Install is an agent's package on this machine. It is only ever read as text.
type Install struct {
	// Dir is site-packages for Python, and the package's own folder for npm.
	Dir     string
	Version string
	// Python is the interpreter's version, where the path tells it.
	Python string
}

// FindInstall looks where a shell in env would: the active virtual or conda
// environment, a .venv or venv at or above the working folder, then beside
// the Python on PATH; for npm, node_modules at or above the working folder.
func FindInstall(pkg loader.Package, env loader.Environment) (Install, bool) {
	var places []string
	if pkg.Registry == "pypi" {
		places = []string{env.Getenv("VIRTUAL_ENV"), env.Getenv("CONDA_PREFIX")}
	}
	for dir := env.Dir; ; dir = filepath.Dir(dir) {
		if pkg.Registry == "pypi" {
			places = append(places, filepath.Join(dir, ".venv"), filepath.Join(dir, "venv"))
		} else {
			places = append(places, filepath.Join(dir, "node_modules"))
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	if pkg.Registry == "pypi" {
		places = append(places, pythonPrefixes(env)...)
	}
	for _, place := range places {
		if install, ok := installIn(pkg, place); ok {
			return install, true
		}
	}
	return Install{}, false
}

// pythonPrefixes are the folders that may hold the packages of the first Python on PATH.
func pythonPrefixes(env loader.Environment) []string {
	for _, dir := range filepath.SplitList(env.Getenv("PATH")) {
		for _, name := range []string{"python3", "python.exe"} {
			if resolved, err := filepath.EvalSymlinks(filepath.Join(dir, name)); err == nil {
				return []string{filepath.Dir(dir), dir, filepath.Dir(filepath.Dir(resolved)), filepath.Join(filepath.Dir(dir), "local")}
			}
		}
	}
	return nil
}

// OpenInstall takes any path that points at an installation: an environment,
// its interpreter, site-packages, node_modules, or the package or a file in it.
func OpenInstall(pkg loader.Package, path string) (Install, error) {
	const maxClimb = 4
	dir, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return Install{}, err
	}
	places := []string{filepath.Join(dir, ".venv"), filepath.Join(dir, "node_modules")}
	for range maxClimb {
		places, dir = append(places, dir), filepath.Dir(dir)
	}
	for _, place := range places {
		if install, ok := installIn(pkg, place); ok {
			return install, nil
		}
	}
	return Install{}, fmt.Errorf("%s holds no installed %s", path, pkg.Name)
}

func installIn(pkg loader.Package, place string) (Install, bool) {
	switch {
	case place == "":
	case pkg.Registry == "pypi":
		return pythonInstallIn(pkg.Name, place)
	case pkg.Registry == "npm":
		for _, dir := range []string{filepath.Join(place, pkg.Name), place} {
			var manifest struct{ Name, Version string }
			if text, err := readText(filepath.Join(dir, "package.json")); err == nil &&
				json.Unmarshal([]byte(loader.Decode([]byte(text))), &manifest) == nil && manifest.Name == pkg.Name {
				return Install{Dir: dir, Version: manifest.Version}, true
			}
		}
	}
	return Install{}, false
}

var pythonVersion = regexp.MustCompile(`python(3\.\d+)`)

func pythonInstallIn(name, place string) (Install, bool) {
	prefix := strings.ReplaceAll(name, "-", "_") + "-"
	for _, packages := range []string{"lib/python3*/*-packages/", "Lib/site-packages/", ""} {
		matches, _ := fs.Glob(os.DirFS(place), packages+prefix+"[0-9]*.dist-info") // the pattern is well formed
		if len(matches) == 0 {
			continue
		}
		info := filepath.Join(place, matches[len(matches)-1])
		install := Install{Dir: filepath.Dir(info), Version: strings.TrimSuffix(strings.TrimPrefix(filepath.Base(info), prefix), ".dist-info")}
		if found := pythonVersion.FindAllStringSubmatch(install.Dir, -1); found != nil {
			install.Python = found[len(found)-1][1]
		}
		return install, true
	}
	return Install{}, false
}

// readText refuses what is not an ordinary file of ordinary size, since a checkout may plant anything here.
func readText(path string) (string, error) {
	const limit = 16 << 20
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() || info.Size() > limit {
		return "", fmt.Errorf("%s is not a regular file of under 16 MB", path)
	}
	data, err := os.ReadFile(path)
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}
