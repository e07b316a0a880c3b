package inventory

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// The keys that Claude Code, Codex, Copilot CLI, Gemini CLI, Cursor and OpenCode know, taken together. Any other key
// is named as not read, since a later release may run it. Add one here only if it runs nothing, or is read elsewhere in
// this package. Claude Code's "binaries" and "syntaxHighlighting" stay out: they fetch code that is not in the plugin.
var (
	serverLists = []string{"mcpServers", "mcp_servers", "mcp-servers", "lspServers"}

	// manifestKeys are also those of a marketplace and its entries.
	manifestKeys = strings.Fields(`name displayName version description author publisher owner homepage repository
		license keywords category tags metadata interface logo icon screenshots documentationUrl supportUrl
		privacyPolicyUrl termsOfServiceUrl engines minClientVersions defaultEnabled dependencies migratedTo
		userConfig variables settings types skills commands agents rules outputStyles themes workflows evals channels
		contextFileName excludeTools plan hooks monitors apps mcpServers mcp_servers lspServers experimental extensions
		plugins renames forceRemoveDeletedPlugins allowCrossMarketplaceDependenciesOn
		source strict policy relevance headers headersHelper`)

	hookFileKeys = strings.Fields(`hooks modules name description version disableAllHooks`)

	handlerRuns = strings.Fields(`command exec bash powershell commandWindows command_windows windows linux osx
		url prompt tool`)
	// handlerKeys are also those of a group of handlers, and of a monitor.
	handlerKeys = strings.Fields(`hooks type id name description comment matcher if when sequential args cwd env shell
		timeout timeoutSec async asyncRewake rewakeMessage rewakeSummary once statusMessage model continueOnBlock
		headers allowedEnvVars server input onFailure additionalContextLimit loop_limit failClosed`)

	serverRuns    = strings.Fields(`command bash powershell url httpUrl tcp`)
	serverHelpers = strings.Fields(`headersHelper http_headers_helper`)
	serverKeys    = strings.Fields(`type transport name title description note enabled disabled required args cwd
		env environment env_vars envFile headers http_headers env_http_headers http_headers_helper_env_vars
		auth oauth oauth_resource scopes bearer_token_env_var authProviderType targetAudience targetServiceAccount trust
		tools includeTools excludeTools enabled_tools disabled_tools default_tools_approval_mode omit_tools_from
		alwaysLoad supports_parallel_tool_calls timeout startup_timeout_sec startup_timeout_ms tool_timeout_sec
		extensionToLanguage fileExtensions extensions initialization initializationOptions settings workspaceFolder
		diagnostics startupTimeout shutdownTimeout requestTimeout restartOnCrash maxRestarts`)
)

func (s *scanner) noteUnknownKeys(object jsonfile.Object, known ...[]string) {
	for _, member := range object {
		// By custom, such a key is a comment or names a schema.
		isRemark := strings.IndexAny(member.Key, "$_/") == 0
		hasIt := func(keys []string) bool { return slices.Contains(keys, member.Key) }
		if !isRemark && !slices.ContainsFunc(known, hasIt) {
			s.noteUnknown(member.Key, member.Line)
		}
	}
}

// noteUnknown keeps the first line of each key.
func (s *scanner) noteUnknown(key string, line int) {
	const mostNamed = 5
	named := fmt.Sprintf("%.100q on line ", key)
	switch {
	case slices.ContainsFunc(s.unknown, func(earlier string) bool { return strings.HasPrefix(earlier, named) }):
	case len(s.unknown) < mostNamed:
		s.unknown = append(s.unknown, named+strconv.Itoa(line))
	case len(s.unknown) == mostNamed:
		s.unknown = append(s.unknown, "and more")
	}
}

// unknownError names the keys that were not understood. It is nil if there are none.
func (s *scanner) unknownError() error {
	if s.unknown == nil {
		return nil
	}
	return fmt.Errorf("skillscope cannot tell what this runs: %s", strings.Join(s.unknown, ", "))
}
