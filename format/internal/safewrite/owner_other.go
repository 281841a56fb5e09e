//go:build !unix

package safewrite

import (
	"io/fs"
	"os"
)

// keepOwner does nothing where a new file takes its access rights from its folder.
func keepOwner(*os.File, fs.FileInfo) {}
