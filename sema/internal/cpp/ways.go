package cpp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

func (r *rules) Exposure(s core.Symbol) core.Exposure {
	switch kind := s.Kind(); {
	case kind == tree.Operator, kind == tree.Destructor, kind == tree.Constructor,
		kind.IsRoutine() && slices.Contains(calledByLanguage, s.Text()):
		return core.Unlisted
	case kind == tree.Macro && r.vocabulary().MayHave(tree.NameOf("#"+s.Text())):
		return core.Unlisted
	case kind.IsRoutine() && (s.Has(mod.Test) || hasModifier(s, "registered")):
		return core.Exposure{Via: via.Framework}
	}
	return core.Exposure{}
}

var entryPoints = strings.Fields(`main wmain WinMain wWinMain`)

func (r *rules) Entry(s core.Symbol) core.Entry {
	if s.Kind() == tree.Function && s.Parent().IsFile() && slices.Contains(entryPoints, s.Text()) {
		return core.Main
	}
	return core.NoEntry
}

// isQualified reports whether a name stands after "::", which suppresses the virtual call ([class.virtual]).
func isQualified(name tree.Node) bool {
	return name.Role() == role.Member && name.Parent().Op() == token.ColonColon
}
