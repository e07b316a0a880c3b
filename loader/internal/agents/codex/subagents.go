package codex

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
)

// readSubagents takes those beside each level's config.toml and those that it declares, from the highest level down.
func (f *finder) readSubagents(c codex, levels []*config) {
	for _, level := range slices.Backward(levels) {
		dir := filepath.Dir(level.path)
		for _, name := range slices.Sorted(maps.Keys(level.Agents)) {
			table, _ := level.Agents[name].(map[string]any)
			if file, _ := table["config_file"].(string); file != "" {
				f.readSubagent(c, name, hostpath.From(dir, f.ExpandHome(file)))
			}
		}
		for _, file := range f.FilesBelow(filepath.Join(dir, "agents"), ".toml") {
			f.readSubagent(c, "", filepath.Join(dir, "agents", file))
		}
	}
}

// readSubagent reads one sub-agent's file. As in Codex, that file can switch skills off, but cannot switch on a skill
// that the main settings have switched off.
func (f *finder) readSubagent(c codex, name, path string) {
	text, _ := f.ReadText(path)
	file := newConfig(path, text)
	if toml.Unmarshal([]byte(text), file) != nil {
		f.Skip("the sub-agent in " + path + ", which is not valid TOML")
		return
	}
	name = cmp.Or(file.Name, name)
	if name == "" {
		return
	}
	own, taken := *f.settings, settings{userFile: path}
	taken.take(file)
	taken.takeRules(f.Host, file)
	own.model, own.noListing = cmp.Or(taken.model, own.model), cmp.Or(own.noListing, taken.noListing)
	c.settings = &own
	f.AddSubagent(agent.Subagent{
		Name: name, Place: agent.Place{Path: path}, Configured: c, NoListing: taken.noListing,
		Withholds: func(s *agent.Skill) fault.Restriction { return taken.switchedOff(s.Name, s.RealPath) },
	})
}
