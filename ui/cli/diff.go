package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/diff"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
)

// deploy is what changes in all the profiles together.
type deploy struct {
	against    string
	changes    []compare.Change
	uncompared []string
	profiles   []profileDiff
	// sent is set where the other side is what the agents logged.
	sent []*agentlog.AsSent
	// files has the path of each changed file from the repository's root.
	files map[string]string
	// updates are set for --updates.
	updates project.Updates
	// local takes this machine's own folders out of a text.
	local *strings.Replacer
}

type profileDiff struct {
	*compare.Diff
	// name tells it from the others, which may have the same profile.
	name, profile, agent string
	// bundledTokens is the cost of the agent's own skills, which the texts of both sides lack.
	bundledTokens int
}

func newDeploy(against string, setup *project.Setup) *deploy {
	_, root := setup.Places()
	var local []string
	if other := setup.Machine.Absolute(against); hostpath.IsFolder(other) || hostpath.IsFile(other) {
		local = []string{hostpath.Real(other) + "/", "", filepath.ToSlash(other), filepath.Base(other)}
	}
	for _, folder := range [][2]string{{root, ""}, {hostpath.Real(setup.Machine.Home), "~/"}} {
		if len(folder[0]) > 1 {
			local = append(local, folder[0]+"/", folder[1])
		}
	}
	return &deploy{
		against: against, changes: []compare.Change{}, files: map[string]string{}, local: strings.NewReplacer(local...),
	}
}

func (a *app) printDeploy(d *deploy, format string) {
	d.merge()
	map[string]func(*deploy){"text": a.diffText, "json": a.diffJSON, "markdown": a.diffMarkdown}[format](d)
}

func (d *deploy) isEmpty() bool {
	return !slices.ContainsFunc(d.profiles, func(p profileDiff) bool { return !p.Empty() })
}

func (a *app) diffCommand() *cobra.Command {
	var format format
	var exitCode, updates bool
	cmd := &cobra.Command{
		Use:   "diff --against git:REF|log:last|FOLDER|ZIP|FILE.json [SOURCE...] | diff --updates",
		Short: "Show what a deploy, or an update of the installed plugins, changes",
		Example: "  skillscope diff --against git:main ./skills\n" +
			"  skillscope diff --updates\n" +
			"  skillscope diff --against log:last\n" +
			"  skillscope diff --against pack-1.0.zip pack-1.1.zip\n" +
			"  skillscope diff --against deployed.json --exit-code ./skills\n" +
			"  skillscope diff --against git:origin/main --format markdown > comment.md",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, sources []string) error {
			if updates {
				return a.diffUpdates(cmd.Context(), sources, format.name, exitCode)
			}
			return a.diff(cmd.Context(), sources, format.name, exitCode)
		},
	}
	a.againstFlag(cmd)
	format.addTo(cmd, "print the changes as JSON", "markdown")
	cmd.Flags().BoolVar(&updates, "updates", false,
		"compare the installed plugins with the newer copies that are already on disk")
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with status 1 if anything changed")
	return cmd
}

func (a *app) diff(ctx context.Context, sources []string, format string, exitCode bool) error {
	if a.options.Against == "" {
		return errors.New("diff needs --against: git:REF, log:last, a folder, a zip, a capture or a saved list; " +
			"or --updates")
	}
	a.manner.WholePlugins = true
	all, err := a.openAll(ctx, sources) // there may be no source, if the last one is what was deleted
	if err != nil {
		return err
	}
	side, err := a.openSide(ctx, all, a.options.Against)
	if err != nil {
		return err
	}
	if agent := side.AgentOfLostSkills(ctx, all[0]); agent != "" {
		a.agents = []string{agent}
		return a.diff(ctx, sources, format, exitCode)
	}
	d := newDeploy(config.Redact(a.options.Against), all[0])
	var unlogged error
	for _, setup := range all {
		err := a.addProfile(ctx, d, side, setup, all)
		if _, isUnlogged := errors.AsType[agentlog.NotLogged](err); isUnlogged {
			unlogged = cmp.Or(unlogged, err)
			if agentlog.IsComparable(setup) {
				d.uncompared = append(d.uncompared, setup.Library.Agent.Title+", which has logged no listing here")
			}
		} else if err != nil {
			return err
		}
	}
	if d.profiles == nil && unlogged != nil {
		return unlogged
	}
	a.printDeploy(d, format)
	for _, sent := range d.sent {
		if w := a.writer(project.Reporting{}); format == "text" {
			a.print(append(w.Sent(sent, time.Now(), ""), w.Unexplained(sent)...)...)
			continue
		}
		for _, contradiction := range sent.Contradictions {
			a.notice(contradiction)
		}
	}
	if exitCode && !d.isEmpty() {
		return errFailed
	}
	return nil
}

