package rust

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// grammar is what is known of the input of an attribute that is not built in.
type grammar uint8

const (
	anyTokens   grammar = iota // each of its words may be a use
	expressions                // it is like the arguments of a call
	formatting                 // it is like those of format!, and may name fields
	settings                   // its words are options, the values are code, and some strings are paths
	labels                     // so, but no string is a path
)

var grammars = map[grammar]map[string]bool{
	expressions: wordSet("case values with from test_case test_matrix timeout"),
	formatting:  wordSet("error display debug"),
	settings:    wordSet("serde serde_as schemars sqlx strum"),
	labels:      wordSet("arg clap command value group instrument main test async_trait pin_project expect"),
}

// grammarOf goes by the first and last names in an attribute's path: case::empty, tracing::instrument.
func grammarOf(first, last string) grammar {
	if grammars[expressions][first] {
		return expressions
	}
	for known, names := range grammars {
		if names[last] {
			return known
		}
	}
	return anyTokens
}

// AttributeInput = [ TokenTree | "=" Expr ] . The code in it goes into a Block.
func (p *parser) attributeInput(known grammar) {
	start := p.Mark()
	switch {
	case p.Eat(token.Assign):
		p.expr()
		p.doubtSince(start)
	case !p.Tok.Kind.Opens():
	case known == expressions:
		p.delimited(func() { p.macroArguments("vec") })
	case known == formatting:
		p.delimited(func() { p.macroArguments("format") })
	default:
		p.delimited(func() { p.settings(known) })
	}
	if len(p.Nodes) > start.Node {
		p.Finish(start, tree.Block).As(role.Body)
	}
}

// Settings = { Name "=" Value | [ Name ] TokenTree | Token } .
func (p *parser) settings(known grammar) {
	for !p.AtAny(treeEnd) {
		switch key := p.Spelling(p.Tok.Word); {
		case p.Tok.Kind.Opens():
			p.delimited(func() { p.settings(known) })
		case p.next() == token.Assign:
			p.Next()
			p.Next()
			p.setting(key, known)
		case known == labels && p.next() == token.LParen && !labelLists[key]:
			p.Next()
			p.delimited(func() { p.macroArguments("vec") })
		case known == anyTokens && (!flagWords[key] || p.next() == token.ColonColon):
			p.looseToken(func() {})
		case p.At(token.Ident) && p.next() == token.ColonColon:
			p.value()
		default:
			p.Next()
		}
	}
}

func (p *parser) setting(key string, known grammar) {
	start := p.Mark()
	switch {
	case !p.At(token.String) || !elementEnd[p.next()]:
		p.value()
	case known == anyTokens && !labelKeys[key], known == settings && takesQuotedCode(key):
		p.quotedCode()
	default:
		p.Next()
	}
	if known == anyTokens {
		p.doubtSince(start)
	}
}

// Value = [ "%" | "?" ] Expr , or else any tokens up to a comma.
func (p *parser) value() {
	p.skipSigil()
	if p.AtAny(exprStart) && p.tryArgument(guessArgument, p.expr) {
		p.As(role.Argument)
		return
	}
	p.looseUntil(elementEnd)
}

var (
	labelKeys = wordSet(`name rename rename_all alias doc note since reason about help description message msg
		long short tag prefix suffix`)
	flagWords  = wordSet("default skip ignore flatten transparent into from get set")
	labelLists = wordSet("fields err ret")
	codeKeys   = wordSet("default with getter from try_from into remote bound as")
)

// takesQuotedCode goes by the keys that derives share: #[serde(default = "port", skip_serializing_if = "is_zero")].
func takesQuotedCode(key string) bool {
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(key, suffix) }
	return codeKeys[key] || slices.ContainsFunc([]string{"_with", "_if", "_fn"}, hasSuffix)
}

// quotedCode builds the paths in the current string. They are Doubtful unless the string is just one.
func (p *parser) quotedCode() {
	start, literal, text := p.Mark(), p.Position(), p.TokenText(p.Tok)
	p.Next()
	opening := strings.IndexByte(text, '"') + 1
	text = strings.TrimRight(text[opening:], `"#`)
	if strings.Contains(text, " ") && !strings.ContainsAny(text, "(<:") {
		return
	}
	path, paths, end := start, 0, 0
	for offset, word := range tree.Words(text) {
		continues := paths > 0 && text[end:offset] == "::"
		if continues {
			p.As(role.Receiver)
		} else {
			path = p.Mark()
			paths++
		}
		name := p.nameIn(literal, opening+offset, word)
		span := name.Span
		if p.WordToken(word, span).Kind != token.Ident {
			name.Kind = tree.Keyword
		}
		if continues {
			p.As(role.Member)
			p.Finish(path, tree.Member).Operator(token.ColonColon).Span = span
		}
		end = offset + len(word)
	}
	if paths > 1 {
		p.doubtSince(start)
	}
	p.Finish(start, tree.Section)
}
