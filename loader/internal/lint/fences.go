package lint

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/rules"
)

// noFence says why the agent finds no frontmatter, from what the tolerant reading found.
func noFence(f *File, _ fault.NoFence) {
	doc := f.Content.Meant()
	opening := doc.HeaderLine
	if doc.Opening != "" {
		opening--
	}
	switch {
	case doc.HeaderLine == 0:
		noFrontmatter(f)
	case doc.Foreign:
		f.report(note{
			rule: rules.NoFrontmatter, line: opening, column: 1,
			message: "the frontmatter is TOML or JSON, and the agent reads only YAML",
			fix:     "Replace it, fences included, with:\n---\n" + doc.Header + "\n---",
		})
	case !bytes.Contains(f.Content.Data, []byte("\n")):
		f.report(note{
			line: 1, bare: true,
			message: "the lines end in a bare carriage return, so the agent sees one long line",
			fix:     "Save the file with LF or CRLF line ends.",
		})
	default:
		before := len(f.reported)
		preamble(f, doc, opening)
		openingFence(f, doc, opening)
		closing := closingFence(f, doc)
		// If the agent loads the skill without its frontmatter and a BOM has been reported, that BOM is the cause.
		explained := len(f.reported) > before || f.fault.Effect == fault.LosesFrontmatter && f.said(rules.BOM, 1)
		if !explained {
			wellFenced(f, doc, opening, closing)
		}
	}
}

func noFrontmatter(f *File) {
	message := "the file has no frontmatter, so it has no name and no description"
	if len(bytes.TrimSpace(f.Content.Data)) == 0 {
		message = "the file is empty"
	}
	f.report(note{
		rule: rules.NoFrontmatter, line: 1, message: message,
		fix: "Put a name and a description at the very top:\n---\n" + f.suggestedFields() + "\n---",
	})
}

func preamble(f *File, doc *document.Document, opening int) {
	if opening <= 1 {
		return
	}
	lines := "line 1"
	if opening > 2 {
		lines = fmt.Sprintf("lines 1 to %d", opening-1)
	}
	fix := fmt.Sprintf(`Delete %s, or move that text below the closing "---".`, lines)
	above := strings.Join(strings.SplitN(doc.Text, "\n", opening)[:opening-1], "")
	if strings.Trim(above, " \t") == "" {
		fix = fmt.Sprintf("Delete the blank %s.", lines)
	}
	f.report(note{
		rule: rules.FrontmatterNotFirst, line: 1, fix: fix, edits: f.movePreamble(opening, closingLine(f, doc)),
		message: fmt.Sprintf("the frontmatter starts on line %d, and the agent looks for it only on line 1", opening),
	})
}

func openingFence(f *File, doc *document.Document, line int) {
	if doc.Opening == "" {
		f.report(note{
			line: line, column: 1,
			message: `no "---" line opens the frontmatter`,
			fix:     fmt.Sprintf("Add a line above line %d:\n---", line),
			edits:   f.insertAbove(line, document.Fence),
		})
		return
	}
	malformedFence(f, "opening", doc.Opening, line)
}

func lastHeaderLine(doc *document.Document) int {
	return doc.HeaderLine + strings.Count(strings.TrimRight(doc.Header, "\n"), "\n")
}

// closingLine is 0 where no fence closes the frontmatter.
func closingLine(f *File, doc *document.Document) int {
	if doc.Closing == "" {
		return 0
	}
	last := lastHeaderLine(doc)
	line := last + 1
	for line < last+document.MaxPreambleLines && len(f.Content.Line(line)) == 0 {
		line++
	}
	return line
}

// closingFence returns the fence's line.
func closingFence(f *File, doc *document.Document) int {
	if last := lastHeaderLine(doc); doc.Closing == "" {
		f.report(note{
			line:    last,
			message: `no "---" line closes the frontmatter`,
			fix:     fmt.Sprintf("Add a line below line %d:\n---", last),
			edits:   f.insertBelow(last, document.Fence),
		})
		return 0
	}
	line := closingLine(f, doc)
	malformedFence(f, "closing", doc.Closing, line)
	return line
}

func malformedFence(f *File, which, written string, line int) {
	if strings.TrimRight(written, " \t") != document.Fence {
		var edits []Edit
		// Text on the fence's line may be a key, or a title.
		if rest := strings.Trim(written, " \t-—–.+;"); rest == "" || rest == "yaml" {
			edits = f.replaceLines(line, 1, []string{document.Fence})
		}
		f.report(note{
			line: line, column: 1, edits: edits,
			message: fmt.Sprintf(`the %s fence is not exactly "---" in column 1`, which),
			fix:     "Replace this line with:\n---",
		})
	}
}

// wellFenced has the causes that are left when both fences stand where they should.
func wellFenced(f *File, doc *document.Document, opening, closing int) {
	const pastFence = len(document.Fence) + 1
	switch {
	case !strings.HasSuffix(doc.Text, "\n") && doc.Body == "":
		f.report(note{
			line: closing, column: pastFence,
			message: `the file ends at the closing "---", and the agent needs a line feed after it`,
			fix:     "Add a new line at the end of the file.",
			edits:   f.insertBelow(closing, ""),
		})
	case strings.TrimSpace(doc.Header) == "":
		f.report(note{
			rule: rules.NoFrontmatter, line: opening, column: 1,
			message: "the frontmatter is empty",
			fix:     "Put these between the fences:\n" + f.suggestedFields(),
		})
	default:
		f.report(note{line: opening, column: pastFence, message: `white space follows the opening "---"`,
			fix: "Delete it.", edits: f.replaceLines(opening, 1, []string{document.Fence})})
	}
}
