package lint

import (
	"fmt"
	"path"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/rules"
)

// Copy is a file in its place among the sources.
type Copy struct {
	*agent.Skill
	// Content is a hash of the file.
	Content uint64
	// Order is its place among its namesakes.
	Source, Order int
	// Place names it briefly.
	Place string
	// Status is the word for what the agent does with it. Loads is true of an active and of a shadowed copy.
	Status      string
	Loads, Wins bool
	// Opened is false where the agent does not look, and Nested true where that is inside another skill.
	Opened, Nested bool
	IsParked       bool
	// Own are the findings in the file itself, and Found receives those of its place.
	Own   []Diagnostic
	Found *[]Diagnostic
}

// Namesakes are the copies of one name, in the agent's order, of which one wins.
type Namesakes struct {
	Copies []Copy
	// Race is true where chance picks between two copies in one source.
	Race bool

	rule rules.Rule
}

var namesakeChecks = []Check[Namesakes]{
	{rules.DuplicateInSource, duplicateInSource},
	{rules.IdenticalOverride, identicalOverride},
	{rules.BrokenOverride, brokenOverride},
}

// Run adds to each copy's Found.
func (n *Namesakes) Run() {
	for _, check := range namesakeChecks {
		n.rule = check.Rule
		check.Run(n)
	}
}

func (c *Copy) report(d Diagnostic, other *Copy, relation string) {
	d.Subject = other.Place
	d.Related = []Related{{Path: other.Path, Line: other.NameLine, Message: relation}}
	*c.Found = append(*c.Found, d)
}

// overrides yields each pair of valid copies in which one replaces the other. It skips two paths to the same file.
func (n *Namesakes) overrides(yield func(winner, loser *Copy) bool) {
	var previous *Copy
	for i := range n.Copies {
		c := &n.Copies[i]
		if !c.Loads {
			continue
		}
		winner, loser := c, previous
		if previous != nil && previous.Wins {
			winner, loser = previous, c
		}
		replaces := loser != nil && !loser.Wins && loser.RealPath != winner.RealPath
		if replaces && !yield(winner, loser) {
			return
		}
		previous = winner
	}
}

func duplicateInSource(n *Namesakes) {
	for winner, loser := range n.overrides {
		if loser.Source != winner.Source {
			continue
		}
		outcome := "this one wins because it sorts later"
		if n.Race {
			outcome = "either may win"
		} else if winner.Order < loser.Order {
			outcome = "this one wins because it sorts earlier"
		}
		extra := winner
		if winner.Folder == winner.Name {
			extra = loser
		}
		message := fmt.Sprintf("the folder %s in this source has the name %s too, and %s",
			chars.Quoted(path.Dir(loser.Relative)), chars.Quoted(winner.Name), outcome)
		fix := fmt.Sprintf("Move %s out of the source, or give it a name of its own.",
			chars.Quoted(path.Dir(extra.Relative)))
		winner.report(New(n.rule, winner.Path, winner.NameLine, message, fix), loser, "the other copy")
	}
}

func identicalOverride(n *Namesakes) {
	for winner, loser := range n.overrides {
		if loser.Source != winner.Source && loser.Content == winner.Content {
			message := "it overrides " + loser.Place + " with the same SKILL.md"
			winner.report(New(n.rule, winner.Path, 0, message, n.rule.Remedy()), loser, "the copy that it overrides")
		}
	}
}

func brokenOverride(n *Namesakes) {
	var live *Copy
	for i := range n.Copies {
		c := &n.Copies[i]
		if c.Wins {
			live = c
		}
		if live == nil || c.Loads || c.Nested || c.IsParked || c.RealPath == live.RealPath {
			continue
		}
		if c.Opened || c.Source > live.Source {
			cause := c.Own[0]
			message := fmt.Sprintf("%s is %s, so %s is live", c.Place, c.Status, live.Place)
			fix := fmt.Sprintf("Delete it, or mend it so that it wins: %s.", cause.Message)
			c.report(New(n.rule, c.Path, cause.Line, message, fix), live, "the copy that is live")
		}
	}
}

// Lookalike reports that the name of a listed copy differs from its twin's only by case or Unicode form.
func Lookalike(c, twin Copy) {
	message := fmt.Sprintf("%s differs from %s (%s) only by case or Unicode form, so both are listed",
		chars.Quoted(c.Name), chars.Quoted(twin.Name), twin.Place)
	d := New(rules.LookalikeName, c.Path, c.NameLine, message, "To override it, write:\nname: "+twin.Name)
	c.report(d, &twin, "the skill with the like name")
}

// ListedTwice reports a listed copy whose namesake is listed too, or may be in its place.
func ListedTwice(c, other Copy) {
	message := fmt.Sprintf("%s has the name %s too, and the model is offered both", other.Place, chars.Quoted(c.Name))
	if !other.Wins {
		message = fmt.Sprintf("%s has the name %s too, and chance picks one at each start", other.Place,
			chars.Quoted(c.Name))
	}
	c.report(New(rules.ListedTwice, c.Path, c.NameLine, message, rules.ListedTwice.Remedy()), &other, "the other copy")
}

// ListedWithin reports a listed skill that lies in the folder of another.
func ListedWithin(c, outer Copy) {
	message := "it lies inside " + outer.Place + ", and is listed as a skill of its own"
	fix := "Give the file another name than SKILL.md if it is only a part of that skill."
	c.report(New(rules.ListedTwice, c.Path, 0, message, fix), &outer, "the skill around it")
}

// ReplacesBuiltIn reports a skill that has the name of something of the agent's own.
func ReplacesBuiltIn(c Copy, agentTitle, what string) {
	message := "it takes the place of " + agentTitle + "'s own " + what
	*c.Found = append(*c.Found, New(rules.ReplacesBuiltIn, c.Path, 0, message, rules.ReplacesBuiltIn.Remedy()))
}
