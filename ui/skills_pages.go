package ui

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/markdown"
	"github.com/skillscope/skillscope/ui/internal/term/text"
	"github.com/skillscope/skillscope/ui/internal/term/widget"
)

// page is what the detail pane shows: text, or a list of files.
type page struct {
	content widget.Content
	// start is the line to open at.
	start     int
	files     []project.File
	filesNote string
	// pending marks a stand-in for a page that is being built.
	pending bool
}

// pageRequest is all that a page depends on.
type pageRequest struct {
	from  *prepared
	copy  *loader.Copy
	view  detailView
	file  *project.File
	width int
	// showsDetails unfolds them on the Read view. isTrying is false once a trial is written, or dropped.
	showsDetails, isTrying bool
	theme                  *themes.Theme
}

// pageBuilder makes pages off the update loop.
type pageBuilder struct {
	report.Writer
	pageRequest
	setup    *project.Setup
	surveyor *explain.Surveyor
	target   int
}

// preview needs no I/O. It is the top of the page to come, so nothing moves when that arrives.
func (b pageBuilder) preview() page {
	if b.view == readView {
		return page{content: widget.Lines(b.top()...), pending: true}
	}
	return page{pending: true}
}

func (b pageBuilder) top() []string {
	lines := append([]string{b.Sentence(b.from.Snapshot, b.copy, b.from.tally)}, b.Causes(b.from.Snapshot, b.copy)...)
	if b.copy.Status == loader.Shadowed {
		lines = append(lines, "  "+b.Muted.Render("c shows that one, and Copies the difference."))
	}
	if b.isTrying && b.from.isPlanned(b.copy) {
		wish, _ := b.from.trial.ChangeTo(b.copy)
		lines = []string{b.Accent.Render("→ "+report.State(wish.State)) + " " + text.Hang +
			text.Brief(strings.TrimSuffix(cmp.Or(string(wish.Reason), "as you chose")+": "+wish.Detail, ": "), 500) +
			b.Muted.Render(" · not written yet")}
	}
	if stale := b.from.stale[b.copy.Name]; stale != "" {
		lines = append(lines, b.Stale(stale))
	}
	changes := b.from.compared.changesTo(b.copy.Name)
	for _, change := range changes[:min(len(changes), 10)] {
		mark, style := b.Kind(change.Kind)
		kind, detail := style.Render(report.KindTitle(change.Kind)), b.Muted.Render(report.ChangeDetail(change))
		lines = append(lines, style.Render(mark)+" "+text.Hang+kind+" "+detail)
	}
	lines = append(lines, "")
	for _, line := range report.Description(b.copy) {
		lines = append(lines, b.Muted.Render(line))
	}
	if !b.showsDetails {
		return append(lines, b.Accent.Render("▸ ")+b.Muted.Render("Details: path, keys, use, cost (i)"))
	}
	return slices.Concat(lines, []string{b.Accent.Render("▾ ") + "Details"}, b.Metadata(b.from.Snapshot, b.copy))
}

func (b pageBuilder) build(ctx context.Context) page {
	switch {
	case b.file != nil:
		changes := b.Changes(changesToFile(b.from.compared.changesTo(b.copy.Name), b.file.Name))
		if changes != nil {
			changes = append(changes[1:], b.Border.Render(strings.Repeat("─", b.width)))
		}
		return page{content: widget.Lines(changes...).Then(b.supportingFile(ctx))}
	case b.view == sourceView:
		return b.source(ctx)
	case b.view == copiesView:
		return page{content: b.copies(ctx)}
	case b.view == inventoryView:
		lines := b.Inventory(b.setup.Inventory(ctx, []*loader.Copy{b.copy})[0])
		if lines == nil {
			lines = []string{"No tool, hook, command, script, binary, host, variable, link out or hidden " +
				"character was found."}
		}
		return page{content: widget.Lines(append(lines, "", b.Muted.Render(report.InventoryLimits))...)}
	case b.view == diffView:
		return page{content: b.diff()}
	case b.view == filesView:
		files, more := b.setup.Files(ctx, b.copy)
		b.setup.Describe(ctx, files)
		built := page{content: b.remark("This skill has no supporting files."), files: files}
		if more {
			built.filesNote = ", and more not listed"
		}
		return built
	}
	return page{content: b.read(ctx)}
}

func (b pageBuilder) diff() widget.Content {
	compared := b.from.compared
	if compared == nil {
		return b.remark("Reading the other side…")
	}
	if lines := b.Changes(compared.changesTo(b.copy.Name)); lines != nil {
		return widget.Lines(lines[1:]...)
	}
	return b.remark("No change was seen in this skill" + report.Uncompared(compared.Uncompared) + ".")
}

