// Package gemini is Gemini CLI.
package gemini

import (
	"bytes"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Family is its releases.
func Family() agent.Family {
	return agent.Family{
		Name: "gemini", Traits: traits,
		Known:   []string{"0.61.0", "0.72.0"},
		Release: func(versions.Version) agent.Agent { return gemini{} },
	}
}

type gemini struct {
	// disabled has each name in lower case.
	disabled map[string]agent.Place
	noSkills fault.Restriction
}

// bundledSkills are those of the release's own, by their size alone.
var bundledSkills = []agent.Bundled{
	{Name: "skill-creator", Characters: 440, Tokens: 100},
	{Name: "antigravity-support", Characters: 495, Tokens: 113},
}

var keys = judge.SpecKeys()

func (gemini) Profile() agent.Profile {
	return agent.Profile{
		Unexamined: []string{"its command line", "what an administrator sets remotely"},
		Listing: agent.Listing{
			Entry: []string{
				"  <skill>", "    <name>{name}</name>", "    <description>{description}</description>",
				"    <location>{path}</location>", "  </skill>",
			},
			Template: "# Skills\n\nCall `activate_skill` with one of these names to read that skill in full.\n\n" +
				"<available_skills>\n{skills_list}\n</available_skills>",
			HasWhenEmpty: true, Separator: "\n\n",
		},
	}
}

func (gemini) Search(agent.Source) walk.Search {
	return walk.Search{
		OwnFile: walk.OwnFileToo, Paths: walk.Cleaned,
		Skips: func(name string) bool { return walk.IsHidden(name) || name == "node_modules" },
	}
}

func (g gemini) Resolve(catalog *agent.Catalog) agent.Resolution {
	resolution := agent.LastWins(catalog)
	resolution.RaceWithinSource(catalog)
	resolution.BuiltIn = agent.BuiltInSkills(bundledSkills...)
	for _, skill := range bundledSkills {
		if !catalog.Has(skill.Name) && g.switchedOff(skill.Name).Outcome == "" {
			resolution.Bundled = append(resolution.Bundled, skill)
		}
	}
	return resolution
}

func (g gemini) Judge(source agent.Source, r *judge.Reading) {
	if !r.Begin(judge.JavaScript(), keys) {
		return
	}
	r.RejectBOM()
	r.ReplaceInvalid()
	if !r.Split(fence) || !r.Parse(judge.Parser{Dialect: header.JSYAML(), Rescue: header.ByLines}) {
		return
	}
	if !isText(r, "name") || !isText(r, "description") {
		// The agent now reads the header line by line. If both readings lack a key, the file is dropped either way.
		// Keep the YAML reading then, because only it has the misspelt key that the finding can point to.
		byLines := header.ByLines(r.Frontmatter.Text)
		isLacking := func(key string) bool { return r.Fields.Get(key) == nil && byLines.Get(key) == nil }
		if !isLacking("name") && !isLacking("description") {
			r.Fields = byLines
		}
	}
	r.Name = strings.Map(replaceUnsafe, untrimmed(r, "name"))
	r.Description = untrimmed(r, "description")
	if role, ok := source.Role.(role); ok {
		r.Restrict(role.restriction)
	}
	r.Restrict(g.switchedOff(r.Name))
}

// fence allows nothing after the opening fence, and anything after the closing one.
func fence(data []byte) (start, end int, ok bool) {
	if !bytes.HasPrefix(data, []byte("---\n")) && !bytes.HasPrefix(data, []byte("---\r\n")) {
		return 0, 0, false
	}
	start = bytes.IndexByte(data, '\n') + 1
	length := bytes.Index(data[start:], []byte("\n---"))
	if length < 0 {
		return 0, 0, false
	}
	return start, start + len(bytes.TrimSuffix(data[start:start+length], []byte("\r"))), true
}

func isText(r *judge.Reading, key string) bool {
	value := r.Fields.Get(key)
	return value != nil && value.Kind == header.String
}

func untrimmed(r *judge.Reading, key string) string {
	if !isText(r, key) {
		return r.Required(key)
	}
	return r.Fields.Get(key).Text
}

func replaceUnsafe(r rune) rune {
	if strings.ContainsRune(`:\/<>*?"|`, r) {
		return '-'
	}
	return r
}
