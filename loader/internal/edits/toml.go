package edits

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// No library at hand edits TOML in place, so these work on whole tables, and CheckTOML then proves that nothing else
// has changed.

// Table is an entry of an array of tables, with one key that says what it is about, and the key "enabled".
type Table struct {
	Key, Value string
	Enabled    bool
}

func (t Table) String() string {
	return fmt.Sprintf("%s = %s, enabled = %t", t.Key, Quote(t.Value), t.Enabled)
}

// AppendTables adds entries to the array of tables with a name, at the end of the file.
func (f *File) AppendTables(name string, tables []Table) {
	var added strings.Builder
	for _, t := range tables {
		fmt.Fprintf(&added, "\n\n[[%s]]\n%s = %s\nenabled = %t", name, t.Key, Quote(t.Value), t.Enabled)
		f.note("+", []string{"[[" + name + "]]"}, " "+t.String(), t.Value)
	}
	f.appendText(added.String())
}

// appendText takes text that starts with two line feeds, and has none at its end.
func (f *File) appendText(text string) {
	if text == "" {
		return
	}
	if f.After == "" {
		f.After, text = "\n", text[len("\n\n"):]
	}
	body := strings.TrimSuffix(f.After, f.newline())
	f.After = body + strings.ReplaceAll(text, "\n", f.newline()) + f.After[len(body):]
}

// RemoveTables takes out the entries that have just those two keys.
func (f *File) RemoveTables(name string, isGone func(Table) bool) {
	entry := regexp.MustCompile(`(?m)(?:\A|\r?\n\r?\n|\r?\n)\[\[` + regexp.QuoteMeta(name) +
		`\]\]\r?\n(\w+) = ("[^\n]*")\r?\nenabled = (true|false)`)
	endsTable := regexp.MustCompile(`\A(?:\r?\n(?:[ \t]*(?:#.*)?\r?\n)*(?:[ \t]*\[|[ \t]*(?:#.*)?\z)|\z)`)
	var kept strings.Builder
	text, from := f.After, 0
	for _, at := range entry.FindAllStringSubmatchIndex(text, -1) {
		t := Table{Key: text[at[2]:at[3]], Enabled: text[at[6]:at[7]] == "true"}
		if json.Unmarshal([]byte(text[at[4]:at[5]]), &t.Value) == nil && isGone(t) &&
			endsTable.MatchString(text[at[1]:]) {
			kept.WriteString(text[from:at[0]])
			from = at[1]
			f.note("-", []string{"[[" + name + "]]"}, " "+t.String(), t.Value)
		}
	}
	f.After = kept.String() + text[from:]
	if from > 0 && kept.Len() == 0 && text[0] == '[' {
		f.After = strings.TrimLeft(f.After, "\r\n")
	}
}

// SetEnabled sets that key in the table parent."name".
func (f *File) SetEnabled(parent, name string, enabled bool) {
	quoted, value := regexp.QuoteMeta(name), strconv.FormatBool(enabled)
	header := regexp.MustCompile(`(?m)^[ \t]*\[[ \t]*` + parent + `\.(?:"` + quoted + `"|'` + quoted +
		`')[ \t]*\][^\r\n]*`)
	keys := []string{parent, Quote(name), "enabled"}
	at := header.FindStringIndex(f.After)
	if at == nil {
		f.appendText("\n\n[" + parent + "." + Quote(name) + "]\nenabled = " + value)
		f.note("+", keys, " = "+value, name)
		return
	}
	head, rest := f.After[:at[1]], f.After[at[1]:]
	switch found := enabledKey.FindStringSubmatchIndex(rest); {
	case found == nil && enabled, found != nil && rest[found[2]:found[3]] == value:
		return
	case found == nil:
		f.After = head + f.newline() + "enabled = false" + rest
	default:
		f.After = head + rest[:found[2]] + value + rest[found[3]:]
		f.note("-", keys, " = "+rest[found[2]:found[3]], name)
	}
	f.note("+", keys, " = "+value, name)
}

var enabledKey = regexp.MustCompile(`\A\r?\n(?:[ \t]*(?:[^\[ \t\n].*)?\n)*?[ \t]*enabled[ \t]*=[ \t]*(true|false)`)

// CheckTOML refuses a file that was damaged, and a change that has reached beyond the top-level keys that it is about.
func (f *File) CheckTOML(keys ...string) {
	rest := func(text string) (map[string]any, error) {
		tables := map[string]any{}
		err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &tables)
		for _, key := range keys {
			delete(tables, key)
		}
		return tables, err
	}
	before, err := rest(f.Before)
	if err != nil {
		f.Err = errors.New("it is not valid TOML")
		return
	}
	if after, err := rest(f.After); err != nil || !reflect.DeepEqual(before, after) {
		f.Err = errors.New("it has these settings in an inline form, which only you can change safely")
	}
}
