package project

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/host"
)

type files = map[string]string

// machineAt works in the folder "work", beside the folder "home".
func machineAt(top string) host.Machine {
	return host.New(fixture.Environment(top+"/work", top+"/home"))
}

func openIn(t *testing.T, top string, options config.Options) *Setup {
	t.Helper()
	fixture.Must(t, os.MkdirAll(top+"/work", 0o755))
	setup, err := openFirst(t, Request{Options: options, Machine: machineAt(top)})
	fixture.Must(t, err)
	return setup
}

func openFirst(t *testing.T, request Request) (*Setup, error) {
	p, err := Open(request)
	if err != nil {
		return nil, err
	}
	t.Cleanup(p.Close)
	return p.First(t.Context())
}

func sourcePaths(setup *Setup) (paths []string) {
	for _, source := range setup.Library.Sources {
		paths = append(paths, setup.Machine.Abbreviate(source.Path))
	}
	return paths
}

func TestFlagsBeatTheProjectAndThatTheUser(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the paths of a POSIX system")
	top := fixture.Dir(t, files{
		"home/.config/skillscope/config.yaml": "version: 1\ntheme: dracula\nbudget: 1\nagent: spec\ndisable: [bom]",
		".skillscope.yaml":                    "version: 1\nbudget: 2\nagent: gemini\nsources: [lib]",
	})
	setup := openIn(t, top, config.Options{Agent: "deepagents", Disable: []string{"name-mismatch"}})
	if setup.Settings.Theme != "dracula" || setup.Budget != 2 || setup.Library.Agent.Name != "deepagents" {
		t.Errorf("theme %q, budget %d, agent %s", setup.Settings.Theme, setup.Budget, setup.Library.Agent)
	}
	if !slices.Equal(setup.Disabled, []rules.Rule{"name-mismatch", "bom"}) || setup.HostPath("lib") != top+"/lib" {
		t.Errorf("disabled %v, and the source is at %s", setup.Disabled, setup.HostPath("lib"))
	}
	if got := sourcePaths(openIn(t, top, config.Options{Sources: []string{"mine"}})); !slices.Equal(got, []string{"mine"}) {
		t.Errorf("typed sources: %q", got)
	}
}

func TestOptionsThatAreRefused(t *testing.T) {
	top := fixture.Dir(t, files{"work/notes.txt": ""})
	for want, options := range map[string]config.Options{
		"there is no profile":      {Profile: "ci"},
		"has no path":              {Sources: []string{"Team="}},
		"/PREFIX/=LOCATION":        {Mounts: []string{"team=x"}},
		"real or virtual":          {Paths: "both"},
		"did you mean name-mismat": {Disable: []string{"Name_Mismatch"}},
		"cannot go with --root":    {Demo: true, Root: "."},
		"needs a folder":           {Root: "state:x.json", Paths: "real"},
		"is not a folder":          {Root: "notes.txt"},
		"not a regular file":       {Demo: true, Template: "."},
		"Looked in":                {},
	} {
		setup, err := openFirst(t, Request{Options: options, Machine: machineAt(top)})
		if err == nil {
			err = setup.Found.None
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v, want %q", options, err, want)
		}
	}
}

func TestGuessedSources(t *testing.T) {
	for _, c := range []struct {
		skills  []string
		options config.Options
		want    string
	}{
		{[]string{"work/skills/a"}, config.Options{}, "./skills"},
		{[]string{"work/a"}, config.Options{}, "."},
		{[]string{"work"}, config.Options{}, "."},
		{[]string{"work/a", "home/.agents/skills/b"}, config.Options{}, "~/.agents/skills ."},
		{[]string{"work/r/x/a", "work/r/y/z/b", "work/r/node_modules/c"}, config.Options{Root: "r"}, "/x /y/z"},
		{[]string{"work/r/1/2/3/4/5/6/a"}, config.Options{Root: "r"}, "/"},
		{[]string{"work/r/a"}, config.Options{Mounts: []string{"/m/=r"}}, "/m/"},
	} {
		library := files{}
		for _, folder := range c.skills {
			library[folder+"/SKILL.md"] = fixture.Skill("a", "x")
		}
		setup := openIn(t, fixture.Dir(t, library), c.options)
		if got := strings.Join(sourcePaths(setup), " "); got != c.want || !strings.Contains(setup.Notices[0], "guessed") {
			t.Errorf("%q: got %q, want %q, with the notices %q", c.skills, got, c.want, setup.Notices)
		}
	}
}

func TestConsultedHasWhatCouldChangeTheSetup(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the paths of a POSIX system")
	top := fixture.Dir(t, files{".skillscope.yaml": "version: 1", "work/system.txt": "Mine."})
	consulted := openIn(t, top, config.Options{System: "system.txt"}).Consulted()
	for _, path := range []string{
		".skillscope.yaml", "work/.skillscope.yaml", "home/.config/skillscope/config.yaml",
		"work/system.txt", "work/skills",
	} {
		if !slices.Contains(consulted, top+"/"+path) {
			t.Errorf("%s is not in %q", path, consulted)
		}
	}
	if slices.Contains(consulted, "/.skillscope.yaml") {
		t.Error("a place above the file that was found does not count")
	}
}

func TestPathsForPeopleEditorsAndCI(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the paths of a POSIX system")
	top := fixture.Dir(t, files{".git/HEAD": "", "work/lib/a/SKILL.md": ""})
	setup := openIn(t, top, config.Options{Root: "lib"})
	const path = "/a/SKILL.md"
	got := []string{setup.HostPath(path), setup.Openable(path), setup.InRepository(path), setup.Machine.Abbreviate(top + "/home/x")}
	want := []string{top + "/work/lib/a/SKILL.md", "lib/a/SKILL.md", "work/lib/a/SKILL.md", "~/x"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommandLine(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	options := config.Options{Agent: "spec", Sources: []string{"-a", "Our team=it's"}}
	got := openIn(t, fixture.Dir(t, nil), options).CommandLine([]int{1, 0})
	if want := `skillscope --agent spec -- 'Our team=it'\''s' -a`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
