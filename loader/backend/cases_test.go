package backend_test

import (
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestStatesInFull(t *testing.T) {
	agenttest.Cases(t, "testdata/state.cases", func(t *testing.T, c agenttest.Case) []string {
		var out agenttest.Output
		state, err := backend.ParseState([]byte(c.Options["state"]))
		out.Add("error", err)
		out.Add("cached", state.Cached)
		if err == nil {
			listed, _ := state.Files.List(t.Context(), "/")
			for _, entry := range listed.Entries {
				data, _ := loader.ReadFile(t.Context(), state.Files, "/"+entry.Name, 100)
				out.Add("/"+entry.Name, data)
			}
		}
		return out
	})
}

func TestMountsInFull(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	inner := agenttest.Machine{"/r/a": "", "/r/link": "-> a"}.Backend("/r")
	files := backend.Mounts(backend.NewMemory(map[string]string{"/team/x": "", "/teams/y": ""}),
		backend.Mount{Prefix: "/team/", Backend: inner}, backend.Mount{Prefix: "b/c", Backend: inner})
	for dir, want := range map[string]string{
		"/":      "{Path:/ Real:/ Entries:[{Name:team IsDir} {Name:teams IsDir} {Name:b/c IsDir}]} {Flat}",
		"/teams": "{Path:/teams Real:/teams Entries:[{Name:y}]} {Flat}",
		"/team":  "{Path:/team Real:/team Entries:[{Name:a} {Name:link Link:{Target:/team/a}}]} {Host:/r Inner:/}",
	} {
		listed, _ := files.List(t.Context(), dir)
		if got := agenttest.Print(listed) + " " + agenttest.Print(loader.Locate(files, dir)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", dir, got, want)
		}
	}
	if file, err := files.Open(t.Context(), "/team/a"); err != nil || file.Target != "" {
		t.Errorf("a plain file gives %+v, %v", file, err)
	}
}
