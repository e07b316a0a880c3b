// Package document goes from bytes to frontmatter and body. It is tolerant: it
// recovers what the author meant, whatever an agent makes of the file.
package document

import (
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Document is a file as its author meant it.
type Document struct {
	// Text is the whole file, with line feeds for line ends.
	Text string
	// Body is Text without the frontmatter. It includes anything above it.
	Body string
	// Header is the YAML between the fences, which starts on HeaderLine; 0 if there is none.
	Header     string
	HeaderLine int
	// Opening and Closing are the fence lines as written, or "" where one is missing.
	Opening, Closing string
	// Foreign marks TOML or JSON, whose name and description Header holds as YAML.
	Foreign bool
}

// Fence is the line above and below well-formed frontmatter.
const Fence = "---"

// MaxPreambleLines is how far down the frontmatter is looked for.
const MaxPreambleLines = 60

var (
	fenceLike   = regexp.MustCompile(`^\s*(-{2,}.{0,12}|[—–]+|\+\+\+|;;;|\.\.\.)\s*$`)
	keyLike     = regexp.MustCompile(`^["']?[\w.-]+["']? *[:：]`)
	skillsKeyIn = regexp.MustCompile(`(?im)^\s*["']?(name|description)["']? *[:：=]`)
)

// Read finds the frontmatter behind a BOM, blank lines or a title, and with fences that are malformed or missing.
func Read(data []byte) Document {
	text := Decode(data)
	s := newSplitter(text)
	at := 0
	for number := 1; number <= MaxPreambleLines && at < len(text); number++ {
		line, _, _ := strings.Cut(text[at:], "\n")
		if doc, found := s.splitAt(at, line); found {
			doc.Text = text
			doc.Body = text[:at] + doc.Body
			doc.HeaderLine += number - 1
			return doc
		}
		at += len(line) + 1
	}
	return Document{Text: text, Body: text}
}

// Decode turns a file into text for display: UTF-8, or UTF-16 behind a BOM, with line feeds for line ends.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // it never fails
	text := strings.ToValidUTF8(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\ufffd")
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return text
}
