package rust

import (
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

var (
	rangeOperators = token.SetOf(token.DotDot, token.DotDotAssign, token.Ellipsis)
	patternTail    = rangeOperators.With(token.ColonColon, token.LParen, token.LBrace, token.Bang, token.At)
	rangeEndStart  = pathStart.With(token.Number, token.Char, token.Minus, kwConst)
)

// Pattern = [ "|" ] SinglePattern { "|" SinglePattern } .
func (p *parser) pattern() {
	p.Eat(token.Pipe)
	start := p.Mark()
	p.singlePattern()
	if !p.At(token.Pipe) {
		return
	}
	repeating := p.repeating
	for p.repeating = true; p.Eat(token.Pipe); {
		p.singlePattern()
	}
	p.repeating = repeating
	p.Finish(start, tree.Pattern).Operator(token.Pipe)
}

// SinglePattern = "_" | Binding | "&" [ "mut" ] SinglePattern | Tuple | Slice | Range | PathPattern | Literal .
func (p *parser) singlePattern() {
	start := p.Mark()
	switch p.Tok.Kind {
	case kwWildcard:
		p.Leaf(tree.Keyword)
	case token.Bang:
		p.unstable("the never pattern")
		p.keyword()
	case kwRef, kwMut:
		p.binding()
	case token.Amp, token.AmpAmp, kwBox:
		p.nested(p.dereferencingPattern)
	case token.LParen:
		p.parenthesized(p.pattern)
	case token.LBracket:
		p.list(token.LBracket, p.pattern)
		p.Finish(start, tree.List)
	case token.DotDot, token.DotDotAssign:
		if p.At(token.DotDot) && !rangeEndStart[p.next()] {
			p.Leaf(tree.Spread)
		} else {
			p.rangePattern(start)
		}
	default:
		if p.atBinding() {
			p.binding()
		} else {
			p.valuePattern()
		}
	}
}

func (p *parser) dereferencingPattern() {
	start := p.Mark()
	if !p.eatUnstable(p.At(kwBox), "a box pattern") {
		p.EatPrefix(token.Amp)
		p.mutability()
	}
	p.singlePattern()
	p.Finish(start, tree.Unary).Operator(token.Amp)
}

// atBinding goes by the convention that constants and variants start with a capital, and variables do not.
func (p *parser) atBinding() bool {
	if !p.At(token.Ident) || patternTail[p.next()] {
		return p.At(token.Ident) && p.next() == token.At
	}
	first, _ := utf8.DecodeRuneInString(p.Spelling(p.Tok.Word))
	return !unicode.IsUpper(first)
}

// Binding = [ "ref" ] [ "mut" ] Name [ "@" SinglePattern ] .
func (p *parser) binding() {
	start := p.Mark()
	var modifiers mod.Set
	p.eatUnstable(p.At(kwMut) && p.next() == kwRef, "mut ref")
	if p.Eat(kwRef) {
		modifiers |= mod.Ref
	}
	if p.mutability() != 0 {
		modifiers |= mod.Mutable
	}
	if name := p.name(); p.repeating {
		name.Flag(tree.Written)
	} else {
		name.As(role.Name)
	}
	p.Finish(start, tree.Local).With(modifiers)
	if p.Eat(token.At) {
		p.nested(p.singlePattern)
		p.Finish(start, tree.Pattern).Operator(token.At)
	}
}

// PathPattern = Path [ "(" Patterns ")" | "{" FieldPatterns "}" | "!" TokenTree ] .
func (p *parser) valuePattern() {
	start, named := p.Mark(), p.AtAny(pathStart)
	p.rangeEnd()
	switch {
	case p.AtAny(rangeOperators):
		p.rangePattern(start)
	case !named:
	case p.At(token.LParen):
		p.As(role.Callee)
		p.list(token.LParen, func() {
			p.pattern()
			p.As(role.Argument)
		})
		p.Finish(start, tree.Call)
	case p.At(token.LBrace):
		p.As(role.Type)
		p.list(token.LBrace, func() { p.element(p.fieldPattern) })
		p.Finish(start, tree.New)
	case p.At(token.Bang):
		p.macroCall(start, p.pattern)
	}
}

// Range = [ RangeEnd ] ( ".." [ RangeEnd ] | ( "..=" | "..." ) RangeEnd ) .
func (p *parser) rangePattern(start syntax.Mark) {
	operator := p.Tok.Kind
	if operator == token.Ellipsis {
		p.needs(ellipsisRange)
	}
	p.Next()
	if operator != token.DotDot || p.AtAny(rangeEndStart) {
		p.rangeEnd()
	}
	p.Finish(start, tree.Range).Operator(operator)
}

// RangeEnd = [ "-" ] Literal | Path .
func (p *parser) rangeEnd() {
	switch {
	case p.atBuiltin():
		p.builtin()
	case p.AtAny(pathStart):
		p.path(inExpr)
	case p.eatUnstable(p.At(kwConst), "a const block as a pattern"):
		p.block()
	case p.Eat(token.Minus), p.AtAny(literals):
		p.literal()
	default:
		p.Missing("a pattern")
	}
}

// FieldPattern = ( Name | Number ) ":" Pattern | Binding | ".." .
func (p *parser) fieldPattern() {
	start := p.Mark()
	switch {
	case p.At(token.DotDot):
		p.Leaf(tree.Spread).As(role.Argument)
		return
	case p.next() == token.Colon:
		p.fieldName().As(role.Label)
		p.Next()
		p.pattern()
	default:
		p.eatUnstable(p.At(kwBox), "a box pattern")
		ahead := 0
		for p.Peek(ahead).Kind == kwRef || p.Peek(ahead).Kind == kwMut {
			ahead++
		}
		p.shorthandLabel(p.Peek(ahead))
		p.binding()
	}
	p.As(role.Value)
	p.Finish(start, tree.Labeled).As(role.Argument)
}

// shorthandLabel builds the field's side of a name that stands for both a field and a variable.
func (p *parser) shorthandLabel(name *syntax.Token) syntax.Built {
	if name.Kind != token.Ident {
		return p.Missing("a field")
	}
	return p.Named(p.Spelling(name.Word), name.Span).As(role.Label).Flag(tree.Flags(name.Flags & syntax.Synthetic))
}

func (p *parser) fieldName() syntax.Built {
	if p.At(token.Number) {
		return p.Leaf(tree.Literal)
	}
	return p.name()
}
