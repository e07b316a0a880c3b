package inventory

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// loadedCode is what OpenCode and Pi run at their start, for lying where it does.
var loadedCode = regexp.MustCompile(`^\.(opencode/plugins?|pi/extensions)/[^/]+\.[cm]?[jt]s$`)

// pluginFile finds what one of a plugin's own files declares. It goes by the file's form and not by what a manifest
// points to, since each agent has a manifest of its own, and a later release may point anywhere.
func (s *scanner) pluginFile(data []byte, text string) error {
	switch name := strings.TrimSuffix(path.Base(s.file), path.Ext(s.file)); {
	case agentFile.MatchString(s.file):
		s.add(Agent, name, "", 0)
		return s.frontmatter(document.Read(data))
	case commandFile.MatchString(s.file):
		s.add(SlashCommand, name, "", 0)
		s.commands(text)
		return s.frontmatter(document.Read(data))
	case !strings.EqualFold(path.Ext(s.file), ".json"):
		return nil
	}
	value, damage := jsonfile.Relaxed.Parse([]byte(text))
	if damage == nil {
		s.declarations(value)
	} else if containsAny(strings.ToLower(s.file), []string{"hook", "mcp", "lsp", "plugin", "extension", "monitor"}) {
		return errors.New("it is not valid JSON, so its hooks and servers are unknown")
	}
	return nil
}

func (s *scanner) declarations(value jsonfile.Value) {
	top, name := value.Object(), strings.TrimPrefix(path.Base(s.file), ".")
	// A marketplace's entry may declare all that a manifest can.
	for _, holder := range append(top.Get("plugins").Items(), value) {
		declares := holder.Object()
		s.hooks(declares.Get("hooks"), 0)
		for _, key := range []string{"mcpServers", "mcp_servers", "lspServers"} {
			for _, servers := range append(declares.Get(key).Items(), declares.Get(key)) {
				s.servers(servers)
			}
		}
		s.hookHandlers("monitor", declares.Get("monitors"), 0)
		s.hookHandlers("monitor", declares.Get("experimental").Get("monitors"), 0)
	}
	switch {
	case name == "mcp.json", name == "lsp.json":
		s.servers(value)
		s.servers(top.Get("servers"))
	case name == "monitors.json":
		s.hookHandlers("monitor", value, 0)
	case s.file == "settings.json":
		s.hookHandlers("status line", top.Get("subagentStatusLine"), 0)
	case s.file == "package.json":
		for _, script := range top.Get("scripts").Object() {
			if slices.Contains([]string{"preinstall", "install", "postinstall"}, script.Key) {
				s.add(Hook, script.Text(), script.Key, script.Line)
			}
		}
	}
}

// maxHookDepth is past any real declaration, and keeps a file of nested lists quick to read.
const maxHookDepth = 6

// hooks takes events with their handlers, which may be wrapped in a list or in another "hooks".
func (s *scanner) hooks(value jsonfile.Value, depth int) {
	if depth > maxHookDepth {
		return
	}
	for _, item := range value.Items() {
		s.hooks(item, depth+1)
	}
	for _, event := range value.Object() {
		if event.Key == "hooks" {
			s.hooks(event.Value, depth+1)
		} else {
			s.hookHandlers(event.Key, event.Value, depth+1)
		}
	}
}

func (s *scanner) hookHandlers(event string, value jsonfile.Value, depth int) {
	if depth > maxHookDepth {
		return
	}
	for _, item := range value.Items() {
		s.hookHandlers(event, item, depth+1)
	}
	handler := value.Object()
	for _, member := range handler {
		switch member.Key {
		case "command":
			s.add(Hook, commandLine(handler), event, member.Line)
		case "bash", "powershell", "url", "prompt", "tool":
			s.add(Hook, member.Text(), event, member.Line)
		case "hooks":
			s.hookHandlers(event, member.Value, depth+1)
		}
	}
}

func (s *scanner) servers(value jsonfile.Value) {
	for _, server := range value.Object() {
		about := server.Object()
		s.add(Server, cmp.Or(commandLine(about), about.Get("url").Text(), about.Get("httpUrl").Text()),
			server.Key, server.Line)
	}
}

// commandLine leaves out the environment and the headers, where secrets are kept.
func commandLine(about jsonfile.Object) string {
	words := []string{about.Get("command").Text()}
	for _, word := range slices.Concat(about.Get("command").Items(), about.Get("args").Items()) {
		words = append(words, word.Scalar())
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
