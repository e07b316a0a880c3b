// Package check decides whether a library passes, for one agent or several. It does no I/O.
package check

import (
	"errors"
	"iter"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
)

// Run is the library as one agent loaded it.
type Run struct {
	Snapshot *loader.Snapshot
	// Disabled are the rules that are switched off.
	Disabled []rules.Rule
	// Budget is the most Tokens that the prompt may have, or 0 for no limit.
	Budget, Tokens int
	// Profile names the project's set-up, or is "".
	Profile string
	// IsOptional marks a run that may have no skills while another has some, as for an agent that was only guessed.
	// IsExtra marks one that adds to another, so that what both find is not said to be its own.
	IsOptional, IsExtra bool
	// Old is the library at an earlier commit, whose findings do not count; or nil.
	Old *loader.Snapshot
	// Concerns, if set, limits the findings to those that it accepts.
	Concerns func(loader.Diagnostic) bool
	// Counts, if set, limits the files that count as dropped or ignored to those that it accepts.
	Counts func(*loader.Copy) bool
	// Identify, if set, gives a path that is the same for one file in every run.
	Identify func(path string) string
}

// Problem is a finding, with the agents that it holds for.
type Problem struct {
	*loader.Finding
	// Copy is the skill that it is about, in its first run, or nil.
	Copy *loader.Copy
	// Run is the index of the first run that found it.
	Run int
	// Agents are in the form that loader.ParseAgent reads.
	Agents   []string
	Profiles []string
}

// Failure is a fault of one run's library as a whole.
type Failure struct {
	Kind FailureKind
	// Run is an index into the runs.
	Run int
}

// FailureKind says what is wrong with a library as a whole.
type FailureKind int

const (
	// NoSkills means that the agent neither loads nor drops anything, so that nothing was checked.
	NoSkills FailureKind = iota
	// OverBudget means that the prompt has more tokens than its budget.
	OverBudget
)

// Verdict is the outcome of a check.
type Verdict struct {
	// Problems has the gravest first. What several agents find alike is there once.
	Problems                []Problem
	Errors, Warnings, Notes int
	Failures                []Failure
	// Incomplete says which source could not be read in full, or is nil.
	Incomplete error
	// Unread names what this project has that bears on a run's listing, and was not read. Unexamined has that too, and
	// the limits that hold for every project.
	Unread, Unexamined []string
	// Old and Elsewhere count the errors and warnings that were left out as not new, and as about other files.
	Old, Elsewhere int
	// Dropped and Ignored count the files that some run loses. A check may pass with either.
	Dropped, Ignored int
}

// Passed reports whether everything was read, and nothing fails. A warning fails only a strict check.
func (v *Verdict) Passed(strict bool) bool {
	if strict && v.Warnings > 0 {
		return false
	}
	return v.Incomplete == nil && v.Errors == 0 && len(v.Failures) == 0
}

// Judge gives one verdict over all the runs.
func Judge(runs ...Run) *Verdict {
	v := &Verdict{}
	for i, run := range runs {
		if run.isEmpty() && (!run.IsOptional || i == 0 &&
			!slices.ContainsFunc(runs, func(r Run) bool { return !r.isEmpty() })) {
			v.Failures = append(v.Failures, Failure{Kind: NoSkills, Run: i})
		}
		if run.Budget > 0 && run.Tokens > run.Budget {
			v.Failures = append(v.Failures, Failure{Kind: OverBudget, Run: i})
		}
		suffix, agent := "", run.Snapshot.Agent
		if slices.ContainsFunc(runs, func(other Run) bool { return other.Snapshot.Agent.Name != agent.Name }) {
			suffix = " (" + agent.Name + ")"
		}
		v.Unread = addPhrases(v.Unread, run.Snapshot.Unread, suffix)
		v.Unexamined = addPhrases(v.Unexamined, run.Snapshot.Unexamined, suffix)
		if agent.Far {
			v.Unread = addPhrases(v.Unread, []string{FarRelease(agent)}, "")
		}
		err := run.Snapshot.Err()
		if v.Incomplete == nil && errors.Is(err, loader.ErrIncomplete) {
			v.Incomplete = err
		}
	}
	v.countLost(runs)
	bySeverity := map[rules.Severity][]Problem{}
	for _, problem := range withoutAssumedTwins(v.merge(runs), runs) {
		bySeverity[problem.Severity] = append(bySeverity[problem.Severity], problem)
	}
	v.Problems = slices.Concat(bySeverity[rules.Error], bySeverity[rules.Warning], bySeverity[rules.Note])
	v.Errors = len(bySeverity[rules.Error])
	v.Warnings = len(bySeverity[rules.Warning])
	v.Notes = len(bySeverity[rules.Note])
	return v
}

// FarRelease words what is not known of a release that is far from the verified ones.
func FarRelease(agent loader.Agent) string {
	return "the rules of " + agent.Name + " " + agent.Version + ", which is far from the releases that we have checked"
}

