//go:build !unix

package main

import "os"

func peakMegabytes(*os.ProcessState) float64 { return 0 }

func flushDisks() {}
