//go:build unix

package seal

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestTheSandboxProfileNamesASocketByItsRealPath(t *testing.T) {
	top := fixture.Dir(t, map[string]string{"private/tmp/there.sock": ""})
	fixture.Must(t, os.Symlink("private/tmp", top+"/tmp"))
	for _, name := range []string{"there.sock", "made/later.sock"} {
		profile := sandboxProfile(7000, []Opening{{Socket: top + "/tmp/" + name}})
		if !strings.HasSuffix(profile, `(literal "`+top+"/private/tmp/"+name+`"))`) {
			t.Error(profile)
		}
	}
}

func TestASandboxThatRefusesIsNoSeal(t *testing.T) {
	if err := trySandbox(t.Context(), []string{"/bin/sh", "-c", "echo a warning"}); err != nil {
		t.Errorf("a sandbox that works gives %v", err)
	}
	for want, args := range map[string][]string{
		"sandbox_apply: Operation not permitted": {"/bin/sh", "-c", "echo sandbox_apply: Operation not permitted >&2; exit 71"},
		"exit status 65":                         {"/bin/sh", "-c", "exit 65"},
		"no such file":                           {t.TempDir() + "/sandbox-exec"},
	} {
		err := trySandbox(t.Context(), args)
		if _, isUnavailable := errors.AsType[unavailableError](err); !isUnavailable || !strings.Contains(err.Error(), want) {
			t.Errorf("got %#v, want no seal because of %q", err, want)
		}
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if err := trySandbox(ended, []string{"/bin/sh", "-c", "exit 0"}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted probe gives %#v", err)
	}
}
