// Package syntax is the kit that the five frontends are built from: a word table, token streams with
// their inactive branches, the parser's vocabulary, error recovery, and the step that turns a parse
// into an outline or a detail tree. It knows no grammar.
package syntax

import (
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Language is what a frontend tells the kit about itself.
type Language struct {
	ID    tree.Language
	Title string // as messages name it

	// Versions lists the versions, oldest first. Each has its usual name, then others that are accepted.
	Versions [][]string

	Keywords    map[string]token.Kind // reserved words, in lower case if the language ignores case
	Soft        map[string]Soft       // words that are special only in some places
	Punctuators string                // separated by spaces

	// Anchors are the tokens at which a damaged list gives up, because something around it wants them.
	Anchors *token.Set

	// Configure prepares to parse the files of one project. Its result is called concurrently.
	Configure func(*Config) ParseFunc

	// Scan lists the lexemes of the text in l, with no preprocessing and in every branch.
	Scan func(l *Lexer) []Lexeme

	once        sync.Once
	special     map[tree.Name]word
	punctuators [128][]punctuator // by first byte, longest first
}

type punctuator struct {
	kind           token.Kind
	length, second byte
}

// ParseFunc lexes and parses the text in p, and leaves the children of the root in it.
type ParseFunc func(p *Parser, path string)

// Soft numbers a language's contextual keywords, from 1.
type Soft uint8

// Version is a position in Language.Versions, from 1. Zero means that none is declared.
type Version uint8

// Config is the configuration under which a project's files are read.
type Config struct {
	Version   string   // "" when the project declares none
	Defines   []Define // laid over the language's default configuration, in order
	Undefines []string // removed last; Rust takes NAME=VALUE here too

	Includer          Includer          // nil when nothing can be included
	Sources           []string          // C++: the project's translation units, in path order
	SourceMacros      map[string]Macros // C++: what some of the Sources have in place of Defines and Undefines
	ForcedIncludes    []string          // C++: paths of the headers that come before every source
	Undecided         []string          // C++: the macros that the build defines on some machines only
	MicrosoftCompiler bool
	Libraries         []Library // Rust
	Packages          []string  // Rust: the names of the outside ones
	ProjectFolder     string    // forms: where the namespace of a Razor component is RootNamespace
	RootNamespace     string
}

// Library is a project whose macros can be called. The first of a Config is the project itself.
type Library struct {
	Name  string   // by which the code knows it; "" for one that is only a dependency of another
	Files []string // those that define its macros
	Macros
}

// Macros are the Defines and Undefines of one source.
type Macros struct {
	Defines   []Define
	Undefines []string
}

// Define is a preprocessor symbol or a Rust cfg option. A C++ define with no Value is 1.
type Define struct{ Name, Value string }

// Includer finds included files. It is called concurrently, and gives the same answer every time.
type Includer interface {
	// Find returns the files that an include in the file at from may name: none, one, or several when it is ambiguous.
	Find(from, name string, angled bool) []string
	// Text returns a file's decoded text, or false if it cannot be read.
	Text(path string) (string, bool)
}

// Lexeme is a token as it is written. Only white space and comments lie between lexemes.
type Lexeme struct {
	tree.Span
	Literal bool      // a string or character literal, holes included: white space inside it is part of a value
	Name    tree.Name // of an identifier that cannot be a keyword
}

// FindVersion returns the version called name.
func (l *Language) FindVersion(name string) (Version, bool) {
	for i, names := range l.Versions {
		if slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) }) {
			return Version(i + 1), true
		}
	}
	return 0, false
}

func (l *Language) versionTitle(v Version) string { return l.Title + " " + l.Versions[v-1][0] }

func (l *Language) buildTables() {
	l.special = map[tree.Name]word{}
	for text, kind := range l.Keywords {
		l.special[tree.NameOf(text)] = word{kind: kind, soft: l.Soft[text]}
	}
	for text, soft := range l.Soft {
		if _, reserved := l.Keywords[text]; !reserved {
			l.special[tree.NameOf(text)] = word{kind: token.Ident, soft: soft}
		}
	}
	spellings := strings.Fields(l.Punctuators)
	slices.SortStableFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	for _, text := range spellings {
		p := punctuator{token.Punctuator(text), byte(len(text)), text[min(1, len(text)-1)]}
		l.punctuators[text[0]] = append(l.punctuators[text[0]], p)
	}
}

// describe names a kind of token for a message.
func (l *Language) describe(kind token.Kind) string {
	if kind.IsPunctuator() {
		return "'" + kind.String() + "'"
	}
	return quoteKey(l.Keywords, kind, kind.String())
}

// quoteKey quotes the first spelling, in sorted order, that words has for value.
func quoteKey[V comparable](words map[string]V, value V, otherwise string) string {
	first := ""
	for text, candidate := range words {
		if candidate == value && (first == "" || text < first) {
			first = text
		}
	}
	if first == "" {
		return otherwise
	}
	return "'" + first + "'"
}
