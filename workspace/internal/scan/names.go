package scan

import (
	"path"
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

func byExtension[V comparable](lists map[V]string) map[string]V {
	table := map[string]V{}
	for value, extensions := range lists {
		for extension := range strings.FieldsSeq(extensions) {
			table[extension] = value
		}
	}
	return table
}

const translationUnits = ".c .cc .cp .cpp .cxx .c++ .ixx .cppm .ccm .cxxm .c++m .mpp"

var (
	languages = byExtension(map[tree.Language]string{
		tree.Python: ".py .pyi .pyw",
		tree.Rust:   ".rs",
		tree.CSharp: ".cs",
		tree.Delphi: ".pas .dpr .dpk .pp .lpr",
		tree.Cpp:    translationUnits + " .h .hh .hp .hpp .hxx .h++ .inl .ipp .tpp .tcc .txx",
	})
	compiled = byExtension(map[bool]string{true: translationUnits})
	unread   = byExtension(map[string]string{
		"assembly": ".asm .s", "cuda": ".cu .cuh", "cython": ".pyx .pxd", "dart": ".dart", "elixir": ".ex .exs",
		"fortran": ".f .f90", "fsharp": ".fs .fsx", "go": ".go", "haskell": ".hs", "java": ".java",
		"javascript": ".js .jsx .mjs .cjs", "jupyter": ".ipynb", "kotlin": ".kt .kts", "lua": ".lua",
		"objective-c": ".m .mm", "ocaml": ".ml", "perl": ".pl .pm", "php": ".php",
		"powershell": ".ps1 .psm1", "r": ".r", "ruby": ".rb", "scala": ".scala", "shell": ".sh .bash .zsh", "sql": ".sql",
		"swift": ".swift", "typescript": ".ts .tsx", "visual-basic": ".vb", "zig": ".zig",
	})
)

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

// LanguageOf returns the language that a file's extension stands for.
func LanguageOf(file string) tree.Language { return languages[extension(file)] }

// IsTranslationUnit reports whether a file is C or C++ that is compiled rather than included.
func IsTranslationUnit(file string) bool { return compiled[extension(file)] }

// UnreadLanguageOf names the language of a source file that no frontend reads, or returns "".
func UnreadLanguageOf(file string) string { return unread[extension(file)] }

// IsFragmentName reports whether a file's extension is one of those that exist to be included.
func IsFragmentName(file string) bool { return extension(file) == ".inc" || extension(file) == ".def" }

var (
	testFolder = regexp.MustCompile(`(?i)^(tests?|testing|unit_?tests?|testsuite|testdata|__tests__|` +
		`.+[._-](unit|integration)?tests?)$`)
	testFile = regexp.MustCompile(`^((?i:tests?|conftest|test_.+|.+[._-](unit)?tests?)|.*[a-z0-9]Tests)$`)
)

// IsTestPath reports whether a file lies where tests are kept, or is named as they are.
func IsTestPath(file string) bool {
	for part := range strings.SplitSeq(path.Dir(file), "/") {
		if mentionsTest(part) && testFolder.MatchString(part) {
			return true
		}
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return mentionsTest(stem) && testFile.MatchString(stem)
}

func mentionsTest(name string) bool {
	return strings.Contains(name, "est") || strings.Contains(name, "EST")
}
