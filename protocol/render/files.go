package render

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

func cleanPath(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

func (r *renderer) pathsWhere(matches func(path string) bool) (paths []string) {
	files, _ := r.view.Files(workspace.Filter{}) // Only a filter can be wrong.
	for file := range files.All() {
		if matches(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// file finds the one file that is meant by a path, the end of a path, or the dotted name of a module.
func (r *renderer) file(written string) (workspace.SourceFile, bool) {
	if file, err := r.view.File(r.here.Path(written)); err == nil {
		return file, true
	}
	endings := append(layout.ModuleEndings(written), "/"+cleanPath(written))
	paths := r.pathsWhere(func(path string) bool {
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
	file, err := r.view.File(paths[0])
	return file, err == nil
}

// noSuchFile names what a wrong path may have meant: the content of that folder, or the files of that name.
func (r *renderer) noSuchFile(written string) error {
	stem := func(name string) string { return strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name))) }
	entries := r.entriesOf(cleanPath(r.here.Path(written)))
	near := r.pathsWhere(func(name string) bool { return stem(name) == stem(cleanPath(written)) })
	message := "is not an indexed source file."
	if len(entries) > 0 {
		message = "is a folder: use map for an overview, or outline one of its files: " + firstOf(entries, 60, " ")
	} else if len(near) > 0 {
		message += " Near files: " + firstOf(near, 20, ", ")
	}
	return refusal(protocol.CodeFileNotFound, "%s %s", plain.Quote(written), message)
}

// entriesOf lists the source files in a folder, and the folders that have some.
func (r *renderer) entriesOf(folder string) (entries []string) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	for _, name := range r.pathsWhere(func(name string) bool { return strings.HasPrefix(name, prefix) }) {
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
