package switches

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// names finds the skills of a library by any name that they answer to.
type names struct {
	snapshot *loader.Snapshot
	finder   loader.NameFinder
	meant    map[string][]string
}

// newNames finds those of some groups.
func newNames(snapshot *loader.Snapshot, groups []loader.Group) names {
	n := names{snapshot: snapshot, meant: map[string][]string{}}
	var all []string
	for i := range groups {
		c := groups[i].Lead()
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

// author is a skill or a sub-agent, with the skills that it names.
type author struct {
	name, path string
	isSubagent bool
	names      []string
}

// authors reads each sub-agent, and each skill that loads.
func (n names) authors(ctx context.Context, setup *project.Setup) (authors []author) {
	for i, subagent := range n.snapshot.Subagents() {
		next := author{name: subagent.Name, path: subagent.Path, isSubagent: true}
		for _, c := range n.snapshot.PreloadsOf(&n.snapshot.Subagents()[i]) {
			next.names = append(next.names, c.Name)
		}
		authors = append(authors, next)
	}
	for i := range n.snapshot.Copies {
		if c := &n.snapshot.Copies[i]; c.Status == loader.Active && !c.Restriction().OfPlugin {
			authors = append(authors, author{name: c.Name, path: c.Path})
		}
	}
	setup.InParallel(len(authors), func(i int) {
		data, _ := setup.Read(ctx, authors[i].path) // a file that is missing names nothing
		authors[i].names = append(authors[i].names, n.mentionedIn(string(data))...)
	})
	return authors
}

// addFromSkills adds what the other skills and the sub-agents name. What a plugin says of itself does not count.
func (n names) addFromSkills(ctx context.Context, setup *project.Setup, named map[string]bool) {
	for _, a := range n.authors(ctx, setup) {
		plugin, _, isInPlugin := strings.Cut(a.name, ":")
		for _, name := range a.names {
			isItself := name == a.name && !a.isSubagent || isInPlugin && strings.HasPrefix(name, plugin+":")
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

// Dependency is a skill that a trial switches off, with the skills, sub-agents and standing instructions that name it.
type Dependency struct {
	Skill   string
	NamedBy []string
}

// Dependencies reads every skill that stays on, if the trial switches any off.
func (t *Trial) Dependencies(ctx context.Context, setup *project.Setup) (all []Dependency) {
	var going []loader.Group
	isOff := func(group *loader.Group) bool {
		return group == nil || group.Winner == nil || group.Winner.State() == loader.StateOff
	}
	for i := range t.Base.Groups {
		if group := &t.Base.Groups[i]; !isOff(group) && isOff(t.Group(group.Name)) {
			going = append(going, *group)
		}
	}
	if going == nil {
		return nil
	}
	n, namedBy := newNames(t.Base, going), map[string][]string{}
	for _, a := range n.authors(ctx, setup) {
		if a.isSubagent {
			a.name = "the sub-agent " + a.name
		} else if isOff(t.Group(a.name)) {
			continue
		}
		for _, name := range a.names {
			namedBy[name] = append(namedBy[name], a.name)
		}
	}
	instructions, _ := setup.Instructions(ctx) // this is a remark, and claims no more than it found
	for _, file := range slices.Sorted(maps.Keys(instructions)) {
		for _, name := range n.mentionedIn(instructions[file]) {
			namedBy[name] = append(namedBy[name], setup.Machine.Abbreviate(file))
		}
	}
	for _, group := range going {
		if by := namedBy[group.Name]; by != nil {
			all = append(all, Dependency{group.Name, slices.Compact(by)})
		}
	}
	return all
}

// mentionedIn has the skills that a text speaks of as skills.
func (n names) mentionedIn(prose string) (mentioned []string) {
	for at, written := range n.finder.In(prose) {
		if isMention(prose[max(at-16, 0):at], written, prose[at+len(written):min(at+len(written)+16, len(prose))]) {
			mentioned = append(mentioned, n.meant[written]...)
		}
	}
	return mentioned
}
