package capture

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

const madeUpKey = "made-up-by-skillscope"

// providers start the names of the variables that hold a model provider's key.
var providers = []string{
	"OPENAI_", "ANTHROPIC_", "CLAUDE_", "CODEX_", "AZURE_OPENAI_", "AZURE_AI_", "AZURE_API_", "GEMINI_", "GOOGLE_API_",
	"GOOGLE_GENERATIVE_", "OPENROUTER_", "GROQ_", "MISTRAL_", "DEEPSEEK_", "XAI_", "TOGETHER_", "FIREWORKS_", "COHERE_",
	"AWS_BEARER_", "COPILOT_PROVIDER_", "OLLAMA_", "LANGSMITH_", "LANGCHAIN_",
}

// environment points programs at the endpoint, and replaces each model provider's key. It is the seal that keeps
// secrets in; this only lets more programs work under it. Of two values for a name, the later one counts.
func environment(inherited []string, address string) (env []string) {
	own := map[string]string{}
	for _, pair := range inherited {
		name, value, _ := strings.Cut(pair, "=")
		own[name] = value
		isSecret := strings.HasSuffix(name, "_KEY") || strings.Contains(name+"_", "_TOKEN_")
		if isSecret && slices.ContainsFunc(providers,
			func(start string) bool { return strings.HasPrefix(name, start) }) {
			pair = name + "=" + madeUpKey
		}
		// These switch Claude Code to a cloud provider, or send it through a socket.
		if !slices.Contains([]string{"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY",
			"CLAUDE_CODE_USE_MANTLE", "ANTHROPIC_UNIX_SOCKET", "GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_GENAI_USE_GCA",
		}, name) {
			env = append(env, pair)
		}
	}
	set := func(value string, names ...string) {
		for _, name := range names {
			env = append(env, name+"="+value)
		}
	}
	set(address+"/v1", "OPENAI_BASE_URL", "OPENAI_API_BASE", "COPILOT_PROVIDER_BASE_URL")
	set(address, "ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "GOOGLE_GEMINI_BASE_URL", "AZURE_OPENAI_ENDPOINT",
		"AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "OLLAMA_HOST", "SKILLSCOPE_CAPTURE")
	set(madeUpKey, "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "AZURE_OPENAI_API_KEY",
		"COPILOT_PROVIDER_API_KEY")
	// Azure's clients refuse an endpoint beside a base URL.
	if own["AZURE_OPENAI_ENDPOINT"] != "" {
		env = slices.DeleteFunc(env, func(pair string) bool { return strings.HasPrefix(pair, "OPENAI_API_BASE=") })
	}
	// LangSmith goes by the first of its four that is set.
	set("false", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2", "LANGSMITH_TRACING", "LANGCHAIN_TRACING",
		"GEMINI_TELEMETRY_ENABLED", "COPILOT_AUTO_UPDATE")
	// With the first, Claude Code takes no provider, address or key from its settings.
	set("1", "CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
		"OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_AUTOUPDATE")
	set("true", "COPILOT_OFFLINE")
	set(cmp.Or(own["COPILOT_MODEL"], "made-up"), "COPILOT_MODEL")
	set(opencodeConfig(own["OPENCODE_CONFIG_CONTENT"], address), "OPENCODE_CONFIG_CONTENT")
	direct := strings.TrimSuffix("127.0.0.1,localhost,"+cmp.Or(own["no_proxy"], own["NO_PROXY"]), ",")
	set(direct, "NO_PROXY", "no_proxy")
	return env
}

const opencodeModel = "skillscope/made-up"

// opencodeConfig adds our provider to the settings that OpenCode takes from a variable, and chooses its model.
func opencodeConfig(own, address string) string {
	config := map[string]json.RawMessage{}
	if json.Unmarshal([]byte(own), &config) != nil || config == nil {
		config = map[string]json.RawMessage{}
	}
	config["provider"] = json.RawMessage(`{"skillscope":{"npm":"@ai-sdk/openai-compatible","models":{"made-up":{}},` +
		`"options":{"baseURL":` + quote(address+"/v1") + `,"apiKey":` + quote(madeUpKey) + `}}}`)
	config["model"] = json.RawMessage(quote(opencodeModel))
	config["small_model"] = config["model"]
	config["share"], config["enabled_providers"] = json.RawMessage(`"disabled"`), json.RawMessage(`["skillscope"]`)
	encoded, _ := json.Marshal(config) // each part is valid
	return string(encoded)
}
