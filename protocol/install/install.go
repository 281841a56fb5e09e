// Package install sets up the clients of the mapper in a project, and keeps what the user wrote there.
// It is engine, not library.
package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/codinglanguage-mapper/mapper/workspace/patch"
)

// readFile returns the content of a plain file, or nil if there is none. It refuses a link, as writeFile does.
func readFile(root *os.Root, name string) ([]byte, error) {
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

// writeFile makes or replaces a file in one step, keeping its rights, and makes the folders that are missing.
func writeFile(root *os.Root, name string, content []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return patch.WriteFile(root, name, content)
}

// quoted returns a string literal that JSON, TOML and TypeScript all read.
func quoted(text string) string {
	literal, _ := json.Marshal(text) // A string cannot fail.
	return string(literal)
}
