package tree

import "strings"

// Syntax is what the layers above the parsers may know about how a language is written.
type Syntax struct {
	Name        string
	Highlighter string // its name to editors' highlighters, if that is another
	Separator   string // joins the parts of a qualified name
	IgnoresCase bool

	// Restricted words are names to the lexer, but cannot be declared in some places or versions.
	Restricted []string
	Escape     string // makes a name of a keyword

	LineComment   string
	DocMarks      string // the characters that may follow LineComment as a part of it
	OuterComment  string // opens a line comment that is not about what follows
	BlockComments [][2]string
	XMLDocs       bool

	Directive  string // opens a preprocessor's directive
	HasHeaders bool   // an included file is also parsed by itself
	Splices    bool   // an included file is only a part of the text that includes it
	Indents    bool   // indentation makes blocks, and a backslash joins lines

	// A file has the first of these words if it defines macros that other files may call without including it,
	// and the second too if other projects may.
	MacroWord, ExportWord string

	SectionWords []string // may stand before a declaration on its line
	// LineEndings are what an unfinished line may lack, the likeliest first. A semicolon comes before nothing,
	// because "a.b" and the line after it could pass for a declaration.
	LineEndings []string
}

var (
	slashStar = [][2]string{{"/*", "*/"}}
	cEndings  = []string{";", "", " {}", " x;", "};"}
)

var syntaxes = [LanguageCount]Syntax{
	Python: {
		Name:         "python",
		Separator:    ".",
		Restricted:   strings.Fields("None True False async await nonlocal"),
		LineComment:  "#",
		DocMarks:     ":",
		OuterComment: "#!",
		Indents:      true,
		LineEndings:  []string{"", ":", ": pass", " import x"},
	},
	Rust: {
		Name:      "rust",
		Separator: "::",
		Restricted: strings.Fields(`async await dyn try gen Self abstract become box do final macro override priv
			typeof unsized virtual yield`),
		Escape:        "r#",
		MacroWord:     "macro_rules",
		ExportWord:    "macro_export",
		LineComment:   "//",
		DocMarks:      "/",
		OuterComment:  "//!",
		BlockComments: slashStar,
		LineEndings:   []string{";", "", " {}", ",", "};"},
	},
	CSharp: {
		Name:          "csharp",
		Separator:     ".",
		Restricted:    strings.Fields("var dynamic await record required scoped file extension field value"),
		Escape:        "@",
		LineComment:   "//",
		DocMarks:      "/!",
		BlockComments: slashStar,
		XMLDocs:       true,
		Directive:     "#",
		LineEndings:   cEndings,
	},
	Delphi: {
		Name:          "delphi",
		Highlighter:   "pascal",
		Separator:     ".",
		IgnoresCase:   true,
		Restricted:    strings.Fields("self result private protected public published strict"),
		Escape:        "&",
		LineComment:   "//",
		DocMarks:      "/!",
		BlockComments: [][2]string{{"{", "}"}, {"(*", "*)"}},
		XMLDocs:       true,
		Directive:     "{$",
		Splices:       true,
		SectionWords:  strings.Fields("type const var"),
		LineEndings:   []string{";", "", " then", " do"},
	},
	Cpp: {
		Name:          "cpp",
		Separator:     "::",
		LineComment:   "//",
		DocMarks:      "/!",
		BlockComments: slashStar,
		Directive:     "#",
		HasHeaders:    true,
		LineEndings:   cEndings,
	},
}

// Syntax returns how the language is written. The caller must not change it.
func (l Language) Syntax() *Syntax { return &syntaxes[l] }

// LanguageNamed returns the language that has a String, or NoLanguage.
func LanguageNamed(name string) Language {
	for language := range LanguageCount {
		if language.String() == name {
			return language
		}
	}
	return NoLanguage
}
