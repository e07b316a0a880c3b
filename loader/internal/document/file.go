package document

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/skillscope/skillscope/loader/internal/header"
)

// File is the bytes of a skill's file as UTF-8, with what it took to make them so.
// It holds the caller's buffer: nothing may keep a part of Raw or Data.
type File struct {
	// Raw is the file as stored.
	Raw []byte
	// Data is valid UTF-8 without a byte order mark. Its lines are those of Raw.
	Data       []byte
	BOM, UTF16 bool
	// Invalid is the first byte that is not UTF-8, or nil.
	Invalid *InvalidByte

	// Headers is shared by the agents that read this file.
	Headers header.Memo

	meant *Document
	// copied is the part of Data from copiedFrom that Text made last.
	copied     string
	copiedFrom int
}

// InvalidByte is a byte that is not UTF-8, and its place.
type InvalidByte struct {
	Value        byte
	Line, Column int
}

// ByteOrderMark is U+FEFF in UTF-8.
const ByteOrderMark = "\ufeff"

// maxRecovered is how much of a file is searched for what its author meant.
const maxRecovered = 1 << 20

// Open notes how a file is encoded.
func Open(raw []byte) File {
	f := File{Raw: raw, Data: raw}
	if bytes.HasPrefix(raw, []byte{0xff, 0xfe}) || bytes.HasPrefix(raw, []byte{0xfe, 0xff}) {
		f.UTF16 = true
		f.Data = []byte(f.Meant().Text)
		return f
	}
	f.Data, f.BOM = bytes.CutPrefix(raw, []byte(ByteOrderMark))
	if !utf8.Valid(f.Data) {
		offset := firstInvalid(f.Data)
		line, column := f.Position(offset)
		f.Invalid = &InvalidByte{Value: f.Data[offset], Line: line, Column: column}
		f.Data, _ = unicode.UTF8.NewDecoder().Bytes(f.Data) // it replaces as a TextDecoder does, and never fails
	}
	return f
}

func firstInvalid(data []byte) (offset int) {
	for {
		r, size := utf8.DecodeRune(data[offset:])
		if r == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

// Meant is the tolerant reading, made on first use.
func (f *File) Meant() *Document {
	if f.meant == nil {
		f.meant = new(Read(f.Data[:min(len(f.Data), maxRecovered)]))
	}
	return f.meant
}

// Text copies a part of Data. Agents that ask for the same header, give or take its line ends, share one copy.
func (f *File) Text(start, end int) string {
	const margin = 2
	from, to := max(start-margin, 0), min(end+margin, len(f.Data))
	if start < f.copiedFrom || end > f.copiedFrom+len(f.copied) {
		f.copied, f.copiedFrom = string(f.Data[from:to]), from
	}
	return f.copied[start-f.copiedFrom : end-f.copiedFrom]
}

// Line returns a line by its number from 1, without its end.
func (f *File) Line(number int) []byte {
	start, end := span(f.Data, number, 1)
	return f.Data[start:end]
}

// Position is the line and column of an offset in Data.
func (f *File) Position(offset int) (line, column int) {
	before := f.Data[:offset]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(before[lineStart:]) + 1
}

// Span is the range of Raw that some lines take, without the last one's end. It is empty where there are none.
func (f *File) Span(first, count int) (start, end int) {
	if f.UTF16 {
		return 0, 0
	}
	return span(f.Raw, first, count)
}

func span(data []byte, first, count int) (start, end int) {
	number, at := 0, 0
	for line := range bytes.Lines(data) {
		number++
		if number == first {
			start = at
		}
		if first > 0 && number == first+count-1 {
			return start, at + len(bytes.TrimRight(line, "\r\n"))
		}
		at += len(line)
	}
	return 0, 0
}
