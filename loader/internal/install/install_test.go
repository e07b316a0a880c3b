package install_test

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/internal/install"
)

// A case finds an agent's installs from /work, or opens the path in "open". With "prose" it reads the wording in /i.
func TestInstallsInFull(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	agenttest.Cases(t, "testdata/install.cases", func(t *testing.T, c agenttest.Case) []string {
		known, err := loader.ParseAgent(c.Agent)
		if err != nil {
			t.Fatal(err)
		}
		top, out := c.OnDisk(t), agenttest.Output{}
		var found []install.Install
		switch {
		case c.Has("prose"):
			var prose install.Prose
			prose, err = known.Distribution.Prose.From(install.Install{Dir: top + "/i"}, c.Has("warnings"))
			if err == nil {
				out.Add("prose", prose)
			}
		case c.Has("open"):
			found, err = known.Distribution.Open(top + c.Options["open"])
		default:
			getenv := func(name string) string { return strings.ReplaceAll(c.Machine["$"+name], "$TOP", top) }
			found = known.Distribution.Find(install.Environment{Dir: top + "/work", Home: top + "/home", Getenv: getenv})
		}
		for _, one := range found {
			out.Add("install", one)
		}
		out.Add("error", err)
		for i := range out {
			out[i] = strings.ReplaceAll(out[i], top, "")
		}
		return out
	})
}

func TestUnescape(t *testing.T) {
	const text = `a\'\\\` + "\n" + `\n\u00e9x\q\`
	for dropsBackslash, want := range map[bool]string{true: "a'\\\néxq", false: "a'\\\néx\\q"} {
		if got, err := install.Unescape(text, dropsBackslash); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
