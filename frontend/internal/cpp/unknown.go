package cpp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// A macro whose definition is not in the workspace reaches the parser as a name.
// These rules take a name for one only where it looks like one and the grammar has no other use for it.

const (
	guessArgument syntax.Guess = iota
	guessStatements
	guessTypeArgument
	guessCast
	guessParams
	guessMock
)

// skipMacro passes over a name and its arguments, and notes it as a use.
func (p *parser) skipMacro() { p.setAside(p.afterParens(1)) }

// setAside passes over count tokens, of which any after the first are in parentheses.
func (p *parser) setAside(count int) {
	if p.Detailed && (p.Tok.Flags&syntax.Synthetic == 0 || count > 1) {
		u := use{name: p.Tok, end: max(p.Tok.End, p.Peek(count-1).End)}
		u.arguments = p.tokensBetween(2, count-1)
		p.source.uses = append(p.source.uses, u)
	}
	p.advance(count)
}

// tokensBetween copies tokens, without what lookahead has noted in them.
func (p *parser) tokensBetween(first, end int) (tokens []syntax.Token) {
	for at := first; at < end; at++ {
		t := *p.Peek(at)
		if t.Kind == token.Less {
			t.Word = 0
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// skipSuffixMacros passes over attributes and over the macros that follow a declarator.
func (p *parser) skipSuffixMacros() {
	for p.skipAttributes(); p.rank(0) > plainName && p.Tok.Soft != softFinal; p.skipAttributes() {
		p.skipMacro()
	}
}

var itemStarts = token.SetOf(kwNamespace, kwTemplate, kwUsing, kwStaticAssert, kwAccess, kwExport, kwExtern, kwTypedef,
	token.RBrace, token.EOF)

// atItemMacro reports whether a macro stands here as a whole declaration, or as the start of a scope.
func (p *parser) atItemMacro() bool {
	if !p.At(token.Ident) {
		return false
	}
	rank, end := p.rank(0), p.afterParens(1)
	next := p.kind(end)
	if next == kwInline && p.kind(end+1) == kwNamespace {
		next = kwNamespace
	}
	switch {
	case rank == macroName && p.startsLine(end) && p.inactiveBefore(end) && !p.atTypeMacro() &&
		!declaratorEnders[p.kind(end+1)]:
		return true
	case end == 1:
		return rank > plainName && (itemStarts[next] || next == token.Semicolon || p.atQtSection(1) ||
			rank == macroName && p.startsLine(1) && p.rank(1) == macroName && itemStarts[p.kind(p.afterParens(2))])
	case p.Tok.Word == p.scope.class && p.scope.kind == tree.Class:
		return false
	case next == token.Semicolon:
		return rank > plainName ||
			!p.seemsType(0) && (p.scope.kind == tree.Class || p.source.dialect != cDialect || p.paramsAt(1) != certain)
	case itemStarts[next]:
		return rank > plainName || p.startsLine(end)
	}
	if rank == annotation || !p.startsLine(end) || rank == plainName && (p.seemsType(0) || p.atOldDefinition(end)) {
		return false
	}
	return (rank == plainName || !p.atTypeMacro()) &&
		(nameStart[next] || headWords[next] || specifierWords[next] && !qualifiers[next] || next == token.LBracket)
}

// atOldDefinition reports whether the first name in the parentheses that end at end is
// declared after them, as K&R C does.
func (p *parser) atOldDefinition(end int) bool {
	const horizon = 60
	for at := end; at < end+horizon && p.source.dialect == cDialect && p.kind(at) != token.LBrace; at++ {
		if p.Peek(at).Word == p.Peek(2).Word && p.kind(at) == token.Ident && declaratorEnders[p.kind(at+1)] {
			return true
		}
	}
	return false
}

func (p *parser) inactiveBefore(ahead int) bool {
	here := p.Checkpoint()
	defer p.Rewind(here)
	p.advance(ahead)
	return p.AtInactive()
}

// atRegistration reports whether a macro starts an expression here: "BENCHMARK(f)->Arg(8);".
func (p *parser) atRegistration() bool {
	end := p.afterParens(1)
	return end > 1 && p.rank(0) >= capitalName && (p.kind(end) == token.Dot || p.kind(end) == token.Shl ||
		p.kind(end) == token.Arrow && p.kind(end+2) == token.LParen && p.kind(end+1) == token.Ident)
}

func (p *parser) itemMacro() {
	p.scope.doubtful = true
	p.skipMacro()
}

// atTypeMacro reports whether a macro with arguments stands for the type of a declaration: "STACK_OF(X) *p;".
func (p *parser) atTypeMacro() bool {
	if p.kind(1) != token.LParen || p.rank(0) == annotation || p.atPointerGroup(1) {
		return false
	}
	end := p.after(1)
	converts := p.kind(-1) == kwOperator || p.kind(-2) == kwOperator && qualifiers[p.kind(-1)]
	if converts && p.kind(end) != token.LParen {
		return false
	}
	if p.rank(0) == plainName {
		name := p.afterPointers(end)
		return end == len("T(x)") && !p.seemsType(0) && p.kind(name) == token.Ident && p.rank(name) < capitalName &&
			p.Peek(name).Soft == 0
	}
	switch next := p.kind(end); {
	case next == token.Ident:
		return declaratorEnders[p.kind(end+1)] && p.Peek(end).Word != p.scope.class && !p.atConstructor(end) &&
			(p.rank(end) < capitalName || p.kind(end+1) != token.LParen || p.typeAt(2) == certain && !p.startsLine(end))
	case qualifiers[next]:
		return pointerOps[p.kind(end+1)] || p.typeAt(2) == certain
	default:
		return pointerOps[next] || next == kwOperator && p.afterOperatorName(end) > end+1 ||
			next == token.ColonColon && !p.startsLine(end) ||
			typeEnders[next] && next != token.Colon || next == token.Semicolon || p.atPointerGroup(end)
	}
}

// headWords show that the type of a declaration has not come before them.
var headWords = typeWords.With(token.Tilde, kwTemplate)

var declaratorEnders = token.SetOf(token.LParen, token.Semicolon, token.Assign, token.Comma, token.LBracket,
	token.RParen, token.LBrace, token.Colon, token.Greater)

func (p *parser) atMacroSpecifier(s *specifiers) bool {
	switch {
	case !s.typed:
		return p.atPrefixMacro()
	case s.defined && p.rank(0) >= macroName && !s.typedef && p.kind(p.afterParens(1)) == token.Semicolon:
		// "struct Header { ... } LIB_PACKED;"
		return true
	}
	return s.place != inType && p.atInfixMacro()
}

// atPrefixMacro reports whether the name here is a macro among the specifiers, with the type still to come.
func (p *parser) atPrefixMacro() bool {
	rank := p.rank(0)
	if rank == plainName && (p.means(0, isType) || !p.atLoneWordBeforeType()) {
		return false
	}
	end := 1
	if p.kind(1) == token.LParen {
		if p.atPointerGroup(1) && rank != annotation && declaratorEnders[p.kind(p.after(1))] || p.atTypeMacro() {
			return false
		}
		end = p.after(1)
	}
	at := p.afterSpecifiers(end)
	for rank != annotation && p.rank(at) == annotation && !typeEnders[p.kind(at+1)] && !pointerOps[p.kind(at+1)] {
		at = p.afterSpecifiers(p.afterParens(at + 1))
	}
	switch kind := p.kind(at); {
	case headWords[kind], kind == kwOperator && p.afterOperatorName(at) == at+1:
		return true
	case !nameStart[kind] || kind == token.ColonColon && at == 1 && p.Peek(1).Start == p.Tok.End:
		return false
	}
	return rank == annotation || end > 1 || p.atConstructor(at) || p.isTypeBeforeDeclarator(at, rank)
}

// atLoneWordBeforeType catches a macro in lower case by what no declaration has: two types.
func (p *parser) atLoneWordBeforeType() bool {
	at := p.afterSpecifiers(1)
	next, name := p.kind(at), p.afterPointers(at+1)
	if p.scope.kind == tree.Block || p.startsLine(1) || p.seemsType(0) {
		return false
	}
	return builtinTypes[next] && next != kwAuto || classKeys[next] ||
		p.rank(at) < capitalName && next == token.Ident && !p.startsLine(name) &&
			(p.kind(name) == token.Ident && p.rank(name) == plainName && p.Peek(name).Soft == 0 || builtinTypes[p.kind(name)])
}

// atLowerCaseSuffix reports whether only names such as lib_nothrow stand between a function's parameters and its end.
func (p *parser) atLowerCaseSuffix() bool {
	const most = 4
	at := 0
	for range most {
		if p.kind(at) != token.Ident || !strings.Contains(p.text(at), "_") || p.seemsType(at) {
			break
		}
		at = p.afterParens(at + 1)
	}
	return at > 0 && (p.kind(at) == token.Semicolon || p.kind(at) == token.LBrace)
}

// atNameMacro reports whether a macro makes the name of a function: "void PREFIXED(close)(int);".
func (p *parser) atNameMacro() bool {
	return p.kind(1) == token.LParen && p.kind(2) == token.Ident && p.kind(3) == token.RParen &&
		(p.kind(4) == token.LParen || p.kind(4) == token.LBracket) && p.rank(0) >= capitalName
}

// isTypeBeforeDeclarator reports whether the name at ahead is the type, given a macro of some rank before it.
func (p *parser) isTypeBeforeDeclarator(ahead int, before rank) bool {
	end := p.afterName(ahead)
	own := plainName
	if end == ahead+1 {
		own = p.rank(ahead)
	}
	if own >= capitalName && p.kind(end) == token.LParen {
		// "A B(x) int f();" has two macros, but "DWORD F(int x) const" none.
		next := p.afterSpecifiers(p.after(end))
		if p.kind(next) == token.Ident {
			return p.Peek(next).Soft == 0 && (p.rank(next) < macroName || !declaratorEnders[p.kind(p.afterParens(next+1))])
		}
		return headWords[p.kind(next)] || p.kind(next) == token.Star || p.kind(next) == kwOperator
	}
	next := p.afterSpecifiers(end)
	switch kind := p.kind(next); {
	case headWords[kind]:
		return true
	case pointerOps[kind], kind == kwOperator, kind == token.Ellipsis:
		return own != annotation
	case kind == token.LParen:
		return p.kind(p.after(next)) == token.LParen ||
			p.kind(p.after(next)) == token.LBracket && !p.atAttributeList(p.after(next))
	case kind != token.Ident:
		return p.kind(end-1) == token.Greater && (typeEnders[kind] || kind == token.Semicolon && p.scope.kind == tree.Block)
	case own > before && own > reservedName:
		return p.kind(p.afterName(next)) != token.LParen && !declaratorEnders[p.kind(p.afterName(next))] &&
			own != annotation && before >= capitalName
	}
	// In "HANDLE h GUARDED_BY(m);" the last name is the macro.
	return before >= macroName || end > ahead+1 || p.rank(next) < macroName || own > reservedName ||
		!declaratorEnders[p.kind(next+1)]
}

// atInfixMacro reports whether the name here is a macro between a type and the declared name.
func (p *parser) atInfixMacro() bool {
	rank := p.rank(0)
	if rank == plainName {
		return false
	}
	if p.kind(1) == token.LParen {
		next := p.after(1)
		return rank >= capitalName && p.rank(next) < capitalName && p.kind(next) == token.Ident && p.Peek(next).Soft == 0 &&
			!p.startsLine(next) && p.paramsAt(1) != certain
	}
	at := p.afterSpecifiers(1)
	if kind := p.kind(at); kind != token.Ident {
		return pointerOps[kind] || kind == kwOperator || builtinTypes[kind]
	}
	return p.rank(at) <= rank && (rank > reservedName || p.kind(p.afterName(at)) == token.LParen) || rank == annotation
}

// macroCall builds a use of an unknown macro in the place of a type or statement.
func (p *parser) macroCall() syntax.Mark {
	start := p.Mark()
	p.Leaf(tree.Ident).As(role.Callee)
	if p.At(token.LParen) {
		p.macroArguments()
	}
	return start
}

func (p *parser) macroArguments() {
	p.Next()
	p.nested(func() { p.List(token.RParen, p.macroArgument) })
}

var argumentEnds = token.SetOf(token.Comma, token.RParen, token.EOF)

// macroArgument parses an expression, a type or statements, and failing those keeps the names among any tokens.
func (p *parser) macroArgument() {
	if p.AtAny(argumentEnds) {
		return
	}
	parses := func(guess syntax.Guess, rule func()) bool {
		return p.Try(guess, func() bool {
			start := p.Mark()
			rule()
			p.maybeSpread(start)
			return p.AtAny(argumentEnds)
		})
	}
	if !parses(guessArgument, p.typeOrValue) && !parses(guessStatements, p.statementsInArgument) {
		p.looseTokens()
	}
	p.As(role.Argument)
}

func (p *parser) statementsInArgument() {
	start, before, outer, wasInArgument := p.Mark(), p.Checkpoint(), p.scope, p.inMacroArgument
	p.scope, p.inMacroArgument = scope{kind: tree.Block}, true
	for !p.AtAny(argumentEnds) && !p.FailedSince(before) {
		from := p.Position()
		p.statement()
		if p.Position() == from {
			break
		}
	}
	p.scope, p.inMacroArgument = outer, wasInArgument
	p.Finish(start, tree.Block)
}

func (p *parser) looseTokens() {
	start := p.Mark()
	for depth := 0; !p.At(token.EOF) && (depth > 0 || !p.AtAny(argumentEnds)); {
		if p.At(token.LParen) && p.Partner(0) == 0 || depth == 0 && p.At(token.RBrace) && p.startsLine(0) {
			break
		}
		depth += parenthesisStep(p.Tok.Kind)
		if p.At(token.Ident) {
			p.Leaf(tree.Ident).Flag(tree.Doubtful)
		} else {
			p.Next()
		}
	}
	p.Finish(start, tree.Expression).Flag(tree.Doubtful)
}

// atStatementMacro reports whether a macro stands here as a statement with no semicolon, or as the head of one.
func (p *parser) atStatementMacro() bool {
	rank, end := p.rank(0), p.afterParens(1)
	switch next := p.kind(end); {
	case next == token.LBrace:
		return end > 1 || statementWords[p.kind(end+1)] || p.semicolonAfter(end+1, p.Partner(end)) > 0 ||
			rank > plainName && p.holdsStatements(end)
	case rank == plainName && end == 1:
		// The counterpart of a macro that opened a block: "TryExcept { } EndExcept".
		return p.kind(-1) == token.RBrace && p.startsLine(1) && (next == token.RBrace || statementWords[next])
	case rank == plainName && next == kwElse:
		// The Windows SDK has statements such as ListView_SetItemState(...).
		return p.startsLine(end) && isUpper(p.text(0)[0]) && strings.Contains(p.text(0), "_")
	case rank == plainName:
		return statementWords[next] && !p.startsLine(end) || next == token.Ident && p.text(0)[0] == '_'
	case statementWords[next], next == token.RBrace, next == token.EOF:
		return end > 1 || rank >= capitalName
	case end > 1:
		return (nameStart[next] || typeWords[next] || specifierWords[next] || next == kwThis || next == kwDelete ||
			next == kwCast ||
			next == kwNew || p.startsLine(end) && (next == token.PlusPlus || next == token.MinusMinus)) &&
			(p.startsLine(end) || !p.atTypeMacro())
	}
	return rank == macroName && p.startsLine(1) && p.kind(1) == token.Ident &&
		(!declaratorEnders[p.kind(2)] || p.kind(2) == token.LParen)
}

// holdsStatements tells the block of "TRY { f(); }" from the braces of "RECT{1, 2}.width();".
func (p *parser) holdsStatements(open int) bool {
	end := p.after(open)
	return !p.kind(end).IsPunctuator() || p.kind(end) == token.RBrace
}

func (p *parser) statementMacro() {
	start := p.macroCall()
	if p.At(token.LBrace) {
		p.block().As(role.Then)
		p.handlers()
		if p.Eat(kwElse) {
			p.substatement(role.Else)
		}
	}
	p.Finish(start, tree.MacroCall).Flag(tree.Doubtful)
}

// atQualifierMacro reports whether a macro stands before an operand, like the "_STD" of "_STD move(x)".
func (p *parser) atQualifierMacro() bool {
	next := p.kind(1)
	return (next == token.Ident && p.Peek(1).Soft != softRequires || next == kwNew || next == kwOperator) &&
		p.rank(0) >= capitalName
}
