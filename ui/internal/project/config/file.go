package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/themes"
)

const (
	// FileName is that of the project's configuration.
	FileName      = ".skillscope.yaml"
	configVersion = 1
	maxFileBytes  = 1 << 20
)

func parseFile(text, dir string, trusted bool) (Settings, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&document)
	for err == nil {
		err = decoder.Decode(&second)
		if err == nil && second.Content[0].Tag != "!!null" {
			return Settings{},
				fmt.Errorf(`line %d: a second document starts here, and would not be read; delete its "---"`,
					second.Line)
		}
	}
	if !errors.Is(err, io.EOF) {
		const advice = `the file must be plain YAML, with "key: value" lines and ordinary spaces`
		return Settings{}, fmt.Errorf("%s; %s", strings.TrimPrefix(err.Error(), "yaml: "), advice)
	}
	if len(document.Content) == 0 {
		return Settings{}, fmt.Errorf(`the file is empty; it needs at least "version: %d"`, configVersion)
	}
	r := configReader{at: Location{Dir: dir, Trusted: trusted}}
	s := Settings{Base: dir}
	version := 0
	r.entries(document.Content[0], func(key, value *yaml.Node) {
		r.key = strings.ToLower(key.Value)
		switch r.key {
		case "version":
			version = r.number(value)
			if version != configVersion {
				r.fail(value, fmt.Sprintf("this skillscope reads version %d, not %s", configVersion, value.Value))
			}
		case "profiles":
			r.entries(value, func(name, keys *yaml.Node) { s.Profiles = append(s.Profiles, r.profile(name, keys)) })
		default:
			r.setting(&s, key, value)
		}
	})
	if version == 0 {
		r.fail(document.Content[0], fmt.Sprintf(`add "version: %d"`, configVersion))
	}
	return s, r.err
}

func (r *configReader) profile(name, keys *yaml.Node) Profile {
	const most = 1000
	p := Profile{Name: r.text(name), Settings: Settings{Base: r.at.Dir}}
	r.profiles++
	if p.Name == "" || r.profiles > most {
		r.fail(name, fmt.Sprintf("there may be %d profiles, and each needs a name", most))
	}
	r.key = "the profile " + p.Name
	r.entries(keys, func(key, value *yaml.Node) {
		r.key = strings.ToLower(key.Value)
		r.setting(&p.Settings, key, value)
	})
	return p
}

// check records an error at a value's line. Each value is checked as its flag would be, even if a flag or another
// profile overrides it.
func (r *configReader) check(node *yaml.Node, err error) {
	if err != nil {
		r.fail(node, err.Error())
	}
}

func (r *configReader) setting(s *Settings, key, value *yaml.Node) {
	switch r.key {
	case "sources":
		r.items(value, func(item *yaml.Node) { s.Sources = append(s.Sources, r.source(item)) })
	case "root":
		s.Root = r.location(r.text(value))
	case "mounts":
		s.Mounts = []Mount{}
		r.entries(value, func(prefix, spec *yaml.Node) {
			if r.text(spec) == "" {
				r.fail(prefix, "write a mount as /PREFIX/: LOCATION")
			}
			s.Mounts = append(s.Mounts,
				Mount{"/" + strings.TrimPrefix(prefix.Value, "/"), r.location(r.text(spec))})
		})
	case "paths":
		s.Paths = r.text(value)
		r.check(value, checkPaths(s.Paths))
	case "agent", "agents":
		if s.Agents != nil {
			r.fail(key, "write agent or agents, and not both")
		}
		s.Agents, s.ListsAgents = r.agents(value), r.key == "agents"
	case "only-for":
		s.OnlyFor = r.audiences(value)
	case "template":
		if file := r.text(value); file != "" {
			s.Template = hostpath.From(r.at.Dir, file)
		}
	case "theme":
		s.Theme = r.text(value)
		if s.Theme != "" && s.Theme != "auto" {
			_, err := themes.Named(s.Theme)
			r.check(value, err)
		}
	case "budget":
		s.Budget = r.number(value)
	case "context-window":
		s.ContextWindow = r.number(value)
		if s.ContextWindow == 0 {
			r.expected(value, "a whole number above 0")
		}
	case "disable":
		s.Disabled = []rules.Rule{}
		r.items(value, func(item *yaml.Node) {
			r.check(item, checkRule(r.text(item)))
			s.Disabled = append(s.Disabled, rules.Rule(r.text(item)))
		})
	default:
		r.unknown(key, "sources, root, mounts, paths, agent, agents, only-for, template, theme, budget, "+
			"context-window, disable; at the top, version and profiles")
	}
}

// configReader keeps the first error, with its line.
type configReader struct {
	at Location
	// key is the one whose value is being read.
	key      string
	profiles int
	err      error
}

func (r *configReader) fail(node *yaml.Node, message string) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", node.Line, message)
	}
}

func (r *configReader) expected(node *yaml.Node, what string) {
	r.fail(node, cmp.Or(r.key, "the file")+" needs "+what+" here")
}

func (r *configReader) unknown(key *yaml.Node, known string) {
	r.fail(key, fmt.Sprintf("unknown key %.60q; the keys are %s", key.Value, known))
}

// is returns the node, or the one that it is an alias of, if that has the given kind. Otherwise it returns an empty
// node, and records an error unless the key simply has no value.
func (r *configReader) is(node *yaml.Node, kind yaml.Kind, what string) *yaml.Node {
	node = cmp.Or(node.Alias, node)
	switch {
	case node.Tag == "!!null":
	case node.Kind == kind:
		return node
	default:
		r.expected(node, what)
	}
	return &yaml.Node{}
}

func (r *configReader) entries(node *yaml.Node, each func(key, value *yaml.Node)) {
	seen := map[string]bool{}
	for pair := range slices.Chunk(r.is(node, yaml.MappingNode, `"key: value" lines`).Content, 2) {
		if seen[pair[0].Value] {
			r.fail(pair[0], fmt.Sprintf("%.60q is set twice", pair[0].Value))
		}
		seen[pair[0].Value] = true
		if r.err == nil {
			each(pair[0], pair[1])
		}
	}
}

func (r *configReader) items(node *yaml.Node, each func(*yaml.Node)) {
	for _, item := range r.is(node, yaml.SequenceNode, "a list").Content {
		each(item)
	}
}

func (r *configReader) text(node *yaml.Node) string {
	return r.is(node, yaml.ScalarNode, "one value").Value
}

func (r *configReader) number(node *yaml.Node) (n int) {
	digits := strings.NewReplacer("_", "", ",", "").Replace(r.text(node))
	_, err := fmt.Sscanln(digits, &n)
	if err != nil || n < 0 {
		r.expected(node, "a whole number")
	}
	return n
}

func (r *configReader) location(spec string) Location { return Location{spec, r.at.Dir, r.at.Trusted} }

func (r *configReader) source(node *yaml.Node) Source {
	var label, path string
	if node.Kind == yaml.MappingNode {
		r.entries(node, func(key, value *yaml.Node) {
			switch strings.ToLower(key.Value) {
			case "path":
				path = r.text(value)
			case "label":
				label = r.text(value)
			default:
				r.unknown(key, "path, label")
			}
		})
	} else {
		label, path = SplitSource(r.text(node))
	}
	if path == "" {
		r.fail(node, "this source has no path")
	}
	return Source{label, r.location(path)}
}
