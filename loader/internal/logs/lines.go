package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/segmentio/encoding/json"
)

const (
	bufferSize  = 256 << 10
	longestLine = 16 << 20
	// headSize is how much of a line it takes to tell its kind.
	headSize = 400
)

// Lines goes through a file of JSON lines, and decodes only those that a reader asks for.
type Lines struct {
	ctx    context.Context
	reader *bufio.Reader
	log    *Log
	Interest
	// wantedDir is the last folder that Wants accepted.
	wantedDir string
	// line is the current one, and long has room for one that the buffer does not.
	line, long []byte
	// texts has the last few that TakeText has decoded, and short has room for a line without its text.
	texts []takenText
	short []byte
	tail  [16 << 10]byte
}

// NewLines makes a scanner that can be used for one file after another.
func NewLines(ctx context.Context, interest Interest) *Lines {
	return &Lines{ctx: ctx, reader: bufio.NewReaderSize(nil, bufferSize), Interest: interest}
}

// Read reads one file. It neither locks nor changes it.
func (l *Lines) Read(file File, read func(*Lines, *Log)) *Log {
	log := &Log{Dir: file.Dir, Parent: file.Parent, IsSubagent: file.Parent != ""}
	switch filepath.Ext(file.Path) {
	case ".jsonl":
	case ".json":
		log.Fail(UnknownShape)
		return log
	default:
		log.Fail(Compressed)
		return log
	}
	opened, err := os.OpenFile(file.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // spares four system calls on Linux
	if err != nil {
		log.Fail(Unreadable)
		return log
	}
	defer opened.Close()
	l.reader.Reset(opened)
	l.log = log
	read(l, log)
	if l.Wants(log.Dir) {
		log.See(l.lastTime(opened))
	}
	if log.Dir == "" || log.Start.IsZero() {
		log.Fail(UnknownShape)
	}
	return log
}

// lastTime finds when a conversation ended, without decoding its last records.
func (l *Lines) lastTime(file *os.File) (last time.Time) {
	const key = `"timestamp"`
	size, _ := file.Seek(0, io.SeekEnd)
	for _, tail := range [][]byte{l.tail[:1<<10], l.tail[:]} {
		count, _ := file.ReadAt(tail, max(size-int64(len(tail)), 0)) // what was read will do
		if at := bytes.LastIndex(tail[:count], []byte(key)); at >= 0 {
			_, _ = json.Parse(bytes.TrimLeft(tail[at+len(key):count], ": "), &last, 0) // else it stays zero
			break
		}
	}
	return last
}

// Next goes to the next line whose head has none of the marks. Those are for the bulk of a log, such as the results
// of tools. A line of any other kind is looked at whole, so that a changed layout costs time and not the answer.
func (l *Lines) Next(passesOver []string) bool {
	if l.StopsAtListing && slices.ContainsFunc(l.log.Listings, func(one Listing) bool { return !one.IsPart }) {
		return false
	}
	if l.log.Dir != l.wantedDir && l.log.Dir != "" {
		if !l.Wants(l.log.Dir) {
			return false
		}
		l.wantedDir = l.log.Dir
	}
	for l.ctx.Err() == nil {
		piece, err := l.reader.ReadSlice('\n')
		isKept := !holds(piece[:min(len(piece), headSize)], passesOver)
		l.line = piece
		if errors.Is(err, bufio.ErrBufferFull) {
			piece, isKept, err = l.readLong(piece, isKept)
		}
		l.line = bytes.TrimPrefix(bytes.TrimSpace(l.line), []byte("\ufeff"))
		switch isLast := err != nil; {
		case isLast && !errors.Is(err, io.EOF):
			l.log.Fail(Unreadable)
			return false
		case isLast && len(piece) == 0 && len(l.line) == 0:
			return false
		case len(l.line) == 0:
		case isLast && isKept && !json.Valid(l.line), !l.endsRecord(bytes.TrimSpace(piece), isKept):
			l.log.Fail(CutShort)
		case isKept:
			return true
		}
	}
	return false
}

// endsRecord takes the last piece of a line. Of a line that is passed over, nothing else is at hand.
func (l *Lines) endsRecord(piece []byte, isKept bool) bool {
	closing := []byte("}")
	return len(piece) == 0 || bytes.HasSuffix(piece, closing) || isKept && bytes.HasSuffix(l.line, closing)
}

// readLong reads the rest of a line, and returns its last piece. A line that is passed over is not held in memory.
func (l *Lines) readLong(piece []byte, keep bool) (last []byte, isKept bool, err error) {
	l.long, err = append(l.long[:0], piece...), bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		piece, err = l.reader.ReadSlice('\n')
		if keep && len(l.long)+len(piece) > longestLine {
			keep = false
			l.log.Fail(Overlong)
		} else if keep {
			l.long = append(l.long, piece...)
		}
	}
	l.line = l.long
	return piece, keep, err
}

// Has reports whether the line holds any of the marks.
func (l *Lines) Has(marks ...string) bool { return holds(l.line, marks) }

// Opens reports whether the head of the line holds a mark.
func (l *Lines) Opens(mark string) bool {
	return holdsMark(l.line[:min(len(l.line), headSize)], mark)
}

// Decode reads the line, with a decoder that is several times as fast as the standard one. One that does not fit the
// type leaves the log unread in part.
func Decode[T any](l *Lines) (record T, ok bool) {
	if json.Unmarshal(l.line, &record) != nil {
		l.log.Fail(UnknownShape)
		return record, false
	}
	return record, true
}

// MayNameFolder reports whether the line could hold a path in a skill's folder.
func (l *Lines) MayNameFolder() bool { return holds(l.line, l.Folders.Marks) }

type takenText struct {
	quoted []byte
	text   string
}

// TakeText cuts the JSON string that follows a key out of the line, and gives its text. Most conversations repeat one
// long listing, which is then decoded once and held once.
func (l *Lines) TakeText(key string) (text string, isFound bool) {
	const mostKept = 16
	at := bytes.Index(l.line[:min(len(l.line), headSize)], []byte(key+`"`))
	if at < 0 {
		return "", false
	}
	before, rest := l.line[:at+len(key)], l.line[at+len(key):]
	known := slices.IndexFunc(l.texts, func(t takenText) bool { return bytes.HasPrefix(rest, t.quoted) })
	if known < 0 {
		after, err := json.Parse(rest, &text, 0)
		if err != nil {
			return "", false
		}
		taken := takenText{bytes.Clone(rest[:len(rest)-len(after)]), text}
		known, l.texts = 0, slices.Insert(l.texts[:min(len(l.texts), mostKept)], 0, taken)
	}
	l.short = append(append(append(l.short[:0], before...), `""`...), rest[len(l.texts[known].quoted):]...)
	l.line = l.short
	return l.texts[known].text, true
}
