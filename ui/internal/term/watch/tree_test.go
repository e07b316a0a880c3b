package watch

import (
	"errors"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

func TestWatchesStayWithinTheirDescriptors(t *testing.T) {
	dir := fixture.Dir(t, map[string]string{"a/1": "", "a/2": "", "b/1": ""})
	watches, err := newTree(t.Context())
	fixture.Must(t, err)
	watches.costsDescriptors, watches.descriptors = true, 4
	first, err := watches.watch(nil, dir+"/a")
	fixture.Must(t, err)
	if _, err := watches.watch(nil, dir+"/b"); !errors.Is(err, ErrOutOfWatches) {
		t.Errorf("past the bound: %v", err)
	}
	watches.unwatch(first)
	_, err = watches.watch(nil, dir+"/b")
	fixture.Must(t, err)
}
