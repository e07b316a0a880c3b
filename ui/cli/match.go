package cli

import (
	"context"
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/prompt/chat"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
)

type matchFlags struct {
	format             format
	evals, rivals      bool
	limit, concurrency int
	client             chat.Client
}

func (a *app) matchCommand() *cobra.Command {
	flags := matchFlags{limit: 10, concurrency: 4}
	cmd := &cobra.Command{
		Use:   "match REQUEST [SOURCE...]",
		Short: "Estimate which skill the model picks, list rivals, or run trigger tests",
		Long: "Rank the skills for a request, by the text that the agent lists. It is an estimate, and " +
			"needs no model.\n" +
			"With --evals, run each skill's evals/eval_queries.json and evals/evals.json; the status is 1 " +
			"after a failure.\n" +
			"With an endpoint and a model too, that model decides: it is sent the prompt and each query, three times.",
		Example: "  skillscope match 'fill in this form' --demo\n  skillscope match --rivals\n" +
			"  skillscope match --evals ./skills\n" +
			"  skillscope match --evals --base-url http://localhost:11434/v1 --model llama3.2 ./skills",
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.rivals {
				return a.rivals(cmd.Context(), args, flags.format.isJSON())
			}
			if flags.evals {
				return a.evals(cmd.Context(), args, flags)
			}
			if flags.client != (chat.Client{}) {
				return errors.New("a model decides only with --evals; for one request, use skillscope try")
			}
			if err := needs("REQUEST")(cmd, args); err != nil {
				return err
			}
			return a.match(cmd.Context(), args[0], args[1:], flags)
		},
	}
	flags.format.addTo(cmd, "print JSON")
	cmd.Flags().BoolVar(&flags.evals, "evals", false, "run the trigger tests, in place of a REQUEST")
	cmd.Flags().BoolVar(&flags.rivals, "rivals", false,
		"list the groups of copies and close rivals, in place of a REQUEST")
	cmd.MarkFlagsMutuallyExclusive("evals", "rivals")
	cmd.Flags().Var(positive{&flags.limit}, "limit", "show at most `N` skills")
	cmd.Flags().Var(positive{&flags.concurrency}, "concurrency", "make at most `N` calls to the model at once")
	modelFlags(cmd, &flags.client)
	return cmd
}

// loadListing fails where what the model is sent is not known.
func (a *app) loadListing(ctx context.Context, sources []string) (*project.Setup, *loader.Snapshot, error) {
	setup, err := a.openWithSources(ctx, sources)
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := a.listingOf(ctx, setup)
	return setup, snapshot, err
}

func (a *app) listingOf(ctx context.Context, setup *project.Setup) (*loader.Snapshot, error) {
	snapshot, err := a.load(ctx, setup, setup.LibraryFor(project.Verdicts))
	if err != nil {
		return nil, err
	}
	if err := snapshot.Err(); errors.Is(err, loader.ErrIncomplete) {
		return nil, err
	}
	a.noteLosses(snapshot)
	if unsent := report.Unsent(snapshot); unsent != "" {
		a.notice(unsent)
	}
	return snapshot, nil
}

func (a *app) match(ctx context.Context, request string, sources []string, flags matchFlags) error {
	setup, snapshot, err := a.loadListing(ctx, sources)
	if err != nil {
		return err
	}
	matches := match.NewIndex(snapshot).Rank(request, max(flags.limit, 2))
	if !flags.format.isJSON() {
		a.print(a.writer(setup.Reporting).Matches(matches, flags.limit)...)
		return nil
	}
	type entry struct {
		Name  string   `json:"name"`
		Path  string   `json:"path"`
		Score float64  `json:"score"`
		Words []string `json:"words"`
	}
	rounded := func(x float64) float64 { return math.Round(x*1000) / 1000 }
	entries := []entry{}
	for _, m := range matches[:min(len(matches), flags.limit)] {
		entries = append(entries, entry{m.Skill.Name, m.Skill.Path, rounded(m.Score), m.Words})
	}
	printJSON(a, struct {
		Schema  int     `json:"schema"`
		Agent   string  `json:"agent"`
		Margin  float64 `json:"margin"`
		Matches []entry `json:"matches"`
	}{compare.Schema, snapshot.Agent.String(), rounded(match.Margin(matches)), entries})
	return nil
}
