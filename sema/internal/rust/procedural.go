package rust

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Procedural macros are not run. The commonest have models, and what the others may add is a doubt.

// faithfulAttributes leave their item as it is written, and declare nothing beside it. Some only steer a derive.
var faithfulAttributes = nameSet(`async_recursion async_trait instrument main test serial test_case traced_test
	doc_cfg pyfunction pymethods serde serde_as skip_serializing_none error clap command arg group value strum sqlx
	schemars display from zeroize`)

// mayBeRewritten reports whether a declaration has an attribute macro that may change it in any way.
func mayBeRewritten(declaration tree.Node) bool {
	return slices.ContainsFunc(everyDirective(declaration), func(directive tree.Node) bool {
		macro := macroOf(directive)
		return macro.Exists() && !faithfulAttributes[macro.Name()] && macro.Name() != words.pinProject
	})
}

// containedMacros may add members, or change a signature. They leave code as it is written, and name what they declare
// after their item or as its attributes say.
var containedMacros = nameSet(`Builder TypedBuilder builder Getters Setters CopyGetters Constructor new Deref DerefMut
Into AsRef AsMut TryFrom Add Sub IsVariant EnumIs EnumIter EnumDiscriminants
strum_discriminants EnumCount FromRepr AsRefStr IntoStaticStr VariantNames
Type Encode Decode Arbitrary Pod Zeroable Component Resource Event Reflect Queryable Insertable Selectable
Identifiable AsChangeset Message ToSchema Validate Diagnostic diagnostic FromPrimitive ToPrimitive TryFromPrimitive
IntoPrimitive Serialize_repr Deserialize_repr FromPyObject rstest fixture case bench get post put patch delete route
pyclass pyo3 getter setter staticmethod classmethod napi wasm_bindgen wasm_bindgen_test`)

// hasOnlyContainedMacros reports whether each procedural macro on a declaration is at least contained.
func (r *rules) hasOnlyContainedMacros(declaration tree.Node) bool {
	for _, directive := range everyDirective(declaration) {
		// A case of rstest may have a name: case::empty.
		macro, prefix := macroOf(directive), directive.Child(role.Callee).Child(role.Receiver)
		if macro.Exists() && !faithfulAttributes[macro.Name()] && !containedMacros[macro.Name()] && prefix.Text() != "case" {
			return false
		}
	}
	for _, derived := range derives(declaration) {
		if !containedMacros[derived.LastName().Name()] && !r.modelOfDerive(r.SymbolOf(declaration), derived).Exists() {
			return false
		}
	}
	return true
}

// derivation is what is known of the derives of a type.
type derivation struct {
	models     []core.Symbol
	hasUnknown bool
	builder    builderKind
}

// builderKind tells how a derived builder ends. It is the Index of the builder's Outside type.
type builderKind int32

const (
	buildsValue builderKind = iota + 1
	buildsResult
)

func (r *rules) derivationOf(s core.Symbol) derivation {
	return r.derivations.Get(r.Resolver, s, func() (found derivation) {
		for _, derived := range derives(s.Node()) {
			model := r.modelOfDerive(s, derived)
			if model.Exists() {
				found.models = append(found.models, model)
				continue
			}
			found.hasUnknown = true
			switch name := derived.LastName().Text(); {
			case name == "Builder" && r.comesFrom(s, derived, "derive_builder"):
				found.builder = buildsResult
			case name == "Builder" && r.comesFrom(s, derived, "bon"), name == "TypedBuilder":
				found.builder = buildsValue
			}
		}
		return found
	})
}

func (r *rules) modelOfDerive(s core.Symbol, derived tree.Node) core.Symbol {
	name := derived.LastName().Name()
	for maker := range r.model().derives.Children() {
		model := first(maker.Declared(name))
		if model.Exists() && (standardDerives[name] || r.comesFrom(s, derived, maker.Text())) {
			return model
		}
	}
	return core.Symbol{}
}

// comesFrom reports whether a derive of s is that of a crate, or of its companion such as serde_derive.
// One whose path starts at no dependency is taken to be, if the crate is one.
func (r *rules) comesFrom(s core.Symbol, derived tree.Node, maker string) bool {
	root := derived
	for root.Child(role.Receiver).Exists() {
		root = root.Child(role.Receiver)
	}
	root = root.LastName()
	if leaves := r.scopeOf(moduleOf(s)).named[root.Name()]; len(leaves) > 0 {
		root = leaves[0].segments[0]
	}
	own := r.crateOf(s)
	if strings.HasPrefix(root.Text(), maker) || own.dependsOn(root.Name()) {
		return strings.HasPrefix(root.Text(), maker)
	}
	return own.dependsOn(nameOf(maker)) && len(r.macros().named[derived.LastName().Name()]) == 0
}

