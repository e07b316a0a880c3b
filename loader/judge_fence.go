package loader

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

// explainFence says why the agent finds no frontmatter. It reports whether the tolerant reader found some.
func (t *trial) explainFence() bool {
	doc := t.document()
	if doc.headerLine == 0 {
		t.explainAbsence()
		return false
	}
	t.header, t.headerLine = doc.header, doc.headerLine
	before := len(t.skill.findings)
	first := doc.headerLine
	if doc.opening != "" {
		first--
	}
	if doc.foreign {
		t.reject(t.at(rules.NoFrontmatter, first, 1, "the frontmatter is TOML or JSON, and the agent reads only YAML",
			"Replace it, fences included, with:\n---\n"+doc.header+"\n---"))
		return true
	}
	if !bytes.Contains(t.data, []byte("\n")) {
		t.reject(finding(rules.FrontmatterFence, t.skill.Path, 1, "the lines end in a bare carriage return, so the agent sees one long line",
			"Save the file with LF or CRLF line ends."))
		return true
	}
	if first > 1 {
		t.explainPreamble(first)
	}
	last := doc.headerLine + strings.Count(doc.header, "\n")
	switch {
	case doc.opening == "":
		t.reject(t.at(rules.FrontmatterFence, first, 1, `no "---" line opens the frontmatter`, fmt.Sprintf("Add a line above line %d:\n---", first)))
	case strings.TrimRight(doc.opening, " \t") != fence:
		t.reject(t.at(rules.FrontmatterFence, first, 1, `the opening fence is not exactly "---" in column 1`, "Replace this line with:\n---"))
	}
	closing := last + 1
	for doc.closing != "" && closing < last+maxPreambleLines && len(t.line(closing)) == 0 {
		closing++
	}
	switch {
	case doc.closing == "":
		t.reject(t.at(rules.FrontmatterFence, last, 0, `no "---" line closes the frontmatter`, fmt.Sprintf("Add a line below line %d:\n---", last)))
	case strings.TrimRight(doc.closing, " \t") != fence:
		t.reject(t.at(rules.FrontmatterFence, closing, 1, `the closing fence is not exactly "---" in column 1`, "Replace this line with:\n---"))
	case len(t.skill.findings) > before || t.broken:
	case !strings.HasSuffix(doc.Text, "\n") && doc.Body == "":
		t.reject(t.at(rules.FrontmatterFence, closing, len(fence)+1, `the file ends at the closing "---", and the agent needs a line feed after it`,
			"Add a new line at the end of the file."))
	case strings.TrimSpace(doc.header) == "":
		t.reject(t.at(rules.NoFrontmatter, first, 1, "the frontmatter is empty", "Put these between the fences:\n"+t.suggestedFields()))
	default:
		t.reject(t.at(rules.FrontmatterFence, first, len(fence)+1, `white space follows the opening "---"`, "Delete it."))
	}
	return strings.TrimSpace(doc.header) != ""
}

func (t *trial) explainPreamble(opening int) {
	above := "line 1"
	if opening > 2 {
		above = fmt.Sprintf("lines 1 to %d", opening-1)
	}
	fix := fmt.Sprintf(`Delete %s, or move that text below the closing "---".`, above)
	if strings.Trim(strings.Join(strings.SplitN(t.doc.Text, "\n", opening)[:opening-1], ""), " \t") == "" {
		fix = fmt.Sprintf("Delete the blank %s.", above)
	}
	t.reject(t.at(rules.FrontmatterNotFirst, 1, 0,
		fmt.Sprintf("the frontmatter starts on line %d, and the agent looks for it only on line 1", opening), fix))
}

func (t *trial) explainAbsence() {
	if t.agent.keepsBroken {
		return
	}
	message := "the file has no frontmatter, so it has no name and no description"
	if len(bytes.TrimSpace(t.data)) == 0 {
		message = "the file is empty"
	}
	t.drop(t.at(rules.NoFrontmatter, 1, 0, message, "Put these lines at the very top:\n---\n"+t.suggestedFields()+"\n---"))
}

func (t *trial) explainNotMapping(v *header.Value) {
	message, fix := fmt.Sprintf(`the frontmatter is %s, not "key: value" lines`, v.Kind), "Write it as:\n"+t.suggestedFields()
	if mended, slips := t.agent.dialect.Mend(t.header); len(slips) > 0 {
		message, fix = slips[0].Reason, "Write it as:\n"+mended
	} else if v.Kind == header.List {
		fix = `Remove the "- " before each key.`
	}
	t.reject(t.at(rules.InvalidYAML, t.headerLine+max(v.Line, 1)-1, 1, message, fix))
}

func (t *trial) suggestedFields() string {
	return t.suggestedField("name") + "\n" + t.suggestedField("description")
}

func (t *trial) suggestedField(key string) string {
	if key == "name" {
		return "name: " + suggestName(t.skill.folder)
	}
	const most = 200
	opening := t.document().firstParagraph()
	if cut := firstRunes(opening, most); len(cut) < len(opening) {
		opening = strings.TrimSpace(cut[:strings.LastIndexAny(cut, " ")+1])
	}
	return "description: " + header.Quote(cmp.Or(opening, "What it does, and when to use it."))
}
