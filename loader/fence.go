package loader

import (
	"bytes"
	"unicode/utf8"
)

const fence = "---"

// spacedFence opens at byte 0 and closes at the first later "---" in column 0.
// Either fence may be followed by white space, which must hold a line feed.
func spacedFence(isSpace func(rune) bool) func([]byte) (int, int, bool) {
	// afterFence is the offset past the last line feed in the white space at an offset, or -1.
	afterFence := func(data []byte, at int) int {
		after := -1
		for at < len(data) {
			r, size := utf8.DecodeRune(data[at:])
			if !isSpace(r) {
				break
			}
			if at += size; r == '\n' {
				after = at
			}
		}
		return after
	}
	return func(data []byte) (start, end int, ok bool) {
		if !bytes.HasPrefix(data, []byte(fence)) {
			return 0, 0, false
		}
		start = afterFence(data, len(fence))
		for end = start; start >= 0; end++ {
			next := bytes.Index(data[end:], []byte("\n"+fence))
			if next < 0 {
				break
			}
			if end += next; afterFence(data, end+1+len(fence)) >= 0 {
				return start, end, true
			}
		}
		return 0, 0, false
	}
}

// lineFence takes a first line of "---" and the next such line in column 0, which may end the file.
func lineFence(data []byte) (start, end int, ok bool) {
	at := 0
	for line := range bytes.Lines(data) {
		isFence := string(bytes.TrimRight(line, " \t\r\n")) == fence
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