// derivedImpls returns the impls of standard traits that the derives of a type write.
func (r *rules) derivedImpls(s core.Symbol) (impls []*impl) {
	add := func(trait *core.Type) {
		impls = append(impls, &impl{s, trait.Arg(0), trait, genericCount(s), r.isInactive(s)})
	}
	for _, model := range r.derivationOf(s).models {
		self := r.lower().selfType(s)
		for _, trait := range r.predicatesOf(model) {
			add(trait.Substitute(model, []*core.Type{self}))
		}
		if model.Parent().Text() != "thiserror" {
			continue
		}
		for _, field := range fieldsIn(s.Node()) {
			if hasAttributeMacro(field, words.from) {
				add(core.NamedType(r.model().named["From"], self, r.lower().typ(field.Child(role.Type))))
			}
		}
	}
	return impls
}

// derivedMember returns the function of a name that a derive gives to a type.
func (r *rules) derivedMember(t *core.Type, name tree.Name) core.Symbol {
	if !isWorkspaceType(t) {
		return core.Symbol{}
	}
	for _, model := range r.derivationOf(t.Symbol).models {
		if member := first(model.Declared(name)); member.Exists() {
			return member
		}
	}
	return core.Symbol{}
}

// hasUnknownMacro reports whether a macro may give a type any members.
func (r *rules) hasUnknownMacro(s core.Symbol) bool {
	return r.derivationOf(s).hasUnknown || mayBeRewritten(s.Node()) || unknownMacroAround(s).Exists()
}

// extensibleIn returns the items of a scope beside which a procedural macro may declare others.
func (r *rules) extensibleIn(owner core.Symbol) []core.Symbol {
	return r.extensible.Get(r.Resolver, owner, func() []core.Symbol {
		return slices.DeleteFunc(slices.Collect(owner.Children()), func(s core.Symbol) bool {
			isExtended := s.Kind().IsType() && (r.derivationOf(s).hasUnknown || namesProjection(s.Node()))
			return isExcluded(s) || !isExtended && !mayBeRewritten(s.Node())
		})
	})
}

// mayDeclareMore is extensibleIn for one item, by the names of its macros alone.
func mayDeclareMore(s core.Symbol) bool {
	isUnknown := func(derived tree.Node) bool {
		return !standardDerives[derived.LastName().Name()] && !commonDerives[derived.LastName().Name()]
	}
	return holdsItems(s.Parent()) &&
		(slices.ContainsFunc(derives(s.Node()), isUnknown) || namesProjection(s.Node()) || mayBeRewritten(s.Node()))
}

// commonDerives have a model, whichever of its crates they come from.
var commonDerives = nameSet("Serialize Deserialize Error")

// namesProjection reports whether pin_project may be told a name for the projection of a type.
func namesProjection(declaration tree.Node) bool {
	mayName := func(directive tree.Node) bool { return strings.Contains(macroOf(directive).Text(), "project") }
	return isPinProjected(declaration) && slices.ContainsFunc(everyDirective(declaration), mayName)
}

// builderIn returns the builder of a name that a derive declares in a scope.
func (r *rules) builderIn(owner core.Symbol, name tree.Name) binding {
	for _, s := range r.extensibleIn(owner) {
		if s.Kind() == tree.Struct && r.derivationOf(s).builder != 0 && builderName(s) == name {
			return binding{outside: name, built: s}
		}
	}
	return binding{}
}

func builderName(s core.Symbol) tree.Name { return nameOf(s.Text() + "Builder") }

// builderOf returns the type of the builder that a struct derives, or nil.
func (r *rules) builderOf(t *core.Type) *core.Type {
	if !isWorkspaceType(t) || r.derivationOf(t.Symbol).builder == 0 {
		return nil
	}
	kind := int32(r.derivationOf(t.Symbol).builder)
	return core.NewType(core.Type{Form: core.Outside, Name: builderName(t.Symbol), Index: kind, Args: []*core.Type{t}})
}

// builderStep returns the result of a method that a derived builder has, or nil.
func (b *body) builderStep(receiver *core.Type, method tree.Node) *core.Type {
	builder := b.known(receiver)
	if builder.Is(core.Reference) {
		builder = b.known(builder.Arg(0))
	}
	if !builder.Is(core.Outside) || builder.Index == 0 || len(b.implsOn(headOf(builder)).inherent[method.Name()]) > 0 {
		return nil
	}
	built := builder.Arg(0)
	switch {
	case method.Text() == "build" && builderKind(builder.Index) == buildsResult:
		return core.NamedType(b.std.result, built, outsideType)
	case method.Text() == "build":
		return built
	case fieldNamed(built.Symbol, nameOf(strings.TrimPrefix(method.Text(), "maybe_"))).Exists():
		return builder
	}
	return nil
}

// isAsync reports whether calling a function gives a future. The attributes of a runtime run that to its end.
func isAsync(function core.Symbol) bool {
	n := function.Node()
	return function.Has(mod.Async) && !hasAttributeMacro(n, words.main) && !hasAttributeMacro(n, words.test)
}
