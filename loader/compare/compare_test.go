package compare_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt"
)

type files = map[string]string

func skill(name, description string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\n---\nBody.\n"
}

func load(t *testing.T, library files, paths ...string) *loader.Snapshot {
	var sources []loader.Source
	for _, path := range paths {
		sources = append(sources, loader.Source{Path: path})
	}
	return loader.Load(t.Context(), loader.Library{Backend: backend.NewMemory(library), Sources: sources})
}

func list(snapshot *loader.Snapshot) *compare.List {
	everyRule := func(rules.Rule) bool { return true }
	return compare.NewList(snapshot, prompt.Render(snapshot, prompt.Wording{}).Text, everyRule)
}

func brief(changes []compare.Change) string {
	var words []string
	for _, change := range changes {
		words = append(words, string(change.Kind)+" "+change.Name)
	}
	return strings.Join(words, ", ")
}

func TestEachKindOfChange(t *testing.T) {
	before := files{
		"/base/a/SKILL.md": skill("a", "x"),
		"/base/b/SKILL.md": skill("b", "x"),
		"/team/b/SKILL.md": skill("b", "y"),
	}
	for _, c := range []struct{ path, content, lists, snapshots string }{
		{"/base/a/SKILL.md", skill("a", "x"), "", ""},
		{"/base/c/SKILL.md", skill("c", "x"), "added c", "added c"},
		{"/base/a/SKILL.md", "", "removed a", "removed a"},
		{"/base/a/SKILL.md", skill("a", "x: y"), "newly-dropped a", "newly-dropped a, inactive-copy-changed a"},
		{"/team/a/SKILL.md", skill("a", "x"), "winner-changed a", "winner-changed a, inactive-copy-changed a"},
		{"/base/a/SKILL.md", skill("a", "y"), "description-changed a", "description-changed a"},
		{"/base/a/SKILL.md", skill("a", "x\nlicense: MIT"), "fields-changed a", "fields-changed a"},
		{"/base/a/SKILL.md", skill("a", "x") + "More.", "instructions-changed a", "instructions-changed a"},
		{"/base/b/SKILL.md", skill("b", "z"), "inactive-copy-changed b", "inactive-copy-changed b"},
	} {
		after := maps.Clone(before)
		after[c.path] = c.content
		if c.content == "" {
			delete(after, c.path)
		}
		then, now := load(t, before, "/base", "/team"), load(t, after, "/base", "/team")
		diff := compare.Lists(list(then), list(now))
		if got := brief(diff.Changes); got != c.lists || diff.Empty() != (c.lists == "") {
			t.Errorf("Lists gave %q, want %q", got, c.lists)
		}
		if got := brief(compare.Snapshots(then, now)); got != c.snapshots {
			t.Errorf("Snapshots gave %q, want %q", got, c.snapshots)
		}
	}
}

func TestAMovedSourceIsNewOnlyWithinOneCheckout(t *testing.T) {
	before := list(load(t, files{"/old/team/a/SKILL.md": skill("a", "x")}, "/old/team"))
	after := list(load(t, files{"/new/team/a/SKILL.md": skill("a", "x")}, "/new/team"))
	if diff := compare.Lists(before, after); !diff.Empty() {
		t.Errorf("from another checkout: %s\n%s", brief(diff.Changes), diff.Unified)
	}
	before.SameCheckout = true
	diff := compare.Lists(before, after)
	if brief(diff.Changes) != "winner-changed a" || !strings.Contains(diff.Unified, "/old/team/a/SKILL.md") {
		t.Errorf("from this checkout: %s\n%s", brief(diff.Changes), diff.Unified)
	}
}

func TestWinnersOfAnotherOrder(t *testing.T) {
	snapshot := load(t, files{
		"/base/only/SKILL.md": skill("only", "x"),
		"/base/same/SKILL.md": skill("same", "x"),
		"/team/same/SKILL.md": skill("same", "y"),
		"/team/own/SKILL.md":  skill("own", "y"),
	}, "/base", "/team")
	var got []string
	for _, change := range compare.Winners(compare.Snapshots(snapshot, snapshot.Reorder([]int{0}))) {
		got = append(got, change.Name+": "+change.From+">"+change.To)
	}
	if want := []string{"same: Team>Base", "own: Team>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASavedListOpensWhole(t *testing.T) {
	original := list(load(t, files{"/lib/a/SKILL.md": skill("a", "x"), "/lib/b/SKILL.md": "Broken."}, "/lib"))
	saved, err := json.Marshal(original)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := compare.ParseList(append([]byte("\ufeff"), saved...))
	if err != nil || !compare.Lists(parsed, original).Empty() {
		t.Errorf("it differs from itself (%v)", err)
	}
	const rest = `"sources": [], "prompt": ""}`
	for document, want := range map[string]string{
		`[`:                                   "not the output of list --json",
		`{"schema": 1}`:                       "it needs",
		`{"schema": 2, "skills": [], ` + rest: "has schema 2",
		`{"schema": 1, "skills": [], "incomplete": true, ` + rest: "incomplete load",
		`{"schema": 1, "skills": [{"source_index": 3}], ` + rest:  "a source that the list lacks",
	} {
		_, err := compare.ParseList([]byte(document))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", document, err, want)
		}
	}
}

func TestStaleness(t *testing.T) {
	snapshot := load(t, files{
		"/lib/same/SKILL.md": skill("same", "x"), "/lib/edited/SKILL.md": skill("edited", "new"),
		"/lib/new/SKILL.md": skill("new", "x"),
	}, "/lib")
	got := compare.Staleness([]backend.CachedSkill{
		{Name: "same", Description: "x", Path: "/lib/same/SKILL.md"},
		{Name: "edited", Description: "old", Path: "/was", License: "MIT", Compatibility: "Go", AllowedTools: []string{"Read"}},
		{Name: "gone"},
	}, snapshot)
	want := map[string]string{
		"edited": `the thread's cached list still has the path "/was" and the description "old" and the license "MIT" ` +
			`and the compatibility "Go" and the allowed-tools "Read"`,
		"gone": "the thread's cached list has it, and the files no longer give it",
		"new":  "the thread's cached list lacks it",
	}
	if !maps.Equal(got, want) || compare.Staleness(nil, snapshot) != nil {
		t.Errorf("%q", got)
	}
}