func addPhrases(known, more []string, suffix string) []string {
	for _, phrase := range more {
		if !slices.Contains(known, phrase+suffix) {
			known = append(known, phrase+suffix)
		}
	}
	return known
}

func (r Run) isEmpty() bool {
	counts := r.Snapshot.Counts()
	return counts.Active+counts.Dropped == 0
}

func (r Run) identify(path string) string {
	if r.Identify == nil {
		return path
	}
	return r.Identify(path)
}

func (v *Verdict) countLost(runs []Run) {
	lost := map[string]loader.Status{}
	for _, run := range runs {
		for i := range run.Snapshot.Copies {
			c := &run.Snapshot.Copies[i]
			isLost := c.Status == loader.Dropped || c.Status == loader.Ignored && !c.Nested()
			if isLost && (run.Counts == nil || run.Counts(c)) {
				lost[run.identify(c.RealPath())] = c.Status
			}
		}
	}
	for _, status := range lost {
		if status == loader.Dropped {
			v.Dropped++
		} else {
			v.Ignored++
		}
	}
}

// merge gives one problem for what several runs find alike, and for a file that two paths lead to.
func (v *Verdict) merge(runs []Run) (problems []Problem) {
	seen := map[loader.Finding]int{}
	old, elsewhere := map[loader.Finding]bool{}, map[loader.Finding]bool{}
	for i, run := range runs {
		for f, about := range run.findings() {
			key := *f.Finding
			if about != nil && key.Path == about.Path {
				key.Path = about.RealPath()
			}
			key.Path = run.identify(key.Path)
			switch at, isSeen := seen[key]; {
			case f.isOld:
				old[key] = true
			case f.isElsewhere:
				elsewhere[key] = true
			case isSeen && run.IsExtra && !runs[problems[at].Run].IsExtra:
			case isSeen:
				problems[at].foundBy(run)
			default:
				seen[key] = len(problems)
				problems = append(problems, Problem{Finding: f.Finding, Copy: about, Run: i})
				problems[len(problems)-1].foundBy(run)
			}
		}
	}
	v.Old, v.Elsewhere = countGrave(old), countGrave(elsewhere)
	return problems
}

// withoutAssumedTwins adds each modelled agent to the error that another agent has at the same place, in place of its
// own warning, since the two have one cause.
func withoutAssumedTwins(problems []Problem, runs []Run) []Problem {
	isModelled := func(run Run) bool { return run.Snapshot.Agent.Trust == loader.Modelled }
	if !slices.ContainsFunc(runs, isModelled) {
		return problems
	}
	placeOf := func(p Problem) loader.Finding {
		return loader.Finding{Rule: p.Rule, Path: runs[p.Run].identify(p.Copy.RealPath()), Line: p.Line}
	}
	certain := map[loader.Finding]*Problem{}
	for i, p := range problems {
		if p.Severity == rules.Error && p.Copy != nil {
			certain[placeOf(p)] = &problems[i]
		}
	}
	twins := map[*loader.Finding]bool{}
	for _, p := range problems {
		if p.Severity == rules.Warning && p.Copy != nil && isModelled(runs[p.Run]) && certain[placeOf(p)] != nil {
			certain[placeOf(p)].foundBy(runs[p.Run])
			twins[p.Finding] = true
		}
	}
	return slices.DeleteFunc(problems, func(p Problem) bool { return twins[p.Finding] })
}

func countGrave(findings map[loader.Finding]bool) (n int) {
	for f := range findings {
		if f.Severity != rules.Note {
			n++
		}
	}
	return n
}

func (p *Problem) foundBy(run Run) {
	if agent := run.Snapshot.Agent.String(); !slices.Contains(p.Agents, agent) {
		p.Agents = append(p.Agents, agent)
	}
	if run.Profile != "" && !slices.Contains(p.Profiles, run.Profile) {
		p.Profiles = append(p.Profiles, run.Profile)
	}
}

type sorted struct {
	*loader.Finding
	isOld, isElsewhere bool
}

// findings yields those of the rules that are switched on. Fingerprints take time, so only a filter asks for them.
func (r Run) findings() iter.Seq2[sorted, *loader.Copy] {
	return func(yield func(sorted, *loader.Copy) bool) {
		if r.Old == nil && r.Concerns == nil {
			for f, about := range r.Snapshot.Findings() {
				if !slices.Contains(r.Disabled, f.Rule) && !yield(sorted{Finding: f}, about) {
					return
				}
			}
			return
		}
		was := map[string]rules.Severity{}
		if r.Old != nil {
			for d := range r.Old.Diagnostics() {
				was[d.Fingerprint] = d.Severity
			}
		}
		for d := range r.Snapshot.Diagnostics() {
			f := sorted{&d.Finding, was[d.Fingerprint].Rank() >= d.Severity.Rank(), r.Concerns != nil && !r.Concerns(d)}
			if !slices.Contains(r.Disabled, d.Rule) && !yield(f, d.Copy) {
				return
			}
		}
	}
}
