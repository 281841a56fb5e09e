package disk

import (
	"cmp"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
)

// TemporarySuffix ends the name of a file that Replace has not finished.
const TemporarySuffix = ".tmp"

// Replace writes a file, given by a native path, so that readers see all of the old content or all of the new.
func Replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return ErrNotRegular
	}
	temporary := path + "." + rand.Text()[:8] + TemporarySuffix
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return withoutPath(err)
	}
	if err = cmp.Or(write(file), file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return withoutPath(err)
}
