package cpp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
)

// The functions here take and return distances from the current token, and build nothing.

var (
	builtinTypes = token.SetOf(kwBuiltin, kwCharacter, kwSigned, kwUnsigned, kwShort, kwLong, kwAuto)
	classKeys    = token.SetOf(kwClass, kwStruct, kwUnion, kwEnum)
	qualifiers   = token.SetOf(kwConst, kwVolatile, kwIgnored, kwAtomic)
	pointerOps   = token.SetOf(token.Star, token.Amp, token.AmpAmp)
	nameStart    = token.SetOf(token.Ident, token.ColonColon, kwDecltype)
	typeWords    = union(builtinTypes, classKeys).With(kwTypename, kwDecltype, kwTypeof)
	storageWords = token.SetOf(kwStatic, kwExtern, kwInline, kwVirtual, kwExplicit, kwFriend, kwTypedef, kwMutable,
		kwConstexpr, kwConsteval, kwRegister, kwThreadLocal)
	specifierWords = union(storageWords, qualifiers).With(kwAttribute, kwAlignas)
	operandStart   = token.SetOf(token.Ident, token.Number, token.String, token.Char, token.Bang, token.Tilde,
		kwValue, kwThis, kwSizeof, kwAlignof, kwNew, kwCast, kwTypeid, kwNoexcept, kwExtension, kwGeneric)
)

func union(a, b *token.Set) *token.Set {
	both := *a
	for kind, member := range b {
		both[kind] = both[kind] || member
	}
	return &both
}

// angleOpener is a "<" whose ">" is being looked for.
type angleOpener struct {
	at      int
	logical bool // "&&", "||" or "?" follows it outside any bracket
}

// A "<" has no word, so it keeps the result of the search for its ">" there: each token is passed over once.
const (
	searched   syntax.Word = 1 << 31
	hasLogical syntax.Word = 1 << 30
)

// angleEnd returns the position past the ">" that may close the "<" at ahead, or 0.
func (p *parser) angleEnd(ahead int) int {
	opener := p.Peek(ahead)
	if opener.Word&searched == 0 {
		p.matchAngles(ahead)
	}
	if distance := int(opener.Word &^ (searched | hasLogical)); distance > 0 {
		return ahead + distance + 1
	}
	return 0
}

var angleStops = token.SetOf(token.Semicolon, token.RParen, token.RBracket, token.RBrace, token.EOF, token.PlusAssign,
	token.MinusAssign, kwReturn)

func (p *parser) matchAngles(from int) {
	open := append(p.openers[:0], angleOpener{at: from})
	p.Peek(from).Word = searched
	for at := from + 1; len(open) > 0 && !angleStops[p.kind(at)]; at++ {
		switch kind, top := p.kind(at), &open[len(open)-1]; {
		case kind == token.Less && p.mayOpenAngles(at):
			open, p.Peek(at).Word = append(open, angleOpener{at: at}), searched
		case kind == token.Greater:
			p.Peek(top.at).Word |= syntax.Word(at - top.at)
			if top.logical {
				p.Peek(top.at).Word |= hasLogical
			}
			open = open[:len(open)-1]
		case kind == token.PipePipe, kind == token.Question, kind == token.AmpAmp && !typeEnders[p.kind(at+1)]:
			top.logical = true
		case kind == kwOperator:
			at = p.afterOperatorName(at) - 1
		case kind.Opens():
			at = p.after(at) - 1
		}
	}
	p.openers = open
}

func (p *parser) mayOpenAngles(at int) bool {
	switch p.kind(at - 1) {
	case token.Ident:
		return p.means(at-1, isTemplate) && p.text(at-1) != "value" || !p.isValueParam(at-1)
	case kwCast, kwTemplate:
		return true
	}
	return false
}

// isValueParam reports whether the name at ahead is a template's value parameter, or the "::value" of a trait.
func (p *parser) isValueParam(ahead int) bool {
	if p.kind(ahead-1) == token.ColonColon {
		return p.text(ahead) == "value" && (p.kind(ahead-2) != token.Ident || !p.means(ahead-2, isNamespace))
	}
	return p.means(ahead, isValueParam) && p.kind(ahead-1) != kwTemplate
}

// afterOperatorName passes over "operator" and its symbol, but not over the type of a conversion.
func (p *parser) afterOperatorName(ahead int) int {
	switch next := p.kind(ahead + 1); {
	case next == token.LParen || next == token.LBracket || p.Peek(ahead+1).Flags&joined != 0:
		return ahead + 3
	case (next == kwNew || next == kwDelete) && p.kind(ahead+2) == token.LBracket:
		return ahead + 4
	case next == token.String && !p.kind(ahead+2).IsPunctuator():
		return ahead + 3
	case next == kwNew, next == kwDelete, next == kwCoAwait, next == token.String,
		next.IsPunctuator() && next != token.ColonColon:
		return ahead + 2
	}
	return ahead + 1
}

