package loader

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

// The steps from which each agent's values function is made.

func (t *trial) trim(text string) string { return strings.TrimFunc(text, t.agent.isSpace) }

// lineOf is the file's line for a key, or the header's first.
func (t *trial) lineOf(key string) int {
	if field := t.fields.Field(key); field != nil && field.Key.Line > 0 {
		return t.headerLine + field.Key.Line - 1
	}
	return max(t.headerLine, 1)
}

func (t *trial) atKey(rule rules.Rule, key, message, fix string) Finding {
	if t.full(rule) {
		return Finding{Rule: rule}
	}
	return t.at(rule, t.lineOf(key), 0, message, fix)
}

// written is the rest of a key's line, as typed.
func (t *trial) written(key string) string {
	_, value, _ := strings.Cut(string(t.line(t.lineOf(key))), ":")
	return strings.TrimSpace(value)
}

// text is a value as the agent's language prints it.
func (t *trial) text(key string) string {
	v := t.fields.Get(key)
	if v == nil || v.Kind == header.Null && t.printer.Language != header.Python {
		return ""
	}
	text := t.trim(t.printer.Print(v))
	if v.Kind != header.String && t.lint && (v.Kind >= header.List || text != t.written(key)) {
		t.warn(t.atKey(rules.NotText, key, fmt.Sprintf("YAML reads %s as %s, so the agent gets %s", key, v.Kind, quoted(text)), t.textFix(key, v)))
	}
	return text
}

func (t *trial) textFix(key string, v *header.Value) string {
	switch written := t.written(key); {
	case written != "" && len(written) < maxDescription && (v.Kind < header.List || strings.ContainsAny(written[len(written)-1:], "]}")):
		return "Quote it:\n" + key + ": " + header.Quote(written)
	case v.Kind == header.Null:
		return "Give it a value, or delete the line."
	}
	return "Write it as one quoted string."
}

func (t *trial) required(key string) string {
	text := t.text(key)
	switch similar := t.similarKey(key); {
	case text != "":
	case t.fields.Get(key) != nil:
		t.drop(t.atKey(rules.MissingField, key, key+" is blank", "Give it a value:\n"+t.suggestedField(key)))
	case similar != nil:
		t.drop(t.atKey(rules.MissingField, similar.Key.Text, fmt.Sprintf("there is no %q: the agent does not take %s for it", key, quoted(similar.Key.Text)),
			fmt.Sprintf("Change the key to %q.", key)))
	default:
		t.drop(finding(rules.MissingField, t.skill.Path, max(t.headerLine-1, 1), fmt.Sprintf("the frontmatter has no %q", key),
			"Add this line below the opening fence:\n"+t.suggestedField(key)))
	}
	return text
}

// similarKey finds an entry that the author seems to have meant as key.
func (t *trial) similarKey(key string) *header.Field {
	if t.fields == nil {
		return nil
	}
	for i, field := range t.fields.Fields {
		if field.Key.Text == key || misspells(field.Key.Text, key) {
			return &t.fields.Fields[i]
		}
	}
	return nil
}

func (t *trial) cut(key, text string, limit int) string {
	kept := firstRunes(text, limit)
	if t.agent.utf16 {
		kept = firstUnits(text, limit)
	}
	if kept != text {
		n := length(text, t.agent.utf16)
		t.warn(t.atKey(rules.Truncated, key, fmt.Sprintf("%s has %d characters and the agent keeps %d, so it loses %s", key, n, limit,
			quoted(text[len(firstRunes(text, length(kept, false))):])), fmt.Sprintf("Shorten it by %d characters.", n-limit)))
	}
	return kept
}

// commonValues reads what both deepagents packages read alike.
func (t *trial) commonValues() {
	t.skill.Name = t.required("name")
	t.skill.Description = t.cut("description", t.required("description"), maxDescription)
	t.optionalValues()
	t.skill.Compatibility = t.cut("compatibility", t.skill.Compatibility, maxCompatibility)
	t.module()
}

func (t *trial) optionalValues() {
	t.skill.License, t.skill.Compatibility, t.skill.Metadata = t.text("license"), t.text("compatibility"), t.metadata()
}

func (t *trial) metadata() map[string]string {
	v := t.fields.Get("metadata")
	if v == nil || v.Kind == header.Null || v.Kind == header.String && v.Text == "" {
		return nil
	}
	if v.Kind != header.Map {
		t.warn(t.atKey(rules.NotText, "metadata", fmt.Sprintf("metadata is %s and not a mapping, so the agent ignores it", v.Kind),
			`Write indented "key: value" lines below it.`))
		return nil
	}
	metadata := make(map[string]string, len(v.Fields))
	for _, field := range v.Fields {
		metadata[t.printer.Print(field.Key)] = t.printer.Print(field.Value)
	}
	return metadata
}

func (t *trial) ignoredTools(v *header.Value, what string) {
	if v.Kind == header.List && len(v.Items) == 0 {
		return
	}
	t.warn(t.at(rules.NotText, t.headerLine+v.Line-1, 0, fmt.Sprintf("%s is %s, which this release ignores", what, v.Kind),
		"Write the tools as one string, with spaces between them."))
}

// splitTools records the tools that a string was split into.
func (t *trial) splitTools(names []string, listsWork bool) {
	t.skill.AllowedTools = names
	var meant []string
	depth, first := 0, -1
	const mostChecked = 500
	for i, name := range names[:min(len(names), mostChecked)] {
		if depth > 0 {
			meant[len(meant)-1] += " " + name
		} else {
			meant = append(meant, name)
		}
		if depth += strings.Count(name, "(") - strings.Count(name, ")"); depth > 0 && first < 0 && i+1 < len(names) {
			first = i
		}
	}
	if first < 0 {
		return
	}
	fix := "This release cannot keep a space inside a tool: remove it."
	if listsWork {
		for i, name := range meant {
			meant[i] = header.Quote(strings.TrimSuffix(name, ","))
		}
		fix = "Write a list:\nallowed-tools: [" + strings.Join(meant, ", ") + "]"
	}
	t.warn(t.atKey(rules.ToolsSplit, "allowed-tools",
		fmt.Sprintf("the agent splits one tool into %s and %s", quoted(names[first]), quoted(names[first+1])), fix))
}

var moduleExtensions = []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".jsx", ".tsx"}

func (t *trial) module() {
	v := t.fields.Get("module")
	if v == nil || v.Kind == header.Null || v.Kind == header.String && t.trim(v.Text) == "" {
		return
	}
	t.skill.Module = strings.TrimPrefix(t.trim(v.Text), "./")
	switch module := t.skill.Module; {
	case v.Kind != header.String:
		t.rejectModule("is not text")
	case strings.HasPrefix(module, "/"):
		t.rejectModule("is an absolute path")
	case slices.Contains(strings.Split(module, "/"), ".."):
		t.rejectModule("climbs out of the skill's folder")
	case !slices.Contains(moduleExtensions, path.Ext(module)):
		t.rejectModule("does not end in one of " + strings.Join(moduleExtensions, " "))
	}
}

func (t *trial) rejectModule(reason string) {
	t.skill.Module = ""
	t.warn(t.atKey(rules.ModulePath, "module", "module "+reason+", so it is ignored", "Name a file inside the skill's folder, such as:\nmodule: index.ts"))
}
