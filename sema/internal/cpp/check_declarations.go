package cpp

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) CheckNode(n tree.Node, report func(core.Finding)) {
	if !n.Kind().IsDeclaration() && n.Kind() != tree.Local || n.Kind() == tree.Macro || isUndecided(n) {
		return
	}
	name, s := n.Child(role.Name), r.SymbolOf(n)
	switch {
	case name.Kind() != tree.Ident || name.Is(tree.Synthetic|tree.Doubtful):
	case n.Kind() == tree.Local:
		report(r.checkLocal(n))
	case isSpecialization(s) || s.Has(mod.Friend) || isTestCase(s) || n.Child(role.Attribute).Kind() == tree.Directive:
	case qualifierOf(s).Exists():
		report(r.checkOutOfLine(s, name))
	default:
		report(cmp.Or(r.checkOverride(s, name), r.checkRedefinition(s, name), r.checkRedeclaration(s, name)))
	}
}

// checkOverride reports a function that says "override" and matches no virtual one of a base ([class.virtual]).
func (r *rules) checkOverride(s core.Symbol, name tree.Node) core.Finding {
	if !s.Has(mod.Override) || !classOf(s).Exists() || isConversion(s) {
		return core.Finding{}
	}
	self := r.ownInstance(s.Parent())
	bases := r.instantiation().basesOf(self)
	isOpen := func(base *core.Type) bool { return !r.isClosed(base) }
	overridden, _ := r.Overridden(s)
	if len(overridden) > 0 || s.Kind() == tree.Destructor || slices.ContainsFunc(bases, isOpen) {
		return core.Finding{}
	}
	namesake := r.instantiation().inheritedMember(self, memberLookup{name: s.Name()}).first()
	if namesake.Exists() {
		return core.Findingf(core.OverridesNothing, name, "%s overrides nothing: it differs from %s::%s", s.Text(),
			namesake.Parent().Text(), s.Text()).Against(namesake)
	}
	return core.Findingf(core.OverridesNothing, name, "%s overrides nothing: no base has it", s.Text())
}

// checkOutOfLine reports the definition of a member that its class does not declare so, or defines already.
func (r *rules) checkOutOfLine(s core.Symbol, name tree.Node) core.Finding {
	class := r.qualifiedOwner(s)
	isOddlyNamed := isConversion(s) || s.Name() == qualifierOf(s).LastName().Name() && s.Name() != class.Name()
	if !isClass(class.Kind()) || !r.isWhole(class) || isOddlyNamed || r.Assumed() != core.NoDoubt {
		return core.Finding{}
	}
	declared := class.Declared(s.Name())
	if len(declared) == 0 {
		return core.Findingf(core.SignatureMismatch, name, "%s declares no %s", class.Text(), s.Text()).Against(class)
	}
	mayBeStatic := func(member core.Symbol) bool { return !isRoutine(member) && !isInstanceField(member) }
	if s.Kind().IsData() && !s.Node().Child(role.Value).Exists() && !slices.ContainsFunc(declared, mayBeStatic) {
		return core.Findingf(core.SignatureMismatch, name, "%s declares no static variable %s", class.Text(), s.Text()).
			Against(declared[0])
	}
	if !isRoutine(s) {
		return core.Finding{}
	}
	if s.Kind() == tree.Constructor && declared[0].Kind() == tree.Method && startsAfresh(name.Parent()) {
		return core.Findingf(core.SignatureMismatch, name, "%s is defined with no result type", s.Text()).
			Against(declared[0])
	}
	alike := core.Keep(declared, func(other core.Symbol) bool { return r.sameSignature(s, other) != core.No })
	switch {
	case len(alike) == 0:
		return core.Findingf(core.SignatureMismatch, name, "%s declares no %s with these parameters and qualifiers",
			class.Text(), s.Text()).Against(declared[0])
	case len(alike) > 1 || alike[0].Decl().Inactive || r.sameSignature(s, alike[0]) != core.Yes:
	case !alike[0].Has(mod.Forward) || alike[0].Has(mod.Default):
		return redefinition(name, alike[0])
	case r.differInResult(s, alike[0]):
		return core.Findingf(core.SignatureMismatch, name, "%s declares %s with another result", class.Text(), s.Text()).
			Against(alike[0])
	}
	for _, earlier := range s.Parent().Declared(s.Name()) {
		isEarlier := earlier.Index < s.Index && isSurelyDefined(earlier) && r.home(earlier) == r.home(s)
		if isEarlier && r.sameSignature(s, earlier) == core.Yes {
			return redefinition(name, earlier)
		}
	}
	return core.Finding{}
}

