// Package markdown turns untrusted Markdown into safe lines of a given width.
//
// Glamour styles the text and highlights the code. The blocks are laid out
// here, because Glamour's own layout hides what a model would read: tags,
// comments, link definitions and surplus table cells.
package markdown

import (
	"context"
	"errors"
	"regexp"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

const (
	maxBytes   = 256 << 10
	maxNesting = 16
	// Parsing a paragraph is quadratic in its marks; this bounds the sum of their squares.
	maxMarkWork = 30_000_000
	// Prose is no easier to read for being wider.
	maxProseWidth = 120
)

// Why a text is better shown as source.
var (
	ErrTooLarge   = errors.New("it is over 256 KB")
	ErrTooComplex = errors.New("it is nested too deeply")
)

// Render returns the styled lines of a document.
func Render(ctx context.Context, document string, width int, theme *themes.Theme) ([]string, error) {
	if len(document) > maxBytes {
		return nil, ErrTooLarge
	}
	if tooComplex(document) {
		return nil, ErrTooComplex
	}
	styles := theme.Markdown()
	r := renderer{ctx: ctx, theme: theme, styles: styles, source: []byte(text.Safe(document)),
		highlightBudget: maxHighlighted,
		glamour:         glamour.NewRenderContext(glamour.Options{Styles: styles, ChromaFormatter: "terminal16m"}),
		cells:           newParser(parser.NewParagraphParser())}
	// With no parser for HTML or link definitions, those stay text.
	root := newParser(parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(),
		parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser(),
	).Parse(source.NewReader(r.source))
	width = max(min(width, maxProseWidth), 1)
	lines := r.blocks(root, width, 0)
	for i, line := range lines {
		if len(line) > width { // nested markers can outgrow a very narrow pane
			lines[i] = text.Clip(line, width)
		}
	}
	return lines, errors.Join(r.err, ctx.Err())
}

func newParser(blocks ...parser.BlockParser) parser.Parser {
	var ranked []util.PrioritizedValue
	for i, block := range blocks {
		ranked = append(ranked, util.Prioritized(block, i))
	}
	return parser.NewParser(parser.WithBlockParsers(ranked...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2), util.Prioritized(parser.NewEmphasisParser(), 3)))
}

var deepLine = regexp.MustCompile(`^(\s*(>|[-+*]\s|\d+[.)]\s)){17}.*[^-*\s]`)

func tooComplex(document string) bool {
	work, marks := 0, 0
	for line := range strings.Lines(document) {
		if strings.TrimSpace(line) == "" {
			work, marks = work+marks*marks, 0
		}
		for _, mark := range []string{"[", "]", "*", "_", "`"} {
			marks += strings.Count(line, mark)
		}
		if strings.Count(line, ">")+strings.Count(line, " ")+strings.Count(line, "\t") > maxNesting &&
			deepLine.MatchString(line) {
			return true
		}
	}
	return work+marks*marks > maxMarkWork
}

type renderer struct {
	ctx             context.Context
	theme           *themes.Theme
	styles          glamour.StyleConfig
	glamour         glamour.RenderContext
	cells           parser.Parser
	source          []byte
	highlightBudget int
	err             error
}

func (r *renderer) blocks(parent ast.Node, width, depth int) (lines []string) {
	if depth > maxNesting {
		r.err = ErrTooComplex
	}
	list, inList := parent.Parent().(*ast.List)
	for node := parent.FirstChild(); node != nil && r.err == nil && r.ctx.Err() == nil; node = node.NextSibling() {
		if len(lines) > 0 && (!inList || !list.IsTight) {
			lines = append(lines, "")
		}
		lines = append(lines, r.block(node, max(width, 1), depth)...)
	}
	return lines
}

func (r *renderer) block(node ast.Node, width, depth int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		return r.heading(node, width)
	case *ast.ThematicBreak:
		return []string{r.theme.Border.Render(strings.Repeat("─", width))}
	case *ast.Blockquote:
		bar := r.theme.Accent.Render("▎") + " "
		return prefixed(r.blocks(node, width-2, depth+1), bar, bar)
	case *ast.List:
		return r.list(node, width, depth)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return r.code(node, width)
	}
	if lines := r.table(node, width); lines != nil {
		return lines
	}
	return wrapAll(r.inlines(node, r.source, glamour.StylePrimitive{}), width)
}

func (r *renderer) heading(node *ast.Heading, width int) []string {
	style := r.styles.Heading
	if levels := []glamour.StyleBlock{r.styles.H1, r.styles.H2, r.styles.H3}; node.Level <= len(levels) {
		style = levels[node.Level-1]
	}
	marks := r.theme.Muted.Render(strings.Repeat("#", node.Level))
	return wrapAll(marks+" "+text.Hang+r.inlines(node, r.source, style.StylePrimitive), width)
}

var itemNumber = regexp.MustCompile(`^\s*(\d+[.)])`)

func (r *renderer) list(list *ast.List, width, depth int) (lines []string) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "•"
		// The number as written, which is the one that the model reads.
		written := itemNumber.FindSubmatch(r.source[min(max(item.Pos(), 0), len(r.source)):])
		if list.IsOrdered() && written != nil {
			marker = string(written[1])
		}
		if len(lines) > 0 && !list.IsTight {
			lines = append(lines, "")
		}
		indent := text.Width(marker) + 1
		lines = append(lines, prefixed(r.blocks(item, width-indent, depth+1), r.theme.Accent.Render(marker)+" ",
			strings.Repeat(" ", indent))...)
	}
	return lines
}

func prefixed(lines []string, first, rest string) []string {
	if len(lines) == 0 {
		return []string{first}
	}
	for i := range lines {
		lines[i], first = first+lines[i], rest
	}
	return lines
}

func wrapAll(styled string, width int) (rows []string) {
	for line := range strings.SplitSeq(styled, "\n") {
		rows = append(rows, text.Wrap(line, width)...)
	}
	return rows
}
