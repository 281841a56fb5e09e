package format

import (
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

const maxConfigSize = 16 << 20

// repository reads sources from the root, and settings from the top of the git work tree around that.
// It follows only the links that stay inside.
type repository struct{ layout *layout.Layout }

func (r repository) source(path string) (data []byte, content string, encoding text.Encoding, err error) {
	data, err = r.layout.Root.Read(path, layout.MaxSourceSize)
	if err == nil {
		content, encoding, err = text.Decode(data, r.layout.Hints(path))
	}
	return data, content, encoding, err
}

// Text reads a file that is given from the top.
func (r repository) Text(path string) (string, error) {
	top := r.layout.Root.Top()
	real, err := top.Resolve(path)
	if errors.Is(err, syscall.ENOTDIR) {
		return "", fs.ErrNotExist
	} else if err != nil {
		return "", err
	}
	data, err := top.Read(real, maxConfigSize)
	if err != nil {
		return "", err
	}
	content, _, err := text.Decode(data, text.Hints{})
	return content, err
}

// Names lists a folder that is given from the top. One that cannot be listed is empty.
func (r repository) Names(folder string) (names []string) {
	top := r.layout.Root.Top()
	real, err := top.Resolve(folder)
	if err != nil {
		return nil
	}
	entries, _ := top.List(real)
	for _, entry := range entries {
		if !entry.Type.IsDir() {
			names = append(names, entry.Name)
		}
	}
	return names
}

func (r repository) fromTop(path string) string { return r.layout.Root.Prefix + path }

// fromRoot is the inverse of fromTop. The path of a file above the root begins with "../".
func (r repository) fromRoot(path string) string {
	relative, _ := filepath.Rel(filepath.Clean(r.layout.Root.Prefix), path)
	return filepath.ToSlash(relative)
}

func (r repository) cite(place settings.Place) string {
	return citation(r.fromRoot(place.Path), place.Line)
}

func (r repository) explain(reason settings.Reason) string {
	if reason.Path == "" {
		return reason.Text
	}
	return reason.Text + " at " + r.cite(reason.Place)
}
