package loader

import (
	"bytes"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/rules"
)

const (
	maxBodyLines = 500
	// maxLinks bounds the links checked in one file, since each may cost a request.
	maxLinks = 50
)

// lintText checks the file as a whole.
func (t *trial) lintText() {
	if message, first := describeHidden(t.data); first >= 0 {
		line, column := t.position(first)
		t.warn(t.at(rules.HiddenCharacters, line, column, message, "Delete them; the Source view shows where they are."))
	}
	if lines := bytes.Count(bytes.TrimRight(t.data, "\r\n"), []byte("\n")) + 1; lines > maxBodyLines {
		t.warn(finding(rules.LongBody, t.skill.Path, maxBodyLines+1,
			fmt.Sprintf("the file has %d lines; the specification advises at most %d, and a model may read only the first 100 or 1,000", lines, maxBodyLines),
			rules.LongBody.Remedy()))
	}
}

// lintEscapes finds the hidden characters that a value gets from YAML escapes, and the file does not hold.
func (t *trial) lintEscapes(key, text string) {
	if !strings.Contains(t.header, `\`) || rules.NextHidden([]byte(t.header), 0) >= 0 {
		return
	}
	if message, first := describeHidden([]byte(text)); first >= 0 {
		t.warn(t.atKey(rules.HiddenCharacters, key, message, "Delete the backslash escapes that make them, or use single quotes."))
	}
}

// describeHidden returns the offset of the first hidden character, or -1.
func describeHidden(data []byte) (message string, first int) {
	const firstTag, mostNamed, mostSpelled, mostCounted = 0xe0000, 5, 200, 10_000
	if first = rules.NextHidden(data, 0); first < 0 {
		return "", first
	}
	var kinds []rune
	var spelled []byte
	count := 0
	for at := first; at >= 0 && count < mostCounted; count++ {
		r, size := utf8.DecodeRune(data[at:])
		if letter := r - firstTag; letter >= ' ' && letter <= '~' {
			if len(spelled) < mostSpelled {
				spelled = append(spelled, byte(letter))
			}
		} else if len(kinds) < mostNamed && !slices.Contains(kinds, r) {
			kinds = append(kinds, r)
		}
		at = rules.NextHidden(data, at+size)
	}
	var names []string
	for _, r := range kinds {
		names = append(names, fmt.Sprintf("U+%04X", r))
	}
	if len(spelled) > 0 {
		names = append(names, fmt.Sprintf("tag characters (U+E0020 to U+E007E) that spell %q", spelled))
	}
	amount := counted(count, "character")
	if count == mostCounted {
		amount = "at least " + amount
	}
	return fmt.Sprintf("the model reads %s that people do not see: %s", amount, strings.Join(names, ", ")), first
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// lintLinks reports Markdown links to files that exists does not find.
func lintLinks(skill *Skill, data []byte, exists func(relative string) bool) {
	var missing []string
	firstLine, checked, fences, counted := 0, 0, 0, 0
	for at := 0; checked < maxLinks; {
		next := bytes.Index(data[at:], []byte("]("))
		if next < 0 {
			break
		}
		at += next + 2
		target := linkTarget(data[at:min(len(data), at+300)])
		if target == "" {
			continue
		}
		checked++
		lineStart := bytes.LastIndexByte(data[:at], '\n') + 1
		fences += bytes.Count(data[counted:lineStart], []byte("```"))
		counted = lineStart
		inCode := fences%2 == 1 || bytes.Count(data[lineStart:at], []byte("`"))%2 == 1
		if !inCode && !slices.Contains(missing, target) && !exists(target) {
			if missing = append(missing, target); firstLine == 0 {
				firstLine = bytes.Count(data[:at], []byte("\n")) + 1
			}
		}
	}
	if len(missing) > 0 {
		message := "the link to " + quoted(missing[0]) + " leads to no file"
		if len(missing) > 1 {
			message += fmt.Sprintf(", nor do %d more", len(missing)-1)
		}
		skill.findings = append(skill.findings, finding(rules.BrokenLink, skill.Path, firstLine, message, rules.BrokenLink.Remedy()))
	}
}

// linkTarget is the relative file that a link names, or "" for a URL, an anchor or a placeholder.
func linkTarget(rest []byte) string {
	end := bytes.IndexAny(rest, ") #?\n")
	if end <= 0 || rest[0] == '/' || rest[0] == '~' || bytes.ContainsAny(rest[:end], ":{}<>$*[]\\\"'(") {
		return ""
	}
	target, err := url.PathUnescape(string(rest[:end]))
	if err != nil || strings.Contains(target, "...") || path.Ext(target) == "" && !strings.Contains(target, "/") {
		return ""
	}
	return path.Clean(target)
}
