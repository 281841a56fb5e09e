//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

func peakMegabytes(ended *os.ProcessState) float64 {
	peak := float64(ended.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak / 1e6
	}
	return peak * 1024 / 1e6
}

// flushDisks keeps the writing of copies out of the time of whatever runs next.
func flushDisks() { syscall.Sync() }
