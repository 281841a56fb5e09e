package rust

import (
	"cmp"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// relativeToType is the doubt of a path that goes on after a type, which only the types themselves can settle.
const relativeToType = core.Dependent

// path returns what a path means as far as modules and enums decide it. Locals are for the caller to try first.
func (r *rules) path(n tree.Node, ns namespace) binding {
	n = withoutArguments(n)
	switch n.Kind() {
	case tree.Ident:
		return r.lexical(n, n.Name(), ns)
	case tree.Keyword:
		if n.Name() == words.selfType {
			return binding{doubt: relativeToType}
		}
		return r.moduleByKeyword(n)
	case tree.Member:
		if n.Op() == token.ColonColon {
			return r.qualified(n.Child(role.Receiver), n.Child(role.Member), ns)
		}
	case tree.Cast:
		return binding{doubt: relativeToType}
	}
	return binding{doubt: core.UnknownReceiver}
}

func withoutArguments(n tree.Node) tree.Node {
	if n.Kind() == tree.Generic {
		return n.First()
	}
	return n
}

func (r *rules) qualified(prefix, name tree.Node, ns namespace) binding {
	if !prefix.Exists() {
		return r.afterRoot(r.crateOf(r.Enclosing(name)), name.Name(), ns)
	}
	container := r.container(prefix)
	owner := container.symbol
	switch {
	case !container.exists():
		return container
	case container.outside != 0 && !isCapitalized(prefix.LastName()) && !isPrimitive(container.outside),
		container.generic == 0 && (owner.IsFile() || owner.Kind() == tree.Module):
		found := r.step(container, name, ns)
		// The module str does not hide the type str.
		if !found.symbol.Exists() && isPrimitive(prefix.Name()) {
			return binding{doubt: relativeToType}
		}
		return found
	case container.generic == 0 && owner.Kind() == tree.Enum:
		if found := r.member(container, name.Name(), ns); found.exists() {
			return found
		}
	}
	return binding{doubt: relativeToType}
}

// container returns what the part of a path before "::" means.
func (r *rules) container(prefix tree.Node) binding {
	if prefix.Kind() == tree.Member {
		return r.prefixes.Get(r.Resolver, prefix, func() binding { return r.path(prefix, types) })
	}
	found := r.path(prefix, types)
	switch {
	case found.exists() || prefix.Kind() != tree.Ident:
		return found
	case isPrimitive(prefix.Name()):
		return binding{doubt: relativeToType}
	case found.doubt == core.External || !isCapitalized(prefix) && found.doubt != core.UnknownMacro:
		return r.orOutside(found, prefix.Name())
	}
	return found
}

func isCapitalized(name tree.Node) bool {
	initial, _ := utf8.DecodeRuneInString(name.Text())
	return unicode.IsUpper(initial)
}

// resolvePath answers for a segment of a path outside a use tree.
func (r *rules) resolvePath(name tree.Node) core.Answer {
	whole := name.Whole()
	ns := namespaceOf(whole)
	if ns == values && name.Role() != role.Member {
		if local := r.localNamed(name); local.Exists() {
			return core.Answer{Local: local}
		}
		if field := r.fieldInAttribute(name); field.Exists() {
			return core.Found(field)
		}
	}
	found := r.segment(name, ns)
	switch {
	case found.generic != 0:
		return core.Answer{Local: genericNode(r.DetailNode(found.symbol), found.generic-1)}
	case found.doubt == relativeToType && name.Role() == role.Member:
		return r.resolveAssociated(name, ns)
	case !found.exists() && ns == macros && len(r.macros().named[name.Name()]) > 0 && found.doubt != core.External:
		return core.Unresolved(core.NotFound)
	case found.doubt == relativeToType, !found.exists() && ns == macros:
		return core.Unresolved(core.External)
	case found.symbol.Exists() && r.mayNotBeAUse(name):
		found.doubt = cmp.Or(found.doubt, core.UnknownMacro)
	case !found.exists() && r.mayNotBeAUse(name):
		found.doubt = core.UnknownMacro
	}
	return found.answer()
}

// segment returns what a path means up to one of its names.
func (r *rules) segment(name tree.Node, ns namespace) binding {
	whole := name.Whole()
	if isPrefix(whole) {
		if isPrimitive(name.Name()) && r.path(whole.Parent(), values).doubt == relativeToType {
			return binding{outside: name.Name()}
		}
		return r.container(whole)
	}
	found := r.path(whole, ns)
	if found.exists() && !isMisplacedModule(found, whole) || ns == macros || found.doubt == relativeToType {
		return found
	}
	// Generic arguments and the arguments of macros can be types or values.
	other := r.path(whole, types+values-ns)
	if other.symbol.Kind() == tree.Module && (name.Is(tree.Doubtful) || r.mayNotBeAUse(name)) {
		return found
	}
	return other.unless(found)
}

// isMisplacedModule reports whether what was read as a type, in a macro's arguments, turned out to be a module.
func isMisplacedModule(found binding, whole tree.Node) bool {
	return found.symbol.Kind() == tree.Module && whole.Role() == role.Type
}

func isPrefix(whole tree.Node) bool {
	return whole.Role() == role.Receiver && whole.Parent().Kind() == tree.Member && whole.Parent().Op() == token.ColonColon
}

// namespaceOf tells from its place what kind of thing a path names.
func namespaceOf(whole tree.Node) namespace {
	holder := whole.Parent()
	switch whole.Role() {
	case role.Type, role.Base, role.Constraint, role.Qualifier, role.Modifier:
		return types
	}
	switch kind := holder.Kind(); {
	case kind == tree.Directive, kind == tree.MacroCall && whole.Role() == role.Callee:
		return macros
	case isPrefix(whole), kind == tree.Generic, kind == tree.TypeParam,
		kind == tree.Unary && holder.Op() == token.Question:
		return types
	case kind == tree.Tuple || kind == tree.Paren:
		return namespaceOf(holder)
	}
	return values
}

// resolveAssociated answers for the name after a type or trait.
func (r *rules) resolveAssociated(name tree.Node, ns namespace) core.Answer {
	path := name.Parent()
	if ns == values && !name.Is(tree.Doubtful) {
		return r.inferred(name)
	}
	if found := r.associatedTypeNamed(path); found.Exists() {
		return core.Found(found).Doubting(r.doubtOf(found))
	}
	if ns == types {
		if variant := r.variantNamed(r.lower().typ(path.Child(role.Receiver)), name.Name()); variant.Exists() {
			return core.Found(variant).Doubting(r.doubtOf(variant))
		}
	}
	return r.inferred(name)
}

// associatedTypeNamed returns the declaration of the associated type that a path ends in.
func (r *rules) associatedTypeNamed(path tree.Node) core.Symbol {
	own := r.ownAssociatedType(path)
	if own.Parent().Kind() == tree.Impl && !r.implOf(own.Parent()).trait.Is(core.Named) {
		return own
	}
	if found := r.lower().associated(path); found.Is(projection) {
		return found.Symbol
	}
	return core.Symbol{}
}

// ownAssociatedType returns what the impl around Self::Name declares under that name.
func (r *rules) ownAssociatedType(path tree.Node) core.Symbol {
	if path.Child(role.Receiver).Name() != words.selfType {
		return core.Symbol{}
	}
	declared := selfOwner(r.Enclosing(path)).Declared(path.Child(role.Member).Name())
	return first(core.PreferActive(core.Keep(declared, func(s core.Symbol) bool { return s.Kind() == tree.Alias })))
}

// selfOwner returns the impl, trait or type that gives Self its meaning inside s.
func selfOwner(s core.Symbol) core.Symbol {
	for s.Exists() && s.Kind() != tree.Impl && (!s.Kind().IsType() || s.Kind() == tree.Alias) {
		s = s.Parent()
	}
	return s
}

func (r *rules) variantNamed(t *core.Type, name tree.Name) core.Symbol {
	if !t.Is(core.Named) || t.Symbol.Kind() != tree.Enum {
		return core.Symbol{}
	}
	return first(core.PreferActive(t.Symbol.Declared(name)))
}

// constructed returns the struct or variant that the path of a literal or pattern names, and its type.
func (l lowering) constructed(path tree.Node) (core.Symbol, *core.Type) {
	found := l.path(path, types)
	if variant := found.item(); variant.Kind() == tree.EnumMember {
		if prefix := withoutArguments(path).Child(role.Receiver); prefix.Kind() == tree.Generic {
			path = prefix
		}
		return variant, core.NamedType(variant.Parent(), l.inferredArguments(variant.Parent(), path)...)
	}
	if bare := withoutArguments(path); bare.Kind() == tree.Member && found.doubt == relativeToType {
		enum := l.valueType(bare.Child(role.Receiver))
		if variant := l.variantNamed(enum, bare.Child(role.Member).Name()); variant.Exists() {
			return variant, enum
		}
	}
	t := l.valueType(path)
	if !t.Is(core.Named) {
		return core.Symbol{}, t
	}
	return t.Symbol, t
}

// resolveLabel answers for a field in a literal or pattern, or for the Item of Iterator<Item = T>.
func (r *rules) resolveLabel(name, holder tree.Node) core.Answer {
	if holder.Kind() == tree.Generic {
		trait := r.lower().traitRef(holder, nil)
		if found := r.lower().projectionIn(trait, name.Name()); found != nil {
			return core.Found(found.Symbol)
		}
		return core.Unresolved(core.External)
	}
	owner, t := r.lower().constructed(holder.Child(role.Type))
	if field := fieldNamed(owner, name.Name()); field.Exists() {
		return core.Found(field).Doubting(r.doubtOf(field))
	}
	return core.Unresolved(r.whyNoMember(t, name.Name()))
}

func fieldNamed(owner core.Symbol, name tree.Name) core.Symbol {
	isField := func(s core.Symbol) bool { return s.Kind() == tree.Field }
	return first(core.PreferActive(core.Keep(owner.Declared(name), isField)))
}
