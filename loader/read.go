package loader

import (
	"regexp"
	"strings"

	"github.com/adrg/frontmatter"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skillscope/skillscope/loader/internal/header"
)

// Document is a file as its author meant it, whatever an agent makes of it.
type Document struct {
	// Text is the whole file, with line feeds for line ends.
	Text string
	// Body is Text without the frontmatter. It includes anything above it.
	Body string

	// header is the YAML between the fences, which starts on headerLine; 0 if there is none.
	header     string
	headerLine int
	// opening and closing are the fence lines as written, or "" where one is missing.
	opening, closing string
	// foreign marks TOML or JSON, which header holds as YAML.
	foreign bool
}

// The frontmatter is looked for this far down.
const maxPreambleLines = 60

var (
	fenceLike   = regexp.MustCompile(`^\s*(-{2,}.{0,12}|[—–]+|\+\+\+|;;;|\.\.\.)\s*$`)
	keyLike     = regexp.MustCompile(`^["']?[\w.-]+["']? *[:：]`)
	skillsKeyIn = regexp.MustCompile(`(?im)^\s*["']?(name|description)["']? *[:：=]`)
)

// Read is the tolerant reader. It finds the frontmatter behind a BOM, blank
// lines or a title, and with fences that are malformed or missing.
func Read(data []byte) Document {
	text := Decode(data)
	at := 0
	for number := 1; number <= maxPreambleLines && at < len(text); number++ {
		line, _, _ := strings.Cut(text[at:], "\n")
		above := strings.TrimSpace(text[:at])
		// Further down, a header inside a code block is an example, unless the block wraps the whole file.
		example := strings.Count(above, "```")%2 == 1 && strings.Contains(above, "\n")
		if fenceLike.MatchString(line) && !example || above == "" && skillsKeyIn.MatchString(line) {
			if doc := readHeader(text[at:], line); doc.headerLine > 0 && (above == "" || skillsKeyIn.MatchString(doc.header)) {
				doc.Text, doc.Body, doc.headerLine = text, text[:at]+doc.Body, doc.headerLine+number-1
				return doc
			}
		}
		at += len(line) + 1
	}
	return Document{Text: text, Body: text}
}

// Decode turns a file into text for display: UTF-8, or UTF-16 behind a BOM, with line feeds for line ends.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // it replaces, and never fails
	text := strings.ToValidUTF8(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\ufffd")
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return text
}

// readHeader reads a header at the start of text, whose first line is given.
func readHeader(text, first string) Document {
	if !fenceLike.MatchString(first) {
		keys := leadingKeys(text)
		return closeHeader(Document{header: keys, headerLine: 1}, text[len(keys):])
	}
	doc := Document{opening: first, headerLine: 2}
	// This comes first because the library ends a header at an indented fence inside block text.
	if start, end, ok := lineFence([]byte(text)); ok && !runsIntoProse(text[start:end]) {
		doc.header = text[start:end]
		return closeHeader(doc, text[end:])
	}
	if mark := strings.TrimSpace(first); mark == "+++" || mark == ";;;" || mark == "---toml" || mark == "---json" {
		var fields struct{ Name, Description string }
		body, err := frontmatter.MustParse(strings.NewReader(text), &fields)
		if err != nil {
			return Document{}
		}
		doc.header = "name: " + header.Quote(fields.Name) + "\ndescription: " + header.Quote(fields.Description)
		doc.Body, doc.foreign = string(body), true
		return doc
	}
	_, rest, _ := strings.Cut(text, "\n")
	if doc.header = leadingKeys(rest); strings.TrimSpace(doc.header) == "" {
		return Document{}
	}
	return closeHeader(doc, rest[len(doc.header):])
}

// closeHeader takes the closing fence, if there is one, from the text after a header.
func closeHeader(doc Document, rest string) Document {
	doc.Body = rest
	if line, body, _ := strings.Cut(strings.TrimLeft(rest, "\n"), "\n"); fenceLike.MatchString(line) {
		doc.closing, doc.Body = line, body
	}
	return doc
}

// leadingKeys is the run of "key: value" lines, and their continuations, that text starts with.
func leadingKeys(text string) string {
	end, at := 0, 0
	for line := range strings.Lines(text) {
		afterBlank := at > end+1 && end > 0
		switch {
		case strings.TrimSpace(line) == "":
		case fenceLike.MatchString(line):
			return text[:end]
		case keyLike.MatchString(line) && (!afterBlank || line[0] >= 'a'), end > 0 && (line[0] == ' ' || line[0] == '\t'),
			end > 0 && !afterBlank && strings.HasPrefix(line, "- "):
			end = at + len(strings.TrimSuffix(line, "\n"))
		default:
			return text[:end]
		}
		at += len(line)
	}
	return text[:end]
}

// runsIntoProse recognises a header that was never closed, and ends at a rule in the body.
func runsIntoProse(text string) bool {
	keys := leadingKeys(text)
	rest := text[len(keys):]
	if !strings.HasPrefix(rest, "\n\n") && !strings.HasPrefix(rest, "\n#") || !skillsKeyIn.MatchString(keys) || !strings.Contains(rest, "\n#") {
		return false
	}
	for line := range strings.Lines(rest) {
		if strings.IndexAny(line, " \t\n#") != 0 && !keyLike.MatchString(line) {
			_, err := header.Standard().Parse(text)
			return err != nil
		}
	}
	return false
}

// firstParagraph is the body's first prose, on one line.
func (d *Document) firstParagraph() string {
	const enough = 2000
	var words []string
	for line := range strings.Lines(firstRunes(d.Body, 20*enough)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' && !strings.HasPrefix(line, "```") && !fenceLike.MatchString(line) {
			words = append(words, strings.TrimLeft(line, "> "))
		} else if len(words) > 0 {
			break
		}
	}
	return strings.Clone(firstRunes(strings.Join(words, " "), enough))
}
