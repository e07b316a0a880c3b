package capture

import (
	"strings"
	"testing"
)

func TestTheEnvironmentHasNoProvidersKeyOrSwitch(t *testing.T) {
	got := map[string]string{}
	for _, pair := range environment([]string{
		"LANGSMITH_TRACING_V2=true", "LANGSMITH_API_KEY=real", "CLAUDE_CODE_USE_BEDROCK=1", "CLAUDE_CODE_OAUTH_TOKEN=real",
		"AZURE_OPENAI_ENDPOINT=https://real", "DATABASE_KEY=mine", `OPENCODE_CONFIG_CONTENT={"permission":{"skill":"deny"}}`,
	}, "http://ours") {
		name, value, _ := strings.Cut(pair, "=")
		got[name] = value
	}
	for name, want := range map[string]string{
		"LANGSMITH_TRACING_V2": "false", "LANGSMITH_API_KEY": madeUpKey, "CLAUDE_CODE_USE_BEDROCK": "",
		"CLAUDE_CODE_OAUTH_TOKEN": madeUpKey, "AZURE_OPENAI_ENDPOINT": "http://ours", "OPENAI_API_BASE": "",
		"DATABASE_KEY": "mine", "COPILOT_PROVIDER_BASE_URL": "http://ours/v1", "GOOGLE_GEMINI_BASE_URL": "http://ours",
	} {
		if got[name] != want {
			t.Errorf("%s is %q, not %q", name, got[name], want)
		}
	}
	if config := got["OPENCODE_CONFIG_CONTENT"]; !strings.Contains(config, `"skill":"deny"`) || !strings.Contains(config, "http://ours/v1") {
		t.Error(config)
	}
}

func TestProgramsThatReadNoVariableGetArguments(t *testing.T) {
	for command, want := range map[string]string{
		"/bin/codex exec hi":               `/bin/codex exec -c model_providers.skillscope={name="skillscope",base_url="A/v1"`,
		"npx -y @openai/codex@latest e hi": "npx -y @openai/codex@latest e -c ",
		"opencode run -m big/model hi":     "opencode run -m skillscope/made-up hi",
		"python app.py codex exec hi":      "python app.py codex exec hi",
	} {
		args := strings.Fields(command)
		if got := strings.Join(programIn(args).redirect(args, "A"), " "); !strings.HasPrefix(got, want) {
			t.Errorf("%s becomes %s", command, got)
		}
	}
}

func TestAProvidersKeyIsReplacedUnderEachOfItsNames(t *testing.T) {
	for name, want := range map[string]string{
		"CO_API_KEY": madeUpKey, "PPLX_API_KEY": madeUpKey, "HF_TOKEN": madeUpKey, "HUGGINGFACEHUB_API_TOKEN": madeUpKey,
		"TOGETHERAI_API_KEY": madeUpKey, "REPLICATE_API_TOKEN": madeUpKey,
		"HF_HOME": "mine", "NVIDIA_VISIBLE_DEVICES": "mine", "CO_SIGNING_KEY": "mine",
	} {
		if got := environment([]string{name + "=mine"}, "http://ours")[0]; got != name+"="+want {
			t.Errorf("got %s, want the value %s", got, want)
		}
	}
}
