package hermes

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/rules"
)

// unmet is the restriction of a condition in the skill's own file.
func unmet(line int, message, fix string) fault.Restriction {
	return fault.Restriction{Outcome: fault.Hidden, Line: line, Message: message, Fix: fix}
}

// failOnScalar is for a value that the agent loops over, and cannot. It catches the error only in an external folder.
func failOnScalar(own role, r *judge.Reading, key string, line int, value *header.Value) {
	effect, outcome := fault.Crashes, "Hermes fails before its first request"
	if own.isExternal {
		effect, outcome = fault.Drops, "Hermes skips the skill"
	}
	r.Record(effect, fault.Objection{
		Rule: rules.NotText, Line: line, Fix: "Make it a list, or delete the line.",
		Message: fmt.Sprintf("%s is %s and not a list, so %s", key, value.Kind, outcome),
	})
}

// words reads a list, or one value, in lower case.
func words(r *judge.Reading, key string) (all []string) {
	value := r.Fields.Get(key)
	if !isTrue(value) {
		return nil
	}
	items := value.Items
	if value.Kind != header.List {
		items = []*header.Value{value}
	}
	for _, item := range items {
		all = append(all, trim(strings.ToLower(r.Print(item))))
	}
	return all
}

func (h hermes) wrongPlatform(own role, r *judge.Reading) fault.Restriction {
	if value := r.Fields.Get("platforms"); isTrue(value) && value.Kind < header.Binary {
		failOnScalar(own, r, "platforms", r.LineOf("platforms"), value)
	}
	// A word counts if it starts Python's name for the system, or is the usual one.
	system := cmp.Or(h.system, runtime.GOOS)
	usual, inPython := strings.Replace(system, "darwin", "macos", 1), strings.Replace(system, "windows", "win32", 1)
	platforms := words(r, "platforms")
	fits := func(word string) bool { return word == usual || strings.HasPrefix(inPython, word) }
	if platforms == nil || slices.ContainsFunc(platforms, fits) {
		return fault.Restriction{}
	}
	fix := "Add " + usual + " to that list if the skill works here."
	if r.Fields.Get("platforms").Kind != header.List {
		fix = "If the skill works here, write a list, in a header that is valid YAML:\nplatforms: [" + usual + "]"
	}
	return unmet(r.LineOf("platforms"),
		fmt.Sprintf("platforms has %s, and this is %s", chars.Quoted(strings.Join(platforms, ", ")), usual), fix)
}

// knownEnvironments are those that it may be outside. Any other word lets the skill through: also kanban, since every
// chat has a board.
var knownEnvironments = []string{"docker", "s6"}

func (h hermes) wrongEnvironment(r *judge.Reading) fault.Restriction {
	wanted := words(r, "environments")
	fits := func(word string) bool {
		return word != "" && (!slices.Contains(knownEnvironments, word) || slices.Contains(h.environments, word))
	}
	if wanted == nil || slices.ContainsFunc(wanted, fits) {
		return fault.Restriction{}
	}
	return unmet(r.LineOf("environments"),
		"environments has "+chars.Quoted(strings.Join(wanted, ", "))+", and Hermes runs in none of those here",
		"Delete that key to list the skill everywhere.")
}

var toolConditions = []struct {
	key                     string
	isOfToolset, isRequired bool
}{
	{"fallback_for_toolsets", true, false}, {"fallback_for_tools", false, false},
	{"requires_toolsets", true, true}, {"requires_tools", false, true},
}

// unmetCondition goes through what metadata.hermes says of tools.
func (t tools) unmetCondition(own role, r *judge.Reading) fault.Restriction {
	if r.Restriction.KeepsBack() { // the agent does not get this far
		return fault.Restriction{}
	}
	conditions := r.Fields.Get("metadata").Get("hermes")
	for _, condition := range toolConditions {
		field := conditions.Field(condition.key)
		if field == nil {
			continue
		}
		line, key := r.FileLine(field.Key.Line), "metadata.hermes."+condition.key
		if field.Value.Kind < header.Binary {
			failOnScalar(own, r, key, line, field.Value)
			break
		}
		if field.Value.Kind == header.String && field.Value.Text != "" && condition.isRequired {
			return unmet(line, key+" is text, and Hermes takes each of its letters for a name",
				"Write a list:\n"+condition.key+": ["+chars.Brief(field.Value.Text)+"]")
		}
		for _, item := range field.Value.Items {
			state, name := t.stateOf(item.Text, condition.isOfToolset), chars.Quoted(item.Text)
			if !state.isCertain {
				r.Unread = "which of its tools have the keys and programs that they need"
			}
			switch {
			case condition.isRequired && !state.isOn:
				return unmet(line, key+" has "+name+", which "+state.why, state.fix+"take it out of that list.")
			case !condition.isRequired && state.isOn:
				return unmet(line, key+" has "+name+", so the skill is listed only while Hermes lacks that",
					"Take it out of that list to have both.")
			}
		}
	}
	return fault.Restriction{}
}
