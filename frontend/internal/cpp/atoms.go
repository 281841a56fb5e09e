package cpp

import (
	"regexp"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Primary = Name | Literal | "this" | Paren | Lambda | NamedCast | TypeSpecifier | RequiresExpr | GenericSelection .
func (p *parser) primary() {
	start := p.Mark()
	switch kind := p.Tok.Kind; kind {
	case token.Ident:
		p.namedPrimary()
	case token.ColonColon, kwOperator, kwDecltype:
		p.name(asValue)
	case token.Number:
		p.number()
	case token.String, token.Char:
		p.quotedLiteral()
	case kwValue, kwThis:
		p.needsKeyword()
		p.Leaf(tree.Keyword)
	case token.LParen:
		p.paren()
	case token.LBracket:
		if p.atSplice(0) {
			p.name(asValue)
		} else {
			p.lambda()
		}
	case kwTemplate:
		if p.atSplice(1) {
			p.name(asValue)
		} else {
			p.Missing("an expression")
		}
	case token.Caret:
		p.reflection()
	case kwCast:
		p.namedCast()
	case kwTypeid, kwNoexcept:
		p.needsKeyword()
		word := p.TakeWord()
		p.parenthesized(p.typeOrExpr)
		p.As(role.Value)
		p.Finish(start, tree.Expression).Word(word)
	case kwGeneric:
		p.genericSelection()
	case token.Ellipsis:
		p.foldEllipsis()
	case token.AmpAmp:
		p.labelAddress()
	default:
		p.constructedType()
	}
}

func (p *parser) namedPrimary() {
	switch next := p.kind(1); {
	case p.atTextMacro(0) && (p.kind(p.after(1)) == token.String || p.atTextMacro(p.after(1))):
		p.joinedTextMacros()
	case (next == token.String || next == token.LParen && p.rank(0) > plainName && p.kind(p.after(1)) == token.String) &&
		p.joinsStrings():
		p.quotedLiteral()
	case p.Tok.Soft == softRequires && p.atRequiresExpression():
		p.requiresExpression()
	case p.Tok.Soft == softPartOf:
		start := p.Mark()
		word := p.TakeWord()
		p.operand(p.unary)
		p.Finish(start, tree.Expression).Word(word)
	case next != token.LParen && p.atQualifierMacro():
		p.skipMacro()
		p.Tok.Flags |= syntax.Doubtful
		p.operand(p.unary)
		p.As(role.None)
	default:
		p.name(asValue)
	}
}

// constructedType parses the type of "int(x)" or "typename T::U{}".
func (p *parser) constructedType() {
	switch {
	case p.AtAny(builtinTypes):
		if p.At(kwAuto) {
			p.Needs(decayCopy)
		}
		s := specifiers{typeStart: p.Mark()}
		var builtin builtinType
		for p.AtAny(builtinTypes) {
			p.builtinSpecifier(&s, &builtin)
		}
		p.finishAt(s.typeStart, tree.Keyword, builtin.span).Word(p.builtinWord(builtin))
	case p.At(kwTypename), p.At(kwTypeof):
		p.namedType()
	default:
		p.Missing("an expression")
		return
	}
	if !p.At(token.LParen) && !p.At(token.LBrace) {
		p.Expected("'(' or '{' after a type")
	}
}

// Paren = "(" ( Expr | Block ) ")" .
func (p *parser) paren() {
	start := p.Mark()
	if p.kind(1) == token.LBrace {
		p.parenthesized(p.body)
		p.As(role.None)
	} else {
		p.parenthesized(func() {
			for p.expr(); p.rank(0) > plainName && p.kind(1) == token.LParen; {
				p.skipMacro()
			}
		})
	}
	p.Finish(start, tree.Paren)
}

// foldEllipsis takes the "..." of "(... + pack)" or "(pack + ...)" as an operand.
func (p *parser) foldEllipsis() {
	before := p.kind(-1)
	if before != token.LParen && before != token.Comma && levels[before] == 0 && !before.IsAssignment() {
		p.Missing("an expression")
		return
	}
	start := p.Mark()
	p.Needs(foldExpression)
	p.Next()
	p.Finish(start, tree.Spread)
}

func (p *parser) labelAddress() {
	if p.kind(1) != token.Ident || !operandEnds[p.kind(2)] {
		p.Missing("an expression")
		return
	}
	start := p.Mark()
	p.advance(2)
	p.Finish(start, tree.Expression)
}

// NamedCast = CastWord "<" Type ">" "(" Expr ")" .
func (p *parser) namedCast() {
	start := p.Mark()
	p.Next()
	p.angles(func() {
		p.typeID()
		p.As(role.Type)
	})
	p.parenthesized(p.expr)
	p.As(role.Value)
	p.Finish(start, tree.Cast)
}

// GenericSelection = "_Generic" "(" Assignment { "," ( Type | "default" ) ":" Assignment } ")" .
func (p *parser) genericSelection() {
	start := p.Mark()
	word := p.TakeWord()
	p.parenthesized(func() {
		for p.assignment(); p.Eat(token.Comma); p.assignment() {
			p.inGeneric = true
			if !p.Eat(kwDefault) {
				p.typeID()
			}
			p.inGeneric = false
			p.Expect(token.Colon)
		}
	})
	p.Finish(start, tree.Expression).Word(word)
}

// BracedList = "{" [ Element { "," Element } [ "," ] ] "}" .
func (p *parser) bracedList() {
	start := p.Mark()
	p.bracedArguments()
	p.Finish(start, tree.Initializer)
}

func (p *parser) bracedArguments() {
	p.Next()
	p.nested(func() { p.List(token.RBrace, p.element) })
}

// Element = [ { "." Name | "[" Expr [ "..." Expr ] "]" } [ "=" ] | Name ":" ] Argument .
func (p *parser) element() {
	for p.rank(0) >= capitalName && p.kind(1) == token.LParen && p.startsLine(p.after(1)) &&
		elementStart[p.kind(p.after(1))] {
		p.skipMacro()
	}
	start := p.Mark()
	switch {
	case p.At(token.Ident) && p.kind(1) == token.Colon:
		p.Leaf(tree.Ident).As(role.Label)
		p.Next()
	case p.At(token.Dot), p.At(token.LBracket) && designatorFollowers[p.kind(p.after(0))]:
		p.designators()
	default:
		p.argument()
		return
	}
	p.initializerClause()
	p.As(role.Value)
	p.Finish(start, tree.Labeled).As(role.Argument)
}

var (
	elementStart        = token.SetOf(token.Ident, token.LBrace, token.Number, token.Dot)
	designatorFollowers = token.SetOf(token.Assign, token.Dot, token.LBracket)
)

// designators makes the first name a Label, and the later ones members of it.
func (p *parser) designators() {
	p.Needs(designatedInitializer)
	start := p.Mark()
	if p.Eat(token.Dot) {
		p.Ident().As(role.Label)
	}
	for {
		switch {
		case p.At(token.Dot) && len(p.Nodes) > start.Node:
			p.Next()
			p.Ident().As(role.Label).Flag(tree.Doubtful)
		case p.Eat(token.LBracket):
			for more := true; more; more = p.Eat(token.Ellipsis) {
				p.nested(p.assignment)
			}
			p.close(token.RBracket)
		default:
			p.Eat(token.Assign)
			return
		}
	}
}

var numberSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(0x[0-9a-f']*\.?[0-9a-f']*(p[-+]?[0-9']+)?|0b[01']+|` +
		`[0-9']*\.?[0-9']*(e[-+]?[0-9']+)?)(\w*)$`)
})

func (p *parser) number() {
	if text := p.TokenText(p.Tok); p.Version != 0 || strings.Count(text, ".") > 1 || strings.ContainsAny(text, "+-") {
		p.checkNumber(text)
	}
	p.Leaf(tree.Literal)
}

func (p *parser) checkNumber(text string) {
	if strings.Trim(text, "0123456789") == "" {
		return
	}
	parts := numberSyntax().FindStringSubmatch(strings.ToLower(text))
	switch {
	case parts == nil:
		p.Error("this is not a number")
	case strings.Contains(text, "'"):
		p.Needs(digitSeparator)
	case strings.HasPrefix(parts[1], "0b"):
		p.Needs(binaryLiteral)
	case parts[2] != "":
		p.Needs(hexFloat)
	case strings.Trim(parts[4], "u") == "z":
		p.Needs(sizeSuffix)
	case strings.HasPrefix(parts[4], "_"):
		p.Needs(userLiteral)
	}
}

// quotedLiteral takes adjacent strings, and the unknown macros among them, as one.
func (p *parser) quotedLiteral() {
	start := p.Mark()
	if p.At(token.Ident) {
		p.skipMacro()
	}
	if p.Version != 0 {
		p.checkQuoted(p.TokenText(p.Tok))
	}
	joins := p.At(token.String)
	p.Leaf(tree.Literal)
	for joins &&
		(p.At(token.String) || p.atTextMacro(0) ||
			p.At(token.Ident) && (p.joinsStrings() || p.kind(p.afterParens(1)) == token.String)) {
		if !p.Eat(token.String) {
			p.skipMacro()
		}
	}
	p.Last().Start = min(p.Last().Start, start.Start)
}

// atTextMacro reports whether a macro makes a string of another kind from one, as _T("text") does.
func (p *parser) atTextMacro(ahead int) bool {
	return p.kind(ahead) == token.Ident && p.kind(ahead+1) == token.LParen &&
		(p.kind(ahead+2) == token.String && p.rank(ahead) > plainName || p.text(ahead) == "_T")
}

// joinedTextMacros takes adjacent strings whose kind is not known.
func (p *parser) joinedTextMacros() {
	start := p.Mark()
	for p.At(token.String) || p.atTextMacro(0) || p.At(token.Ident) && p.joinsStrings() {
		if !p.Eat(token.String) {
			p.skipMacro()
		}
	}
	p.Finish(start, tree.Expression)
}

// joinsStrings reports whether the name here may be a macro for a string, by its spelling or because it touches one.
func (p *parser) joinsStrings() bool {
	touches := p.kind(-1) == token.String && p.Peek(-1).End == p.Tok.Start
	return touches || p.rank(0) > plainName || strings.HasPrefix(p.text(0), "PRI") || strings.HasPrefix(p.text(0), "SCN")
}

func (p *parser) checkQuoted(text string) {
	prefix := text[:max(0, strings.IndexAny(text, `"'`))]
	switch {
	case strings.HasSuffix(prefix, "R"):
		p.Needs(rawString)
	case prefix == "u8" && p.At(token.Char):
		p.Needs(utf8Character)
	case prefix != "" && prefix != "L":
		p.Needs(unicodeLiteral)
	case !strings.HasSuffix(text, `"`) && !strings.HasSuffix(text, "'"):
		p.Needs(userLiteral)
	}
	if !strings.HasSuffix(prefix, "R") && hasDelimitedEscape(text) {
		p.Needs(delimitedEscape)
	}
}

func hasDelimitedEscape(literal string) bool {
	for i := 0; i+2 < len(literal); i++ {
		if literal[i] == '\\' {
			if i++; strings.IndexByte("Nuxo", literal[i]) >= 0 && literal[i+1] == '{' {
				return true
			}
		}
	}
	return false
}

// Lambda = "[" Captures "]" [ TemplateParams [ Requires ] ] [ Params ] { Specifier } FunctionSuffixes Block .
func (p *parser) lambda() {
	start := p.Mark()
	p.Needs(lambdaExpression)
	p.Next()
	byDefault := token.Amp
	if p.At(token.Assign) {
		byDefault = token.Assign
	}
	p.nested(func() { p.StrictList(token.RBracket, p.capture) })
	if p.At(token.Less) {
		p.Needs(templateLambda)
		if p.templateParams(); p.AtSoft(softRequires) {
			p.requiresClause()
		}
	}
	if p.atAttributeList(0) {
		p.Needs(lambdaAttribute)
	}
	if p.skipAttributes(); p.At(token.LParen) {
		outer := p.autoParam
		p.autoParam = genericLambda
		p.params()
		p.autoParam = outer
	} else if !p.At(token.LBrace) {
		p.Needs(bareLambdaSpecifier)
	}
	var d declarator
	for p.functionSuffixes(&d, false); p.AtAny(storageWords); p.functionSuffixes(&d, false) {
		d.modifiers |= p.lambdaSpecifier()
	}
	p.body()
	p.Finish(start, tree.Lambda).With(d.modifiers).Operator(byDefault)
}

func (p *parser) lambdaSpecifier() mod.Set {
	kind := p.Tok.Kind
	switch kind {
	case kwConstexpr:
		p.Needs(constexprLambda)
	case kwStatic:
		p.Needs(staticCall)
	}
	p.needsKeyword()
	p.Next()
	return storageModifiers[kind]
}

// Capture = "=" | "&" | [ "*" ] "this" | [ "&" ] [ "..." ] Name [ "..." | Initializer ] .
// A name keeps its "&" as its operator, and "*this" becomes the lambda's receiver.
func (p *parser) capture() {
	start := p.Mark()
	if p.eatIf(token.Star, captureOfObject) {
		if p.At(kwThis) {
			p.Leaf(tree.Keyword).As(role.Receiver)
		} else {
			p.Expect(kwThis)
		}
		return
	}
	op := p.Tok.Kind
	if op != token.Amp {
		op = token.None
	}
	if p.Eat(token.Assign) || p.Eat(kwThis) || p.Eat(token.Amp) && !p.At(token.Ident) && !p.At(token.Ellipsis) {
		return
	}
	p.eatIf(token.Ellipsis, packCapture)
	p.Ident().As(role.Argument).Operator(op)
	if p.Eat(token.Ellipsis) || p.At(token.Comma) || p.At(token.RBracket) {
		return
	}
	p.Needs(initCapture)
	p.As(role.Name)
	outer := p.scope
	p.scope = scope{kind: tree.Block}
	p.maybeInitializer(&specifiers{})
	p.scope = outer
	p.Finish(start, tree.Local).Operator(op)
}
