package main

import (
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// preferHugePages spares the heap most of its page faults, which cost more than filling the pages does.
// The runtime has no setting for that, so the advice goes to a block that is never touched, whose place the heap takes.
func preferHugePages() {
	const size = 768 << 20
	// The runtime would end the process if the system refused it so much.
	trial, err := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil && unix.Munmap(trial) == nil {
		_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE)
		debug.FreeOSMemory()
	}
}
