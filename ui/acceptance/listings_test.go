//go:build unix

package acceptance

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// recordedListings has set-ups with the entries that the real Claude Code and Codex sent. Their skills' names hold
// "zz".
//
//go:embed testdata/listings.json
var recordedListings []byte

var (
	folderAlias = regexp.MustCompile("(?m)^- `(r\\d+)` = `(.*)`$")
	ownEntry    = regexp.MustCompile("(?im)^- [^\\s`]*zz.*")
)

func TestListingsEqualTheRecordedOnes(t *testing.T) {
	var cases []struct {
		Agent, Name, Cwd string
		Files            map[string]json.RawMessage
		Entries          []string
	}
	fixture.Must(t, json.Unmarshal(recordedListings, &cases))
	for _, c := range cases {
		t.Run(c.Agent+"/"+c.Name, func(t *testing.T) {
			// The budget of Codex counts the length of paths, so the folder's is as short as when it was recorded.
			root, err := os.MkdirTemp("/tmp", "case")
			fixture.Must(t, err)
			defer os.RemoveAll(root)
			root, err = filepath.EvalSymlinks(root)
			fixture.Must(t, err)
			fixture.Write(t, root, map[string]string{"work/.git/HEAD": "", "home/notes.txt": ""})
			for name, raw := range c.Files {
				var text string
				var link struct{ Symlink string }
				if json.Unmarshal(raw, &text) == nil {
					fixture.Write(t, root, map[string]string{name: strings.ReplaceAll(text, "$CASE", root)})
					continue
				}
				fixture.Must(t, json.Unmarshal(raw, &link))
				fixture.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
				fixture.Must(t, os.Symlink(link.Symlink, filepath.Join(root, name)))
			}
			cmd := binary(t, "prompt", "--agent", c.Agent)
			cmd.Dir, cmd.Env = filepath.Join(root, cmp.Or(c.Cwd, "work")), append(cmd.Env, "HOME="+root+"/home")
			output, err := cmd.Output()
			fixture.Must(t, err)
			printed := string(output)
			for _, alias := range folderAlias.FindAllStringSubmatch(printed, -1) {
				printed = strings.ReplaceAll(printed, "(file: "+alias[1]+"/", "(file: "+alias[2]+"/")
			}
			if got := ownEntry.FindAllString(strings.ReplaceAll(printed, root, "$CASE"), -1); !slices.Equal(got,
				c.Entries) {
				t.Errorf("got  %.80q\nwant %.80q", got, c.Entries)
			}
		})
	}
}
