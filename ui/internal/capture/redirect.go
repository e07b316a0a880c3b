package capture

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

const madeUpKey = "made-up-by-skillscope"

// providers start the names of the variables that hold a model provider's key.
var providers = []string{
	"OPENAI_", "ANTHROPIC_", "CLAUDE_", "CODEX_", "AZURE_OPENAI_", "AZURE_AI_", "AZURE_API_", "GEMINI_", "GOOGLE_API_",
	"GOOGLE_GENERATIVE_", "OPENROUTER_", "GROQ_", "MISTRAL_", "DEEPSEEK_", "XAI_", "TOGETHER_", "FIREWORKS_", "COHERE_",
	"AWS_BEARER_", "COPILOT_PROVIDER_", "OLLAMA_", "LANGSMITH_", "LANGCHAIN_", "CO_API_", "HF_", "HUGGINGFACE",
	"HUGGING_FACE_", "PERPLEXITY_", "PPLX_", "CEREBRAS_", "NVIDIA_", "SAMBANOVA_", "DEEPINFRA_", "REPLICATE_",
	"TOGETHERAI_", "VOYAGE_", "AI21_", "WATSONX_", "DASHSCOPE_", "MOONSHOT_", "MINIMAX_", "ZAI_", "ZHIPU", "BASETEN_",
	"NEBIUS_", "AI_GATEWAY_", "LITELLM_", "PORTKEY_", "HELICONE_", "OPENCODE_API_", "CURSOR_API_",
}

// environment points programs at the endpoint, and replaces each model provider's key. It is the seal that keeps
// secrets in; this only lets more programs work under it. Of two values for a name, the later one counts.
func environment(inherited []string, address string) (env []string) {
	own, agents := map[string]string{}, loader.Agents()
	for _, pair := range inherited {
		name, value, _ := strings.Cut(pair, "=")
		own[name] = value
		isSecret := strings.HasSuffix(name, "_KEY") || strings.Contains(name+"_", "_TOKEN_")
		if isSecret && slices.ContainsFunc(providers,
			func(start string) bool { return strings.HasPrefix(name, start) }) {
			pair = name + "=" + madeUpKey
		}
		isUnset := func(agent loader.Agent) bool { return slices.Contains(agent.Redirection.Unset, name) }
		if !slices.ContainsFunc(agents, isUnset) {
			env = append(env, pair)
		}
	}
	for _, agent := range agents {
		if variables := agent.Redirection.Variables; variables != nil {
			env = append(env, variables(func(name string) string { return own[name] }, endpointAt(address))...)
		}
	}
	set := func(value string, names ...string) {
		for _, name := range names {
			env = append(env, name+"="+value)
		}
	}
	set(address+"/v1", "OPENAI_BASE_URL", "OPENAI_API_BASE")
	set(address, "ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "GOOGLE_GEMINI_BASE_URL", "AZURE_OPENAI_ENDPOINT",
		"AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "OLLAMA_HOST", "SKILLSCOPE_CAPTURE")
	set(madeUpKey, "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "AZURE_OPENAI_API_KEY")
	// Azure's clients refuse an endpoint beside a base URL.
	if own["AZURE_OPENAI_ENDPOINT"] != "" {
		env = slices.DeleteFunc(env, func(pair string) bool { return strings.HasPrefix(pair, "OPENAI_API_BASE=") })
	}
	// LangSmith goes by the first of its four that is set.
	set("false", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2", "LANGSMITH_TRACING", "LANGCHAIN_TRACING")
	direct := strings.TrimSuffix("127.0.0.1,localhost,"+cmp.Or(own["no_proxy"], own["NO_PROXY"]), ",")
	set(direct, "NO_PROXY", "no_proxy")
	return env
}

func endpointAt(address string) loader.Endpoint {
	return loader.Endpoint{Address: address, Key: madeUpKey}
}

// program is the agent that a command starts.
type program struct {
	loader.Agent
	// at is the argument that names it, which may follow a runner such as npx.
	at int
}

// programIn is nil for any other command.
func programIn(args []string) *program {
	for at, arg := range args {
		name, _, _ := strings.Cut(filepath.Base(arg), "@")
		name = strings.TrimSuffix(name, filepath.Ext(name))
		for _, agent := range loader.Agents() {
			if from := agent.Distribution; slices.Contains(slices.Concat(from.Programs, from.Packages), name) {
				return &program{agent, at}
			}
		}
		isRunner := slices.Contains([]string{"npx", "bunx", "pnpm", "dlx", "node", "env"}, name)
		if !isRunner && !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			break
		}
	}
	return nil
}

func (p *program) redirect(args []string, address string) []string {
	if p == nil || p.Redirection.Arguments == nil {
		return args
	}
	return slices.Concat(args[:p.at+1], p.Redirection.Arguments(slices.Clone(args[p.at+1:]), endpointAt(address)))
}

func (p *program) isErrand(host string) bool {
	return p != nil && slices.ContainsFunc(p.Redirection.Errands, func(domain string) bool {
		return strings.HasSuffix("."+host, "."+domain)
	})
}
