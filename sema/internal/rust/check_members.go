package rust

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// checkBody finds the members that the values in a declaration's code lack, and the values of a wrong type.
func (r *rules) checkBody(n tree.Node) (found []core.Finding) {
	if !n.Kind().IsRoutine() && n.Kind() != tree.Constant && n.Kind() != tree.Variable {
		return nil
	}
	// The model stands in for the standard library, even where the workspace is that.
	if r.graph.libraryNames[words.core] {
		return nil
	}
	isRead := false
	read := func() findings {
		isRead = true
		return r.infer(r.SymbolOf(n), func(b *body) {
			b.guesses = map[int]bool{}
			b.declaration(n)
			b.settle()
			found = append(b.checkTypes(), b.checkInstances()...)
			for _, use := range b.memberUses {
				found = append(found, b.checkMember(use))
			}
		})
	}
	// Its names are resolved next, and need not infer it again.
	r.bodies.Get(r.Resolver, n, read)
	if !isRead {
		read()
	}
	return found
}

func (b *body) checkMember(use memberUse) core.Finding {
	answer, isAnswered := b.answers[use.name.Index()]
	target := answer.First()
	isFine := target.Exists() && answer.Doubt != core.Misfit && !b.isHidden(target, b.owner)
	if !isAnswered || isFine || use.name.Kind() != tree.Ident {
		return core.Finding{}
	}
	steps := []*core.Type{b.shallow(use.receiver)}
	if isDotted(use.name) {
		steps = slices.Collect(b.autoderef(use.receiver))
	}
	last, isField := steps[len(steps)-1], isDotted(use.name) && use.name.Whole().Role() != role.Callee
	var lacking core.Finding
	switch {
	case isField && b.hasKnownFields(steps, use.name.Name()):
		lacking = core.Findingf(core.UnknownMember, use.name, "%s has no field %s", b.spell(last), use.name.Text())
	case !isField && (b.hasKnownMethods(steps, use.name) || b.needsUnwrapping(last, use.name)):
		lacking = b.checkAssociated(use.name, steps, target)
	}
	switch {
	case !lacking.Exists() || isDotted(use.name) && b.restsOnGuess(use.name.Parent().First()):
		return core.Finding{}
	case answer.Doubt == core.Misfit:
		return core.Findingf(core.WrongArguments, use.name, "%s takes no self", b.title(target)).Against(target)
	case target.Exists():
		return b.inaccessible(use.name, target)
	}
	return lacking.Against(cmp.Or(lacking.Conflict, declarationOf(last)))
}

// hasKnownFields reports whether none of the types that a value dereferences to can have a field that we do not see.
func (b *body) hasKnownFields(steps []*core.Type, name tree.Name) bool {
	last := steps[len(steps)-1]
	isOpen := func(t *core.Type) bool {
		field := fieldNamed(declarationOf(t), name)
		return field.Exists() && !b.isHidden(field, b.owner) ||
			t.Is(core.Named) && !t.Symbol.IsBuiltIn() && !b.isSure(t.Symbol)
	}
	isEnd := last.Names(b.std.option) || last.Names(b.std.result) || last.Is(core.Array) || b.hasKnownImpls(last) ||
		b.libraryLacks(last, name, true)
	return isEnd && !slices.ContainsFunc(steps, isOpen)
}

// plainTraits are the standard ones that have all their members in the model, and that others seldom extend.
var plainTraits = nameSet(`Any AsMut AsRef Borrow BorrowMut Clone Copy Debug Default Deref DerefMut Display Drop Eq
	Error Extend Fn FnMut FnOnce From FromIterator FromStr Hash Index IndexMut Into IntoIterator Ord PartialEq PartialOrd
	Send Sized Sync ToOwned ToString TryFrom TryInto Unpin UnwindSafe RefUnwindSafe Add AddAssign Sub SubAssign Mul Div
	Neg Not BitAnd BitOr Serialize Deserialize`)

// plainPointers have all their methods in the model.
var plainPointers = nameSet("Arc Box MutexGuard Pin Rc Ref RefMut RwLockReadGuard RwLockWriteGuard")