// declarationEnd matches a text that ends with a declaration, and then only comments and includes.
var declarationEnd = regexp.MustCompile(`([;{}]|\A)(\s|(//|#include).*\n|/\*[^/]*\*/)*\z`)

// startsAfresh reports whether no macro or branch that may hold a type stands before the qualifier of a definition.
func startsAfresh(definition tree.Node) bool {
	text := definition.File().Text
	start := int(definition.Child(role.Qualifier).Span().Start)
	return start < len(text) && declarationEnd.MatchString(text[:start])
}

// sameSignature tells whether two functions take the same. Templates may differ in ways that are not worked out.
func (r *rules) sameSignature(a, b core.Symbol) core.Fit {
	x, y := r.signatureOf(a), r.signatureOf(b)
	if r.isTypedFunction(b) {
		return core.Maybe
	}
	if !isRoutine(b) || a.Decl().Modifiers&objectQualifiers != b.Decl().Modifiers&objectQualifiers || x.open != y.open {
		return core.No
	}
	fit := (&deduction{rules: r}).matchAll(x.params, y.params)
	if len(r.templateParameters(a))+len(r.templateParameters(b)) > 0 || r.isConstrained(a) || r.isConstrained(b) ||
		slices.ContainsFunc(x.params, isLossy) || cpptree.Variant.On(a.Node()) || cpptree.Variant.On(b.Node()) {
		return min(fit, core.Maybe)
	}
	return fit
}

// isLossy reports whether types that differ may be held as one: the bound of an array may not be known, a function
// has no "noexcept", a constant that is passed on has no type, and the model's templates leave out some arguments.
func isLossy(t *core.Type) bool {
	return t == nil || t.Is(core.Array) || t.Is(core.Function) || t.Is(core.Outside) || t.Is(core.Parameter) ||
		t.Symbol.IsBuiltIn() && !isString(t) || takesAnyConstant(symbolOf(t)) || slices.ContainsFunc(t.Args, isLossy)
}

func (r *rules) differInResult(a, b core.Symbol) bool {
	x, y := r.typeOf(a.Node().Child(role.Type)), r.typeOf(b.Node().Child(role.Type))
	return r.same(x, y) == core.No
}

func isSurelyDeclared(s core.Symbol) bool {
	isPlain := !isUndecided(s.Node()) && !s.Decl().Synthetic && !isTestCase(s) && !s.Node().Is(cpptree.Guessed)
	return isPlain && !s.Has(mod.Friend) && !s.Decl().Inactive && !isSpecialization(s)
}

func isSurelyDefined(s core.Symbol) bool {
	return isSurelyDeclared(s) && !s.Has(mod.Forward|mod.Extern)
}

// checkRedefinition reports a second definition in a translation unit ([basic.def.odr]), or a member's second
// declaration ([class.mem.general]).
func (r *rules) checkRedefinition(s core.Symbol, name tree.Node) core.Finding {
	isMember := classOf(s).Exists()
	isRepeatable := func(s core.Symbol) bool {
		isDeclaredOnce := isMember && isRoutine(s) && !s.Decl().Inactive && !isUndecided(s.Node()) && !s.Has(mod.Friend)
		// C lets a file define a variable tentatively, any number of times.
		isTentative := s.Kind().IsData() && !isClassOrEnum(s.Parent().Kind()) && !s.Node().Child(role.Value).Exists()
		return s.Kind() == tree.Namespace || s.Kind() == tree.Alias || isTentative || !isSurelyDefined(s) && !isDeclaredOnce
	}
	if isRepeatable(s) {
		return core.Finding{}
	}
	for _, other := range r.declaredBefore(s, name) {
		if !isRepeatable(other) && (!isRoutine(s) || r.sameSignature(s, other) == core.Yes) {
			return redefinition(name, other)
		}
	}
	return core.Finding{}
}

