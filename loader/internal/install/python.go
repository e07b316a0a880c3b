package install

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/versions"
)

// inPythons looks in the environments that the user chose, by activating one or by keeping one in the project: those
// are rivals. A conda base and the Python on PATH are there unasked, so they count only if nothing was chosen.
func (d Distribution) inPythons(env Environment) (rivals, others []Install) {
	conda, base := env.Getenv("CONDA_PREFIX"), ""
	if isCondaBase(conda, env.Getenv("CONDA_DEFAULT_ENV")) {
		conda, base = "", conda
	}
	chosen := append([]string{env.Getenv("VIRTUAL_ENV"), conda}, projectEnvironments(env)...)
	chosen = slices.DeleteFunc(chosen, func(dir string) bool { return !hostpath.IsFolder(dir) })
	for i, prefix := range chosen {
		found := d.in(prefix)
		if found != nil && rivals == nil && i > 0 {
			found = d.missingFrom(chosen[0], found)
		}
		rivals = append(rivals, found...)
	}
	if base != "" {
		others = d.in(base)
	}
	for _, name := range []string{"python3", "python"} {
		if interpreter := onPath(env, name); interpreter != "" {
			others = append(others, d.seenBy(interpreter, env.Home)...)
		}
	}
	if len(chosen) > 0 && rivals == nil {
		others = d.missingFrom(chosen[0], others)
	}
	return rivals, others
}

// missingFrom sets Doubt on libraries that were found outside the environment in use. It leaves programs alone, because
// each runs in an environment of its own.
func (d Distribution) missingFrom(prefix string, found []Install) []Install {
	for i := range found {
		if len(d.Programs) == 0 {
			found[i].Doubt = fmt.Sprintf("the environment %s does not hold it", prefix)
		}
	}
	return found
}

func isCondaBase(prefix, name string) bool {
	if name != "" {
		return name == "base"
	}
	return filepath.Base(filepath.Dir(prefix)) != "envs"
}

