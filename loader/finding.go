package loader

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"path"
	"slices"

	"github.com/skillscope/skillscope/loader/internal/lint"
	"github.com/skillscope/skillscope/loader/rules"
)

// Finding is one problem, with its place, cause and fix.
type Finding = lint.Finding

// Diagnostic is a finding with what tools need beside it.
type Diagnostic struct {
	Finding
	// Copy is the skill that it is about, or nil for one about a source, the settings or the whole listing.
	Copy *Copy
	// Edits to the file at Path make the fix, where that has one right form.
	Edits   []Edit
	Related []Related
	// Fingerprint is the same in another load for as long as the problem stands, though lines or the checkout move.
	Fingerprint string
}

// Edit replaces a range of a file's bytes, as stored.
type Edit = lint.Edit

// Move is a change of place that makes the agent find a skill.
type Move = lint.Move

// Related is another place that bears on a finding.
type Related = lint.Related

// Findings yields every finding with the copy that it is about, which is nil for one
// about a source, the settings or the whole listing. The findings must not be modified.
func (s *Snapshot) Findings() iter.Seq2[*Finding, *Copy] {
	return func(yield func(*Finding, *Copy) bool) {
		for d, about := range s.diagnostics {
			if !yield(&d.Finding, about.copy) {
				return
			}
		}
	}
}

// Diagnostics yields the same findings in the same order, with their edits, related places and fingerprints.
func (s *Snapshot) Diagnostics() iter.Seq[Diagnostic] {
	return func(yield func(Diagnostic) bool) {
		occurrences := map[string]int{}
		for d, about := range s.diagnostics {
			identity := fmt.Sprintf("%s %q %q", d.Rule, about.place(d), d.Subject)
			occurrences[identity]++
			sum := sha256.Sum256(fmt.Append(nil, identity, occurrences[identity]))
			out := Diagnostic{d.Finding, about.copy, d.Edits, d.Related, hex.EncodeToString(sum[:12])}
			if !yield(out) {
				return
			}
		}
	}
}

// owner is what a finding is about: a copy in a source, a source, or neither.
type owner struct {
	source *SourceState
	copy   *Copy
}

// place names the owner for a fingerprint. It uses no absolute path, so the fingerprint stays the same when the
// checkout moves.
func (o owner) place(d *lint.Diagnostic) string {
	switch {
	case o.copy != nil:
		return o.source.Label + "/" + o.copy.Relative
	case o.source != nil:
		return o.source.Label
	case d.Rule == rules.OverBudget:
		return ""
	}
	return path.Base(path.Dir(d.Path)) + "/" + path.Base(d.Path)
}

func (s *Snapshot) diagnostics(yield func(*lint.Diagnostic, owner) bool) {
	each := func(diagnostics []lint.Diagnostic, about owner) bool {
		for i := range diagnostics {
			if !yield(&diagnostics[i], about) {
				return false
			}
		}
		return true
	}
	if !each(s.overall, owner{}) {
		return
	}
	for i := range s.Sources {
		if source := &s.Sources[i]; !each(source.diagnostics, owner{source: source}) {
			return
		}
	}
	for i := range s.Copies {
		c := &s.Copies[i]
		about := owner{source: &s.Sources[c.Source], copy: c}
		if !c.inCollection && !each(c.diagnostics, about) || !each(c.ofPlace, about) {
			return
		}
	}
}

// With returns a copy of the snapshot with more findings about the library as a whole. The phrases in unread are added
// to Unread and Unexamined.
func (s *Snapshot) With(findings []Finding, unread ...string) *Snapshot {
	unread = slices.DeleteFunc(slices.Clone(unread),
		func(phrase string) bool { return slices.Contains(s.Unread, phrase) })
	if len(findings)+len(unread) == 0 {
		return s
	}
	with := *s
	with.Unread, with.Unexamined = slices.Concat(s.Unread, unread), slices.Concat(s.Unread, unread, s.Agent.unexamined)
	with.overall = append(slices.Clip(s.overall), asDiagnostics(findings)...)
	return &with
}

func asDiagnostics(findings []Finding) (all []lint.Diagnostic) {
	for _, f := range findings {
		all = append(all, lint.Diagnostic{Finding: f, Subject: f.Message})
	}
	return all
}
