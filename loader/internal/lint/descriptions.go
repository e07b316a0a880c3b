package lint

import (
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/rules"
)

var placeholder = regexp.MustCompile(`(?i)^\W*(` +
	`(todo|tbd|fixme|xxx|wip|placeholder|none|n/a|description|(a |the |my )?(skill|test) ?(description)?|待补充|描述)\W*$|` +
	`(todo|tbd|fixme)\s*[:：]|(todo|tbd)\W+(add|write|describe|fill|complete|replace)\b.{0,` +
	`30}\b(description|explanation|this)\b|` +
	`replace (this )?with (a |an |the |your )?(\w+ )?description|lorem ipsum|` +
	`((an?|one|brief|short|clear|complete|detailed|concise|one-line|and)[ ,]+)*(description|` +
	`explanation) of what (this|the|your) skill|` +
	`(describe |explain )?what (it|this skill|the skill|your skill) does,? and when|` +
	`(your |skill |add |enter |insert |write |a |the )*description (goes )?here|` +
	`no description( provided| available)?\W*$)|` +
	`^(\{\{.*\}\}|<[^<>]*description[^<>]*>|\$\{.*\})$`)

// mayBePlaceholder is a quick test that rules out most descriptions before the slow pattern runs.
func mayBePlaceholder(description string) bool {
	const short, opening = 40, 80
	if len(description) < short || strings.IndexByte("{<$[", description[0]) >= 0 {
		return true
	}
	start := strings.ToLower(description[:min(len(description), opening)])
	for _, sign := range []string{"todo", "tbd", "fixme", "description", "explanation", "lorem", "does and",
		"does, and"} {
		if strings.Contains(start, sign) {
			return true
		}
	}
	return false
}

// IsPlaceholder recognises the text that templates of a skill come with.
func IsPlaceholder(description string) bool {
	return description != "" && mayBePlaceholder(description) && placeholder.MatchString(chars.First(description, 300))
}

func placeholderDescription(f *File) {
	if f.Fields.Get("description") != nil && IsPlaceholder(f.Description) &&
		!f.said(rules.NotText, f.LineOf("description")) {
		f.report(note{key: "description", message: "the description is a template's text, so the model cannot tell " +
			"when to use the skill"})
	}
}

// emptyWords say nothing of what a skill is for.
var emptyWords = strings.Fields(`a an and any anything as assist assistant assistance be can common do does
	everything for general generic handle handler handles help helper helpers helpful helps in is it me misc
	miscellaneous my needed of on or our related request requests skill some stuff task tasks that the thing things
	this to tool tools use used useful user utilities utility utils various when with work works you your
	code data documents files process processes processing 助手 工具`)

// isVague is true of a description that has only such words, or only a word or two of the skill's name.
func isVague(name, description string) bool {
	const longestVague = 120
	if len(description) > longestVague {
		return false
	}
	isBetweenWords := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(description), isBetweenWords)
	ofName := strings.FieldsFunc(strings.ToLower(name), isBetweenWords)
	return !slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains(emptyWords, word) && (len(words) > len(ofName)+1 || !slices.Contains(ofName, word))
	})
}

func vagueDescription(f *File) {
	if f.Description != "" && !f.isCommand() && !f.Restriction.KeepsBack() && isVague(f.Name, f.Description) &&
		!IsPlaceholder(f.Description) {
		f.report(note{key: "description",
			message: "the description says too little for the model to tell when to use it"})
	}
}

var gistSeed = maphash.MakeSeed()

// Gist is the same for descriptions that differ only by case, spacing and punctuation. It is 0 for one with no word.
func Gist(description string) uint64 {
	var buffer [1024]byte
	kept := buffer[:0]
	for _, r := range description {
		switch {
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9', r == '#', r == '+':
			kept = append(kept, byte(r))
		case r >= 'A' && r <= 'Z':
			kept = append(kept, byte(r)|0x20)
		case r >= utf8.RuneSelf && !unicode.IsPunct(r) && !unicode.IsSpace(r):
			kept = utf8.AppendRune(kept, unicode.ToLower(r))
		}
	}
	if len(kept) == 0 {
		return 0
	}
	return maphash.Bytes(gistSeed, kept)
}

// SameDescription reports, at the last of them, listed skills that have one description.
func SameDescription(copies []Copy, isCut bool) {
	const mostNamed, mostRelated = 5, 50
	last, others := copies[len(copies)-1], copies[:len(copies)-1]
	var names []string
	for _, other := range others[:min(len(others), mostNamed)] {
		names = append(names, chars.Quoted(other.Name))
	}
	named, listed := strings.Join(names, ", "), "the same description"
	if len(others) > mostNamed {
		named += fmt.Sprintf(" and %d more", len(others)-mostNamed)
	}
	if isCut {
		listed += ", once it is cut"
	}
	d := New(rules.SameDescription, last.Path, last.NameLine,
		fmt.Sprintf("%s and %s are listed with %s, so only their names tell them apart", chars.Quoted(last.Name), named,
			listed),
		rules.SameDescription.Remedy())
	d.Subject = fmt.Sprint(len(copies))
	for _, other := range others[:min(len(others), mostRelated)] {
		d.Related = append(d.Related, Related{Path: other.Path, Line: other.NameLine, Message: "the same description"})
	}
	*last.Found = append(*last.Found, d)
}
