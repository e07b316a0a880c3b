package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/plugin"
)

const skillTool = "Skill"

// readSubagents goes from the highest priority down.
func (f finder) readSubagents(c claude, plugins []*plugin.Plugin) {
	dirs := []string{filepath.Join(managedFolder(f.Host), ".claude", "agents")}
	project, _ := f.projectFolders("agents")
	for _, dir := range project {
		dirs = append(dirs, filepath.Join(dir, ".claude", "agents"))
	}
	for _, dir := range append(dirs, filepath.Join(f.personal, "agents")) {
		for _, d := range f.Definitions(dir) {
			if d.Text("name") != "" && d.Text("description") != "" {
				f.AddSubagent(c.subagent(d, d.Text("name")))
			}
		}
	}
	for _, p := range plugins {
		if p.Off.Outcome != "" {
			continue
		}
		for _, d := range f.definitionsOf(p) {
			f.AddSubagent(c.subagent(d, p.Name+":"+cmp.Or(d.Text("name"), filepath.Base(d.Stem))))
		}
	}
}

// definitionsOf takes the files that a manifest declares in place of agents/.
func (f finder) definitionsOf(p *plugin.Plugin) (all []agent.Definition) {
	declared := p.Declared("agents")
	if declared == nil {
		return f.Definitions(filepath.Join(p.Root, "agents"))
	}
	for _, file := range declared {
		if path := filepath.Join(p.Root, file.Value); filepath.Ext(path) == ".md" && f.IsFile(path) {
			all = append(all, f.Definition(path, path[:len(path)-len(".md")]))
		}
	}
	return all
}

func (c claude) subagent(d agent.Definition, name string) agent.Subagent {
	s := agent.Subagent{Name: name, Place: agent.Place{Path: d.Path}, NoListing: d.Lacks(skillTool),
		Preloads: d.Words("skills")}
	for _, tool := range d.Words("disallowedTools") {
		if agent.NamesTool(tool.Value, skillTool) {
			s.NoListing = tool.Hides("disallowedTools has "+skillTool+", so it gets no listing",
				"Take it out of that list.")
		}
	}
	own := *c.settings
	own.noSkills = cmp.Or(own.noSkills, s.NoListing)
	if model := cmp.Or(d.Text("model"), own.env[subagentModel].Value); model != "inherit" {
		own.subagentModel = model
	}
	if model := d.Text("model"); model != "inherit" {
		own.definedModel = model
	}
	c.settings = &own
	s.Configured = c
	return s
}

// applyMainAgent gives the agent itself the tools and the model of the definition that the setting "agent" names.
func (f finder) applyMainAgent() {
	chosen := f.settings.mainAgent
	at := slices.IndexFunc(f.Subagents, func(s agent.Subagent) bool {
		return s.Name == chosen.Value || strings.HasSuffix(s.Name, ":"+chosen.Value)
	})
	if at < 0 {
		return
	}
	if f.Subagents[at].NoListing.Outcome != "" {
		f.settings.noSkills = cmp.Or(f.settings.noSkills, chosen.Hides(
			"the setting agent makes "+chars.Quoted(chosen.Value)+" the main agent, and its tools lack "+skillTool+
				", so no skill is listed",
			"Add "+skillTool+" to the tools in "+f.Subagents[at].Path+", or delete that setting."))
	}
	if configured, isClaude := f.Subagents[at].Configured.(claude); isClaude {
		f.settings.model = cmp.Or(configured.settings.definedModel, f.settings.model)
	}
}
