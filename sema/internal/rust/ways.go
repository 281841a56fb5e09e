package rust

import (
	"path"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

func (r *rules) Exposure(s core.Symbol) core.Exposure {
	if !s.Kind().IsRoutine() {
		return core.Exposure{}
	}
	for directive := range directives(s.Node()) {
		if directive.Child(role.Callee).Exists() {
			return core.Exposure{Via: via.Framework, Note: "has the attribute " + directive.Child(role.Callee).LastName().Text()}
		}
	}
	switch {
	case s.Has(mod.Exported):
		return core.Exposure{Via: via.FFI}
	case derivedName(s) != 0 || s.Has(mod.Test) && !s.Parent().Has(mod.Test):
		return core.Exposure{Via: via.Framework}
	case s.Kind() == tree.Function && (s.Name() == words.serialize || s.Name() == words.deserialize):
		// #[serde(with = "module")] names only the module.
		return core.Exposure{Via: via.Framework}
	case s.Has(mod.Public) && r.generatedCallers(s) != core.NoDoubt:
		return core.Exposure{Via: via.Implicit, Doubt: core.UnknownMacro}
	}
	return core.Exposure{}
}

func (r *rules) Entry(s core.Symbol) core.Entry {
	switch {
	case s.Kind() != tree.Function || s.Name() != words.main || !s.Parent().IsFile():
		return core.NoEntry
	case path.Base(s.File.Path) == "build.rs":
		return core.Helper
	}
	return core.Main
}
