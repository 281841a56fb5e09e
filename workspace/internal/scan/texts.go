package scan

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// TextRole is the way in which a file that is not parsed can name code.
type TextRole uint8

// The roles.
const (
	Prose    TextRole = iota // nothing can look its words up
	Foreign                  // it is code that can call ours, in a language that no frontend reads
	Markup                   // it is a form or page, bound to the types that it names
	Template                 // it has code between {{ and }}, or {% and %}
	Settings                 // it can name code by a dotted path
	DocTests                 // it has code on the lines that begin with >>>
)

// TextKind is a kind of file that is not parsed.
type TextKind struct {
	Role       TextRole
	Languages  []tree.Language // whose code it can name
	IgnoreCase bool

	isProse func(text string, start, end int) bool // tells the words that name no code, if there are any
}

var (
	python     = []tree.Language{tree.Python}
	dotNet     = []tree.Language{tree.CSharp}
	native     = []tree.Language{tree.Cpp}
	reflective = []tree.Language{tree.Python, tree.CSharp}

	textKinds = byExtension(map[*TextKind]string{
		{Role: Foreign, Languages: python}:                                 ".ipynb .ipy .sage .spec .bzl .rpy",
		{Role: Foreign, Languages: []tree.Language{tree.Python, tree.Cpp}}: ".pyx .pxd .pxi",
		{Role: Foreign, Languages: dotNet}: ".csx .cake .fs .fsx " +
			".tt .ttinclude .linq",
		{Role: Foreign, Languages: dotNet, IgnoreCase: true}:                        ".vb",
		{Role: Foreign, Languages: dotNet, IgnoreCase: true, isProse: isHyphenated}: ".ps1 .psm1",
		{Role: Foreign, Languages: native}: ".cu .cuh .hip .m .mm .ino .s .asm .y .yy .l .re .rl .i .swg .def .ld .lds " +
			".swift .zig .cl .in",
		{Role: Foreign, Languages: []tree.Language{tree.Cpp, tree.Delphi}, isProse: isSourceStem}: ".inc",
		{Role: Foreign, Languages: []tree.Language{tree.Rust}}:                                    ".lalrpop .udl",

		{Role: Markup, Languages: dotNet}: ".cshtml .aspx .ascx " +
			".asax .ashx .master .tscn .uxml",
		{Role: Markup, Languages: native}:                                 ".idl",
		{Role: Markup, Languages: []tree.Language{tree.Cpp, tree.Python}}: ".qml .glade",
		{Role: Markup, Languages: python}:                                 ".kv .mako .ui",

		{Role: Template, Languages: []tree.Language{tree.Python, tree.Rust}, isProse: isInFileName}: ".html .htm " +
			".jinja .jinja2 .j2 .tmpl .tpl",
		{Role: Settings, Languages: reflective, isProse: isUnqualified}: ".toml .cfg .ini .conf .config .yaml .yml " +
			".json .xml .env .sh .service .csproj .props .targets",
		{Role: DocTests, Languages: python}: ".rst .txt .md .doctest",
	})
)

// TextKindOf returns what a file that is not parsed can name, or nil if it is nothing.
func TextKindOf(file string) *TextKind {
	switch name := path.Base(file); {
	case name == "Procfile" || name == "Makefile" || strings.HasPrefix(name, "Dockerfile"):
		return textKinds[".sh"]
	case strings.HasSuffix(name, "lock.json") || strings.HasSuffix(name, "lock.yaml"):
		return nil
	}
	return textKinds[extension(file)]
}

// IsForm reports whether a file is markup that a frontend reads.
func IsForm(file string) bool { return len(frontend.FormLanguages(file)) > 0 }

// IsMarkup reports whether a file is a form or page, whether it is parsed or not.
func IsMarkup(file string) bool {
	kind := TextKindOf(file)
	return IsForm(file) || kind != nil && kind.Role == Markup
}

// Names reports whether the kind can name the code of a language.
func (k *TextKind) Names(language tree.Language) bool { return slices.Contains(k.Languages, language) }

var (
	templateCode = regexp.MustCompile(`(?s)\{\{.*?\}\}|\{%.*?%\}`)
	docTestLine  = regexp.MustCompile(`(?m)^[ \t]*(>>>|\.\.\.) .*`)
)

// Words yields the words of a text that can name code, each with its offset.
func (k *TextKind) Words(text string) iter.Seq2[int, string] {
	stretches := [][]int{{0, len(text)}}
	switch {
	case k.Role == Template:
		stretches = templateCode.FindAllStringIndex(text, -1)
	case k.Role == DocTests && strings.Contains(text, ">>> "):
		stretches = docTestLine.FindAllStringIndex(text, -1)
	case k.Role == DocTests:
		stretches = nil
	}
	return func(yield func(int, string) bool) {
		for _, stretch := range stretches {
			for offset, word := range tree.Words(text[stretch[0]:stretch[1]]) {
				at := stretch[0] + offset
				if (k.isProse == nil || !k.isProse(text, at, at+len(word))) && !yield(at, word) {
					return
				}
			}
		}
	}
}

// isHyphenated tells the parts of a PowerShell command's name, such as Write-Output, unless it follows a dot.
func isHyphenated(text string, start, end int) bool {
	isJoined := strings.HasSuffix(text[:start], "-") || strings.HasPrefix(text[end:], "-")
	return isJoined && !strings.HasSuffix(text[:start], ".") && !strings.HasSuffix(text[:start], "::")
}

var restOfFileName = regexp.MustCompile(`^[\w/.-]*\.(html?|jinja2?|j2|txt|css|js|png|svg)["']`)

// isInFileName tells the parts of a quoted path, as in {% extends "main.html" %}.
func isInFileName(text string, _, end int) bool { return restOfFileName.MatchString(text[end:]) }

var sourceExtension = regexp.MustCompile(`^\.(c|cc|cpp|cxx|h|hpp|pas)\b`)

// isSourceStem tells the name of a source, as a part of a makefile lists it.
func isSourceStem(text string, _, end int) bool { return sourceExtension.MatchString(text[end:]) }

func isUnqualified(text string, start, _ int) bool { return Qualifier(text, start) == "" }

// Qualifier returns the name that stands before a word and a ".", ":" or "+", or "".
func Qualifier(text string, word int) string {
	if word == 0 || !strings.Contains(".:+", text[word-1:word]) {
		return ""
	}
	before := text[:word-1]
	return before[len(strings.TrimRightFunc(before, isNamePart)):]
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
