package loader

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/header"
)

// The limits that the specification sets and deepagents applies.
const (
	maxNameLength    = 64
	maxDescription   = 1024
	maxCompatibility = 500
	maxFileLength    = 10 << 20
)

func specKeys() []string {
	return []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
}

func deepagents() family {
	return family{"deepagents", []string{"0.4.12", "0.5.3", "0.6.2", "0.7.8", "0.7.32"}, describeDeepagents}
}

func describeDeepagents(v version) Agent {
	agent := Agent{
		Package: Package{"pypi", "deepagents"},
		BackendCall: func(root string, virtual bool) string {
			return fmt.Sprintf("FilesystemBackend(root_dir=%q, virtual_mode=%s)", root, capitalize(strconv.FormatBool(virtual)))
		},
		Listing: Listing{Entry: deepagentsEntry(v), Warnings: v.from("0.5.5"), Separator: "\n\n"},
		search: search{depth: 1, fileNames: []string{skillFile}, compare: codePointOrder,
			refusesFileLinks: true, opensAnything: true},
		reading: reading{maxLength: maxFileLength, isSpace: isPythonSpace, fence: spacedFence(isPythonSpace),
			dialect: header.PyYAML(), raises: true, keys: append(specKeys(), "module"),
			values: func(t *trial) { deepagentsValues(t, v) }},
		label:      deepagentsLabel,
		loadErrors: loadErrors{python: true, reportsMissing: v.from("0.6.8"), raisesOnLinks: !v.from("0.5.5")},
	}
	if !v.from("0.5.4") {
		agent.label = func(s Source) string { return capitalize(lastOf(segments(s.Path))) }
	}
	return agent
}

func deepagentsEntry(v version) []string {
	const read = "  -> Read `{path}` for full instructions"
	switch {
	case !v.from("0.3.7"):
		return []string{"- **{name}**: {description}", read}
	case !v.from("0.4.0"):
		return []string{"- **{name}**: {description}", "  -> Allowed tools: {tools}", read}
	}
	return []string{"- **{name}**: {description}{annotations}", "  -> Allowed tools: {tools}", read}
}

func deepagentsValues(t *trial, v version) {
	t.commonValues()
	tools := t.fields.Get("allowed-tools")
	switch {
	case tools == nil || tools.Kind == header.Null:
	case tools.Kind == header.List && v.from("0.7.0"):
		for _, item := range tools.Items {
			if item.Kind != header.String {
				t.ignoredTools(item, "this tool")
			} else if name := t.trim(item.Text); name != "" {
				t.skill.AllowedTools = append(t.skill.AllowedTools, name)
			}
		}
	case tools.Kind != header.String:
		t.ignoredTools(tools, "allowed-tools")
	case v.from("0.7.0"):
		t.splitTools(strings.FieldsFunc(tools.Text, func(r rune) bool { return r == ',' || isPythonSpace(r) }), true)
	case v.from("0.4.0"):
		var names []string
		for name := range strings.FieldsFuncSeq(tools.Text, isPythonSpace) {
			if name = strings.Trim(name, ","); name != "" {
				names = append(names, name)
			}
		}
		t.splitTools(names, false)
	case tools.Text != "":
		t.splitTools(strings.Split(tools.Text, " "), false)
	}
}

func deepagentsLabel(s Source) string {
	parts := segments(s.Path)
	leaf := lastOf(parts)
	switch {
	case s.Label != "":
		return s.Label
	case leaf == "":
		return "Unnamed"
	case strings.EqualFold(leaf, "built_in_skills"):
		return "Built-in"
	case strings.EqualFold(leaf, "skills"):
		if above := strings.TrimLeft(lastOf(parts[:len(parts)-1]), "."); above != "" {
			return title(strings.NewReplacer("_", " ", "-", " ").Replace(above))
		}
	}
	return capitalize(leaf)
}
