package lint

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/spelling"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
)

// File is one file with one agent's verdict on it.
type File struct {
	Found   *walk.File
	Content *document.File
	*judge.Verdict
	Setting
	// NoNotes skips the checks of the rules that are notes.
	NoNotes bool
	// IsPacked is true of a file in an archive.
	IsPacked bool
	// ListsAnnotations is true if the agent shows the model a skill's license and compatibility.
	ListsAnnotations bool

	// rule is that of the running check, and fault the one that it explains, if any.
	rule     rules.Rule
	fault    fault.Fault
	reported []Diagnostic
}

// valueChecks need frontmatter that could be read.
var valueChecks = []Check[File]{
	{rules.NameFormat, nameFormat},
	{rules.NameMismatch, nameMismatch},
	{rules.DuplicateKey, duplicateKeys},
	{rules.MisspeltKey, misspeltKeys},
	{rules.UnknownKey, unknownKeys},
	{rules.CommentCut, cutByComment},
	{rules.HiddenCharacters, hiddenByEscapes},
	{rules.ForgedStructure, forgedStructure},
	{rules.MultiLineDescription, multiLineDescription},
	{rules.PlaceholderDescription, placeholderDescription},
	{rules.VagueDescription, vagueDescription},
	{rules.UploadRefused, refusedOnUpload},
}

var textChecks = []Check[File]{
	{rules.HiddenCharacters, hiddenCharacters},
	{rules.LongBody, longBody},
	{rules.FileName, nameOnDisk},
	{rules.MissingFile, absentFiles},
	{rules.SwitchedOff, switchedOff},
}

// Run returns the findings that explain why the agent drops or ignores the file. With advice, it returns all other
// findings too. If the file is parked on purpose and does not load, every finding but a crash becomes a note.
func (f *File) Run(advice bool) []Diagnostic {
	found := f.runAll(advice)
	if (f.Found.Ignored != nil || f.Dropped()) && f.IsParked() {
		for i := range found {
			if found[i].Rule != rules.CrashesAgent {
				found[i].Severity = rules.Note
			}
		}
	}
	return found
}

// IsParked reports whether the file is a draft, a template, a fixture or out of use, by its place or by its own word.
func (f *File) IsParked() bool {
	says := func(key string) bool {
		value := f.Fields.Get(key)
		return value != nil && strings.EqualFold(value.Text, "true")
	}
	return spelling.IsParked(f.Found.Relative) || says("draft") || says("deprecated")
}

func (f *File) runAll(advice bool) []Diagnostic {
	isIgnored := f.Found.Ignored != nil
	if standIn := walk.StandIn(f.Content.Raw); standIn != nil && !isIgnored {
		d := Gap(walk.Gap{Path: f.Found.Path, Cause: standIn})
		if f.Dropped() {
			d.Severity = rules.Error
		}
		return []Diagnostic{d}
	}
	for _, f.fault = range f.Faults {
		if f.fault.Effect >= fault.Drops || advice && !isIgnored {
			f.run(explanations)
		}
	}
	f.fault = fault.Fault{}
	if isIgnored {
		return []Diagnostic{f.explainIgnored()}
	}
	if advice && f.Fields != nil {
		f.run(valueChecks)
	}
	if advice {
		f.run(textChecks)
	}
	return f.reported
}

func (f *File) run(checks []Check[File]) {
	for _, check := range checks {
		f.rule = check.Rule
		if !f.NoNotes || f.rule.Severity() != rules.Note {
			check.Run(f)
		}
	}
}

// note is what a check has to say.
type note struct {
	// rule and severity are set where they are not the check's own, and path where it is not the file's.
	rule     rules.Rule
	severity rules.Severity
	path     string
	// key places it at that key of the frontmatter, in place of line.
	key          string
	line, column int
	// subject stands in the fingerprint where neither the key nor the line's text will do.
	subject string
	// bare leaves out the excerpt.
	bare         bool
	message, fix string
	edits        []Edit
	related      []Related
}

func (f *File) report(n note) {
	if n.key != "" {
		n.line = f.LineOf(n.key)
	}
	rule := cmp.Or(n.rule, f.rule)
	if f.fault.Effect == fault.Crashes {
		rule = rules.CrashesAgent
	}
	if f.saidEnough(rule) || rule != rules.MissingField && f.said(rule, n.line) {
		return
	}
	d := New(rule, cmp.Or(n.path, f.Found.Path), n.line, n.message, cmp.Or(n.fix, rule.Remedy()))
	d.Column = n.column
	d.Severity = cmp.Or(n.severity, d.Severity)
	if f.changesNothing(rule, n.key) {
		d.Severity = rules.Note
	}
	d.Edits, d.Related = n.edits, n.related
	if !n.bare && n.path == "" {
		d.Excerpt, d.Caret = excerpt(f.Content.Line(n.line), n.column)
	}
	d.Subject = cmp.Or(n.subject, chars.Brief(n.key), strings.TrimSpace(d.Excerpt))
	if f.fault.Effect == fault.LosesFrontmatter {
		d.Message += ", so the skill loads without its metadata"
	}
	if f.fault.Effect >= fault.Drops {
		d.Severity = rules.Error
	}
	f.reported = append(f.reported, d)
}

// changesNothing reports whether a finding is about the value of a key that the model is not shown.
func (f *File) changesNothing(rule rules.Rule, key string) bool {
	switch rule {
	case rules.MisspeltKey:
		key = f.meantKey(key)
	case rules.NotText, rules.CommentCut, rules.Truncated, rules.DuplicateKey:
	default:
		return false
	}
	isAnnotation := key == "license" || key == "compatibility"
	return key == "metadata" && rule == rules.NotText || f.HasFixedFolders && !f.ListsAnnotations &&
		(isAnnotation || key == "metadata" || key == "argument-hint" || !slices.Contains(f.Keys, key) && key != "")
}

func (f *File) said(rule rules.Rule, line int) bool {
	for i := range f.reported {
		if d := &f.reported[i]; d.Rule == rule && d.Line == line {
			return true
		}
	}
	return false
}

// saidEnough bounds the findings of one rule, since placing each takes a pass over the file.
func (f *File) saidEnough(rule rules.Rule) bool {
	const most = 20
	count := 0
	for i := range f.reported {
		if f.reported[i].Rule == rule {
			count++
		}
	}
	return count >= most
}

// excerpt cuts a long line down to the part around a column.
func excerpt(line []byte, column int) (text string, caret int) {
	const before, width = 60, 120
	if column > width-20 {
		for range column - before {
			_, size := utf8.DecodeRune(line)
			line = line[size:]
		}
		text, column = "…", before+1
	}
	kept := chars.First(string(line[:min(len(line), 4*width)]), width)
	if len(kept) < len(line) {
		kept += "…"
	}
	return text + kept, column
}

// written is the rest of a key's line, as typed.
func (f *File) written(key string) string {
	_, value, _ := bytes.Cut(f.Content.Line(f.LineOf(key)), []byte(":"))
	return string(bytes.TrimSpace(value))
}

// isCommand tells a command's file, which has a name of its own, from a skill's.
func (f *File) isCommand() bool { return !strings.EqualFold(path.Base(f.Found.Path), walk.SkillFile) }
