//go:build conformance && linux

package programs

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// program is a real agent, and how to make it send its listing.
type program struct {
	// agent is the value of --agent.
	agent string
	// command starts the program; args make it send one request to the endpoint.
	command, args []string
	// env and files are added to every setup. A setup's own take precedence.
	env   []string
	files map[string]string
	// until ends the program at the first request that holds this text. Without it, the program must end by itself.
	until string
	// replies has the JSON to answer with, by URL path. Every other request is refused.
	replies map[string]string
	// call, if set, is streamed in answer to the first request that holds "hello". With waitsForSubagent, the next
	// is left open, since the program would end and take its sub-agent with it.
	call             string
	waitsForSubagent bool
	script           []step
	otherwise        string
	typed            []typing
	// listing picks the text that holds the skills. It reports false if the program never got as far as a listing,
	// which is a failure unless skillscope, too, says that the agent stops.
	listing func(outcome) (string, bool)
	// entries cuts a listing, the agent's or ours, into the pieces to compare.
	entries func(listing string) []string
	// unordered leaves the order of entries out of the comparison.
	unordered bool
	// alsoAfter compares a second time, with whatever the agent's run left in the home folder.
	alsoAfter bool
	// excuse, if set, names the documented difference that explains a case, which then neither agrees nor fails.
	excuse func(difference) string
}

// difference is a case on which the two sides disagree. A generated frontmatter has a setup with that file alone.
type difference struct {
	setup        setup
	theirs, ours []string
}

// stops is the one entry of a side that gives no listing.
const stops = "(the agent stops)"

// observe runs commands in a setup, after its preparation and with the program's variables.
func (p program) observe(t *testing.T, s setup, commands ...[]string) (outcomes []outcome, root string) {
	files := map[string]string{}
	maps.Copy(files, p.files)
	maps.Copy(files, s.files)
	s.files, s.env = files, slices.Concat(p.env, s.env)
	session := s.layOut(t)
	session.Until, session.Replies, session.Call, session.Stalls = p.until, p.replies, p.call, p.waitsForSubagent
	session.Script, session.Otherwise, session.Typed = p.script, p.otherwise, p.typed
	for _, args := range s.prepare {
		session.Commands = append(session.Commands, spellOut(slices.Concat(p.command, args), session.Root))
	}
	for _, command := range commands {
		session.Commands = append(session.Commands, spellOut(command, session.Root))
	}
	outcomes = session.run(t)
	for i, args := range s.prepare {
		if outcomes[i].Status != 0 {
			t.Fatalf("%q: exit %d: %s", args, outcomes[i].Status, outcomes[i].Stderr)
		}
	}
	return outcomes[len(s.prepare):], session.Root
}

// bothSides returns the agent's entries and ours. Ours come first, before the agent has written to the home folder.
func (p program) bothSides(t *testing.T, s setup) (theirs, ours []string) {
	prompt := slices.Concat([]string{skillscope(t), "prompt", "--agent", p.agent}, s.ourArgs)
	commands := [][]string{prompt, slices.Concat(p.command, p.args, s.agentArgs)}
	if p.alsoAfter {
		commands = append(commands, prompt)
	}
	outcomes, root := p.observe(t, s, commands...)
	cut := func(listing string) []string {
		entries := p.entries(strings.ReplaceAll(listing, root, rootMark))
		if p.unordered {
			slices.Sort(entries)
		}
		return entries
	}
	printed := func(o outcome) []string {
		switch {
		case o.Status == 0:
			return cut(o.Stdout)
		case strings.Contains(o.Stderr, "crashes-agent"):
			return []string{stops}
		}
		return []string{fmt.Sprintf("(exit %d: %s)", o.Status, o.Stderr)}
	}
	theirs, ours = []string{stops}, printed(outcomes[0])
	if listing, ok := p.listing(outcomes[1]); ok {
		theirs = cut(listing)
	} else if !slices.Equal(theirs, ours) {
		t.Logf("the agent gave no listing; exit %d: %.1000s", outcomes[1].Status, outcomes[1].Stderr)
	}
	if slices.Equal(theirs, ours) {
		p.record(t, s, root, outcomes[0].Stdout, theirs)
	}
	if p.alsoAfter && slices.Equal(theirs, ours) {
		ours = printed(outcomes[2])
	}
	return theirs, ours
}

