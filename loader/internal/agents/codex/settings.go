package codex

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
)

// settings are those that bear on skills, from all levels. Nothing else is kept of the files.
type settings struct {
	omitsDescriptions agent.Setting[bool]
	rules             []rule
	// lastRule has the number, from 1, of the last rule for each target.
	lastRule          map[target]int
	model             string
	window, maxTokens agent.Setting[int]
	noBundled         bool
	noListing         fault.Restriction
	noPlugins         fault.Restriction
	plugins           []agent.Keyed[bool]
	rootMarkers       []string
	// userFile is the user's config.toml, and unwritten the folder that the bundled skills have yet to be written to.
	userFile, unwritten string
}

// rule is an entry of [[skills.config]]. It has a name or a path, with its links resolved.
type rule struct {
	target
	enabled bool
	agent.Place
}

type target struct{ name, path string }

// switchedOff is the restriction of the last rule for a skill, if that disables it.
func (s *settings) switchedOff(name, realPath string) fault.Restriction {
	last := max(s.lastRule[target{name: name}], s.lastRule[target{path: realPath}])
	if last == 0 || s.rules[last-1].enabled {
		return fault.Restriction{}
	}
	return s.rules[last-1].Hides("[[skills.config]] switches it off", "Delete that entry, or set enabled = true.")
}

func (s *settings) addRule(r rule) {
	if s.rules == nil {
		s.lastRule = map[target]int{}
	}
	s.rules = append(s.rules, r)
	s.lastRule[r.target] = len(s.rules)
}

// config is one config.toml.
type config struct {
	// Name is that of a sub-agent, in its own file.
	Name string
	// Agents has a table for each sub-agent that the file declares, beside settings of other types.
	Agents  map[string]any
	Model   string
	Profile string
	// OtherDocs are read where a folder has no AGENTS.md, and ModelInstructions replaces the agent's own.
	OtherDocs         []string `toml:"project_doc_fallback_filenames"`
	ModelInstructions string   `toml:"model_instructions_file"`
	// DeveloperInstructions are given in the file itself.
	DeveloperInstructions string   `toml:"developer_instructions"`
	Window                int      `toml:"model_context_window"`
	RootMarkers           []string `toml:"project_root_markers"`
	Features              struct {
		OmitDescriptions *bool `toml:"omit_skill_descriptions"`
		Plugins          *bool
	}
	Skills struct {
		Bundled      struct{ Enabled *bool }
		Instructions *bool `toml:"include_instructions"`
		MaxTokens    int   `toml:"max_context_tokens"`
		Config       []struct {
			Name, Path string
			Enabled    *bool
		}
	}
	Marketplaces map[string]struct {
		Type   string `toml:"source_type"`
		Source string
	}
	Plugins  map[string]struct{ Enabled *bool }
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	}

	path  string
	lines []string
	// entries has the line of each entry of [[skills.config]].
	entries []int
}

func newConfig(path, text string) *config {
	c := &config{path: path, lines: strings.Split(text, "\n")}
	for i, line := range c.lines {
		if strings.HasPrefix(strings.ReplaceAll(line, " ", ""), "[[skills.config]]") {
			c.entries = append(c.entries, i+1)
		}
	}
	return c
}

// at finds a setting by its words, since the library keeps no lines.
func (c *config) at(words ...string) agent.Place {
	at := slices.IndexFunc(c.lines, func(line string) bool {
		lacks := func(word string) bool { return !strings.Contains(line, word) }
		return !strings.HasPrefix(strings.TrimSpace(line), "#") && !slices.ContainsFunc(words, lacks)
	})
	return agent.Place{Path: c.path, Line: at + 1}
}

// entryAt is the place of an entry of [[skills.config]], by its number from 0.
func (c *config) entryAt(entry int) agent.Place {
	if entry < len(c.entries) {
		return agent.Place{Path: c.path, Line: c.entries[entry]}
	}
	return c.at("config", "=")
}

