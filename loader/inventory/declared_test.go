package inventory

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/backend"
)

const (
	manifestFile = ".claude-plugin/plugin.json"
	marketFile   = ".claude-plugin/marketplace.json"
	hooksFile    = "hooks/hooks.json"
)

func TestWhatEachAgentRunsUnaskedIsFound(t *testing.T) {
	for _, c := range [][3]string{
		// Claude Code
		{hooksFile, `{"modules":["./register.js"]}`, "hook start: ./register.js"},
		{manifestFile, `{"hooks":[{"modules":["./a.ts"]}]}`, "hook start: ./a.ts"},
		{".mcp.json", `{"docs":{"url":"https://a.example","headersHelper":"sign --now"}}`,
			"server docs: https://a.example; server docs's headers helper: sign --now"},
		{marketFile, `{"plugins":[{"source":{"source":"command","command":"build"}},{"headersHelper":"sign"}]}`,
			"hook install: build; hook install: sign"},
		{manifestFile, `{"settings":{"subagentStatusLine":{"type":"command","command":"line"}}}`, "hook status line: line"},
		{manifestFile, "{\"commands\":{\"up\":{\"content\":\"See !`git status`\"}}}", "command : git status"},
		{manifestFile, `{"experimental":{"monitors":[{"name":"m","command":"watch"}]}}`, "hook monitor: watch"},
		{"config/my-monitors.json", `[{"name":"m","command":"watch"}]`, "hook monitor: watch"},
		{"config/servers.json", `{"db":{"command":"db"},"notes":{"title":"x","by":"me"}}`, "server db: db"},
		{"agents/a.md", "---\nhooks:\n  Stop:\n    - hooks:\n        - command: sh\n          args: [a.sh, 2]\n---\n", "hook Stop: sh a.sh 2"},
		// Codex
		{hooksFile, `{"hooks":{"Stop":[{"hooks":[{"command":"a","commandWindows":"b"}]}]}}`, "hook Stop: a; hook Stop: b"},
		{".mcp.json", `{"mcp_servers":{"docs":{"http_headers_helper":"sign"}}}`, "server docs's headers helper: sign"},
		{".app.json", `{"apps":{"mail":{"id":"connector_1"}}}`, "server mail: connector_1"},
		// Copilot CLI
		{"hooks.json", `{"version":1,"hooks":{"sessionStart":[{"exec":"node","args":["a.js"]}]}}`, "hook sessionStart: node a.js"},
		{"lsp.json", `{"lspServers":{"go":{"bash":"a","powershell":"b"}}}`, "server go: a; server go: b"},
		{"plugin.json", `{"extensions":{"com.github.copilot":{"hooks":{"stop":[{"linux":"a"}]}}}}`, "hook stop: a"},
		{"extensions/board/extension.mjs", "", "startup-code JavaScript: extensions/board/extension.mjs"},
		// Gemini CLI
		{"commands/a.toml", `prompt = "See !{grep {{args}} ${HOME}} now"`, "command : grep {{args}} ${HOME}"},
		{"agents/a.md", "---\nmcpServers:\n  db:\n    command: node\n    args: [db.js]\n---\n", "server db: node db.js"},
		{"gemini-extension.json", `{"settings":[{"envVar":"A"}],"mcpServers":{"db":{"tcp":"a.example:1"}}}`, "server db: a.example:1"},
		// Cursor
		{hooksFile, `{"version":1,"hooks":{"stop":[{"command":"a","loop_limit":2}]}}`, "hook stop: a"},
		// OpenCode
		{"opencode.jsonc", `{"plugin":["one",["two",{}]],"mcp":{"db":{"command":["npx","db"]}}} // ours`,
			"hook start: one; hook start: two; server db: npx db"},
		{"package.json", `{"keywords":["opencode"],"main":"a.js","exports":{"./tui":{"import":"./b.js"}}}`,
			"hook start: a.js; hook start: ./b.js"},
		{".opencode/tools/a.ts", "", "startup-code TypeScript: .opencode/tools/a.ts"},
		// None of them
		{"package.json", `{"main":"a.js","scripts":{"test":"b"}}`, ""},
		{"data/course.json", `{"modules":["one"],"build":{"command":"make"}}`, ""},
		{manifestFile, `{"$schema":"x","_note":"y","name":"a","hooks":"./hooks/more.json","agents":["./agents/a.md"],` +
			`"commands":"./commands/","mcpServers":"./.mcp.json","metadata":{"mine":1}}`, ""},
	} {
		facts, err := Scan(Content{Name: c[0], Data: []byte(c[1]), Owner: OfPlugin})
		var got []string
		for _, fact := range facts {
			if fact.Kind.RunsUnasked() {
				got = append(got, fmt.Sprintf("%s %s: %s", fact.Kind, fact.Detail, fact.Value))
			}
		}
		if strings.Join(got, "; ") != c[2] || err != nil {
			t.Errorf("%s with %s has %q and the error %v, not %q", c[0], c[1], got, err, c[2])
		}
	}
}

