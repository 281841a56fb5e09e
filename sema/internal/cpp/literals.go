package cpp

import (
	"math"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// characterTypes lacks "u8", whose type C++20 has changed.
var characterTypes = map[string]string{"": "char", "L": "wchar_t", "u": "char16_t", "U": "char32_t"}

func (r *rules) literal(n tree.Node) value {
	text := n.Text()
	end := strings.LastIndexAny(text, `"'`) + 1
	if n.Op() == token.Number {
		before, _, _ := strings.Cut(text, "_")
		end = len(before)
	}
	v := plainLiteral(n.Op(), text[:end])
	if end == len(text) {
		return v
	}
	// A suffix calls the literal operator of its name ([lex.ext]).
	at := r.lookupAt(n)
	found := r.inEnclosingNamespaces(r.enclosingNamespace(at.inside), tree.NameOf(`operator""`+text[end:]), &at)
	overloads := prefer(r.overloadsIn(nil, found), func(o overload) bool {
		params := r.signatureOf(o.Symbol).params
		return len(params) > 0 && core.Equal(params[0], decay(v.t))
	})
	return r.resultOfCall(selection{overloads: overloads}, func() invocation { return invocation{} })
}

func plainLiteral(kind token.Kind, text string) value {
	if kind == token.Number {
		return number(strings.ToLower(strings.ReplaceAll(text, "'", "")))
	}
	prefix := strings.TrimSuffix(text[:max(0, strings.IndexAny(text, `"'`))], "R")
	character := builtin(characterTypes[prefix])
	if kind == token.Char {
		if len(text) > len("'a'") && text[0] == '\'' && text[1] != '\\' {
			// It has several characters ([lex.ccon]).
			return value{t: intType}
		}
		return value{t: character}
	}
	return value{t: core.TypeOf(core.Array, qualify(character, mod.Const)), lvalue: true}
}

var (
	integerSuffixes = map[string]string{
		"": "int", "u": "unsigned int", "l": "long", "ul": "unsigned long", "lu": "unsigned long",
		"z": "long", "uz": "unsigned long", "zu": "unsigned long",
		"ll": "long long", "ull": "unsigned long long", "llu": "unsigned long long",
	}
	floatSuffixes = map[string]string{"": "double", "f": "float", "l": "long double"}
)

func number(text string) value {
	digits := strings.TrimRight(text, "ulz")
	if magnitude, err := strconv.ParseUint(digits, 0, 64); err == nil {
		written := builtin(integerSuffixes[text[len(digits):]])
		return value{t: widened(written, magnitude, text[0] != '0'), zero: magnitude == 0}
	}
	digits = strings.TrimRight(text, "fl")
	if _, err := strconv.ParseFloat(digits, 64); err != nil {
		return value{}
	}
	return value{t: builtin(floatSuffixes[text[len(digits):]])}
}

// widened returns the first type from t on that holds a literal. A decimal one does not turn unsigned ([lex.icon]).
func widened(t *core.Type, magnitude uint64, decimal bool) *core.Type {
	unsigned := builtin("unsigned int")
	switch {
	case t != intType && t != unsigned, magnitude <= math.MaxInt32:
		return t
	case magnitude <= math.MaxUint32 && (t == unsigned || !decimal):
		return unsigned
	case t == unsigned || magnitude > math.MaxInt64:
		return sizeType
	}
	return builtin("long")
}
