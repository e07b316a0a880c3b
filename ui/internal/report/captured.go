package report

import (
	"cmp"
	"strings"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/ui/internal/capture"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Captured shows each section against its preview, and a verdict.
func (w Writer) Captured(c capture.Captured) (lines []string) {
	for _, sent := range c.Sections {
		lines = append(append(lines, w.sent(sent)...), "")
	}
	for _, name := range c.WithoutSection {
		lines = append(lines, w.Bad.Render("✗ ")+text.Hang+w.Strong.Render(Name(name))+
			": sent no skills section, though its profile has skills", "")
	}
	verdict := w.Good.Render("✓ equal")
	if c.Differences() > 0 {
		verdict = w.Bad.Render("✗ " + text.Number(c.Differences()) + " not equal")
	} else if len(c.Unread) > 0 {
		verdict = w.Warning.Render("? equal as far as it was read")
	}
	return append(lines, verdict+w.captureTotals(c))
}

func (w Writer) captureTotals(c capture.Captured) string {
	totals := ": " + text.Count(len(c.Sections), "section") + " in " + text.Count(c.Requests, "request")
	if len(c.Unread) > 0 {
		totals += w.Warning.Render("; " + text.Line(strings.Join(c.Unread, "; ")))
	}
	return totals
}

// Seen shows what was sent, for a project that has no configuration to compare it with. The file may be "".
func (w Writer) Seen(c capture.Captured, file string) (lines []string) {
	for _, sent := range c.Sections {
		lines = append(lines, w.Strong.Render(sendersOf(sent)), w.sentSize(sent),
			w.Field("  from", text.Line(strings.Join(sent.Sources, " "))), "")
	}
	lines = append(lines, w.Warning.Render("? nothing to compare with yet")+w.captureTotals(c))
	if file == "" {
		return append(lines, "To describe this project, capture again with --out sent.json, and then run:",
			"  "+w.Good.Render("skillscope init --from sent.json"))
	}
	return append(lines, "To describe this project, run:", "  "+
		w.Good.Render("skillscope init --from "+text.Line(file)))
}

func sendersOf(sent capture.Sent) string {
	senders := make([]string, len(sent.Senders))
	for i, sender := range sent.Senders {
		senders[i] = cmp.Or(sender, "the main agent")
	}
	return Name(strings.Join(senders, ", "))
}

func (w Writer) sentSize(sent capture.Sent) string {
	return w.Field("  sent", text.Count(sent.Skills, "skill")+", "+Tokens(sent.Tokens)+": "+
		percent(sent.Tokens, sent.RequestTokens)+" of the request's "+Tokens(sent.RequestTokens))
}

func (w Writer) sent(sent capture.Sent) []string {
	const mostLines = 40
	against := "the preview"
	if sent.Profile != "" {
		against += " of " + Name(sent.Profile)
	}
	head := w.Good.Render("✓ ") + text.Hang + w.Strong.Render(sendersOf(sent)) + ": equal to " + against
	if !sent.Empty() {
		head = w.Bad.Render("✗ ") + text.Hang + w.Strong.Render(sendersOf(sent)) + ": differs from " + against
	}
	lines := []string{head, w.sentSize(sent)}
	if len(sent.Uncompared) > 0 {
		lines = append(lines, "  "+w.Muted.Render(strings.TrimPrefix(Uncompared(sent.Uncompared), "; ")))
	}
	if sent.Pinned != nil {
		lines = append(lines, w.Field("  pinned", Name(strings.Join(sent.Pinned, ", "))+
			w.Muted.Render(": the instructions are sent too, as messages")))
	}
	for _, change := range sent.Changes {
		label, detail := "differs", ChangeDetail(change)
		switch change.Kind {
		case compare.Added:
			label, detail = "missing", "is not sent: "+text.Line(change.Cause)
		case compare.Removed:
			label, detail = "extra", "is sent: "+text.Line(change.Cause)
		}
		lines = append(lines, "  "+w.Warning.Render(text.Fit(label, 7))+" "+
			text.Hang+w.Strong.Render(Name(change.Name))+" "+detail)
	}
	if len(sent.Changes) == 1 && sent.Changes[0].Kind == compare.Setup {
		for line := range strings.Lines(sent.Unified) {
			if len(lines) < mostLines {
				lines = append(lines, "  "+w.DiffLine(line))
			}
		}
	}
	return lines
}
