package header

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

const quoteIt = "Put the value in double quotes."

// builder turns go-yaml's tree into Values, as the dialect's constructor would.
type builder struct {
	Dialect
	masked  bool
	shared  map[*yaml.Node]*Value
	anchors map[string]bool
	merged  int
}

func (b *builder) build(n *yaml.Node, depth int) (*Value, *Error) {
	if depth > maxDepth {
		return nil, tooDeep(n.Line)
	}
	if err := b.checkStyle(n); err != nil {
		return nil, err
	}
	if n.Kind == yaml.AliasNode {
		if v := b.shared[n.Alias]; v != nil {
			return v, nil
		}
		return b.build(n.Alias, depth)
	}
	v := &Value{Line: n.Line}
	if n.Anchor != "" {
		if b.anchors[n.Anchor] && b.Language == Python {
			return nil, invalid(n.Line, fmt.Sprintf("the anchor &%s is defined twice", n.Anchor), "Rename one of them.")
		}
		b.anchors[n.Anchor], b.shared[n] = true, v
	}
	if n.Kind == yaml.ScalarNode {
		return v, b.scalar(n, v)
	}
	if tag := explicitTag(n); tag != "" && !b.AnyTag && !collectionTagFits(n.Kind, tag) {
		return nil, unknownTag(n.Line, tag)
	}
	if n.Kind == yaml.MappingNode {
		return v, b.mapping(n, v, depth)
	}
	v.Kind = List
	for _, child := range n.Content {
		item, err := b.build(child, depth+1)
		if err != nil {
			return nil, err
		}
		v.Items = append(v.Items, item)
	}
	return v, nil
}

func (b *builder) checkStyle(n *yaml.Node) *Error {
	switch {
	case !b.BlockOnly:
	case n.Style&yaml.FlowStyle != 0:
		return invalid(n.Line, "this parser allows no [brackets] or {braces} as YAML",
			"Write one item per indented line, or put the value in quotes.")
	case n.Anchor != "" || n.Kind == yaml.AliasNode || explicitTag(n) != "":
		return invalid(n.Line, "this parser allows no anchors or tags", quoteIt)
	}
	return nil
}

func explicitTag(n *yaml.Node) string {
	if n.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	return n.Tag
}

func collectionTagFits(kind yaml.Kind, tag string) bool {
	if kind == yaml.MappingNode {
		return tag == "!!map" || tag == "!!set"
	}
	return tag == "!!seq" || tag == "!!omap" || tag == "!!pairs"
}

func unknownTag(line int, tag string) *Error {
	return invalid(line, fmt.Sprintf("YAML reads %s as a type tag, and knows no such type", tag), quoteIt)
}

func (b *builder) scalar(n *yaml.Node, v *Value) *Error {
	text := n.Value
	if b.masked {
		var ok bool
		text, ok = unmask(text)
		if !ok {
			return invalid(n.Line, `\' is not an escape inside double quotes`, "Remove the backslash.")
		}
	}
	v.Plain = isPlain(n)
	return b.resolve(v, text, explicitTag(n))
}

func (b *builder) mapping(n *yaml.Node, v *Value, depth int) *Error {
	var inherited, own []Field
	for i := 0; i < len(n.Content); i += 2 {
		keyNode := n.Content[i]
		merges := b.MergeKeys && isPlain(keyNode) && keyNode.Value == "<<"
		key := &Value{Kind: String, Text: keyNode.Value, Line: keyNode.Line}
		var err *Error
		if !merges && (!isPlain(keyNode) || keyNode.Value != "=") {
			key, err = b.build(keyNode, depth+1)
			if err != nil {
				return err
			}
		}
		if key.Kind >= List && b.Language != JavaScript {
			return invalid(keyNode.Line, "a list or mapping stands where a key is expected, as in {{name}}", quoteIt)
		}
		value, err := b.build(n.Content[i+1], depth+1)
		if err != nil {
			return err
		}
		if !merges {
			own = append(own, Field{Key: key, Value: value})
			continue
		}
		inherited, err = b.inherit(value, keyNode.Line)
		if err != nil {
			return err
		}
	}
	if err := b.checkSiblingIndents(n); err != nil {
		return err
	}
	v.Kind = Map
	return b.collect(v, inherited, own)
}

// inherit lists the entries that "<<" brings in, weakest first.
func (b *builder) inherit(from *Value, line int) (fields []Field, _ *Error) {
	parents := []*Value{from}
	if from.Kind == List {
		parents = from.Items
	}
	for _, parent := range slices.Backward(parents) {
		if parent.Kind != Map {
			return nil, invalid(line, `"<<" can merge only mappings`, "Give it a mapping, or remove it.")
		}
		b.merged += len(parent.Fields)
		if b.merged > maxNodes {
			return nil, &Error{Failure: TooComplex, Line: line,
				Reason: fmt.Sprintf(`"<<" merges more than %d entries`, maxNodes), Fix: "Write the values out."}
		}
		fields = append(fields, parent.Fields...)
	}
	return fields, nil
}

// collect keeps each key's first position and last value.
func (b *builder) collect(v *Value, inherited, own []Field) *Error {
	type identity struct {
		isText bool
		text   string
	}
	position, ownLine := map[identity]int{}, map[identity]int{}
	for i, f := range append(inherited, own...) {
		id := identity{f.Key.Kind == String || b.Language != Python, f.Key.Text}
		f.Replaced = ownLine[id]
		if i >= len(inherited) && f.Key.Kind < List {
			if f.Replaced > 0 && b.UniqueKeys {
				return invalid(f.Key.Line, fmt.Sprintf("the key %q appears twice", f.Key.Text), "Keep one of them.")
			}
			ownLine[id] = f.Key.Line
		}
		if at, seen := position[id]; seen {
			v.Fields[at] = f
		} else {
			position[id] = len(v.Fields)
			v.Fields = append(v.Fields, f)
		}
	}
	return nil
}

// checkSiblingIndents is strictyaml's demand that sibling mappings line up.
func (b *builder) checkSiblingIndents(n *yaml.Node) *Error {
	column := 0
	for _, child := range n.Content {
		if !b.BlockOnly || child.Kind != yaml.MappingNode {
			continue
		}
		if column != 0 && child.Column != column {
			return invalid(child.Line, "this mapping is indented differently from the one before it",
				"Indent both alike.")
		}
		column = child.Column
	}
	return nil
}
