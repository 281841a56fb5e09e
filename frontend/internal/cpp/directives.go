package cpp

import (
	"strings"
	"sync/atomic"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

type verb uint8

const (
	unknownVerb verb = iota
	inertVerb        // changes nothing that a parse can see
	defineVerb
	undefVerb
	includeVerb
	onceVerb
	pushVerb
	popVerb
	ifVerb
	elifVerb
	elseVerb
	endifVerb
)

// directive is one preprocessor line. It holds no position, so that it stays true while the code around it is edited.
type directive struct {
	verb    verb
	word    string // as written: "ifdef", "include_next"
	operand string
	name    tree.Name // the macro that it defines, removes, saves or asks for
	negated bool      // #ifndef
	macro   *macro

	next    int // in a header: the index of the following branch of its conditional, or of the #endif
	verdict atomic.Pointer[verdict]
	target  atomic.Pointer[header]
}

// readDirective fills d from the directive at Pos, and returns the spans of the whole and of its operand.
func (s *scanner) readDirective(d *directive) (whole, operand tree.Span) {
	start := s.Pos
	s.scan()
	s.skipBlanks()
	wordStart := s.Pos
	s.SkipWhile(syntax.WordBytes)
	d.word, s.lineStart = s.Text[wordStart:s.Pos], false
	end := s.Pos
	s.skipBlanks()
	operandStart := s.Pos
	d.verb = verbOf(d.word)
	if d.verb == includeVerb {
		s.skipHeaderName()
	}
	if last := s.skipRestOfLine(); last > operandStart {
		end, d.operand = last, s.Text[operandStart:last]
	}
	d.interpret()
	whole = tree.Span{Start: s.Base + uint32(start), End: s.Base + uint32(end)}
	return whole, tree.Span{Start: whole.End - uint32(len(d.operand)), End: whole.End}
}

// skipHeaderName moves past a name in which backslashes and slashes mean nothing.
func (s *scanner) skipHeaderName() {
	start := s.Pos
	s.SkipLine()
	name, _, closed := headerName(s.Text[start:s.Pos])
	s.Pos = start
	if closed {
		s.Pos += len(name) + len("<>")
	}
}

func headerName(operand string) (name string, angled, ok bool) {
	closer := `"`
	angled = strings.HasPrefix(operand, "<")
	if angled {
		closer = ">"
	} else if !strings.HasPrefix(operand, closer) {
		return "", false, false
	}
	name, _, ok = strings.Cut(operand[1:], closer)
	return name, angled, ok
}

func verbOf(word string) verb {
	switch word {
	case "define":
		return defineVerb
	case "undef":
		return undefVerb
	case "include", "include_next", "import":
		return includeVerb
	case "if", "ifdef", "ifndef":
		return ifVerb
	case "elif", "elifdef", "elifndef":
		return elifVerb
	case "else":
		return elseVerb
	case "endif":
		return endifVerb
	case "", "pragma", "error", "warning", "line", "ident", "sccs", "assert", "unassert", "using", "embed":
		return inertVerb
	}
	if syntax.Digits[word[0]] {
		return inertVerb
	}
	return unknownVerb
}

func (d *directive) interpret() {
	switch {
	case d.word == "pragma":
		d.interpretPragma()
	case d.verb == defineVerb, strings.HasSuffix(d.word, "def"):
		d.name, d.negated = tree.NameOf(leadingName(d.operand)), strings.HasSuffix(d.word, "ndef")
	}
}

func (d *directive) interpretPragma() {
	switch leadingName(d.operand) {
	case "once":
		d.verb = onceVerb
		return
	case "push_macro":
		d.verb = pushVerb
	case "pop_macro":
		d.verb = popVerb
	default:
		return
	}
	_, quoted, _ := strings.Cut(d.operand, `"`)
	d.name = tree.NameOf(leadingName(quoted))
}

func leadingName(text string) string {
	end := 0
	for end < len(text) && (syntax.WordBytes[text[end]] || text[end] == '$' || text[end] >= 0x80) {
		end++
	}
	if end > 0 && syntax.Digits[text[0]] {
		return ""
	}
	return text[:end]
}

// readDirectives lists the directives of a file that can change macros, and links the branches of its conditionals.
func readDirectives(language *syntax.Language, path, text string) []*directive {
	s := scanner{Lexer: &syntax.Lexer{Language: language, Text: text}, lineStart: true}
	var directives, open []*directive
	defines := 0
	for s.skipToDirective() {
		d := new(directive)
		s.readDirective(d)
		if d.verb <= inertVerb || d.verb > ifVerb && len(open) == 0 {
			continue
		}
		d.word, d.operand = strings.Clone(d.word), strings.Clone(d.operand)
		if d.verb == defineVerb && d.name != 0 {
			d.macro = &macro{definition: d.operand, path: path, ordinal: defines}
			defines++
		}
		if d.verb > ifVerb {
			open[len(open)-1].next, open = len(directives), open[:len(open)-1]
		}
		if d.verb >= ifVerb && d.verb != endifVerb {
			open = append(open, d)
		}
		directives = append(directives, d)
	}
	for _, d := range open {
		d.next = len(directives)
	}
	return directives
}

// spell joins tokens with one space wherever they were apart.
func spell(pieces []piece) string {
	var text strings.Builder
	for i, p := range pieces {
		if p.spaced && i > 0 && p.kind != token.None {
			text.WriteByte(' ')
		}
		text.WriteString(p.text)
	}
	return text.String()
}
