package openclaw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/rules"
)

// machine is what a skill's conditions are held against.
type machine struct {
	// system is as Node names it.
	system                  string
	hasProgram, hasVariable func(name string) bool
	// dotEnv is the file in which the user can set a variable for the agent.
	dotEnv string
}

// originFile is where "openclaw skills install" notes the key by which the settings know a skill.
const originFile = ".openclaw/source-origin.json"

// applyConditions hides a skill that the settings switch off, or that lacks something which it requires.
func (o openclaw) applyConditions(own role, r *judge.Reading) {
	block := conditionsOf(r)
	key := block.Get("skillKey").Text()
	if key == "" && r.Found.SideFile != nil {
		origin, _ := jsonfile.Strict.Parse(r.Found.SideFile) // a damaged one names no key
		key = trim(origin.Get("slug").Text())
	}
	key = cmp.Or(key, r.Name)
	r.Restrict(o.config.switchedOff(r.Name, key, own.scope == bundled && own.shownAs == ""))
	if o.machine == nil || block == nil {
		return
	}
	message, fix := o.unmet(block, key)
	if message != "" {
		r.Restrict(fault.Restriction{
			Outcome: fault.Hidden, Line: r.LineOf("metadata"), Message: message, Fix: fix,
			// Most of the agent's own skills wait for a program, and that is nothing to report.
			ByDefault: own.scope == bundled,
		})
	}
}

// conditionsOf is metadata.openclaw, or the same under the agent's earlier name.
func conditionsOf(r *judge.Reading) jsonfile.Object {
	if r.Fields.Get("metadata") == nil {
		return nil
	}
	metadata, err := jsonfile.JSON5.Parse([]byte(value(r, "metadata")))
	if err != nil && r.Fields.Get("metadata").Get("openclaw") != nil {
		r.Record(fault.Alters, fault.Objection{
			Rule: rules.NotText, Key: "metadata",
			Message: "the agent reads the line of metadata as JSON5, which it is not, so it " +
				"ignores the skill's conditions",
			Fix: "Put each text in quotes, or start the value on the next line.",
		})
	}
	for _, name := range []string{"openclaw", "clawdbot"} {
		if block := metadata.Get(name); block.Kind() >= jsonfile.List {
			return block.Object()
		}
	}
	return nil
}

// texts reads a list, or one text with commas.
func texts(value jsonfile.Value) (all []string) {
	all = strings.Split(value.Text(), ",")
	for _, item := range value.Items() {
		all = append(all, item.Scalar())
	}
	for i := range all {
		all[i] = trim(all[i])
	}
	return slices.DeleteFunc(all, func(text string) bool { return text == "" })
}

// unmet names every requirement that fails, so that the fix is the whole of what it takes. It is "" if none does.
func (o openclaw) unmet(block jsonfile.Object, key string) (message, fix string) {
	m := o.machine
	if systems := texts(block.Get("os")); len(systems) > 0 && !slices.Contains(systems, m.system) {
		return fmt.Sprintf("its metadata has the os %s, and this is %s", inWords(systems), m.system),
			"Add " + chars.Quoted(m.system) + " to that list if the skill works here."
	}
	if block.Get("always").IsTrue() {
		return "", ""
	}
	requires, entry := block.Get("requires").Object(), o.config.entries[key]
	var lacks, fixes []string
	add := func(missing []string, noun, fix string) {
		if len(missing) > 1 {
			noun += "s"
		}
		if len(missing) > 0 {
			lacks, fixes = append(lacks, "the "+noun+" "+inWords(missing)), append(fixes, fix)
		}
	}
	programs := slices.DeleteFunc(texts(requires.Get("bins")), m.hasProgram)
	add(programs, "program", "Install "+inWords(programs)+" in a folder on the agent's PATH.")
	if choices := texts(requires.Get("anyBins")); len(choices) > 0 && !slices.ContainsFunc(choices, m.hasProgram) {
		either := chars.Brief(strings.Join(choices, " or "))
		add([]string{either}, "program", "Install "+either+" in a folder on the agent's PATH.")
	}
	variables := slices.DeleteFunc(texts(requires.Get("env")), func(name string) bool {
		return m.hasVariable(name) || slices.Contains(entry.variables, name) ||
			entry.hasKey && block.Get("primaryEnv").Text() == name
	})
	add(variables, "variable", "Give "+inWords(variables)+" a value, for example in "+m.dotEnv+".")
	settings := slices.DeleteFunc(texts(requires.Get("config")), o.config.isSet)
	add(settings, "setting", "Set "+inWords(settings)+" in "+o.config.path+".")
	if lacks == nil {
		return "", ""
	}
	return "its metadata requires what is missing here: " + strings.Join(lacks, "; "), strings.Join(fixes, " ")
}

func inWords(names []string) string { return chars.Brief(strings.Join(names, ", ")) }

// switchedOff is the restriction of a skill that the settings keep out, by its key or by its name.
func (c config) switchedOff(name, key string, isBundled bool) fault.Restriction {
	has := func(list agent.Setting[[]string], word string) bool { return slices.Contains(list.Value, word) }
	switch off := c.entries[key].off; {
	case off.Path != "":
		return off.Hides("skills.entries has "+chars.Quoted(key)+" with enabled: false", "Delete that line.")
	case isBundled && len(c.allowBundled.Value) > 0 && !has(c.allowBundled, key) && !has(c.allowBundled, name):
		return c.allowBundled.Hides("skills.allowBundled does not have it", "Add "+chars.Quoted(name)+" to that list.")
	case c.allowed.Path != "" && !has(c.allowed, name):
		return c.allowed.Hides("the agent's list of skills does not have it",
			"Add "+chars.Quoted(name)+" to that list.")
	}
	return fault.Restriction{}
}
