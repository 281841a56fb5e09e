package cpp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
)

// hint is what a word has been declared as so far in the file, in any scope, and what its spelling suggests.
// Hints only choose between two readings that both parse.
type hint struct {
	is     meaning
	rank   rank
	ranked bool
	passed bool // it is an argument somewhere
	handed bool // the file has its cpptree.Handed
}

type meaning uint8

const (
	isType meaning = 1 << iota
	isTemplate
	isValue
	isValueParam // a template parameter that is a value
	isNamespace
)

// rank tells how much a name looks like a macro's.
type rank uint8

const (
	plainName    rank = iota
	reservedName      // __name: a macro, or any name in a standard library
	capitalName       // DWORD or EXPORT
	macroName         // LIB_EXPORT
	annotation        // _In_opt_ or CALLBACK: never a type
)

func (p *parser) hint(word syntax.Word) *hint {
	if missing := int(word) + 1 - len(p.hints); missing > 0 {
		p.hints = append(p.hints, make([]hint, missing+256)...)
	}
	return &p.hints[word]
}

// declare replaces what word was last declared as, except that a template or namespace stays one.
func (p *parser) declare(word syntax.Word, as meaning) {
	h := p.hint(word)
	h.is = h.is&(isTemplate|isNamespace) | as
}

func (p *parser) means(ahead int, meanings meaning) bool {
	return p.hint(p.Peek(ahead).Word).is&meanings != 0
}

func (p *parser) seemsType(ahead int) bool {
	return p.kind(ahead) == token.Ident && p.wordSeemsType(p.Peek(ahead).Word)
}

func (p *parser) wordSeemsType(word syntax.Word) bool {
	is := p.hint(word).is
	return is&isType != 0 || is&isValue == 0 && strings.HasSuffix(p.Spelling(word), "_t")
}

// seemsValue also trusts the conventions kLimit and g_limit.
func (p *parser) seemsValue(ahead int) bool {
	text := p.text(ahead)
	return p.means(ahead, isValue|isValueParam) ||
		len(text) > 2 && (text[0] == 'k' && isUpper(text[1]) || text[:2] == "g_")
}

func (p *parser) rank(ahead int) rank {
	t := p.Peek(ahead)
	if t.Kind != token.Ident {
		return plainName
	}
	h := p.hint(t.Word)
	if !h.ranked {
		h.ranked, h.rank = true, rankOf(p.Spelling(t.Word))
		if t.Soft == softAnnotation {
			h.rank = annotation
		}
	}
	if h.is&(isType|isNamespace) != 0 {
		return plainName
	}
	return h.rank
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isLower(r rune) bool { return 'a' <= r && r <= 'z' }

// endsInCapitals matches names such as lib_EXPORT.
func endsInCapitals(name string) bool {
	last := name[strings.LastIndexByte(name, '_')+1:]
	return len(last) > 3 && !strings.ContainsFunc(last, isLower)
}

func rankOf(name string) rank {
	core := strings.Trim(name, "_")
	lower := strings.IndexFunc(core, isLower)
	switch {
	case len(core) < 2:
		return plainName
	case lower < 0 && strings.Contains(core, "_"):
		return macroName
	case lower < 0, endsInCapitals(core):
		return capitalName
	case name[0] == '_' && isUpper(name[1]) && name[len(name)-1] == '_':
		return annotation
	case name[0] == '_' && name[1] == '_', strings.LastIndexByte(core[:lower], '_') > 1:
		return reservedName
	}
	return plainName
}
