package report

import (
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Sentence says what becomes of a copy. It opens the copy's page. The tally may be nil.
func (w Writer) Sentence(snapshot *loader.Snapshot, c *loader.Copy, tally *usage.Tally) string {
	mark, style, _ := w.Standing(c)
	agent, said := snapshot.Agent.Title, ""
	switch {
	case c.Status == loader.Dropped:
		said = agent + " opens this file, and rejects it"
	case c.Status == loader.Ignored:
		said = agent + " does not look where this file lies"
	case c.Status == loader.Shadowed && c.SameFile(c.ShadowedBy):
		said = "This is the same file as " + whose(snapshot, c.ShadowedBy)
	case c.Status == loader.Shadowed:
		said = agent + " uses " + whose(snapshot, c.ShadowedBy) + " in place of this one"
	default:
		said = agent + " " + verb(c.Outcome(), 1) + overriding(snapshot, c) + useClause(snapshot, c, tally)
	}
	if mark == "✓" && Unread(snapshot) != "" {
		mark, style = "?", w.Warning
	}
	return style.Render(mark) + " " + text.Hang + w.Strong.Render(text.Line(said)+".")
}

// whose names a copy as its user would.
func whose(snapshot *loader.Snapshot, c *loader.Copy) string {
	switch project.OriginOfSource(&snapshot.Sources[c.Source]).Kind {
	case project.FromUser:
		return "your personal " + Name(c.Name)
	case project.FromProject:
		return "the project's " + Name(c.Name)
	}
	return Name(snapshot.Place(c))
}

func overriding(snapshot *loader.Snapshot, c *loader.Copy) string {
	var losers []string
	for _, other := range snapshot.Group(c.Name).Copies {
		if other.ShadowedBy == c && !other.SameFile(c) {
			losers = append(losers, whose(snapshot, other))
		}
	}
	if losers == nil {
		return ""
	}
	return ", in place of " + text.FirstFew(losers)
}

func useClause(snapshot *loader.Snapshot, c *loader.Copy, tally *usage.Tally) string {
	switch use := tally.Of(c.Name); {
	case use.Uses() > 0:
		return "; it was used " + times(use.Uses()) + ", last " + Ago(use.LastUsed, tally.Scope.Now)
	case tally.IsNew(c):
		return "; it is new"
	case tally.IsNeverUsed(snapshot, c):
		return "; it has never been used"
	}
	return ""
}
