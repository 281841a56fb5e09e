package cpp

import (
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// SpellTypeOf implements core.Rules.
func (r *rules) SpellTypeOf(name tree.Node) string {
	return core.Notation(r.notation).Spell(r.typeOfName(name))
}

func (r *rules) notation(t *core.Type, args []string) string {
	written := r.unqualifiedNotation(t, args)
	switch {
	case written == "" || !t.Modifiers.Has(mod.Const):
		return written
	case t.Is(core.Pointer):
		return written + " const"
	}
	return "const " + written
}

func (r *rules) unqualifiedNotation(t *core.Type, args []string) string {
	list := strings.Join(args, ", ")
	switch {
	case t == nullType:
		return "nullptr_t"
	case t.Is(core.Builtin):
		return strings.Split("void,"+arithmeticNames, ",")[t.Index]
	case t.Is(core.Named) && len(args) > 0 && t.Args[len(args)-1].Is(core.Meta):
		return args[len(args)-1] + "::" + core.Applied(t.Symbol.Text(), args[:len(args)-1])
	case t.Is(core.Meta), t.Is(core.Tuple):
		return list
	case t.Is(core.Pointer):
		return list + "*"
	case t.Is(core.Reference):
		return list + strings.Repeat("&", 1+int(t.Index))
	case t.Is(core.Array):
		return list + "[]"
	case t.Is(core.Function):
		return args[len(args)-1] + "(" + strings.Join(args[:len(args)-1], ", ") + ")"
	case t.Is(typedForm):
		return args[0]
	case t.Is(constantForm):
		return strconv.Itoa(int(t.Index))
	}
	return r.UsualSpelling(tree.Cpp, t, args)
}
