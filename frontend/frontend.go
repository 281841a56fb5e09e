// Package frontend turns the text of one source file into the common tree. A parse depends only on
// that text and a Config; included files arrive through the Config's Includer.
//
// Text is UTF-8 with no byte order mark, and may have any line ends. The package knows nothing of disks,
// projects or other files' symbols. It is engine, not library: nothing here is promised to other modules.
package frontend

import (
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/cpp"
	"github.com/codinglanguage-mapper/mapper/frontend/internal/csharp"
	"github.com/codinglanguage-mapper/mapper/frontend/internal/delphi"
	"github.com/codinglanguage-mapper/mapper/frontend/internal/form"
	"github.com/codinglanguage-mapper/mapper/frontend/internal/python"
	"github.com/codinglanguage-mapper/mapper/frontend/internal/rust"
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// The inputs and outputs that the frontends share.
type (
	// Config is the configuration under which a project's files are read.
	Config = syntax.Config
	// Define is a preprocessor symbol or a Rust cfg option.
	Define = syntax.Define
	// Macros are the defines and undefines of one source.
	Macros = syntax.Macros
	// Library is a project whose macros can be called.
	Library = syntax.Library
	// Includer finds included files.
	Includer = syntax.Includer
	// Lexeme is a token as it is written.
	Lexeme = syntax.Lexeme
)

var languages = [tree.LanguageCount]*syntax.Language{
	tree.Python: python.Language,
	tree.Rust:   rust.Language,
	tree.CSharp: csharp.Language,
	tree.Delphi: delphi.Language,
	tree.Cpp:    cpp.Language,
}

// mostPooledNodes keeps the scratch space of a huge file from being held for good.
const mostPooledNodes = 1 << 19

var parsers = sync.Pool{New: func() any { return new(syntax.Parser) }}

// Reader parses files of one language under one configuration. It is safe for concurrent use.
type Reader struct {
	language *syntax.Language
	version  syntax.Version
	parse    syntax.ParseFunc
	config   Config
}

// NewReader returns a Reader. A version that the language does not have counts as undeclared.
func NewReader(language tree.Language, config Config) *Reader {
	r := &Reader{language: languages[language], config: config}
	if config.Includer != nil {
		config.Includer = codeIncluder{config.Includer}
	}
	r.version, _ = r.language.FindVersion(config.Version)
	r.parse = r.language.Configure(&config)
	return r
}

// Outline parses all of text, and keeps its declarations, imports and problems.
// The result does not hold on to text.
func (r *Reader) Outline(path, text string) *tree.File { return r.read(path, text, false) }

// Detail parses text and keeps everything.
func (r *Reader) Detail(path, text string) *tree.File { return r.read(path, text, true) }

func (r *Reader) read(path, text string, detailed bool) *tree.File {
	if !slices.Contains(form.Languages(path), r.language.ID) {
		return r.readCode(path, text, detailed)
	}
	draft := form.Read(r.language.ID, path, text, &r.config)
	file := plainReaders[r.language.ID]().readCode(path, draft.Code(), detailed)
	draft.Place(file)
	return file
}

// plainReaders have no configuration, which the draft of a form does not need.
var plainReaders = func() (readers [tree.LanguageCount]func() *Reader) {
	for language := range tree.LanguageCount {
		readers[language] = sync.OnceValue(func() *Reader { return NewReader(language, Config{}) })
	}
	return readers
}()

// codeIncluder gives a form no text, as it has no directives.
type codeIncluder struct{ Includer }

// Text is the Includer's.
func (i codeIncluder) Text(path string) (string, bool) {
	if len(form.Languages(path)) > 0 {
		return "", true
	}
	return i.Includer.Text(path)
}

// FormLanguages returns those that the code behind a file can have. It is empty unless the file is a form.
func FormLanguages(path string) []tree.Language { return form.Languages(path) }

func (r *Reader) readCode(path, text string, detailed bool) *tree.File {
	p := parsers.Get().(*syntax.Parser)
	p.Reset(r.language, r.version, text)
	p.Detailed = detailed
	r.parse(p, path)
	file := p.Freeze()
	if cap(p.Nodes) <= mostPooledNodes {
		parsers.Put(p)
	}
	return file
}

// Scan lists the lexemes of text as it is written: with no preprocessing, and in every branch.
func Scan(language tree.Language, text string) []Lexeme {
	p := parsers.Get().(*syntax.Parser)
	p.Reset(languages[language], 0, text)
	lexemes := languages[language].Scan(&p.Lexer)
	parsers.Put(p)
	return lexemes
}

// Versions returns the usual names of a language's versions, oldest first.
func Versions(language tree.Language) []string {
	var usual []string
	for _, names := range languages[language].Versions {
		usual = append(usual, names[0])
	}
	return usual
}

// IsVersion reports whether a Config may give name as the language's version.
func IsVersion(language tree.Language, name string) bool {
	_, known := languages[language].FindVersion(name)
	return known
}

// IsReserved reports whether a word cannot be declared, in some place or version of a language.
func IsReserved(language tree.Language, word string) bool {
	word = language.Folded(word)
	_, isKeyword := languages[language].Keywords[word]
	return isKeyword || slices.Contains(language.Syntax().Restricted, word)
}

// Keywords returns a language's reserved words, sorted. Delphi's are in lower case.
func Keywords(language tree.Language) []string {
	var words []string
	for text := range languages[language].Keywords {
		words = append(words, text)
	}
	slices.Sort(words)
	return words
}
