package loader

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

// trial gives an agent's verdict on one file. Where a step fails, it records
// the cause and carries on with what the tolerant reader recovers, so that the
// author learns every cause at once.
type trial struct {
	agent *Agent
	skill *Skill
	// data is a reused buffer: nothing may keep a part of it.
	data []byte
	lint bool

	doc        *Document
	header     string
	headerLine int
	fields     *header.Value
	printer    header.Printer
	// broken is set when an agent that keeps such files cannot read the frontmatter.
	broken bool
}

// maxRecovered is how much of a file is searched for what its author meant.
const maxRecovered = 1 << 20

const maxToolsBytes = 1 << 20

var byteOrderMark = []byte("\ufeff")

func judge(agent *Agent, skill *Skill, data []byte, lint bool) {
	t := trial{agent: agent, skill: skill, data: data, lint: lint, printer: header.Printer{Language: agent.dialect.Language}}
	if lint {
		skill.SHA256 = sha256.Sum256(data)
	}
	t.checkLength()
	t.checkEncoding()
	found := t.findHeader() && t.parseHeader()
	if agent.keepsBroken && (t.broken || !found) {
		t.fields, found = header.Pairs(), true
	}
	if found {
		agent.values(&t)
		t.checkExpansion()
		skill.nameLine = t.lineOf("name")
	}
	if skill.fate == Dropped {
		t.recoverFields()
	}
	if lint && found {
		t.lintValues()
	}
	if lint {
		t.lintText()
	}
	// Values are parts of the header, which is worth keeping only while it is small.
	if len(t.header) > 4<<10 {
		skill.Name, skill.Description = strings.Clone(skill.Name), strings.Clone(skill.Description)
	}
}

func (t *trial) document() *Document {
	if t.doc == nil {
		t.doc = new(Read(t.data[:min(len(t.data), maxRecovered)]))
	}
	return t.doc
}

// warn records a finding that does not change the verdict.
func (t *trial) warn(f Finding) {
	if t.lint && !t.has(f.Rule, f.Line) {
		t.skill.findings = append(t.skill.findings, f)
	}
}

func (t *trial) has(rule rules.Rule, line int) bool {
	return t.full(rule) || slices.ContainsFunc(t.skill.findings, func(f Finding) bool { return f.Rule == rule && f.Line == line })
}

// full reports whether a rule has said enough about this file. Placing a finding takes a pass over it.
func (t *trial) full(rule rules.Rule) bool {
	const mostOfOneRule = 20
	count := 0
	for _, f := range t.skill.findings {
		if f.Rule == rule {
			count++
		}
	}
	return count >= mostOfOneRule
}

func (t *trial) drop(f Finding) {
	t.skill.fate, f.Severity = Dropped, rules.Error
	if f.Rule == rules.MissingField || !t.has(f.Rule, f.Line) {
		t.skill.findings = append(t.skill.findings, f)
	}
}

// reject records frontmatter that the agent cannot read.
func (t *trial) reject(f Finding) {
	if !t.agent.keepsBroken {
		t.drop(f)
		return
	}
	t.broken = true
	f.Message += ", so the skill loads without its metadata"
	t.warn(f)
}

// at makes a finding that shows a line of the file.
func (t *trial) at(rule rules.Rule, line, column int, message, fix string) Finding {
	f := finding(rule, t.skill.Path, line, message, fix)
	if f.Column = column; !t.full(rule) {
		f.Excerpt, f.Caret = excerpt(t.line(line), column)
	}
	return f
}

func (t *trial) line(number int) []byte {
	for line := range bytes.Lines(t.data) {
		if number--; number == 0 {
			return bytes.TrimRight(line, "\r\n")
		}
	}
	return nil
}

