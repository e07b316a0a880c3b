package install

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/versions"
)

// onPath is the file that a shell would run for the first of these commands that it has.
func onPath(env Environment, names ...string) string {
	return commandIn(filepath.SplitList(env.Getenv("PATH")), env.Dir, names)
}

func commandIn(dirs []string, base string, names []string) string {
	for _, name := range names {
		for _, dir := range dirs {
			for _, extension := range []string{"", ".exe", ".cmd"} {
				path := filepath.Join(hostpath.From(base, dir), name+extension)
				info, err := os.Stat(path)
				if err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows") {
					return path
				}
			}
		}
	}
	return ""
}

// behind finds what a command starts. It always gives an answer, since the command is there.
func (d Distribution) behind(program string, env Environment) []Install {
	found := d.namedBy(program)
	if found == nil {
		found = []Install{unknownRelease(program)}
	}
	if d.Updates == nil {
		return found
	}
	newest := found[0]
	for _, dir := range d.Updates(env) {
		matches, _ := fs.Glob(os.DirFS(dir), "*/[0-9]*.[0-9]*") // the pattern is well formed
		for _, match := range matches {
			if version := filepath.Base(match); !versions.Parse(newest.Version).From(version) {
				newest = Install{Dir: filepath.Join(dir, match), Version: version}
			}
		}
	}
	if newest == found[0] {
		return found
	}
	newest.Doubt = fmt.Sprintf("%s starts this download only while it is newer and updates are on", program)
	return append([]Install{newest}, found...)
}

func unknownRelease(program string) Install {
	return Install{Dir: program, Doubt: "its release cannot be told without running it"}
}

// namedBy reads the release off a program's file: from where its link leads, or from the path in its launcher script.
func (d Distribution) namedBy(program string) []Install {
	if len(d.Programs) == 0 || !hostpath.IsFile(program) {
		return nil
	}
	real := hostpath.Real(program)
	if d.Registry == PyPI {
		return d.behindPythonScript(real)
	}
	if found := d.behindNodeCommand(real); found != nil {
		return found
	}
	if match := regexp.MustCompile(d.Versioned).FindStringSubmatch(filepath.ToSlash(real)); match != nil {
		return []Install{{Dir: real, Version: cmp.Or(match[1:]...)}}
	}
	return nil
}

// offPath looks where installers put a program, for a shell whose PATH lacks it.
func (d Distribution) offPath(env Environment) (found []Install) {
	if len(d.Programs) == 0 || env.Home == "" {
		return nil
	}
	if d.Registry == PyPI {
		return d.inToolEnvironments(env)
	}
	for _, home := range d.Homes {
		if program := commandIn([]string{home}, env.Home, d.Programs); program != "" {
			found = append(found, d.behind(program, env)...)
		}
	}
	return found
}
