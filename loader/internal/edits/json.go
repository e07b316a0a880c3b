package edits

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// An object or a list that we add has space after its opening bracket, and goes again with its last member. One that
// was there and empty gets no such space, and so stays. That is how a change can be taken back with no record of it.

// widened is the key under which a single value is kept when it has to become an object. The space after it marks it.
const widened = `"*" `

// SetMembers sets or takes out members of the object at some keys. A value among kept comes back when what replaced it
// is taken out: the key gets a tab after it for the first of them, and two for the second.
func (f *File) SetMembers(keys []string, entries []Entry, kept ...string) {
	f.editJSON(keys, false, func(c *container) {
		places := make(map[string]int, len(c.items))
		for i, item := range c.items {
			places[item.key()] = i
		}
		gone := map[string]bool{}
		for _, entry := range entries {
			path := append(slices.Clip(keys), entry.Key)
			if at, isThere := places[entry.Key]; isThere {
				old, _ := c.items[at].Value.Value.(hujson.Literal)
				if string(old) == entry.Value && old != nil {
					continue
				}
				f.note("-", path, " = "+cmp.Or(string(old), "…"), entry.Key)
				entry.Value = c.items[at].replace(entry.Value, kept)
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

// replace returns the value that the member has now, or "" if it is to go.
func (it *item) replace(value string, kept []string) string {
	old, _ := it.Value.Value.(hujson.Literal)
	plain := bytes.TrimRight(it.Name.AfterExtra, "\t")
	switch tabs := len(it.Name.AfterExtra) - len(plain); {
	case value != "":
		it.Name.AfterExtra = slices.Concat(it.Name.AfterExtra,
			bytes.Repeat([]byte("\t"), slices.Index(kept, string(old))+1))
	case tabs > 0 && tabs <= len(kept):
		value, it.Name.AfterExtra = kept[tabs-1], plain
	}
	if value != "" {
		it.Value.Value = hujson.Literal(value)
	}
	return value
}

// SetItems adds texts to the list at some keys, and takes out others. Fold gives the form in which texts are compared.
func (f *File) SetItems(keys, add, remove []string, fold func(string) string) {
	f.editJSON(keys, true, func(c *container) {
		gone, present := map[string]bool{}, map[string]bool{}
		for _, text := range remove {
			gone[fold(text)] = true
		}
		for _, it := range c.items {
			if present[fold(it.text())] = true; gone[fold(it.text())] {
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
	isGone := f.descend(&root, keys, place{style: style, isList: isList, isNew: isNew}, edit)
	switch {
	case len(f.Lines) == noted:
	case isGone && strings.TrimSpace(string(root.Pack())) == "{}":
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

// descend edits the value at some keys below this one. It reports whether that leaves nothing that is the user's.
func (f *File) descend(value *hujson.Value, keys []string, at place, edit func(*container)) (isGone bool) {
	wantsList := at.isList && len(keys) == 0
	if single, ok := value.Value.(hujson.Literal); ok && single.Kind() == '"' && !wantsList {
		object, _ := hujson.Parse([]byte("{" + widened + ": " + string(single) + "}")) // its one value is valid
		value.Value = object.Value
	}
	c := open(value, at)
	if c == nil || c.isList != wantsList {
		f.Err = cmp.Or(f.Err, errors.New("a key that has to change holds a value of another type"))
		return false
	}
	isOurs := at.isNew || len(c.items) > 0 && len(c.items[0].Name.BeforeExtra) > 0
	if len(keys) == 0 {
		edit(c)
	} else {
		below := at
		below.depth++
		child := c.find(keys[0])
		if below.isNew = child < 0; below.isNew {
			child = len(c.items)
			if c.add(keys[0], &hujson.Object{}); at.isList && len(keys) == 1 {
				c.items[child].Value.Value = &hujson.Array{}
			}
		}
		if f.descend(&c.items[child].Value, keys[1:], below, edit) {
			c.remove(func(it item) bool { return it.Value.Value == c.items[child].Value.Value && it.key() == keys[0] })
		}
	}
	if isGone = isOurs && len(c.items) == 0 && len(bytes.TrimSpace(c.closing)) == 0; isGone {
		c.closing = nil
	}
	c.store(value)
	if len(c.items) == 1 && string(c.items[0].Name.Pack()) == widened && at.depth > 0 {
		value.Value = c.items[0].Value.Value
	}
	return isGone
}
