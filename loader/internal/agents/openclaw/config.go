package openclaw

import (
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// config is what is kept of openclaw.json. That file holds secrets, so of most values only their presence is kept.
type config struct {
	path    string
	entries map[string]entry
	// allowed is the agent's list of skills. Its Path is "" if there is none.
	allowBundled, allowed agent.Setting[[]string]
	// truths says of each key, by its dotted path, whether its value counts as set.
	truths map[string]bool
}

// entry is the settings of one skill.
type entry struct {
	off       agent.Place
	variables []string
	hasKey    bool
}

func readConfig(file *agent.File, own profile) config {
	skills := file.Get("skills").Object()
	c := config{path: file.Path, entries: map[string]entry{}, truths: map[string]bool{}}
	for _, member := range skills.Get("entries").Object() {
		e := entry{variables: namesWithText(member.Get("env").Object()), hasKey: isTruthy(member.Get("apiKey"))}
		if enabled := member.Get("enabled"); enabled.IsFalse() {
			e.off = file.At(enabled)
		}
		c.entries[member.Key] = e
	}
	c.allowBundled.Value, c.allowBundled.Place = texts(skills.Get("allowBundled")), file.At(skills.Get("allowBundled"))
	if list := own.get("skills"); list.Kind() == jsonfile.List {
		c.allowed.Value, c.allowed.Place = texts(list), file.At(list)
	}
	c.noteTruths("", file.Object, 0)
	return c
}

func namesWithText(object jsonfile.Object) (names []string) {
	for _, member := range object {
		if trim(member.Text()) != "" {
			names = append(names, member.Key)
		}
	}
	return names
}

func isTruthy(value jsonfile.Value) bool {
	return value.IsTrue() || value.Number() != 0 || trim(value.Text()) != "" || value.Kind() >= jsonfile.List
}

func (c config) noteTruths(prefix string, object jsonfile.Object, depth int) {
	const maxDepth = 8
	for _, member := range object {
		c.truths[prefix+member.Key] = isTruthy(member.Value)
		if depth < maxDepth {
			c.noteTruths(prefix+member.Key+".", member.Object(), depth+1)
		}
	}
}

// isSet is true of two keys about the browser unless they are switched off.
func (c config) isSet(path string) bool {
	isOn, isThere := c.truths[path]
	return isOn || !isThere && (path == "browser.enabled" || path == "browser.evaluateEnabled")
}

// shapes are the keys about skills, each with its kind. The agent refuses any other, in the objects that have some
// here. A * stands for every name.
var shapes = map[string]jsonfile.Kind{
	"skills": jsonfile.Map, "skills.allowBundled": jsonfile.List, "skills.install": jsonfile.Map,
	"skills.workshop": jsonfile.Map,

	"skills.load": jsonfile.Map, "skills.load.extraDirs": jsonfile.List, "skills.load.watch": jsonfile.Bool,
	"skills.load.allowSymlinkTargets": jsonfile.List,

	"skills.limits": jsonfile.Map, "skills.limits.maxCandidatesPerRoot": jsonfile.Number,
	"skills.limits.maxSkillsLoadedPerSource": jsonfile.Number, "skills.limits.maxSkillsInPrompt": jsonfile.Number,
	"skills.limits.maxSkillsPromptChars": jsonfile.Number, "skills.limits.maxSkillFileBytes": jsonfile.Number,

	"skills.entries": jsonfile.Map, "skills.entries.*": jsonfile.Map, "skills.entries.*.enabled": jsonfile.Bool,
	"skills.entries.*.env": jsonfile.Map, "skills.entries.*.config": jsonfile.Map,
	"skills.entries.*.apiKey": jsonfile.Absent, // text, or an object that says where the key is
}

var closedObjects = []string{"skills", "skills.load", "skills.limits", "skills.entries", "skills.entries.*"}

// validate refuses the file at the first key about skills that the agent would, and reports whether all is well.
func validate(file *agent.File, shape, name string, value jsonfile.Value) bool {
	kind, isKnown := shapes[shape]
	if !isKnown {
		file.Refuse(value.Line, name, chars.Brief(name)+" is no key that OpenClaw knows",
			"Correct the key, or delete it.")
		return false
	}
	if kind != jsonfile.Absent && !file.Expect(chars.Brief(name), value, kind) {
		return false
	}
	if !slices.Contains(closedObjects, shape) {
		return true
	}
	return !slices.ContainsFunc(value.Object(), func(member jsonfile.Member) bool {
		key := member.Key
		if strings.HasSuffix(shape, ".entries") {
			key = "*"
		}
		return !validate(file, shape+"."+key, name+"."+member.Key, member.Value)
	})
}
