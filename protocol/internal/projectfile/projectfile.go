// Package projectfile reads and writes the files that installers keep in a user's project.
package projectfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/codinglanguage-mapper/mapper/workspace/patch"
)

// Read returns the content of a plain file, or nil if there is none. It refuses a link, as Write does.
func Read(root *os.Root, name string) ([]byte, error) {
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", name)
	}
	return root.ReadFile(name)
}

// Write makes or replaces a file in one step, keeping its rights, and makes the folders that are missing.
func Write(root *os.Root, name string, content []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return patch.WriteFile(root, name, content)
}
