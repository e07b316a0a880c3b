// Package loader reads layered Agent Skills libraries the way an agent does,
// and keeps what the agent discards: every copy of every name, with its
// outcome and the cause.
package loader

import (
	"crypto/sha256"
	"hash/maphash"
	"path"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/lint"
	"github.com/skillscope/skillscope/loader/internal/spelling"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// Source is a folder of skills. In a list of sources, later ones win.
type Source = agent.Source

// Status groups the outcomes: all those of a copy that loads and wins are Active.
type Status string

const (
	// Active copies are in the prompt, unless something keeps them back.
	Active Status = "active"
	// Shadowed copies are valid, but another copy of the name wins.
	Shadowed Status = "shadowed"
	// Dropped copies are opened and rejected.
	Dropped Status = "dropped"
	// Ignored copies lie where the agent does not look.
	Ignored Status = "ignored"
)

// Skill is one SKILL.md. Where the agent loads it, the fields are the values
// that the agent uses; otherwise they are what the author seems to have meant.
type Skill struct {
	Name        string
	Description string
	// Path is the file as the agent prints it. The Backend can open it.
	Path string
	// Relative is the file's path from its source.
	Relative      string
	License       string
	Compatibility string
	Metadata      map[string]string
	AllowedTools  []string
	// Module is validated and recorded, never loaded.
	Module string
	// SHA256 is of the whole file. It is zero if the file was not read, and with VerdictsOnly.
	SHA256 [sha256.Size]byte

	kept    agent.Skill
	keys    []Key
	refusal *Restriction
	// content is a hash of the file, and gist that of Description. They are 0 with VerdictsOnly.
	content, gist uint64
	// verdict is the status before any copy wins over another.
	verdict Status
	// folded is Name without case and Unicode form.
	folded string
	// nested is ignored inside another skill, tooDeep below where the agent looks, and unjudged past our own limits.
	nested, tooDeep, unjudged bool
	isAlone, isParked         bool
	diagnostics               []lint.Diagnostic
	needs                     []lint.Need
}

// Folder is the name of the folder that holds the file.
func (s *Skill) Folder() string { return s.kept.Folder }

// Alias is a second name that the agent lists the skill with, or "".
func (s *Skill) Alias() string { return s.kept.Alias }

// RealPath is Path with every link resolved.
func (s *Skill) RealPath() string { return s.kept.RealPath }

// Nested reports whether the file is ignored because it lies inside another skill's folder.
func (s *Skill) Nested() bool { return s.nested }

// IsAlone reports whether the load saw nothing else in the file's folder. With VerdictsOnly it does not look.
func (s *Skill) IsAlone() bool { return s.isAlone }

// IsParked is true of a draft, a template, a fixture or a deprecated skill that the agent does not load.
func (s *Skill) IsParked() bool { return s.isParked }

// IsParkedAt reports whether a path from a source is that of such a file, whether or not an agent loads it.
func IsParkedAt(relative string) bool { return spelling.IsParked(relative) }

// Refusal is the rule that stops the model from using the skill, though it may be listed; or nil.
func (s *Skill) Refusal() *Restriction { return s.refusal }

// Move is the change of place that would make the agent find an ignored file, or nil.
func (s *Skill) Move() *Move {
	if s.verdict != Ignored {
		return nil
	}
	return s.diagnostics[0].Move
}

// Dir is the path of the folder that holds the file.
func (s *Skill) Dir() string { return storage.Parent(s.Path) }

// placedSource is a source, with what holds for all its files.
type placedSource struct {
	Source
	isPacked, listsAnnotations bool
	// lostLinks are those of the plan, where the source is a plugin's.
	lostLinks []string
}

func (l *Library) place(source Source) *placedSource {
	placed := &placedSource{Source: source, isPacked: Locate(l.Backend, source.Path).Packed}
	placed.listsAnnotations = strings.Contains(strings.Join(l.Agent.Listing.Entry, ""), "{annotations}")
	if source.PluginRoot != "" {
		placed.lostLinks = l.Plan.lostLinks
	}
	return placed
}

// lostLinkTo returns the link on the way to a file which the plugin's installer would lose, or "".
func (s *placedSource) lostLinkTo(relative string) string {
	for _, link := range s.lostLinks {
		if hostpath.Within(path.Join(s.Path, relative), link) {
			return link
		}
	}
	return ""
}

var contentSeed = maphash.MakeSeed()

// newSkill takes a file one way: to its document, to the agent's verdict, and through the checks.
func newSkill(found *walk.File, rules func(*judge.Reading), library *Library, source *placedSource) *Skill {
	advice := !library.VerdictsOnly
	v := judge.Judge(found, found.Content, rules)
	checked := lint.File{Found: found, Content: found.Content, Verdict: v, NoNotes: library.NoNotes}
	checked.HasFixedFolders = library.Agent.HasFolders()
	checked.IsPacked, checked.ListsAnnotations = source.isPacked, source.listsAnnotations
	if found.Ignored != nil {
		checked.Source, checked.Location = source.Path, Locate(library.Backend, source.Path)
	}
	skill := &Skill{
		Name: v.Name, Description: v.Description, Path: found.Path, Relative: found.Relative,
		License: v.License, Compatibility: v.Compatibility, Metadata: v.Metadata,
		AllowedTools: v.AllowedTools, Module: v.Module,
		refusal: v.Refusal, verdict: Active, folded: chars.Fold(v.Name), diagnostics: checked.Run(advice),
		isAlone: found.Beside != nil && found.Beside.IsEmpty(),
	}
	lint.LeaveToOwner(skill.diagnostics, source.Source)
	if library.Agent.Trust == Modelled {
		lint.Assume(skill.diagnostics)
	}
	if advice && !library.NoNotes && found.Ignored == nil && !v.Dropped() {
		skill.needs = checked.Needs()
	}
	if advice && found.Err == nil {
		skill.content, skill.gist = maphash.Bytes(contentSeed, found.Content.Raw), lint.Gist(v.Description)
	}
	if advice && found.Err == nil && !library.NoChecksums {
		skill.SHA256, skill.keys = sha256.Sum256(found.Content.Raw), otherKeys(v.Frontmatter)
	}
	skill.kept = agent.Skill{
		Name: v.Name, Description: v.Description, Alias: v.Alias,
		Path: found.Path, Relative: found.Relative, RealPath: found.RealPath, Folder: found.Folder,
		Judged: v.Restriction, Heading: v.Heading, Unread: v.Unread,
	}
	if v.Fields != nil {
		skill.kept.NameLine = v.LineOf("name")
	}
	switch link := source.lostLinkTo(found.Relative); {
	case link != "" && found.Ignored == nil:
		skill.verdict, skill.diagnostics = Ignored, []lint.Diagnostic{lint.LostSkill(found.Path, link)}
	case found.Ignored != nil:
		skill.verdict = Ignored
		_, skill.tooDeep = found.Ignored.(fault.TooDeep)
		_, skill.nested = found.Ignored.(fault.Nested)
	case v.Dropped():
		skill.verdict = Dropped
		skill.unjudged = v.Has(fault.Unknown)
	}
	skill.isParked = skill.verdict != Active && checked.IsParked()
	return skill
}
