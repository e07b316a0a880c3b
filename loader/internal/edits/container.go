package edits

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// style is how a file lays out its members. With no newline, all are on one line.
type style struct{ newline, indent string }

func styleOf(root hujson.Value, newline string) style {
	members := root.Value.(*hujson.Object).Members
	for _, member := range members {
		if before := string(member.Name.BeforeExtra); strings.Contains(before, "\n") {
			return style{newline, blanksAtEnd(before)}
		}
	}
	if len(members) > 0 && !bytes.Contains(bytes.TrimSpace(root.Pack()), []byte("\n")) {
		return style{}
	}
	return style{newline, "  "}
}

// blanksAtEnd is the indentation of the last line of some text.
func blanksAtEnd(text string) string {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (s style) before(depth int) string {
	return cmp.Or(s.newline+strings.Repeat(s.indent, depth), " ")
}

// item is a member of an object, or an element of a list. The space before either is kept with its Name.
type item hujson.ObjectMember

func textOf(value hujson.Value) string {
	if literal, ok := value.Value.(hujson.Literal); ok && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

func (it item) key() string  { return textOf(it.Name) }
func (it item) text() string { return textOf(it.Value) }

// container is an object or a list, taken apart for a change.
type container struct {
	place
	isList bool
	items  []item
	// closing is the space and the comments before the closing bracket.
	closing       hujson.Extra
	endsWithComma bool
}

// open is nil for any other value.
func open(value *hujson.Value, at place) *container {
	c := &container{place: at}
	switch v := value.Value.(type) {
	case *hujson.Object:
		for _, member := range v.Members {
			c.items = append(c.items, item(member))
		}
		c.closing = v.AfterExtra
	case *hujson.Array:
		for _, element := range v.Elements {
			name := hujson.Value{BeforeExtra: element.BeforeExtra}
			element.BeforeExtra = nil
			c.items = append(c.items, item{name, element})
		}
		c.isList, c.closing = true, v.AfterExtra
	default:
		return nil
	}
	c.endsWithComma = len(c.items) > 0 && c.items[len(c.items)-1].Value.AfterExtra != nil
	return c
}

func (c *container) store(value *hujson.Value) {
	// The library writes a comma after a last item that has anything after it.
	if len(c.items) > 0 {
		after := &c.items[len(c.items)-1].Value.AfterExtra
		if c.endsWithComma {
			*after = append(hujson.Extra{}, *after...)
		} else {
			c.closing, *after = slices.Concat(*after, c.closing), nil
		}
	}
	switch v := value.Value.(type) {
	case *hujson.Object:
		v.Members, v.AfterExtra = nil, c.closing
		for _, it := range c.items {
			v.Members = append(v.Members, hujson.ObjectMember(it))
		}
	case *hujson.Array:
		v.Elements, v.AfterExtra = nil, c.closing
		for _, it := range c.items {
			it.Value.BeforeExtra = it.Name.BeforeExtra
			v.Elements = append(v.Elements, it.Value)
		}
	}
}

// find is the place of the last member with a key, which is the one that counts; or -1.
func (c *container) find(key string) int {
	for i, it := range slices.Backward(c.items) {
		if it.key() == key {
			return i
		}
	}
	return -1
}

const space = " \t\r\n"

// add puts an item last. Comments before the closing bracket stay with the item that they follow.
func (c *container) add(key string, value hujson.ValueTrimmed) {
	comments := strings.TrimRight(string(c.closing), space)
	rest, before := string(c.closing[len(comments):]), c.before(c.depth+1)
	if count := len(c.items); count > 0 {
		if last := string(c.items[count-1].Name.BeforeExtra); strings.Contains(last, "\n") {
			before = c.newline + blanksAtEnd(last)
		} else if count > 1 || c.isList && !strings.Contains(rest, "\n") {
			before = " "
		}
	} else if c.isNew && c.newline != "" {
		rest = c.before(c.depth)
	} else if !c.isNew && comments == "" {
		before = ""
	}
	if strings.Contains(comments, "//") && !strings.Contains(before, "\n") {
		before = cmp.Or(c.newline, "\n")
	}
	added := item{Name: hujson.Value{BeforeExtra: []byte(comments + before)}, Value: hujson.Value{Value: value}}
	if !c.isList {
		added.Name.Value, added.Value.BeforeExtra = hujson.Literal(Quote(key)), []byte(" ")
	}
	c.items, c.closing = append(c.items, added), []byte(rest)
}

// remove takes out items, and keeps their comments.
func (c *container) remove(isGone func(item) bool) {
	var kept []item
	var comments string
	for _, it := range c.items {
		if isGone(it) {
			comments = join(comments, strings.TrimRight(string(it.Name.BeforeExtra), space))
			for _, within := range []hujson.Extra{it.Name.AfterExtra, it.Value.BeforeExtra, it.Value.AfterExtra} {
				comments = join(comments, strings.TrimRight(string(within), space))
			}
			continue
		}
		before := join(comments, string(it.Name.BeforeExtra))
		if first := string(c.items[0].Name.BeforeExtra); kept == nil && strings.Trim(before+first, space) == "" {
			before = first
		}
		it.Name.BeforeExtra, comments = []byte(before), ""
		kept = append(kept, it)
	}
	c.items, c.closing = kept, []byte(join(comments, string(c.closing)))
	if endsInLineComment(string(c.closing)) {
		c.closing = append(c.closing, '\n')
	}
}

// join never lets a comment run on into what follows it.
func join(comments, next string) string {
	if next != "" && endsInLineComment(comments) && !strings.HasPrefix(strings.TrimLeft(next, " \t\r"), "\n") {
		return comments + "\n" + next
	}
	return comments + next
}

func endsInLineComment(text string) bool {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Contains(line, "//") && !strings.HasSuffix(strings.TrimRight(line, space), "*/")
}
