//go:build unix

package cache

import (
	"os"

	"golang.org/x/sys/unix"
)

// mapFile returns a file's bytes, or nil. Writing to them leaves the file as it is.
func mapFile(file *os.File, size int64) []byte {
	memory, _ := unix.Mmap(int(file.Fd()), 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
	return memory
}
