//go:build !unix && !windows

package disk

import (
	"io/fs"
	"os"
)

func canKeepRights(*os.Root, string, fs.FileInfo) error { return nil }

func copyRights(_, _ *os.File) error { return nil }
