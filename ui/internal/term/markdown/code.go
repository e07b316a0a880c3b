package markdown

import (
	"strings"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"

	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Highlighting cannot be interrupted, so a block and a document each get only so much of it.
const (
	maxHighlightedBlock = 8 << 10
	maxHighlighted      = 48 << 10
)

// languages spares Chroma its slow search for a name that it does not know.
var languages = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for _, name := range lexers.Names(true) {
		known[strings.ToLower(name)] = true
	}
	return known
})

func (r *renderer) code(node ast.Node, width int) []string {
	code, info := strings.TrimSuffix(string(node.Lines().Value(r.source)), "\n"), ""
	if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		info = string(fenced.Info.Segment.Value(r.source))
	}
	lines := strings.Split(code, "\n")
	language, _, _ := strings.Cut(strings.ToLower(info), " ")
	if languages()[language] && len(code) <= min(maxHighlightedBlock, r.highlightBudget) {
		r.highlightBudget -= len(code) + 100
		var out strings.Builder
		err := (&glamour.CodeBlockElement{Code: code + "\n", Language: language}).Render(&out, r.glamour)
		if highlighted := strings.Split(out.String(), "\n"); err == nil && len(highlighted) >= len(lines) {
			for i := range lines {
				lines[i] = highlighted[i] + "\x1b[m"
			}
		}
	}
	var rows []string
	if info != "" {
		rows = text.Wrap(r.theme.Muted.Italic(true).Render(info), width-2)
	}
	for _, line := range lines {
		rows = append(rows, text.Wrap(line, width-2)...)
	}
	bar := r.theme.Border.Render("│") + " "
	return prefixed(rows, bar, bar)
}
