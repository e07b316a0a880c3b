package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Tokens writes a count as the approximation that it is.
func Tokens(n int) string { return "≈" + text.Count(n, "token") }

// Preview says what the prompt is, and what it assumes.
func (w Writer) Preview(snapshot *loader.Snapshot) []string {
	style := w.Warning
	if w.Reporting.Fidelity.IsExact() {
		style = w.Good
	}
	lines := []string{
		w.Field("prompt", style.Render(Fidelity(w.Reporting.Fidelity, snapshot))),
		w.Field("assumes", text.Line(w.Reporting.BackendCall)),
		w.Field("tokens", "are counted with o200k, and are approximate for other models"),
	}
	for _, caveat := range w.Reporting.Caveats {
		lines = append(lines, w.Field("", w.Warning.Render("! "+text.Line(caveat))))
	}
	return lines
}

// Fidelity says how exact a prompt is, with what it leaves out.
func Fidelity(claim detect.Fidelity, snapshot *loader.Snapshot) string {
	line := text.Line(claim.Long())
	if count := len(snapshot.Bundled); count > 0 {
		line += "; counted and not shown: " + text.Count(count, "bundled skill")
	}
	if len(snapshot.Unread) > 0 {
		line += "; " + Unexamined(snapshot.Unread)
	}
	return line
}

// Total shows what a prompt costs, against its budgets.
func (w Writer) Total(b *tokens.Breakdown, snapshot *loader.Snapshot) []string {
	total := w.Strong.Render(Tokens(b.Total))
	if bundled := tokens.Bundled(snapshot); bundled > 0 {
		total += w.Muted.Render(", of which " + text.Number(bundled) + " are the agent's own skills")
	}
	lines := []string{w.Field("total", total)}
	if w.Reporting.Budget > 0 {
		lines = append(lines, w.budget(snapshot, b.Total, w.Reporting.Budget, "tokens", ""))
	}
	if w.Reporting.Budget > 0 && b.Total > w.Reporting.Budget {
		lines = append(lines, w.Field("to fit", toFitTokens(b, w.Reporting.Budget)))
	}
	if own := snapshot.Budget; own != nil {
		lines = append(lines, w.budget(snapshot, own.Needed, own.Limit, own.Unit, ": "+
			snapshot.Agent.Listing.OverBudget),
			w.Field("", w.Muted.Render(text.Line(own.Basis))))
		if own.IsExceeded() {
			lines = append(lines, w.Field("to fit", toFitAgent(snapshot)))
		}
	}
	hidden := hiddenNames(snapshot)
	if hidden != "" {
		lines = append(lines, w.Field("hidden", hidden+w.Muted.Render(" (kept from the model)")))
	}
	return lines
}

// Shares shows where the tokens go, with so many of the largest skills. The advice may be nil. Remarks are
// those on plugins.
func (w Writer) Shares(
	b *tokens.Breakdown, advice *tokens.Advice, snapshot *loader.Snapshot, remarks map[*loader.Plugin]string,
	largest, width int,
) (lines []string) {
	if b.Preloaded != nil {
		sum := 0
		for _, body := range b.Preloaded {
			sum += body.Tokens
		}
		lines = append(lines, w.Heading("Loaded in advance: "+Tokens(sum)+" more")...)
		lines = append(lines, w.Bars(b.Preloaded, sum, width)...)
	}
	if advice != nil {
		lines = append(lines, w.advice(advice, b.Total, width)...)
	}
	lines = append(lines, w.Heading("By source")...)
	sources, remarkWidth := largestSources(b.Sources), 0
	for _, remark := range remarks {
		remarkWidth = min(max(remarkWidth, text.Width(remark)+2), width/3)
	}
	for i, bar := range w.Bars(sources, b.Total, width-remarkWidth) {
		if remark := remarks[sources[i].Plugin]; remark != "" {
			bar += "  " + text.Hang + w.Muted.Render(remark)
		}
		lines = append(lines, bar)
	}
	title := "Largest skills"
	if snapshot.Budget.IsExceeded() {
		title += ", before the budget cuts them"
	}
	if len(b.Largest) > 0 {
		lines = append(lines, w.Heading(title)...)
		lines = append(lines, w.Bars(b.Largest[:min(len(b.Largest), largest)], b.Total, width)...)
	}
	return lines
}

