package delphi

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// CheckNode finds declarations that repeat or contradict others, or that lack a part.
func (r *rules) CheckNode(n tree.Node, report func(core.Finding)) {
	if !n.Kind().IsDeclaration() && n.Kind() != tree.Import || !r.isChecked(r.FileOf(n)) {
		return
	}
	if n.Kind() == tree.Import {
		report(r.repeatedUnit(n))
		return
	}
	s, name := r.SymbolOf(n), n.Child(role.Name)
	if !name.Exists() || s.Kind() == tree.Module {
		return
	}
	if earlier := r.duplicateOf(s); earlier.Exists() {
		report(core.Findingf(core.Duplicate, name, "%s is declared twice", titleOf(s)).Against(earlier))
		return
	}
	switch {
	case s.Kind().IsRoutine():
		report(r.checkPairing(s, name))
		report(r.checkOverride(s, name))
		report(repeatedLocal(n))
	case s.Kind() == tree.Class && !s.Has(mod.Forward):
		r.checkInterfaces(s, name, report)
	}
}

func (r *rules) repeatedUnit(clause tree.Node) core.Finding {
	seen := map[tree.Name]bool{}
	for earlier := range clause.Parent().Children() {
		if earlier.Kind() != tree.Import || earlier.Index() > clause.Index() || earlier.Modifiers().Has(mod.Extern) {
			continue
		}
		for item := range earlier.Children() {
			name := item.Child(role.Path)
			if !name.Exists() || item.Is(delphitree.Conditional) {
				continue
			}
			if seen[name.Name()] && earlier == clause {
				return core.Findingf(core.Duplicate, name, "the unit %s is used twice", name.Text())
			}
			seen[name.Name()] = true
		}
	}
	return core.Finding{}
}

// repeatedLocal looks at a routine's parameters and at what it declares before its "begin".
func repeatedLocal(routine tree.Node) (finding core.Finding) {
	seen := map[tree.Name]bool{}
	routine.Walk(func(n tree.Node) bool {
		if (n.Kind() == tree.Param || n.Kind() == tree.Local) && !delphitree.IsConditional(n) {
			if seen[n.Name()] && !finding.Exists() {
				finding = core.Findingf(core.Duplicate, n.Child(role.Name), "%s is declared twice", n.Text())
			}
			seen[n.Name()] = true
		}
		return n.Kind() == tree.Group || n.Role() == role.Body
	})
	return finding
}

func isInEveryBuild(s symbol) bool { return !s.Decl().Inactive && !delphitree.IsConditional(s.Node()) }

// duplicateOf returns an earlier declaration that leaves no room for s, or none.
func (r *rules) duplicateOf(s symbol) symbol {
	if !isInEveryBuild(s) || s.Kind() == tree.Operator {
		return symbol{}
	}
	u := r.units.of(s.File)
	entity := r.Entity(s)
	rivals := u.declared(u.ownerOf(s), s.Name())
	if s.Kind() == tree.EnumMember && !s.Parent().Has(mod.Scoped) && s.Parent().Parent() == u.module {
		rivals = u.declared(u.module, s.Name())
	}
	for _, earlier := range slices.Concat(rivals, entity) {
		switch {
		case earlier.Index >= s.Index || !isInEveryBuild(earlier) || arity(earlier) != arity(s):
		case slices.Contains(entity, earlier):
			if s.Kind().IsRoutine() && isActiveBody(s) && isActiveBody(earlier) && !earlier.Has(mod.Extern) {
				return earlier
			}
		case len(entity) > 0 && entity[0] != s:
		case clashes(earlier, s):
			return earlier
		}
	}
	return symbol{}
}

// clashes tells two entities of one name and scope from overloads, which Free Pascal allows without the directive.
func clashes(earlier, s symbol) bool {
	switch {
	case earlier.Kind() == tree.EnumMember && s.Parent().Kind().IsType() && s.Parent() != earlier.Parent():
		return s.Kind() == tree.EnumMember
	case earlier.Kind() == tree.Property && s.Kind() == tree.Property:
		return !s.Node().Child(role.Param).Exists()
	case !earlier.Kind().IsRoutine() || !s.Kind().IsRoutine():
		return !isInitializer(earlier) && !isInitializer(s) && earlier.Kind() != tree.Operator
	}
	areAlike := earlier.Kind() == s.Kind() && earlier.Has(mod.Static) == s.Has(mod.Static)
	return areAlike && isForward(earlier) == isForward(s) &&
		writtenSignature(earlier) == writtenSignature(s) && slices.Equal(passingModes(earlier), passingModes(s))
}

// isInitializer reports whether s is a class constructor or destructor, whose name is in no scope.
func isInitializer(s symbol) bool {
	return (s.Kind() == tree.Constructor || s.Kind() == tree.Destructor) && s.Has(mod.Static)
}

