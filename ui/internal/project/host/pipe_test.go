//go:build unix

package host

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestOnlyATypedPipeIsReadAndOnlyOnce(t *testing.T) {
	dir := fixture.Dir(t, nil)
	m := New(fixture.Environment(dir, dir))
	fixture.Must(t, syscall.Mkfifo(dir+"/pipe", 0o600))
	_, err := m.ReadInput("pipe", false)
	fixture.Equal(t, "from a configuration", fmt.Sprint(err), dir+"/pipe is not a regular file")

	written := make(chan error)
	go func() { written <- os.WriteFile(dir+"/pipe", []byte("text"), 0o600) }()
	for range 2 {
		data, err := m.ReadInput("pipe", true)
		fixture.Must(t, err)
		fixture.Equal(t, "typed", string(data), "text")
	}
	fixture.Must(t, <-written)
}