// afterComponent passes over one name and its template arguments. It returns ahead if none stands there.
func (p *parser) afterComponent(ahead int) int {
	at := ahead
	if p.kind(at) == kwTemplate {
		at++
	}
	switch {
	case p.kind(at) == kwDecltype && p.kind(at+1) == token.LParen:
		return p.after(at + 1)
	case p.kind(at) != token.Ident:
		return ahead
	case p.kind(at+1) == token.Less && p.mayOpenAngles(at+1):
		return max(at+1, p.angleEnd(at+1))
	case p.kind(at+1) == token.Ellipsis && p.kind(at+2) == token.LBracket && p.kind(at+3) != token.LBracket:
		return p.after(at + 2)
	}
	return at + 1
}

// afterName passes over a qualified name. It stops before the "::" of "A::*", "A::~A" and "A::operator".
func (p *parser) afterName(ahead int) int {
	at := ahead
	if p.kind(at) != token.ColonColon {
		at = p.afterComponent(at)
	}
	for p.kind(at) == token.ColonColon {
		next := p.afterComponent(at + 1)
		if next == at+1 {
			break
		}
		at = next
	}
	return at
}

func (p *parser) atAttributeList(ahead int) bool {
	return p.kind(ahead) == token.LBracket && p.kind(ahead+1) == token.LBracket
}

func (p *parser) afterAttributes(ahead int) int {
	for {
		switch kind := p.kind(ahead); {
		case kind == kwAttribute || kind == kwAlignas:
			ahead = p.afterParens(ahead + 1)
		case kind == token.LBracket && p.atAttributeList(ahead):
			ahead = p.after(ahead)
		default:
			return ahead
		}
	}
}

// afterSpecifiers passes over the specifiers that are no type.
func (p *parser) afterSpecifiers(ahead int) int {
	for ahead = p.afterAttributes(ahead); specifierWords[p.kind(ahead)]; ahead = p.afterAttributes(ahead) {
		ahead++
		if p.kind(ahead-1) == kwExplicit {
			ahead = p.afterParens(ahead)
		}
	}
	return ahead
}

func (p *parser) afterPointers(ahead int) int {
	for pointerOps[p.kind(ahead)] || qualifiers[p.kind(ahead)] ||
		p.rank(ahead) == annotation && p.kind(ahead+1) != token.Comma {
		ahead++
	}
	return ahead
}

func (p *parser) atMemberPointer(ahead int) bool {
	end := p.afterName(ahead)
	return end > ahead && p.kind(end) == token.ColonColon && p.kind(end+1) == token.Star
}

// atPointerGroup reports whether "(" at ahead starts a declarator such as "(*f)" or "(CALL C::*)".
func (p *parser) atPointerGroup(ahead int) bool {
	if p.kind(ahead) != token.LParen {
		return false
	}
	at := p.afterSpecifiers(ahead + 1)
	if p.rank(at) > plainName && (p.kind(at+1) == token.Star || p.atMemberPointer(at+1)) {
		if next := p.kind(p.after(ahead)); next == token.LParen {
			return true
		}
	}
	return pointerOps[p.kind(at)] || p.kind(at) == token.Caret || p.atMemberPointer(at)
}

// likelihood answers whether some tokens are a type or a declaration.
type likelihood uint8

const (
	impossible likelihood = iota
	possible
	certain
)

var typeEnders = token.SetOf(token.RParen, token.Comma, token.Greater, token.Ellipsis, token.Assign, token.EOF,
	token.Colon)

// typeAt tells whether a type or parameter that fills its place in a list starts at ahead.
func (p *parser) typeAt(ahead int) likelihood {
	kind := p.kind(ahead)
	switch {
	case qualifiers[kind], classKeys[kind], kind == kwAttribute, kind == kwRegister, kind == kwTypeof,
		p.atAttributeList(ahead):
		return certain
	case builtinTypes[kind]:
		return p.typeAfterSpecifier(ahead+1, certain)
	case kind == kwTypename:
		return p.typeAfterSpecifier(p.afterName(ahead+1), certain)
	case !nameStart[kind]:
		return impossible
	}
	end := p.afterName(ahead)
	switch {
	case end == ahead:
		return impossible
	case p.rank(ahead) == annotation && !typeEnders[p.kind(end)], typeWords[p.kind(end)]:
		return certain
	case kind == kwDecltype && p.kind(end-1) == token.RParen, p.seemsType(end - 1):
		return p.typeAfterSpecifier(end, certain)
	}
	return p.typeAfterSpecifier(end, possible)
}

