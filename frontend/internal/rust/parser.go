package rust

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

type parser struct {
	*syntax.Parser
	surroundings
	expander
	file           string
	options        options
	excluded       int       // the number of cfgs around the current token that do not hold
	blocks         int       // and that of blocks
	bodies         int       // and that of functions
	hasOperator    token.Set // those that were skimmed
	attributesFrom int       // the position of the attributes that were read last
}

// surroundings are what the grammar takes from the code around the current token.
type surroundings struct {
	place     place
	noStruct  bool // "{" starts the block of an if, while, for or match, and not a struct literal
	inMacro   bool // the tokens are a macro's arguments, which need not be Rust
	repeating bool // the pattern is a further alternative, which binds the names of the first again
}

// place is what holds the items being parsed.
type place uint8

const (
	inModule place = iota
	inBlock
	inExtern
	inImpl
	inTraitImpl
	inTrait
)

// The speculative rules. All of them read the arguments of macros.
const (
	guessItems syntax.Guess = iota
	guessStatements
	guessArgument
	guessType
	guessKnownMacro
)

var (
	fileEnd = token.SetOf(token.EOF)
	closers = token.SetOf(token.RBrace, token.RParen, token.RBracket)
)

func configure(config *syntax.Config) syntax.ParseFunc {
	options, libraries := optionsOf(config), librariesOf(config)
	return func(kit *syntax.Parser, path string) { parse(kit, path, options, libraries, rounds) }
}

func parse(kit *syntax.Parser, path string, options options, libraries *libraries, round int) *parser {
	examples := lex(&kit.Lexer)
	kit.Begin()
	p := &parser{Parser: kit, file: path, options: options}
	p.expander = expander{libraries: libraries, round: round, including: path, elsewhere: map[macroPath][]*definition{}}
	p.scratch = scratches.Get().(*scratch)
	defer scratches.Put(p.scratch)
	// The index tells by these words which files to hand to the libraries, even if they stand in a comment.
	for _, word := range []string{tree.Rust.Syntax().MacroWord, tree.Rust.Syntax().ExportWord} {
		if !strings.Contains(p.Text, word) {
			break
		}
		p.Intern(word)
		p.digest(word)
	}
	p.items(fileEnd)
	p.listCalls()
	p.docTests(examples)
	return p
}

// textSince returns the text of the tokens from a position to the current one.
func (p *parser) textSince(from int) string {
	if p.origins == nil {
		return p.Source(tree.Span{Start: p.tokenAt(from).Start, End: p.Peek(-1).End})
	}
	var text strings.Builder
	for at := from; at < p.Position(); at++ {
		t := p.tokenAt(at)
		if t.Kind == token.Assign {
			text.WriteString(" = ")
			continue
		}
		text.WriteString(p.TokenText(*t))
		if t.Kind == token.Comma {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// nameIn builds an Ident for a name at an offset in the token at a position.
func (p *parser) nameIn(position, offset int, name string) syntax.Built {
	t := p.tokenAt(position)
	span := tree.Span{Start: t.Start + uint32(offset), End: t.Start + uint32(offset+len(name))}
	if t.Flags&syntax.Synthetic != 0 {
		span = t.Span
	}
	return p.Named(name, span).Flag(tree.Flags(t.Flags & syntax.Synthetic)).Operator(p.originAt(position).hygiene)
}

// enclosed runs rule one level deeper, where struct literals are allowed again.
func (p *parser) enclosed(rule func()) {
	if !p.Enter() {
		return
	}
	noStruct := p.noStruct
	p.noStruct = false
	rule()
	p.noStruct = noStruct
	p.Leave()
}

// nested runs rule one level deeper.
func (p *parser) nested(rule func()) {
	if p.Enter() {
		rule()
		p.Leave()
	}
}

// bracketed parses an opening bracket, rule and the closing bracket.
func (p *parser) bracketed(opener token.Kind, rule func()) {
	from := p.Position()
	if p.isMatching && p.skipGroup(opener) || !p.Expect(opener) {
		return
	}
	p.enclosed(rule)
	if !p.Expect(opener + 1) {
		p.skipPastPartner(from)
	}
}

// list parses items in brackets, separated by commas.
func (p *parser) list(opener token.Kind, item func()) (count int) {
	from := p.Position()
	if p.isMatching && p.skipGroup(opener) || !p.Expect(opener) {
		return 0
	}
	p.enclosed(func() { count = p.List(opener+1, item) })
	if p.Recovering() {
		p.skipPastPartner(from)
	}
	return count
}

// skipGroup passes over the brackets ahead, unread, if they are of a kind and are closed.
func (p *parser) skipGroup(opener token.Kind) bool {
	if !p.At(opener) || p.Partner(0) == 0 {
		return false
	}
	p.Seek(p.Position() + p.Partner(0) + 1)
	return true
}

// skipPastPartner keeps an error inside the brackets that were opened at from, if they are ever closed.
func (p *parser) skipPastPartner(from int) {
	if ahead := p.Partner(from - p.Position()); ahead > 0 {
		end := p.Position() + ahead
		p.SkipWhile("a closing bracket", func() bool { return p.Position() <= end })
	}
}

// angleList parses items between "<" and ">", either of which may be part of a longer punctuator.
func (p *parser) angleList(item func()) {
	p.EatPrefix(token.Less)
	p.enclosed(func() {
		for !p.AtAny(angleEnd) {
			item()
			if !p.Eat(token.Comma) {
				break
			}
		}
	})
	p.closeAngle()
}

var angleEnd = token.SetOf(token.Greater, token.Shr, token.GreaterEqual, token.ShrAssign, token.EOF)

func (p *parser) closeAngle() {
	if !p.EatPrefix(token.Greater) {
		p.Expect(token.Greater)
	}
}

// name builds an Ident, which only an older edition may spell like a newer keyword.
func (p *parser) name() syntax.Built {
	switch soft := p.Tok.Soft; {
	case isMetavariable(&p.Tok):
		p.Error("a metavariable may stand only in a macro's rules")
	case soft == 0:
	case soft == softGen:
		p.needs(genAsName)
	case soft < softGen:
		p.needs(keywordAsName)
	}
	hygiene := p.originAt(p.Position()).hygiene
	return p.Ident().Operator(hygiene)
}

func (p *parser) declaredName() { p.name().As(role.Name) }

// itemName is declaredName, and in a detail also tells where the rules of a macro spell the name.
func (p *parser) itemName() {
	spelled := p.originAt(p.Position()).spelled
	p.declaredName()
	if spelled > 0 {
		p.Implied(p.spellings[spelled-1].String()).As(role.Path)
	}
}

// keyword builds a Keyword from a token that may have no word of its own.
func (p *parser) keyword() syntax.Built {
	word := p.Intern(p.TokenText(p.Tok))
	return p.Leaf(tree.Keyword).Word(word)
}

// needs is Needs, except in a macro's arguments, where the macro decides what tokens mean.
func (p *parser) needs(f feature) { p.needsAt(f, p.Tok.Span) }

func (p *parser) needsAt(f feature, span tree.Span) {
	if !p.inMacro {
		p.NeedsAt(f, span)
	}
}

// unstable reports that the current token starts nightly syntax. In a macro's arguments it is only a token.
func (p *parser) unstable(name string) {
	if !p.inMacro {
		p.Preview(name)
	}
}

// eatUnstable moves past a token of nightly syntax, if present says that it is there.
func (p *parser) eatUnstable(present bool, name string) bool {
	if present {
		p.unstable(name)
		p.Next()
	}
	return present
}

func (p *parser) next() token.Kind { return p.Peek(1).Kind }
