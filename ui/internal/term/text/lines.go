package text

import (
	"slices"
	"strings"
)

// longestPiece bounds the work that drawing any one line takes.
const longestPiece = 4096

// Lines indexes a text of any size. A very long line counts as several pieces.
type Lines struct {
	text string
	// starts has each piece's offset, and the text's length last.
	starts []int32
	// continued lists the pieces that do not start a line.
	continued []int
}

// Index finds the pieces of s.
func Index(s string) *Lines {
	l := &Lines{text: s, starts: make([]int32, 0, strings.Count(s, "\n")+2)}
	for at := 0; at < len(s); {
		l.starts = append(l.starts, int32(at))
		piece := s[at:min(len(s), at+longestPiece+1)]
		if end := strings.IndexByte(piece, '\n'); end >= 0 {
			at += end + 1
		} else if len(piece) > longestPiece {
			at, l.continued = boundary(s, at+longestPiece), append(l.continued, len(l.starts))
		} else {
			at = len(s)
		}
	}
	l.starts = append(l.starts, int32(len(s)))
	return l
}

// Len is the number of pieces.
func (l *Lines) Len() int { return len(l.starts) - 1 }

// Piece returns a piece without its line end.
func (l *Lines) Piece(i int) string {
	return strings.TrimSuffix(strings.TrimSuffix(l.text[l.starts[i]:l.starts[i+1]], "\n"), "\r")
}

// Offset is where a piece starts.
func (l *Lines) Offset(i int) int { return int(l.starts[i]) }

// At is the piece that holds an offset.
func (l *Lines) At(offset int) int {
	after, _ := slices.BinarySearch(l.starts[:l.Len()], int32(offset)+1)
	return max(after-1, 0)
}

// Number is the line that a piece is a part of, from 1, and whether it starts that line.
func (l *Lines) Number(i int) (number int, first bool) {
	before, continues := slices.BinarySearch(l.continued, i)
	if continues {
		return i - before, false
	}
	return i + 1 - before, true
}

// Find is the piece that starts a line.
func (l *Lines) Find(number int) int {
	at := number - 1
	for _, piece := range l.continued {
		if piece <= at {
			at++
		}
	}
	return max(min(at, l.Len()-1), 0)
}
