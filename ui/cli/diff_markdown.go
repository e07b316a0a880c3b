package cli

import (
	"cmp"
	"fmt"
	"html"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/inventory"
	"github.com/skillscope/skillscope/ui/internal/diff"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// GitHub takes a comment of 65,536 characters. These are in bytes, and leave room for a line of the poster's own.
const (
	commentRoom = 64_000
	listRoom    = 22_000
)

// fold is the changes of one skill or plugin.
type fold struct {
	title   string
	changes []compare.Change
	items   []string
	// unlisted counts the changes that have no item, for lack of room.
	unlisted int
	patches  []*patch
}

// patch is the changed lines of one file. Shown is as much of it as there is room for, in its fence.
type patch struct {
	part        inventory.Part
	text, shown string
}

// diffMarkdown writes a comment for a pull request. All skill text is in code spans, fences or escaped HTML.
func (a *app) diffMarkdown(d *deploy) {
	d.changes = d.byFile()
	head := fmt.Sprintf("### %sSkills: %s against %s\n\n", d.mark(), d.verdict(), d.span(d.against))
	head += strings.Join(append(d.tally(), d.markdownCost()), " · ") + "\n"
	if len(d.uncompared) > 0 {
		head += "\n**Not compared:** " + d.span(strings.Join(d.uncompared, "; ")) + "\n"
	}
	head += d.review()
	folds, unlisted := d.folds()
	var prompts strings.Builder
	for _, p := range d.profiles {
		if p.Unified != "" {
			prompts.WriteString(d.label(p, "\n") + d.local.Replace(p.Unified))
		}
	}
	if prompts.Len() > 0 {
		folds = append(folds, &fold{title: "Prompt diff",
			patches: []*patch{{inventory.Instructions, prompts.String(), ""}}})
	}
	room := commentRoom - len(head)
	for _, f := range folds {
		room -= len(f.String())
	}
	cut := allot(folds, room)
	fmt.Fprint(a.out, head)
	for _, f := range folds {
		if !f.isEmpty() {
			fmt.Fprint(a.out, f)
		}
	}
	if unlisted+cut > 0 {
		fmt.Fprint(a.out, "\nCut short to fit a comment. `skillscope diff` has it all.\n")
	}
}

// tally keeps in sight what the model gains and loses, since the details are folded.
func (d *deploy) tally() (parts []string) {
	counts := map[compare.Kind]int{}
	for _, change := range d.changes {
		counts[change.Kind]++
	}
	for _, kind := range []compare.Kind{compare.NewlyDropped, compare.Removed, compare.Added, compare.Winner} {
		if counts[kind] > 0 {
			parts = append(parts, "**"+text.Number(counts[kind])+" "+report.KindTitle(kind)+"**")
		}
	}
	return parts
}

// markdownCost names only the set-ups whose prompt changes, where there are several.
func (d *deploy) markdownCost() string {
	if len(d.profiles) == 1 {
		return d.cost()
	}
	var parts []string
	for _, p := range d.profiles {
		if count := p.tokens(); p.Unified != "" {
			parts = append(parts, codeSpan(p.name)+" "+report.TokenChange(count.Before, count.After))
		}
	}
	return cmp.Or(strings.Join(parts, " · "), "No prompt changes.")
}

// review is the summary, as two tables.
func (d *deploy) review() string {
	var out strings.Builder
	cell := func(s string) string { return strings.ReplaceAll(d.span(s), "|", `\|`) }
	rows := report.NewReviewRows(diff.NewReview(d.changes), d.place)
	if rows.Plugins != nil {
		out.WriteString("\n| Plugin | Version | Changes |\n|---|---|---|\n")
	}
	for _, row := range rows.Plugins {
		version := cell(row.Versions)
		if row.KeepsVersion {
			version = "⚠️ " + version
		}
		fmt.Fprintf(&out, "| %s | %s | %s |\n", cell(row.Name), version, row.Counts)
	}
	if rows.OtherPlugins != nil {
		fmt.Fprintf(&out, "\nAnd %d more: %s\n", len(rows.OtherPlugins), d.span(rows.OthersInBrief()))
	}
	if len(rows.Plugins) > 0 && rows.Plugins[0].KeepsVersion {
		out.WriteString("\n⚠️ " + report.KeptVersion + "\n")
	}
	if rows.Risks != nil {
		out.WriteString("\n| New, in order of risk | What | Where |\n|---|---|---|\n")
	}
	for _, row := range rows.Risks {
		if row.Hazard <= diff.HiddenCharacters {
			row.Kind = "**" + row.Kind + "**"
		}
		fmt.Fprintf(&out, "| %s | %s | %s |\n", row.Kind, cell(row.What), cell(row.Where))
	}
	if rows.Rest != "" {
		out.WriteString("\n" + rows.Rest + "\n")
	}
	return out.String()
}

// span is a code span with no folder of this machine in it, since a comment is public.
func (d *deploy) span(s string) string { return codeSpan(d.local.Replace(s)) }

// place is a change's file from the repository's root, with any line.
func (d *deploy) place(change compare.Change) string {
	if change.Line > 0 {
		return fmt.Sprintf("%s:%d", d.files[change.FilePath()], change.Line)
	}
	return d.files[change.FilePath()]
}

// folds gives room in the lists to the changes that matter most, and counts those that got none.
func (d *deploy) folds() (folds []*fold, unlisted int) {
	byTitle, used := map[string]*fold{}, 0
	byWeight := slices.SortedStableFunc(slices.Values(d.changes), func(a, b compare.Change) int {
		return cmp.Compare(weight(partOf(a)), weight(partOf(b)))
	})
	for _, change := range byWeight {
		title := "<code>" + html.EscapeString(inert(text.Brief(change.Name, 100))) + "</code>"
		if change.OfPlugin && !strings.HasSuffix(change.Name, "/") {
			title = "The plugin " + title
		}
		f, hasRoom := byTitle[title], used < listRoom
		if f == nil {
			f = (&fold{title: title})
			if hasRoom {
				byTitle[title], folds, used = f, append(folds, f), used+len(f.String())
			}
		}
		f.changes = append(f.changes, change)
		if hasRoom {
			f.items = append(f.items, d.item(change))
			used += len(f.items[len(f.items)-1])
		} else {
			f.unlisted++
			unlisted++
		}
		if change.Lines != "" {
			f.patches = append(f.patches, &patch{part: partOf(change), text: "+++ " +
				text.Line(d.local.Replace(d.place(change))) + "\n" +
				change.Lines})
		}
	}
	return folds, unlisted
}

// partOf puts some files behind the code, though they are no prose: a manifest, whose version and servers the summary
// has, and what a program has written.
func partOf(change compare.Change) inventory.Part {
	switch name := path.Base(change.File); {
	case change.Part != inventory.Code:
	case name == "plugin.json":
		return inventory.Instructions
	case slices.Contains([]string{".lock", ".sum", ".svg"}, path.Ext(name)), strings.Contains(name, "-lock."):
		return inventory.Tests
	}
	return change.Part
}

// weight puts a change that is in no file, such as a new skill, beside the instructions.
func weight(part inventory.Part) int {
	return slices.Index(inventory.Parts(), cmp.Or(part, inventory.Instructions))
}

func (d *deploy) item(change compare.Change) string {
	title, shown := report.KindTitle(change.Kind), change
	switch change.Kind {
	case compare.Capability:
		title = "new"
		shown.File = d.files[change.FilePath()]
		if change.After == change.File {
			shown.After = shown.File
		}
	case compare.Instructions:
		shown.Path = d.place(change)
	case compare.FileAdded, compare.FileRemoved, compare.FileEdited, compare.Mode:
		shown.File = d.place(change)
	}
	return strings.TrimSpace("- "+title+" "+d.span(text.Brief(report.ChangeDetail(shown), 600))) + "\n"
}

// isEmpty is true of a fold whose patch got no room, and that lists nothing.
func (f *fold) isEmpty() bool {
	return f.items == nil && !slices.ContainsFunc(f.patches, func(p *patch) bool { return p.shown != "" })
}

func (f *fold) String() string {
	var out strings.Builder
	summary := f.title
	if len(f.changes) > 0 {
		summary += ": " + text.Count(len(f.changes), "change")
	}
	fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n\n%s", summary, strings.Join(f.items, ""))
	if f.unlisted > 0 {
		fmt.Fprintf(&out, "- and %d more\n", f.unlisted)
	}
	for _, p := range f.patches {
		out.WriteString(p.shown)
	}
	return out.String() + "\n</details>\n"
}

// allot gives the room to the patches part by part, the small ones first. Once one is cut, the later ones get none,
// so a script is never cut for the sake of prose. It returns how many are not whole.
func allot(folds []*fold, room int) (cut int) {
	const leastWorthShowing = 600
	var all []*patch
	for _, f := range folds {
		all = append(all, f.patches...)
	}
	slices.SortStableFunc(all, func(a, b *patch) int {
		return cmp.Or(weight(a.part)-weight(b.part), len(a.text)-len(b.text))
	})
	for _, p := range all {
		if cut > 0 {
			cut++
			continue
		}
		lines := inert(text.Safe(p.text))
		fence := backticksAround(lines, 3)
		if fits := room - 2*len(fence) - 40; len(lines) > fits {
			cut++
			if fits < leastWorthShowing {
				continue
			}
			lines = lines[:strings.LastIndexByte(lines[:fits], '\n')+1] + "… cut short\n"
		}
		p.shown = "\n" + fence + "diff\n" + strings.TrimSuffix(lines, "\n") + "\n" + fence + "\n"
		room -= len(p.shown)
	}
	return cut
}

func codeSpan(s string) string {
	s = inert(text.Brief(s, 2200))
	if s == "" {
		return ""
	}
	if ticks := backticksAround(s, 1); len(ticks) > 1 {
		return ticks + " " + s + " " + ticks
	}
	return "`" + s + "`"
}

// backticksAround is a run of backticks longer than any in s.
func backticksAround(s string, atLeast int) string {
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		atLeast = max(atLeast, len(run)+1)
	}
	return strings.Repeat("`", atLeast)
}