func (b pageBuilder) remark(line string) widget.Content {
	return widget.Lines(b.Muted.Italic(true).Render(line))
}

// open reads a file, or says why it cannot be shown.
func (b pageBuilder) open(ctx context.Context, name string) (data []byte, refusal widget.Content) {
	data, err := b.setup.Read(ctx, name)
	switch {
	case err != nil:
		return nil, b.remark("The file cannot be shown: " + text.Line(err.Error()) + ".")
	case len(data) == 0:
		return nil, b.remark("The file is empty.")
	case text.IsBinary(data):
		return nil, b.remark("The file is binary data, " + text.Count(len(data), "byte") + ".")
	}
	return data, widget.Content{}
}

func (b pageBuilder) read(ctx context.Context) widget.Content {
	lines := b.top()
	data, refusal := b.open(ctx, b.copy.Path)
	if data == nil {
		return widget.Lines(append(lines, "")...).Then(refusal)
	}
	document := loader.Read(data)
	body := b.rendered(ctx, document.Body)
	rule := b.Border.Render(strings.Repeat("─", b.width))
	if !b.showsDetails {
		return widget.Lines(append(lines, rule)...).Then(body)
	}
	overview, err := b.surveyor.Overview(ctx, b.from.Snapshot, b.from.section, b.from.index.Ranking(), b.copy,
		document.Text)
	if err != nil { // the page is no longer wanted
		return widget.Content{}
	}
	evidence := agentlog.EvidenceOf(b.setup, b.from.tally, b.from.Snapshot, b.copy, overview.Rivals)
	lines = slices.Concat(lines, b.Evidence(evidence), b.Overview(b.copy, overview))
	return widget.Lines(append(lines, rule)...).Then(body)
}

func (b pageBuilder) copies(ctx context.Context) widget.Content {
	explanation, err := b.surveyor.Explain(ctx, b.from.Snapshot, b.copy, b.from.index.Ranking(), b.from.tally)
	if err != nil { // the page is no longer wanted
		return widget.Content{}
	}
	return widget.Lines(b.Explanation(explanation)...)
}

func (b pageBuilder) rendered(ctx context.Context, body string) widget.Content {
	lines, err := markdown.Render(ctx, body, b.width, b.theme)
	if err != nil {
		plain := text.Index(body)
		source := widget.Content{Count: plain.Len(), Line: func(i int) string { return text.Safe(plain.Piece(i)) }}
		return b.remark("Shown as source, because " + err.Error() + ".").Then(source)
	}
	return widget.Lines(lines...)
}

func (b pageBuilder) supportingFile(ctx context.Context) widget.Content {
	data, refusal := b.open(ctx, b.file.Path)
	if data == nil {
		return refusal
	}
	if strings.EqualFold(path.Ext(b.file.Name), ".md") {
		return b.rendered(ctx, loader.Decode(data))
	}
	return b.numbered(text.Index(loader.Decode(data)), nil)
}

func (b pageBuilder) source(ctx context.Context) page {
	data, refusal := b.open(ctx, b.copy.Path)
	if data == nil {
		return page{content: widget.Lines(b.Findings(b.copy, true)...).Then(refusal)}
	}
	lines := text.Index(loader.Decode(data))
	marked := map[int]rules.Severity{}
	var above []string
	for _, f := range b.setup.Findings(b.copy) {
		if marked[f.Line] == "" {
			marked[f.Line] = f.Severity
		}
		if f.Line == 0 && f.Severity != rules.Note {
			above = append(above, b.Finding(&f, "")...)
		}
	}
	built := page{content: widget.Lines(above...).Then(b.numbered(lines, marked))}
	if b.target > 0 {
		built.start = len(above) + lines.Find(b.target)
	}
	return built
}

func (b pageBuilder) numbered(lines *text.Lines, marked map[int]rules.Severity) widget.Content {
	width := len(strconv.Itoa(lines.Len()))
	return widget.Content{Count: lines.Len(), Line: func(i int) string {
		number, first := lines.Number(i)
		label, mark, line := "", " ", text.Safe(lines.Piece(i))
		if first {
			label = strconv.Itoa(number)
		}
		if first && marked[number] != "" {
			sign, style := b.Severity(marked[number])
			mark = style.Render(sign)
		}
		if number == b.target && b.file == nil {
			line = text.Under(b.Selected, line)
			if mark == " " {
				mark = b.Title.Render("›")
			}
		}
		return mark + " " + b.Muted.Render(text.Right(label, width)) + "  " + text.Hang + line
	}}
}
