package tree

import (
	"slices"
	"sort"

	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
)

// File is the outline or the detail of one source file.
type File struct {
	Language Language
	Detailed bool
	Size     uint32 // the length of the file's own text
	Nodes    []Raw  // in preorder; the first is the Root
	Decls    []Decl // in preorder, the same in outline and detail

	// Word i has Names[i] and is spelled Spellings[WordEnds[i-1]:WordEnds[i]]. Word 0 is empty.
	Names     []Name
	WordEnds  []uint32
	Spellings string

	// Mentions holds the low half of every Name in the file, bodies and inactive code included.
	Mentions []uint32
	// Quoted is the same, sorted, for the words outside the code that may yet stand for a name: those in strings
	// that are no prose and in Embedded code, and in a damaged file all.
	Quoted []uint32

	// A detail also has the file's own text, and the code inside its comments and strings, such as doc tests.
	Text     string
	Embedded []Span

	Form *Form // nil unless the file is one

	Includes  []Include
	Fragments []Fragment
	Problems  []Problem

	// Directives digests what this file can change in the parse of a file that includes it without
	// splicing it: a C++ header's directives or a Rust file's macros, without their positions. It is zero elsewhere.
	// For Rust it also has the code that the file takes from a text that is no source.
	Directives uint64

	sideTables
}

// NoDecl is the owner of a declaration at the top of a file.
const NoDecl = -1

// Decl is one written declaration.
type Decl struct {
	Node      uint32 // its index in Nodes
	Owner     int32  // the Decl that is written around it
	Word      uint32 // its name; zero for an Impl or an anonymous type or namespace
	Modifiers mod.Set
	Span      Span
	NameSpan  Span
	Kind      Kind
	Inactive  bool
	InBody    bool // it stands somewhere inside the code of a routine
	Synthetic bool // a macro's body made its name
}

// Include is one include directive.
type Include struct {
	Name       string   // as written, without quotes
	Path       string   // the file it names, or "" if there is not exactly one
	Candidates []string // the files it may name, when there are several
	Span       Span     // of Name
	Inactive   bool
}

// Fragment is included text that was spliced into the file and parsed with it.
type Fragment struct {
	Path      string
	Span      Span // the offsets that stand for its text
	Directive Span // where it is included
}

// Code is a class of problem.
type Code uint8

// The problems that a frontend reports.
const (
	SyntaxError Code = iota
	LanguageVersion
	PreviewSyntax
	LimitReached
	GuessedEncoding // in another code page the file has other code
	BinaryForm
)

func (c Code) String() string {
	return [...]string{
		"syntax-error", "language-version", "preview-syntax", "limit-reached", "guessed-encoding", "binary-form",
	}[c]
}

// IsDamage reports whether the problem can hide declarations and uses.
func (c Code) IsDamage() bool { return c != LanguageVersion && c != PreviewSyntax }

// Problem is something wrong with a span of text.
type Problem struct {
	Code    Code
	Span    Span
	Message string
}

// Root returns the node that holds all others.
func (f *File) Root() Node { return Node{f, 0} }

// Node returns the node with the given Index.
func (f *File) Node(index int) Node { return Node{f, uint32(index)} }

// Spelling returns the text of a word.
func (f *File) Spelling(word uint32) string {
	if word == 0 {
		return ""
	}
	return f.Spellings[f.WordEnds[word-1]:f.WordEnds[word]]
}

// Lists reports whether Mentions has a name. That is so if the file has it, and seldom otherwise.
func (f *File) Lists(name Name) bool { return slices.Contains(f.Mentions, uint32(name)) }

// ListsQuoted is the same for Quoted.
func (f *File) ListsQuoted(name Name) bool {
	_, found := slices.BinarySearch(f.Quoted, uint32(name))
	return found
}

// MayMention is Lists for a rule, whose answer may be kept: the file notes what it was Asked.
func (f *File) MayMention(name Name) bool {
	f.noteAsked(uint32(name))
	return f.Lists(name)
}

// MayQuote is ListsQuoted for a rule.
func (f *File) MayQuote(name Name) bool {
	f.noteAsked(uint32(name))
	return f.ListsQuoted(name)
}

// Damaged reports whether some of the text could not be parsed.
func (f *File) Damaged() bool {
	return slices.ContainsFunc(f.Problems, func(p Problem) bool { return p.Code.IsDamage() })
}

// DeclOf returns the index of n's Decl, or NoDecl if n declares no symbol.
func (f *File) DeclOf(n Node) int {
	if n.file != f || !n.Kind().IsDeclaration() && !n.Is(Declares) {
		return NoDecl
	}
	return int(f.declTable()[n.at])
}

// DeclAround returns the index of the innermost Decl whose node holds n, or NoDecl.
// A name that declares by itself holds nothing.
func (f *File) DeclAround(n Node) int {
	if n.Is(Declares) {
		n = n.Parent()
	}
	return int(f.declTable()[n.at])
}

// FragmentAt returns the fragment that holds offset, or nil for the file's own text.
func (f *File) FragmentAt(offset uint32) *Fragment {
	at := sort.Search(len(f.Fragments), func(i int) bool { return f.Fragments[i].Span.Start > offset })
	if at == 0 {
		return nil
	}
	return &f.Fragments[at-1]
}

// Locate returns the included file in which s is written ("" for the file itself) and its span there.
// A span that runs across files is widened to the directives that include its ends.
func (f *File) Locate(s Span) (path string, local Span) {
	for {
		first, last := f.FragmentAt(s.Start), f.FragmentAt(s.End)
		switch {
		case first == nil && last == nil:
			return "", Span{s.Start, max(s.Start, s.End)}
		case first == last:
			return first.Path, Span{s.Start - first.Span.Start, max(s.Start, s.End) - first.Span.Start}
		case s.Start > s.End:
			s.Start = first.Directive.Start
		default:
			s.End = last.Directive.End
		}
	}
}
