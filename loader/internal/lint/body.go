package lint

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/rules"
)

func longBody(f *File) {
	const advised = 500
	lines, most := bytes.Count(bytes.TrimRight(f.Content.Data, "\r\n"), []byte("\n"))+1, cmp.Or(f.ReadLimit, advised)
	if lines <= most {
		return
	}
	limit := "the specification advises at most %d"
	if f.ReadLimit > 0 {
		limit = "under this release the model reads the first %d, unless it asks for more"
	}
	f.report(note{line: most + 1, bare: true, message: fmt.Sprintf("the file has %d lines, and "+limit, lines, most)})
}

// absentFiles reports supporting files that the instructions name and the folder lacks. The rule broken-link covers
// Markdown links, and missing-file covers both links and paths in backticks.
func absentFiles(f *File) {
	if f.Found.Beside == nil {
		return
	}
	var missing []string
	first := len(f.Content.Data)
	collect := func(names iter.Seq2[int, string]) {
		for at, target := range names {
			switch {
			case slices.Contains(missing, target) || f.Found.Beside.Has(target):
			case at < first: // the finding names the file that is on its line
				missing, first = slices.Insert(missing, 0, target), at
			default:
				missing = append(missing, target)
			}
		}
	}
	report := func(rule rules.Rule, one, more string) {
		message := fmt.Sprintf(one, chars.Quoted(missing[0]))
		if len(missing) > 1 {
			message += fmt.Sprintf(more, len(missing)-1)
		}
		line, _ := f.Content.Position(first)
		f.report(note{rule: rule, subject: missing[0], line: line, bare: true, message: message})
	}
	collect(fileLinks(f.Content.Data))
	if missing != nil {
		report(rules.BrokenLink, "the link to %s leads to no file", ", nor do %d more")
	}
	collect(f.quotedFiles)
	if missing != nil {
		report(rules.MissingFile, "the folder lacks %s, which the instructions name", ", and %d more")
	}
}

var (
	supportingPath = regexp.MustCompile(`^(?:\./)?((references?|scripts|assets|templates|examples|` +
		`resources)/[\w./-]*\w\.[A-Za-z]\w{0,4})$`)
	// ofAnother are signs that a line is about a file that is an example, the user's, or yet to be made.
	ofAnother = []string{
		"e.g", "for example", "example:", "such as", " creat", " generat", " write", " save", " output", "if it exists",
		"if present", "if available", " your ", " project", " repo",
	}
)

// startsSupportingPath is a quick test of the first two bytes, so that the pattern runs on very little quoted text.
func startsSupportingPath(first, second byte) bool {
	switch string([]byte{first, second}) {
	case "./", "re", "sc", "as", "te", "ex":
		return true
	}
	return false
}

// quotedFiles yields the paths in backticks that are meant to be the skill's own. A skill may speak of the user's
// scripts/ too, so a folder other than references counts only if the skill has one of that name.
func (f *File) quotedFiles(yield func(int, string) bool) {
	const most, longest = 50, 200
	data, fences, countedTo := f.Content.Data, 0, 0
	for at, seen := 0, 0; seen < most; {
		next := bytes.IndexByte(data[at:], '`')
		if next < 0 {
			return
		}
		at += next + 1
		if at+2 > len(data) || !startsSupportingPath(data[at], data[at+1]) {
			continue
		}
		quoted, _, isClosed := bytes.Cut(data[at:min(len(data), at+longest)], []byte("`"))
		if !isClosed || bytes.IndexByte(quoted, '/') < 0 || bytes.IndexByte(quoted, ' ') >= 0 {
			continue
		}
		match := supportingPath.FindSubmatch(quoted)
		if match == nil || bytes.Contains(quoted, []byte("..")) {
			continue
		}
		seen++
		target, folder := path.Clean(string(match[1])), string(match[2])
		lineStart := bytes.LastIndexByte(data[:at], '\n') + 1
		fences += bytes.Count(data[countedTo:lineStart], []byte("```"))
		countedTo = lineStart
		line, _, _ := bytes.Cut(data[max(lineStart, at-longest):min(len(data), at+longest)], []byte("\n"))
		isOwn := fences%2 == 0 && (strings.HasPrefix(folder, "reference") || f.Found.Beside.Has(folder))
		if isOwn && !f.Found.Beside.Has(target) && !isOfAnother(bytes.ReplaceAll(line, quoted, nil)) &&
			!yield(at, target) {
			return
		}
	}
}

func isOfAnother(line []byte) bool {
	lower := " " + strings.ToLower(string(line))
	return slices.ContainsFunc(ofAnother, func(sign string) bool { return strings.Contains(lower, sign) })
}

// fileLinks yields the offsets and targets of the Markdown links to relative files, outside code.
func fileLinks(data []byte) iter.Seq2[int, string] {
	const most = 50 // each may cost a request
	return func(yield func(int, string) bool) {
		fences, countedTo := 0, 0
		for at, seen := 0, 0; seen < most; {
			next := bytes.Index(data[at:], []byte("]("))
			if next < 0 {
				return
			}
			at += next + 2
			target := linkTarget(data[at:min(len(data), at+300)])
			if target == "" {
				continue
			}
			seen++
			lineStart := bytes.LastIndexByte(data[:at], '\n') + 1
			fences += bytes.Count(data[countedTo:lineStart], []byte("```"))
			countedTo = lineStart
			inCode := fences%2 == 1 || bytes.Count(data[lineStart:at], []byte("`"))%2 == 1
			if !inCode && !yield(at, target) {
				return
			}
		}
	}
}

// linkTarget is the relative file that a link names, or "" for a URL, an anchor or a placeholder.
func linkTarget(rest []byte) string {
	end := bytes.IndexAny(rest, ") #?\n")
	if end <= 0 || rest[0] == '/' || rest[0] == '~' || bytes.ContainsAny(rest[:end], ":{}<>$*[]\\\"'(") {
		return ""
	}
	target, err := url.PathUnescape(string(rest[:end]))
	isWord := path.Ext(target) == "" && !strings.Contains(target, "/")
	if err != nil || isWord || strings.Contains(target, "...") {
		return ""
	}
	return path.Clean(target)
}