// counts has the numbers of cases, from several goroutines.
type counts struct{ tried, agreed, excused, listed, failed atomic.Int32 }

func (c *counts) judge(t *testing.T, p program, d difference) {
	t.Helper()
	c.tried.Add(1)
	if len(d.theirs) > 0 && d.theirs[0] != stops {
		c.listed.Add(1)
	}
	switch {
	case slices.Equal(d.theirs, d.ours):
		c.agreed.Add(1)
	case p.excuse != nil && p.excuse(d) != "":
		c.excused.Add(1)
		t.Logf("%s differs as documented: %s", d.setup.name, p.excuse(d))
	case c.failed.Add(1) <= 15:
		t.Errorf("%s\n%s\n%s", d.setup.name, udiff.Unified("agent", "skillscope", quoted(d.theirs), quoted(d.ours)),
			d.setup)
	default:
		t.Fail()
	}
}

func quoted(entries []string) string {
	var lines strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&lines, "%q\n", entry)
	}
	return lines.String()
}

func (c *counts) report(t *testing.T, p program, kind string) {
	t.Helper()
	t.Logf("%s: %d of %d %s agree, %d differ as documented; the agent lists something in %d",
		p.agent, c.agreed.Load(), c.tried.Load(), kind, c.excused.Load(), c.listed.Load())
	if c.listed.Load() == 0 && c.tried.Load() > 1 {
		t.Error("the agent listed nothing at all, so nothing was compared")
	}
}

// compareSetups compares the generated layouts, which are the ones that -record saves.
func (p program) compareSetups(t *testing.T, setups []setup) {
	p.compare(t, "layouts", setups)
	p.saveRecordings(t)
}

// compare gives each setup a subtest and a run of its own.
func (p program) compare(t *testing.T, kind string, setups []setup) {
	var count counts
	t.Run(kind, func(t *testing.T) {
		for _, s := range setups {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				theirs, ours := p.bothSides(t, s)
				count.judge(t, p, difference{s, theirs, ours})
			})
		}
	})
	count.report(t, p, kind)
}

var generatedName = regexp.MustCompile(`zz\d{4}`)

// compareFrontmatters adds generated files to a source of a base setup, perRun at a time, and judges each by the
// entries that hold its name. That is zz and four digits, for its folder always and in its frontmatter mostly.
func (p program) compareFrontmatters(t *testing.T, base setup, source string, perRun int) {
	count := sample(perRun, frontmatterCount)
	var total counts
	name := func(i int) string { return fmt.Sprintf("zz%04d", i) }
	files := fixture.NamedFrontmatters(count, name)
	t.Run("frontmatters", func(t *testing.T) {
		for first := 0; first < count; first += perRun {
			t.Run(name(first), func(t *testing.T) {
				t.Parallel()
				batch, cases := base, map[string]setup{}
				batch.files = map[string]string{}
				maps.Copy(batch.files, base.files)
				for i := first; i < min(first+perRun, count); i++ {
					file := source + "/" + name(i) + "/SKILL.md"
					batch.files[file] = files[i]
					cases[name(i)] = setup{name: name(i), files: map[string]string{file: files[i]}}
				}
				p.compareBatch(t, batch, cases, &total)
			})
		}
	})
	total.report(t, p, "frontmatters")
}

func (p program) compareBatch(t *testing.T, batch setup, cases map[string]setup, total *counts) {
	theirs, ours := p.bothSides(t, batch)
	if slices.Contains(theirs, stops) {
		t.Fatal("the agent gave no listing")
	}
	theirsByName, oursByName := byGeneratedName(theirs), byGeneratedName(ours)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		total.judge(t, p, difference{cases[name], theirsByName[name], oursByName[name]})
	}
	// What cannot be traced to one file, such as an entry with an odd name and no path, must agree as well.
	rest := difference{setup{name: "the other entries"}, theirsByName[""], oursByName[""]}
	if !slices.Equal(rest.theirs, rest.ours) {
		total.judge(t, p, rest)
	}
	if p.excuse == nil && !t.Failed() && !slices.Equal(theirs, ours) {
		t.Errorf("the order differs\n%s", udiff.Unified("agent", "skillscope", quoted(theirs), quoted(ours)))
	}
}

func byGeneratedName(entries []string) map[string][]string {
	groups := map[string][]string{}
	for _, entry := range entries {
		name := generatedName.FindString(entry)
		groups[name] = append(groups[name], entry)
	}
	return groups
}