// declaredBefore returns the namesakes of s, of its kind and in its scope, that its translation unit has before it.
func (r *rules) declaredBefore(s core.Symbol, name tree.Node) []core.Symbol {
	b := r.indexOf(s.Name()).buckets[r.scopeOf(s.Parent())]
	mayBeMacro := isMacroLike(name) && isRoutine(s)
	if b == nil || len(b.symbols) > maxOverloads || mayBeMacro {
		return nil
	}
	return core.Keep(b.symbols, func(other core.Symbol) bool {
		isBefore := other.File == s.File && other.Index < s.Index
		if other.File != s.File && !other.IsOutside() && (isSource(s.File) || s.Kind().IsType()) {
			isBefore = r.graph.includes(s.File, other.File)
		}
		return isBefore && other.Kind() == s.Kind() && r.QualifiedName(other) == r.QualifiedName(s) &&
			isUnnamed(other) == isUnnamed(s)
	})
}

// checkRedeclaration reports a declaration that is at odds with an earlier one of the same entity ([basic.link]).
func (r *rules) checkRedeclaration(s core.Symbol, name tree.Node) core.Finding {
	if !isClass(s.Kind()) && s.Kind() != tree.Function || !isSurelyDeclared(s) {
		return core.Finding{}
	}
	for _, other := range core.Keep(r.declaredBefore(s, name), isSurelyDeclared) {
		var difference string
		switch {
		case isClass(s.Kind()):
			ours, theirs := r.templateParameters(s), r.templateParameters(other)
			if len(ours) != len(theirs) && isPlainHeader(ours) && isPlainHeader(theirs) {
				difference = "other template parameters"
			}
		case r.sameSignature(s, other) == core.Yes && r.differInResult(s, other):
			difference = "another result"
		case s.Has(mod.Exported) && other.Has(mod.Exported) && !isC(s.File) && r.sameSignature(s, other) == core.No:
			// Functions with C linkage have no overloads ([dcl.link]).
			difference = "other parameters"
		}
		if difference != "" {
			return core.Findingf(core.SignatureMismatch, name, "%s is declared with %s", s.Text(), difference).Against(other)
		}
	}
	return core.Finding{}
}

// isPlainHeader reports whether template parameters are written out. An unknown macro may stand for any number.
func isPlainHeader(params []tree.Node) bool {
	return len(params) > 0 && !slices.ContainsFunc(params, func(param tree.Node) bool {
		written := param.Child(role.Type)
		return written.Exists() && written.Kind() != tree.Keyword && isMacroLike(written.LastName())
	})
}

func redefinition(name tree.Node, earlier core.Symbol) core.Finding {
	return core.Findingf(core.Duplicate, name, "%s is defined already", name.Text()).Against(earlier)
}

// checkLocal reports a variable that its block has already ([basic.scope.block]).
func (r *rules) checkLocal(local tree.Node) core.Finding {
	blocks, name := r.blocksOf(local.File()), local.Child(role.Name)
	isPlain := func(n tree.Node) bool {
		// What looks like a type may be a macro or an extension.
		written := n.Child(role.Type)
		isTyped := written.Kind() != tree.MacroCall && (written.Kind() != tree.Ident || r.bindingOf(written).exists())
		return n.Kind() == tree.Local && !n.Is(cpptree.Guessed|cpptree.Undecided) && !n.Modifiers().Has(mod.Extern) &&
			!blocks.isInactive(n) && !n.Child(role.Name).Is(tree.Synthetic) && isTyped
	}
	for earlier := range blocks.All(local.Name(), name) {
		if blockOf(earlier) != blockOf(local) || name.Text() == "_" {
			break
		}
		if earlier != local && isPlain(earlier) && isPlain(local) {
			return core.Findingf(core.Duplicate, name, "%s is declared already in this block", name.Text())
		}
	}
	return core.Finding{}
}
