//go:build unix

package disk

import (
	"io"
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

// openQuickly is OpenNative without the bookkeeping of an os.File, which costs as much as reading a small file.
// Its errors are not for people.
func openQuickly(native string) (io.ReadCloser, int64, error) {
	fd, err := unix.Open(native, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, 0, err
	}
	var info unix.Stat_t
	if unix.Fstat(fd, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG {
		_ = unix.Close(fd)
		return nil, 0, ErrNotRegular
	}
	return descriptor(fd), info.Size, nil
}

type descriptor int

func (fd descriptor) Read(room []byte) (int, error) {
	count, err := unix.Read(int(fd), room)
	switch {
	case err == unix.EINTR:
		return 0, nil
	case err == nil && count == 0:
		return 0, io.EOF
	}
	return max(count, 0), err
}

func (fd descriptor) Close() error { return unix.Close(int(fd)) }
