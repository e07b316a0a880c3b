package agenttest

import (
	"compress/gzip"
	"encoding/gob"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/prompt"
)

// Recording is a generated machine, with what the real program listed on it.
type Recording struct {
	// Root is the folder that $CASE stands for. All other paths start there, and its etc is also /etc.
	Name, Root, Dir   string
	Files, Links      [][2]string
	Repositories, Env []string
	// Entries are the program's own. Marks counts the "zz" of the generated names, which shows an entry too many.
	Entries               []string
	Marks                 int
	Unordered, AgentStops bool
}

// Replay holds an agent to testdata/recorded.gob.gz, which the conformance tests write when given -record.
func Replay(t *testing.T, agent string) {
	if runtime.GOOS != "linux" {
		t.Skip("the machine-wide folders were recorded on Linux")
	}
	file, err := os.Open("testdata/recorded.gob.gz")
	must(t, err)
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	must(t, err)
	var all []Recording
	must(t, gob.NewDecoder(unpacked).Decode(&all))
	for _, r := range all {
		t.Run(r.Name, func(t *testing.T) { r.replay(t, agent) })
	}
}

func (r Recording) replay(t *testing.T, agent string) {
	spell := strings.NewReplacer("$CASE", r.Root).Replace
	machine := Machine{"$HOME": r.Root + "/home"}
	put := func(path, content string) {
		machine[r.Root+"/"+path] = spell(content)
		if strings.HasPrefix(path, "etc/") { // it was mounted there too
			machine["/"+path] = spell(content)
		}
	}
	for _, file := range r.Files {
		if strings.HasPrefix(file[1], "#!") {
			file[1] = executable + file[1]
		}
		put(file[0], file[1])
	}
	for _, link := range r.Links {
		put(link[0], "-> "+link[1])
	}
	for _, repository := range r.Repositories {
		machine[r.Root+"/"+repository+"/.git/HEAD"] = ""
	}
	for _, pair := range r.Env {
		name, value, _ := strings.Cut(pair, "=")
		machine["$"+name] = spell(value)
	}
	snapshot := machine.load(t, agent, r.Root+"/home", r.Root+"/"+r.Dir)
	if err := snapshot.Err(); err != nil || r.AgentStops {
		if err == nil || !r.AgentStops {
			t.Errorf("the agent stops: %t; we say: %v", r.AgentStops, err)
		}
		return
	}
	ours := strings.ReplaceAll(prompt.Render(snapshot, prompt.Wording{}).Text, r.Root, "$CASE")
	rest := ours
	for _, entry := range r.Entries {
		_, after, found := strings.Cut(rest, entry)
		if !found {
			t.Fatalf("the agent lists %q, and we do not, or not there:\n%s", entry, ours)
		} else if !r.Unordered {
			rest = after
		}
	}
	if strings.Count(ours, "zz") != r.Marks {
		t.Errorf("we list more than the agent's %q:\n%s", r.Entries, ours)
	}
}