// projectEnvironments are those in the nearest folder that has any.
func projectEnvironments(env Environment) (found []string) {
	names := []string{env.Getenv("UV_PROJECT_ENVIRONMENT"), ".venv", "venv"}
	if filepath.IsAbs(names[0]) {
		return names[:1]
	}
	for _, dir := range hostpath.Upward(env.Dir) {
		for _, name := range names {
			if name != "" && hostpath.IsFolder(filepath.Join(dir, name)) {
				found = append(found, filepath.Join(dir, name))
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// seenBy lists the installs that an interpreter imports: only the first of its folders that has one counts.
func (d Distribution) seenBy(interpreter, home string) []Install {
	bin, real := filepath.Dir(interpreter), hostpath.Real(interpreter)
	prefix := filepath.Dir(bin)
	if hostpath.IsFile(filepath.Join(prefix, "pyvenv.cfg")) {
		return d.in(prefix)
	}
	realPrefix := filepath.Dir(filepath.Dir(real))
	python := cmp.Or(pythonIn(filepath.Base(real)), prefixPython(realPrefix))
	prefixes := []string{filepath.Join(realPrefix, "local"), realPrefix, bin, prefix}
	if python != "" && home != "" {
		prefixes = slices.Insert(prefixes, 0, filepath.Join(home, ".local"))
	}
	for _, place := range prefixes {
		if found := d.inPrefix(place, python); found != nil {
			return found
		}
	}
	return nil
}

// behindPythonScript finds the environment of a console script: the one that it lies in, or that its first line names.
func (d Distribution) behindPythonScript(real string) []Install {
	script, _ := readText(real, maxManifest) // on Windows it is a binary, in its environment
	prefix := filepath.Dir(filepath.Dir(real))
	match := regexp.MustCompile(`\A#!(?:/bin/sh\n'''exec' ['"]?)?(/[^'"\n]*/python[\d.]*)`).FindStringSubmatch(script)
	if match == nil {
		return d.in(prefix)
	}
	// pip install --user puts the script below a prefix that has no interpreter.
	if found := d.inPrefix(prefix, pythonIn(filepath.Base(hostpath.Real(match[1])))); found != nil {
		return found
	}
	return d.seenBy(match[1], "")
}

// inToolEnvironments looks where uv tool and pipx install a program.
func (d Distribution) inToolEnvironments(env Environment) (found []Install) {
	data := cmp.Or(env.Getenv("XDG_DATA_HOME"), filepath.Join(env.Home, ".local", "share"))
	for _, tools := range []string{
		cmp.Or(env.Getenv("UV_TOOL_DIR"), filepath.Join(data, "uv", "tools")),
		filepath.Join(cmp.Or(env.Getenv("PIPX_HOME"), filepath.Join(data, "pipx")), "venvs"),
		filepath.Join(env.Home, ".local", "pipx", "venvs"),
	} {
		found = append(found, d.in(filepath.Join(tools, d.Packages[0]))...)
	}
	return found
}

var pythonVersion = regexp.MustCompile(`python(3\.\d+)`)

func pythonIn(path string) string {
	found := pythonVersion.FindAllStringSubmatch(path, -1)
	if found == nil {
		return ""
	}
	return found[len(found)-1][1]
}

// prefixPython is the version of an environment's interpreter, or "".
func prefixPython(prefix string) string {
	config, _ := readText(filepath.Join(prefix, "pyvenv.cfg"), maxManifest) // only a virtual environment has one
	if match := regexp.MustCompile(`(?m)^version(?:_info)? *= *(3\.\d+)`).FindStringSubmatch(config); match != nil {
		return match[1]
	}
	return cmp.Or(pythonIn(filepath.Base(hostpath.Real(filepath.Join(prefix, "bin", "python3")))),
		pythonIn(filepath.Base(hostpath.Real(filepath.Join(prefix, "bin", "python")))))
}

// inPrefix lists the installs in an environment or in site-packages, for one Python or, given "", for any.
func (d Distribution) inPrefix(place, python string) (found []Install) {
	stem := strings.ReplaceAll(d.Packages[0], "-", "_") + "-"
	own := "lib/python" + cmp.Or(python, "3") + "*/*-packages/"
	for _, packages := range []string{own, "lib/python3/dist-packages/", "Lib/site-packages/", ""} {
		matches, _ := fs.Glob(os.DirFS(place), packages+stem+"[0-9]*.dist-info") // the pattern is well formed
		for _, match := range matches {
			info := filepath.Join(place, match)
			install := Install{Dir: filepath.Dir(info), Python: pythonIn(hostpath.Real(filepath.Dir(info)))}
			install.Version = strings.TrimSuffix(strings.TrimPrefix(filepath.Base(info), stem), ".dist-info")
			install.Doubt = d.unmetPin(info)
			found = append(found, install)
		}
		if found != nil {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b Install) int {
		return cmp.Or(versions.Parse(b.Python).Compare(versions.Parse(a.Python)),
			versions.Parse(b.Version).Compare(versions.Parse(a.Version)))
	})
	return found
}

// unmetPin says when a package pins the one that loads its skills, and another release lies beside it.
func (d Distribution) unmetPin(info string) string {
	if d.Pins == "" {
		return ""
	}
	metadata, _ := readText(filepath.Join(info, "METADATA"), maxManifest) // without it, nothing is pinned
	pin := regexp.MustCompile(`(?m)^Requires-Dist: ` + d.Pins + ` ?==(\S+)$`).FindStringSubmatch(metadata)
	if pin == nil || hostpath.IsFolder(filepath.Join(filepath.Dir(info), d.Pins+"-"+pin[1]+".dist-info")) {
		return ""
	}
	return "the " + d.Pins + " beside it is not the " + pin[1] + " that it pins"
}
