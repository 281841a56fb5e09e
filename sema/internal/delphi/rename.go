package delphi

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) Scoping() core.Scoping {
	return core.Scoping{ValuesHideTypes: true, OpenEnums: true, ResultVariable: true}
}

func (r *rules) FixedName(s core.Symbol) string {
	if s.Kind() == tree.Module {
		return core.NamedForFile
	}
	return ""
}
