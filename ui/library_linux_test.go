package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// childProcesses lists the ids of this process's children.
func childProcesses(t *testing.T) (ids []string) {
	statuses, err := filepath.Glob("/proc/[0-9]*/status")
	fixture.Must(t, err)
	for _, file := range statuses {
		status, _ := os.ReadFile(file) // the process may have ended
		if strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())) {
			ids = append(ids, filepath.Base(filepath.Dir(file)))
		}
	}
	return ids
}

func TestASupersededReloadEndsItsGitProcess(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{"skills/pdf/SKILL.md": fixture.Skill("pdf", "x")})
	fixture.Commit(t, dir)
	d := open(t, dir, config.Options{Root: "git:HEAD"}, 80, 24).sees("1 active")
	before := len(childProcesses(t))
	for range 5 {
		// The first reload ends, and the second is asked for before its result is delivered.
		_, reload := d.Update(keyPress("r"))
		opened := reload()
		d.update(keyPress("r"))
		d.update(opened)
		d.settle()
	}
	for giveUp := time.Now().Add(patience); len(childProcesses(t)) > before; {
		if time.Now().After(giveUp) {
			t.Fatalf("there were %d child processes, and now there are %v", before, childProcesses(t))
		}
		d.idle()
	}
}
