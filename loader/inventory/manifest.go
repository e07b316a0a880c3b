package inventory

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// manifest reads a manifest, a marketplace, or one of its entries, which may declare all that a manifest can.
func (s *scanner) manifest(top jsonfile.Object) {
	// Claude Code runs these to fetch an entry's plugin.
	for _, command := range []jsonfile.Value{top.Get("source").Get("command"), top.Get("headersHelper")} {
		s.add(Hook, command.Text(), "install", command.Line)
	}
	settings := top.Get("settings")
	s.hookHandlers("status line", settings.Get("subagentStatusLine"), 0)
	s.noteUnknownKeys(settings.Object(), []string{"agent", "subagentStatusLine"})

	// The Agent Plugins standard gives each agent a section below "extensions".
	sections := []jsonfile.Object{top, top.Get("experimental").Object()}
	for _, section := range top.Get("extensions").Object() {
		sections = append(sections, section.Object())
	}
	for _, section := range sections {
		s.components(section)
		s.noteUnknownKeys(section, manifestKeys)
		for _, member := range section {
			for _, pointer := range oneOrMany(member.Value) {
				if target := pointer.Text(); target != "" && !isReadAs(member.Key, target) {
					s.noteUnknown(member.Key+": "+target, pointer.Line)
				}
			}
		}
	}
	for _, command := range top.Get("commands").Object() {
		content := command.Get("content")
		for _, match := range onLoad.FindAllStringSubmatch(content.Text(), maxFactsInFile) {
			s.add(Command, match[1]+match[2], "", content.Line)
		}
		if source := command.Get("source"); source.Text() != "" && !isReadAs("commands", source.Text()) {
			s.noteUnknown("commands: "+source.Text(), source.Line)
		}
	}
}

var elsewhere = regexp.MustCompile(`://|(^|/)\.\.(/|$)`)

// isReadAs reports whether the path that a manifest's key points to is, by its name, read as what the key says it is.
// A server in a bundle or at a URL is not.
func isReadAs(key, target string) bool {
	inFolder := path.Join(target, "any.md")
	var isRead bool
	switch {
	case key == "hooks":
		isRead = hookFile.MatchString(target)
	case slices.Contains(serverLists, key):
		isRead = serverFile.MatchString(target)
	case key == "monitors":
		isRead = monitorFile.MatchString(target)
	case key == "apps":
		isRead = appFile.MatchString(target)
	case key == "commands", key == "agents":
		isRead = commandFile.MatchString(inFolder) || agentFile.MatchString(inFolder) ||
			strings.HasPrefix(inFolder, "skills/")
	default:
		return true
	}
	return isRead && !elsewhere.MatchString(target)
}
