package archive

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
)

func TestAFileThatIsNotServedIsNamed(t *testing.T) {
	for entries, want := range map[string]string{
		"a/run.sh a/run.sh/x":                "a/run.sh",
		"a/run.sh/x a/run.sh":                "a/run.sh",
		"a/run.sh a/run.sh/":                 "a/run.sh",
		"a/run.sh a/run.sh":                  "a/run.sh",
		`./a//run.sh a\run.sh`:               "./a//run.sh",
		"a/run.sh __MACOSX/a/run.sh":         "__MACOSX/a/run.sh",
		"a/ a/ a/b __MACOSX/ __MACOSX/a/._b": "",
	} {
		var packed bytes.Buffer
		writer := zip.NewWriter(&packed)
		for name := range strings.FieldsSeq(entries) {
			if _, err := writer.Create(name); err != nil {
				t.Fatal(err)
			}
		}
		if err := writer.Close(); err != nil {
			t.Fatal(err)
		}
		opened, err := ReadZip(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(opened.Hidden, " "); got != want {
			t.Errorf("of %s, %q is hidden, not %q", entries, got, want)
		}
	}
}
