package opencode

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

var placeholder = regexp.MustCompile(`\{(env|file):([^}\n]+)\}`)

// readConfig fills in {env:NAME} and {file:PATH} before it parses, as the agent does.
func (f finder) readConfig(path string) *agent.File {
	text, _ := f.ReadText(path)
	return f.parseConfig(path, filepath.Dir(path), text)
}

func (f finder) parseConfig(name, dir, text string) *agent.File {
	filled := placeholder.ReplaceAllStringFunc(text, func(written string) string {
		match := placeholder.FindStringSubmatch(written)
		if match[1] == "env" {
			return f.Getenv(match[2])
		}
		content, _ := f.ReadText(hostpath.From(dir, f.ExpandHome(match[2])))
		quoted, _ := json.Marshal(strings.TrimSpace(content)) // a string always encodes
		return string(quoted[1 : len(quoted)-1])
	})
	return f.ParseJSON(name, filled, agent.Fatal(jsonfile.Relaxed))
}
