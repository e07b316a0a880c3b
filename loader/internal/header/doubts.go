package header

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// innerKey is a word with a colon, in the middle of a line.
var innerKey = regexp.MustCompile(`[ ,;]+([a-z][\w-]*): `)

// reconsider replaces the advice to quote an entry where no author would accept it, because the quotes would take in
// another field or a list. The new advice rests on a guess, so it is no edit. At is the entry's first line, from 0.
func (m *mender) reconsider(mistake *Mistake, at int, lead, value string, unit []string) {
	key := strings.Trim(lead, " :")
	advise := func(line, column int, reason, advice string, corrected ...string) {
		mistake.Line, mistake.Column, mistake.Reason = at+1+line, column, reason
		mistake.Advice, mistake.Corrected, mistake.Count = advice, corrected, 0
	}
	if blockStart.MatchString(value) {
		return
	}
	for i, line := range unit[1:] {
		word, rest, _ := strings.Cut(line, " ")
		if IsSkillKey(word) && !strings.Contains("\n"+m.whole, "\n"+word+":") &&
			(word == "description" || len(strings.Fields(rest)) <= 2 && !strings.HasSuffix(rest, ".")) {
			advise(i+1, len(word)+1, "this key has no colon", "Write:", strings.TrimSpace(word+": "+rest))
			return
		}
	}
	if key == "name" && len(unit) > 1 && value != "" && m.parses(unit[:1]) {
		advise(len(unit)-1, 1, "this line is neither a key nor a part of the name",
			`Give it a key, or move it below the closing "---".`)
		return
	}
	if len(unit) > 1 {
		return
	}
	for _, span := range innerKey.FindAllStringSubmatchIndex(value, -1) {
		before, second := value[:span[0]], value[span[2]:span[3]]
		// Prose may well hold "model: " or "license: ".
		isNoProse := key == "name" || strings.ContainsAny(second, "-_") || strings.HasPrefix(before, `"`)
		if lines := []string{lead + before, value[span[2]:]}; IsSkillKey(second) && isNoProse && m.parses(lines[:1]) {
			advise(0, utf8.RuneCountInString(lead+value[:span[2]])+1, "a second key stands on this line",
				"Give "+second+" a line of its own.")
			return
		}
	}
	isOpenList := strings.HasPrefix(value, "[") && !strings.Contains(value, "]") && key != "description"
	if closed := lead + strings.TrimRight(value, " ,") + "]"; isOpenList && m.parses([]string{closed}) {
		advise(0, mistake.Column, "the opening [ is never closed", "Close the list:", closed)
	}
}

// Misaligned returns the first line of a header, from 1, whose key is indented like none of the levels above it; or 0.
func Misaligned(text string) int {
	var levels []int
	for i, line := range strings.Split(text, "\n") {
		if !keyLine.MatchString(line) {
			continue
		}
		indent, isDedented := len(keyLine.groups(line)[1]), false
		for len(levels) > 0 && levels[len(levels)-1] > indent {
			levels, isDedented = levels[:len(levels)-1], true
		}
		if len(levels) > 0 && levels[len(levels)-1] == indent {
			continue
		}
		if isDedented && !itemLine.MatchString(line) {
			return i + 1
		}
		levels = append(levels, indent)
	}
	return 0
}
