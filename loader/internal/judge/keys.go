package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

// UserOnly is the key that keeps a skill for the user to invoke.
const UserOnly = "disable-model-invocation"

// Drop rejects the skill for a cause that is the agent's own.
func (r *Reading) Drop(rule rules.Rule, key, message, fix string) {
	r.Record(fault.Drops, fault.Objection{Rule: rule, Key: key, Message: message, Fix: fix})
}

// RequireKind drops a skill whose key has a value of another kind, and reports whether all is well.
func (r *Reading) RequireKind(key string, kinds ...header.Kind) bool {
	value := r.Fields.Get(key)
	if value == nil || slices.Contains(kinds, value.Kind) {
		return true
	}
	if kinds[0] == header.String {
		r.Record(fault.Drops, fault.TextRequired{Key: key})
	} else {
		r.Drop(rules.NotText, key, fmt.Sprintf("%s is %s, and the agent requires %s", key, value.Kind, kinds[0]),
			fmt.Sprintf("Make it %s, or delete the line.", kinds[0]))
	}
	return false
}

// Restrict applies a restriction, and ignores an empty one. A later restriction replaces an earlier one, unless the
// earlier one hides the skill.
func (r *Reading) Restrict(restriction fault.Restriction) {
	if restriction.Outcome != "" && (r.Restriction == nil || r.Restriction.Outcome != fault.Hidden) {
		r.Restriction = &restriction
	}
}

// KeepForUser hides a skill because of its UserOnly key.
func (r *Reading) KeepForUser() {
	r.Restrict(fault.Restriction{
		Outcome: fault.Hidden, Line: r.LineOf(UserOnly), IsForUser: true,
		Message: UserOnly + " is true, so only the user can invoke it",
		Fix:     "Delete that line if the model should choose the skill.",
	})
}

// AwaitFiles holds a skill back until the agent works on a file that a key's patterns match.
func (r *Reading) AwaitFiles(key string, patterns []string) {
	r.Restrict(fault.Restriction{
		Outcome: fault.Later, Line: r.LineOf(key), Patterns: strings.Join(patterns, "\n"),
		Message: fmt.Sprintf("%s keeps it out until the agent works on a file that matches %s",
			key, chars.Brief(strings.Join(patterns, ", "))),
		Fix: "That is what the key is for. To list it from the start, delete it.",
	})
}

// List reads a key as a list of texts, or as one text with commas. The separators count only outside brackets.
func (r *Reading) List(key, separators string) (items []string) {
	value := r.Fields.Get(key)
	if value == nil {
		return nil
	}
	for _, item := range append(slices.Clip(value.Items), value) {
		if item.Kind == header.String {
			items = append(items, splitOutsideBrackets(item.Text, separators)...)
		}
	}
	return items
}

func splitOutsideBrackets(text, separators string) (parts []string) {
	depth, start := 0, 0
	for i, r := range text + separators[:1] {
		switch {
		case r == '(' || r == '{':
			depth++
		case r == ')' || r == '}':
			depth = max(depth-1, 0)
		case i == len(text) || depth == 0 && strings.ContainsRune(separators, r):
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		}
	}
	return parts
}
