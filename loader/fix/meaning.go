package fix

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/spelling"
)

// meaning is what a file says, however it is written. The checks propose edits freely, and an edit is made only if
// the file has one meaning, and the same one afterwards.
type meaning struct {
	entries []entry
	// body has the words outside the frontmatter.
	body []string
}

// entry is a top-level key of the frontmatter. Its value is written out with its type.
type entry struct{ key, value string }

var (
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}$|>{7}|\|{7})`)
	anyKey         = regexp.MustCompile(`^\s*["']?([\w.-]+)["']? *[:：](\s|$)`)
	nameKey        = regexp.MustCompile(`(?im)(^|\s)["']?name["']? *[:：=]`)
	quotesExample  = regexp.MustCompile("```|~~~|(?i)<(pre|code|script|textarea)\\b|[:：]\\s*$")
)

// keepsMeaning says why an edit must be left to the author, or returns nil. The folder is the skill's.
func keepsMeaning(before, after []byte, folder string) error {
	was, err := meaningOf(before, folder)
	if err != nil {
		return err
	}
	is, err := meaningOf(after, folder)
	if err != nil {
		return err
	}
	if !slices.Equal(was.body, is.body) || len(was.entries) != len(is.entries) {
		return errors.New("it would change which keys the frontmatter has")
	}
	for i, old := range was.entries {
		if key := is.entries[i].key; key != old.key && !slices.Equal(was.spellingsOf(key), []string{old.key}) {
			return fmt.Errorf("it is not certain that %.40s stands for %.40s", old.key, key)
		}
		if is.entries[i].value != old.value {
			return fmt.Errorf("it would change the value of %.40s, or its type", old.key)
		}
	}
	return nil
}

func (m meaning) spellingsOf(key string) (keys []string) {
	for _, e := range m.entries {
		if e.key == key || spelling.Misspells(e.key, key) {
			keys = append(keys, e.key)
		}
	}
	return keys
}

// meaningOf fails for a file that can be read in more than one way.
func meaningOf(file []byte, folder string) (meaning, error) {
	doc := document.Read(file)
	if doc.HeaderLine == 0 || doc.Foreign {
		return meaning{}, errors.New("the file has no YAML frontmatter")
	}
	above, below := around(doc)
	if conflictMarker.MatchString(above + "\n" + doc.Header) {
		return meaning{}, errors.New("the frontmatter has a merge conflict")
	}
	entries, err := entriesOf(doc.Header)
	if err != nil {
		return meaning{}, err
	}
	// The specification has the name equal the folder's, so to add it says nothing new.
	ownName := entry{"name", textValue(folder)}
	if !nameKey.MatchString(doc.Header) && !slices.ContainsFunc(entries, isJumbledName) {
		entries = slices.Insert(entries, 0, ownName)
	}
	if err := checkStart(doc, above, slices.Contains(entries, ownName) && nameKey.MatchString(doc.Header)); err != nil {
		return meaning{}, err
	}
	return meaning{entries, strings.Fields(doc.Body)}, checkEnd(doc, below, entries)
}

func isJumbledName(e entry) bool {
	return string(slices.Sorted(slices.Values([]byte(strings.ToLower(e.key))))) == "aemn"
}

// around returns the text above and below the frontmatter and its fences.
func around(doc document.Document) (above, below string) {
	lines := doc.HeaderLine - 1
	if doc.Opening != "" {
		lines--
	}
	end := 0
	for range lines {
		end += strings.IndexByte(doc.Text[end:], '\n') + 1
	}
	return doc.Body[:end], doc.Body[end:]
}

// checkStart fails where what looks like the frontmatter may be an example, or only its lower part.
func checkStart(doc document.Document, above string, namesItsFolder bool) error {
	example := errors.New("the frontmatter may be an example in the text, and not the skill's own")
	if strings.TrimSpace(above) == "" {
		return nil
	}
	if quotesExample.MatchString(above) || strings.Count(above, "<!--") > strings.Count(above, "-->") ||
		strings.IndexAny(doc.Opening, " \t") == 0 {
		return example
	}
	for line := range strings.Lines(above) {
		if key := keyOf(line); header.IsSkillKey(key) {
			return fmt.Errorf("%s stands above the opening fence, and may belong to the frontmatter", key)
		}
		line = strings.TrimSpace(line)
		if line != "" && strings.IndexAny(line, "#<") != 0 && !namesItsFolder {
			return example
		}
	}
	return nil
}

// checkEnd fails where the frontmatter may have been meant to end on another line.
func checkEnd(doc document.Document, below string, entries []entry) error {
	unclear := errors.New("it is not certain where the frontmatter ends")
	for line := range strings.Lines(below) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if key := keyOf(line); key != "" && key == strings.ToLower(key) {
			return unclear
		}
		break
	}
	if doc.Closing != "" {
		return nil
	}
	if len(entries) == 0 || strings.Contains(doc.Header, "\n\n") {
		return unclear
	}
	last := entries[len(entries)-1].key
	isSetOff := strings.TrimSpace(below) == "" || strings.HasPrefix(below, "\n\n") || strings.HasPrefix(below, "\n#")
	if !isSetOff || last != strings.ToLower(last) && !header.IsSkillKey(strings.ToLower(last)) {
		return unclear
	}
	return nil
}

// keyOf is the key that a line starts with, or "".
func keyOf(line string) string {
	if match := anyKey.FindStringSubmatch(line); match != nil {
		return match[1]
	}
	return ""
}
