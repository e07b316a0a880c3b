package config

import (
	"strings"
	"testing"
)

func TestSplitSource(t *testing.T) {
	for argument, want := range map[string][2]string{
		"./skills": {"", "./skills"}, "Team A=/a=b": {"Team A", "/a=b"}, "./a=b": {"", "./a=b"},
		"state:a=b.json": {"", "state:a=b.json"},
		"T=s3://b/p":     {"T", "s3://b/p"}, "git+https://h/r?x=y": {"", "git+https://h/r?x=y"},
	} {
		if label, path := SplitSource(argument); [2]string{label, path} != want {
			t.Errorf("%q: got %q and %q", argument, label, path)
		}
	}
}

func FuzzSplitSource(f *testing.F) {
	f.Add("Team=/skills.git#main:a/b")
	f.Fuzz(func(t *testing.T, argument string) {
		label, path := SplitSource(argument)
		if !strings.HasPrefix(argument, label) || !strings.HasSuffix(argument, path) {
			t.Fatalf("%q and %q", label, path)
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("version: 1\nsources: [a, {path: b, label: c}]\nmounts: &m {/a/: s3://b}\ndisable: *m\nbudget: 1_000")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parseFile(text, "/project", false)
		for _, source := range s.Sources {
			if err == nil && (source.Trusted || source.Spec == "") {
				t.Fatalf("%+v", source)
			}
		}
	})
}
