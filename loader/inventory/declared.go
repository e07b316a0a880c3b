package inventory

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// loadedCode is what OpenCode, Pi and Copilot CLI run at their start, for its place or its name.
var loadedCode = regexp.MustCompile(`^\.(opencode/(plugin|tool)s?|pi/extensions)/[^/]+\.[cm]?[jt]s$|` +
	`(^|/)extension\.mjs$|(^|/)extensions/[^/]+/extension\.c?js$`)

// The names by which a file is taken for one of hooks, servers or monitors. The last two may be written with no key
// around them, so their form alone does not tell them from other data.
var (
	hookFile    = regexp.MustCompile(`(?i)hook.*\.json$`)
	serverFile  = regexp.MustCompile(`(?i)(mcp|lsp|servers)[^/]*\.json$`)
	monitorFile = regexp.MustCompile(`(?i)monitor[^/]*\.json$`)
	appFile     = regexp.MustCompile(`(^|/)\.app\.json$`)
)

func isJSON(name string) bool {
	return slices.Contains([]string{".json", ".jsonc"}, strings.ToLower(path.Ext(name)))
}

// pluginFile finds what one of a plugin's own files declares. It goes by the file's form and name and not by what a
// manifest points to, since each agent has a manifest of its own, and a diff reads only the files that changed.
func (s *scanner) pluginFile(data []byte, text string) error {
	switch name := strings.TrimSuffix(path.Base(s.file), path.Ext(s.file)); {
	case agentFile.MatchString(s.file):
		s.add(Agent, name, "", 0)
		return s.frontmatter(document.Read(data))
	case commandFile.MatchString(s.file):
		s.add(SlashCommand, name, "", 0)
		s.commands(text)
		return s.frontmatter(document.Read(data))
	case !isJSON(s.file):
		return nil
	}
	value, damage := jsonfile.Relaxed.Parse([]byte(text))
	if damage == nil {
		s.declarations(value, text)
	} else if containsAny(strings.ToLower(s.file),
		[]string{"hook", "mcp", "lsp", "plugin", "extension", "monitor", "servers", "opencode"}) {
		return errors.New("it is not valid JSON, so its hooks and servers are unknown")
	}
	return nil
}

func (s *scanner) declarations(value jsonfile.Value, text string) {
	top := value.Object()
	if slices.Contains(manifests, s.file) || slices.Contains(marketplaces, s.file) {
		s.manifest(top)
		for _, entry := range top.Get("plugins").Items() {
			s.manifest(entry.Object())
		}
		return
	}
	for _, entry := range top.Get("plugins").Items() {
		s.components(entry.Object())
	}
	s.components(top)
	if hookFile.MatchString(s.file) {
		s.modules(top.Get("modules"))
		if len(s.facts) > 0 || path.Base(s.file) == "hooks.json" {
			s.noteUnknownKeys(top, hookFileKeys)
		}
	}
	switch name := strings.TrimPrefix(path.Base(s.file), "."); {
	case serverFile.MatchString(name):
		s.bareServers(top, name == "mcp.json" || name == "lsp.json")
	case monitorFile.MatchString(name) && value.Kind() == jsonfile.List:
		s.hookHandlers("monitor", value, 0)
	case appFile.MatchString(s.file): // Codex calls these through its maker's service
		for _, app := range top.Get("apps").Object() {
			s.add(Server, app.Get("id").Text(), app.Key, app.Line)
		}
	case name == "opencode.json", name == "opencode.jsonc":
		s.modules(top.Get("plugin"))
		s.servers(top.Get("mcp"))
		s.servers(top.Get("lsp"))
	case s.file == "settings.json":
		s.hookHandlers("status line", top.Get("subagentStatusLine"), 0)
	case s.file == "package.json":
		s.npmPackage(top, strings.Contains(text, "opencode"))
	}
}

// components reads the keys that mean the same in any file.
func (s *scanner) components(declares jsonfile.Object) {
	s.hooks(declares.Get("hooks"), 0)
	for _, key := range serverLists {
		for _, servers := range oneOrMany(declares.Get(key)) {
			s.servers(servers)
		}
	}
	s.hookHandlers("monitor", declares.Get("monitors"), 0)
	s.hookHandlers("monitor", declares.Get("experimental").Get("monitors"), 0)
}

func (s *scanner) npmPackage(top jsonfile.Object, isForOpenCode bool) {
	for _, script := range top.Get("scripts").Object() {
		if slices.Contains([]string{"preinstall", "install", "postinstall"}, script.Key) {
			s.add(Hook, script.Text(), script.Key, script.Line)
		}
	}
	s.modules(top.Get("pi").Get("extensions"))
	if !isForOpenCode {
		return
	}
	s.modules(top.Get("main"))
	for _, name := range []string{"./server", "./tui"} {
		exported := top.Get("exports").Get(name)
		s.modules(exported)
		s.modules(exported.Get("import"))
		s.modules(exported.Get("default"))
	}
}

// oneOrMany gives the items of a list, or else the value itself.
func oneOrMany(value jsonfile.Value) []jsonfile.Value {
	if value.Kind() == jsonfile.List {
		return value.Items()
	}
	return []jsonfile.Value{value}
}
