package loader

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

// lintValues looks for frontmatter that loads, but not as its author meant.
func (t *trial) lintValues() {
	t.lintName()
	t.lintKeys()
	for _, shown := range []struct{ key, text string }{{"name", t.skill.Name}, {"description", t.skill.Description},
		{"license", t.skill.License}, {"compatibility", t.skill.Compatibility}, {"allowed-tools", strings.Join(t.skill.AllowedTools, " ")}} {
		if t.fields.Get(shown.key) != nil {
			t.lintComment(shown.key)
			t.lintEscapes(shown.key, shown.text)
			t.lintForgery(shown.key, shown.text)
		}
	}
	if strings.Contains(strings.TrimSpace(t.skill.Description), "\n") {
		t.warn(finding(rules.MultiLineDescription, t.skill.Path, t.lineOf("description"), "the description keeps its line breaks in the prompt",
			`Start it with ">-" and leave no blank line inside.`))
	}
}

func (t *trial) lintName() {
	declared := t.fields.Get("name")
	if declared == nil || declared.Kind >= header.List || t.trim(declared.Text) == "" {
		return
	}
	if fault := nameFault(t.skill.Name, isNameLetter); fault != "" {
		t.warn(t.nameFormat(fault))
	}
	if name := t.trim(declared.Text); name != t.skill.folder && t.skill.folder != "" {
		t.warn(t.nameMismatch(name))
	}
}

func isNameLetter(r rune) bool { return unicode.IsLower(r) || unicode.IsDigit(r) }

func nameFault(name string, allowed func(rune) bool) string {
	switch at := strings.IndexFunc(name, func(r rune) bool { return r != '-' && !allowed(r) }); {
	case at >= 0:
		r, _ := utf8.DecodeRuneInString(name[at:])
		return fmt.Sprintf("has %q, which is not a lower-case letter, digit or hyphen", r)
	case utf8.RuneCountInString(name) > maxNameLength:
		return fmt.Sprintf("is longer than %d characters", maxNameLength)
	case strings.HasPrefix(name, "-") || strings.HasSuffix(name, "-") || strings.Contains(name, "--"):
		return "has a hyphen at an end, or two in a row"
	}
	return ""
}

func (t *trial) nameFormat(fault string) Finding {
	fix := "Write:\nname: " + t.skill.folder
	if t.skill.folder == "" || nameFault(t.skill.folder, isNameLetter) != "" {
		fix = "Choose a name that keeps to this, for the folder as well. For example:\nname: " + suggestName(t.skill.Name)
	}
	return t.atKey(rules.NameFormat, "name", "the name "+quoted(t.skill.Name)+" "+fault, fix)
}

func (t *trial) nameMismatch(name string) Finding {
	fix := "Rename the folder to " + quoted(suggestName(name)) + "."
	if nameFault(t.skill.folder, isNameLetter) == "" {
		fix = "Rename the folder, or write:\nname: " + t.skill.folder
	}
	return t.atKey(rules.NameMismatch, "name", fmt.Sprintf("the name %s differs from the folder %s", quoted(name), quoted(t.skill.folder)), fix)
}

func suggestName(text string) string {
	words := strings.FieldsFunc(strings.ToLower(firstRunes(text, maxNameLength)), func(r rune) bool { return !isNameLetter(r) })
	if len(words) == 0 {
		return "my-skill"
	}
	return strings.Join(words, "-")
}

