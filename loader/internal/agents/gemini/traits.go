package gemini

import (
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/install"
)

var traits = agent.Traits{
	OpenConversation: "A conversation that is open sees a change after /skills reload.",
	Title:            "Gemini CLI", Log: logFormat,
	Signs: agent.Signs{
		Node:    []string{"@google/gemini-cli", "@google/gemini-cli-core"},
		Skills:  []string{".gemini/skills", extensionManifest},
		Project: []string{".gemini", "GEMINI.md"}, Home: []string{".gemini"}, Variable: "GEMINI_CLI_HOME",
	},
	Sharing: agent.Sharing{
		Folder: agent.SharedFolder,
		Hide: func(name string) string {
			return fmt.Sprintf("Add this to .gemini/settings.json:\n"+`"skills": {"disabled": [%q]}`, name)
		},
	},
	Distribution: install.Distribution{
		Registry: install.NPM, Packages: []string{"@google/gemini-cli", "@google/gemini-cli-core"},
		Programs: []string{"gemini"}, Versioned: install.Managed("gemini-cli"),
		Prose: &install.ProseReader{Marker: proseMarker, Read: readProse, Files: []string{
			"bundle/*.js", "dist/src/prompts/snippets.js",
			"node_modules/@google/gemini-cli-core/dist/src/prompts/snippets.js",
		}},
	},
	Layout: agent.XMLLayout,
	Redirection: agent.Redirection{
		Variables: func(func(string) string, agent.Endpoint) []string {
			return []string{"GEMINI_TELEMETRY_ENABLED=false"}
		},
		Unset: []string{"GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_GENAI_USE_GCA"},
	},
}

const proseMarker = "function renderAgentSkills("

func readProse(source string, _ bool) (p install.Prose, err error) {
	function, _, _ := strings.Cut(source[strings.Index(source, proseMarker):], "\n}\n")
	raw, err := install.Literal(function, "return "+install.TemplateLiteral+`\.trim\(\);`, "the listing")
	if err != nil {
		return p, err
	}
	p.Slots = []string{install.SlotList}
	p.Template, err = install.JavaScriptTemplate(raw, func(expression string) (string, bool) {
		value, known := map[string]string{
			"skillsXml": "{" + install.SlotList + "}", "formatToolName(ACTIVATE_SKILL_TOOL_NAME)": "`activate_skill`",
		}[expression]
		return value, known
	})
	return p, err
}
