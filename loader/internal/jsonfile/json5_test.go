package jsonfile

import "testing"

func TestJSON5(t *testing.T) {
	for written, want := range map[string]string{
		`'it\'s "so"'`: `it's "so"`, `"a // b: c"`: "a // b: c", `'\x41\u0042\n\q\\'`: "AB\nq\\", "'a\\\nb'": "ab",
		"'a\tb'": "a\tb", "0x1F": "31", "+1": "1", ".5": "0.5", "5.": "5", "1e3": "1e3", "true": "true",
	} {
		value, err := JSON5.Parse([]byte("{ // it's a note\n$a_1 : " + written + ", /* b: 'c */ }"))
		if got := value.Get("$a_1"); err != nil || got.Scalar() != want || got.Line != 2 {
			t.Errorf("%s is %q on line %d, with %v", written, got.Scalar(), got.Line, err)
		}
	}
	for _, text := range []string{"{a: word}", "{a-b: 1}", "{1: 1}", "{a: 01}", "{a: 'open}", "{a: 'one\ntwo'}"} {
		if _, err := JSON5.Parse([]byte(text)); err == nil {
			t.Errorf("%q is taken as valid", text)
		}
	}
	if value, _ := JSON5.Parse([]byte("{a: 'one\\\ntwo',\nb: 1}")); value.Get("b").Line != 3 {
		t.Errorf("after a joined line, the third is line %d", value.Get("b").Line)
	}
}
