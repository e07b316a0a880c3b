package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/text"
)

// Share is the part of a prompt that one source or skill takes.
type Share struct {
	Name   string
	Tokens int
}

// Breakdown is the cost of a section, by source and by skill.
type Breakdown struct {
	Total int
	// Sources ends with what no skill wrote. Largest has the biggest skills, first to last.
	Sources, Largest []Share
	BySkill          map[*loader.Skill]int
	// Characters is the size of the entries, for an agent with a budget.
	Characters int
}

// Measure counts a section.
func Measure(ctx context.Context, counter *tokens.Counter, snapshot *loader.Snapshot, section prompt.Section) (*Breakdown, error) {
	const mostLargest = 40
	cost, err := counter.Section(ctx, section)
	if err != nil {
		return nil, err
	}
	b := &Breakdown{Total: cost.Total, BySkill: make(map[*loader.Skill]int, len(section.Entries))}
	for _, source := range snapshot.Sources {
		b.Sources = append(b.Sources, Share{Name: source.Label})
	}
	rest, shares := cost.Total, make([]Share, len(section.Entries))
	for i, entry := range section.Entries {
		n := cost.Entries[i]
		b.Sources[entry.Skill.Source].Tokens += n
		b.Characters += utf8.RuneCountInString(section.Text[entry.Start:entry.End]) + 1
		b.BySkill[entry.Skill.Skill], shares[i], rest = n, Share{entry.Skill.Name, n}, rest-n
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return b.Tokens - a.Tokens })
	b.Sources, b.Largest = append(b.Sources, Share{"(fixed text)", max(rest, 0)}), slices.Clone(shares[:min(len(shares), mostLargest)])
	return b, nil
}

// Tokens writes a count as the approximation that it is.
func Tokens(n int) string { return "≈" + text.Count(n, "token") }

// Bars draws shares of a total within a width.
func (w Writer) Bars(shares []Share, total, width int) (lines []string) {
	most, nameWidth := 1, 0
	for _, share := range shares {
		most, nameWidth = max(most, share.Tokens), max(nameWidth, text.Width(Name(share.Name)))
	}
	numberWidth := len(text.Number(most))
	nameWidth = min(nameWidth, (width-numberWidth)/2)
	barWidth := max(min(width-nameWidth-numberWidth-8, 30), 1)
	for _, share := range shares {
		halves := max(share.Tokens*barWidth*2/most, min(share.Tokens, 1))
		bar := strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
		percent := float64(share.Tokens) * 100 / float64(max(total, 1))
		figure := fmt.Sprintf("%.0f%%", percent)
		if percent < 9.95 {
			figure = fmt.Sprintf("%.1f%%", percent)
		}
		lines = append(lines, text.Fit(Name(share.Name), nameWidth)+" "+w.Accent.Render(text.Fit(bar, barWidth))+" "+
			text.Right(text.Number(share.Tokens), numberWidth)+w.Muted.Render(text.Right(figure, 5)))
	}
	return lines
}

// Preview says what the prompt is, and what it assumes.
func (w Writer) Preview() []string {
	style := w.Warning
	if w.Workspace.Fidelity.Exact {
		style = w.Good
	}
	return []string{w.Field("prompt", style.Render(text.Line(w.Workspace.Fidelity.Long))), w.Field("assumes", text.Line(w.Workspace.BackendCall))}
}

// Cost shows a breakdown, with so many of the largest skills.
func (w Writer) Cost(b *Breakdown, snapshot *loader.Snapshot, largest, width int) []string {
	lines := []string{w.Field("total", w.Strong.Render(Tokens(b.Total))+w.Muted.Render(" by o200k; approximate for other models"))}
	against := func(used, budget int, unit, over string) {
		line := fmt.Sprintf("%s of %s %s", text.Number(used), text.Number(budget), unit)
		if used > budget {
			lines = append(lines, w.Field("budget", w.Bad.Render("✗ "+line+", over budget")+w.Muted.Render(over)))
		} else {
			lines = append(lines, w.Field("budget", w.Good.Render("✓ "+line)))
		}
	}
	if budget := w.Workspace.Budget; budget > 0 {
		against(b.Total, budget, "tokens", "")
	}
	if listing := snapshot.Agent.Listing; listing.Budget > 0 {
		against(b.Characters, listing.Budget, "characters", ": "+listing.OverBudget)
	}
	var hidden []string
	for i := range snapshot.Copies {
		if c := &snapshot.Copies[i]; c.Hidden && c.Status == loader.Active {
			hidden = append(hidden, c.Name)
		}
	}
	if hidden != nil {
		lines = append(lines, w.Field("hidden", text.Brief(strings.Join(hidden, ", "), longestValue)+w.Muted.Render(" (kept from the model)")))
	}
	lines = append(append(lines, w.Heading("By source")...), w.Bars(b.Sources, b.Total, width)...)
	if len(b.Largest) > 0 {
		lines = append(append(lines, w.Heading("Largest skills")...), w.Bars(b.Largest[:min(len(b.Largest), largest)], b.Total, width)...)
	}
	return lines
}

// maxCounted is how much of one skill is tokenised. Past it, the count is scaled from what was.
const maxCounted = 256 << 10

// Disclosure is the three levels of a skill's cost. Document is its SKILL.md.
func (w Writer) Disclosure(ctx context.Context, section prompt.Section, c *loader.Copy, document string) string {
	budget := maxCounted
	count := func(content string) int {
		sample := content[:min(len(content), max(budget, 2000))]
		budget -= len(sample)
		return int(float64(tokens.Count(sample)) * float64(len(content)) / float64(cmp.Or(len(sample), 1)))
	}
	always := 0
	if at := slices.IndexFunc(section.Entries, func(e prompt.Entry) bool { return e.Skill.Skill == c.Skill }); at >= 0 {
		always = count(section.Text[section.Entries[at].Start:section.Entries[at].End] + "\n")
	}
	read, supporting, size := count(document), 0, 0
	files, more := w.Workspace.Files(ctx, c)
	for _, file := range files {
		if size > maxCompared {
			more = true
			break
		}
		data, err := w.Workspace.Read(ctx, file.Path)
		if size += len(data); err == nil && !text.IsBinary(data) {
			supporting += count(loader.Decode(data))
		}
	}
	parts := []string{"≈" + text.Number(always) + w.Muted.Render(" always"), "≈" + text.Number(read) + w.Muted.Render(" on reading")}
	if more {
		parts = append(parts, "over "+text.Number(supporting)+w.Muted.Render(" in supporting files"))
	} else if len(files) > 0 {
		parts = append(parts, "≈"+text.Number(supporting)+w.Muted.Render(" in "+text.Count(len(files), "supporting file")))
	}
	return w.Field("tokens", strings.Join(parts, w.Muted.Render(" · ")))
}
