package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/spelling"
	"github.com/skillscope/skillscope/loader/rules"
)

func (f *File) checkedFields() []header.Field {
	const most = 1000
	return f.Fields.Fields[:min(len(f.Fields.Fields), most)]
}

func duplicateKeys(f *File) {
	for _, field := range f.checkedFields() {
		if field.Replaced == 0 {
			continue
		}
		key, earlier := field.Key.Text, f.FileLine(field.Replaced)
		f.report(note{
			key: key,
			message: fmt.Sprintf("%s is also set on line %d, and only this last value counts", chars.Quoted(key),
				earlier),
			fix:     "Delete the one that you do not mean.",
			related: []Related{{Path: f.Found.Path, Line: earlier, Message: "the value that is lost"}},
		})
	}
}

// meantKey is the absent key, of those that the agent reads, that another one misspells; or "".
func (f *File) meantKey(key string) string {
	for _, known := range f.Keys {
		if spelling.Misspells(key, known) && f.Fields.Get(known) == nil {
			return known
		}
	}
	return ""
}

func misspeltKeys(f *File) {
	for _, field := range f.checkedFields() {
		key := field.Key.Text
		if slices.Contains(f.Keys, key) {
			continue
		}
		meant := f.meantKey(key)
		if meant == "" || f.said(rules.MissingField, f.LineOf(key)) {
			continue
		}
		f.report(note{
			key:     key,
			message: fmt.Sprintf("the agent ignores %s; it reads %q", chars.Quoted(key), meant),
			fix:     fmt.Sprintf("Change the key to %q.", meant),
			edits:   f.renameKey(field.Key, meant),
		})
	}
}

func unknownKeys(f *File) {
	var unknown []string
	for _, field := range f.checkedFields() {
		if key := field.Key.Text; !slices.Contains(f.Keys, key) && f.meantKey(key) == "" {
			unknown = append(unknown, key)
		}
	}
	if len(unknown) > 0 {
		f.report(note{
			line: f.LineOf(unknown[0]), bare: true,
			message: "this agent does not read " + chars.Brief(strings.Join(unknown, ", ")),
		})
	}
}

func switchedOff(f *File) {
	r := cmp.Or(f.Restriction, f.Refusal)
	if r != nil && !f.Dropped() && r.IsSwitch() {
		f.report(note{path: r.Path, line: r.Line, bare: r.Placeless, message: r.Message, fix: r.Fix})
	}
}
