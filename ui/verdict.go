package ui

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// verdict is the project's problems, ready to be shown. It must not be modified.
type verdict struct {
	*project.Problems
	groups []ruleGroup
	// warnsOf has the real paths of the skills with a warning that only the whole project shows, and no load does.
	warnsOf map[string]bool
	// isWhole is false while only the set-up that is shown has been judged.
	isWhole bool
	// loaded has the set-ups as they were read, for the load base of the set-up shown.
	loaded []project.Loaded
	base   *loader.Snapshot
}

// problems is the latest verdict. Until the first one, it is the shown set-up's own problems.
func (l *library) problems() *verdict { return cmp.Or(l.verdict, l.shown.own) }

// judge gives the verdict that check would give, with the shown set-up as it is being tried. It follows the first rows,
// since another set-up may be slow to read.
func (l *library) judge(shown *prepared) {
	setup, base, last := l.setup, l.base, l.verdict
	l.runner.Run(&l.judging, func(ctx context.Context) func() {
		all, unopened := setup.Project.Around(ctx, setup)
		next := &verdict{isWhole: true, base: base, loaded: last.loadAgain(ctx, all, setup, base)}
		next.loaded[slices.Index(all, setup)].Snapshot = shown.Snapshot
		var err error
		next.Problems, err = setup.Project.Problems(ctx, next.loaded, project.Filter{})
		if err != nil {
			return nil
		}
		if unopened != nil {
			next.Incomplete = unopened
		}
		next.groups, next.warnsOf = groupProblems(next.Problems, ""), map[string]bool{}
		for _, p := range next.Verdict.Problems {
			if p.Copy == nil && p.Severity != rules.Note && p.Rule != rules.OverBudget {
				next.warnsOf[p.Path] = true
			}
		}
		return func() {
			l.verdict = next
			if len(all) > 1 {
				l.watchSettings(l.watching.readAt)
			}
		}
	})
}

// loadAgain reads the set-ups other than the one shown, unless the last verdict has them and no file has changed since.
// A remote one is read once for each time that the project is opened. The verdict may be nil.
func (v *verdict) loadAgain(
	ctx context.Context, all []*project.Setup, shown *project.Setup, base *loader.Snapshot,
) []project.Loaded {
	known := map[*project.Setup]*loader.Snapshot{}
	for i := 0; v != nil && i < len(v.loaded); i++ {
		if one := v.loaded[i]; v.base == base || one.Store.IsRemote {
			known[one.Setup] = one.Snapshot
		}
	}
	isKnown := func(setup *project.Setup) bool { return setup == shown || known[setup] != nil }
	for _, one := range project.Load(ctx, slices.DeleteFunc(slices.Clone(all), isKnown), project.Checksums) {
		known[one.Setup] = one.Snapshot
	}
	loaded := make([]project.Loaded, len(all))
	for i, setup := range all {
		loaded[i] = project.Loaded{Setup: setup, Snapshot: known[setup]}
	}
	return loaded
}

// filesOfOthers are those with an error or a warning under another set-up than the one shown. They are watched, so
// that a problem goes once it is mended in an editor. The verdict may be nil.
func (v *verdict) filesOfOthers(shown *project.Setup) (files []string) {
	const most = 200
	if v == nil {
		return nil
	}
	for _, problem := range v.Verdict.Problems {
		setup := v.Setups[problem.Run].Setup
		if problem.Severity == rules.Note || len(files) == most {
			break
		}
		if setup != shown && problem.Copy != nil && setup.HostPath(problem.Path) != "" {
			files = append(files, setup.HostPath(problem.Path))
		}
	}
	return files
}
