package lint

import (
	"bytes"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/header"
)

// replaceLines is the edit that puts lines in the place of count others, with the file's own line ends.
func (f *File) replaceLines(first, count int, lines []string) []Edit {
	// Corrections are made from decoded text, which has lost any byte that is not UTF-8.
	start, end, ok := f.span(first, count)
	if !ok || start == end {
		return nil
	}
	return []Edit{{Start: start, End: end, Text: strings.Join(lines, f.lineEnd(end))}}
}

// renameKey is the edit that respells a key.
func (f *File) renameKey(key *header.Value, spelt string) []Edit {
	start, end := f.Content.Span(f.FileLine(key.Line), 1)
	if !bytes.HasPrefix(f.Content.Raw[start:end], []byte(key.Text)) {
		return nil
	}
	return []Edit{{Start: start, End: start + len(key.Text), Text: spelt}}
}

// span returns the byte range of some lines in the stored file, after any byte order mark. It returns false if the
// lines do not exist or the file is not valid UTF-8, since no edit is safe then.
func (f *File) span(first, count int) (start, end int, ok bool) {
	start, end = f.Content.Span(first, count)
	if f.Content.BOM {
		start = max(start, len(document.ByteOrderMark))
	}
	isThere := end > 0 || first == 1 && count == 1
	return start, end, isThere && start <= end && !f.Content.UTF16 && f.Content.Invalid == nil
}

// lineEnd returns the line ending, LF or CRLF, that follows an offset. At the end of the file it returns the first
// line's.
func (f *File) lineEnd(at int) string {
	rest := f.Content.Raw[at:]
	if len(rest) == 0 {
		rest = f.Content.Raw[max(bytes.IndexAny(f.Content.Raw, "\r\n"), 0):]
	}
	if bytes.HasPrefix(rest, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (f *File) insertAbove(line int, text string) []Edit {
	start, end, ok := f.span(line, 1)
	if !ok {
		return nil
	}
	return []Edit{{Start: start, End: start, Text: text + f.lineEnd(end)}}
}

func (f *File) insertBelow(line int, text string) []Edit {
	_, end, ok := f.span(line, 1)
	if !ok {
		return nil
	}
	return []Edit{{Start: end, End: end, Text: f.lineEnd(end) + text}}
}

// movePreamble deletes blank lines above the frontmatter, and puts any text there below its closing fence.
func (f *File) movePreamble(opening, closing int) []Edit {
	top, _, _ := f.span(1, 1)
	start, _, ok := f.span(opening, 1)
	if !ok {
		return nil
	}
	deletion, above := Edit{Start: top, End: start}, string(f.Content.Raw[top:start])
	switch {
	case strings.TrimSpace(above) == "":
		return []Edit{deletion}
	case closing == 0 || strings.Contains(above, "```"): // a code block may wrap the whole file
		return nil
	}
	above = strings.TrimSuffix(strings.TrimSuffix(above, "\n"), "\r")
	return append([]Edit{deletion}, f.insertBelow(closing, above)...)
}

// rewriteEntry returns the edit that replaces a key's entry with the given lines. It returns nil unless the entry is a
// single line that starts with the unquoted key.
func (f *File) rewriteEntry(key string, lines ...string) []Edit {
	first := f.LineOf(key)
	next := first + 1
	for next < first+document.MaxPreambleLines && len(f.Content.Line(next)) == 0 {
		next++
	}
	if after := f.Content.Line(next); !bytes.HasPrefix(f.Content.Line(first), []byte(key+":")) ||
		bytes.IndexAny(after, " \t") == 0 {
		return nil
	}
	return f.replaceLines(first, 1, lines)
}
