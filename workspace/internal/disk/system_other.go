//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

func stat(native string) Stamp {
	info, err := os.Stat(native)
	if err != nil {
		return Stamp{}
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// openPlain refuses a link.
func openPlain(native string) (*os.File, error) {
	if info, err := os.Lstat(native); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, ErrNotRegular
	}
	return os.Open(native)
}
