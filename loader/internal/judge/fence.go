package judge

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/document"
)

// Fence is an agent's rule for the bounds of the frontmatter.
type Fence func(data []byte) (start, end int, ok bool)

// SpacedFence opens at byte 0 and closes at the first later "---" in column 0.
// Either fence may be followed by white space, which must hold a line feed.
func (l Language) SpacedFence(data []byte) (start, end int, ok bool) {
	const closing = "\n" + document.Fence
	start = l.AfterOpeningFence(data)
	for end = start; start >= 0; end++ {
		next := bytes.Index(data[end:], []byte(closing))
		if next < 0 {
			break
		}
		end += next
		if l.afterLastLineFeed(data, end+len(closing)) >= 0 {
			return start, end, true
		}
	}
	return 0, 0, false
}

// AfterOpeningFence is where the header starts, after "---" at byte 0 and white space with a line feed; or -1.
func (l Language) AfterOpeningFence(data []byte) int {
	if !bytes.HasPrefix(data, []byte(document.Fence)) {
		return -1
	}
	return l.afterLastLineFeed(data, len(document.Fence))
}

// afterLastLineFeed looks through the white space at an offset. It returns -1 if that has no line feed.
func (l Language) afterLastLineFeed(data []byte, at int) int {
	after := -1
	for at < len(data) {
		r, size := utf8.DecodeRune(data[at:])
		if !l.IsSpace(r) {
			break
		}
		at += size
		if r == '\n' {
			after = at
		}
	}
	return after
}

// LineFence takes a first line of "---" and the next such line in column 0, which may end the file.
func LineFence(data []byte) (start, end int, ok bool) {
	at := 0
	for line := range bytes.Lines(data) {
		isFence := string(bytes.TrimRight(line, " \t\r\n")) == document.Fence
		switch {
		case at == 0 && !isFence:
			return 0, 0, false
		case at == 0:
			start = len(line)
		case isFence:
			return start, max(start, at-1), true
		}
		at += len(line)
	}
	return 0, 0, false
}

// DashedLines is for an agent to which a CR ends a line too. For each line after the first that starts with "---", it
// yields where the text of the line before it ends, and the rest of the file after the dashes.
func DashedLines(data []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for at := 1; at < len(data); at++ {
			next := bytes.Index(data[at:], []byte(document.Fence))
			if next < 0 {
				return
			}
			at += next
			before := bytes.TrimSuffix(bytes.TrimSuffix(data[:at], []byte("\n")), []byte("\r"))
			if len(before) < at && !yield(len(before), data[at+len(document.Fence):]) {
				return
			}
		}
	}
}

// BlankLine is the length of the white space that text starts with, through the line's end, which may be a CR. It is -1
// if anything else, or the end of the text, comes first.
func (l Language) BlankLine(text []byte) int {
	at := bytes.IndexFunc(text, func(r rune) bool { return r == '\r' || r == '\n' || !l.IsSpace(r) })
	switch {
	case at < 0 || text[at] != '\r' && text[at] != '\n':
		return -1
	case bytes.HasPrefix(text[at:], []byte("\r\n")):
		return at + 2
	}
	return at + 1
}
