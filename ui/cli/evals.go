package cli

import (
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/prompt/chat"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/evals"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

const runsWithModel = 3

func (a *app) evals(ctx context.Context, sources []string, flags matchFlags) error {
	client, hasModel := a.completeClient(flags.client)
	if !hasModel && flags.client != (chat.Client{}) {
		return errNoModel
	}
	skills := a.skillFolders(sources)
	setup, err := a.openTested(ctx, sources, skills)
	if err != nil {
		return err
	}
	snapshot, err := a.listingOf(ctx, setup)
	if err != nil {
		return err
	}
	suites, untested := evals.All(ctx, snapshot, setup.InParallel)
	if skills != nil {
		suites = slices.DeleteFunc(suites, func(suite *evals.Suite) bool {
			isIt := func(folder string) bool { return hostpath.Real(folder) == path.Dir(setup.FileOf(suite.Skill)) }
			return !slices.ContainsFunc(skills, isIt)
		})
		untested = max(len(skills)-len(suites), 0)
	}
	if len(suites) == 0 {
		a.notice("no skill has " + strings.Join(match.EvalFiles(), " or ") + ", so nothing was tested")
		return errFailed
	}
	runner, judge := &evals.Runner{Runs: 1, Workers: runtime.GOMAXPROCS(0)}, report.Estimate
	calls := evals.Count(suites, evals.NotRun)
	if hasModel {
		section, model := setup.Section(snapshot), chat.Retrying(client.Complete)
		runner.Runs, runner.Workers, judge, calls = runsWithModel, flags.concurrency, "by "+client.Model,
			calls*runsWithModel
		runner.Judge = func(ctx context.Context, request string) ([]*loader.Copy, error) {
			return chat.Choose(ctx, model, section, request)
		}
		a.notice(fmt.Sprintf("%s to %s, %d for each query, each with a prompt of %s; ctrl+c stops, and "+
			"keeps the results",
			text.Count(calls, "call"), client.Model, runsWithModel, report.Tokens(tokens.Count(section.Text))))
	} else {
		runner.Judge = evals.Estimate(match.NewIndex(snapshot))
	}
	a.withProgress(func() string { return progressBar(int(runner.Done.Load()), calls) },
		func() { err = runner.Run(ctx, suites) })
	a.keepsOutput = true
	passed := evals.Count(suites, evals.Passed)*runner.Runs == calls
	for _, suite := range suites {
		passed = passed && suite.Damage == nil
	}
	if flags.format.isJSON() {
		a.printEvalsJSON(suites, passed, client.Model, hasModel)
	} else {
		writer := a.writer(setup.Reporting)
		for _, suite := range suites {
			a.print(writer.Suite(suite, setup.Openable)...)
		}
		a.print("", writer.SuiteTotals(suites, judge, untested))
	}
	if errors.Is(err, context.Canceled) || ctx.Err() != nil {
		return errCancelled
	} else if err == nil && !passed {
		return errFailed
	}
	return err
}

// openTested keeps the other skills beside those that were named, since they compete for each request.
func (a *app) openTested(ctx context.Context, sources, skills []string) (*project.Setup, error) {
	if skills == nil {
		return a.openWithSources(ctx, sources)
	}
	all, err := a.openAround(ctx, skills)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

func progressBar(done, total int) string {
	const cells = 24
	filled := done * cells / max(total, 1)
	return strings.Repeat("━", filled) + strings.Repeat("─", cells-filled) + fmt.Sprintf(" %d of %d", done, total)
}

func (a *app) printEvalsJSON(suites []*evals.Suite, passed bool, model string, hasModel bool) {
	type skill struct {
		Name   string         `json:"name"`
		Path   string         `json:"path"`
		Passed int            `json:"passed"`
		Failed int            `json:"failed"`
		Tests  []*evals.Test  `json:"tests"`
		Damage []evals.Damage `json:"damage"`
	}
	var skills []skill
	for i, s := range suites {
		skills = append(skills, skill{
			s.Skill.Name, s.Skill.Path, evals.Count(suites[i:i+1], evals.Passed),
			evals.Count(suites[i:i+1], evals.Failed),
			append([]*evals.Test{}, s.Tests...), append([]evals.Damage{}, s.Damage...),
		})
	}
	if !hasModel {
		model = ""
	}
	printJSON(a, struct {
		Schema     int     `json:"schema"`
		Passed     bool    `json:"passed"`
		Incomplete bool    `json:"incomplete"`
		Model      string  `json:"model"`
		Skills     []skill `json:"skills"`
	}{compare.Schema, passed, evals.Count(suites, evals.NotRun) > 0, model, skills})
}