// typeAfterSpecifier goes on after a specifier that, alone, is a type with the given likelihood.
func (p *parser) typeAfterSpecifier(ahead int, alone likelihood) likelihood {
	end := p.afterPointers(ahead)
	switch kind := p.kind(end); {
	case typeEnders[kind] && end == ahead:
		return alone
	case kind == token.Ellipsis && end == ahead+1 && p.kind(ahead) == token.AmpAmp && p.kind(end+1) == token.AmpAmp:
		return impossible
	case kind == token.Ellipsis && end == ahead+1 && p.kind(end+1) == token.RParen:
		return possible
	case typeEnders[kind], qualifiers[p.kind(ahead)], builtinTypes[kind] && end == ahead, kind == kwAttribute:
		return certain
	case kind == token.Ident && end == ahead:
		if p.rank(ahead-1) >= capitalName && alone != certain && p.kind(p.afterName(end)) != token.RParen {
			return possible
		}
		return certain
	case kind == token.Ident && alone == certain:
		return certain
	case kind == token.LParen:
		return p.typeBeforeParens(end, alone)
	case kind == token.LBracket && (p.kind(end+1) == token.RBracket || alone == certain || end > ahead):
		return max(alone, p.emptyBrackets(end))
	}
	return impossible
}

func (p *parser) emptyBrackets(ahead int) likelihood {
	if p.kind(ahead+1) == token.RBracket && p.kind(ahead+2) != token.LParen && p.kind(ahead+2) != token.LBrace {
		return certain
	}
	return impossible
}

// typeBeforeParens tells "T(*)(int)" and "T(int)" from "T(*p)" and "T(1)".
func (p *parser) typeBeforeParens(open int, alone likelihood) likelihood {
	next := p.kind(p.after(open))
	if p.atPointerGroup(open) {
		abstract := p.kind(p.after(open)-2) != token.Ident && pointerOps[p.kind(p.after(open)-2)]
		if abstract || p.kind(open+1) == token.Ident && next == token.LParen ||
			alone == certain && (next == token.LParen || next == token.LBracket) {
			return certain
		}
		return impossible
	}
	first := p.kind(open + 1)
	if first == token.RParen && p.kind(open-1) == token.Star {
		return alone
	}
	if qualifiers[first] || classKeys[first] ||
		builtinTypes[first] && p.kind(open+2) != token.LParen && p.kind(open+2) != token.LBrace {
		if alone == certain || p.rank(open-1) == plainName && typeEnders[next] {
			return alone
		}
	}
	return impossible
}

// paramsAt tells whether the "(" at ahead opens parameters rather than arguments.
func (p *parser) paramsAt(open int) likelihood {
	end, result := p.Partner(open), possible
	if end == open+1 || p.kind(open+1) == token.Ellipsis || p.kind(open+1) == kwThis && !p.kind(open+2).IsPunctuator() {
		return certain
	}
	for at := open + 1; at < end; at = p.nextInList(at, end) {
		switch p.paramAt(at) {
		case certain:
			return certain
		case impossible:
			result = impossible
		}
	}
	return result
}

func (p *parser) paramAt(ahead int) likelihood {
	if likely := p.typeAt(ahead); likely == certain && !p.atComparisons(ahead) || !nameStart[p.kind(ahead)] {
		return max(likely, certainIf(p.kind(ahead) == token.Ellipsis))
	}
	end := p.afterName(ahead)
	if p.seemsValue(end-1) && p.kind(end) != token.Ident {
		return impossible
	}
	name := p.afterPointers(end)
	switch next := p.kind(name); {
	case next == token.Ident && name == end:
		return certainIf(p.rank(ahead) < capitalName || p.kind(p.afterName(name)) != token.LParen)
	case next == token.Ident && (p.kind(name+1) == token.Assign || name > end+1):
		return certain
	case next == token.Ident &&
		(typeEnders[p.kind(name+1)] || p.kind(name+1) == token.LBracket || p.kind(name+1) == token.Ident),
		typeEnders[next], p.atPointerGroup(name) && p.kind(p.after(name)) == token.LParen:
		return possible
	case next == token.LParen && p.rank(ahead) > plainName:
		return certainIf(nameStart[p.kind(p.after(name))] || typeWords[p.kind(p.after(name))] ||
			p.kind(p.after(name)) == kwConst)
	}
	return impossible
}

// atComparisons reports whether what would be a template's arguments reads better as "a < b && c > d".
func (p *parser) atComparisons(ahead int) bool {
	return p.kind(ahead+1) == token.Less && p.angleEnd(ahead+1) > 0 && p.Peek(ahead+1).Word&hasLogical != 0 &&
		p.seemsValue(ahead)
}

func certainIf(holds bool) likelihood {
	if holds {
		return certain
	}
	return impossible
}

// nextInList returns the start of the item after the one at ahead, in a list that ends at end.
func (p *parser) nextInList(ahead, end int) int {
	for ahead < end && p.kind(ahead) != token.Comma {
		if p.kind(ahead).Opens() {
			ahead = p.after(ahead)
		} else {
			ahead = max(ahead+1, p.afterComponent(ahead))
		}
	}
	return ahead + 1
}
