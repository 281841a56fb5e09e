package csharp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
)

// Much of C# is told apart by whether a type stands somewhere: "a < b > c", "(a) - b", "a * b".
// The functions here look ahead without building anything. Positions count tokens from the current one.

// notAType marks a "<" or "(" that is known to open no type arguments or tuple type, which keeps lookahead linear.
const notAType = syntax.TokenA

// typeSpan is what looking for a type has found.
type typeSpan struct {
	end     int  // the position after the type; 0 if there is none
	certain bool // it cannot be read as an expression
}

// typePlace tells which suffixes a type may have where it stands.
type typePlace uint8

const (
	anywhere typePlace = iota
	tested             // after "is" or "as", or in a pattern, where "?" and "*" may be operators
	created            // after "new", where brackets may hold sizes
)

func (p *parser) kind(at int) token.Kind { return p.Peek(at).Kind }

// touches reports whether nothing stands between the token at the position and the next.
func (p *parser) touches(at int) bool { return p.Peek(at).End == p.Peek(at+1).Start }

// after returns the kind of the token after the brackets that open at the position.
func (p *parser) after(at int) token.Kind {
	if closer := p.Partner(at); closer != 0 {
		return p.kind(closer + 1)
	}
	return token.None
}

// typeEnd returns the position after the type at the position, or 0.
func (p *parser) typeEnd(at int) int { return p.scanType(at, anywhere, 0).end }

// typeThenName reports whether a type and a name stand at the position, as in a declaration.
func (p *parser) typeThenName(at int) bool {
	end := p.typeEnd(at)
	return end != 0 && p.kind(end) == token.Ident
}

func (p *parser) scanType(at int, place typePlace, depth int) typeSpan {
	var found typeSpan
	switch p.kind(at) {
	case token.Ident:
		found = p.scanName(at, depth)
	case kwType:
		found = typeSpan{at + 1, true}
	case token.LParen:
		found.end = p.scanList(at, depth)
	case kwDelegate:
		found = typeSpan{p.scanFunctionPointer(at, depth), true}
	}
	for found.end != 0 {
		next := p.scanSuffix(found.end, place)
		if next == 0 {
			break
		}
		found = typeSpan{next, true}
	}
	return found
}

func (p *parser) scanName(at, depth int) (found typeSpan) {
	for {
		found = typeSpan{end: at + 1}
		if p.kind(found.end) == token.Less {
			if end := p.scanList(found.end, depth); end != 0 {
				found = typeSpan{end, true}
			}
		}
		if next := p.kind(found.end); next != token.Dot && next != token.ColonColon || p.kind(found.end+1) != token.Ident {
			return found
		}
		at = found.end + 1
	}
}

// scanSuffix returns the position after the "?", "*" or rank at the position, or 0.
func (p *parser) scanSuffix(at int, place typePlace) int {
	switch p.kind(at) {
	case token.Question:
		if p.kind(at-1) != token.Question && (place != tested || p.marksNullable(at)) {
			return at + 1
		}
	case token.Star:
		if place != tested || !exprStart[p.kind(at+1)] || p.scanRank(at+1) != 0 {
			return at + 1
		}
	case token.LBracket:
		return p.scanRank(at)
	}
	return 0
}

// marksNullable tells "x as T? ?? y" and "x as T?[]" from "x is T ? y : z" and "x is T ? [] : z".
func (p *parser) marksNullable(at int) bool {
	if end := p.scanRank(at + 1); end != 0 {
		return p.kind(end) != token.Colon
	}
	return !exprStart[p.kind(at+1)]
}

func (p *parser) scanRank(at int) int {
	if p.kind(at) != token.LBracket {
		return 0
	}
	for at++; p.kind(at) == token.Comma; {
		at++
	}
	if p.kind(at) != token.RBracket {
		return 0
	}
	return at + 1
}

func (p *parser) scanFunctionPointer(at, depth int) int {
	if p.kind(at+1) != token.Star {
		return 0
	}
	at += 2
	if p.kind(at) == token.Ident {
		at++
	}
	if p.kind(at) == token.LBracket && p.Partner(at) != 0 {
		at = p.Partner(at) + 1
	}
	if p.kind(at) != token.Less {
		return 0
	}
	return p.scanList(at, depth)
}

// scanList returns the position after the type arguments or tuple type that open at the position, or 0.
func (p *parser) scanList(open, depth int) int {
	opener := p.Peek(open)
	if opener.Flags&notAType != 0 {
		return 0
	}
	end := 0
	switch {
	case depth > 2*syntax.MaxNesting:
		p.checkDeepComparison(open)
	case opener.Kind == token.Less:
		end = p.scanTypeArguments(open+1, depth+1)
	default:
		end = p.scanTupleElements(open+1, depth+1)
	}
	if end == 0 {
		opener.Flags |= notAType
	}
	return end
}

