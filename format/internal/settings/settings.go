// Package settings works out the rules for one file: its language's defaults, then its formatter's
// configuration file, then EditorConfig. It remembers where each value came from, and knows nothing of source text.
package settings

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/editorconfig"
)

// Place is the line of a configuration file that says something. The zero Place stands for a default.
type Place = editorconfig.Place

// Value is the value of a rule, and where it was set.
type Value[T any] struct {
	Value T
	From  Place
}

// Configured reports whether a file set the value.
func (v Value[T]) Configured() bool { return v.From.Path != "" }

// FromEditorConfig reports whether an EditorConfig file set the value.
func (v Value[T]) FromEditorConfig() bool { return path.Base(v.From.Path) == editorconfig.Name }

// The values of IndentStyle and EndOfLine, as EditorConfig spells them.
const (
	Space = "space"
	Tab   = "tab"
	LF    = "lf"
	CRLF  = "crlf"
	CR    = "cr"
)

// Rules are the guidelines for one file.
type Rules struct {
	IndentStyle   Value[string]
	IndentSize    Value[int]
	TabWidth      Value[int]
	MaxLineLength Value[int] // 0 is no limit
	EndOfLine     Value[string]
	TrimTrailing  Value[bool]
	FinalNewline  Value[bool]
	Charset       Value[string]

	Files    []string // the configuration files that apply, weakest first
	Problems []Problem

	// What only a native formatter needs.

	ToolFile      string // the formatter's own configuration file, or ""
	BlackFile     string // the pyproject.toml that configures Black, or ""
	Edition       string // the Rust edition that ToolFile declares
	SortsIncludes bool   // ToolFile has a SortIncludes key
	Ignored       bool   // a .clang-format-ignore file names the source file
	Properties    []editorconfig.Property
}

// UsesTabs reports whether lines are indented with tabs.
func (r *Rules) UsesTabs() bool { return r.IndentStyle.Value == Tab }

// Problem is a line of configuration that has no effect.
type Problem struct {
	Unsupported bool // the line is well formed, but names a property that we do not know
	Message     string
	Place
}

func (r *Rules) invalid(at Place, format string, args ...any) {
	r.Problems = append(r.Problems, Problem{Message: fmt.Sprintf(format, args...), Place: at})
}

// defaults are those of Ruff, rustfmt, Visual Studio, RAD Studio and clang-format.
// Visual Studio sets no line length, so C# takes a common one.
var defaults = [tree.LanguageCount]struct {
	indentSize, tabWidth, lineLength int
	endOfLine                        string
}{
	tree.Python: {4, 4, 88, LF},
	tree.Rust:   {4, 4, 100, LF},
	tree.CSharp: {4, 4, 120, LF},
	tree.Delphi: {2, 2, 80, CRLF},
	tree.Cpp:    {2, 8, 80, LF},
}

// Defaults returns a language's rules where nothing is configured.
func Defaults(language tree.Language) *Rules {
	var r Rules
	d := defaults[language]
	r.IndentStyle.Value, r.IndentSize.Value, r.TabWidth.Value = Space, d.indentSize, d.tabWidth
	r.MaxLineLength.Value, r.EndOfLine.Value = d.lineLength, d.endOfLine
	r.TrimTrailing.Value, r.FinalNewline.Value = true, true
	return &r
}

// ReadFunc gives the decoded text of a file in the workspace. An absent file is not an error.
type ReadFunc func(path string) (text string, found bool, err error)

// Loader resolves rules. It reads each configuration file once, and is safe for concurrent use.
type Loader struct {
	read         ReadFunc
	editorconfig *editorconfig.Resolver

	mu      sync.Mutex
	files   map[string]configFile
	folders map[folderKey]*Rules
}

type configFile struct {
	text  string
	found bool
	err   error
}

type folderKey struct {
	folder   string
	language tree.Language
}

// NewLoader returns a Loader that sees each file as it is when first needed.
func NewLoader(read ReadFunc) *Loader {
	l := &Loader{read: read, files: map[string]configFile{}, folders: map[folderKey]*Rules{}}
	l.editorconfig = editorconfig.NewResolver(editorconfig.Name, l.text)
	return l
}

// Rules returns the rules for the source file at path.
func (l *Loader) Rules(file string, language tree.Language) *Rules {
	l.mu.Lock()
	defer l.mu.Unlock()
	rules := *l.toolRules(folderKey{path.Dir(file), language})
	rules.Files, rules.Problems = slices.Clone(rules.Files), slices.Clone(rules.Problems)
	rules.Ignored = language == tree.Cpp && l.clangFormatIgnores(file)
	rules.applyEditorConfig(l.editorconfig, file)
	return &rules
}

func (l *Loader) toolRules(key folderKey) *Rules {
	if rules, known := l.folders[key]; known {
		return rules
	}
	rules := Defaults(key.language)
	switch key.language {
	case tree.Python:
		l.applyBlack(rules, key.folder)
		l.applyRuff(rules, key.folder)
	case tree.Rust:
		l.applyRustfmt(rules, key.folder)
	case tree.Cpp:
		l.applyClangFormat(rules, key.folder)
	}
	l.folders[key] = rules
	return rules
}

// Seen returns the text of every configuration file that was read so far, and a problem for each that could not be.
func (l *Loader) Seen() (texts map[string]string, unreadable []Problem) {
	l.mu.Lock()
	defer l.mu.Unlock()
	texts = map[string]string{}
	for _, at := range slices.Sorted(maps.Keys(l.files)) {
		if file := l.files[at]; file.err != nil {
			unreadable = append(unreadable, Problem{Message: "the file cannot be read: " + file.err.Error(), Place: Place{Path: at}})
		} else if file.found {
			texts[at] = file.text
		}
	}
	return texts, unreadable
}

func (l *Loader) text(at string) (string, bool) {
	file, known := l.files[at]
	if !known {
		file.text, file.found, file.err = l.read(at)
		l.files[at] = file
	}
	return file.text, file.found
}

// candidates lists the existing files with one of names in folder and above it, nearest first.
func (l *Loader) candidates(folder string, names ...string) []string {
	var found []string
	for ; ; folder = path.Dir(folder) {
		for _, name := range names {
			if _, exists := l.text(path.Join(folder, name)); exists {
				found = append(found, path.Join(folder, name))
			}
		}
		if folder == path.Dir(folder) {
			return found
		}
	}
}
