// Package settings works out the rules for one file: its language's defaults, then its formatter's
// configuration file, then EditorConfig. It also tells which formatter the project has chosen, and whether
// the file is excluded. It remembers where each value came from.
package settings

import (
	"fmt"
	"path"
	"slices"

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

	Files     []string // the configuration files that apply, weakest first
	Problems  []Problem
	LeftAlone Reason

	// What only a native formatter needs.

	Formatter     string   // the one that the project has chosen, or "" if any will do
	BuiltInOnly   bool     // the project's settings for it cannot be followed
	Options       []string // of style, that pre-commit gives it
	ToolFile      string   // its configuration file, or ""
	ToolTexts     []string // for rustfmt and clang-format, the text of that and of what it inherits, weakest first
	Edition       string   // the Rust edition that ToolFile declares
	SortsIncludes bool     // ToolFile has a SortIncludes key
	Properties    []editorconfig.Property

	exclusions []exclusion
}

// UsesTabs reports whether lines are indented with tabs.
func (r *Rules) UsesTabs() bool { return r.IndentStyle.Value == Tab }

// Problem is a line of configuration that has no effect.
type Problem struct {
	Unsupported bool // the line is well formed, but names a property that we do not know
	Excludes    bool // because of it, files are left alone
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

// setIndentSize serves the formatters for which a tab is as wide as one level.
func (r *Rules) setIndentSize(e entry) {
	if r.setNumber(&r.IndentSize, e, 1) {
		r.TabWidth = r.IndentSize
	}
}

func (r *Rules) use(file string) {
	if !slices.Contains(r.Files, file) {
		r.Files = append(r.Files, file)
	}
}
