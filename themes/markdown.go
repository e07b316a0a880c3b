package themes

import "charm.land/glamour/v2/ansi"

// Markdown returns the theme as Glamour's styles.
func (t *Theme) Markdown() ansi.StyleConfig {
	p, yes := t.palette, new(true)
	in := func(hex string) ansi.StylePrimitive {
		if hex == "" {
			return ansi.StylePrimitive{}
		}
		return ansi.StylePrimitive{Color: &hex}
	}
	heading := func(hex string) ansi.StyleBlock {
		style := in(hex)
		style.Bold = yes
		return ansi.StyleBlock{StylePrimitive: style}
	}
	config := ansi.StyleConfig{
		H1: heading(p.accent), H2: heading(p.accent), H3: heading(p.second), Heading: heading(""),
		Strong: ansi.StylePrimitive{Bold: yes}, Emph: ansi.StylePrimitive{Italic: yes},
		Link: in(p.muted), LinkText: in(p.note), Code: ansi.StyleBlock{StylePrimitive: in(p.code)},
	}
	if p.text == "" {
		config.Code.Prefix, config.Code.Suffix = "`", "`"
		return config
	}
	config.CodeBlock.Chroma = &ansi.Chroma{
		Comment: in(p.muted), CommentPreproc: in(p.warning), Keyword: in(p.accent), KeywordReserved: in(p.accent),
		KeywordNamespace: in(p.accent), KeywordType: in(p.second), Operator: in(p.second), NameBuiltin: in(p.second),
		NameTag: in(p.note), NameAttribute: in(p.second), NameClass: in(p.warning), NameDecorator: in(p.warning),
		NameFunction: in(p.note), LiteralNumber: in(p.code), LiteralString: in(p.good), LiteralStringEscape: in(p.code),
		GenericDeleted: in(p.bad), GenericInserted: in(p.good), GenericSubheading: in(p.second),
	}
	return config
}
