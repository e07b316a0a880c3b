package cli

import (
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/diff"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

type tokenChange struct {
	Before int `json:"before"`
	After  int `json:"after"`
	Delta  int `json:"delta"`
}

func (p profileDiff) tokens() tokenChange {
	after := p.bundledTokens + tokens.Count(p.PromptAfter)
	if p.Unified == "" {
		return tokenChange{Before: after, After: after}
	}
	before := p.bundledTokens + tokens.Count(p.PromptBefore)
	return tokenChange{Before: before, After: after, Delta: after - before}
}

func (d *deploy) cost() string {
	var parts []string
	for _, p := range d.profiles {
		count := p.tokens()
		parts = append(parts, d.label(p, ": ")+report.TokenChange(count.Before, count.After))
	}
	return strings.Join(parts, ", ")
}

// label names a profile where there are several.
func (d *deploy) label(p profileDiff, after string) string {
	if len(d.profiles) == 1 {
		return ""
	}
	return text.Line(p.name) + after
}

// verdict never says that nothing changed where something was not compared.
func (d *deploy) verdict() string {
	switch {
	case !d.isEmpty():
		return text.Count(max(len(d.changes), 1), "change")
	case len(d.uncompared) > 0:
		return "no change seen"
	}
	return "nothing changed"
}

// mark is a tick only where all was compared and nothing differs.
func (d *deploy) mark() string {
	switch {
	case !d.isEmpty():
		return ""
	case len(d.uncompared) > 0:
		return "? "
	}
	return "✓ "
}

func (a *app) diffText(d *deploy) {
	w := a.writer(project.Reporting{})
	headline, caveat := d.verdict()+" against "+text.Line(d.against), w.Warning.Render(report.Uncompared(d.uncompared))
	if d.isEmpty() {
		style := w.Good
		if len(d.uncompared) > 0 {
			style = w.Warning
		}
		a.print(style.Render(d.mark()) + headline + caveat)
		return
	}
	a.print(w.Strong.Render(headline) + w.Muted.Render(" · ") + d.cost() + caveat)
	a.print(w.Review(diff.NewReview(d.byFile()))...)
	if d.updates != nil {
		a.print(w.Heading("To take them")...)
	}
	for _, update := range d.updates {
		a.print(strings.Split(text.Safe(update.Offer.Command), "\n")...)
	}
	changes := slices.Clone(d.changes)
	for i := range changes {
		changes[i].Path = d.local.Replace(changes[i].Path)
	}
	a.print(w.Changes(changes)...)
	for _, p := range d.profiles {
		if p.Unified != "" {
			a.print(w.Heading(d.label(p, ": ") + "Prompt")...)
		}
		for line := range strings.Lines(p.Unified) {
			a.print(w.DiffLine(line))
		}
	}
}

func (a *app) diffJSON(d *deploy) {
	type profile struct {
		Name       string      `json:"name,omitempty"`
		Agent      string      `json:"agent"`
		Changed    bool        `json:"changed"`
		Tokens     tokenChange `json:"tokens"`
		PromptDiff string      `json:"prompt_diff"`
	}
	var profiles []profile
	for _, p := range d.profiles {
		profiles = append(profiles, profile{p.name, p.agent, !p.Empty(), p.tokens(), p.Unified})
	}
	whole := profiles[0]
	if len(profiles) == 1 && d.profiles[0].profile == "" {
		profiles = nil
	}
	whole.Name, whole.Changed = "", !d.isEmpty()
	printJSON(a, struct {
		Schema  int    `json:"schema"`
		Against string `json:"against"`
		profile
		Changes    []compare.Change `json:"changes"`
		Uncompared []string         `json:"uncompared"`
		Profiles   []profile        `json:"profiles,omitempty"`
	}{compare.Schema, d.against, whole, d.changes, append([]string{}, d.uncompared...), profiles})
}
