// Package fix turns findings into new content. It makes an edit only if the file means the same afterwards, and no
// agent fares worse for it. Any other edit is a suggestion. It writes nothing.
package fix

import (
	"context"
	"crypto/sha256"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
)

const (
	skillFile = "SKILL.md"
	// One fault may hide the next, and each round mends one in each file.
	maxRounds = 40
)

// Setup is a library as one agent, or one profile, loads it.
type Setup struct {
	// Name stands for it in messages, as in "Codex" or "the profile ci".
	Name string
	// Snapshot must be loaded with checksums, and not with VerdictsOnly.
	Snapshot *loader.Snapshot
	// Wanted picks the findings to mend. Without it, the set-up only judges the repairs for the others.
	Wanted func(loader.Diagnostic) bool
	// Doubt returns why a fix is only to be suggested, or nil. It may be nil itself.
	Doubt func(loader.Diagnostic) error
	// Refuse returns why a file may not be written, or nil. It may be nil itself.
	Refuse func(loader.Diagnostic) error
}

// Repair is what would become of one file.
type Repair struct {
	// Setup is the index of the set-up that asked for it. Copy is the skill as that loaded it, and Result once
	// repaired.
	Setup         int
	Copy, Result  *loader.Copy
	Before, After []byte
	// NewName is set where the file is renamed within its folder.
	NewName string
	// Mended are the findings that it answers. With none, the file stays as it is.
	Mended []loader.Finding
	// Suggestions are the fixes that are left to the author.
	Suggestions []Suggestion
	// Refusal says why the file may not be written, where it could be mended.
	Refusal error

	file string
	// harm says who would fare worse for the repair, which has been taken back.
	harm error
}

// Suggestion is a fix that is shown and not made.
type Suggestion struct {
	loader.Finding
	// Doubt says why it is not made.
	Doubt string
}

// Plan finds the repairs for the findings that the set-ups want mended. If there are any, it calls judges for more
// set-ups that must not fare worse. Judges may be nil.
func Plan(ctx context.Context, setups []Setup, judges func() []Setup) ([]*Repair, error) {
	p := planner{byFile: map[string]*Repair{}}
	for _, setup := range setups {
		p.trials = append(p.trials, newTrial(setup))
	}
	for i := range setups {
		for range maxRounds {
			changed := p.mendOnce(ctx, i)
			if changed == nil {
				break
			}
			p.apply(ctx, changed)
		}
	}
	made := slices.DeleteFunc(slices.Clone(p.repairs), func(r *Repair) bool { return r.Mended == nil })
	if len(made) > 0 && judges != nil {
		for _, setup := range judges() {
			judge := newTrial(setup)
			judge.apply(ctx, made)
			p.trials = append(p.trials, judge)
		}
	}
	for harmful := p.takeBackHarm(); harmful != nil; harmful = p.takeBackHarm() {
		p.apply(ctx, harmful)
	}
	for i := range setups {
		p.suggest(i)
	}
	for _, repair := range p.repairs {
		repair.Result = p.trials[repair.Setup].resultOf(repair.Copy, repair)
	}
	isEmpty := func(r *Repair) bool { return r.Mended == nil && r.Suggestions == nil && r.Refusal == nil }
	return slices.DeleteFunc(p.repairs, isEmpty), ctx.Err()
}

type planner struct {
	trials  []*trial
	repairs []*Repair
	byFile  map[string]*Repair
}

func (p *planner) apply(ctx context.Context, repairs []*Repair) {
	for _, t := range p.trials {
		t.apply(ctx, repairs)
	}
}

// mendOnce takes one step in each file that a set-up wants mended.
func (p *planner) mendOnce(ctx context.Context, setup int) (changed []*Repair) {
	t, isChanged := p.trials[setup], map[*Repair]bool{}
	for _, s := range t.steps() {
		repair := p.repairOf(ctx, setup, s[0].Copy)
		if repair == nil || repair.Refusal != nil || isChanged[repair] || ctx.Err() != nil {
			continue
		}
		after, doubt := t.try(s, repair.After)
		if doubt != nil {
			continue
		}
		repair.Refusal = t.refusal(repair, s[0])
		if repair.Refusal != nil {
			repair.takeBack()
		} else {
			repair.take(s, after)
		}
		isChanged[repair] = true
		changed = append(changed, repair)
	}
	return changed
}

// repairOf returns the repair of a copy's file, and creates it on first use. It returns nil for a file that the first
// load did not find; the next run repairs that one.
func (p *planner) repairOf(ctx context.Context, setup int, c *loader.Copy) *Repair {
	t := p.trials[setup]
	if repair := t.files.byPath[path.Clean(c.Path)]; repair != nil {
		return repair
	}
	file := t.fileOf(c)
	if p.byFile[file] != nil || t.copies[file] == nil {
		return p.byFile[file]
	}
	repair := &Repair{Setup: setup, Copy: t.copies[file][0], file: file}
	data, err := loader.ReadFile(ctx, t.files.Backend, c.Path, loader.MaxFileBytes)
	if err != nil || sha256.Sum256(data) != c.SHA256 {
		repair.Refusal = errors.New("it has changed since it was read")
	}
	repair.Before, repair.After = data, data
	p.byFile[file] = repair
	p.repairs = append(p.repairs, repair)
	return repair
}

// suggest gives each fix that is left its reason.
func (p *planner) suggest(setup int) {
	t := p.trials[setup]
	for _, s := range t.steps() {
		repair := t.files.byPath[path.Clean(s[0].Copy.Path)]
		if repair == nil {
			repair = p.byFile[t.fileOf(s[0].Copy)]
		}
		if repair == nil || repair.Refusal != nil {
			continue
		}
		_, doubt := t.try(s, repair.After)
		if doubt == nil {
			doubt = repair.harm
		}
		for _, d := range s {
			isSaid := func(said Suggestion) bool { return said.Rule == d.Rule && said.Line == d.Line }
			if doubt != nil && !slices.ContainsFunc(repair.Suggestions, isSaid) {
				repair.Suggestions = append(repair.Suggestions, Suggestion{d.Finding, doubt.Error()})
			}
		}
	}
}

func (r *Repair) take(s step, after []byte) {
	r.After = after
	if IsRename(s[0]) {
		r.NewName = skillFile
	}
	for _, d := range s {
		r.Mended = append(r.Mended, d.Finding)
	}
}

func (r *Repair) takeBack() { r.After, r.NewName, r.Mended = r.Before, "", nil }

// IsRename reports whether a finding is mended by giving the file its right name: one that differs in case, or
// to which an editor added an extension. A README.md or SKILLS.md may be meant as a page.
func IsRename(d loader.Diagnostic) bool {
	name := path.Base(d.Path)
	return d.Rule == rules.FileName && name != skillFile &&
		(strings.EqualFold(name, skillFile) || strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), skillFile))
}

// step is the findings of one file that are mended together, in the order of their edits.
type step []loader.Diagnostic

// try returns the file with the step's edits made, or why they must not be.
func (t *trial) try(s step, file []byte) ([]byte, error) {
	if t.Doubt != nil {
		if doubt := t.Doubt(s[0]); doubt != nil {
			return nil, doubt
		}
	}
	if IsRename(s[0]) {
		return file, nil
	}
	after := file
	for _, d := range slices.Backward(s) {
		for _, edit := range slices.Backward(d.Edits) {
			after = slices.Concat(after[:edit.Start], []byte(edit.Text), after[edit.End:])
		}
	}
	return after, keepsMeaning(file, after, s[0].Copy.Folder())
}
