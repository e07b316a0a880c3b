package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skillscope/skillscope/loader"
)

// Audience says which agents the skills that match a pattern are meant for.
type Audience struct {
	Pattern string
	Agents  []string
}

// IsMeantFor goes by the first pattern that matches the name of a skill's folder. With none, it is meant for all.
func (s Settings) IsMeantFor(skill, agent string) bool {
	for _, audience := range s.OnlyFor {
		if matches, _ := path.Match(audience.Pattern, skill); matches { // the pattern has been checked
			return slices.ContainsFunc(audience.Agents, func(spec string) bool { return AgentName(spec) == agent })
		}
	}
	return true
}

// AgentName is NAME[@VERSION] without the version.
func AgentName(spec string) string {
	name, _, _ := strings.Cut(strings.ToLower(spec), "@")
	return name
}

// agents reads a list of them, or one.
func (r *configReader) agents(node *yaml.Node) (specs []string) {
	add := func(item *yaml.Node) {
		if spec := r.text(item); spec != "" && !slices.Contains(specs, spec) {
			_, err := loader.ParseAgent(spec)
			r.check(item, err)
			specs = append(specs, spec)
		}
	}
	if cmp.Or(node.Alias, node).Kind == yaml.ScalarNode {
		add(node)
	} else {
		r.items(node, add)
	}
	return specs
}

func (r *configReader) audiences(node *yaml.Node) (all []Audience) {
	r.entries(node, func(pattern, agents *yaml.Node) {
		_, err := path.Match(pattern.Value, "")
		r.check(pattern, err)
		all = append(all, Audience{pattern.Value, r.agents(agents)})
	})
	return all
}