// hasKnownMethods reports whether all the impls and traits that can serve some types are in sight.
func (b *body) hasKnownMethods(steps []*core.Type, name tree.Node) bool {
	for i, t := range steps {
		var traits []*core.Type
		switch {
		case t.Is(core.Reference):
		case i < len(steps)-1 && t.Is(core.Named) && t.Symbol.IsBuiltIn() && plainPointers[t.Symbol.Name()]:
		case t.Is(object), t.Is(opaque), t.Is(core.Parameter) && (t.Symbol == b.owner || t.Symbol == b.owner.Parent()):
			traits = b.boundsOf(t)
		case b.libraryLacks(t, name.Name(), i == len(steps)-1),
			b.hasKnownImpls(t) && (!isPinProjected(t.Symbol.Node()) || !strings.HasPrefix(name.Text(), "project")):
			for _, block := range b.traitImplsOf(t.Symbol) {
				traits = append(traits, b.implOf(block).trait)
			}
		default:
			return false
		}
		if slices.ContainsFunc(traits, b.mayBringMembers) {
			return false
		}
	}
	return !b.macros().mayBeWritten(name.Name())
}

// needsUnwrapping reports whether an Option or a Result is asked for a method of the workspace's type in it.
// Those of the traits that add a context to errors are not in the model.
func (b *body) needsUnwrapping(t *core.Type, name tree.Node) bool {
	if !t.Names(b.std.option) && !t.Names(b.std.result) || !isDotted(name) || strings.Contains(name.Text(), "context") {
		return false
	}
	inner := declarationOf(b.deep(t.Arg(0)))
	isStandard := slices.ContainsFunc(b.catalog().traitMembers[name.Name()], core.Symbol.IsBuiltIn)
	isInner := len(b.membersOf(headOf(core.NamedType(inner)), name.Name())) > 0
	return isInner && !isStandard && !b.macros().mayBeWritten(name.Name())
}

// mayBringMembers reports whether a predicate may give its subject members that we do not see.
func (b *body) mayBringMembers(predicate *core.Type) bool {
	trait := traitOf(predicate)
	if isWorkspaceType(trait) {
		return !b.isSure(trait.Symbol) || b.scopeOf(trait.Symbol).hasMacros
	}
	return trait == nil || !plainTraits[cmp.Or(trait.Symbol.Name(), trait.Name)]
}

// hasKnownImpls reports whether no macro or where clause can have given a type of the workspace an impl or a member.
func (b *body) hasKnownImpls(t *core.Type) bool {
	if !isWorkspaceType(t) || !b.isSole(t.Symbol) || b.hasUnknownMacro(t.Symbol) || len(b.boundsOf(t)) > 0 {
		return false
	}
	// Only the crates in sight can give it what the code at hand can use.
	mayBeHanded := func(file *core.File) bool {
		isIncluded := file.Outline.MayMention(words.include) && b.crateOf(file.Top()) == b.crateOf(t.Symbol)
		return isIncluded || file.Outline.MayMention(t.Symbol.Name()) && b.sees(b.crateOf(b.owner), b.placeOf(file)) &&
			slices.ContainsFunc(unreadCallsIn(file), func(call tree.Node) bool { return b.mayBeHanded(call, t.Symbol) })
	}
	isRewritten := func(block core.Symbol) bool { return mayBeRewritten(block.Node()) }
	return !slices.ContainsFunc(b.filesWithMacros(), mayBeHanded) &&
		!slices.ContainsFunc(b.implsOn(headOf(t)).blocks, isRewritten)
}

// mayBeHanded reports whether a call in an outline may give a macro the name of a type, or another for it.
func (r *rules) mayBeHanded(call tree.Node, s core.Symbol) bool {
	if len(r.macrosCalledBy(call)) > 0 && r.macros().mayBeWritten(s.Name()) {
		return true
	}
	// The expansions that have written the call may have put the name into it.
	for call.First().LastName().Is(tree.Synthetic) {
		call = call.Ancestor(tree.MacroCall)
		if definer := r.File(rusttree.Definer(call)); definer == nil || definer.Outline.MayMention(s.Name()) {
			return true
		}
	}
	detail, span := r.Detail(r.FileOf(call)), call.Span()
	if span.End > detail.Size {
		return true
	}
	for _, word := range tree.Words(detail.Text[span.Start:span.End]) {
		if word == "Self" || word == s.Text() || slices.Contains(r.catalog().aliases[nameOf(word)], s.Name()) {
			return true
		}
	}
	// Among the members of an impl, it needs no name.
	return r.Enclosing(call).Kind() == tree.Impl
}

