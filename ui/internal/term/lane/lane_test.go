package lane

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
)

// drain plays the update loop until no command is left.
func drain(r *Runner) {
	for command := r.Flush(); command != nil; command = r.Flush() {
		command().(Done)()
	}
}

func TestOnlyTheNewestWorkLands(t *testing.T) {
	r := NewRunner(t.Context())
	var l Lane
	var started, applied []int
	for i := range 5 {
		r.Run(&l, func(context.Context) func() {
			started = append(started, i)
			return func() { applied = append(applied, i) }
		})
	}
	if r.Idle() || !l.Busy() {
		t.Error("work is queued, and the lane is free")
	}
	drain(r)
	if !slices.Equal(started, []int{0, 4}) || !slices.Equal(applied, []int{4}) || !r.Idle() {
		t.Errorf("started %v, applied %v, idle %t", started, applied, r.Idle())
	}
}

func TestAResultIsAppliedOrReleased(t *testing.T) {
	cases := []struct {
		name, want string
		// then acts after the work has ended, and before its result is delivered.
		then      func(r *Runner, l *Lane, quit func())
		neverRead bool
	}{
		{name: "wanted", want: "applied", then: func(*Runner, *Lane, func()) {}},
		{name: "stopped", want: "released", then: func(_ *Runner, l *Lane, _ func()) { l.Stop() }},
		{name: "superseded", want: "released", then: func(r *Runner, l *Lane, _ func()) {
			r.Run(l, func(context.Context) func() { return nil })
		}},
		{name: "quit", want: "released", neverRead: true, then: func(_ *Runner, _ *Lane, quit func()) { quit() }},
	}
	for _, c := range cases {
		synctest.Test(t, func(t *testing.T) {
			ctx, quit := context.WithCancel(t.Context())
			r := NewRunner(ctx)
			var l Lane
			var calls []string
			r.Open(&l, func(context.Context) (apply, release func()) {
				return func() { calls = append(calls, "applied") }, func() { calls = append(calls, "released") }
			})
			done := r.Flush()().(Done)
			c.then(r, &l, quit)
			if !c.neverRead {
				done()
				drain(r)
			}
			quit()
			synctest.Wait()
			if !slices.Equal(calls, []string{c.want}) {
				t.Errorf("%s: got %v, want %s", c.name, calls, c.want)
			}
		})
	}
}
