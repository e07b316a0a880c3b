package compare_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt"
)

// earlier is the case as it was before: a file below /old stands for the earlier state of the path without that
// prefix, which is absent if it holds (new). The option "were" names the earlier sources.
func earlier(c agenttest.Case) agenttest.Case {
	then := agenttest.Case{Machine: maps.Clone(c.Machine), Options: maps.Clone(c.Options), Agent: c.Agent}
	for name, content := range c.Machine {
		if name, isOld := strings.CutPrefix(name, "/old"); isOld {
			then.Machine[name] = content
			if content == "(new)" {
				delete(then.Machine, name)
			}
		}
	}
	then.Options["sources"] = cmp.Or(c.Options["were"], c.Options["sources"])
	return then
}

func wholeList(t *testing.T, c agenttest.Case) *compare.List {
	snapshot := c.Snapshot(t)
	files := snapshot.Library().Backend
	list := compare.NewList(snapshot, prompt.Render(snapshot, prompt.Wording{}).Text, func(rules.Rule) bool { return true })
	summed := func(dir string, found []inventory.File, _ bool) []compare.File {
		all := []compare.File{}
		for _, file := range found {
			sum, isProgram, _ := inventory.Checksum(t.Context(), files, path.Join(dir, file.Name))
			all = append(all, compare.File{Name: file.Name, SHA256: sum, Executable: isProgram, Link: file.Link, Leaves: file.Leaves})
		}
		return all
	}
	list.HasFiles, list.SameCheckout, list.Plugins = true, !c.Has("moved"), []compare.Plugin{}
	list.Read = func(name string) ([]byte, error) {
		return loader.ReadFile(t.Context(), files, name, loader.MaxFileBytes)
	}
	list.Fill = func(s *compare.Skill) {
		found, more := inventory.Files(t.Context(), files, s.Path, 100, func(inventory.File) bool { return true })
		s.Files = summed(path.Dir(s.Path), found, more)
	}
	for _, dir := range []string{"/p", "/q", "/code"} {
		plugin, isDeclared := inventory.PluginAt(t.Context(), files, dir)
		plugin.IsSource = dir == "/code" && c.Machine["/code/a.py"] != ""
		if isDeclared || plugin.IsSource {
			found, more := plugin.Files(t.Context(), files, func(string) bool { return false })
			list.Plugins = append(list.Plugins, compare.Plugin{
				Plugin: plugin, Files: summed(dir, found, more),
				Unasked: func() map[string]bool { return plugin.Unasked(t.Context(), files) },
			})
		}
	}
	return list
}

var checksum = regexp.MustCompile(`\b([0-9a-f]{4})[0-9a-f]{60}\b`)

func TestChangesInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/compare.cases", func(t *testing.T, c agenttest.Case) []string {
		var out agenttest.Output
		var changes []compare.Change
		switch then := earlier(c); {
		case c.Has("snapshots"):
			before, after := then.Snapshot(t), c.Snapshot(t)
			changes = append(compare.Snapshots(before, after), compare.Subagents(before, after)...)
			for _, change := range compare.Winners(changes) {
				out.Add("winner of "+change.Name, change.Kind)
			}
		case c.Has("copies"):
			list, copies := wholeList(t, c), c.Snapshot(t).Copies
			changes = compare.Copies(list, &list.Skills[0], &list.Skills[1])
			out.Add("fields", compare.DifferingFields(copies[0].Skill, copies[1].Skill))
		case c.Has("parse"):
			list, err := compare.ParseList([]byte(c.Options["parse"]))
			out.Add("list", list)
			out.Add("error", err)
		default:
			before, after := wholeList(t, then), wholeList(t, c)
			if c.Has("untouched") {
				before.Untouched = func(*compare.Skill) bool { return true }
			}
			if c.Has("saved") {
				before.Read = nil
			}
			if c.Has("older") {
				before.HasFiles, before.Plugins, before.Skills[0].Exposure, before.Skills[0].Keys = false, nil, "", nil
			}
			if c.Has("brief") {
				after.Read = nil
			}
			diff := compare.Lists(before, after)
			changes = diff.Changes
			out.Add("the prompt differs", diff.Unified != "")
			out.Add("uncompared", diff.Uncompared)
		}
		for _, change := range changes {
			out = append(out, checksum.ReplaceAllString(agenttest.Print(change), "$1"))
		}
		return out
	})
}

func TestHunks(t *testing.T) {
	const noEnd = "\n\\ No newline at end of file\n"
	for _, c := range [][3]string{
		{"a", "a", ""}, {"a", "b", "@@ -1 +1 @@\n-a\n+b\n"}, {"", "b", "@@ -0,0 +1 @@\n+b\n"},
		{"a\n", "a", "@@ -1 +1 @@\n-a\n+a" + noEnd}, {"a", "a\n", "@@ -1 +1 @@\n-a" + noEnd + "+a\n"},
	} {
		if got := compare.Hunks(c[0], c[1]); got != c[2] {
			t.Errorf("%q to %q: got %q", c[0], c[1], got)
		}
	}
}

func TestAListKeepsNamesThatAreNotUTF8(t *testing.T) {
	list := &compare.List{Schema: compare.Schema, Prompt: new("a\xff"), Skills: []compare.Skill{}, Sources: []compare.Source{{Path: "/\xfe", Label: "plain"}}}
	list.KeepRaw()
	data, _ := json.Marshal(list)
	parsed, err := compare.ParseList(data)
	if err != nil || !reflect.DeepEqual(parsed, list) || len(list.Sources[0].Raw) != 1 {
		t.Errorf("got %+v, %v\nfrom %s", parsed, err, data)
	}
}
