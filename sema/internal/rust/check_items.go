package rust

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

func (r *rules) checkDeclaration(n tree.Node) []core.Finding {
	s, name := r.SymbolOf(n), n.Child(role.Name)
	switch {
	case !r.isSure(s):
		return nil
	case s.Kind() == tree.Impl:
		return []core.Finding{r.checkImpl(n), r.checkBounds(n.Child(role.Base))}
	case isMounting(s) && !r.contents(s).Exists() && !r.mayBeWrittenByBuild(s):
		return []core.Finding{core.Findingf(core.UnresolvedImport, n, "no file holds the module %s", s.Text())}
	case s.Kind() == tree.Struct, s.Kind() == tree.Enum:
		return []core.Finding{r.checkDuplicate(s, name), r.checkDerives(s, n)}
	case isTraitImpl(s.Parent()):
		return []core.Finding{r.checkDuplicate(s, name), r.checkImplMember(s, name)}
	}
	return []core.Finding{r.checkDuplicate(s, name)}
}

// mayBeWrittenByBuild reports whether the file of a module may lie where we do not look, or appear later.
func (r *rules) mayBeWrittenByBuild(module core.Symbol) bool {
	for s := module; !s.IsFile(); s = s.Parent() {
		if s.Node().Child(role.Attribute).First().Exists() && s.File.Outline.MayMention(words.path) {
			return true
		}
	}
	owner := r.crateOf(module).project
	return owner != nil && slices.ContainsFunc(owner.Crates, func(c project.Crate) bool {
		script := r.File(c.Root)
		return c.Kind == project.BuildScript && script != nil && script.Outline.MayQuote(module.Name())
	})
}

// checkDuplicate finds an earlier namesake in one namespace (the Reference, "Namespaces"). The inherent impls
// of a type that is not generic share theirs.
func (r *rules) checkDuplicate(s core.Symbol, name tree.Node) core.Finding {
	owner := s.Parent()
	isInCode := s.Decl().InBody || holdsItems(owner) && !isModule(owner)
	if s.Name() == 0 || s.Kind() == tree.Macro || isInCode || isConditional(s) {
		return core.Finding{}
	}
	namesakes := owner.Declared(s.Name())
	if owner.Kind() == tree.Impl && !isTraitImpl(owner) && len(r.catalog().members[s.Name()]) > 1 {
		if self := r.implOf(owner).self; isWorkspaceType(self) && len(self.Args) == 0 && !isConditional(owner) {
			namesakes = nil
			for _, i := range r.implsOn(headOf(self)).inherent[s.Name()] {
				namesakes = append(namesakes, i.symbol.Declared(s.Name())...)
			}
		}
	}
	for _, other := range namesakes {
		isShared := func(ns namespace) bool { return ns.holds(s) && ns.holds(other) }
		clashes := s.Kind() == tree.Field && other.Kind() == tree.Field || slices.ContainsFunc(namespaces, isShared)
		if other.Compare(s) < 0 && clashes && !other.Decl().InBody && !isConditional(other) && r.isSure(other) &&
			r.isCompiled(other.File) {
			return core.Findingf(core.Duplicate, name, "%s is declared twice", r.title(s)).Against(other)
		}
	}
	return core.Finding{}
}

// checkImportedTwice finds a name that a module imports, and declares or has imported before.
func (r *rules) checkImportedTwice(item tree.Node) core.Finding {
	name, module := cmp.Or(item.Child(role.Alias), item.Child(role.Path).LastName()), r.Enclosing(item)
	leaves := core.Keep(r.scopeOf(module).named[name.Name()], func(leaf *imported) bool {
		return !leaf.inactive && !leaf.inCode && !leaf.extern && !leaf.item.Child(role.Attribute).Exists()
	})
	at := slices.IndexFunc(leaves, func(leaf *imported) bool { return leaf.name.Span() == name.Span() })
	if at < 0 || item.Op() != token.None || len(leaves)+len(module.Declared(name.Name())) < 2 {
		return core.Finding{}
	}
	for _, ns := range namespaces[:macros] {
		binds := func(leaf *imported) bool {
			target := r.importTarget(leaf, ns)
			isItem := target.symbol.Kind().IsType() || target.symbol.Kind().IsRoutine() || target.symbol.Kind().IsData()
			// What a module has by a glob may be for itself alone.
			prefix := leaf.usePath
			prefix.segments = prefix.segments[:len(prefix.segments)-1]
			source := r.contents(r.followUsePath(prefix, types, nil).item())
			isOffered := source.Exists() && (source == target.symbol.Parent() || len(r.scopeOf(source).globs) == 0)
			return isItem && isOffered && target.doubt == core.NoDoubt && r.canSee(moduleOf(module), target.symbol)
		}
		declared := first(core.Keep(module.Declared(name.Name()), func(s core.Symbol) bool {
			return ns.holds(s) && r.isSure(s) && !isConditional(s) && !s.Decl().InBody
		}))
		if binds(leaves[at]) && (declared.Exists() || slices.ContainsFunc(leaves[:at], binds)) {
			return core.Findingf(core.Duplicate, name, "this module has %s already", name.Text()).Against(declared)
		}
	}
	return core.Finding{}
}

