package loader

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

// spec is the reference library, skills-ref. A skill that fails its validation is dropped.
func spec() family {
	return family{"spec", []string{"0.1.1"}, func(version) Agent {
		return Agent{
			Listing: Listing{
				Entry: []string{"<skill>", "<name>", "{name}", "</name>", "<description>", "{description}", "</description>",
					"<location>", "{path}", "</location>", "</skill>"},
				Template: "<available_skills>\n{skills_list}\n</available_skills>", Fixed: true, EscapeHTML: true,
				WhenEmpty: "<available_skills>\n</available_skills>", HasWhenEmpty: true, Separator: "\n\n",
			},
			search: search{depth: 1, ownFile: ownFileAlone, fileNames: []string{skillFile, "skill.md"},
				compare: codePointOrder, paths: resolved},
			reading: reading{isSpace: isPythonSpace, fence: specFence, dialect: header.StrictYAML(),
				keys: specKeys(), values: specValues},
			label: deepagentsLabel, keepsAll: true,
		}
	}}
}

// specFence ends at the next three hyphens, wherever they stand.
func specFence(data []byte) (start, end int, ok bool) {
	rest, opens := bytes.CutPrefix(data, []byte(fence))
	length := bytes.Index(rest, []byte(fence))
	return len(fence), len(fence) + length, opens && length >= 0
}

func specValues(t *trial) {
	for _, field := range t.fields.Fields {
		if key := field.Key.Text; !slices.Contains(t.agent.keys, key) {
			t.drop(t.atKey(rules.UnknownKey, key, "the specification has no key "+quoted(key), "Remove it, or move it under metadata."))
		}
	}
	for _, key := range []string{"name", "description", "compatibility"} {
		limit := map[string]int{"description": maxDescription, "compatibility": maxCompatibility}[key]
		switch v := t.fields.Get(key); {
		case v == nil:
		case v.Kind != header.String:
			t.drop(t.atKey(rules.NotText, key, fmt.Sprintf("%s is %s, not text", key, v.Kind), "Write it as one quoted string."))
		case limit > 0 && utf8.RuneCountInString(v.Text) > limit:
			t.drop(t.atKey(rules.Truncated, key, fmt.Sprintf("%s has %d characters, and the limit is %d",
				key, utf8.RuneCountInString(v.Text), limit), "Shorten it."))
		}
	}
	t.skill.Name, t.skill.Description = t.required("name"), t.required("description")
	t.optionalValues()
	name := norm.NFKC.String(t.skill.Name)
	if name == "" {
		return
	}
	allowed := func(r rune) bool { return (unicode.IsLetter(r) || unicode.IsNumber(r)) && unicode.ToLower(r) == r }
	if fault := nameFault(name, allowed); fault != "" {
		t.drop(t.nameFormat(fault))
	}
	if name != norm.NFKC.String(t.skill.folder) {
		t.drop(t.nameMismatch(t.skill.Name))
	}
}
