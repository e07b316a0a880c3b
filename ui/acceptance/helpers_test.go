//go:build unix

package acceptance

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/skillscope/skillscope/ui/cli"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

var (
	// scratch lasts for the whole run.
	scratch string
	// project is found before any test changes folder.
	project, _ = filepath.Abs("../..")
)

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "skillscope-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	err = os.Setenv("SKILLSCOPE_SYSTEM_ROOT", scratch)
	if err != nil {
		panic(err)
	}
	m.Run()
}

var build = sync.OnceValue(func() error {
	cmd := exec.Command("go", "build", "-o", filepath.Join(scratch, "skillscope"), ".")
	cmd.Dir = project
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
})

// binary is a command for the real program, in an empty home.
func binary(t testing.TB, args ...string) *exec.Cmd {
	fixture.Must(t, build())
	cmd := exec.Command(filepath.Join(scratch, "skillscope"), args...)
	cmd.Dir, cmd.Env = scratch, []string{"HOME=" + scratch, "PATH=/usr/bin:/bin", "TERM=xterm-256color", "LANG=C.UTF-8"}
	cmd.Env = append(cmd.Env, "SKILLSCOPE_SYSTEM_ROOT="+scratch)
	return cmd
}

func inProcess(t testing.TB, args ...string) (stdout, stderr string, status int) {
	var out, complaints strings.Builder
	status = cli.Run(t.Context(), args, &out, &complaints)
	return out.String(), complaints.String(), status
}

// corpus is a folder of real sources, which the project cannot include: $SKILLSCOPE_CORPUS, or shared/corpus beside
// the checkout.
func corpus(t testing.TB) (root string, sources []string) {
	root, err := filepath.EvalSymlinks(cmp.Or(os.Getenv("SKILLSCOPE_CORPUS"),
		filepath.Join(project, "..", "shared", "corpus")))
	if err != nil {
		t.Log("there is no corpus of real skills, so it is left out")
		return "", nil
	}
	children, err := os.ReadDir(root)
	fixture.Must(t, err)
	for _, child := range children {
		if child.IsDir() {
			sources = append(sources, "/"+child.Name())
		}
	}
	return root, sources
}