// implementedTrait returns the trait of an impl, if all its members are known.
func (r *rules) implementedTrait(block core.Symbol) core.Symbol {
	found := r.path(block.Node().Child(role.Base), types)
	trait := found.item()
	if trait.Kind() != tree.Trait || found.doubt != core.NoDoubt || !r.isSole(trait) || r.scopeOf(trait).hasMacros {
		return core.Symbol{}
	}
	return trait
}

// checkImpl finds the members that a trait leaves to its impls (the Reference, "Trait implementations").
func (r *rules) checkImpl(n tree.Node) core.Finding {
	block := r.SymbolOf(n)
	trait := r.implementedTrait(block)
	if !trait.Exists() || isNegative(block) || r.scopeOf(block).hasMacros || len(r.extensibleIn(block)) > 0 {
		return core.Finding{}
	}
	var missing []string
	for member := range trait.Children() {
		// A type without a size need not have what only sized ones can.
		hasWhere := member.Node().Child(role.Constraint).Kind() == tree.Constraint
		mayBeLeftOut := hasWhere && r.mayBeUnsized(r.implOf(block).self)
		isNeeded := member.Has(mod.Forward) && r.isSole(member) && !isConditional(member)
		if isNeeded && !mayBeLeftOut && len(block.Declared(member.Name())) == 0 {
			missing = append(missing, member.Text())
		}
	}
	if len(missing) == 0 || slices.ContainsFunc(r.NamingAsBase(tree.Rust, trait.Name()), canBeSpecialized) {
		return core.Finding{}
	}
	at := n.Child(role.Base).LastName()
	return core.Findingf(core.MissingMember, at, "this impl of %s lacks %s", trait.Text(), listOf(missing)).Against(trait)
}

// mayBeUnsized looks no further than the last field of a struct (the Reference, "Dynamically sized types").
func (r *rules) mayBeUnsized(t *core.Type) bool {
	if !t.Is(core.Named) {
		return true
	}
	fields := r.fieldTypes(t.Symbol)
	if t.Symbol.Kind() != tree.Struct || len(fields) == 0 {
		return t.Symbol.IsBuiltIn()
	}
	last := fields[len(fields)-1]
	return !last.Is(core.Reference) && new(table).classOf(last) == anyType
}

// canBeSpecialized reports whether a narrower impl may inherit the members of one.
func canBeSpecialized(block core.Symbol) bool {
	return slices.ContainsFunc(slices.Collect(block.Children()), func(s core.Symbol) bool { return s.Has(mod.Default) })
}

func (r *rules) checkImplMember(s core.Symbol, name tree.Node) core.Finding {
	trait := r.implementedTrait(s.Parent())
	if !trait.Exists() || len(r.extensibleIn(trait)) > 0 {
		return core.Finding{}
	}
	namesakes := trait.Declared(s.Name())
	if len(namesakes) == 0 {
		return core.Findingf(core.OverridesNothing, name, "%s has no member %s", trait.Text(), s.Text()).Against(trait)
	}
	declared := namesakes[0]
	if len(namesakes) > 1 || s.Kind() != tree.Method || declared.Kind() != tree.Method || isExcluded(declared) {
		return core.Finding{}
	}
	if wanted := r.signatureDifference(s, declared); wanted != "" {
		return core.Findingf(core.SignatureMismatch, name, "%s %s", r.title(declared), wanted).Against(declared)
	}
	return core.Finding{}
}

// signatureDifference words what a trait's method has and that of an impl does not, or returns "".
func (r *rules) signatureDifference(method, declared core.Symbol) string {
	own, wanted := r.signatureOf(method), r.signatureOf(declared)
	hasTypedSelf := func(s core.Symbol) bool { return s.Node().Child(role.Param).Child(role.Type).Exists() }
	isPlain := !hasTypedSelf(method) && !hasTypedSelf(declared)
	switch {
	case countOf(method.Node(), role.Param) < 0 || countOf(declared.Node(), role.Param) < 0:
		return ""
	case own.isMethod && !wanted.isMethod:
		return "takes no self"
	case own.isMethod != wanted.isMethod, isPlain && !slices.Equal(own.wrappers, wanted.wrappers):
		return "takes self as " + r.spellDeclared(wanted.params[0])
	case len(own.params) != len(wanted.params):
		return "takes " + core.Arity{Least: len(wanted.params), Most: len(wanted.params)}.String()
	case genericCount(method) != genericCount(declared):
		return fmt.Sprintf("has %d generic parameters", genericCount(declared))
	}
	differs := func(actual, declared *core.Type) bool {
		for actual.Is(core.Reference) && declared.Is(core.Reference) {
			actual, declared = actual.Arg(0), declared.Arg(0)
		}
		return new(table).differs(actual, declared)
	}
	trait := r.implOf(method.Parent()).trait
	for i, param := range wanted.params {
		param = param.Within(trait)
		if differs(own.params[i], param) {
			return "takes " + r.spellDeclared(param) + ", not " + r.spellDeclared(own.params[i])
		}
	}
	result := r.lower().resultOf(declared.Node()).Within(trait)
	if isAsync(method) == isAsync(declared) && differs(r.lower().resultOf(method.Node()), result) {
		return "returns " + r.spellDeclared(result)
	}
	return ""
}
