package tidy

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// mentions has, for each skill that a sub-agent or another skill names, those who do. A sub-agent's name starts with
// subagentMark.
type mentions map[string][]string

const subagentMark = "the sub-agent "

func findMentions(ctx context.Context, w *workspace.Workspace, snapshot *loader.Snapshot) mentions {
	var authors, paths []string
	for _, subagent := range snapshot.Subagents() {
		authors, paths = append(authors, subagentMark+subagent.Name), append(paths, subagent.Path)
	}
	// The project's standing instructions are never switched off, so what they name stays.
	for _, name := range append([]string{"AGENTS.md"}, snapshot.Agent.Signs.Project...) {
		if path.Ext(name) == ".md" {
			authors, paths = append(authors, "the file "+name), append(paths, path.Join(w.Root(), name))
		}
	}
	for i := range snapshot.Copies {
		if c := &snapshot.Copies[i]; c.Status == loader.Active && !c.Restriction().OfPlugin {
			authors, paths = append(authors, c.Name), append(paths, c.Path)
		}
	}
	named := make([][]string, len(paths))
	w.InParallel(len(paths), func(i int) {
		data, _ := w.Read(ctx, paths[i]) // a file that is missing names nothing
		named[i] = namesIn(string(data), snapshot)
	})
	for i := range snapshot.Subagents() {
		for _, c := range snapshot.PreloadsOf(&snapshot.Subagents()[i]) {
			named[i] = append(named[i], c.Name)
		}
	}
	found := mentions{}
	for i, names := range named {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if name != authors[i] {
				found[name] = append(found[name], authors[i])
			}
		}
	}
	return found
}

func isInName(r rune) bool {
	return r == '-' || r == '_' || r == ':' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// namesIn finds the skills that a text names. A name of one word, such as "pdf", counts only where it is written as
// a command or as a skill's path, or stands beside the word "skill".
func namesIn(text string, snapshot *loader.Snapshot) (names []string) {
	for at := 0; ; {
		start := strings.IndexFunc(text[at:], isInName)
		if start < 0 {
			return names
		}
		start += at
		length := strings.IndexFunc(text[start:], func(r rune) bool { return !isInName(r) })
		if length < 0 {
			length = len(text) - start
		}
		at = start + length
		name := strings.TrimRight(text[start:at], ":")
		if group := snapshot.Group(name); group != nil &&
			isNamed(name, text[max(start-16, 0):start], text[at:min(at+16, len(text))]) {
			names = append(names, group.Name)
		}
	}
}

var (
	opensMention  = regexp.MustCompile("(?i)(?:(?:^|[\\s`(])/|`\\$|\\bskills?[ :(/]+[`*\"']*)$")
	closesMention = regexp.MustCompile("(?i)^(?:[`*\"']* skill\\b|/SKILL\\.md)")
)

func isNamed(name, before, after string) bool {
	isPartOfAPath := strings.HasSuffix(before, "/") || strings.HasPrefix(after, "/")
	return strings.ContainsAny(name, "-_:") && !isPartOfAPath || opensMention.MatchString(before) ||
		closesMention.MatchString(after)
}
