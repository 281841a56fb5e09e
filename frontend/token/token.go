// Package token names the tokens that the five languages share. It is engine,
// not library: nothing here is promised to other modules.
package token

// Kind is a class of token. A frontend numbers its reserved words and private
// tokens from FirstKeyword; those numbers mean nothing outside it.
type Kind uint8

// The shared kinds.
const (
	None Kind = iota
	EOF
	Invalid // text that the lexer has already reported
	Ident
	Number
	String
	Char
	Newline
	Indent
	Dedent
	StringStart // the opening quote of a string with holes
	StringEnd

	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Comma
	Semicolon
	Colon
	ColonColon
	ColonAssign
	Dot
	DotDot
	DotDotAssign
	Ellipsis
	DotStar
	Arrow
	ArrowStar
	FatArrow
	Question
	QuestionQuestion
	QuestionDot
	At
	Hash
	HashHash
	Dollar
	Backtick
	Tilde
	Bang
	Plus
	PlusPlus
	Minus
	MinusMinus
	Star
	StarStar
	Slash
	SlashSlash
	Percent
	Caret
	Amp
	AmpAmp
	Pipe
	PipePipe
	Shl
	Shr
	UnsignedShr
	Equal
	NotEqual
	LessGreater
	Less
	LessEqual
	Greater
	GreaterEqual
	Spaceship

	Assign
	PlusAssign
	MinusAssign
	StarAssign
	StarStarAssign
	SlashAssign
	SlashSlashAssign
	PercentAssign
	CaretAssign
	AmpAssign
	PipeAssign
	ShlAssign
	ShrAssign
	UnsignedShrAssign
	AtAssign
	QuestionQuestionAssign

	FirstKeyword
)

var spellings = [FirstKeyword]string{
	EOF: "the end of the file", Invalid: "invalid text", Ident: "a name", Number: "a number",
	String: "a string", Char: "a character", Newline: "the end of the line", Indent: "an indented block",
	Dedent: "the end of the block", StringStart: "a string", StringEnd: "the end of the string",

	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{", RBrace: "}",
	Comma: ",", Semicolon: ";", Colon: ":", ColonColon: "::", ColonAssign: ":=",
	Dot: ".", DotDot: "..", DotDotAssign: "..=", Ellipsis: "...", DotStar: ".*",
	Arrow: "->", ArrowStar: "->*", FatArrow: "=>", Question: "?", QuestionQuestion: "??", QuestionDot: "?.",
	At: "@", Hash: "#", HashHash: "##", Dollar: "$", Backtick: "`", Tilde: "~", Bang: "!",
	Plus: "+", PlusPlus: "++", Minus: "-", MinusMinus: "--", Star: "*", StarStar: "**",
	Slash: "/", SlashSlash: "//", Percent: "%", Caret: "^", Amp: "&", AmpAmp: "&&", Pipe: "|", PipePipe: "||",
	Shl: "<<", Shr: ">>", UnsignedShr: ">>>", Equal: "==", NotEqual: "!=", LessGreater: "<>",
	Less: "<", LessEqual: "<=", Greater: ">", GreaterEqual: ">=", Spaceship: "<=>",

	Assign: "=", PlusAssign: "+=", MinusAssign: "-=", StarAssign: "*=", StarStarAssign: "**=",
	SlashAssign: "/=", SlashSlashAssign: "//=", PercentAssign: "%=", CaretAssign: "^=", AmpAssign: "&=",
	PipeAssign: "|=", ShlAssign: "<<=", ShrAssign: ">>=", UnsignedShrAssign: ">>>=", AtAssign: "@=",
	QuestionQuestionAssign: "??=",
}

// String gives a punctuator's spelling, or describes another shared kind.
func (k Kind) String() string {
	if k >= FirstKeyword {
		return "a keyword"
	}
	return spellings[k]
}

// IsPunctuator reports whether String is the token's own spelling.
func (k Kind) IsPunctuator() bool { return k >= LParen && k < FirstKeyword }

// IsAssignment reports whether k is "=" or a compound form of it.
func (k Kind) IsAssignment() bool { return k >= Assign && k < FirstKeyword }

// Opens reports whether k is an opening bracket. Its partner is k+1.
func (k Kind) Opens() bool { return k == LParen || k == LBracket || k == LBrace }

// Closes reports whether k is a closing bracket.
func (k Kind) Closes() bool { return k == RParen || k == RBracket || k == RBrace }

// Punctuator returns the kind that is spelled text, or None.
func Punctuator(text string) Kind {
	for k := LParen; k < FirstKeyword; k++ {
		if spellings[k] == text {
			return k
		}
	}
	return None
}

// Set is a set of kinds.
type Set [256]bool

// SetOf returns the set that holds kinds.
func SetOf(kinds ...Kind) *Set { return new(Set).With(kinds...) }

// With returns a copy of s that also holds kinds.
func (s *Set) With(kinds ...Kind) *Set {
	wider := *s
	for _, k := range kinds {
		wider[k] = true
	}
	return &wider
}
