package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

const (
	firstCollection = 256 << 20 // bytes
	laterGrowth     = 65        // percent
)

// tuneCollector suits the garbage collector to one answer. Most of the heap is the index, which stays, so the many
// early collections would free nothing. Later ones are cheap, as the index holds few pointers, and keep the peak low.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	preferHugePages()
	debug.SetMemoryLimit(firstCollection)
	// The garbage holds a pointer so that it is not batched with small objects that live on.
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, laterGrowth)
}
