package markdown

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/yuin/goldmark/ast"
)

// A source line shorter than this was ended on purpose, and not by wrapping.
const shortLine = 60

// inlines styles a block's text. Entities stay as written, so none can become an escape sequence.
func (r *renderer) inlines(parent ast.Node, source []byte, style glamour.StylePrimitive) string {
	var out strings.Builder
	write := func(words []byte, style glamour.StylePrimitive) {
		_ = (&glamour.BaseElement{Token: string(words), Style: style}).Render(&out, r.glamour) // a builder cannot fail
	}
	link := func(node ast.Node, destination, title []byte) {
		out.WriteString(r.inlines(node, source, over(style, r.styles.LinkText)))
		target := bytes.TrimSpace(slices.Concat(destination, []byte(" "), oneLine(title)))
		write(slices.Concat([]byte(" ("), target, []byte(")")), r.styles.Link)
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			write(node.Segment.Value(source), style)
			if node.HardLineBreak() || node.SoftLineBreak() && endsOnPurpose(source, node.Segment.Stop) {
				out.WriteByte('\n')
			} else if node.SoftLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.CodeSpan:
			var code []byte
			for piece := node.FirstChild(); piece != nil; piece = piece.NextSibling() {
				code = append(code, piece.(*ast.Text).Segment.Value(source)...)
			}
			span := glamour.CodeSpanElement{Text: string(oneLine(code)), Style: r.styles.Code.StylePrimitive}
			_ = span.Render(&out, r.glamour)
		case *ast.Emphasis:
			emphasis := r.styles.Emph
			if node.Level > 1 {
				emphasis = r.styles.Strong
			}
			out.WriteString(r.inlines(node, source, over(style, emphasis)))
		case *ast.Link:
			link(node, node.Destination, node.Title)
		case *ast.Image:
			write([]byte("image: "), r.styles.Link)
			link(node, node.Destination, node.Title)
		}
	}
	return out.String()
}

func oneLine(words []byte) []byte { return bytes.ReplaceAll(words, []byte("\n"), []byte(" ")) }

func over(under, top glamour.StylePrimitive) glamour.StylePrimitive {
	return glamour.StylePrimitive{Color: cmp.Or(top.Color, under.Color), Bold: cmp.Or(top.Bold, under.Bold),
		Italic: cmp.Or(top.Italic, under.Italic)}
}

// endsOnPurpose keeps short lines, tags and bold labels on lines of their own.
func endsOnPurpose(source []byte, end int) bool {
	next := bytes.TrimLeft(source[end:], " \t\n")
	return end < shortLine || bytes.IndexByte(source[end-shortLine:end], '\n') >= 0 || source[end-1] == '>' ||
		bytes.HasPrefix(next, []byte("<")) || bytes.HasPrefix(next, []byte("**"))
}
