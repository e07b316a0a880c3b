package fix

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
)

// takeBackHarm takes back the repairs by which some set-up fares worse, and returns them.
func (p *planner) takeBackHarm() (harmful []*Repair) {
	blame := func(t *trial, repair *Repair, harm string) {
		if harm != "" && repair != nil && repair.Mended != nil && repair.harm == nil {
			repair.harm = fmt.Errorf("%s would %s", cmp.Or(t.Name, "the agent"), harm)
			harmful = append(harmful, repair)
		}
	}
	for _, t := range p.trials {
		for i := range t.Snapshot.Copies {
			was := &t.Snapshot.Copies[i]
			own := p.byFile[t.fileOf(was)]
			is := t.resultOf(was, own)
			// A repair must not make a skill replace another in the same source. Replacing one in an earlier source is
			// fine, because that is what the later copy is for.
			if is != nil && was.Status == loader.Active && is.ShadowedBy != nil && is.ShadowedBy.Source == is.Source &&
				!is.SameFile(is.ShadowedBy) {
				blame(t, cmp.Or(t.files.byPath[path.Clean(is.ShadowedBy.Path)], own),
					fmt.Sprintf("let it take the place of %s, which has the same name", t.Snapshot.Place(was)))
			}
			if own != nil {
				blame(t, own, harmTo(was, is))
			}
		}
	}
	for _, repair := range harmful {
		repair.takeBack()
	}
	return harmful
}

// harmTo says how a skill is worse off, or is "".
func harmTo(was, is *loader.Copy) string {
	loads := func(c *loader.Copy) bool { return c.Status == loader.Active || c.Status == loader.Shadowed }
	switch {
	case is == nil, is.Status == loader.Dropped && was.Status != loader.Dropped, loads(was) && !loads(is):
		return "then drop the skill"
	case !loads(was):
		return ""
	case is.Name != was.Name && is.Name != is.Folder():
		return fmt.Sprintf("then call the skill %q", is.Name)
	}
	before := was.Findings()
	// An agent that could not read the frontmatter now gets what the author wrote, with all that follows from it.
	if slices.ContainsFunc(before, func(f loader.Finding) bool { return f.Severity == rules.Error }) {
		return ""
	}
	if is.Restriction().Outcome.IsKeptBack() && !was.Restriction().Outcome.IsKeptBack() {
		return "then hide the skill from the model"
	}
	for _, f := range is.Findings() {
		isOld := slices.ContainsFunc(before, func(old loader.Finding) bool { return old.Rule == f.Rule })
		if f.Severity != rules.Note && !isOld {
			return "then have a new problem: " + f.Message
		}
	}
	return ""
}
