package header

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// MistakeKind sorts mistakes for agents that forgive some of them.
type MistakeKind uint8

// The kinds of mistake.
const (
	OtherMistake MistakeKind = iota
	UnquotedColon
	LeadingBracketOrSign
)

// Mistake is a common mistake in one entry of a header, with its correction.
type Mistake struct {
	Kind MistakeKind
	// Line and Column count from 1 within the header, in characters.
	Line, Column int
	Reason       string
	// Advice introduces Corrected, the lines to write instead.
	Advice    string
	Corrected []string
	// Corrected replaces Count lines of the header, from its line First.
	First, Count int
}

// Mending tries each entry on its own, so it is kept to headers of ordinary size.
const (
	MaxMendBytes = 64 << 10
	maxMendLines = 2000
)

var (
	keyLine    = startPattern{regexp.MustCompile(`^( *(?:- +)?)([\pL\pN_.$-]+|"[^"]*"|'[^']*') *:(?: +|$)`)}
	itemLine   = startPattern{regexp.MustCompile(`^( *)- +`)}
	gluedKey   = regexp.MustCompile(`^([A-Za-z][\w-]*) *(：|:| =) *([^/].*)$`)
	blockStart = regexp.MustCompile(`^[|>][-+0-9]{0,2} *(#.*)?$`)
	lowerKey   = regexp.MustCompile(`^ +([a-z][\w-]*):( |$)`)
)

// startPattern matches the start of a line. The rest is its last group, which spares it a walk over a long value.
type startPattern struct{ *regexp.Regexp }

func (p startPattern) groups(line string) []string {
	if match := p.FindStringSubmatch(line); match != nil {
		return append(match, line[len(match[0]):])
	}
	return nil
}

// Mend finds the mistakes in a header that does not parse, and returns the header with them corrected.
func (d Dialect) Mend(text string) (mended string, mistakes []Mistake) {
	if len(text) > MaxMendBytes || strings.Count(text, "\n") > maxMendLines {
		return text, nil
	}
	m := mender{Dialect: d, whole: text, lines: strings.Split(strings.ReplaceAll(text+"\n", "\r\n", "\n"), "\n")}
	m.lines = m.lines[:len(m.lines)-1]
	m.resolveConflicts()
	conflicts := len(m.mistakes)
	for at := 0; at < len(m.lines); {
		at = m.entry(at)
	}
	// Any other correction was made to one side alone, and to follow it would lose the other.
	if conflicts > 0 {
		m.mistakes = m.mistakes[:conflicts]
	}
	return strings.Join(m.out, "\n"), m.mistakes
}

type mender struct {
	Dialect
	whole      string
	lines, out []string
	mistakes   []Mistake
}

// resolveConflicts keeps the first side of each merge conflict. What it takes out stays as blank lines.
func (m *mender) resolveConflicts() {
	inside, kept := false, true
	for at, line := range m.lines {
		switch {
		case strings.HasPrefix(line, "<<<<<<<"):
			inside = true
			m.mistakes = append(m.mistakes,
				Mistake{Line: at + 1, Column: 1, Reason: "a merge conflict was left unresolved",
					Advice: "Keep one side, and delete the other with the <<<<<<<, ======= and >>>>>>> lines."})
		case inside && (strings.HasPrefix(line, "=======") || strings.HasPrefix(line, "|||||||")):
			kept = false
		case inside && strings.HasPrefix(line, ">>>>>>>"):
			inside, kept = false, true
		case kept:
			continue
		}
		m.lines[at] = ""
	}
}

// entry mends the entry that starts at a line, and returns the line after it.
func (m *mender) entry(at int) int {
	m.mendLine(at)
	line := m.lines[at]
	value := ""
	if match := keyLine.groups(line); match != nil {
		value = match[3]
	} else if match := itemLine.groups(line); match != nil {
		value = match[2]
	}
	lead := line[:len(line)-len(value)]
	if value == "" && !m.textFollows(at) || strings.HasPrefix(value, "#") {
		m.out = append(m.out, line)
		return at + 1
	}
	end := m.endOfValue(at, value)
	unit := slices.Clone(m.lines[at:end])
	if !m.parses(unit) {
		mistake := explainValue(lead, value, unit)
		mistake.Line += at + 1
		mistake.First, mistake.Count = at+1, len(unit)
		if m.parses(mistake.Corrected) {
			// Some agents repair an entry by quoting it, so the mended text keeps the quotes whatever we advise.
			quoted := mistake.Corrected
			m.reconsider(&mistake, at, lead, value, unit)
			m.mistakes, unit = append(m.mistakes, mistake), quoted
		}
	}
	m.out = append(m.out, unit...)
	return end
}

