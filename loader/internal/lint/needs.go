package lint

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/rules"
)

// Need is a place where instructions send the model to another skill.
type Need struct {
	// Name is the skill's name or folder, and Written the words that name it.
	Name, Written string
	Line          int
	// IsPath is true where the model is to read the file, which it can even if the skill is not listed.
	IsPath bool
	// IsSure is true where the words can mean only a skill. Others count only if a skill has that name, since /build
	// may be a folder and $build a variable.
	IsSure bool
}

var (
	skillPath = regexp.MustCompile("`((?:\\.\\./|(?:[^`\\s]*/)?skills/)([a-z0-9][\\w-]*)/SKILL\\.md)`")
	// callingWords may stand before a skill's name, with or without "the" and "skill" between.
	callingWords = []string{"use", "invoke", "call", "load", "run", "follow", "with", "via"}
	skillCall    = regexp.MustCompile("(?i)\\b(?:" + strings.Join(callingWords, "|") + ")\\s+" +
		"(?:the\\s+)?(skill\\s+)?[`*]*" +
		"((?-i:[/$][a-z][a-z0-9-]*[a-z0-9](?::[a-z0-9-]+)?))(?:[`*]*( skill\\b)|[`*\\s,;)]|\\.(?:\\s|$)|$)")
	// placeholderName is one that a guide to writing skills makes up.
	placeholderName = regexp.MustCompile(`^(my|your|some|other|new|example|skill)(-|$)|(^|-)(name|foo|bar|x+)$`)
	// isOptional are signs that a line does not depend on the skill, or is advice to pass on to a person.
	isOptional = []string{
		"e.g", "example", "such as", " if ", "optional", "available", "installed", " not ", "n't", "never", "instead",
		"user", "suggest", "recommend", " can ", " may ", "→",
	}
)

// Needs finds them in a skill's instructions, outside blocks of code.
func (f *File) Needs() (needs []Need) {
	const most, longestLine = 50, 2000
	data := f.Content.Data
	if !mayCallSkill(data) && !bytes.Contains(data, []byte("/SKILL.md`")) {
		return nil
	}
	number, isCode := 0, false
	add := func(need Need, line []byte) {
		around := " " + strings.ToLower(strings.Replace(string(line), need.Written, "", 1))
		isKnown := slices.ContainsFunc(needs, func(other Need) bool { return other.Name == need.Name })
		if !isKnown && len(needs) < most && !placeholderName.MatchString(need.Name) &&
			!slices.ContainsFunc(isOptional, func(sign string) bool { return strings.Contains(around, sign) }) {
			need.Line = number
			needs = append(needs, need)
		}
	}
	for line := range bytes.Lines(data) {
		number++
		if bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("```")) {
			isCode = !isCode
		}
		if isCode || len(line) > longestLine {
			continue
		}
		if bytes.Contains(line, []byte("/SKILL.md`")) {
			for _, match := range skillPath.FindAllSubmatch(line, most) {
				written := string(match[1])
				isThere := f.Found.Beside == nil || strings.HasPrefix(written, "../") &&
					f.Found.Beside.Has(path.Clean(written))
				if !isThere && !isOfAnother(bytes.ReplaceAll(line, match[0], nil)) {
					add(Need{Name: string(match[2]), Written: written, IsPath: true, IsSure: true}, line)
				}
			}
		}
		if mayCallSkill(line) {
			for _, match := range skillCall.FindAllSubmatch(line, most) {
				written := string(match[2])
				// No variable, and hardly any top folder, has a hyphen in its name. A /plugin:name may be a workflow.
				isSure := match[1] != nil || match[3] != nil || strings.Contains(written, "-") &&
					!strings.Contains(written, ":")
				add(Need{Name: written[1:], Written: written, IsSure: isSure}, line)
			}
		}
	}
	return needs
}

// mayCallSkill is a quick test for a calling word before one that starts with / or $, so that the pattern runs on few
// lines.
func mayCallSkill(text []byte) bool {
	for _, sign := range []byte("/$") {
		for at := 0; at < len(text); at++ {
			next := bytes.IndexByte(text[at:], sign)
			if next < 0 {
				break
			}
			at += next
			if at > 0 && at+1 < len(text) && strings.IndexByte(" `*", text[at-1]) >= 0 && 'a' <= text[at+1] &&
				text[at+1] <= 'z' && endsInCallingWord(text[:at]) {
				return true
			}
		}
	}
	return false
}

func endsInCallingWord(text []byte) bool {
	cut := func(word string) (isCut bool) {
		text = bytes.TrimRight(text, " \t\r\f")
		start := len(text) - len(word)
		if start < 0 || !strings.EqualFold(string(text[start:]), word) {
			return false
		}
		text = text[:start]
		return true
	}
	text = bytes.TrimRight(text, "`*")
	cut("skill")
	cut("the")
	return slices.ContainsFunc(callingWords, cut)
}

// NeedsSkill reports a need that is not met. The state completes "the skill …".
func NeedsSkill(c Copy, need Need, state, fix string) {
	d := New(rules.NeedsSkill, c.Path, need.Line,
		fmt.Sprintf("the instructions send the model to %s, but the skill %s %s", chars.Quoted(need.Written),
			chars.Quoted(need.Name), state), fix)
	d.Subject = need.Name
	*c.Found = append(*c.Found, d)
}

// LostSkill says why a skill of the repository's own plugin is not there once that is installed. The link has the
// warning.
func LostSkill(file, link string) Diagnostic {
	d := New(rules.LostOnInstall, file, 0,
		fmt.Sprintf("it is reached through the link %s, which is lost when the plugin is installed",
			chars.Quoted(path.Base(link))), rules.LostOnInstall.Remedy())
	d.Severity = rules.Note
	return d
}
