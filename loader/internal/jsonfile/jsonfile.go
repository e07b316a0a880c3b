// Package jsonfile reads settings files and manifests, with the line of each value.
// A value is decoded only when it is asked for, and no error quotes the file, since settings can hold secrets.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/tidwall/jsonc"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. Absent is that of the zero Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"missing", "null", "true or false", "a number", "text", "a list", "an object"}[k]
}

// Value is a part of a valid file. Asking for another kind than it has gives that kind's zero value.
type Value struct {
	Line int
	raw  []byte
}

// Error is a file that is not JSON.
type Error struct {
	Line        int
	Reason, Fix string
}

// Syntax is what a reader allows beyond JSON.
type Syntax uint8

const (
	// Strict allows nothing.
	Strict Syntax = iota
	// Comments allows comments.
	Comments
	// Relaxed allows a comma after the last item too.
	Relaxed
	// JSON5 allows bare keys, single quotes and more forms of numbers too.
	JSON5
)

// plain blanks out what the syntax allows, and keeps every line.
func (s Syntax) plain(data []byte) []byte {
	switch s {
	case Comments: // the library leaves a comma alone while it is disguised
		plain := jsonc.ToJSON(bytes.ReplaceAll(data, []byte(","), []byte(";")))
		for i := range min(len(plain), len(data)) {
			if plain[i] == ';' {
				plain[i] = data[i]
			}
		}
		return plain
	case Relaxed:
		return jsonc.ToJSON(data)
	case JSON5:
		return jsonc.ToJSON(withoutJSON5(data))
	}
	return data
}

// Parse reads a file, after any byte order mark.
func (s Syntax) Parse(data []byte) (Value, *Error) {
	data = s.plain(bytes.TrimPrefix(data, []byte("\ufeff")))
	var raw json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &raw)); ok {
		return Value{}, explain(data, max(int(syntax.Offset)-1, 0))
	}
	blank := len(data) - len(bytes.TrimLeft(data, space))
	return Value{Line: 1 + lineFeeds(data[:blank]), raw: raw}, nil
}

const space = " \t\r\n"

func lineFeeds(data []byte) int { return bytes.Count(data, []byte("\n")) }

func explain(data []byte, at int) *Error {
	before, rest := bytes.TrimRight(data[:at], space), data[at:]
	closes := bytes.HasPrefix(rest, []byte("}")) || bytes.HasPrefix(rest, []byte("]"))
	switch {
	case closes && bytes.HasSuffix(before, []byte(",")):
		return &Error{1 + lineFeeds(before), "JSON allows no comma after the last item", "Remove the comma."}
	case bytes.HasPrefix(rest, []byte("//")) || bytes.HasPrefix(rest, []byte("/*")):
		return &Error{1 + lineFeeds(data[:at]), "JSON allows no comments", "Remove the comment."}
	}
	return &Error{1 + lineFeeds(data[:at]), "this is not valid JSON", "Check the commas, quotes and brackets here."}
}

// Kind is the value's type.
func (v Value) Kind() Kind {
	if len(v.raw) == 0 {
		return Absent
	}
	switch v.raw[0] {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '[':
		return List
	case '{':
		return Map
	}
	return Number
}

// IsTrue is false for every value but true.
func (v Value) IsTrue() bool { return string(v.raw) == "true" }

// IsFalse is false for every value but false.
func (v Value) IsFalse() bool { return string(v.raw) == "false" }

// Text is a string's content.
func (v Value) Text() (text string) {
	if v.Kind() == String {
		_ = json.Unmarshal(v.raw, &text) // the file is valid
	}
	return text
}

// Scalar is a string's content, or a number or boolean as written.
func (v Value) Scalar() string {
	if kind := v.Kind(); kind == Number || kind == Bool {
		return string(v.raw)
	}
	return v.Text()
}

// Number is a number's value.
func (v Value) Number() (n float64) {
	if v.Kind() == Number {
		n, _ = strconv.ParseFloat(string(v.raw), 64) // one that overflows is infinite
	}
	return n
}

// Items are those of a list.
func (v Value) Items() (items []Value) {
	if v.Kind() == List {
		v.children(func(_ string, item Value) { items = append(items, item) })
	}
	return items
}

// Member is one entry of an object.
type Member struct {
	Key string
	Value
}

// Object is an object's members in order. A repeated key has its first place and its last value.
type Object []Member

// Object takes an object apart, one level deep.
func (v Value) Object() (object Object) {
	if v.Kind() != Map {
		return nil
	}
	place := map[string]int{}
	v.children(func(key string, value Value) {
		if at, seen := place[key]; seen {
			object[at].Value = value
			return
		}
		place[key] = len(object)
		object = append(object, Member{key, value})
	})
	return object
}

// Get is the value of a key, or the zero Value.
func (o Object) Get(key string) Value {
	for _, member := range o {
		if member.Key == key {
			return member.Value
		}
	}
	return Value{}
}

// Get is the value of a key, or the zero Value. For several keys, Object is quicker.
func (v Value) Get(key string) Value { return v.Object().Get(key) }

// children cannot fail, because Parse has checked the file.
func (v Value) children(visit func(key string, child Value)) {
	decoder := json.NewDecoder(bytes.NewReader(v.raw))
	_, _ = decoder.Token()
	line, counted := v.Line, 0
	for decoder.More() {
		var key string
		if v.Kind() == Map {
			token, _ := decoder.Token()
			key, _ = token.(string)
		}
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			return
		}
		start := int(decoder.InputOffset()) - len(raw)
		line += lineFeeds(v.raw[counted:start])
		counted = start
		visit(key, Value{Line: line, raw: raw})
	}
}
