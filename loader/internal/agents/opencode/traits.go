package opencode

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/install"
)

var traits = agent.Traits{
	Title: "OpenCode", Log: logFormat,
	Signs: agent.Signs{
		Node: []string{"opencode-ai", "@opencode-ai/sdk"}, Skills: []string{".opencode/skills", ".opencode/skill"},
		Project: []string{".opencode", "opencode.json", "opencode.jsonc"},
		Home:    []string{".config/opencode", ".opencode"}, Variable: "OPENCODE_CONFIG_DIR",
	},
	Sharing: agent.Sharing{
		Folder: agent.SharedFolder,
		Hide: func(name string) string {
			return fmt.Sprintf("Add this to opencode.json:\n"+`"permission": {"skill": {%q: "deny"}}`, name)
		},
	},
	Distribution: install.Distribution{
		Registry: install.NPM, Packages: []string{"opencode-ai", "opencode"}, Programs: []string{"opencode"},
		Versioned: install.Managed("opencode"), Homes: []string{".opencode/bin"},
	},
	Layout:      agent.XMLLayout,
	Redirection: agent.Redirection{Variables: addProvider, Arguments: replaceModel, Errands: []string{"npmjs.org"}},
}

const ourModel = "skillscope/made-up"

// addProvider adds ours to the settings that OpenCode takes from a variable, and chooses its model.
func addProvider(getenv func(string) string, to agent.Endpoint) []string {
	var config map[string]json.RawMessage
	if json.Unmarshal([]byte(getenv("OPENCODE_CONFIG_CONTENT")), &config) != nil || config == nil {
		config = map[string]json.RawMessage{}
	}
	config["provider"] = fmt.Appendf(nil, `{"skillscope":{"npm":"@ai-sdk/openai-compatible","models":{"made-up":{}},`+
		`"options":{"baseURL":%q,"apiKey":%q}}}`, to.Address+"/v1", to.Key)
	config["model"], config["small_model"] = []byte(`"`+ourModel+`"`), []byte(`"`+ourModel+`"`)
	config["share"], config["enabled_providers"] = []byte(`"disabled"`), []byte(`["skillscope"]`)
	encoded, _ := json.Marshal(config) // each part is valid
	return []string{
		"OPENCODE_CONFIG_CONTENT=" + string(encoded), "OPENCODE_DISABLE_MODELS_FETCH=1",
		"OPENCODE_DISABLE_AUTOUPDATE=1",
	}
}

// replaceModel replaces one that is named on the command line, since its name chooses the provider.
func replaceModel(args []string, _ agent.Endpoint) []string {
	for i, arg := range args {
		if strings.HasPrefix(arg, "--model=") {
			args[i] = "--model=" + ourModel
		} else if (arg == "--model" || arg == "-m") && i+1 < len(args) {
			args[i+1] = ourModel
		}
	}
	return args
}