func passingModes(routine symbol) (modes []mod.Set) {
	for param := range routine.Node().All(role.Param) {
		modes = append(modes, param.Modifiers())
	}
	return modes
}

// checkPairing holds a routine's header against its body ("Forward and Interface Declarations").
func (r *rules) checkPairing(s symbol, name tree.Node) core.Finding {
	u := r.units.of(s.File)
	header, owner := u.header(s), u.ownerOf(s)
	mismatch := func(what string) core.Finding {
		return core.Findingf(core.SignatureMismatch, name, "%s %s", titleOf(s), what)
	}
	switch {
	case u.mayLackCode(), s.Has(mod.Abstract | mod.Extern), owner.Kind() == tree.Interface:
	case isForward(s):
		if len(r.Entity(s)) == 0 && !r.hasUnpairedBody(s) {
			return mismatch("is declared, and has no body")
		}
	case header != s && isForward(header):
		if difference := r.bodyDifference(header, s); difference != "" && len(r.Entity(s)) == 2 {
			return mismatch("differs from its declaration in " + difference).Against(header)
		}
	case isStructure(owner) && header == s && len(r.Entity(s)) == 0:
		headers := core.Keep(u.declared(owner, s.Name()), isForward)
		if len(headers) == 0 {
			return mismatch("has a body, and no declaration").Against(owner)
		}
		if !slices.ContainsFunc(headers, func(h symbol) bool { return !isInEveryBuild(h) }) {
			return mismatch("fits no declaration of its name").Against(headers[0])
		}
	}
	return core.Finding{}
}

// hasUnpairedBody reports whether the body of a method's header is there, but does not fit, and has the finding.
func (r *rules) hasUnpairedBody(header symbol) bool {
	return isStructure(header.Parent()) &&
		slices.ContainsFunc(r.units.of(header.File).declared(header.Parent(), header.Name()), func(s symbol) bool {
			return !isForward(s) && !slices.ContainsFunc(r.Entity(s), isForward)
		})
}

// bodyDifference lets a body leave out its parameters and result. If it has them, it must name them alike.
func (r *rules) bodyDifference(header, body symbol) string {
	params := slices.Collect(body.Node().All(role.Param))
	if len(params) == 0 && !body.Node().Child(role.Type).Exists() {
		return ""
	}
	if difference := r.difference(member{symbol: header}, member{symbol: body}); difference != "" {
		return difference
	}
	for i, param := range slices.Collect(header.Node().All(role.Param)) {
		if i < len(params) && param.Name() != params[i].Name() && !header.Has(mod.Overload) {
			return "the name of " + param.Text()
		}
	}
	return ""
}

// difference words how two signatures are sure to differ in every build, or returns "".
func (r *rules) difference(a, b member) string {
	found := r.differenceInThisBuild(a, b)
	if found == "" || hasInactiveHeading(r.DetailNode(a.symbol)) || hasInactiveHeading(r.DetailNode(b.symbol)) {
		return ""
	}
	return found
}

// hasInactiveHeading reports whether other builds add to a routine's heading. The parser puts such a branch in
// the routine's body, or else right after it.
func hasInactiveHeading(routine tree.Node) bool {
	end := cmp.Or(routine.Child(role.Body).Span().Start, routine.Span().End)
	isInHeading := func(n tree.Node) bool { return n.Kind() == tree.Inactive && n.Span().Start <= end }
	return routine.Any(isInHeading) || isInHeading(routine.Next())
}

func (r *rules) differenceInThisBuild(a, b member) string {
	first, second := slices.Collect(a.Node().All(role.Param)), slices.Collect(b.Node().All(role.Param))
	switch {
	case len(first) != len(second) && (len(second) > 0 || !b.Has(mod.Implementation)):
		return "the number of parameters"
	case a.Node().Child(role.Type).Exists() != b.Node().Child(role.Type).Exists():
		return "its result"
	}
	differ := func(one, other tree.Node) bool {
		return r.areDistinct(one, other, within(r.typeAt(one), a.in), within(r.typeAt(other), b.in))
	}
	for i, param := range second {
		typeOf := func(param tree.Node) tree.Node { return delphitree.HolderOfType(param).Child(role.Type) }
		if differ(typeOf(first[i]), typeOf(param)) {
			return "the type of " + param.Text()
		}
		if first[i].Modifiers() != param.Modifiers() && !a.IsBuiltIn() {
			return "how " + param.Text() + " is passed"
		}
	}
	// Free Pascal lets an override give a descendant of its ancestor's result.
	wanted := r.underlying(r.valueOf(a))
	isCovariant := b.Has(mod.Override) && wanted.Is(core.Named) &&
		r.descendsFrom(r.underlying(r.valueOf(b)), wanted.Symbol)
	if !isCovariant && differ(a.Node().Child(role.Type), b.Node().Child(role.Type)) {
		return "the type of its result"
	}
	return ""
}