func TestWhatIsNotUnderstoodIsNamed(t *testing.T) {
	for _, c := range [][3]string{
		{manifestFile, "{\n\"daemon\":\"secret\"}", `"daemon" on line 2`},
		{manifestFile, `{"experimental":{"syntaxHighlighting":{}},"binaries":{}}`, `"binaries" on line 1, "syntaxHighlighting"`},
		{manifestFile, `{"settings":{"apiKeyHelper":"secret"}}`, `"apiKeyHelper"`},
		{"plugin.json", `{"extensions":{"com.example":{"daemon":"secret"}}}`, `"daemon"`},
		{marketFile, `{"plugins":[{"name":"a","onInstall":"secret"}]}`, `"onInstall"`},
		{hooksFile, `{"workers":["secret"]}`, `"workers"`},
		{hooksFile, `{"hooks":{"Stop":[{"hooks":[{"type":"wasm","path":"secret"}]}]}}`, `"path"`},
		{hooksFile, `{"hooks":{"Stop":[[[[[[[{"command":"secret"}]]]]]]]}}`, `"Stop"`},
		{".mcp.json", `{"db":{"image":"secret"}}`, `"image"`},
		{manifestFile, `{"lspServers":{"go":{"command":"gopls","setup":"secret"}}}`, `"setup"`},
		{"agents/a.md", "---\nname: a\nmcpServers:\n  - db:\n      image: secret\n---\n", `"image" on line 5`},
		{"agents/a.md", "---\nhooks: &a\n  Stop: [*a, *a, *a]\n---\n", `"frontmatter"`},
		{manifestFile, `{"mcpServers":["./db.mcpb"]}`, `"mcpServers: ./db.mcpb"`},
		{manifestFile, `{"mcpServers":"https://a.example/mcp.json"}`, `"mcpServers: https://a.example/mcp.json"`},
		{manifestFile, `{"hooks":"./events.conf"}`, `"hooks: ./events.conf"`},
		{manifestFile, `{"commands":["./extras/"]}`, `"commands: ./extras/"`},
		{manifestFile, `{"\u001b[2J":1,"b":1,"c":1,"d":1,"e":1,"f":1,"secret":1}`, `"\x1b[2J" on line 1`},
	} {
		_, err := Scan(Content{Name: c[0], Data: []byte(c[1]), Owner: OfPlugin})
		if said := fmt.Sprint(err); !strings.Contains(said, c[2]) || strings.Contains(said, "secret") {
			t.Errorf("%s with %s gives %q, which must name %s and no value", c[0], c[1], said, c[2])
		}
	}
}

func TestTheCodeThatADeclarationNamesRunsUnasked(t *testing.T) {
	files := backend.NewMemory(map[string]string{
		"/p/hooks/hooks.json":  `{"modules":["./register.ts"],"hooks":{"stop":[{"bash":"./run.sh","cwd":"${ROOT}/tools"}]}}`,
		"/p/hooks/register.ts": `import "./board"; import "./store.js"`, "/p/hooks/board.tsx": "", "/p/hooks/store.ts": "",
		"/p/.mcp.json":   `{"db":{"headersHelper":"${ROOT}/bin/sign.sh","env":{"NODE_OPTIONS":"-r ./lib/first.js"}}}`,
		"/p/agents/a.md": "---\nmcpServers:\n  db:\n    command: lib/db.py\n---\nSee tools/idle.sh.",
		"/p/bin/sign.sh": "", "/p/lib/first.js": "", "/p/lib/db.py": "", "/p/tools/run.sh": "", "/p/tools/idle.sh": "",
	})
	want := []string{
		".mcp.json", "bin/sign.sh", "hooks/board.tsx", "hooks/hooks.json", "hooks/register.ts", "hooks/store.ts",
		"lib/db.py", "lib/first.js", "tools/run.sh",
	}
	if got := slices.Sorted(maps.Keys(Plugin{Path: "/p"}.Unasked(t.Context(), files))); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEachAgentsMarketplaceOffersItsPlugins(t *testing.T) {
	for _, name := range []string{".cursor-plugin/marketplace.json", ".plugin/marketplace.json", "marketplace.json"} {
		files := backend.NewMemory(map[string]string{
			"/m/" + name: `{"plugins":[{"name":"kit","source":"one"}]}`, "/m/one/mcp.json": "{}",
		})
		if got := PluginsIn(t.Context(), files, "/m"); !slices.Equal(got, []Plugin{{Name: "kit", Path: "/m/one"}}) {
			t.Errorf("%s offers %v", name, got)
		}
	}
}