// readConfig reports damage without the library's message, which can quote a secret. A project's file has
// keys that the agent passes over there.
func readConfig(host *agent.Host, path string, isProjects bool) *config {
	text, _ := host.ReadText(path)
	c := newConfig(path, text)
	refuse := func(at agent.Place, cause, fix string) {
		host.Report(agent.Problem{
			Rule: rules.CrashesAgent, Path: path, Line: at.Line, Message: cause + ", so the agent does not start",
			Fix: fix,
		})
	}
	if err := toml.Unmarshal([]byte(text), c); err != nil {
		var at agent.Place
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			at.Line, _ = placed.Position()
		}
		if toml.Unmarshal([]byte(text), &map[string]any{}) != nil {
			refuse(at, "this is not valid TOML",
				"Check the quotes, brackets and repeated keys here. A table in braces cannot be added to later.")
		} else {
			refuse(at, "this value is of the wrong type", "Write true, false and numbers without quotes.")
		}
		return &config{path: path}
	}
	if c.Profile != "" && !isProjects {
		refuse(c.at("profile", "="), "the key profile is no longer supported", "Delete it, and pass --profile.")
	}
	for i, entry := range c.Skills.Config {
		if entry.Enabled == nil {
			refuse(c.entryAt(i), "this entry of [[skills.config]] lacks enabled", "Add:\nenabled = false")
		}
	}
	return c
}

func (s *settings) take(c *config) {
	isFalse := func(value *bool) bool { return value != nil && !*value }
	s.model = cmp.Or(c.Model, s.model)
	if c.Window > 0 {
		s.window = agent.Setting[int]{Value: c.Window, Place: c.at("model_context_window")}
	}
	if c.Skills.MaxTokens > 0 {
		s.maxTokens = agent.Setting[int]{Value: c.Skills.MaxTokens, Place: c.at("max_context_tokens")}
	}
	if omits := c.Features.OmitDescriptions; omits != nil {
		s.omitsDescriptions = agent.Setting[bool]{Value: *omits, Place: c.at("omit_skill_descriptions")}
	}
	if enabled := c.Skills.Bundled.Enabled; enabled != nil {
		s.noBundled = !*enabled
	}
	if c.Skills.Instructions != nil {
		s.noListing = fault.Restriction{}
	}
	if isFalse(c.Skills.Instructions) {
		s.noListing = c.at("include_instructions").Hides("skills.include_instructions is false, so no skill is listed",
			"Delete that line.")
	}
	if c.Features.Plugins != nil {
		s.noPlugins = fault.Restriction{}
	}
	if isFalse(c.Features.Plugins) {
		s.noPlugins = c.at("plugins", "false").Hides("the feature plugins is off", "Delete that line.")
	}
	for id, p := range c.Plugins {
		s.plugins = agent.Override(s.plugins, id, agent.Setting[bool]{Value: !isFalse(p.Enabled), Place: c.at(id)})
	}
}

// takeRules reads [[skills.config]], which counts only in the user's own file.
func (s *settings) takeRules(host *agent.Host, c *config) {
	for i, entry := range c.Skills.Config {
		r := rule{target{name: strings.TrimSpace(entry.Name)}, entry.Enabled == nil || *entry.Enabled, c.entryAt(i)}
		file := hostpath.From(filepath.Dir(c.path), host.ExpandHome(entry.Path))
		ignore := func(why, fix string) {
			host.Report(agent.Problem{
				Rule: rules.InvalidSettings, Path: r.Path, Line: r.Line, Subject: entry.Name + entry.Path,
				Message: "this entry of [[skills.config]] has no effect: " + why, Fix: fix,
			})
		}
		switch {
		case c.path != s.userFile:
			ignore("the agent reads them only in the user's own file", "Move it to "+s.userFile+".")
		case (r.name == "") == (entry.Path == ""):
			ignore("it needs a name or a path, and not both", "Keep one of the two.")
		case entry.Path == "":
			s.addRule(r)
		case host.IsDir(file):
			ignore("its path is a folder", "Write:\npath = "+strconv.Quote(filepath.Join(file, walk.SkillFile)))
		default:
			r.path = host.Real(file)
			s.addRule(r)
		}
	}
}
