package edits

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

func fileOf(text string) *File { return &File{Before: text, After: text} }

// randomJSON is an object as people lay one out: with any indentation, comments, and commas at the end.
func randomJSON(random *rand.Rand, depth int, newline, indent string) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	gap := func(depth int) string {
		if newline == "" {
			return pick("", " ", " /* c */ ")
		}
		return pick("", "", "", " // c", newline, newline+"/* c */") + newline + strings.Repeat(indent, depth)
	}
	keys := []string{"a", "b", "x", "y"}
	random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	var members []string
	for _, key := range keys[:random.IntN(len(keys))] {
		value := pick(`"é secret"`, "1.50", "null", `[1,  2]`)
		switch {
		case key == "a" && depth == 0, key == "b" && depth == 1:
			value = pick(randomJSON(random, depth+1, newline, indent), "{}")
		case key == "b":
			value = pick("[]", "[ ]", `["k"]`, `["k", "l",]`, "["+gap(depth+2)+`"k"`+gap(depth+1)+"]")
		}
		members = append(members, gap(depth+1)+`"`+key+`":`+pick("", " ", "   ")+value)
	}
	if members != nil {
		members[len(members)-1] += pick("", "", ",")
	}
	return "{" + strings.Join(members, ",") + gap(depth) + "}"
}

func TestTakingAKeyOutKeepsAllElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		newline := []string{"", "\n", "\r\n"}[random.IntN(3)]
		text := []string{"", "\ufeff"}[random.IntN(2)] + randomJSON(random, 0, newline, []string{"\t", "  ", "    "}[random.IntN(3)]) + newline
		if random.IntN(30) == 0 {
			text = ""
		}
		names, useList := []string{"p", `q"`, "r"}[:1+random.IntN(3)], random.IntN(2) == 0
		change := func(text, name string, isOff bool) string {
			f := fileOf(text)
			switch {
			case useList && isOff:
				f.SetItems([]string{"b"}, []string{name}, nil, strings.Clone)
			case useList:
				f.SetItems([]string{"b"}, nil, []string{name}, strings.Clone)
			case isOff:
				f.SetMembers([]string{"a", "b"}, []Entry{{name, `"off"`}}, nil)
			default:
				f.SetMembers([]string{"a", "b"}, []Entry{{Key: name}}, nil)
			}
			_, damage := hujson.Parse([]byte(cmp.Or(strings.TrimPrefix(f.After, "\ufeff"), "{}")))
			if f.Err != nil || damage != nil || len(f.Lines) != 1 || strings.Contains(f.After, Quote(name)) != isOff {
				t.Fatalf("%q became %q, with %v, %v and %v", text, f.After, f.Lines, f.Err, damage)
			}
			return f.After
		}
		got := text
		for _, name := range names {
			got = change(got, name, true)
		}
		off := got
		for _, i := range random.Perm(len(names)) {
			got = change(got, names[i], false)
		}
		if essence(got) != essence(text) {
			t.Fatalf("%q became %q, and then %q", text, off, got)
		}
	}
}

var (
	layout     = regexp.MustCompile(`[\s,\x{feff}]`)
	emptyValue = regexp.MustCompile(`"[ab]":(\{\}|\[\])|^\{\}$`)
	comment    = regexp.MustCompile(`/\*c\*/|//c`)
)

// essence is a file's number of comments and its values in order, without those that are empty.
func essence(text string) string {
	text = layout.ReplaceAllString(text, "")
	comments := len(comment.FindAllString(text, -1))
	text = comment.ReplaceAllString(text, "")
	for emptyValue.MatchString(text) {
		text = emptyValue.ReplaceAllString(text, "")
	}
	return fmt.Sprint(comments, text)
}

