package search

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader"
)

// Bodies is a search within files, done a part at a time so that its progress can be shown.
type Bodies struct {
	Hits []Hit
	// Done counts the files read, out of Total.
	Done, Total int

	words      []string
	candidates []*Row
}

// Bodies prepares a search of the file that stands for each name.
func (x *Index) Bodies(q Query) Bodies {
	b, passes := Bodies{words: q.Words}, x.filter(q)
	for i := range x.Rows {
		if passes(&x.Rows[i]) {
			b.candidates = append(b.candidates, &x.Rows[i])
		}
	}
	b.Total = len(b.candidates)
	return b
}

// Advance reads files until enough says to stop or all are read, and returns the search as it then stands.
func (b Bodies) Advance(ctx context.Context, backend loader.Backend, enough func() bool) Bodies {
	b.Hits = slices.Clip(b.Hits)
	for b.Done < b.Total && ctx.Err() == nil {
		row := b.candidates[b.Done]
		b.Done++
		// An unreadable file has its finding, and no match.
		data, _ := loader.ReadFile(ctx, backend, row.Lead().Path, loader.MaxFileBytes)
		if match := firstMatch(data, b.words); match != nil {
			b.Hits = append(b.Hits, Hit{Row: row, Match: match})
		}
		if enough() {
			break
		}
	}
	return b
}

// firstMatch needs every word in the file, and prefers a line that has them side by side.
func firstMatch(data []byte, words []string) *Match {
	const before, longest = 20, 240
	if len(words) == 0 {
		return nil
	} else if !utf8.Valid(data) {
		data = []byte(loader.Decode(data))
	}
	lower := bytes.ToLower(data)
	if slices.ContainsFunc(words, func(word string) bool { return !bytes.Contains(lower, []byte(word)) }) {
		return nil
	}
	at := bytes.Index(lower, []byte(strings.Join(words, " ")))
	if at < 0 {
		at = bytes.Index(lower, []byte(words[0]))
	}
	match := &Match{Line: bytes.Count(lower[:at], []byte("\n")) + 1}
	column := utf8.RuneCount(lower[bytes.LastIndexByte(lower[:at], '\n')+1 : at])
	for range match.Line - 1 {
		data = data[bytes.IndexByte(data, '\n')+1:]
	}
	line, _, _ := bytes.Cut(data, []byte("\n"))
	for ; column > before; column-- {
		_, size := utf8.DecodeRune(line)
		line, match.Text = line[size:], "…"
	}
	match.Text += strings.ToValidUTF8(string(bytes.TrimSpace(line[:min(len(line), longest)])), "")
	return match
}
