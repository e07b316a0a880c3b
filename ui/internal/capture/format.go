package capture

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt/tokens"
)

// Format names the layout of a listing: after the agent that writes it, or "xml".
type Format string

// layouts has each agent's, once.
var layouts = sync.OnceValue(func() (all []loader.Layout) {
	for _, agent := range loader.Agents() {
		isKnown := func(l loader.Layout) bool { return l.Format == agent.Layout.Format }
		if agent.Layout.Format != "" && !slices.ContainsFunc(all, isKnown) {
			all = append(all, agent.Layout)
		}
	}
	return all
})

// layout is nil for an unknown format.
func (f Format) layout() *loader.Layout {
	if at := slices.IndexFunc(layouts(), func(l loader.Layout) bool { return l.Format == string(f) }); at >= 0 {
		return &layouts()[at]
	}
	return nil
}

// Agent is the one that sent a listing in this format: the given one if it could have, or else the first that can.
func (f Format) Agent(likely loader.Agent) loader.Agent {
	writesIt := func(agent loader.Agent) bool { return agent.Layout.Format == string(f) }
	// A format that is named after no agent does not tell which of them sent it.
	if writesIt(likely) || !slices.Contains(loader.AgentNames(), string(f)) {
		return likely
	}
	return loader.Agents()[slices.IndexFunc(loader.Agents(), writesIt)]
}

// findSections finds each listing in one message, since a program may add its middleware twice.
func findSections(role, text string, most int) []Section {
	for _, l := range layouts() {
		if start, end := l.Find(role, text); start < end && most > 0 {
			found := Section{Format: Format(l.Format), Text: text[start:end], before: text[:start], after: text[end:]}
			return slices.Concat(findSections(role, text[:start], most-1), []Section{found},
				findSections(role, text[end:], most-1))
		}
	}
	return nil
}

// Entry is one skill in a listing.
type Entry = loader.ListedEntry

// Entries splits a listing.
func (f Format) Entries(text string) []Entry { return f.layout().Entries(text) }

// Location is a source as an agent names it to the model.
type Location struct{ Label, Path string }

// Locations finds those of a listing, lowest priority first.
func (f Format) Locations(text string) (locations []Location) {
	l := f.layout()
	if l.Location == nil {
		return nil
	}
	if first := l.Entry.FindStringIndex(text); first != nil && l.Location.MatchString(text[:first[0]]) {
		text = text[:first[0]] // a description may look like one
	}
	for _, match := range l.Location.FindAllStringSubmatch(text, -1) {
		locations = append(locations, Location{match[1], match[2]})
	}
	return locations
}

// hasLocations is true of the middleware, whose template has prose around its catalogue.
func (f Format) hasLocations() bool { return f.layout().Location != nil }

// Sender names who sent a section.
func (s Section) Sender() string { return cmp.Or(s.Senders[0], "main") }

// AddProse widens each section of the middleware by the prose around it, where a preview shows that the prose is the
// middleware's. Where a preview has the real wording and none has this, it marks the section as OtherProse.
func (f *File) AddProse(previews []Preview) {
	for i := range f.Sections {
		section := &f.Sections[i]
		for _, preview := range previews {
			start, end := section.Format.layout().Find("system", preview.Text)
			if !preview.HasWording || !section.Format.hasLocations() || start == end {
				continue
			}
			head, tail := strings.TrimLeft(preview.Text[:start], "\n"), strings.TrimRight(preview.Text[end:], "\n")
			section.OtherProse = !strings.HasSuffix(section.before, head) || !strings.HasPrefix(section.after, tail)
			if !section.OtherProse {
				section.Text = head + section.Text + tail
				section.Tokens = tokens.Count(section.Text)
				break
			}
		}
	}
}
