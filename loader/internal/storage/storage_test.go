package storage

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestPaths(t *testing.T) {
	got := fmt.Sprintln(Parent("a/b"), Parent("/a"), Parent("a"), Join("a/../", "b"), Segments(`/a\./b/`))
	if got != "a / . a/../b [a b]\n" {
		t.Error(got)
	}
}

func TestAFileAtItsLimitIsRead(t *testing.T) {
	for limit, want := range map[int64]string{3: "abc <nil>", 2: " too large: 3 bytes, over the limit of 2"} {
		data, err := File{ReadCloser: io.NopCloser(strings.NewReader("abc")), Size: 3}.ReadAll(make([]byte, 2), limit)
		if got := fmt.Sprint(string(data), " ", err); got != want {
			t.Errorf("with the limit %d: %s", limit, got)
		}
	}
}
