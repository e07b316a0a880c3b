package ui

import (
	"context"
	"path"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/markdown"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/text"
	"github.com/skillscope/skillscope/ui/internal/workspace"
)

// page is what the detail pane shows: text, or a list of files.
type page struct {
	content
	// start is the line to open at.
	start     int
	files     []workspace.File
	filesNote string
	// pending marks a stand-in for a page that is being built.
	pending bool
}

// pageBuilder makes pages off the update loop.
type pageBuilder struct {
	report.Writer
	request
	target int
}

// preview needs no I/O. It is the top of the page to come, so nothing moves when that arrives.
func (b pageBuilder) preview() page {
	if b.view == readView {
		return page{content: linesOf(b.top()), pending: true}
	}
	return page{pending: true}
}

func (b pageBuilder) top() []string {
	lines := b.Problems(b.from.Snapshot, b.copy)
	if stale := b.from.stale[b.copy.Name]; stale != "" {
		lines = append(lines, b.Stale(stale))
	}
	changes := b.from.changes[b.copy.Name]
	for _, change := range changes[:min(len(changes), 10)] {
		mark, style := b.Kind(change.Kind)
		lines = append(lines, style.Render(mark)+" "+text.Hang+style.Render(report.KindTitle(change.Kind))+" "+b.Muted.Render(report.ChangeDetail(change)))
	}
	if lines != nil {
		lines = append(lines, "")
	}
	return append(lines, b.Fields(b.from.Snapshot, b.copy)...)
}

func (b pageBuilder) build(ctx context.Context) page {
	switch {
	case b.file != nil:
		return page{content: b.supportingFile(ctx)}
	case b.view == sourceView:
		return b.source(ctx)
	case b.view == copiesView:
		return page{content: linesOf(b.Why(ctx, b.from.Snapshot, b.copy))}
	case b.view == filesView:
		files, more := b.Workspace.Files(ctx, b.copy)
		built := page{content: b.remark("This skill has no supporting files."), files: files}
		if more {
			built.filesNote = ", and more not listed"
		}
		return built
	}
	return page{content: b.read(ctx)}
}

func (b pageBuilder) remark(line string) content {
	return linesOf([]string{b.Muted.Italic(true).Render(line)})
}

// open reads a file, or says why it cannot be shown.
func (b pageBuilder) open(ctx context.Context, name string) (data []byte, refusal content) {
	data, err := b.Workspace.Read(ctx, name)
	switch {
	case err != nil:
		return nil, b.remark("The file cannot be shown: " + text.Line(err.Error()) + ".")
	case len(data) == 0:
		return nil, b.remark("The file is empty.")
	case text.IsBinary(data):
		return nil, b.remark("The file is binary data, " + text.Count(len(data), "byte") + ".")
	}
	return data, content{}
}

func (b pageBuilder) read(ctx context.Context) content {
	lines := b.top()
	data, refusal := b.open(ctx, b.copy.Path)
	if data == nil {
		return linesOf(append(lines, "")).then(refusal)
	}
	document := loader.Read(data)
	body := b.rendered(ctx, document.Body)
	if ctx.Err() != nil {
		return content{}
	}
	lines = append(lines, b.Disclosure(ctx, b.from.section, b.copy, document.Text))
	lines = append(lines, b.FatesInBrief(b.copy, b.Workspace.Fates(ctx, b.from.Snapshot, b.copy))...)
	return linesOf(append(lines, b.Border.Render(strings.Repeat("─", b.width)))).then(body)
}

func (b pageBuilder) rendered(ctx context.Context, body string) content {
	lines, err := markdown.Render(ctx, body, b.width, b.theme)
	if err != nil {
		plain := text.Index(body)
		return b.remark("Shown as source, because " + err.Error() + ".").then(content{plain.Len(), func(i int) string { return text.Safe(plain.Piece(i)) }})
	}
	return linesOf(lines)
}

func (b pageBuilder) supportingFile(ctx context.Context) content {
	data, refusal := b.open(ctx, b.file.Path)
	if data == nil {
		return refusal
	} else if strings.EqualFold(path.Ext(b.file.Name), ".md") {
		return b.rendered(ctx, loader.Decode(data))
	}
	return b.numbered(text.Index(loader.Decode(data)), nil)
}

func (b pageBuilder) source(ctx context.Context) page {
	data, refusal := b.open(ctx, b.copy.Path)
	if data == nil {
		return page{content: linesOf(b.Findings(b.copy, true)).then(refusal)}
	}
	lines := text.Index(loader.Decode(data))
	marked := map[int]rules.Severity{}
	var above []string
	for _, f := range b.Workspace.Findings(b.copy) {
		if marked[f.Line] == "" {
			marked[f.Line] = f.Severity
		}
		if f.Line == 0 && f.Severity != rules.Note {
			above = append(above, b.Finding(&f, "")...)
		}
	}
	built := page{content: linesOf(above).then(b.numbered(lines, marked))}
	if b.target > 0 {
		built.start = len(above) + lines.Find(b.target)
	}
	return built
}

func (b pageBuilder) numbered(lines *text.Lines, marked map[int]rules.Severity) content {
	width := len(strconv.Itoa(lines.Len()))
	return content{lines.Len(), func(i int) string {
		number, first := lines.Number(i)
		label, mark, line := "", " ", text.Safe(lines.Piece(i))
		if first {
			label = strconv.Itoa(number)
		}
		if severity := marked[number]; severity != "" && first {
			sign, style := b.Severity(severity)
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