// excerpt cuts a long line down to the part around a column.
func excerpt(line []byte, column int) (text string, caret int) {
	const before, width = 60, 120
	if column > width-20 {
		for range column - before {
			_, size := utf8.DecodeRune(line)
			line = line[size:]
		}
		text, column = "…", before+1
	}
	kept := firstRunes(string(line[:min(len(line), 4*width)]), width)
	if len(kept) < len(line) {
		kept += "…"
	}
	return text + kept, column
}

// position is the line and column of an offset in the file.
func (t *trial) position(offset int) (line, column int) {
	before := t.data[:offset]
	return bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
}

func (t *trial) checkLength() {
	limit := t.agent.maxLength
	if limit == 0 || len(t.data) <= limit {
		return
	}
	n := 0
	for _, b := range t.data {
		if b >= 0xf0 && t.agent.utf16 {
			n += 2
		} else if utf8.RuneStart(b) {
			n++
		}
	}
	if n > limit {
		t.drop(finding(rules.TooLarge, t.skill.Path, 0, fmt.Sprintf("the file has %d characters, and the agent's limit is %d", n, limit), rules.TooLarge.Remedy()))
	}
}

func (t *trial) checkEncoding() {
	const resave = "Save the file as UTF-8."
	if bytes.HasPrefix(t.data, []byte{0xff, 0xfe}) || bytes.HasPrefix(t.data, []byte{0xfe, 0xff}) {
		t.reject(finding(rules.Encoding, t.skill.Path, 1, "the file is UTF-16, and the agent reads only UTF-8", resave))
		t.data = []byte(t.document().Text)
		return
	}
	if rest, marked := bytes.CutPrefix(t.data, byteOrderMark); marked {
		if t.data = rest; !t.agent.stripsBOM {
			t.reject(finding(rules.BOM, t.skill.Path, 1, `an invisible byte order mark (U+FEFF) stands before the opening "---"`,
				`Save the file as "UTF-8", not "UTF-8 with BOM".`))
		}
	}
	if utf8.Valid(t.data) {
		return
	}
	offset := 0
	for r, size := utf8.DecodeRune(t.data); r != utf8.RuneError || size != 1; r, size = utf8.DecodeRune(t.data[offset:]) {
		offset += size
	}
	line, column := t.position(offset)
	message := fmt.Sprintf("the byte 0x%02X is not UTF-8", t.data[offset])
	t.data = []byte(replaceInvalid(t.data))
	if f := t.at(rules.Encoding, line, column, message, resave); t.agent.replacesInvalid {
		f.Severity, f.Message = rules.Warning, message+", so the agent reads it as U+FFFD"
		t.warn(f)
	} else {
		t.drop(f)
	}
}

// findHeader locates the frontmatter, by the agent's rule or else by the tolerant one.
func (t *trial) findHeader() bool {
	if start, end, ok := t.agent.fence(t.data); ok {
		t.header = string(t.data[start:end])
		t.headerLine, _ = t.position(start)
		return true
	}
	return t.explainFence()
}

func (t *trial) parseHeader() bool {
	fields, err := t.agent.dialect.Parse(t.header)
	if err != nil && err.Failure != header.Invalid && (t.agent.rescue == nil || err.Failure == header.TooComplex) {
		t.explainFailure(err)
		return false
	}
	if t.agent.rescue != nil && (err != nil || fields.Kind != header.Map) {
		fields, err = t.agent.rescue(t.header), nil
	}
	if err != nil {
		if fields = t.mendHeader(err); fields == nil {
			return false
		}
	}
	switch {
	case fields.Kind == header.Null && !t.agent.keepsBroken:
		fields = header.Pairs()
	case fields.Kind == header.Null:
		return false
	case fields.Kind != header.Map:
		t.explainNotMapping(fields)
		return false
	}
	// Each tool costs far more than its two bytes of text.
	if tools := fields.Get("allowed-tools"); tools != nil && len(tools.Text) > maxToolsBytes {
		t.explainFailure(&header.Error{Failure: header.TooComplex, Reason: fmt.Sprintf("allowed-tools is longer than %d MB", maxToolsBytes>>20),
			Fix: "List only the tools that the skill needs."})
		return false
	}
	t.fields = fields
	return true
}