// areDistinct reports whether two written types differ on every platform and in every version.
func (r *rules) areDistinct(one, other tree.Node, a, b *typ) bool {
	if one.Name() == other.Name() || core.Same(a, b) != core.No || a.IsGeneric() || b.IsGeneric() {
		return false
	}
	areIntrinsic := builtinTypes[one.Name()] != nil && builtinTypes[other.Name()] != nil
	first, second := r.kindOf(a), r.kindOf(b)
	areInterfaces := isOwn(a) && isInterface(a) && isInterface(b)
	return areIntrinsic || areInterfaces || first != "" && second != "" && first != second
}

// checkOverride wants a virtual method with the same signature ("Virtual and Dynamic Methods").
func (r *rules) checkOverride(s symbol, name tree.Node) core.Finding {
	class := genericInstance(s.Parent())
	if !s.Has(mod.Override) || s.Parent().Kind() != tree.Class || isHelper(s.Parent()) {
		return core.Finding{}
	}
	var nearest member
	var difference string
	for inherited := range r.inheritedMembers(class, s.Name()) {
		found := "not being virtual"
		if inherited.Has(mod.Virtual|mod.Override) || delphitree.Directive(inherited.Node(), nameMessage).Exists() {
			found = r.difference(inherited, member{s, class})
		}
		if found == "" {
			return core.Finding{}
		}
		if !nearest.Exists() {
			nearest, difference = inherited, found
		}
	}
	switch {
	case !r.isSeenInFull(s.File, class) || r.Assumed() == core.OtherBuild || mayBeInSystem(name):
		return core.Finding{}
	case !nearest.Exists():
		return core.Findingf(core.OverridesNothing, name, "%s overrides nothing: no ancestor has it", titleOf(s))
	case !nearest.Has(mod.Virtual | mod.Override):
		return core.Findingf(core.OverridesNothing, name, "%s overrides nothing: %s is not virtual", titleOf(s),
			titleOf(nearest.symbol)).Against(nearest.symbol)
	}
	return core.Findingf(core.SignatureMismatch, name, "%s differs from %s in %s", titleOf(s), titleOf(nearest.symbol),
		difference).Against(nearest.symbol)
}

// checkInterfaces wants a method for each of those of the interfaces that a class lists ("Implementing Interfaces").
func (r *rules) checkInterfaces(s symbol, name tree.Node, report func(core.Finding)) {
	class, listed := genericInstance(s), r.basesOf(s).interfaces
	delegates := func(property symbol) bool { return r.descendsFrom(class, property.Parent()) }
	if len(listed) == 0 || !r.isSeenInFull(s.File, class) ||
		slices.ContainsFunc(r.units.facts().delegations, delegates) {
		return
	}
	seen := map[symbol]bool{}
	for _, written := range listed {
		isCorba := false
		for ancestor := range r.ancestors(written) {
			if !isInterface(ancestor) || !isOwn(ancestor) && (isCorba || !r.isSeenInFull(s.File, ancestor)) {
				break
			}
			isCorba = ancestor.Symbol.File.Outline.MayMention(nameCorba)
			for wanted := range ancestor.Symbol.Children() {
				if wanted.Kind() == tree.Method && isInEveryBuild(wanted) && !seen[wanted] {
					seen[wanted] = true
					report(r.checkImplemented(class, member{wanted, ancestor}, name))
				}
			}
		}
	}
}

func (r *rules) checkImplemented(class *typ, wanted member, name tree.Node) core.Finding {
	finding := core.Findingf(core.MissingMember, name, "%s does not implement %s", name.Text(), titleOf(wanted.symbol))
	for ancestor := range r.ancestors(class) {
		redirects := func(clause tree.Node) bool { return clause.Child(role.Target).LastName().Name() == wanted.Name() }
		if slices.ContainsFunc(resolutionClauses(ancestor.Symbol), redirects) {
			return core.Finding{}
		}
		for _, s := range r.units.of(ancestor.Symbol.File).declared(ancestor.Symbol, wanted.Name()) {
			difference := r.difference(wanted, member{s, ancestor})
			if difference == "" || !isInEveryBuild(s) {
				return core.Finding{}
			}
			finding = core.Findingf(core.MissingMember, name, "%s differs from %s in %s", titleOf(s),
				titleOf(wanted.symbol), difference)
		}
	}
	if r.Assumed() == core.OtherBuild {
		return core.Finding{}
	}
	return finding.Against(wanted.symbol)
}
