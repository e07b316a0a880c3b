package agentlog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Against is the value of --against for the listing that the agent last sent.
const Against = "log:last"

// NotLogged says why there is no such listing.
type NotLogged string

func (e NotLogged) Error() string { return string(e) }

// LastSent finds that listing, however long ago it was, or says why there is none.
func LastSent(ctx context.Context, setup *project.Setup) (*usage.Sent, error) {
	agent := setup.Library.Agent
	switch {
	case !agent.Log.HasListing || !Applies(setup) || setup.Settings.Typed.Demo:
		return nil, NotLogged(agent.Title + " does not log the listing that it sends; skillscope capture records it")
	case !IsComparable(setup):
		return nil, NotLogged("only the main agent's listing is compared with its log; leave out --profile")
	}
	scope := Scope(setup, nil, 0)
	scope.Since, scope.LastOnly = time.Time{}, true
	found := Read(ctx, setup, scope)
	if found.Last != nil {
		return found.Last, nil
	}
	if found.WithoutListing > 0 {
		return nil, NotLogged("no listing was found in " + text.Count(found.WithoutListing, "conversation") +
			" with " + agent.Title +
			" here: it sent none, or logs it in a new way; skillscope capture records it")
	}
	unread := ""
	if count := len(found.Unread); count > 0 {
		unread = ", and " + text.Count(count, "log") + " could not be read"
	}
	return nil, NotLogged(agent.Title + " has logged no listing in this project" + unread + "; start it here once")
}

// IsComparable reports whether the set-up is what the main agent is given.
func IsComparable(setup *project.Setup) bool { return setup.Found.Variant == "" }

type comparison struct {
	setup    *project.Setup
	snapshot *loader.Snapshot
	*AsSent
	// otherBudget is the cause of differences in what was cut, if one is known.
	otherBudget string
	// laterSettings is a settings file that has changed since, and laterSource such a source; or "".
	laterSettings, laterSource string
}

// Compare holds a preview against what was sent, which is the earlier side.
func Compare(ctx context.Context, setup *project.Setup, snapshot *loader.Snapshot, sent *usage.Sent) *AsSent {
	c := comparison{setup: setup, snapshot: snapshot, AsSent: &AsSent{Sent: sent, Agent: snapshot.Agent}}
	c.Diff = &compare.Diff{Changes: []compare.Change{}}
	if sent.MayBeStale {
		c.Uncompared = []string{"a later log, whose listing could not be read"}
	}
	c.checkAssumptions(ctx)
	c.laterSettings, c.laterSource = c.settingsChangedSince(), c.sourceChangedSince()
	theirs, ours := c.withoutBundled(sent.Entries), snapshot.Agent.Layout.Entries(prompt.Render(snapshot,
		setup.Wording).Text)
	unpaired := map[string][]loader.ListedEntry{}
	for _, entry := range ours {
		unpaired[entry.Name] = append(unpaired[entry.Name], entry)
	}
	for _, entry := range theirs {
		candidates := unpaired[entry.Name]
		if len(candidates) == 0 {
			c.add(compare.Removed, entry, loader.ListedEntry{})
			continue
		}
		at := max(slices.IndexFunc(candidates, func(e loader.ListedEntry) bool { return e.Path == entry.Path }), 0)
		if shown := candidates[at]; shown.Path != entry.Path && shown.IsDescribed == entry.IsDescribed {
			c.add(compare.Winner, entry, shown)
		} else if shown != entry {
			c.add(compare.Description, entry, shown)
		}
		unpaired[entry.Name] = slices.Delete(candidates, at, at+1)
	}
	for _, entry := range ours {
		if slices.Contains(unpaired[entry.Name], entry) {
			c.add(compare.Added, loader.ListedEntry{}, entry)
		}
	}
	c.PromptBefore, c.PromptAfter = joined(theirs), joined(ours)
	c.Unified = compare.Unified(c.PromptBefore, c.PromptAfter)
	if c.Unified != "" && len(c.Changes) == 0 {
		c.Changes = append(c.Changes, compare.Change{Kind: compare.Setup, Name: "order", Cause: noCause})
		c.Unexplained = append(c.Unexplained, "the same entries in another order")
	}
	compare.Sort(c.Changes)
	return c.AsSent
}

func joined(entries []loader.ListedEntry) string {
	var lines strings.Builder
	for _, entry := range entries {
		lines.WriteString(entry.Text + "\n")
	}
	return lines.String()
}

// withoutBundled leaves out the agent's own skills, whose text we do not have. A release that is not verified may
// bring more of them: those are the unknown names among the known ones.
func (c *comparison) withoutBundled(entries []loader.ListedEntry) (others []loader.ListedEntry) {
	release, _ := loader.ParseAgent(c.Agent.Name + "@" + c.Release)
	var place *string
	for _, entry := range entries {
		at := slices.IndexFunc(c.snapshot.Bundled, func(b loader.Bundled) bool { return b.Name == entry.Name })
		if at >= 0 && c.snapshot.Bundled[at].WasReplaced {
			others = append(others, entry)
			continue
		}
		isKnown := at >= 0
		isAmongThem := release.Trust != loader.Verified && place != nil && entry.Path == *place &&
			!strings.Contains(entry.Name, ":")
		if c.snapshot.Group(entry.Name) == nil && (isKnown || isAmongThem) {
			place = &entry.Path
			c.Bundled++
		} else {
			others = append(others, entry)
		}
	}
	return others
}

const noCause = "no cause was found, so the fault is skillscope's"

// add notes a difference. An entry is empty on the side that lacks it.
func (c *comparison) add(kind compare.Kind, sent, shown loader.ListedEntry) {
	change := compare.Change{Kind: kind, Name: cmp.Or(sent.Name, shown.Name), Before: sent.Path, After: shown.Path}
	if kind == compare.Description {
		change.Before, change.After = sent.Text, shown.Text
	}
	group, scope := c.snapshot.Group(change.Name), "none"
	if group != nil {
		change.Path, scope = group.Lead().Path, c.snapshot.Sources[group.Lead().Source].Scope()
	}
	change.Cause = c.cause(group, sent, shown)
	if change.Cause == "" {
		change.Cause = noCause
		c.Unexplained = append(c.Unexplained, fmt.Sprintf("%s, source %s, outcome %s: %d bytes sent, %d previewed",
			kind, scope, group.Lead().Outcome(), len(sent.Text), len(shown.Text)))
	}
	c.Changes = append(c.Changes, change)
}

// AsSent is a preview, held against the listing that the agent last sent. That listing is the earlier side.
type AsSent struct {
	*usage.Sent
	*compare.Diff
	// Agent is the release that the preview is of.
	Agent loader.Agent
	// Bundled counts the agent's own skills in the log, whose text is not compared.
	Bundled int
	// Contradictions say what the log shows and the preview does not assume, each with the way to adopt it.
	Contradictions []string
	// Unexplained describes each difference that has no cause, without any name, path or text.
	Unexplained []string
}
