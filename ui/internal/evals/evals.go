// Package evals runs the trigger tests that skills ship, by estimate or with a model.
package evals

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/loader/match"
)

const maxFileBytes = 4 << 20

// Suite is the tests of one skill.
type Suite struct {
	Skill  *loader.Copy
	Tests  []*Test
	Damage []Damage
}

// Damage is a part of a file that could not be run.
type Damage struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Test is one request, and what came of its runs so far.
type Test struct {
	Query         string `json:"query"`
	ShouldTrigger bool   `json:"should_trigger"`
	File          string `json:"file"`
	Line          int    `json:"line"`
	Runs          int    `json:"runs"`
	Triggered     int    `json:"triggered"`
	// TakenBy are the other skills that were chosen.
	TakenBy []string `json:"taken_by"`
	Outcome Outcome  `json:"outcome"`
}

// Outcome is a test's result.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "passed"
	Failed Outcome = "failed"
	NotRun Outcome = "not-run"
)

// Of reads a skill's tests. It is nil if the skill has no file of them.
func Of(ctx context.Context, files loader.Backend, c *loader.Copy) *Suite {
	suite, found := &Suite{Skill: c}, false
	for _, name := range match.EvalFiles() {
		file := path.Join(c.Dir(), name)
		data, err := loader.ReadFile(ctx, files, file, maxFileBytes)
		if !inventory.HasFolder(c.Path) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, loader.ErrNotFolder) {
			continue
		}
		found = true
		if err != nil {
			suite.Damage = append(suite.Damage, Damage{File: file, Reason: err.Error()})
			continue
		}
		tests, damage := match.ParseEvals(data)
		for _, t := range tests {
			suite.Tests = append(suite.Tests, &Test{
				Query: t.Query, ShouldTrigger: t.ShouldTrigger, File: file, Line: t.Line, TakenBy: []string{},
				Outcome: NotRun,
			})
		}
		for _, d := range damage {
			suite.Damage = append(suite.Damage, Damage{file, d.Line, d.Reason})
		}
	}
	if !found {
		return nil
	}
	return suite
}

// Count is the number of tests with an outcome.
func Count(suites []*Suite, outcome Outcome) (n int) {
	for _, suite := range suites {
		for _, test := range suite.Tests {
			if test.Outcome == outcome {
				n++
			}
		}
	}
	return n
}

// Judge says which skills a request goes to.
type Judge func(ctx context.Context, request string) ([]*loader.Copy, error)

// Estimate is the judge that needs no model.
func Estimate(index *match.Index) Judge {
	return func(_ context.Context, request string) ([]*loader.Copy, error) {
		if chosen := index.Choice(request); chosen != nil {
			return []*loader.Copy{chosen}, nil
		}
		return nil, nil
	}
}

// Runner puts each test to a judge so many times, with so many calls at once.
type Runner struct {
	Judge         Judge
	Runs, Workers int
	// Done counts the calls that have been answered.
	Done atomic.Int64
}

// Run stops at the first error. The tests that it has finished by then keep their outcomes.
func (r *Runner) Run(ctx context.Context, suites []*Suite) error {
	running, whileWell := errgroup.WithContext(ctx)
	running.SetLimit(r.Workers)
	var mutex sync.Mutex
	for _, suite := range suites {
		for _, test := range suite.Tests {
			for run := 0; run < r.Runs && whileWell.Err() == nil; run++ {
				running.Go(func() error {
					chosen, err := r.Judge(whileWell, test.Query)
					if err != nil {
						return err
					}
					mutex.Lock()
					defer mutex.Unlock()
					test.record(suite.Skill, chosen, r.Runs)
					r.Done.Add(1)
					return nil
				})
			}
		}
	}
	return cmp.Or(running.Wait(), ctx.Err())
}

// record follows the specification's guide: a trigger rate of one half divides pass from fail.
func (t *Test) record(skill *loader.Copy, chosen []*loader.Copy, runs int) {
	t.Runs++
	if slices.ContainsFunc(chosen, func(c *loader.Copy) bool { return c.Name == skill.Name }) {
		t.Triggered++
	}
	for _, c := range chosen {
		if c.Name != skill.Name && !slices.Contains(t.TakenBy, c.Name) {
			t.TakenBy = append(t.TakenBy, c.Name)
		}
	}
	if t.Runs < runs {
		return
	}
	t.Outcome = Failed
	if 2*t.Triggered > t.Runs == t.ShouldTrigger {
		t.Outcome = Passed
	}
}

// All reads the trigger tests of each name, also one that does not load. Untested counts the listed ones with none.
func All(
	ctx context.Context, snapshot *loader.Snapshot, inParallel func(count int, work func(int)),
) (suites []*Suite, untested int) {
	files := snapshot.Library().Backend
	suites = make([]*Suite, len(snapshot.Groups))
	inParallel(len(suites), func(i int) { suites[i] = Of(ctx, files, snapshot.Groups[i].Lead()) })
	for i, suite := range suites {
		if winner := snapshot.Groups[i].Winner; suite == nil && winner != nil && !winner.Outcome().IsKeptBack() {
			untested++
		}
	}
	return slices.DeleteFunc(suites, func(suite *Suite) bool { return suite == nil }), untested
}
