package main

import (
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// preferHugePages spares the heap most of its page faults, which cost more than filling the pages does. The runtime
// has no setting for that, so the advice is given for a block that is never touched, and whose place the heap then takes.
func preferHugePages() {
	_ = unix.Madvise(make([]byte, firstCollection), unix.MADV_HUGEPAGE)
	debug.FreeOSMemory()
}
