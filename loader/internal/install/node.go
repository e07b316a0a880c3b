package install

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/document"
)

// inNodeModules finds the package that an import in dir would get.
func (d Distribution) inNodeModules(dir string) []Install {
	for _, above := range hostpath.Upward(dir) {
		if found := d.inNodeFolder(filepath.Join(above, "node_modules")); found != nil {
			return found
		}
	}
	return nil
}

// inNodeFolder takes a node_modules folder, or the package's own.
func (d Distribution) inNodeFolder(place string) []Install {
	for _, name := range d.Packages {
		if found := d.nodePackage(filepath.Join(place, name)); found != nil {
			return found
		}
	}
	return d.nodePackage(place)
}

func (d Distribution) nodePackage(dir string) []Install {
	var manifest struct{ Name, Version string }
	text, err := readText(filepath.Join(dir, "package.json"), maxManifest)
	if err != nil || json.Unmarshal([]byte(document.Decode([]byte(text))), &manifest) != nil {
		return nil
	}
	if !slices.Contains(d.Packages, withoutPlatform(manifest.Name)) {
		return nil
	}
	if manifest.Version == "" {
		return []Install{unknownRelease(dir)}
	}
	return []Install{{Dir: dir, Version: withoutPlatform(manifest.Version)}}
}

// withoutPlatform takes the suffix off the name or version of a package that holds one platform's binary.
func withoutPlatform(text string) string {
	for _, system := range []string{"-linux", "-darwin-", "-win32-", "-windows-"} {
		text, _, _ = strings.Cut(text, system)
	}
	return text
}

// behindNodeCommand finds the package that holds a command's real file, or that a launcher script names.
// pnpm and npm on Windows write such scripts, with a path from the script's own folder.
func (d Distribution) behindNodeCommand(real string) []Install {
	for _, dir := range hostpath.Upward(filepath.Dir(real)) {
		if found := d.nodePackage(dir); found != nil {
			return found
		}
	}
	script, _ := readText(real, maxManifest) // a binary is too large, and names nothing
	target := regexp.MustCompile(`"(?:\$basedir/|%~?dp0%?/?)?([^"$%:\n]*/)[^"\n/]+"`)
	for _, match := range target.FindAllStringSubmatch(strings.ReplaceAll(script, `\`, "/"), 20) {
		path := hostpath.From(filepath.Dir(real), match[1])
		for _, dir := range hostpath.Upward(path) {
			if found := d.nodePackage(dir); found != nil {
				return found
			}
		}
		if found := d.inNodeFolder(filepath.Dir(path)); found != nil && filepath.Base(path) == ".bin" {
			return found
		}
	}
	return nil
}
