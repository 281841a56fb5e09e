package rust

import (
	"cmp"
	"maps"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// options is the set of cfg options that hold.
type options map[syntax.Define]bool

// defaultOptions describe a test build for x86-64 Linux.
const defaultOptions = `unix test debug_assertions panic=unwind target_os=linux target_family=unix target_arch=x86_64
	target_endian=little target_pointer_width=64 target_env=gnu target_vendor=unknown target_abi
	target_feature=fxsr target_feature=sse target_feature=sse2 target_has_atomic target_has_atomic=8
	target_has_atomic=16 target_has_atomic=32 target_has_atomic=64 target_has_atomic=ptr`

// singleValued are the options of which a new value replaces the old.
var singleValued = wordSet(`panic target_os target_arch target_endian target_pointer_width target_env target_vendor
	target_abi`)

func optionsOf(config *syntax.Config) options {
	held := options{}
	for option := range strings.FieldsSeq(defaultOptions) {
		name, value, _ := strings.Cut(option, "=")
		held[syntax.Define{Name: name, Value: value}] = true
	}
	for _, define := range config.Defines {
		if singleValued[define.Name] {
			held.remove(define.Name)
		}
		held[syntax.Define{Name: define.Name, Value: unquote(define.Value)}] = true
	}
	for _, option := range config.Undefines {
		held.remove(option)
	}
	return held
}

// remove takes away NAME=VALUE, or NAME with all its values.
func (o options) remove(option string) {
	name, value, valued := strings.Cut(option, "=")
	maps.DeleteFunc(o, func(held syntax.Define, _ bool) bool {
		return held.Name == name && (!valued || held.Value == unquote(value))
	})
}

func unquote(text string) string {
	if first, last := strings.IndexByte(text, '"'), strings.LastIndexByte(text, '"'); first < last {
		return text[first+1 : last]
	}
	return text
}

// verdict is the value of a predicate.
type verdict struct {
	holds    bool
	features []string // those that make it hold, or would
}

func (v verdict) isBeyondReach() bool { return !v.holds && v.features == nil }

func allOf(parts []verdict) verdict {
	all := verdict{holds: true}
	for _, part := range parts {
		if part.isBeyondReach() {
			return part
		}
		all.holds = all.holds && part.holds
		all.features = append(all.features, part.features...)
	}
	return all
}

func anyOf(parts []verdict) (first verdict) {
	for _, part := range parts {
		if first.isBeyondReach() || part.holds && (!first.holds || part.features == nil) {
			first = part
		}
	}
	return first
}

// Predicate = Name [ "=" String ] | ( "all" | "any" | "not" ) Predicates | "true" | "false" .
func (p *parser) predicate() verdict {
	if !p.At(token.Ident) && !p.At(kwBool) {
		p.Expected("a cfg option")
		return verdict{}
	}
	switch name := p.Spelling(p.TakeWord()); {
	case p.Eat(token.Assign):
		value := unquote(p.TokenText(p.Tok))
		holds := p.Expect(token.String) && p.options[syntax.Define{Name: name, Value: value}]
		if name == "feature" {
			return verdict{holds, []string{value}}
		}
		return verdict{holds: holds}
	case !p.At(token.LParen):
		return verdict{holds: name == "true" || p.options[syntax.Define{Name: name}]}
	case name == "all":
		return allOf(p.predicates())
	case name == "any":
		return anyOf(p.predicates())
	case name == "not":
		return verdict{holds: !anyOf(p.predicates()).holds}
	default:
		p.unstable("cfg(" + name + "(...))")
		p.skipTokenTree()
		return verdict{holds: name == "version"}
	}
}

// Predicates = "(" [ Predicate { "," Predicate } [ "," ] ] ")" .
func (p *parser) predicates() (values []verdict) {
	p.list(token.LParen, func() { values = append(values, p.predicate()) })
	return values
}

// branches chooses the first of a macro's branches whose condition holds.
type branches struct {
	*parser
	taken bool
}

func (b *branches) parse(start syntax.Mark, from int, holds bool, rule func()) {
	var excluded syntax.Word
	if b.taken || !holds {
		excluded = b.Intern(cmp.Or(b.textSince(from), "else"))
	}
	b.taken = b.taken || holds
	b.under(excluded, start, rule)
}

// CfgIf = "if" "#" "[" "cfg" Predicates "]" Branch [ "else" ( CfgIf | Branch ) ] .
func (p *parser) cfgIf() {
	chosen := branches{parser: p}
	for more := true; more; more = p.Eat(kwElse) {
		start, from := p.Mark(), p.Position()
		var marked marking
		if p.Eat(kwIf) {
			p.attribute(&marked)
		}
		chosen.parse(start, from, marked.excluded == 0, p.branch)
	}
}

// CfgSelect = { ( Predicate | "_" ) "=>" ( Branch | Expr ) [ "," ] } .
func (p *parser) cfgSelect() {
	chosen := branches{parser: p}
	for !p.AtAny(closers) && !p.Recovering() {
		start, from := p.Mark(), p.Position()
		holds := p.Eat(kwWildcard) || p.predicate().holds
		p.Expect(token.FatArrow)
		chosen.parse(start, from, holds, func() {
			if p.At(token.LBrace) {
				p.branch()
			} else {
				p.expr()
				p.As(role.Value)
			}
		})
		p.Eat(token.Comma)
	}
}

// Branch = "{" ( Items | Statements ) "}" . What it declares belongs to the scope around the macro.
func (p *parser) branch() {
	start := p.Mark()
	p.bracketed(token.LBrace, p.itemsOrStatements)
	p.Finish(start, tree.Block).As(role.Members)
}

func (p *parser) itemsOrStatements() {
	if p.place == inBlock {
		p.statements(closers)
	} else {
		p.items(closers)
	}
}
