package python

import (
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
)

var (
	docTestLine = regexp.MustCompile(`(?m)(?:^|["'])[ \t]*(?:>>>|\.\.\.) (.*)`)
	// A field of str.format reads attributes, and so does one of most template languages.
	formatField = regexp.MustCompile(`\{[{%]?[ \w]*(?:\[\w+\])*((?:\.\w+|\[\w+\])+(?:[^{}\n]*\{[\w.]*\})?)[^{}\n]*\}`)
	// A program for another interpreter, or for exec, mostly starts with an import.
	program = regexp.MustCompile(`^\s*(?:from [\w.]+ )?import [\w., ]+(?:;|\r?\n|\\n)`)
)

// plainString takes a string with no fields, and notes what in it may name code.
func (p *parser) plainString() {
	p.embedDocTests()
	literal := p.Source(p.Tok.Span)
	text := pytree.Unquoted(literal)
	if strings.IndexByte(literal, '{') >= 0 {
		p.embedMatches(formatField)
	} else if last := endOfPath(text); last != "" {
		p.Intern(pytree.EndsPath(last))
	}
	if pytree.IsURLPath(text) {
		p.Intern(pytree.HasURLPath)
	}
	isSplit := p.Peek(1).Kind == token.Dot && p.TokenText(*p.Peek(2)) == "split"
	if isSplit || strings.Contains(literal, " ") && (pytree.MayBeCode(literal) || pytree.MayBeType(text)) {
		p.noteWords(literal)
	}
	if strings.Contains(text, "import ") && program.MatchString(text) {
		p.Embed(p.Tok.Span)
	}
	p.noteLookup(strings.TrimPrefix(text, "-"))
	p.Leaf(tree.Literal)
}

func (p *parser) noteWords(text string) {
	for _, word := range tree.Words(text) {
		p.Intern(word)
	}
}

// noteLookup notes the parts of a word such as author__name, by which Django and others follow fields.
func (p *parser) noteLookup(word string) {
	if strings.Index(word, "__") > 0 && !strings.ContainsAny(word, " .\n") {
		for part := range strings.SplitSeq(word, "__") {
			p.Intern(part)
		}
	}
}

// endOfPath returns the last name of a dotted path, or "" for any other text.
func endOfPath(text string) string {
	dot := -1
	for i := range len(text) {
		if text[i] == '.' {
			dot = i
		} else if !tree.IsInWord(text, i) {
			return ""
		}
	}
	if dot < 0 {
		return ""
	}
	return text[dot+1:]
}

func (p *parser) embedDocTests() {
	if strings.Contains(p.Source(p.Tok.Span), ">>> ") {
		p.embedMatches(docTestLine)
	}
}

// embedMatches takes the first group of each match in the current token for code.
func (p *parser) embedMatches(pattern *regexp.Regexp) {
	for _, match := range pattern.FindAllStringSubmatchIndex(p.Source(p.Tok.Span), -1) {
		p.Embed(tree.Span{Start: p.Tok.Start + uint32(match[2]), End: p.Tok.Start + uint32(match[3])})
	}
}

// noteArgument notes what the argument just parsed means to a function that reflects or runs code.
func (p *parser) noteArgument(callee string, position int) {
	argument := p.Last()
	isLiteral := argument.Kind == tree.Literal && argument.Op == token.String
	switch callee {
	case "getattr", "setattr", "object", "spy":
		if position == 1 && !isLiteral {
			p.Intern(pytree.Reflects)
			if argument.Kind != tree.Ident && argument.Kind != tree.Member || p.built[syntax.Word(argument.Value)] {
				p.Intern(pytree.BuildsNames)
			}
		} else if position == 1 && callee == "setattr" {
			p.Intern(pytree.Stores(pytree.Unquoted(p.Source(argument.Span))))
		}
	case "vars", "dir", "getmembers", "getmembers_static", "__getattribute__", "attrgetter", "methodcaller":
		p.Intern(pytree.Reflects)
	case "relationship", "Relationship", "backref":
		// SQLAlchemy evaluates these strings, though one may look like prose.
		p.noteWords(p.Source(argument.Span))
	case "eval", "exec", "compile_command", "timeit", "Timer", "runctx":
		if isLiteral || argument.Kind == tree.Interpolation || strings.Contains(p.Source(argument.Span), "dedent(") {
			p.Embed(argument.Span)
		}
	}
}

// noteAssignment remembers the variable to which the value just parsed is assigned, if that may be a string.
func (p *parser) noteAssignment() {
	value := p.Last()
	target := p.Nodes[len(p.Nodes)-1-int(value.Size)]
	switch value.Kind {
	case tree.Call:
		if !strings.Contains(p.Source(value.Span), ".format(") {
			return
		}
	case tree.Interpolation, tree.Binary, tree.Paren, tree.Literal:
	default:
		return
	}
	if target.Kind == tree.Ident {
		p.built[syntax.Word(target.Value)] = true
	}
}
