package cache

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares fresh memory most of its page faults, which cost more than filling it does.
func preferHugePages(memory []byte) {
	page := os.Getpagesize()
	start := -int(uintptr(unsafe.Pointer(unsafe.SliceData(memory)))) & (page - 1)
	if len(memory) > start+page {
		_ = unix.Madvise(memory[start:][:(len(memory)-start)&^(page-1)], unix.MADV_HUGEPAGE)
	}
}
