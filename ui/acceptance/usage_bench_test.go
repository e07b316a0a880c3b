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

// BenchmarkUsage reads a month of logs as people have them: 10,000 small ones in Claude Code's shape, 770 MB in all,
// each with its own copy of a long listing. It needs rg for its ratio.
func BenchmarkUsage(b *testing.B) {
	if _, err := exec.LookPath("rg"); err != nil {
		b.Skip("rg is not installed")
	}
	conversations := 10_000
	if testing.Short() {
		conversations = 100
	}
	files, listing := map[string]string{"work/.git/HEAD": ""}, ""
	for i := range 120 {
		name, description := fmt.Sprint("skill-", i), strings.Repeat(fmt.Sprint("word", i, " "), 40)
		files["work/.claude/skills/"+name+"/SKILL.md"] = fixture.Skill(name, description)
		listing += "- " + name + ": " + description + `\n`
	}
	dir := fixture.Dir(b, files)
	logs := dir + "/.claude/projects/" + regexp.MustCompile(`\W|_`).ReplaceAllString(dir+"/work", "-")
	record := func(fields string) string {
		return fmt.Sprintf(`{%s,"uuid":"ID","timestamp":%q,"cwd":%q,"sessionId":"ID","version":"2.1.358"}`+"\n",
			fields, time.Now().UTC().Format(time.RFC3339), dir+"/work")
	}
	call := func(tool, input string) string {
		return record(`"message":{"role":"assistant","content":[{"type":"tool_use","id":"ID","name":"`+tool+`","input":`+input+`}]},"type":"assistant"`) +
			record(`"type":"user","message":{"role":"user","content":[{"tool_use_id":"ID","type":"tool_result","content":"`+strings.Repeat("passed ", 450)+`"}]}`)
	}
	conversation := record(`"type":"user","message":{"role":"user","content":"Please look at the cart."}`) +
		record(`"attachment":{"type":"skill_listing","content":"`+listing+`","isInitial":true},"type":"attachment"`) +
		strings.Repeat(call("Bash", `{"command":"make test"}`), 10) + call("Skill", `{"skill":"skill-1"}`)
	for i := range conversations {
		fixture.Write(b, logs, map[string]string{strconv.Itoa(i) + ".jsonl": strings.ReplaceAll(conversation, "ID", strconv.Itoa(i))})
	}
	command := func(words string) *exec.Cmd {
		cmd := binary(b, strings.Fields(words)...)
		cmd.Dir, cmd.Env = dir+"/work", []string{"HOME=" + dir, "SKILLSCOPE_SYSTEM_ROOT=" + dir}
		return cmd
	}
	if out, _ := command("usage --json").Output(); !strings.Contains(string(out), fmt.Sprint(`"by_model": `, conversations)) {
		b.Fatalf("it printed %s", out)
	}
	for _, words := range []string{"usage", "why skill-1", "prompt --stats", "set --fit", "prompt"} {
		b.Run(words, func(b *testing.B) {
			compareRuns(b, "x-rg", func() cost { return measure(b, command(words)) },
				func() cost { return measure(b, exec.Command("rg", "--no-ignore", "-c", "skill_listing", logs)) })
		})
	}
}
