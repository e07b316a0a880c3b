package openclaw

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
)

// item is a skill that may be listed, with the description that it has so far.
type item struct {
	*agent.Candidate
	location, description string
}

func newItem(c *agent.Candidate, location string) item { return item{c, location, c.Description} }

func (i item) entry() *agent.Entry { return agent.WriteXML(i.Name, i.description, i.location) }

// The most characters that a description keeps.
const (
	whole = -1
	// longest and shortest bound the cut for the budget, below which only names are left.
	longest, shortest = 220, 4
	// shortestForWindow bounds the cut for the context window.
	shortestForWindow = 64
)

// The agent's own words count towards the budget. These are their lengths.
const (
	aroundWhole, aroundShortened, aroundNames = 370, 378, 363
	// A notice comes first if descriptions are cut. That for skills which are left out has two numbers too.
	noticeShortened, noticeNames            = 103, 101
	leftOut, leftOutShortened, leftOutNames = 74, 115, 113
)

// form is how much of the listing is sent.
type form struct {
	count, width int
	hasNotice    bool
}

func flatten(text string) string {
	return strings.Join(strings.FieldsFunc(text, chars.IsJavaScriptSpace), " ")
}

func shorten(description string, width int) string {
	if width == whole {
		return description
	}
	flat := flatten(description)
	if chars.UTF16.Length(flat) <= width {
		return flat
	} else if width == 0 {
		return ""
	}
	kept := chars.UTF16.First(flat, width-len("..."))
	if !strings.HasPrefix(flat, kept) { // half a surrogate pair is left out
		kept = strings.TrimSuffix(kept, string(utf8.RuneError))
	}
	return trim(kept) + "..."
}

func entriesSize(items []item, width int) (size int) {
	for _, i := range items {
		i.description = shorten(i.description, width)
		size += chars.UTF16.Length(i.entry().Text) + len("\n")
	}
	return size
}

// wordsSize is that of all but the entries.
func (f form) wordsSize(total int) int {
	around, notice, noticeLeftOut := aroundWhole, 0, leftOut
	if f.width == 0 {
		around, notice, noticeLeftOut = aroundNames, noticeNames, leftOutNames
	} else if f.width > 0 {
		around, notice, noticeLeftOut = aroundShortened, noticeShortened, leftOutShortened
	}
	if f.count < total {
		notice = noticeLeftOut + len(strconv.Itoa(f.count)+strconv.Itoa(total))
	}
	if !f.hasNotice {
		notice = 0
	}
	return around + notice
}

// largest is the last number from low to high that fits, or else low-1.
func largest(low, high int, fits func(int) bool) int {
	return low - 1 + sort.Search(high-low+1, func(i int) bool { return !fits(low + i) })
}

// choose keeps as many names as fit, and shares out what is left among their descriptions. It gives up the notice only
// where no name fits beside it.
func (l limits) choose(items []item) form {
	most := min(len(items), l.listed.Value)
	fits := func(f form) bool {
		return f.wordsSize(len(items))+entriesSize(items[:f.count], f.width) <= l.characters.Value
	}
	for _, hasNotice := range []bool{true, false} {
		if f := (form{most, whole, hasNotice}); fits(f) {
			return f
		}
		count := most
		if !fits(form{most, 0, hasNotice}) {
			count = largest(1, most-1, func(n int) bool { return fits(form{n, 0, hasNotice}) })
		}
		if count > 0 {
			width := largest(shortest, longest, func(n int) bool { return fits(form{count, n, hasNotice}) })
			if width < shortest {
				width = 0
			}
			return form{count, width, hasNotice}
		}
	}
	return form{}
}

// fit applies the two limits of the listing, and then cuts the descriptions again for a small context window.
func (l limits) fit(items []item, contextWindow int) agent.Resolution {
	f := l.choose(items)
	listed, words := items[:f.count], f.wordsSize(len(items))
	for i := range listed {
		listed[i].description = shorten(listed[i].description, f.width)
	}
	needed := aroundWhole * min(len(items), 1)
	for _, i := range items {
		needed += entriesSize([]item{newItem(i.Candidate, i.location)}, whole)
	}
	budget, byCount := l.characters.budget("characters", needed), l.listed.budget("skills", len(items))
	if byCount.IsExceeded() {
		budget.Fix = "In openclaw.json, " + budget.Raise + " and " + byCount.Raise +
			", or switch skills off under skills.entries."
	}
	if room := contextWindow / 5; room > 0 && cutForWindow(listed, room, words, words == aroundWhole) {
		budget = windowBudget(contextWindow, room, needed)
	}
	if f.count > 0 {
		budget.Used = words + entriesSize(listed, whole)
	}
	resolution := agent.Resolution{Overrides: true, Budget: budget}
	if byCount.IsExceeded() && !budget.IsExceeded() {
		byCount.Used, resolution.Budget = f.count, byCount
	}
	tooLate := resolution.Budget.Cut(fault.Hidden, "it is left out: its name comes too late in the alphabet")
	bare := resolution.Budget.Cut(fault.NameOnly, "it is listed without its description")
	shortened := resolution.Budget.Cut(fault.Shortened, "its description is shortened")
	for at, i := range items {
		switch {
		case at >= f.count:
			i.Restriction = tooLate
		case i.description == "":
			i.Restriction = bare
		case i.description != i.Description && i.description != flatten(i.Description):
			i.Restriction = shortened
		}
		if i.Restriction != nil {
			i.Uncut = newItem(i.Candidate, i.location).entry().Text
		}
		if at < f.count {
			i.Entry, resolution.Listed = i.entry(), append(resolution.Listed, i.Candidate)
		}
	}
	return resolution
}

// cutForWindow reports whether it has cut anything. By then the agent has trimmed the two line feeds that open a
// listing without a notice.
func cutForWindow(listed []item, room, words int, isTrimmed bool) bool {
	if isTrimmed {
		words -= len("\n\n")
	}
	before := entriesSize(listed, whole)
	if words+before <= room {
		return false
	}
	width := max(shortestForWindow, largest(shortestForWindow, longest, func(n int) bool {
		return words+entriesSize(listed, n) <= room
	}))
	if entriesSize(listed, width) >= before {
		return false
	}
	for i := range listed {
		listed[i].description = shorten(listed[i].description, width)
	}
	return true
}

func windowBudget(contextWindow, room, needed int) *agent.Budget {
	return &agent.Budget{
		Unit: "characters", Limit: room, Needed: needed,
		Basis: fmt.Sprintf("one for every five of the context window's %s tokens", agent.Number(contextWindow)),
		Fix: "Choose a model with a larger context window, or switch skills off under skills.entries in " +
			"openclaw.json.",
	}
}