func (a *app) openSide(ctx context.Context, all []*project.Setup, against string) (side *diff.Side, err error) {
	a.whileWorking("the other side", func() { side, err = diff.Open(ctx, all, against) })
	if err == nil {
		a.closers = append(a.closers, side.Close)
	}
	return side, err
}

// addProfile opens the other side first, since a diff needs only the verdicts where git sees no change.
func (a *app) addProfile(
	ctx context.Context, d *deploy, side *diff.Side, setup *project.Setup, all []*project.Setup,
) error {
	var other *diff.Baseline
	var err error
	a.whileWorking("the other side", func() { other, err = side.Of(ctx, setup) })
	if err != nil {
		return err
	}
	name, isOneOfMany := setupName(setup, all), len(setup.Choice.Project.Names) > 1 || setup.IsBesideMain
	if other.IsSavedList() && setup != other.SavedOf(all) {
		d.uncompared = append(d.uncompared, "the profile "+name+", which the list is not of")
		return nil
	}
	if isOneOfMany && !other.CapturedOf(setup) && slices.ContainsFunc(all, other.CapturedOf) {
		d.uncompared = append(d.uncompared, "the profile "+name+", which the capture is not of")
		return nil
	}
	library := setup.Library
	library.NoNotes, library.VerdictsOnly = true, other.IsUntouched(library)
	snapshot, err := a.load(ctx, setup, library)
	if err != nil {
		return err
	} else if errors.Is(snapshot.Err(), loader.ErrIncomplete) {
		return snapshot.Err()
	}
	diff, err := other.Diff(ctx, snapshot)
	if err == nil {
		d.profiles = append(d.profiles, profileDiff{Diff: diff, name: name, profile: setup.ProfileName(),
			agent: snapshot.Agent.String(), bundledTokens: tokens.Bundled(snapshot)})
		for _, change := range diff.Changes {
			d.files[change.FilePath()] = setup.InRepository(change.FilePath())
		}
		if other.AsSent != nil {
			d.sent = append(d.sent, other.AsSent)
		}
		a.noteIncomplete(snapshot)
	}
	return err
}

// merge reports once what several profiles share.
func (d *deploy) merge() {
	type identity struct{ kind, name, path, file, before, after string }
	seen := map[identity]int{}
	for _, p := range d.profiles {
		for _, change := range p.Changes {
			key := identity{string(change.Kind), change.Name, d.files[change.FilePath()], change.File, change.Before,
				change.After}
			if _, isSeen := seen[key]; !isSeen || len(d.profiles) == 1 {
				seen[key], d.changes = len(d.changes), append(d.changes, change)
			}
			if len(d.profiles) > 1 {
				d.changes[seen[key]].Profiles = append(d.changes[seen[key]].Profiles, p.name)
			}
		}
		d.uncompared = append(d.uncompared, p.Uncompared...)
	}
	compare.Sort(d.changes)
	d.uncompared = slices.Compact(slices.Sorted(slices.Values(d.uncompared)))
}

// setupName tells one set-up from the others: by its profile, its agent, or both.
func setupName(setup *project.Setup, all []*project.Setup) string {
	name := setup.ProfileName()
	isPeer := func(other *project.Setup) bool {
		return other.Settings.Profile == setup.Settings.Profile && other.Choice.Name != setup.Choice.Name
	}
	if name == "" || slices.ContainsFunc(all, isPeer) {
		name = strings.TrimSpace(setup.Choice.Name + " " + name)
	}
	return name
}

// byFile has each change to a file once. Where several set-ups were compared, one may take a file for a skill's,
// another for a plugin's, and each may have its own name for the skill and its own path to the plugin.
func (d *deploy) byFile() (changes []compare.Change) {
	if len(d.profiles) == 1 {
		return d.changes
	}
	type identity struct{ kind, file, before, after string }
	inSkill, seen, releases := map[string]bool{}, map[identity]bool{}, map[string]compare.Release{}
	for _, change := range d.changes {
		inSkill[d.files[change.FilePath()]] = inSkill[d.files[change.FilePath()]] || !change.OfPlugin
	}
	for _, change := range d.changes {
		file := d.files[change.FilePath()]
		its := identity{string(change.Kind), file, change.Before, change.After}
		if change.OfPlugin && change.File == "" {
			its.file = change.Name
		}
		if change.Path != "" && (seen[its] || change.OfPlugin && inSkill[file] &&
			change.Part != inventory.RunsUnasked) {
			continue
		}
		seen[its] = true
		releases[change.Within.Name] = cmp.Or(releases[change.Within.Name], change.Within)
		change.Within = releases[change.Within.Name]
		changes = append(changes, change)
	}
	return changes
}
