// Package pi is the pi coding agent, as its requests and its source show it.
package pi

import (
	"bytes"
	"cmp"
	"path"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/install"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Family is its releases.
func Family() agent.Family {
	return agent.Family{
		Name: "pi", Traits: traits,
		Known:   []string{"1.11.0"},
		Release: func(versions.Version) agent.Agent { return pi{} },
	}
}

var packages = []string{"@earendil-works/pi-coding-agent", "@mariozechner/pi-coding-agent"}

var traits = agent.Traits{
	Title:            "pi",
	OpenConversation: "A conversation that is open sees a change after /reload.",
	Signs: agent.Signs{
		Node: packages, Skills: []string{".pi/skills"}, Project: []string{".pi"},
		Home: []string{".pi/agent"}, Variable: homeVariable,
	},
	Sharing: agent.Sharing{Folder: agent.SharedFolder, Hide: agent.HideByKey},
	Distribution: install.Distribution{
		Registry: install.NPM, Packages: packages, Programs: []string{"pi"},
		Versioned: install.Managed("pi-coding-agent"),
	},
	Layout: agent.XMLLayout,
}

type pi struct {
	// noReader is set where the model has no tool with which to open a skill.
	noReader fault.Restriction
}

// role is what a source is to it.
type role struct {
	scope string
	// isShared marks .agents/skills, and isNamed a path from the settings. Only is the file that such a path names.
	isShared, isNamed bool
	only              string
	filter            *filter
	restriction       fault.Restriction
}

func (r role) Scope() string { return r.scope }

func roleOf(source agent.Source) role {
	r, _ := source.Role.(role)
	return r
}

func (pi) Profile() agent.Profile {
	return agent.Profile{
		Unexamined: []string{"its command line", "what its extensions add"},
		Listing: agent.Listing{
			Entry: agent.XMLEntry, HasWhenEmpty: true, Separator: "\n\n",
			Template: "Each of these skills has a file, to be read when it suits the task.\n\n" +
				"<available_skills>\n{skills_list}\n</available_skills>",
		},
	}
}

func (pi) Search(source agent.Source) walk.Search {
	r := roleOf(source)
	search := walk.Search{
		Depth: walk.AnyDepth, StopsAtSkill: true, OwnFile: walk.OwnFileAlone, Paths: walk.Cleaned,
		Loose: walk.LooseInSource, Only: r.only,
		Skips: func(name string) bool { return walk.IsHidden(name) || name == "node_modules" },
	}
	if r.isShared {
		search.Loose = walk.LooseInFolders
	}
	if r.only == "" {
		search.FolderFiles = ignoreFiles
	}
	return search
}

var keys = judge.SpecKeys(judge.UserOnly)

func (p pi) Judge(source agent.Source, r *judge.Reading) {
	if !r.Begin(judge.JavaScript(), keys) {
		return
	}
	r.ReplaceInvalid()
	if !r.Split(fence) {
		return
	}
	r.UnifyLineEnds()
	if !r.Parse(judge.Parser{Dialect: header.NodeYAML()}) {
		return
	}
	r.Name = cmp.Or(declaredName(r), path.Base(path.Dir(r.Found.Path)))
	if value := r.Fields.Get("description"); value == nil || value.Kind == header.Null {
		r.Record(fault.Drops, fault.Missing{Key: "description"})
	} else if r.RequireKind("description", header.String) && r.Required("description") != "" {
		r.Description = value.Text
	}
	own := roleOf(source)
	r.Restrict(own.restriction)
	r.Restrict(ignored(r.Found))
	r.Restrict(own.filter.exclusion(r.Found.Path, own.isNamed))
	if value := r.Fields.Get(judge.UserOnly); value != nil && value.Kind == header.Bool && value.Text == "true" {
		r.KeepForUser()
	}
	r.Restrict(p.noReader)
}

// declaredName is "" unless the name is text, which the agent does not trim.
func declaredName(r *judge.Reading) string {
	value := r.Fields.Get("name")
	if value == nil || value.Kind == header.Null {
		return ""
	}
	if value.Kind != header.String {
		r.Record(fault.Alters, fault.NotText{Key: "name", Printed: path.Base(path.Dir(r.Found.Path))})
		return ""
	}
	return value.Text
}

// fence takes any one character after the opening dashes for the line's end. The header ends at the first line that
// starts with three dashes.
func fence(data []byte) (start, end int, ok bool) {
	rest, opens := bytes.CutPrefix(data, []byte(document.Fence))
	if !opens {
		return 0, 0, false
	}
	_, size := utf8.DecodeRune(rest)
	if bytes.HasPrefix(rest, []byte("\r\n")) {
		size++
	}
	start = len(document.Fence) + size
	for end := range judge.DashedLines(data) {
		return start, end, start <= end
	}
	return 0, 0, false
}
