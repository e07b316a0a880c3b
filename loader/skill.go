// Package loader reads layered Agent Skills libraries the way an agent does,
// and keeps what the agent discards: every copy of every name, with its fate
// and the cause.
package loader

import (
	"crypto/sha256"
	"strings"

	"github.com/skillscope/skillscope/loader/rules"
)

const skillFile = "SKILL.md"

// Source is a folder of skills. In a list of sources, later ones win.
type Source struct {
	Path string
	// Label names the source. Without one, the agent derives it from Path.
	Label string
	// Optional marks a conventional folder, whose absence is no problem.
	Optional bool

	// scope orders the listing of an agent that groups skills by kind of folder.
	scope int
	// created folders are made by the agent before it reads them.
	created bool
}

// Status is what the agent does with one copy of a skill.
type Status string

const (
	// Active copies are in the prompt, unless the skill is Hidden.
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
	// Hidden skills load but are kept out of the prompt.
	Hidden bool
	// SHA256 is of the whole file. It is zero if the file was not read, and with VerdictsOnly.
	SHA256 [sha256.Size]byte

	fate     Status
	folder   string
	real     string // the file with links resolved: its identity
	folded   string // Name without case and Unicode form
	nameLine int
	nested   bool
	unjudged bool // past our own limits
	findings []Finding
}

// Folder is the name of the folder that holds the file.
func (s *Skill) Folder() string { return s.folder }

// RealPath is Path with every link resolved.
func (s *Skill) RealPath() string { return s.real }

// Dir is the path of the folder that holds the file.
func (s *Skill) Dir() string { return parent(s.Path) }

func parent(path string) string {
	if at := strings.LastIndexByte(path, '/'); at > 0 {
		return path[:at]
	} else if at == 0 {
		return "/"
	}
	return "."
}

// Finding is one problem, with its place, cause and fix.
type Finding struct {
	Rule     rules.Rule
	Severity rules.Severity
	Path     string
	// Line and Column count from 1, in characters. They are 0 where they do not apply.
	Line, Column int
	Message      string
	// Fix says what to do. Any lines after its first are text to type.
	Fix string
	// Excerpt is the file's own line, or the part of it around the column.
	Excerpt string
	// Caret is the place in Excerpt that Column refers to, from 1; or 0.
	Caret int
}

func finding(rule rules.Rule, path string, line int, message, fix string) Finding {
	return Finding{Rule: rule, Severity: rule.Severity(), Path: path, Line: line, Message: message, Fix: fix}
}

// brief shortens untrusted text for use in a message.
func brief(text string) string {
	const most = 80
	if cut := firstRunes(text, most); len(cut) < len(text) {
		return cut + "…"
	}
	return text
}

func firstRunes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}

// quoted keeps non-ASCII text readable, as %q does not for every script.
func quoted(text string) string { return `"` + strings.ReplaceAll(brief(text), "\n", `\n`) + `"` }
