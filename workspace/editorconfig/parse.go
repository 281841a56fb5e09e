package editorconfig

import (
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// File is one parsed EditorConfig file.
type File struct {
	Path     string
	Root     bool // files in the folders above do not apply
	Problems []Problem
	sections []section
}

// Place is a line of an EditorConfig file.
type Place struct {
	Path  string
	Line  int // from 0
	Width int // the line's length in code points
}

// Property is one assignment.
type Property struct {
	Name  string // in lower case
	Value string // in lower case if the property is a standard one
	Place
}

// Problem is a line that has no effect because it is malformed.
type Problem struct {
	Message string
	Place
}

type section struct {
	glob       glob
	properties []Property
}

var caseless = map[string]bool{
	"root": true, "charset": true, "end_of_line": true, "indent_size": true, "indent_style": true, "tab_width": true,
	"insert_final_newline": true, "trim_trailing_whitespace": true, "max_line_length": true,
}

// Parse reads the text of the EditorConfig file at path. A malformed line costs only itself,
// and a malformed header only its section.
func Parse(path, content string) *File {
	f := &File{Path: path}
	for number, line := range strings.Split(text.WithLF(strings.TrimPrefix(content, "\uFEFF")), "\n") {
		place := Place{Path: path, Line: number, Width: utf8.RuneCountInString(line)}
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#' || line[0] == ';':
		case line[0] == '[':
			f.header(line, place)
		default:
			f.pair(line, place)
		}
	}
	return f
}

// header = "[" glob "]" .
func (f *File) header(line string, place Place) {
	var opened section
	var err error
	if end := strings.LastIndexByte(line, ']'); end < 0 {
		f.Problems = append(f.Problems, Problem{"the section header has no closing ']'", place})
	} else if opened.glob, err = newGlob(line[1:end]); err != nil {
		f.Problems = append(f.Problems, Problem{err.Error(), place})
	}
	f.sections = append(f.sections, opened)
}

// pair = name "=" value .
func (f *File) pair(line string, place Place) {
	name, value, found := strings.Cut(line, "=")
	name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
	if caseless[name] {
		value = strings.ToLower(value)
	}
	switch {
	case !found || name == "":
		f.Problems = append(f.Problems, Problem{"the line is not a section header, a comment or 'name = value'", place})
	case len(f.sections) > 0:
		last := &f.sections[len(f.sections)-1]
		last.properties = append(last.properties, Property{name, value, place})
	case name == "root":
		f.Root = value == "true"
	default:
		f.Problems = append(f.Problems, Problem{"only 'root' has an effect before the first section header", place})
	}
}
