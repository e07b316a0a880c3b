package logs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestTheNewestLogsThatMatch(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	for age, name := range []string{"e.txt", "c.jsonl.gz", "d.jsonl", "a.jsonl", "b.jsonl"} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, now, now.Add(-time.Duration(age)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string][]string{
		"*": {"e.txt", "c.jsonl.gz"}, "*.jsonl": {"d.jsonl", "a.jsonl"}, "*.jsonl*": {"c.jsonl.gz", "d.jsonl"},
		"b*": {"b.jsonl"}, "txt": nil,
	} {
		var got []string
		for _, path := range Newest(append(Glob(dir, pattern), filepath.Join(dir, "gone")), 2) {
			got = append(got, filepath.Base(path))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}
