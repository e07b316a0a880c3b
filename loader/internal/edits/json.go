package edits

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// SetMembers sets or takes out members of the object at some keys. It refuses to replace a value that isPrecious
// picks, since nothing would remember it. That function may be nil.
func (f *File) SetMembers(keys []string, entries []Entry, isPrecious func(old Entry) bool) {
	f.editJSON(keys, false, func(c *container) {
		places := make(map[string]int, len(c.items))
		for i, item := range c.items {
			places[item.key()] = i
		}
		gone := map[string]bool{}
		for _, entry := range entries {
			path := append(slices.Clip(keys), entry.Key)
			if at, isThere := places[entry.Key]; isThere {
				literal, _ := c.items[at].Value.Value.(hujson.Literal)
				old := cmp.Or(string(literal), "…")
				if old == entry.Value {
					continue
				}
				if literal == nil || isPrecious != nil && isPrecious(Entry{entry.Key, old}) {
					f.Err = fmt.Errorf("it has %s = %s, which set on could not give back; change that line yourself",
						strings.Join(path, "."), old)
				}
				f.note("-", path, " = "+old, entry.Key)
				c.items[at].Value.Value = hujson.Literal(entry.Value)
				gone[entry.Key] = entry.Value == ""
			} else if entry.Value != "" {
				c.add(entry.Key, hujson.Literal(entry.Value))
			}
			if entry.Value != "" {
				f.note("+", path, " = "+entry.Value, entry.Key)
			}
		}
		c.remove(func(it item) bool { return gone[it.key()] })
	})
}

// Widen writes a top-level key's single text as the object {"*": TEXT}, so that members can be added to it.
func (f *File) Widen(key string) {
	f.editJSON(nil, false, func(c *container) {
		at := c.find(key)
		if at < 0 || c.items[at].text() == "" {
			return
		}
		text := Quote(c.items[at].text())
		object, _ := hujson.Parse([]byte(`{"*": ` + text + "}")) // its one value is valid
		c.items[at].Value.Value = object.Value
		f.note("-", []string{key}, " = "+text, "")
		f.note("+", []string{key, "*"}, " = "+text, "")
	})
}

// SetItems adds texts to the list at some keys, and takes out others. Fold gives the form in which texts are compared.
func (f *File) SetItems(keys, add, remove []string, fold func(string) string) {
	f.editJSON(keys, true, func(c *container) {
		gone, present := map[string]bool{}, map[string]bool{}
		for _, text := range remove {
			gone[fold(text)] = true
		}
		for _, it := range c.items {
			present[fold(it.text())] = true
			if gone[fold(it.text())] {
				f.note("-", keys, "[] = "+Quote(it.text()), it.text())
			}
		}
		for _, text := range add {
			if !present[fold(text)] {
				c.add("", hujson.Literal(Quote(text)))
				f.note("+", keys, "[] = "+Quote(text), text)
			}
		}
		c.remove(func(it item) bool { return gone[fold(it.text())] })
	})
}

func (f *File) editJSON(keys []string, isList bool, edit func(*container)) {
	text, hasMark := strings.CutPrefix(f.After, "\ufeff")
	isNew := strings.TrimSpace(text) == ""
	if isNew {
		text = "{}" + f.newline()
	}
	// The library takes no comment on a last line that has no end.
	root, err := hujson.Parse([]byte(text + "\n"))
	if _, isObject := root.Value.(*hujson.Object); err != nil || !isObject {
		f.Err = cmp.Or(f.Err, errors.New("it is not a valid JSON object"))
		return
	}
	root.AfterExtra = root.AfterExtra[:len(root.AfterExtra)-1]
	noted, style := len(f.Lines), styleOf(root, f.newline())
	isEmpty := f.descend(&root, keys, place{style: style, isList: isList, isNew: isNew}, edit)
	switch {
	case len(f.Lines) == noted:
	case isEmpty && strings.TrimSpace(string(root.Pack())) == "{}":
		f.After = ""
	case hasMark:
		f.After = "\ufeff" + string(root.Pack())
	default:
		f.After = string(root.Pack())
	}
}

// place is where a value stands, and what it is to be.
type place struct {
	style
	depth int
	// isList is true if the last key is to hold a list, and isNew if this value has just been added.
	isList, isNew bool
}

// descend edits the value at some keys below this one. It reports whether that leaves it empty.
func (f *File) descend(value *hujson.Value, keys []string, at place, edit func(*container)) (isEmpty bool) {
	wantsList := at.isList && len(keys) == 0
	c := open(value, at)
	if c == nil || c.isList != wantsList {
		f.Err = cmp.Or(f.Err, errors.New("a key that has to change holds a value of another type"))
		return false
	}
	if len(keys) == 0 {
		edit(c)
	} else {
		below := at
		below.depth++
		child := c.find(keys[0])
		below.isNew = child < 0
		if below.isNew {
			child = len(c.items)
			c.add(keys[0], &hujson.Object{})
			if at.isList && len(keys) == 1 {
				c.items[child].Value.Value = &hujson.Array{}
			}
		}
		if f.descend(&c.items[child].Value, keys[1:], below, edit) {
			c.remove(func(it item) bool { return it.Value.Value == c.items[child].Value.Value && it.key() == keys[0] })
		}
	}
	isEmpty = len(c.items) == 0 && len(bytes.TrimSpace(c.closing)) == 0
	if isEmpty {
		c.closing = nil
	}
	c.store(value)
	return isEmpty
}
