package detect

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

const maxManifestBytes = 1 << 20

// manifest is a file that names a project's direct dependencies.
type manifest struct {
	path         string
	python, node []string
}

// manifests are those of the project's folders, nearest first. One that cannot be read names nothing.
func manifests(machine host.Machine) (found []manifest) {
	for _, dir := range machine.ProjectFolders() {
		requirements, _ := fs.Glob(os.DirFS(dir), "requirements*.txt") // the pattern is well formed
		for _, name := range append([]string{"pyproject.toml", "Pipfile", "package.json"}, requirements...) {
			m := manifest{path: filepath.Join(dir, name)}
			data, err := machine.ReadFile(m.path, maxManifestBytes)
			if err != nil {
				continue
			}
			switch text := loader.Decode(data); filepath.Ext(name) {
			case ".json":
				m.node = nodeDependencies(text)
			case ".txt":
				m.python = pythonNames(strings.Split(text, "\n"))
			default:
				m.python = pythonNames(tomlRequirements(text))
			}
			found = append(found, m)
		}
	}
	return found
}

// naming returns the package through which the manifest brings an agent in, or "".
func (m manifest) naming(agent loader.Agent) string {
	for _, name := range agent.Signs.Python {
		if slices.Contains(m.python, name) {
			return name
		}
	}
	for _, name := range agent.Signs.Node {
		if slices.Contains(m.node, name) {
			return name
		}
	}
	return ""
}

func nodeDependencies(text string) (names []string) {
	var file struct{ Dependencies, DevDependencies, PeerDependencies map[string]json.RawMessage }
	_ = json.Unmarshal([]byte(text), &file) // what could be read still counts
	for _, group := range []map[string]json.RawMessage{file.Dependencies, file.DevDependencies, file.PeerDependencies} {
		names = slices.AppendSeq(names, maps.Keys(group))
	}
	return names
}

// tomlRequirements reads pyproject.toml, in the standard form or Poetry's, or a Pipfile.
func tomlRequirements(text string) []string {
	var file struct {
		Project struct {
			Dependencies []string
			Optional     map[string][]string `toml:"optional-dependencies"`
		}
		// A member of a group is a requirement, or a table that includes another group.
		Groups map[string][]any `toml:"dependency-groups"`
		Tool   struct {
			Poetry struct{ Dependencies map[string]any }
		}
		Packages map[string]any
	}
	if toml.Unmarshal([]byte(text), &file) != nil {
		return nil
	}
	requirements := file.Project.Dependencies
	for _, group := range file.Project.Optional {
		requirements = append(requirements, group...)
	}
	for _, group := range file.Groups {
		for _, item := range group {
			if requirement, isText := item.(string); isText {
				requirements = append(requirements, requirement)
			}
		}
	}
	requirements = slices.AppendSeq(requirements, maps.Keys(file.Tool.Poetry.Dependencies))
	return slices.AppendSeq(requirements, maps.Keys(file.Packages))
}

// pythonNames takes the name off each requirement, in the form that the index compares.
func pythonNames(requirements []string) (names []string) {
	for _, requirement := range requirements {
		name := strings.ToLower(strings.TrimSpace(requirement))
		if end := strings.IndexAny(name, " \t[(<>=!~;@#\\"); end >= 0 {
			name = name[:end]
		}
		names = append(names, strings.NewReplacer("_", "-", ".", "-").Replace(name))
	}
	return names
}
