package python

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Atom = Name | Number | Strings | "None" | "True" | "False" | "..." | Group | List | DictOrSet | "`" Exprs "`" .
func (p *parser) atom() {
	switch p.Tok.Kind {
	case token.Ident:
		p.name()
	case token.Number:
		p.Leaf(tree.Literal)
	case token.String, token.StringStart:
		p.strings()
	case kwNone, kwBool:
		p.Leaf(tree.Keyword)
	case token.Ellipsis:
		if before := p.Peek(-1).Kind; before != token.LBracket && before != token.Comma {
			p.Needs(ellipsisLiteral)
		}
		p.Leaf(tree.Keyword).Operator(token.Ellipsis)
	case token.LParen, token.LBracket, token.LBrace, token.Backtick:
		p.enclosure()
	default:
		p.Missing("an expression")
	}
}

func (p *parser) enclosure() {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	start := p.Mark()
	switch {
	case p.Eat(token.LParen):
		p.group(start)
	case p.Eat(token.LBracket):
		p.display(start, tree.List, token.LBracket, p.element)
	case p.Eat(token.LBrace):
		p.dictOrSet(start)
	default:
		p.Needs(backquotes)
		p.Expect(token.Backtick)
		for p.expr(); p.Eat(token.Comma); {
			p.expr()
		}
		p.Expect(token.Backtick)
		p.Finish(start, tree.Interpolation)
	}
}

// Group = "(" [ Yield | NamedExpr | Element "," [ Elements ] | NamedExpr Comprehension ] ")" .
func (p *parser) group(start syntax.Mark) {
	if p.At(kwYield) {
		p.yield()
		p.Expect(token.RParen)
		p.Finish(start, tree.Paren)
		return
	}
	count := p.display(start, tree.Tuple, token.LParen, p.element)
	if group := p.Last(); group.Kind == tree.Tuple && count == 1 && p.Peek(-2).Kind != token.Comma {
		group.Kind = tree.Paren
		if inner := p.Nodes[len(p.Nodes)-2]; inner.Kind == tree.Spread {
			p.ErrorAt(inner.Span, "a starred expression cannot stand alone")
		}
	}
}

// Element = "*" BitOr | NamedExpr .
func (p *parser) element() {
	if p.At(token.Star) {
		p.starExpr()
	} else {
		p.namedExpr()
	}
}

// Display = [ Item Comprehension | Item { "," Item } [ "," ] ] Closer . It returns the number of items.
func (p *parser) display(start syntax.Mark, kind tree.Kind, opener token.Kind, item func()) int {
	first := true
	count := p.List(opener+1, func() {
		if (p.At(token.Star) || p.At(token.StarStar)) && !p.targetsSurround(opener) {
			p.Needs(generalUnpacking)
		}
		item()
		if first && p.atComprehension() {
			p.clauses()
			kind = tree.Comprehension
			if p.At(token.Comma) {
				p.Expect(opener + 1)
			}
		}
		first = false
	})
	if built := p.Finish(start, kind); kind == tree.Comprehension {
		built.Operator(opener)
	}
	return count
}

// targetsSurround reports whether the display around the current token may yet turn out to be a target,
// in which a star is older than elsewhere.
func (p *parser) targetsSurround(opener token.Kind) bool {
	if p.Version == 0 || p.Version >= py35 || opener == token.LBrace {
		return false
	}
	for ahead := 1; !statementEnd[p.Peek(ahead).Kind]; ahead++ {
		if kind := p.Peek(ahead).Kind; kind == token.Assign || kind == kwIn {
			return true
		}
	}
	return false
}

// DictOrSet = "{" Display of ( Expr ":" Expr | "**" BitOr ) or of Element "}" .
func (p *parser) dictOrSet(start syntax.Mark) {
	entries, dict := 0, false
	p.display(start, tree.Initializer, token.LBrace, func() {
		isPair := p.dictEntryOrElement()
		entries++
		if entries == 1 {
			dict = isPair
		} else if dict != isPair {
			p.ErrorAt(p.Last().Span, "dict entries and set elements cannot be mixed")
		}
	})
}

func (p *parser) dictEntryOrElement() (isEntry bool) {
	start := p.Mark()
	if p.Eat(token.StarStar) {
		p.binary(bitOrLevel)
		p.Finish(start, tree.Spread).Operator(token.StarStar)
		return true
	}
	p.element()
	if p.Last().Kind == tree.Spread || !p.Eat(token.Colon) {
		return false
	}
	p.expr()
	p.Finish(start, tree.Pair)
	return true
}

