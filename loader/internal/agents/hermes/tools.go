package hermes

import (
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
)

// toolset is a group of tools that the settings switch as one.
type toolset struct {
	name string
	// tools has their names. One that ends in "_" stands for all that start so.
	tools []string
	// isOn is its state in a terminal, on a machine with no keys for services. With needsMore, that state depends on
	// keys, programs or the model.
	isOn, needsMore bool
	// switchedOff is the setting that keeps it out, or "".
	switchedOff string
}

// tools are what the model has in a terminal.
type tools struct {
	sets []toolset
	// noSkills is set where the model lacks the tools for skills, and so gets no listing.
	noSkills fault.Restriction
}

func usualTools() tools {
	always := func(name string, tools ...string) toolset { return toolset{name: name, tools: tools, isOn: true} }
	perhaps := func(name string, tools ...string) toolset { return toolset{name: name, tools: tools, needsMore: true} }
	return tools{sets: []toolset{
		always("terminal", "terminal", "process"),
		always("file", "read_file", "write_file", "patch", "search_files"),
		always("skills", "skills_list", "skill_view", "skill_manage"),
		always("code_execution", "execute_code"), always("delegation", "delegate_task"),
		always("clarify", "clarify"), always("cronjob", "cronjob"), always("memory", "memory"),
		always("session_search", "session_search"), always("todo", "todo"),
		{name: "vision", tools: []string{"vision_analyze"}, isOn: true, needsMore: true},
		perhaps("web", "web_search", "web_extract"), perhaps("browser", "browser_"),
		perhaps("image_gen", "image_generate"), perhaps("tts", "text_to_speech"),
		perhaps("computer_use", "computer_use"),
	}}
}

// searchKeys are the variables of which any one gives it the web toolset.
var searchKeys = []string{
	"EXA_API_KEY", "PARALLEL_API_KEY", "FIRECRAWL_API_KEY", "TAVILY_API_KEY", "SEARXNG_URL", "BRAVE_SEARCH_API_KEY",
}

// configuredTools applies the list for the terminal, and then the toolsets that are off everywhere.
func configuredTools(c config, hasSearchKey bool) tools {
	t := usualTools()
	chosen, disabled := c.names("platform_toolsets", "cli"), c.names("agent", "disabled_toolsets")
	// A bundle such as hermes-cli stands for all the usual ones.
	hasBundle := slices.ContainsFunc(chosen, func(s agent.Setting[string]) bool {
		return strings.HasPrefix(s.Value, "hermes-") || s.Value == "all"
	})
	for i := range t.sets {
		set := &t.sets[i]
		isIt := func(s agent.Setting[string]) bool { return s.Value == set.name }
		if set.name == "web" && hasSearchKey {
			set.isOn, set.needsMore = true, false
		}
		var place agent.Place
		var fix string
		if at := slices.IndexFunc(disabled, isIt); at >= 0 {
			set.switchedOff, place, fix = "agent.disabled_toolsets", disabled[at].Place, "Delete that entry."
		} else if chosen != nil && !hasBundle && !slices.ContainsFunc(chosen, isIt) {
			set.switchedOff, place, fix = "platform_toolsets.cli", chosen[0].Place, "Add skills to that list."
		}
		if set.name == "skills" && set.switchedOff != "" {
			t.noSkills = place.Hides(set.switchedOff+" keeps out the toolset skills, so no skill is listed", fix)
		}
	}
	return t
}

// state is whether the model has a tool or a toolset. If it has not, why completes "which…", and fix opens a sentence.
type state struct {
	isOn, isCertain bool
	why, fix        string
}

func (t tools) stateOf(name string, isToolset bool) state {
	isIt := func(tool string) bool {
		return tool == name || strings.HasSuffix(tool, "_") && strings.HasPrefix(name, tool)
	}
	at := slices.IndexFunc(t.sets, func(set toolset) bool {
		return isToolset && set.name == name || !isToolset && slices.ContainsFunc(set.tools, isIt)
	})
	if at < 0 {
		return state{why: "Hermes does not have by default", fix: "Add it with hermes tools, or "}
	}
	set := t.sets[at]
	if set.switchedOff != "" {
		return state{
			isCertain: true, why: set.switchedOff + " keeps out",
			fix: "Switch " + set.name + " on in that setting of config.yaml, or ",
		}
	}
	return state{
		isOn: set.isOn, isCertain: !set.needsMore,
		why: "needs a key or a program, and is taken as missing", fix: "Set it up with hermes tools, or ",
	}
}