// checkDeepComparison tells the long chain "a < b < c ..." from type arguments that nest past the limit.
func (p *parser) checkDeepComparison(at int) {
	for ; p.kind(at) == token.Less && p.kind(at+1) != token.EOF; at += 2 {
		p.Peek(at).Flags |= notAType
	}
	if p.kind(at) == token.Greater {
		p.Abandon("type arguments are nested too deeply")
	}
}

func (p *parser) scanTypeArguments(at, depth int) int {
	for ; ; at++ {
		for parameterModifiers[p.kind(at)] != 0 || p.kind(at) == kwReadonly {
			at++
		}
		if next := p.kind(at); next != token.Comma && next != token.Greater {
			at = p.scanType(at, anywhere, depth).end
			if at == 0 {
				return 0
			}
		}
		if p.kind(at) == token.Greater {
			return at + 1
		}
		if p.kind(at) != token.Comma {
			return 0
		}
	}
}

func (p *parser) scanTupleElements(at, depth int) int {
	for count := 1; ; count, at = count+1, at+1 {
		at = p.scanType(at, anywhere, depth).end
		if at == 0 {
			return 0
		}
		if p.kind(at) == token.Ident {
			at++
		}
		if p.kind(at) == token.RParen && count > 1 {
			return at + 1
		}
		if p.kind(at) != token.Comma {
			return 0
		}
	}
}

// atTypeArguments decides whether the "<" after a name in an expression opens type arguments, by what follows the ">".
func (p *parser) atTypeArguments() bool {
	end := p.scanList(0, 0)
	if end == 0 {
		return false
	}
	switch next := p.kind(end); next {
	case token.LParen, token.LBracket, token.Amp, token.Caret:
		return true
	case token.Greater, token.Assign:
		return false
	default:
		return !exprStart[next] || p.atQueryWord(end)
	}
}

// atCast decides whether the "(" here opens a cast. "(a) - b" and "(a)[b]" do not, as "a" may be a value.
func (p *parser) atCast() bool {
	inner := p.scanType(1, anywhere, 0)
	if inner.end == 0 || p.kind(inner.end) != token.RParen {
		return false
	}
	at := inner.end + 1
	switch next := p.Peek(at); next.Kind {
	case token.Ident:
		return !p.atQueryWord(at) && (next.Soft != softWith || p.kind(at+1) != token.LBrace)
	case token.Bang:
		return inner.certain || operandStart[p.kind(at+1)] || p.kind(at+1) == token.Bang
	case token.LBracket:
		return inner.certain || p.kind(at+1) == token.RBracket
	default:
		return operandStart[next.Kind] || inner.certain && exprStart[next.Kind]
	}
}

// atLambda reports whether a lambda starts here, with any attributes, modifiers and return type.
func (p *parser) atLambda() bool {
	if p.kind(1) == token.FatArrow {
		return p.At(token.Ident)
	}
	at := 0
	for p.kind(at) == token.LBracket && p.Partner(at) != 0 {
		at = p.Partner(at) + 1
	}
	for p.atLambdaModifier(at) || p.kind(at) == kwRef || p.kind(at) == kwReadonly {
		at++
	}
	if p.kind(at) == token.Ident && p.kind(at+1) == token.FatArrow && !p.At(kwRef) || p.atLambdaParams(at) {
		return true
	}
	end := p.typeEnd(at)
	// "c ? (x) => y : z" has no return type "c?".
	return end != 0 && p.atLambdaParams(end) && (p.kind(end-1) != token.Question || !p.colonAhead(end))
}

func (p *parser) atLambdaModifier(at int) bool {
	return p.kind(at) == kwStatic || p.Peek(at).Soft == softAsync && p.kind(at+1) != token.FatArrow
}

func (p *parser) atLambdaParams(at int) bool {
	return p.kind(at) == token.LParen && p.after(at) == token.FatArrow
}

// colonAhead reports whether a ":" comes before the end of the expression that holds the position.
// An expression that runs on and on is taken to have one.
func (p *parser) colonAhead(at int) bool {
	const patience = 100
	for range patience {
		switch next := p.kind(at); {
		case next == token.Colon:
			return true
		case next.Opens() && p.Partner(at) != 0:
			at = p.Partner(at)
		case next.Closes(), next == token.Semicolon, next == token.EOF, next == token.Comma && p.kind(at+2) != token.Greater:
			return false
		}
		at++
	}
	return true
}

// atConditionalIndex tells "a?[i]" from "a ? [i] : b". Where both parse, as in "c ? a?[i] : b", spacing decides.
func (p *parser) atConditionalIndex() bool {
	if p.kind(1) != token.LBracket || p.kind(2) == token.RBracket {
		return false
	}
	if p.touches(0) {
		return p.beforeColon || p.after(1) != token.Colon
	}
	return !p.colonAhead(1)
}

// atQueryWord reports whether a word that has a meaning in the query being parsed stands at the position.
func (p *parser) atQueryWord(at int) bool { return p.inQuery && p.Peek(at).Soft >= softFrom }
