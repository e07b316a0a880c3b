package pi

import (
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// ignoreFiles count in a source and below it, and not above it.
var ignoreFiles = []string{".gitignore", ".ignore", ".fdignore"}

// ignoreRule is a line of such a file.
type ignoreRule struct {
	agent.Place
	line, glob               string
	isException, foldersOnly bool
}

// ignored is the restriction of a file that an ignore file covers. No exception brings back what lies in an ignored
// folder.
func ignored(file *walk.File) fault.Restriction {
	if len(file.FolderFiles) == 0 {
		return fault.Restriction{}
	}
	rules, parts := ignoreRules(file.FolderFiles), strings.Split(strings.ToLower(file.Relative), "/")
	for n := 1; n <= len(parts); n++ {
		var last *ignoreRule
		for i, rule := range rules {
			if (n < len(parts) || !rule.foldersOnly) && matches(rule.glob, path.Join(parts[:n]...)) {
				last = &rules[i]
			}
		}
		if last != nil && !last.isException {
			return last.Unopened("pi passes over what "+path.Base(last.Path)+" names, and that has "+
				chars.Quoted(last.line), "Delete that line, or move it to a .gitignore above the folder of skills.")
		}
	}
	return fault.Restriction{}
}

func isIgnored(r *fault.Restriction) bool {
	return r != nil && slices.Contains(ignoreFiles, path.Base(r.Path))
}

var plainBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

// ignoreRules differ from git's in three ways: letter case does not count, a leading slash has no effect, and a pattern
// in a folder below the source holds only for that folder's own children.
func ignoreRules(files []walk.FolderFile) (rules []ignoreRule) {
	for _, file := range files {
		for i, line := range strings.Split(strings.TrimPrefix(string(file.Data), "\ufeff"), "\n") {
			line = strings.TrimRight(line, " \t\r")
			if line == "" || strings.HasPrefix(strings.TrimSpace(line), "#") {
				continue
			}
			rule := ignoreRule{Place: agent.Place{Path: file.Path, Line: i + 1}, line: line}
			rule.glob, rule.isException = strings.CutPrefix(line, "!")
			rule.glob, rule.foldersOnly = strings.CutSuffix(strings.TrimPrefix(rule.glob, "/"), "/")
			if file.Folder != "" {
				rule.glob = file.Folder + "/" + rule.glob
			} else if !strings.Contains(rule.glob, "/") {
				rule.glob = "**/" + rule.glob
			}
			rule.glob = plainBraces.Replace(strings.ToLower(rule.glob))
			rules = append(rules, rule)
		}
	}
	return rules
}

// watchIgnoreFiles consults those that lie directly in a source, since a change to one bears on all of its skills.
func watchIgnoreFiles(host *agent.Host, sources []agent.Source) {
	for _, source := range host.Aside().Existing(slices.Clone(sources)...) {
		for _, name := range ignoreFiles {
			host.IsFile(path.Join(source.Path, name))
		}
	}
}