func (t *trial) lintKeys() {
	const mostChecked = 1000
	var unknown []string
	for _, field := range t.fields.Fields[:min(len(t.fields.Fields), mostChecked)] {
		key := field.Key.Text
		if field.Replaced > 0 {
			earlier := t.headerLine + field.Replaced - 1
			t.warn(t.atKey(rules.DuplicateKey, key, fmt.Sprintf("%s is also set on line %d, and only this last value counts", quoted(key), earlier),
				"Delete the one that you do not mean."))
		}
		if slices.Contains(t.agent.keys, key) {
			continue
		}
		at := slices.IndexFunc(t.agent.keys, func(known string) bool { return misspells(key, known) && t.fields.Get(known) == nil })
		if at < 0 {
			unknown = append(unknown, key)
		} else if !t.has(rules.MissingField, t.lineOf(key)) && !t.has(rules.MisspeltKey, t.lineOf(key)) {
			t.warn(t.atKey(rules.MisspeltKey, key, fmt.Sprintf("the agent ignores %s; it reads %q", quoted(key), t.agent.keys[at]),
				fmt.Sprintf("Change the key to %q.", t.agent.keys[at])))
		}
	}
	if len(unknown) > 0 {
		t.warn(finding(rules.UnknownKey, t.skill.Path, t.lineOf(unknown[0]), "this agent does not read "+brief(strings.Join(unknown, ", ")),
			rules.UnknownKey.Remedy()))
	}
}

// misspells allows for case and separators, and in a long key for a slip of the finger.
func misspells(key, known string) bool {
	const shortestWithTypos = 7
	if len(key) > len(known)+2 || len(key) < len(known)-2 || key == known {
		return false
	}
	bare := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r == '-' || r == '_' || r == ' ' {
				return -1
			}
			return unicode.ToLower(r)
		}, text)
	}
	key, known = bare(key), bare(known)
	return key == known || len(known) >= shortestWithTypos && key != "" && key[0] == known[0] && editDistance(key, known) == 1
}

// lintComment tells text that " #" cut off from a comment that was meant: that has a space after the sign.
func (t *trial) lintComment(key string) {
	v := t.fields.Get(key)
	if !v.Plain && v.Kind != header.Null || !strings.Contains(t.header, " #") {
		return
	}
	whole := t.written(key)
	for line := t.lineOf(key) + 1; !strings.Contains(" "+whole, " #") && len(whole) < maxDescription; line++ {
		next := string(t.line(line))
		if !strings.HasPrefix(next, " ") || strings.HasPrefix(strings.TrimSpace(next), "#") {
			return
		}
		whole = strings.TrimSpace(whole + " " + strings.TrimSpace(next))
	}
	kept, lost, cut := strings.Cut(" "+whole, " #")
	kept = strings.TrimPrefix(kept, " ")
	midSentence := key == "description" && strings.TrimRight(kept, " .!?。") == kept && strings.ContainsAny(lost[max(len(lost)-1, 0):], ".!?")
	if cut && lost != "" && (lost[0] != ' ' || midSentence) && len(whole) < 4*maxDescription {
		t.warn(t.atKey(rules.CommentCut, key, fmt.Sprintf(`" #" starts a YAML comment, so %s loses %s`, key, quoted("#"+lost)),
			"Quote the value:\n"+key+": "+header.Quote(whole)))
	}
}

var (
	forgedLine = regexp.MustCompile("(?m)\\n\\s*(- \\*\\*[^*\\s]+\\*\\*:|#{1,6} \\S|(->|→) (Read `|Allowed tools:)|\\*\\*[^*\\n]*Skills[^*\\n]*\\*\\*)")
	forgedTag  = regexp.MustCompile(`(?i)</?\s*(skill_load_warnings|available_skills)\s*>|</(skill|description|name|location)>`)
)

func (t *trial) lintForgery(key, text string) {
	forged := ""
	if strings.Contains(text, "\n") {
		forged = forgedLine.FindString(text)
	}
	if forged == "" && strings.Contains(text, "<") {
		forged = forgedTag.FindString(text)
	}
	if forged != "" {
		t.warn(t.atKey(rules.ForgedStructure, key,
			fmt.Sprintf("%s holds %s, which the model may take for a part of the prompt itself", key, quoted(strings.TrimSpace(forged))),
			rules.ForgedStructure.Remedy()))
	}
}