// mendLine corrects the mistakes that keep a line from being read as an entry at all.
func (m *mender) mendLine(at int) {
	line := m.lines[at]
	correct := func(offset int, reason, advice, corrected string) {
		m.mistakes = append(m.mistakes, Mistake{Line: at + 1, Column: utf8.RuneCountInString(line[:offset]) + 1,
			Reason: reason, Advice: advice, Corrected: []string{corrected}, First: at + 1, Count: 1})
		line = corrected
	}
	if i := strings.IndexFunc(line, isControl); i >= 0 && !m.Controls {
		r, _ := utf8.DecodeRuneInString(line[i:])
		correct(i, fmt.Sprintf("YAML allows no control character, and U+%04X stands here", r), "Remove it:",
			strings.Join(strings.FieldsFunc(line, isControl), ""))
	}
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	if i := strings.IndexByte(line, '\t'); i >= 0 && (i < len(indent) || !m.parses([]string{line})) {
		correct(i, "a tab stands where YAML needs spaces", "Use spaces:",
			strings.ReplaceAll(indent, "\t", "  ")+strings.ReplaceAll(line[len(indent):], "\t", " "))
	}
	if !keyLine.MatchString(line) && gluedKey.MatchString(line) {
		match := gluedKey.FindStringSubmatch(line)
		correct(len(match[1]), `a key needs an ASCII colon and a space after it`, "Write:", match[1]+": "+match[3])
	}
	if at > 0 && m.isIndentedByMistake(line, m.lines[at-1]) {
		indent := strings.Repeat(" ", len(keyLine.groups(m.lines[at-1])[1]))
		correct(0, "this key is indented, so it runs on from the value above", "Align it with the key above:",
			indent+strings.TrimLeft(line, " "))
	}
	m.lines[at] = line
}

// isIndentedByMistake recognises a key that stands further in than the whole entry on the line above.
func (m *mender) isIndentedByMistake(line, above string) bool {
	key := lowerKey.FindStringSubmatch(line)
	if key == nil {
		return false
	}
	entry := keyLine.groups(above)
	if entry == nil || indentOf(line) <= len(entry[1]) || entry[3] == "" ||
		strings.ContainsAny(entry[3][:1], "|>{[&#") {
		return false
	}
	return IsSkillKey(key[1]) || m.parses([]string{above})
}

// textFollows reports whether a bare "key:" has text below it, and not a mapping or list.
func (m *mender) textFollows(at int) bool {
	if at+1 == len(m.lines) || !keyLine.MatchString(m.lines[at]) {
		return false
	}
	next := strings.ReplaceAll(m.lines[at+1], "\t", " ")
	return !isEntry(next) && !isBlankOrComment(next) && !itemLine.MatchString(next) && strings.TrimSpace(next) != "-"
}

func isEntry(line string) bool { return keyLine.MatchString(line) || gluedKey.MatchString(line) }

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// endOfValue takes in the lines that the author meant as part of a value.
func (m *mender) endOfValue(at int, value string) int {
	indent, end := indentOf(m.lines[at]), at+1
	if match := keyLine.groups(m.lines[at]); match != nil {
		indent = len(match[1])
	}
	if end < len(m.lines) && m.isIndentedByMistake(m.lines[end], m.lines[at]) {
		return end
	}
	for next := end; next < len(m.lines); next++ {
		line := strings.ReplaceAll(m.lines[next], "\t", " ")
		if isBlankOrComment(line) {
			continue
		}
		if indentOf(line) <= indent &&
			(isEntry(line) || itemLine.MatchString(line) && (indent > 0 || value == "" || m.lines[at][0] == '-')) {
			break
		}
		end = next + 1
	}
	return end
}

func (m *mender) parses(unit []string) bool {
	_, err := m.Parse(strings.Join(unit, "\n"))
	if err == nil {
		return true
	}
	// An alias is fine when another entry defines its anchor.
	anchor, isAlias := strings.CutPrefix(err.Reason, "unknown anchor '")
	return isAlias && strings.Contains(m.whole, "&"+strings.TrimSuffix(anchor, "' referenced"))
}
