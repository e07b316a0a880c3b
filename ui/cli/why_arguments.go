package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// question is what why was asked.
type question struct {
	name string
	// file is the SKILL.md that name stands for where that is a path on this machine, and otherwise "".
	file    string
	request string
	sources []string
}

var (
	// sentence has a space, or a script that is written without spaces.
	sentence = regexp.MustCompile(`[\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]`)
	// location starts as a URL, a commit or a relative path does, perhaps after a label, or ends as a folder does.
	location = regexp.MustCompile(`^([^=]+=)?([\w+]+://|git[:@]|\.\.?[/\\])|/\*?$`)
	// call is a skill's name as it is typed to an agent.
	call = regexp.MustCompile(`^[/$@][^/\\]+$`)
)

func (a *app) questionIn(args []string) question {
	q, rest := question{name: args[0]}, args[1:]
	isPath := strings.ContainsAny(q.name, `/\`) || q.name == "." || q.name == ".." || filepath.Ext(q.name) == ".md"
	if isPath {
		q.file = a.skillFileAt(q.name)
	}
	if q.file == "" && call.MatchString(q.name) {
		q.name = q.name[1:]
	}
	// A request whose quotes were forgotten is several words, none of which is a folder.
	const fewestWords = 3
	isUnquoted := len(rest) >= fewestWords && a.options.Root == "" && !slices.ContainsFunc(rest, func(arg string) bool {
		return a.isSource(arg) || strings.ContainsAny(arg, `/\*=`)
	})
	var words []string
	for _, arg := range rest {
		if isUnquoted || sentence.MatchString(arg) && !a.isSource(arg) {
			words = append(words, arg)
		} else {
			q.sources = append(q.sources, arg)
		}
	}
	q.request = strings.Join(words, " ")
	return q
}

// isSource reports whether an argument can only be meant as one, or names something on disk.
func (a *app) isSource(arg string) bool {
	isMounted := (a.options.Root != "" || a.options.Mounts != nil) && strings.HasPrefix(arg, "/")
	_, unlabelled, _ := strings.Cut(arg, "=")
	isOnDisk := func(name string) bool {
		matches, _ := filepath.Glob(hostpath.From(a.machine.Absolute(a.options.Root), name)) // it may be no pattern
		return name != "" && (matches != nil || a.machine.Has(a.machine.Absolute(name)))
	}
	return isMounted || location.MatchString(arg) || isOnDisk(arg) || isOnDisk(unlabelled)
}

// skillFileAt returns the Markdown file at a path on this machine, or the SKILL.md of a folder there; or "".
func (a *app) skillFileAt(typed string) string {
	name := filepath.ToSlash(a.machine.Absolute(typed))
	if hostpath.IsFile(name) && strings.EqualFold(filepath.Ext(name), ".md") {
		return name
	}
	entries, _ := os.ReadDir(name) // what is no folder has none
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), "SKILL.md") {
			return hostpath.Join(name, entry.Name())
		}
	}
	return ""
}
