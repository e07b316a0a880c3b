package loader

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Environment is what an agent consults to find its own folders.
type Environment struct {
	// Dir is the absolute working folder.
	Dir    string
	Home   string
	Getenv func(string) string
	// Root stands in for the project's root where no repository holds Dir. Most agents have none then.
	Root string
	// SitePackages is the Python folder where the agent is installed, if it is.
	SitePackages string
}

func conventional(label string, parts ...string) Source {
	return Source{Path: filepath.ToSlash(filepath.Join(parts...)), Label: label, Optional: true}
}

func existing(sources ...Source) []Source {
	return slices.DeleteFunc(sources, func(s Source) bool {
		info, err := os.Stat(s.Path)
		return err != nil || !info.IsDir()
	})
}

// distinct keeps the last mention of a folder, which is both user and project folder when one works at home.
func distinct(sources []Source) (kept []Source) {
	for i, source := range sources {
		if !slices.ContainsFunc(sources[i+1:], func(later Source) bool { return later.Path == source.Path }) {
			kept = append(kept, source)
		}
	}
	return kept
}

func (env Environment) expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(env.Home, rest)
	}
	return path
}

// repositoryRoot is the nearest folder with .git, or Root.
func (env Environment) repositoryRoot() string {
	for dir := env.Dir; ; dir = filepath.Dir(dir) {
		if isGitMarker(filepath.Join(dir, ".git")) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return env.Root
		}
	}
}

func isGitMarker(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil && info.IsDir()
	}
	pointer, err := os.ReadFile(path)
	return err == nil && strings.HasPrefix(string(pointer), "gitdir:")
}

// fromRootDown lists NAME/skills at the repository's root, and wherever it exists from there down to the working folder.
func (env Environment) fromRootDown(label, name string) []Source {
	var sources []Source
	dir, root := env.Dir, env.repositoryRoot()
	for ; root != "" && dir != root; dir = filepath.Dir(dir) {
		sources = append(sources, existing(conventional(label+" "+filepath.Base(dir), dir, name, "skills"))...)
	}
	sources = append(sources, conventional(label, dir, name, "skills"))
	slices.Reverse(sources)
	return sources
}
