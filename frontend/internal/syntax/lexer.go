package syntax

import (
	"fmt"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// MaxIncludeDepth bounds includes within includes.
const MaxIncludeDepth = 200

// maxProblems bounds the problems of one file, so that noise costs no more than code.
const maxProblems = 200

// Token is one lexed token.
type Token struct {
	Kind   token.Kind
	Soft   Soft
	Flags  TokenFlags
	failed uint8 // a bit for each Guess that has failed here
	Word   Word  // set for names and keywords, and for literals that are not written at Span
	tree.Span
}

// TokenFlags are facts about one token. Those below LineStart pass on to the token's node.
type TokenFlags uint8

// The token flags.
const (
	Synthetic            = TokenFlags(tree.Synthetic)
	Doubtful             = TokenFlags(tree.Doubtful)
	LineStart TokenFlags = 1 << 5 // set only by lexers whose grammar needs it
	TokenA    TokenFlags = 1 << 6 // free for a frontend
	TokenB    TokenFlags = 1 << 7
)

// Lexer holds what every lexer needs: the text, a position, and the stream that tokens go to.
// A frontend embeds it and adds the scanning loop.
type Lexer struct {
	Language *Language
	Version  Version
	Text     string // the file, or the fragment being spliced
	Pos      int    // in Text
	Base     uint32 // the offset that stands for Text[0]

	Stream // the one being written

	Includes   []tree.Include
	Directives uint64 // see tree.File

	main      string
	fragments []tree.Fragment
	spliced   []string // the text of each fragment
	words     words
	problems  []tree.Problem
	embedded  []tree.Span
	branches  []branch
	outer     []Stream // the streams around the one being written
	muted     int      // above zero, problems are counted but not recorded

	spareTokens [][]Token // scratch for inactive branches
}

// SpanFrom returns the span from start, a position in Text, to Pos.
func (l *Lexer) SpanFrom(start int) tree.Span {
	return tree.Span{Start: l.Base + uint32(start), End: l.Base + uint32(l.Pos)}
}

// Emit adds the token that runs from start to Pos.
func (l *Lexer) Emit(kind token.Kind, start int) {
	t := extend(&l.Tokens)
	t.Kind, t.Span = kind, l.SpanFrom(start)
}

// EmitWord adds the name or keyword that runs from start to Pos. The result is valid until the next token is added.
func (l *Lexer) EmitWord(start int) *Token {
	id := l.Intern(l.Text[start:l.Pos])
	t, entry := extend(&l.Tokens), &l.words.all[id]
	t.Kind, t.Soft, t.Word, t.Span = entry.kind, entry.soft, id, l.SpanFrom(start)
	return t
}

// extend adds a zero element, to be filled in where it lies. Appending a value that has just been put together
// makes the processor wait for each of its fields, which took a tenth of a parse.
func extend[T any](list *[]T) *T {
	count := len(*list)
	if count == cap(*list) {
		*list = append(*list, make([]T, 1)...)
	}
	*list = (*list)[:count+1]
	last := &(*list)[count]
	*last = *new(T)
	return last
}

// EmitEscapedWord adds a name that is no keyword whatever it spells: r#type, @class, &Type.
func (l *Lexer) EmitEscapedWord(start int, spelling string) {
	l.Tokens = append(l.Tokens, Token{Kind: token.Ident, Word: l.Intern(spelling), Span: l.SpanFrom(start)})
}

// EmitPunctuator adds the longest punctuator at Pos, or reports the character there.
func (l *Lexer) EmitPunctuator() {
	start := l.Pos
	if kind := l.ScanPunctuator(); kind != token.None {
		l.Emit(kind, start)
		return
	}
	character, size := utf8.DecodeRuneInString(l.Text[start:])
	l.Pos += size
	l.Report(tree.SyntaxError, l.SpanFrom(start), fmt.Sprintf("unexpected character %q", character))
	l.Emit(token.Invalid, start)
}

// ScanPunctuator moves past the longest punctuator at Pos, and returns None if there is none.
func (l *Lexer) ScanPunctuator() token.Kind {
	rest := l.Text[l.Pos:]
	if rest[0] >= utf8.RuneSelf {
		return token.None
	}
	second := l.Byte(1)
	for _, p := range l.Language.punctuators[rest[0]] {
		if p.length == 1 || p.second == second && strings.HasPrefix(rest, p.kind.String()) {
			l.Pos += int(p.length)
			return p.kind
		}
	}
	return token.None
}

// Byte returns the byte that is ahead bytes past Pos, or 0 beyond the text.
func (l *Lexer) Byte(ahead int) byte {
	if at := l.Pos + ahead; at < len(l.Text) {
		return l.Text[at]
	}
	return 0
}

// Sees reports whether text comes next.
func (l *Lexer) Sees(text string) bool { return strings.HasPrefix(l.Text[l.Pos:], text) }

// Accept moves past text if it comes next.
func (l *Lexer) Accept(text string) bool {
	if !l.Sees(text) {
		return false
	}
	l.Pos += len(text)
	return true
}

// ByteSet is a class of bytes.
type ByteSet [256]bool

// Bytes returns the class that holds each byte of members.
func Bytes(members string) *ByteSet {
	var set ByteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// Classes of bytes that most lexers need.
var (
	Digits    = Bytes("0123456789")
	HexDigits = Bytes("0123456789abcdefABCDEF")
	Blanks    = Bytes(" \t\f\v")
	Spaces    = Bytes(" \t\f\v\r\n")
	LineEnds  = Bytes("\r\n")
	Letters   = Bytes(letters)
	WordBytes = Bytes(letters + "0123456789")
)

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

// SkipWhile moves past the bytes in set.
func (l *Lexer) SkipWhile(set *ByteSet) {
	text, at := l.Text, l.Pos
	for at < len(text) && set[text[at]] {
		at++
	}
	l.Pos = at
}

// SkipUntil moves to the next byte in set, or to the end.
func (l *Lexer) SkipUntil(set *ByteSet) {
	text, at := l.Text, l.Pos
	for at < len(text) && !set[text[at]] {
		at++
	}
	l.Pos = at
}

// SkipLine moves to the end of the line: LF, CRLF or CR.
func (l *Lexer) SkipLine() {
	// A window keeps this linear in a file that has no LF at all.
	const window = 256
	for l.Pos < len(l.Text) {
		part := l.Text[l.Pos:min(l.Pos+window, len(l.Text))]
		end := strings.IndexByte(part, '\n')
		if end >= 0 {
			part = part[:end]
		}
		if cr := strings.IndexByte(part, '\r'); cr >= 0 {
			l.Pos += cr
			return
		}
		if l.Pos += len(part); end >= 0 {
			return
		}
	}
}

// AcceptLineEnd moves past one line end if it comes next.
func (l *Lexer) AcceptLineEnd() bool { return l.Accept("\n") || l.Accept("\r\n") || l.Accept("\r") }

// SkipPast moves past the next closer. If there is none, it moves to the end and returns false.
func (l *Lexer) SkipPast(closer string) bool {
	at := strings.Index(l.Text[l.Pos:], closer)
	if at < 0 {
		l.Pos = len(l.Text)
		return false
	}
	l.Pos += at + len(closer)
	return true
}

// AtWordStart reports whether a name can start at Pos.
func (l *Lexer) AtWordStart() bool {
	if c := l.Byte(0); c < utf8.RuneSelf {
		return Letters[c]
	}
	r, _ := utf8.DecodeRuneInString(l.Text[l.Pos:])
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
}

// SkipWord moves past the letters, digits and joining marks at Pos.
func (l *Lexer) SkipWord() {
	for l.SkipWhile(WordBytes); l.Byte(0) >= utf8.RuneSelf; l.SkipWhile(WordBytes) {
		r, size := utf8.DecodeRuneInString(l.Text[l.Pos:])
		if !unicode.In(r, unicode.L, unicode.Nl, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc,
			unicode.Other_ID_Start, unicode.Other_ID_Continue, unicode.Join_Control) {
			return
		}
		l.Pos += size
	}
}

// Splice runs scan over the text of an included file, whose tokens join the current stream.
func (l *Lexer) Splice(path, text string, directive tree.Span, scan func()) {
	// One unused offset between texts keeps the end of one apart from the start of the next.
	start := uint32(len(l.main)) + 1
	if count := len(l.fragments); count > 0 {
		start = l.fragments[count-1].Span.End + 1
	}
	span := tree.Span{Start: start, End: start + uint32(len(text))}
	l.fragments = append(l.fragments, tree.Fragment{Path: path, Span: span, Directive: directive})
	l.spliced = append(l.spliced, text)

	outerText, outerPos, outerBase := l.Text, l.Pos, l.Base
	l.Text, l.Pos, l.Base = text, 0, start
	scan()
	l.Text, l.Pos, l.Base = outerText, outerPos, outerBase
}

// Source returns the text at span, which lies in the file or in one fragment.
func (l *Lexer) Source(span tree.Span) string {
	text, base := l.main, uint32(0)
	if at := sort.Search(len(l.fragments), func(i int) bool { return l.fragments[i].Span.Start > span.Start }); at > 0 {
		text, base = l.spliced[at-1], l.fragments[at-1].Span.Start
	}
	end := min(int(max(span.Start, span.End)-base), len(text))
	return text[min(int(span.Start-base), end):end]
}

// OwnOffset returns offset, or if that lies in a fragment, the place in the file's own text that includes it.
func (l *Lexer) OwnOffset(offset uint32) uint32 {
	for offset > uint32(len(l.main)) {
		at := sort.Search(len(l.fragments), func(i int) bool { return l.fragments[i].Span.Start > offset })
		offset = l.fragments[at-1].Directive.Start
	}
	return offset
}

// FirstError returns the span of the earliest syntax error that has been reported.
func (l *Lexer) FirstError() (first tree.Span, found bool) {
	for _, problem := range l.problems {
		if problem.Code == tree.SyntaxError && (!found || problem.Span.Start < first.Start) {
			first, found = problem.Span, true
		}
	}
	return first, found
}

// TokenText returns how t is spelled.
func (l *Lexer) TokenText(t Token) string {
	switch {
	case t.Kind.IsPunctuator():
		return t.Kind.String()
	case t.Word != 0:
		return l.Spelling(t.Word)
	}
	return l.Source(t.Span)
}

// Report records a problem, unless it lies in inactive code.
func (l *Lexer) Report(code tree.Code, span tree.Span, message string) {
	if l.muted > 0 || len(l.outer) > 0 {
		return
	}
	if len(l.problems) < maxProblems {
		l.problems = append(l.problems, tree.Problem{Code: code, Span: span, Message: message})
	} else if code == tree.SyntaxError || code == tree.LimitReached {
		l.reportOverflow(code, span, message)
	}
}

// Problems returns what has been reported so far.
func (l *Lexer) Problems() []tree.Problem { return l.problems }

// reportOverflow stretches one last problem over all the damage past the cap.
func (l *Lexer) reportOverflow(code tree.Code, span tree.Span, message string) {
	if len(l.problems) == maxProblems {
		message += "; later errors in this file are not listed one by one"
		l.problems = append(l.problems, tree.Problem{Code: code, Span: span, Message: message})
	}
	last := &l.problems[maxProblems].Span
	last.Start, last.End = min(last.Start, span.Start), max(last.End, span.End)
}

// Feature is syntax that only some versions of a language have.
type Feature struct {
	Name    string  // as a message names it: "the match statement"
	Since   Version // the first version that has it
	Removed Version // the first version that no longer has it
}

// NeedsAt reports a feature at span that the declared version lacks.
func (l *Lexer) NeedsAt(feature Feature, span tree.Span) {
	if l.Version == 0 || l.Version >= feature.Since && (feature.Removed == 0 || l.Version < feature.Removed) {
		return
	}
	fact, version := "needs", feature.Since
	if l.Version >= feature.Since {
		fact, version = "was removed in", feature.Removed
	}
	l.Report(tree.LanguageVersion, span, fmt.Sprintf("%s %s %s, but the project declares %s",
		feature.Name, fact, l.Language.versionTitle(version), l.Language.versionTitle(l.Version)))
}

// PreviewAt reports that the named handler took nightly, preview, draft or compiler-internal syntax.
func (l *Lexer) PreviewAt(name string, span tree.Span) {
	l.Report(tree.PreviewSyntax, span, name+" is not part of stable "+l.Language.Title)
}

// Lexemes turns the tokens written so far into lexemes. A string with holes becomes one.
func (l *Lexer) Lexemes() []Lexeme {
	lexemes := make([]Lexeme, 0, len(l.Tokens))
	openStrings := 0
	for _, t := range l.Tokens {
		literal := t.Kind == token.String || t.Kind == token.Char || t.Kind == token.StringStart
		switch {
		case openStrings > 0:
			last := &lexemes[len(lexemes)-1]
			last.End = max(last.End, t.End)
		case t.Start < t.End && (t.Kind < token.Newline || t.Kind > token.Dedent):
			lexeme := Lexeme{Span: t.Span, Literal: literal}
			if t.Kind == token.Ident && t.Soft == 0 {
				lexeme.Name = l.Name(t.Word)
			}
			lexemes = append(lexemes, lexeme)
		}
		if t.Kind == token.StringStart {
			openStrings++
		} else if t.Kind == token.StringEnd && openStrings > 0 {
			openStrings--
		}
	}
	return lexemes
}
