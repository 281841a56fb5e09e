package main

import (
	"runtime/debug"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares the heap most of its page faults, which cost more than filling the pages does.
// The runtime has no setting for that, so the advice goes to a block that is never touched, whose place the heap takes.
func preferHugePages() {
	const size = 768 << 20
	// The runtime would end the process if the system refused it so much.
	trial, err := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil && unix.Munmap(trial) == nil {
		_ = unix.Madvise(untouched(size), unix.MADV_HUGEPAGE)
		debug.FreeOSMemory()
	}
}

// untouched returns a block that is not cleared. "make" clears all of one if its first page has been used before.
func untouched(size int) []byte {
	var block strings.Builder
	block.Grow(size)
	block.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(block.String()), size)
}