// libraryLacks reports whether a library gives its type no member of a name, whichever of its features are on.
// The last type that a value dereferences to must also have no Deref that we have missed.
func (b *body) libraryLacks(t *core.Type, name tree.Name, isLast bool) bool {
	if !isLibraryType(t) || !b.isSole(t.Symbol) || b.hasUnknownMacro(t.Symbol) {
		return false
	}
	files := b.libraryOf(t.Symbol.File).everyFile()
	mayBring := func(block core.Symbol) bool {
		trait := block.Node().Child(role.Base).LastName()
		home := b.path(block.Node().Child(role.Base), types).symbol.File
		isPlain := plainTraits[trait.Name()] && (!isLast || trait.Text() != "Deref") || slices.Contains(files, home)
		return mayBeRewritten(block.Node()) || trait.Exists() && !isPlain
	}
	mayGive := func(file *core.File) bool {
		if file == nil || file.Outline.Damaged() || file.Outline.MayMention(name) {
			return true
		}
		if !file.Outline.MayMention(t.Symbol.Name()) {
			return false
		}
		for s := range file.Symbols() {
			if s.Kind() == tree.Impl && writtenSelf(s) == t.Symbol.Name() && mayBring(s) {
				return true
			}
		}
		return len(unreadCallsIn(file)) > 0
	}
	return !slices.ContainsFunc(files, mayGive)
}

// checkAssociated tells that no impl or trait in scope gives some types a member, besides one that cannot be used.
func (b *body) checkAssociated(name tree.Node, steps []*core.Type, unusable core.Symbol) core.Finding {
	last := steps[len(steps)-1]
	found := core.Findingf(core.UnknownMember, name, "%s has no method or constant %s", b.spell(last), name.Text())
	for _, member := range slices.Concat(b.catalog().members[name.Name()], b.catalog().traitMembers[name.Name()]) {
		owner := member.Parent()
		serves := func(t *core.Type) bool { return b.mayServeWith(member, t) }
		switch {
		case member == unusable || member.Kind() == tree.Field || !slices.ContainsFunc(steps, serves):
		case isDotted(name) && !owner.IsOutside() && b.needsWrapper(member, steps):
			found.Message = fmt.Sprintf("%s takes self as %s", b.title(member), b.spellDeclared(b.signatureOf(member).params[0]))
			found.Conflict = member
		case owner.Kind() == tree.Trait && !owner.IsOutside() && b.lacksImport(owner, last):
			found.Message = fmt.Sprintf("%s is not in scope", b.title(member))
			found.Conflict, found.Import = member, importFix(name, b.pathTo(owner, b.owner))
		default:
			return core.Finding{}
		}
	}
	if b.mayImportBlanketTrait(name.Name(), slices.ContainsFunc(steps, isLibraryType)) {
		return core.Finding{}
	}
	return found
}

// needsWrapper reports whether a method takes self in a Box, a Pin or the like, which none of some types is.
func (b *body) needsWrapper(method core.Symbol, steps []*core.Type) bool {
	wrappers := b.signatureOf(method).wrappers
	if len(wrappers) == 0 || !wrappers[0].symbol.IsBuiltIn() || !smartPointers[wrappers[0].symbol.Name()] {
		return false
	}
	return !slices.ContainsFunc(steps, func(t *core.Type) bool { return headOf(t) == wrappers[0] })
}