func (w Writer) advice(advice *tokens.Advice, total, width int) []string {
	lines := slices.Concat(w.Heading("Where the tokens go"), w.Bars(advice.Parts, total, width))
	if len(advice.Savings) > 0 {
		lines = append(lines, w.Heading("What would save some")...)
	}
	for _, saving := range advice.Savings {
		figure := text.Right("−"+text.Number(saving.Tokens), len(text.Number(advice.Savings[0].Tokens))+1)
		lines = append(lines, w.Good.Render(figure)+w.Muted.Render(text.Right(percent(saving.Tokens, total), 5))+"  "+
			text.Hang+Name(saving.Name))
	}
	return lines
}

// largestSources keeps the order of a few, and sums the small ones of many.
func largestSources(shares []tokens.Share) []tokens.Share {
	const most = 20
	if len(shares) <= most {
		return shares
	}
	shares = slices.Clone(shares)
	slices.SortStableFunc(shares, func(a, b tokens.Share) int { return b.Tokens - a.Tokens })
	rest := tokens.Share{Name: "(" + text.Number(len(shares)-most+1) + " more)"}
	for _, share := range shares[most-1:] {
		rest.Tokens += share.Tokens
	}
	return append(shares[:most-1], rest)
}

func (w Writer) budget(snapshot *loader.Snapshot, used, budget int, unit, consequence string) string {
	line := fmt.Sprintf("%s of %s %s", text.Number(used), text.Number(budget), unit)
	if used > budget {
		return w.Field("budget", w.Bad.Render("✗ "+line+", over budget")+w.Muted.Render(consequence))
	}
	if unread := Unread(snapshot); unread != "" {
		return w.Field("budget", w.Warning.Render("? "+line+"; "+unread))
	}
	return w.Field("budget", w.Good.Render("✓ "+line))
}

func hiddenNames(snapshot *loader.Snapshot) string {
	const mostNamed = 8
	var names []string
	for i := range snapshot.Copies {
		if c := &snapshot.Copies[i]; c.Outcome().IsKeptBack() && c.Status == loader.Active {
			names = append(names, c.Name)
		}
	}
	if more := len(names) - mostNamed; more > 0 {
		names = append(names[:mostNamed], "and "+text.Number(more)+" more")
	}
	return text.Brief(strings.Join(names, ", "), longestValue)
}

// Bars draws shares of a total within a width.
func (w Writer) Bars(shares []tokens.Share, total, width int) (lines []string) {
	most := 1
	nameWidth := 0
	for _, share := range shares {
		most = max(most, share.Tokens)
		nameWidth = max(nameWidth, text.Width(Name(share.Name)))
	}
	numberWidth := len(text.Number(most))
	nameWidth = min(nameWidth, (width-numberWidth)/2)
	barWidth := max(min(width-nameWidth-numberWidth-8, 30), 1)
	for _, share := range shares {
		halves := max(share.Tokens*barWidth*2/most, min(share.Tokens, 1))
		bar := text.Fit(strings.Repeat("━", halves/2)+strings.Repeat("╸", halves%2), barWidth)
		number := text.Right(text.Number(share.Tokens), numberWidth)
		part := w.Muted.Render(text.Right(percent(share.Tokens, total), 5))
		lines = append(lines, text.Fit(Name(share.Name), nameWidth)+" "+w.Accent.Render(bar)+" "+number+part)
	}
	return lines
}

func percent(part, total int) string {
	figure := float64(part) * 100 / float64(max(total, 1))
	if figure < 9.95 {
		return fmt.Sprintf("%.1f%%", figure)
	}
	return fmt.Sprintf("%.0f%%", figure)
}

// skillCost shows the three levels of a skill's cost.
func (w Writer) skillCost(cost explain.SkillCost) string {
	parts := []string{
		"≈" + text.Number(cost.Always) + w.Muted.Render(" always"),
		"≈" + text.Number(cost.OnReading) + w.Muted.Render(" on reading"),
	}
	supporting := text.Number(cost.Supporting)
	if cost.More {
		parts = append(parts, "over "+supporting+w.Muted.Render(" in supporting files"))
	} else if cost.Files > 0 {
		parts = append(parts, "≈"+supporting+w.Muted.Render(" in "+text.Count(cost.Files, "supporting file")))
	}
	return w.Field("tokens", strings.Join(parts, w.Muted.Render(" · ")))
}
