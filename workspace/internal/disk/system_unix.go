//go:build unix

package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

func stat(native string) Stamp {
	var info unix.Stat_t
	err := unix.Stat(native, &info)
	for err == unix.EINTR {
		err = unix.Stat(native, &info)
	}
	if err != nil {
		return Stamp{}
	}
	return Stamp{Size: info.Size, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano(), Inode: info.Ino}
}

// openPlain refuses a link, and does not wait for a named pipe's writer.
func openPlain(native string) (*os.File, error) {
	return os.OpenFile(native, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
}