// mayServeWith reports whether the impl, trait or type around a member may give it to a type, whatever its bounds.
func (b *body) mayServeWith(member core.Symbol, t *core.Type) bool {
	switch owner := member.Parent(); {
	case owner.Kind() == tree.Impl:
		i := b.implOf(owner)
		isOwn := i.head() == head{} || i.self.Is(core.Outside) || declarationOf(i.self).Name() == declarationOf(t).Name()
		return !i.trait.Is(core.Named) && isOwn
	case owner.Kind() != tree.Trait:
		return !owner.Kind().IsType() || t.Names(owner)
	case owner == b.std.clone || owner == b.std.named["Default"]:
		return b.implements(t, owner) != core.No
	case owner.IsOutside():
		return plainTraits[owner.Name()]
	default:
		isDerived := standardDerives[owner.Name()] || b.mayBeGenerated(owner)
		hasImpl := func(t *core.Type) bool { return len(b.implsFor(core.NamedType(owner, t))) > 0 }
		adjusted := []*core.Type{t, referenceTo(t, 0), referenceTo(t, mod.Mutable)}
		return isDerived || b.isBound(t, owner) || slices.ContainsFunc(adjusted, hasImpl)
	}
}

// lacksImport reports whether a type has a trait that is surely not in scope.
func (b *body) lacksImport(trait core.Symbol, t *core.Type) bool {
	for s := b.owner; s.Exists(); s = around(s) {
		hasGap := func(owner core.Symbol) bool { return b.gapIn(owner) != core.NoDoubt }
		if holdsItems(s) && slices.ContainsFunc(b.openedBy(s), hasGap) {
			return false
		}
	}
	return !b.inScope(trait) && !isAbstract(t) && b.implements(t, trait) == core.Yes
}

// boundedTraits are well-known outside ones that serve only libraries' types, and those whose traits are not plain.
var boundedTraits = nameSet(`Context WrapErr OptionExt Itertools FutureExt TryFutureExt StreamExt TryStreamExt SinkExt
	AsyncReadExt AsyncWriteExt AsyncBufReadExt AsyncSeekExt Buf BufMut ByteSlice ByteVec Rng SliceRandom Row Digest
	ExposeSecret Engine Serialize Deserialize`)

// mayImportBlanketTrait reports whether an import in sight may be a trait of every type, or one that leads nowhere.
// There is no use in writing the name of such a trait, so a file that does imports something else.
func (b *body) mayImportBlanketTrait(member tree.Name, isForLibrary bool) bool {
	mayBe := func(leaf *imported) bool {
		target, last := b.importTarget(leaf, types), leaf.segments[len(leaf.segments)-1]
		switch {
		case target.symbol.Exists():
			source := b.contents(target.symbol)
			isOpen := !source.Exists() || source.IsPartial() || source.InLibrary() && b.gapIn(source) != core.NoDoubt
			return leaf.glob && isOpen && b.crateOf(target.symbol).root != b.std.std.File
		case b.crateNamed(b.crateOf(leaf.owner), leaf.segments[0].Name()).symbol == b.std.std:
			return false
		case leaf.glob || target.outside == 0:
			return leaf.glob || isCapitalized(last) && !b.inAnyNamespace(leaf.usePath).exists()
		}
		return isCapitalized(last) && (isForLibrary || !boundedTraits[target.outside]) && !b.isWrittenAgain(leaf)
	}
	for _, trait := range core.Keep(b.traitsAround(b.owner), core.Symbol.InLibrary) {
		if len(trait.Declared(member)) > 0 || b.scopeOf(trait).hasMacros {
			return true
		}
	}
	for s := b.owner; s.Exists(); s = around(s) {
		for _, owner := range b.openedBy(s) {
			if slices.ContainsFunc(b.offeredImports(owner, s), mayBe) {
				return true
			}
		}
	}
	return false
}

// isWrittenAgain reports whether the file of an import uses its name other than as a bound.
func (r *rules) isWrittenAgain(leaf *imported) bool {
	for n := range r.Detail(leaf.owner.File).Root().Subtree() {
		isName := n.Kind() == tree.Ident && n.Name() == leaf.name.Name()
		if isName && n.Whole().Role() != role.Constraint && !n.Ancestor(tree.Import).Exists() {
			return true
		}
	}
	return false
}