// mendHeader explains invalid YAML, and returns what the author meant where that is clear.
func (t *trial) mendHeader(err *header.Error) *header.Value {
	if runsIntoProse(strings.ReplaceAll(t.header, "\r\n", "\n")) && t.document().closing == "" && t.explainFence() {
		var fields *header.Value
		if fields, err = t.agent.dialect.Parse(t.header); err == nil {
			return fields
		}
	}
	mended, slips := t.agent.dialect.Mend(t.header)
	fields, still := t.agent.dialect.Parse(mended)
	unexplained := len(slips) == 0
	slips = slices.DeleteFunc(slips, func(s header.Slip) bool { return slices.Contains(t.agent.forgives, s.Kind) })
	for _, slip := range slips {
		t.reject(t.at(rules.InvalidYAML, t.headerLine+slip.Line-1, slip.Column, slip.Reason,
			strings.Join(append([]string{slip.Advice}, slip.Corrected...), "\n")))
	}
	// A correction may bring on a parser's trouble with CRLF, so that is said now.
	if still == nil && len(slips) > 0 && strings.HasSuffix(t.header, "\r") {
		if _, next := t.agent.dialect.Parse(mended + "\r"); next != nil {
			t.reject(finding(rules.InvalidYAML, t.skill.Path, 0, "once that is mended, "+next.Reason, next.Fix))
		}
	}
	if unexplained || still != nil && len(slips) == 0 {
		line := t.headerLine + min(max(err.Line, 1)-1, strings.Count(t.header, "\n"))
		t.reject(t.at(rules.InvalidYAML, line, len(t.line(line))-len(bytes.TrimLeft(t.line(line), " "))+1, "the frontmatter is not valid YAML: "+brief(err.Reason),
			cmp.Or(err.Fix, `Write each field as "key: value", align the keys of one level, and quote values with punctuation.`)))
	}
	return fields
}

func (t *trial) explainFailure(err *header.Error) {
	f := t.at(rules.InvalidYAML, t.headerLine+max(err.Line, 1)-1, 0, err.Reason, cmp.Or(err.Fix, "Correct the value, or quote it."))
	switch {
	case err.Failure == header.TooComplex:
		f.Rule, f.Message = rules.TooLarge, err.Reason+", which is past skillscope's limit, so the agent's verdict is unknown"
		t.skill.unjudged = true
	case t.agent.raises && t.skill.fate != Dropped:
		f.Rule, f.Message = rules.CrashesAgent, err.Reason+"; the agent does not catch this error, and stops"
	}
	t.drop(f)
}

func (t *trial) checkExpansion() {
	if t.printer.Overflowed() {
		t.explainFailure(&header.Error{Failure: header.Raises, Fix: "Write the value out, without aliases.",
			Reason: fmt.Sprintf("YAML lists or aliases expand to more than %d MB of text", header.MaxPrinted>>20)})
	}
}

// recoverFields names a dropped file as its author meant to, so that it can be listed and matched with other copies.
func (t *trial) recoverFields() {
	skill := t.skill
	meant := func(key, current string) string {
		if field := t.similarKey(key); current == "" && field != nil && field.Value.Kind == header.String {
			return t.trim(field.Value.Text)
		}
		if current == "" && t.fields == nil {
			if value := geminiLines(firstRunes(t.header, 64<<10)).Get(key); value != nil {
				return strings.Trim(value.Text, `"'`)
			}
		}
		return current
	}
	skill.Name = cmp.Or(meant("name", skill.Name), skill.folder)
	if skill.Description = firstRunes(meant("description", skill.Description), maxDescription); skill.Description == "" && t.lint {
		skill.Description = firstRunes(t.document().firstParagraph(), maxDescription)
	}
}
