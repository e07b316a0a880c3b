//go:build linux

package acceptance

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// BenchmarkUsage reads 1 GB of one project's logs, in Claude Code's shape. Most of the bytes are results of tools, as
// in real logs, and some lines have 8 MB. It needs rg for its ratio.
func BenchmarkUsage(b *testing.B) {
	if _, err := exec.LookPath("rg"); err != nil {
		b.Skip("rg is not installed")
	}
	conversations := 200
	if testing.Short() {
		conversations = 2
	}
	dir := fixture.Dir(b, map[string]string{"work/.claude/skills/pdf/SKILL.md": fixture.Skill("pdf", "Forms.")})
	logs := dir + "/.claude/projects/" + regexp.MustCompile(`\W|_`).ReplaceAllString(dir+"/work", "-")
	record := func(fields string) string {
		return fmt.Sprintf(`{"parentUuid":"p","isSidechain":false,%s,"uuid":"ID","timestamp":%q,"cwd":%q,"sessionId":"ID","version":"2.1.358"}`+"\n",
			fields, time.Now().UTC().Format(time.RFC3339), dir+"/work")
	}
	words := func(size int) string {
		return strings.Repeat(`Some words of a \"file\", with_code <b>in it.\n`, size/48)
	}
	result := func(size int) string {
		return record(`"type":"user","message":{"role":"user","content":[{"tool_use_id":"t","type":"tool_result","content":"` + words(size) + `"}]}`)
	}
	reply := func(block string) string {
		return record(`"type":"assistant","message":{"role":"assistant","content":[` + block + `]}`)
	}
	turn := reply(`{"type":"text","text":"`+words(1000)+`"}`) +
		reply(`{"type":"tool_use","id":"t","name":"Edit","input":{"new_string":"`+words(1000)+`"}}`) + result(12_000)
	conversation := record(`"attachment":{"type":"skill_listing","content":"`+strings.Repeat(`- pdf: `+words(200)+`\n`, 100)+`"}`) +
		reply(`{"type":"tool_use","id":"ID","name":"Skill","input":{"skill":"pdf"}}`) + strings.Repeat(turn, 290)
	for i := range conversations {
		text := strings.ReplaceAll(conversation, "ID", strconv.Itoa(i))
		if i%10 == 0 {
			text += result(8 << 20)
		}
		fixture.Write(b, logs, map[string]string{strconv.Itoa(i) + ".jsonl": text})
	}
	usage := func() *exec.Cmd {
		cmd := binary(b, "usage", "--json", "--agent", "claude")
		cmd.Dir, cmd.Env = dir+"/work", []string{"HOME=" + dir, "SKILLSCOPE_SYSTEM_ROOT=" + dir}
		return cmd
	}
	if out, _ := usage().Output(); !strings.Contains(string(out), fmt.Sprint(`"by_model": `, conversations)) {
		b.Fatalf("it printed %s", out)
	}
	compareRuns(b, "x-rg", func() cost { return measure(b, usage()) },
		func() cost { return measure(b, exec.Command("rg", "--no-ignore", "-c", "skill_listing", logs)) })
}
