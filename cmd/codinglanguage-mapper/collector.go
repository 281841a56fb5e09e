package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	firstLimit  = 270 << 20 // bytes
	laterGrowth = 65        // percent
)

// tuneCollector suits the garbage collector to one answer. Most of the heap is the index, which stays, so the many
// early collections would free nothing. Later ones are cheap, as the index holds few pointers, and keep the peak low.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	preferHugePages()
	debug.SetMemoryLimit(firstLimit)
	afterCollection(liftLimit)
}

// liftLimit lets the heap grow once what lives in it leaves little room below the limit.
func liftLimit() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if live[0].Value.Uint64() < firstLimit*3/4 {
		afterCollection(liftLimit)
		return
	}
	debug.SetGCPercent(laterGrowth)
	debug.SetMemoryLimit(math.MaxInt64)
}

func afterCollection(do func()) {
	// The garbage holds a pointer so that it is not batched with small objects that live on.
	runtime.AddCleanup(new(*byte), func(do func()) { do() }, do)
}
