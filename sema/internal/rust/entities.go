package rust

import (
	"cmp"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) Entity(core.Symbol) []core.Symbol { return nil }

func (r *rules) Owner(s core.Symbol) core.Symbol {
	switch {
	case s.Kind() == tree.Impl:
		return r.implemented(s)
	case s.Parent().Kind() == tree.Impl:
		return r.implemented(s.Parent())
	}
	return s.Parent()
}

// implemented returns the workspace's type that an impl is for, or else what is written around the impl.
func (r *rules) implemented(block core.Symbol) core.Symbol {
	written := block.Node().Child(role.Qualifier)
	// Most impls stand beside their type, which spares building the module tree's imports.
	if name := withoutArguments(written); name.Kind() == tree.Ident && !genericNamed(block, name.Name(), types).exists() {
		if beside := memberOf(block.Parent(), name.Name(), types); beside.Kind().IsType() && beside.Kind() != tree.Alias {
			return beside
		}
	}
	declared := declarationOf(r.lower().selfType(block))
	if declared.Exists() && declared.IsOutside() == block.IsOutside() {
		return declared
	}
	return block.Parent()
}

// declarationOf returns the type or trait that t is, or refers to.
func declarationOf(t *core.Type) core.Symbol {
	for t.Is(core.Reference) || t.Is(core.Pointer) {
		t = t.Arg(0)
	}
	switch {
	case t.Is(core.Named):
		return t.Symbol
	case t.Is(object) || t.Is(opaque):
		return headOf(withArgs(core.TypeOf(object), t.Args)).symbol
	}
	return core.Symbol{}
}

func (r *rules) Namespace(file *core.File) string {
	return cmp.Or(file.Module, r.placeOf(file).namespace)
}

// SearchKeys adds the name that a derive macro goes by, and the Self that can construct a tuple struct.
func (r *rules) SearchKeys(s core.Symbol) []tree.Name {
	switch {
	case s.Kind() == tree.Struct && s.Node().Child(role.Param).Exists():
		return []tree.Name{words.selfType}
	case s.IsFile():
		return []tree.Name{nameOf(r.crateOf(s).Name)}
	}
	return []tree.Name{derivedName(s)}
}
