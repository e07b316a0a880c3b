package inventory

import (
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// maxHookDepth is past any real declaration, and keeps a file of nested lists quick to read.
const maxHookDepth = 6

// hooks takes events with their handlers, which may be wrapped in a list or in another "hooks".
func (s *scanner) hooks(value jsonfile.Value, depth int) {
	if depth > maxHookDepth {
		s.noteUnknown("hooks", value.Line)
		return
	}
	for _, item := range value.Items() {
		s.hooks(item, depth+1)
	}
	for _, event := range value.Object() {
		switch event.Key {
		case "hooks":
			s.hooks(event.Value, depth+1)
		case "modules":
			s.modules(event.Value)
		default:
			s.hookHandlers(event.Key, event.Value, depth+1)
		}
	}
}

// modules takes the paths or packages of code that an agent loads into itself.
func (s *scanner) modules(value jsonfile.Value) {
	for _, module := range oneOrMany(value) {
		if withOptions := module.Items(); len(withOptions) > 0 {
			module = withOptions[0]
		}
		s.add(Hook, module.Text(), "start", module.Line)
		s.noteUnknownKeys(module.Object(), []string{"import", "default", "types", "config"})
	}
}

func (s *scanner) hookHandlers(event string, value jsonfile.Value, depth int) {
	if depth > maxHookDepth {
		s.noteUnknown(event, value.Line)
		return
	}
	for _, item := range value.Items() {
		s.hookHandlers(event, item, depth+1)
	}
	handler := value.Object()
	for _, member := range handler {
		if member.Key == "hooks" {
			s.hookHandlers(event, member.Value, depth+1)
		} else if slices.Contains(handlerRuns, member.Key) {
			s.add(Hook, commandLine(handler, member), event, member.Line)
		}
	}
	s.noteSurroundings(handler)
	s.noteUnknownKeys(handler, handlerRuns, handlerKeys)
}

// bareServers reads a file whose servers have no key around them. Unless its name makes it sure that the file is
// one of servers, only what starts or calls something is taken for one.
func (s *scanner) bareServers(top jsonfile.Object, isSure bool) {
	runs := func(member jsonfile.Member) bool { return slices.Contains(serverRuns, member.Key) }
	for _, member := range top {
		switch {
		case member.Key == "servers":
			s.servers(member.Value)
		case slices.Contains(serverLists, member.Key): // it is read as in any other file
		case isSure, slices.ContainsFunc(member.Object(), runs):
			s.server(member)
		}
	}
}

func (s *scanner) servers(value jsonfile.Value) {
	for _, server := range value.Object() {
		s.server(server)
	}
}

func (s *scanner) server(server jsonfile.Member) {
	about := server.Object()
	for _, member := range about {
		if slices.Contains(serverRuns, member.Key) {
			s.add(Server, commandLine(about, member), server.Key, server.Line)
		} else if slices.Contains(serverHelpers, member.Key) {
			s.add(Server, commandLine(about, member), server.Key+"'s headers helper", member.Line)
		}
	}
	s.noteSurroundings(about)
	s.noteUnknownKeys(about, serverRuns, serverHelpers, serverKeys)
}

// commandLine is what one member of a handler or a server runs. It leaves out the environment and the headers, where
// secrets are kept.
func commandLine(about jsonfile.Object, runs jsonfile.Member) string {
	values := oneOrMany(runs.Value)
	if runs.Key == "command" || runs.Key == "exec" {
		values = append(values, about.Get("args").Items()...)
	}
	var words []string
	for _, word := range values {
		words = append(words, word.Scalar())
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// noteSurroundings keeps what else decides which code a command runs: its folder, and variables such as NODE_OPTIONS.
func (s *scanner) noteSurroundings(about jsonfile.Object) {
	for _, variable := range about.Get("env").Object() {
		s.mentions = append(s.mentions, variable.Text())
	}
	folder := about.Get("cwd").Text()
	if folder == "" || len(folder) > longestPath {
		return
	}
	for _, member := range about {
		if slices.Contains(handlerRuns, member.Key) {
			room := max(maxFactsInFile-len(s.mentions), 0)
			for _, word := range pathLike.FindAllString(commandLine(about, member), room) {
				s.mentions = append(s.mentions, folder+"/"+word)
			}
		}
	}
}
