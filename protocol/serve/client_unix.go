//go:build unix

package serve

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// watchClient returns a function that waits a little, and reports whether the client is gone.
func watchClient() func() bool {
	parent := os.Getppid()
	return func() bool {
		time.Sleep(patience)
		output := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLOUT}}
		_, err := unix.Poll(output, 0)
		return os.Getppid() != parent || err == nil && output[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
	}
}
