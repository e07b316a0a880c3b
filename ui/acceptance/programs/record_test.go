//go:build conformance && linux

package programs

import (
	"cmp"
	"compress/gzip"
	"encoding/gob"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

var records = flag.Bool("record", false, "save what the real programs send, for go test ./... to replay")

// recording has the fields of agenttest.Recording, which describes them.
type recording struct {
	Name, Root, Dir       string
	Files, Links          [][2]string
	Repositories, Env     []string
	Entries               []string
	Marks                 int
	Unordered, AgentStops bool
}

var recorded struct {
	sync.Mutex
	byAgent map[string][]recording
}

func pairs(of map[string]string) (sorted [][2]string) {
	for name, value := range of {
		sorted = append(sorted, [2]string{name, value})
	}
	slices.SortFunc(sorted, func(a, b [2]string) int { return strings.Compare(a[0], b[0]) })
	return sorted
}

// record keeps a case on which both sides agree. The prompt is ours.
func (p program) record(t *testing.T, s setup, root, prompt string, theirs []string) {
	if !*records || s.prepare != nil || s.ourArgs != nil {
		return
	}
	files := slices.DeleteFunc(slices.Concat(pairs(p.files), pairs(s.files)), func(file [2]string) bool {
		return strings.HasSuffix(file[0], ".pem")
	})
	recorded.Lock()
	defer recorded.Unlock()
	if recorded.byAgent == nil {
		recorded.byAgent = map[string][]recording{}
	}
	recorded.byAgent[p.agent] = append(recorded.byAgent[p.agent], recording{
		Name: t.Name()[strings.IndexByte(t.Name(), '/')+1:], Root: root, Dir: cmp.Or(s.dir, "work"), Files: files,
		Links: pairs(s.links), Repositories: s.repositories, Env: s.env, Entries: theirs,
		Marks: strings.Count(prompt, "zz"), Unordered: p.unordered, AgentStops: slices.Contains(theirs, stops),
	})
}

func (p program) saveRecordings(t *testing.T) {
	if !*records {
		return
	}
	if testing.Short() {
		t.Fatal("-record saves the whole run, so it cannot go with -short")
	}
	name, _, _ := strings.Cut(p.agent, "@")
	dir := filepath.Join("../../../loader/internal/agents", name, "testdata")
	fixture.Must(t, os.MkdirAll(dir, 0o755))
	file, err := os.Create(filepath.Join(dir, "recorded.gob.gz"))
	fixture.Must(t, err)
	packed, all := gzip.NewWriter(file), recorded.byAgent[p.agent]
	slices.SortFunc(all, func(a, b recording) int { return strings.Compare(a.Name, b.Name) })
	fixture.Must(t, gob.NewEncoder(packed).Encode(all))
	fixture.Must(t, packed.Close())
	fixture.Must(t, file.Close())
}
