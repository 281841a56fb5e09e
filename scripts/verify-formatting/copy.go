package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/codinglanguage-mapper/mapper/workspace/editorconfig"
)

var sourceName = regexp.MustCompile(`(?i)\.(py|rs|cs|pas|dpr|inc|c|cc|cpp|h|hpp)$`)

// copy copies a repository's regular files, and makes the trial's line end the last word of every EditorConfig file.
// It drops .gitattributes, by which git would convert line ends itself.
func (t trial) copy(from, to string) error {
	rules := fmt.Appendf(nil, "\n[*]\nend_of_line = %s\ntrim_trailing_whitespace = true\ninsert_final_newline = true\n",
		t.end)
	if err := write(filepath.Join(to, editorconfig.Name), rules); err != nil {
		return err
	}
	source := os.DirFS(from)
	return fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case !entry.Type().IsRegular() || entry.Name() == ".git" || entry.Name() == ".gitattributes":
			return nil
		}
		data, err := fs.ReadFile(source, path)
		if err != nil {
			return err
		}
		if entry.Name() == editorconfig.Name {
			data = append(data, rules...)
		} else if t.dirtied && sourceName.MatchString(path) {
			data = dirty(data)
		}
		return write(filepath.Join(to, path), data)
	})
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// dirty adds blanks to every third line, in literals too, and drops the final newline.
// It spares UTF-16, and lines that a backslash continues.
func dirty(data []byte) []byte {
	if bytes.IndexByte(data, 0) >= 0 {
		return data
	}
	var dirtied []byte
	for number, line := range bytes.SplitAfter(data, []byte("\n")) {
		content := bytes.TrimRight(line, "\r\n")
		dirtied = append(dirtied, content...)
		if number%3 == 0 && !bytes.HasSuffix(content, []byte(`\`)) {
			dirtied = append(dirtied, " \t"...)
		}
		dirtied = append(dirtied, line[len(content):]...)
	}
	return bytes.TrimRight(dirtied, "\r\n")
}
