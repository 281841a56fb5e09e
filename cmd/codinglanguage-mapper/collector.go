package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	firstLimit = 270 << 20 // bytes
	laterLimit = 795 << 20

	growth      = 65 // percent
	largeGrowth = 25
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
	afterCollection(adjustGrowth)
}

// adjustGrowth lifts the limit once what lives in the heap leaves little room below it. The later limit rises
// with a larger heap, so that collecting keeps its share of the time. At gigabytes, memory is the dearer of the two.
func adjustGrowth() {
	defer afterCollection(adjustGrowth)
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	if live := int64(sample[0].Value.Uint64()); live >= firstLimit*3/4 {
		debug.SetGCPercent(growth)
		room := min(live*growth/100-laterLimit/4, live*largeGrowth/100+laterLimit)
		debug.SetMemoryLimit(max(laterLimit, live+room))
	}
}

func afterCollection(do func()) {
	// The garbage holds a pointer so that it is not batched with small objects that live on.
	runtime.AddCleanup(new(*byte), func(do func()) { do() }, do)
}