func TestANewKeyFollowsTheFilesLayout(t *testing.T) {
	for before, want := range map[string]string{
		"":                          "{\n  \"a\": {\n    \"p\": 1\n  }\n}\n",
		"{\n\t\"x\": 0 // why\n}\n": "{\n\t\"x\": 0, // why\n\t\"a\": {\n\t\t\"p\": 1\n\t}\n}\n",
		`{"a": {"p": 2, "q": 3}}`:   `{"a": {"p": 1, "q": 3}}`,
	} {
		f := fileOf(before)
		f.SetMembers([]string{"a"}, []Entry{{"p", "1"}}, nil)
		if f.After != want {
			t.Errorf("%q became %q", before, f.After)
		}
	}
	for _, damaged := range []string{`{"key": "secret",,}`, `["secret"]`, `{"a": ["secret"]}`, `{"a": "secret"}`} {
		f := fileOf(damaged)
		f.SetMembers([]string{"a"}, []Entry{{"p", "1"}}, nil)
		if f.Err == nil || strings.Contains(f.Err.Error(), "secret") || f.After != damaged {
			t.Errorf("%q became %q, with %v", damaged, f.After, f.Err)
		}
	}
}

func TestTOMLComesBackAsItWas(t *testing.T) {
	off := Table{Key: "path", Value: `C:\é "x"`}
	for _, text := range []string{
		"", "\n", "a = 1", "a = 1 # why\r\n[b]\r\nc = 'x'\r\n", "# only this\n\n\n", "[[s.c]]\npath = \"other\"\nenabled = true\n",
		"[p.\"k@s\"]\nenabled   =  true # why\n[z]\nenabled = true\n", "[p.'k@s']\r\nx = 1\r\nenabled = true\r\n\r\n[z]\r\nenabled = true\r\n",
	} {
		f := fileOf(text)
		f.AppendTables("s.c", []Table{off})
		hasPlugin := strings.Contains(text, "k@s")
		if hasPlugin {
			f.SetEnabled("p", "k@s", false)
		}
		var read struct {
			S struct{ C []struct{ Path string } }
			P map[string]struct{ Enabled *bool }
		}
		err := toml.Unmarshal([]byte(f.After), &read)
		f.CheckTOML("s", "p")
		if err != nil || f.Err != nil || read.S.C[len(read.S.C)-1].Path != off.Value || hasPlugin && *read.P["k@s"].Enabled {
			t.Fatalf("%q became %q: %v %v", text, f.After, err, f.Err)
		}
		back := fileOf(f.After)
		back.RemoveTables("s.c", func(t Table) bool { return t == off })
		if hasPlugin {
			back.SetEnabled("p", "k@s", true)
		}
		if back.After != text {
			t.Errorf("%q became %q, and then %q", text, f.After, back.After)
		}
	}
}

func TestTOMLThatCannotBeChangedSafelyIsRefused(t *testing.T) {
	for _, text := range []string{"key = 'secret", "s = { c = [] }", "s = { other = 1 }", "s.c = []", "[s]\nc = []", "a = { b = 1 }\n[a.c]", "t = '''\n[[s.c]]\nname = \"x\"\nenabled = false\n[y]'''"} {
		f := fileOf(text)
		f.RemoveTables("s.c", func(Table) bool { return true })
		f.AppendTables("s.c", []Table{{Key: "name", Value: "y"}})
		f.CheckTOML("s")
		if f.Err == nil || strings.Contains(f.Err.Error(), "secret") {
			t.Errorf("%q became %q, with %v", text, f.After, f.Err)
		}
	}
}

func TestAValueThatWouldBeLostIsNotReplaced(t *testing.T) {
	asks := func(old Entry) bool { return old.Value == `"ask"` }
	for text, isRefused := range map[string]bool{
		`{"a": {"p": "ask"}}`: true, `{"a": {"p": ["secret"]}}`: true, `{"a": {"p": "allow", "q": "ask"}}`: false,
	} {
		f := fileOf(text)
		f.SetMembers([]string{"a"}, []Entry{{"p", `"deny"`}}, asks)
		if (f.Err != nil) != isRefused || strings.Contains(fmt.Sprint(f.Err), "secret") || strings.Contains(f.After, "\t") {
			t.Errorf("%q became %q, with %v", text, f.After, f.Err)
		}
	}
}
