package loader_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/matrix"
)

func mixedLibrary() loader.Backend {
	return backend.NewMemory(files{
		"/a/pdf/SKILL.md": skill("pdf", "x\nlicense: 010"), "/b/pdf/SKILL.md": skill("pdf", "Use: now"),
		"/a/zip/SKILL.md": skill("archive", "x"), "/a/group/deep/SKILL.md": skill("deep", "x"),
		"/b/plain/SKILL.md": skill("plain", "x"), "/b/lower/skill.md": skill("lower", "x"),
	})
}

func loadForAll(t *testing.T, from loader.Backend) (libraries []loader.Library, snapshots []*loader.Snapshot) {
	for _, agent := range loader.AgentNames() {
		l := library(t, agent, from, "/a", "/b")
		l.VerdictsOnly = true
		libraries = append(libraries, l)
	}
	return libraries, loader.LoadAll(t.Context(), libraries...)
}

func TestLoadAllEqualsEachLoadAndOpensEachFileOnce(t *testing.T) {
	var mutex sync.Mutex
	opened := map[string]int{}
	libraries, snapshots := loadForAll(t, spy{mixedLibrary(), func(path string) error {
		mutex.Lock()
		defer mutex.Unlock()
		opened[path]++
		return nil
	}})
	for i, together := range snapshots {
		for _, c := range together.Copies {
			if opened[c.Path] != 1 {
				t.Errorf("%s was opened %d times", c.Path, opened[c.Path])
			}
		}
		libraries[i].Backend = mixedLibrary()
		alone := loader.Load(t.Context(), libraries[i])
		if outline(together) != outline(alone) || !slices.Equal(listed(together), listed(alone)) {
			t.Errorf("%s:\n%s\n%s", together.Agent, outline(together), outline(alone))
		}
	}
}

func TestTheTableLinesSkillsUpByTheirFiles(t *testing.T) {
	at := func(name string) int { return slices.Index(loader.AgentNames(), name) }
	deepagents, claude, codex := at("deepagents"), at("claude"), at("codex")
	var columns []matrix.Column
	_, snapshots := loadForAll(t, mixedLibrary())
	for _, snapshot := range snapshots {
		columns = append(columns, matrix.Column{Snapshot: snapshot})
	}
	var got []string
	for _, row := range matrix.NewTable(columns).Rows {
		line := row.Name
		for _, column := range []int{deepagents, claude, codex} {
			line += " " + string(row.Cells[column].Copy.Outcome())
		}
		if row.Disagrees([]int{deepagents, claude, codex}) {
			line += " !"
		}
		got = append(got, line)
	}
	want := []string{
		"archive listed listed name-only", "deep not-found not-found name-only !",
		"lower not-found not-found not-found",
		"pdf listed listed name-only !", "plain listed listed name-only",
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	if c := snapshots[claude].Inspect(t.Context(), "/a/group/deep/SKILL.md"); c == nil ||
		c.Findings()[0].Rule != "too-deep" {
		t.Errorf("%+v", c)
	}
}
