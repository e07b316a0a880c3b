package header

import "strings"

// parseSimple is the fast path for the headers that most people write: nested
// "key: value" lines, lists, one-line scalars and brackets, and block text.
// It returns nil for anything else. A property test holds it to parseGeneral.
func (d Dialect) parseSimple(text string) *Value {
	if !ordinaryCharacters(text) {
		return nil
	}
	p := simpleParser{Dialect: d, rest: text}
	p.advance()
	if p.indent != 0 {
		return nil
	}
	v := p.mapping(0)
	if p.indent != endOfText {
		return nil
	}
	if !p.variesByDialect && v != nil {
		d.memo.keepPlain(text, v)
	}
	return v
}

// ordinaryCharacters rules out tabs, controls, lone CRs, the Unicode line breaks, BOMs and disguises.
func ordinaryCharacters(text string) bool {
	for i, r := range text {
		switch {
		case r >= ' ' && r <= '~', r == '\n':
		case r == '\r' && (i+1 == len(text) || text[i+1] == '\n'):
		case r < 0xa0, r == 0x2028, r == 0x2029, r == 0xfeff, r >= 0xfffd && r <= 0xffff, r >= 0xf0000:
			return false
		}
	}
	return true
}

const (
	endOfText     = -1
	maxSimpleKeys = 64
	maxSimpleKey  = 64
	maxSimpleLine = 5000
)

type simpleParser struct {
	Dialect
	rest string
	// variesByDialect is set by a value that another dialect may read otherwise.
	variesByDialect bool

	// The current line, which is never blank.
	line       string
	number     int
	indent     int
	terminated bool
	afterBlank bool
}

func (p *simpleParser) advance() {
	for p.afterBlank = false; p.rest != ""; p.afterBlank = true {
		var raw string
		raw, p.rest, p.terminated = strings.Cut(p.rest, "\n")
		raw, carriage := strings.CutSuffix(raw, "\r")
		p.number++
		p.terminated = p.terminated || carriage
		p.line = strings.TrimLeft(raw, " ")
		if p.line != "" {
			p.indent = len(raw) - len(p.line)
			return
		}
	}
	p.line, p.indent = "", endOfText
}

func (p *simpleParser) mapping(depth int) *Value {
	m, indent, nestedIndent := &Value{Kind: Map, Line: p.number, Fields: make([]Field, 0, 4)}, p.indent, 0
	for p.indent == indent {
		name, rest, found := strings.Cut(p.line, ":")
		if !found || !isSimpleKey(name) || rest != "" && rest[0] != ' ' || p.implicitTag(name) != "" ||
			len(m.Fields) == maxSimpleKeys || m.Field(name) != nil || p.number > maxSimpleLine {
			return nil
		}
		p.notePlain(name)
		key := &Value{Kind: String, Plain: true, Line: p.number, Text: name}
		var value *Value
		rest = strings.Trim(rest, " ")
		if rest == "" {
			p.advance() // the value, if there is one, is on the lines below
		}
		if rest != "" {
			value = p.scalar(rest)
		} else if p.indent >= indent && strings.HasPrefix(p.line, "- ") {
			value = p.list()
		} else if p.indent > indent && depth < 8 && (nestedIndent == 0 || nestedIndent == p.indent) {
			nestedIndent = p.indent
			value = p.mapping(depth + 1)
		}
		if value == nil || p.indent > indent {
			return nil
		}
		m.Fields = append(m.Fields, Field{Key: key, Value: value})
	}
	return m
}

// notePlain records whether another dialect might read a plain scalar as something other than text. It tests with YAML
// 1.1, which gives a type to more words than any other dialect does.
func (p *simpleParser) notePlain(text string) {
	if text[0] < 'A' || PyYAML().implicitTag(text) != "" {
		p.variesByDialect = true
	}
}

func isSimpleKey(name string) bool {
	for i := range len(name) {
		c := name[i]
		letter := c|0x20 >= 'a' && c|0x20 <= 'z'
		if !letter && (i == 0 || c != '-' && c != '_' && (c < '0' || c > '9')) {
			return false
		}
	}
	return name != "" && len(name) <= maxSimpleKey
}

func (p *simpleParser) list() *Value {
	list, indent := &Value{Kind: List, Line: p.number}, p.indent
	for p.indent == indent && strings.HasPrefix(p.line, "- ") {
		text := strings.Trim(p.line[2:], " ")
		if text == "" || p.number > maxSimpleLine {
			return nil
		}
		item := p.scalar(text)
		if item == nil || p.indent > indent {
			return nil
		}
		list.Items = append(list.Items, item)
	}
	return list
}

// scalar reads the value that ends the current line, and moves past it.
func (p *simpleParser) scalar(text string) *Value {
	v := &Value{Kind: String, Line: p.number}
	switch first := text[0]; {
	case text == "|" || text == "|-" || text == ">" || text == ">-":
		p.variesByDialect = p.variesByDialect || len(text) == 1
		return p.blockText(v, text)
	case first == '[' || first == '{':
		p.variesByDialect = true
		v = p.flowValue(text)
		if v == nil {
			return nil
		}
	case first == '"' || first == '\'':
		var ok bool
		v.Text, ok = unquote(text)
		if !ok {
			return nil
		}
	case strings.IndexByte("-?:,[]{}#&*!|>%@`", first) >= 0,
		strings.Contains(text, ": "), strings.Contains(text, " #"), strings.HasSuffix(text, ":"):
		return nil
	default:
		p.notePlain(text)
		v.Plain = true
		if p.resolve(v, text, "") != nil {
			return nil
		}
	}
	p.advance()
	return v
}

// unquote knows only the escape of the quote itself.
func unquote(text string) (inner string, ok bool) {
	quote, escaped := text[:1], `\"`
	if quote == "'" {
		escaped = "''"
	}
	inner, closed := strings.CutSuffix(text[1:], quote)
	if !strings.ContainsAny(inner, `\`+quote) {
		return inner, closed
	}
	return strings.ReplaceAll(inner, escaped, quote), closed &&
		!strings.ContainsAny(strings.ReplaceAll(inner, escaped, ""), `\`+quote)
}

func (p *simpleParser) blockText(v *Value, style string) *Value {
	parent := p.indent
	p.advance()
	var lines []string
	indent, terminated := p.indent, false
	for ; p.indent > parent; p.advance() {
		if p.indent != indent || p.afterBlank || p.number > maxSimpleLine {
			return nil
		}
		lines, terminated = append(lines, p.line), p.terminated
	}
	if lines == nil || p.afterBlank {
		return nil
	}
	separator := "\n"
	if style[0] == '>' {
		separator = " "
	}
	v.Text = strings.Join(lines, separator)
	if len(style) == 1 && terminated {
		v.Text += "\n"
	}
	return v
}
