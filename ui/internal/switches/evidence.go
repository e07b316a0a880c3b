package switches

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Doubt is why a plan leaves a skill alone. It completes "3 skills …".
type Doubt string

// The doubts.
const (
	InUse Doubt = "with a sign of use"
	New   Doubt = "new in the listing"
	Named Doubt = "named by instructions or another skill"
)

// evidence is all that may speak for a skill.
type evidence struct {
	tally *usage.Tally
	// named has the skills that something in this project names, and namedElsewhere those that the standing
	// instructions of another project do.
	named, namedElsewhere map[string]bool
}

func (e evidence) doubt(c *loader.Copy) Doubt {
	switch use := e.tally.Of(c.Name); {
	case use.Uses() > 0 || use.IsTouched || !use.LastUncounted.IsZero():
		return InUse
	case e.tally.IsNew(c):
		return New
	case e.named[c.Name]:
		return Named
	}
	return ""
}

// isNeededElsewhere goes by the name, as most settings do.
func (e evidence) isNeededElsewhere(c *loader.Copy) bool {
	return e.tally.Of(c.Name).Elsewhere > 0 || e.tally.IsNameUsedElsewhere(c.Name) || e.namedElsewhere[c.Name]
}

func gatherEvidence(ctx context.Context, setup *project.Setup, base *loader.Snapshot) (e evidence, unread []string) {
	scope := agentlog.Scope(setup, base, agentlog.Days)
	scope.Elsewhere = true // a setting can hold for all projects
	e.tally = agentlog.Read(ctx, setup, scope).Tally(base)

	names := newNames(base)
	here, unread := setup.Instructions(ctx)
	e.named = names.inInstructions(here)
	names.addFromSkills(ctx, setup, e.named)
	if e.tally == nil {
		return e, unread
	}
	e.namedElsewhere = names.inInstructions(setup.InstructionsIn(e.tally.OtherFolders))
	if count := len(e.tally.Unread) + e.tally.UnreadElsewhere; count > 0 {
		unread = append(unread, text.Count(count, "log"))
	}
	return e, unread
}

// names finds the skills of a library by any name that they answer to.
type names struct {
	snapshot *loader.Snapshot
	finder   loader.NameFinder
	meant    map[string][]string
}

func newNames(snapshot *loader.Snapshot) names {
	n := names{snapshot: snapshot, meant: map[string][]string{}}
	var all []string
	for i := range snapshot.Groups {
		c := snapshot.Groups[i].Lead()
		short := c.Name[strings.LastIndex(c.Name, ":")+1:]
		for _, name := range slices.Compact([]string{c.Name, short, c.Folder(), c.Alias()}) {
			if n.meant[name] == nil && name != "" {
				all = append(all, name)
			}
			n.meant[name] = append(n.meant[name], c.Name)
		}
	}
	n.finder = loader.NewNameFinder(all)
	return n
}

// inInstructions takes any occurrence of a name for a mention, since a doubt is enough.
func (n names) inInstructions(texts map[string]string) map[string]bool {
	named := map[string]bool{}
	for _, instructions := range texts {
		for _, written := range n.finder.In(instructions) {
			for _, name := range n.meant[written] {
				named[name] = true
			}
		}
	}
	return named
}

// addFromSkills adds what the other skills and the sub-agents name. What a plugin says of itself does not count.
func (n names) addFromSkills(ctx context.Context, setup *project.Setup, named map[string]bool) {
	type author struct {
		name, path string
		names      []string
	}
	var authors []author
	for i, subagent := range n.snapshot.Subagents() {
		next := author{name: subagent.Name, path: subagent.Path}
		for _, c := range n.snapshot.PreloadsOf(&n.snapshot.Subagents()[i]) {
			next.names = append(next.names, c.Name)
		}
		authors = append(authors, next)
	}
	subagents := len(authors)
	for i := range n.snapshot.Copies {
		if c := &n.snapshot.Copies[i]; c.Status == loader.Active && !c.Restriction().OfPlugin {
			authors = append(authors, author{name: c.Name, path: c.Path})
		}
	}
	setup.InParallel(len(authors), func(i int) {
		data, _ := setup.Read(ctx, authors[i].path) // a file that is missing names nothing
		prose := string(data)
		for at, written := range n.finder.In(prose) {
			if isMention(prose[max(at-16, 0):at], written, prose[at+len(written):min(at+len(written)+16, len(prose))]) {
				authors[i].names = append(authors[i].names, n.meant[written]...)
			}
		}
	})
	for i, a := range authors {
		plugin, _, isInPlugin := strings.Cut(a.name, ":")
		for _, name := range a.names {
			isItself := name == a.name && i >= subagents || isInPlugin && strings.HasPrefix(name, plugin+":")
			named[name] = named[name] || !isItself
		}
	}
}

var (
	opensMention  = regexp.MustCompile("(?i)(?:(?:^|[\\s`(])/|`\\$|\\bskills?[ :(/]+[`*\"']*)$")
	closesMention = regexp.MustCompile("(?i)^(?:[`*\"']* skill\\b|/SKILL\\.md)")
)

// isMention takes a name of one word, such as "pdf", only where it is written as a command or as a skill's path, or
// stands beside the word "skill". Skills are long, and would otherwise all name each other.
func isMention(before, name, after string) bool {
	isPartOfAPath := strings.HasSuffix(before, "/") || strings.HasPrefix(after, "/")
	return strings.ContainsAny(name, "-_:") && !isPartOfAPath || opensMention.MatchString(before) ||
		closesMention.MatchString(after)
}
