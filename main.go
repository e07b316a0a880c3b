// Command skillscope explores Agent Skills libraries.
package main

import (
	"context"
	"math"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"github.com/skillscope/skillscope/ui/cli"
)

func main() {
	tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// tuneCollector skips collection while the heap is small, which is the whole of most runs.
func tuneCollector() {
	const firstCollection = 64 << 20
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	afterCollection(fitHeadroom)
}

// fitHeadroom lets the heap double up to a comfortable size, and keeps it tight past that.
func fitHeadroom() {
	const comfortable, leastHeadroom, leastPercent = 200 << 20, 50 << 20, 15
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	size := max(int64(live[0].Value.Uint64()), comfortable/2)
	debug.SetGCPercent(max(int(100*max(comfortable-size, leastHeadroom)/size), leastPercent))
	debug.SetMemoryLimit(math.MaxInt64)
	afterCollection(fitHeadroom)
}

func afterCollection(do func()) { runtime.AddCleanup(new([32]byte), func(do func()) { do() }, do) }
