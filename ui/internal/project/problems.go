package project

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
)

// Problems is the one verdict on a project, which check prints and the explorer shows. A problem's Run is the index
// of the first set-up that has it, and its Copy is that set-up's.
type Problems struct {
	*check.Verdict
	// Setups have the findings about the project as a whole in their snapshots.
	Setups []Loaded
	// Costs has, for each set-up, its prompt's tokens where the configuration or a flag limits them; or nil.
	Costs   []*tokens.Breakdown
	Sharing []*Sharing
}

// Filter narrows a verdict. The zero value leaves nothing out.
type Filter struct {
	// Earlier has each set-up at another commit. What it found then does not count.
	Earlier []Loaded
	// Files, if OnlyFiles is set, are those whose findings count.
	Files     []string
	OnlyFiles bool
	// AreSkills says that Files are the folders of skills. What else lies in their sources then has no bearing.
	AreSkills bool
	// NoBudget spares the count of tokens, for a caller that asks only about single skills.
	NoBudget bool
}

// Problems judges set-ups together: all of the project's, or those around one. Only the end of ctx is an error.
func (p *Project) Problems(ctx context.Context, all []Loaded, filter Filter) (*Problems, error) {
	problems := &Problems{Costs: make([]*tokens.Breakdown, len(all))}
	problems.Setups, problems.Sharing = withProjectFindings(ctx, all)
	earlier, _ := withProjectFindings(ctx, filter.Earlier)
	runs := make([]check.Run, len(all))
	timesUnreached := map[string]int{}
	for i, one := range problems.Setups {
		runs[i] = one.run()
		if earlier != nil {
			runs[i].Old = earlier[i].Snapshot
		}
		if one.Budget > 0 && !filter.NoBudget {
			cost, err := p.counter.Breakdown(ctx, one.Snapshot, one.Section(one.Snapshot))
			if err != nil {
				return nil, err
			}
			problems.Costs[i], runs[i].Tokens = cost, cost.Total
		}
		if filter.OnlyFiles {
			var unreached []string
			runs[i].Concerns, unreached = one.concerns(one.Snapshot, filter.Files)
			if filter.AreSkills {
				runs[i].Concerns, runs[i].Counts = one.narrowedTo(filter.Files, runs[i].Concerns)
			}
			for _, file := range unreached {
				timesUnreached[file]++
			}
		}
	}
	problems.Verdict = check.Judge(runs...)
	for _, file := range filter.Files {
		if timesUnreached[file] >= len(all) {
			problems.AddUnread(file + ", which no source reaches")
		}
	}
	return problems, ctx.Err()
}

// OwnProblems are those of one set-up by itself. They take no I/O, and stand in while the project is being judged.
func OwnProblems(one Loaded) *Problems {
	verdict := check.Judge(one.run())
	verdict.Failures = nil
	return &Problems{Verdict: verdict, Setups: []Loaded{one}}
}

// AddUnread names something that bears on the verdict and was not read.
func (p *Problems) AddUnread(phrase string) {
	p.Unread, p.Unexamined = append(p.Unread, phrase), append(p.Unexamined, phrase)
}

func (l Loaded) run() check.Run {
	return check.Run{
		Snapshot: l.Snapshot, Disabled: l.Disabled, Budget: l.Budget, Profile: l.ProfileName(), Identify: l.Identify,
		IsOptional: l.Choice.Project.IsPicked || l.Settings.ListsAgents || l.IsBesideMain, IsExtra: l.IsBesideMain,
	}
}

// withProjectFindings adds what no set-up can find by itself: the skills that are not shared, or that nothing reads.
func withProjectFindings(ctx context.Context, all []Loaded) (with []Loaded, sharing []*Sharing) {
	sharing, setups := Compare(ctx, all), setupsOf(all)
	for _, one := range all {
		findings, unsearched := one.Uncovered(ctx, setups)
		one.Snapshot = one.Snapshot.With(append(findings, one.OwnFindings(ctx, one.Snapshot)...), unsearched...)
		for _, profile := range sharing {
			findings, unsearched = profile.findingsOf(one.Setup)
			one.Snapshot = one.Snapshot.With(findings, unsearched...)
		}
		with = append(with, one)
	}
	return with, sharing
}

// Folded gives the problems as people are shown them, with each fault once.
func (p *Problems) Folded() (folded []check.Problem) {
	// A finding is folded into another only if that other one is in the verdict. A filter may have left it out.
	standsForAnother := map[*loader.Copy]bool{}
	for _, problem := range p.Problems {
		if problem.Rule == rules.BrokenOverride || problem.Rule == rules.BrokenLink {
			standsForAnother[problem.Copy] = true
		}
	}
	for _, problem := range p.Problems {
		if standsForAnother[problem.Copy] {
			problem.Finding = p.Setups[problem.Run].Fold(problem.Finding, problem.Copy)
		}
		if problem.Finding != nil {
			folded = append(folded, problem)
		}
	}
	return folded
}

// Under names the profiles and the agents that a problem holds for. It is "" where the project has only one of each.
func (p *Problems) Under(problem check.Problem) string {
	differs := func(of func(Loaded) string) bool {
		return slices.ContainsFunc(p.Setups, func(one Loaded) bool { return of(one) != of(p.Setups[0]) })
	}
	var under []string
	if differs(Loaded.ProfileName) {
		under = slices.Clone(problem.Profiles)
	}
	if differs(func(one Loaded) string { return one.Snapshot.Agent.Name + one.Snapshot.Agent.Version }) {
		under = append(under, detect.Titles(problem.Agents...))
	}
	return strings.Join(under, ", ")
}

// Message is a problem's own, and then the set-ups that it holds for.
func (p *Problems) Message(problem check.Problem) string {
	// These name their agents already, or hold for all.
	if problem.Rule == rules.NotShared || problem.Rule == rules.Uncovered {
		return problem.Message
	}
	if under := p.Under(problem); under != "" {
		return problem.Message + " (" + under + ")"
	}
	return problem.Message
}

// About gives the problems of a skill under any set-up: those of a copy that has the name, or that is one of the files.
func (p *Problems) About(name string, files map[string]bool) (about []check.Problem) {
	for _, problem := range p.Folded() {
		setup := p.Setups[problem.Run]
		switch c := problem.Copy; {
		case c != nil && (c.Name == name || files[setup.FileOf(c)]), c == nil && files[setup.Identify(problem.Path)]:
			about = append(about, problem)
		}
	}
	return about
}

// Reports reports whether some problem is about a file on this machine, or about the folder of skills that it is in.
func (p *Problems) Reports(file string) bool {
	return slices.ContainsFunc(p.Problems, func(problem check.Problem) bool {
		setup := p.Setups[problem.Run]
		found := hostpath.Real(setup.Identify(problem.Path))
		isOfItsFolder := problem.Rule == rules.Uncovered && setup.Settings.DescribesProject &&
			path.Dir(path.Dir(found)) == path.Dir(path.Dir(file))
		return found == file || isOfItsFolder
	})
}
