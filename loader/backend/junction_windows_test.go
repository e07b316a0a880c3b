package backend_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
)

func TestASkillBehindAJunctionIsRead(t *testing.T) {
	top := filepath.ToSlash(agenttest.Machine{"/real/pdf/SKILL.md": "text", "/skills": "(folder)"}.OnDisk(t))
	link, target := filepath.Join(top, "skills", "pdf"), filepath.Join(top, "real", "pdf")
	out, err := exec.Command("cmd", "/c", "mklink", "/J", link, target).CombinedOutput()
	if info, missing := os.Lstat(link); err != nil || missing != nil || info.Mode()&fs.ModeIrregular == 0 {
		t.Skipf("no junction can be made here: %s", out)
	}
	if got := hostpath.Real(link + "/SKILL.md"); got != top+"/real/pdf/SKILL.md" {
		t.Errorf("the file's real path is %s", got)
	}
	disk, err := backend.Disk(top)
	if err != nil {
		t.Fatal(err)
	}
	dir, err := disk.List(t.Context(), "skills")
	if err != nil || len(dir.Entries) != 1 {
		t.Fatalf("%+v, %v", dir, err)
	}
	if entry := dir.Entries[0]; !entry.IsDir || entry.Link == nil || entry.Link.Target != top+"/real/pdf" {
		t.Errorf("the junction is listed as %+v", entry)
	}
	file, err := disk.Open(t.Context(), "skills/pdf/SKILL.md")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
}
