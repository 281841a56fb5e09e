package render

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

func cleanPath(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

func (d *Desk) pathsWhere(matches func(path string) bool) (paths []string) {
	files, _ := d.view.Files(workspace.Filter{}) // Only a filter can be wrong.
	for file := range files.All() {
		if matches(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// file finds the one file that is meant by a path, the end of a path, or the name of a Python module.
func (d *Desk) file(written string) (workspace.SourceFile, bool) {
	if file, err := d.view.File(d.here.Path(written)); err == nil {
		return file, true
	}
	module := "/" + strings.ReplaceAll(written, ".", "/")
	endings := []string{"/" + cleanPath(written), module + ".py", module + "/__init__.py"}
	paths := d.pathsWhere(func(path string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool {
			return strings.HasSuffix(layout.FoldCase("/"+path), layout.FoldCase(ending))
		})
	})
	if slices.Contains(paths, cleanPath(written)) {
		paths = []string{cleanPath(written)}
	}
	if len(paths) != 1 {
		return workspace.SourceFile{}, false
	}
	file, err := d.view.File(paths[0])
	return file, err == nil
}

// noSuchFile names what a wrong path may have meant: the content of that folder, or the files of that name.
func (d *Desk) noSuchFile(written string) error {
	stem := func(name string) string { return strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name))) }
	message := quote(written) + " is not an indexed source file."
	if entries := d.entriesOf(cleanPath(d.here.Path(written))); len(entries) > 0 {
		message = quote(written) + " is a folder: use map for an overview, or outline one of its files: " + firstOf(entries, 60, " ")
	} else if near := d.pathsWhere(func(name string) bool { return stem(name) == stem(cleanPath(written)) }); len(near) > 0 {
		message += " Near files: " + firstOf(near, 20, ", ")
	}
	return &protocol.Error{Code: protocol.CodeFileNotFound, Message: message}
}

// entriesOf lists the source files in a folder, and the folders that have some.
func (d *Desk) entriesOf(folder string) (entries []string) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	for _, name := range d.pathsWhere(func(name string) bool { return strings.HasPrefix(name, prefix) }) {
		entries = append(entries, strings.SplitAfterN(name[len(prefix):], "/", 2)[0])
	}
	return slices.Compact(entries)
}

func firstOf(names []string, shown int, separator string) string {
	if len(names) > shown {
		names = append(names[:shown:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	return strings.Join(names, separator)
}
