package hostpath_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestRelative(t *testing.T) {
	for _, c := range [][3]string{
		{"/a/b", "/a", "b"}, {"/a", "/a/", "."}, {"/a", "/", "a"}, {"/ab", "/a", ""}, {"/b", "/a", ""}, {"/a", "", ""},
	} {
		if got, isWithin := hostpath.Relative(c[0], c[1]); got != c[2] || isWithin != (got != "") {
			t.Errorf("%s from %q: %q, %t", c[0], c[1], got, isWithin)
		}
	}
}

func TestPathsOnDisk(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	top := agenttest.Machine{"/real/file": "", "/link": "-> real"}.OnDisk(t)
	got := fmt.Sprintln(
		hostpath.From("/a", "../b"), hostpath.From("/a", "/c/"), hostpath.Upward("/a/b/c", "/a"), hostpath.Upward("/a"),
		hostpath.Real(top+"/link/file"), hostpath.Real(top+"/link/new"), hostpath.RealOnceMade(top+"/link/new/er"), hostpath.Real("") == "",
		hostpath.IsFile(top+"/link"), hostpath.IsFolder(top+"/link"), hostpath.IsFile(top+"/link/file"),
	)
	const want = "/b /c [/a/b/c /a/b /a] [/a /] /real/file /link/new /real/new/er true false true true\n"
	if strings.ReplaceAll(got, top, "") != want {
		t.Errorf("got %s", got)
	}
}
