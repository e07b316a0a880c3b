package host

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestAbbreviate(t *testing.T) {
	for _, c := range [][3]string{
		{"/h/w", "/h/w/a", "a"}, {"/h/w", "/h/w", "~/w"}, {"/h/w", "/h/b", "~/b"}, {"/h/w", "/h", "/h"}, {"/h/w", "/hx/a", "/hx/a"}, {"/h", "/h/a", "~/a"},
	} {
		fixture.Equal(t, c[1]+" from "+c[0], New(fixture.Environment(c[0], "/h")).Abbreviate(c[1]), c[2])
	}
}

func TestOnlyAnAbsoluteXDGFolderCounts(t *testing.T) {
	m := New(loader.Environment{Getenv: func(name string) string { return name }})
	fixture.Equal(t, "folders", []string{m.XDG("/a"), m.XDG("a")}, []string{"/a", ""})
}

func TestCheckoutsOfOneRepository(t *testing.T) {
	top := fixture.Dir(t, map[string]string{
		"main/.git/worktrees/one/gitdir": "../../../../one/.git\n", "main/.git/worktrees/one/commondir": "../..\n", "main/.git/worktrees/lost/HEAD": "",
		"one/.git": "gitdir: ../main/.git/worktrees/one\n", "main/web/x": "", "one/web/x": "", "plain/x": "",
		"main/sub/.git":                    "gitdir: ../.git/modules/sub\n",
		"bare.git/worktrees/two/commondir": "../..\n", "two/.git": "gitdir: ../bare.git/worktrees/two\n",
	})
	for dir, want := range map[string][2]string{
		"main/web": {"main/web one/web", "main/web main"},
		"one/web":  {"one/web main/web", "one/web one main"},
		"main/sub": {"main/sub", "main/sub"},
		"two":      {"two", "two"},
		"plain":    {"plain", "plain"},
	} {
		short := func(paths []string) string { return strings.ReplaceAll(strings.Join(paths, " "), top+"/", "") }
		m := New(fixture.Environment(top+"/"+dir, top+"/home"))
		fixture.Equal(t, "checkouts and project folders of "+dir, [2]string{short(Checkouts(m.Dir)), short(m.ProjectFolders())}, want)
	}
}

func TestReadingFiles(t *testing.T) {
	top := fixture.Dir(t, map[string]string{"whole": strings.Repeat("x", 1<<20), "over": strings.Repeat("x", 1<<20+1), "dir/x": ""})
	m := New(fixture.Environment(top, top))
	for name, want := range map[string]string{"whole": "<nil>", "over": top + "/over is over the limit of 1 MB", "dir": top + "/dir is not a regular file"} {
		_, err := m.ReadFile(m.Absolute(name), 1<<20)
		fixture.Equal(t, name, fmt.Sprint(err), want)
		fixture.Equal(t, "has "+name, m.Has(m.Absolute(name)), true)
	}
	fixture.Equal(t, "has a missing file", m.Has(top+"/gone"), false)
	fixture.Equal(t, "an empty folder is no place to look", FirstIn([]string{""}, top), "")
}