func (p *parser) atComprehension() bool { return p.At(kwFor) || p.atAsync(kwFor) }

func (p *parser) comprehension(start syntax.Mark, opener token.Kind) {
	p.clauses()
	p.Finish(start, tree.Comprehension).Operator(opener)
}

// Comprehension = Clause { Clause } .
func (p *parser) clauses() {
	if element := p.Last(); element.Kind == tree.Spread || element.Kind == tree.Labeled {
		p.ErrorAt(element.Span, "this cannot be the element of a comprehension")
	}
	for p.atComprehension() {
		p.clause()
	}
}

// Operand = Or | "lambda" Params ":" Operand , whose body leaves an "if" to the clause.
func (p *parser) clauseOperand(bareLambda feature) {
	if !p.At(kwLambda) {
		p.binary(orLevel)
		return
	}
	p.Needs(bareLambda)
	p.lambda(func() { p.clauseOperand(bareLambda) })
}

// Clause = [ "async" ] "for" Targets "in" Operand { "if" Operand } .
func (p *parser) clause() {
	start := p.Mark()
	if p.AtSoft(softAsync) {
		p.Needs(asyncComprehension)
	}
	async := p.maybeAsync()
	p.Expect(kwFor)
	p.targets()
	p.bind(temporaryBinding)
	p.Expect(kwIn)
	source := p.Mark()
	p.clauseOperand(lambdaLoop)
	if p.At(token.Comma) && p.bareTupleEndsList() {
		p.Needs(bareTupleLoop)
		p.tupleTail(source, func() { p.clauseOperand(lambdaLoop) })
	}
	p.As(role.Value)
	for p.Eat(kwIf) {
		p.clauseOperand(lambdaFilter)
		p.As(role.Condition)
	}
	p.Finish(start, tree.ForEach).Word(async)
}

// bareTupleEndsList tells Python 2's "[x for x in a, b]" from a generator among arguments.
func (p *parser) bareTupleEndsList() bool {
	ahead := 0
	for ; !p.Peek(ahead).Kind.Closes() && !statementEnd[p.Peek(ahead).Kind]; ahead++ {
		ahead = max(ahead, p.Partner(ahead))
	}
	return p.Peek(ahead).Kind == token.RBracket
}

// Strings = ( String | FormatString ) { String | FormatString } .
func (p *parser) strings() {
	if next := p.Peek(1).Kind; p.At(token.String) && next != token.String && next != token.StringStart {
		if !p.quoting || !p.maybeQuotedType() {
			p.plainString()
		}
		return
	}
	start := p.Mark()
	for sort := p.stringSort(); p.At(token.String) || p.At(token.StringStart); {
		if p.stringSort() != sort && p.Version != py27 {
			p.Error("bytes, templates and plain strings cannot be joined")
		}
		if p.At(token.String) {
			p.plainString()
		} else {
			p.formatString()
		}
	}
	p.Finish(start, tree.Interpolation)
}

// stringSort returns 'b' for bytes, 't' for a template, and 0 for any other string.
func (p *parser) stringSort() byte {
	text := p.Source(p.Tok.Span)
	for _, letter := range []byte(text[:strings.IndexAny(text, "'\"")]) {
		if letter|0x20 == 'b' || letter|0x20 == 't' {
			return letter | 0x20
		}
	}
	return 0
}

// FormatString = StringStart { Field } StringEnd .
func (p *parser) formatString() {
	p.Expect(token.StringStart)
	p.fields()
	p.SkipTo(p.Language.Anchors, "the end of the string")
	p.Eat(token.StringEnd)
}

// Field = "{" Value [ "=" ] [ "!" Name ] [ ":" { Field } ] "}" .
func (p *parser) fields() {
	for p.Eat(token.LBrace) && p.Enter() {
		p.value()
		if p.At(token.Assign) {
			p.Needs(selfDocumenting)
			p.Next()
		}
		if p.Eat(token.Bang) {
			if conversion := p.TokenText(p.Tok); conversion != "r" && conversion != "s" && conversion != "a" {
				p.Expected("'r', 's' or 'a'")
			}
			p.Eat(token.Ident)
		}
		if p.Eat(token.Colon) {
			p.fields()
		}
		p.Expect(token.RBrace)
		p.Leave()
	}
}
