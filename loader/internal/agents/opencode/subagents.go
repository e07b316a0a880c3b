package opencode

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// level is what the settings say of skills, for all agents or for one, merged over the files.
type level struct {
	// older is the rule of the key "tools".
	older      permissions
	table      table
	place      agent.Place
	isDisabled bool
}

func (l *level) rules() permissions { return append(slices.Clip(l.older), l.table.rules()...) }

func (l *level) switchTool(isOn bool, at agent.Place) {
	l.older = nil
	if !isOn {
		l.older = permissions{{wildcard("*"), "*", agent.Setting[string]{Value: "deny", Place: at}}}
	}
}

func (l *level) takeJSON(file *agent.File, keys jsonfile.Object) {
	if tool := keys.Get("tools").Get("skill"); tool.Kind() == jsonfile.Bool {
		l.switchTool(tool.IsTrue(), file.At(tool))
	}
	if disable := keys.Get("disable"); disable.Kind() == jsonfile.Bool {
		l.isDisabled = disable.IsTrue()
	}
	l.table = l.table.merge(file, keys.Get("permission"))
}

func (l *level) takeMarkdown(d agent.Definition) {
	l.place = agent.Place{Path: d.Path}
	if tool := d.Get("tools").Get("skill"); tool != nil && tool.Kind == header.Bool {
		l.switchTool(tool.Text == "true", d.At(tool))
	}
	if disable := d.Get("disable"); disable != nil {
		l.isDisabled = disable.Text == "true"
	}
	// One action stands for all names, or for all tools.
	all := func(value *header.Value) []header.Field {
		if value == nil {
			return nil
		} else if value.Kind == header.String {
			return []header.Field{{Key: &header.Value{Text: "*"}, Value: value}}
		}
		return value.Fields
	}
	for _, tool := range all(d.Get("permission")) {
		var actions []agent.Keyed[string]
		for _, name := range all(tool.Value) {
			actions = agent.Override(actions, name.Key.Text,
				agent.Setting[string]{Value: name.Value.Text, Place: d.At(name.Value)})
		}
		l.table = l.table.with(tool.Key.Text, actions, tool.Value.Kind == header.String)
	}
}

// readAgents gives the rules of the agent that a conversation starts with, and notes every other as a sub-agent.
// Each has the common rules and then its own.
func (f finder) readAgents(files []*agent.File) permissions {
	primary, common, agents := "build", &level{}, map[string]*level{}
	named := func(name string) *level {
		agents[name] = cmp.Or(agents[name], &level{})
		return agents[name]
	}
	for _, file := range files {
		primary = cmp.Or(file.Get("default_agent").Text(), primary)
		common.takeJSON(file, file.Object)
		for _, one := range file.Get("agent").Object() {
			named(one.Key).takeJSON(file, one.Object())
			named(one.Key).place = file.At(one.Value)
		}
	}
	for _, dir := range f.ownFolders() {
		for _, d := range slices.Concat(f.Definitions(filepath.Join(dir, "agent")),
			f.Definitions(filepath.Join(dir, "agents"))) {
			named(cmp.Or(d.Text("name"), d.Stem)).takeMarkdown(d)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		if rules := append(common.rules(), agents[name].rules()...); name != primary && !agents[name].isDisabled {
			f.AddSubagent(agent.Subagent{
				Name: name, Place: agents[name].place, Configured: opencode{rules},
				Withholds: func(s *agent.Skill) fault.Restriction { return rules.denial(s.Name) },
			})
		}
	}
	return append(common.rules(), named(primary).rules()...)
}

// ownFolders are those that may define agents, in rising priority.
func (f finder) ownFolders() []string {
	dirs := []string{f.global}
	for _, dir := range f.dirs {
		if dir != f.Home && !agent.IsOn(f.Getenv(noProjectConfig)) {
			dirs = append(dirs, filepath.Join(dir, ".opencode"))
		}
	}
	dirs = append(dirs, filepath.Join(f.Home, ".opencode"))
	if dir := f.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		dirs = append(dirs, hostpath.From(f.Dir, dir))
	}
	return dirs
}
