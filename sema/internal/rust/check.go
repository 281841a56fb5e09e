package rust

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// CheckUse finds the paths that lead nowhere or to a private item, and the calls that do not fit.
// What hangs on the type of a value is found with its body.
func (r *rules) CheckUse(name tree.Node, answer core.Answer) core.Finding {
	found := r.checkShape(name, answer)
	if !found.Exists() && name.Kind() == tree.Ident && !answer.Local.Exists() {
		found = r.checkPath(name, answer)
	}
	if !found.Exists() {
		found = r.checkGenericCount(name, answer)
	}
	if !found.Exists() || !r.isCompiledAsWritten(name) {
		return core.Finding{}
	}
	return found
}

// CheckNode finds what is wrong with declarations, bodies, literals and matches.
func (r *rules) CheckNode(n tree.Node, report func(core.Finding)) {
	var found []core.Finding
	switch kind := n.Kind(); {
	case kind == tree.New:
		found = append(found, r.checkFields(n))
	case kind == tree.Switch:
		found = append(found, r.checkArms(n))
	case kind == tree.Generic && n.Role() != role.Base:
		found = append(found, r.checkBounds(n))
	case kind == tree.ImportItem:
		found = append(found, r.checkImportedTwice(n))
	case kind.IsDeclaration():
		found = append(r.checkBody(n), r.checkDeclaration(n)...)
	}
	for _, finding := range found {
		if finding.Exists() && r.isCompiledAsWritten(finding.At) {
			report(finding)
		}
	}
}

// isCompiledAsWritten reports whether the compiler surely reads a node, and as we do.
func (r *rules) isCompiledAsWritten(n tree.Node) bool {
	if n.Is(tree.Doubtful) || r.mayBeMoved(n) || !r.isCompiled(r.FileOf(n)) {
		return false
	}
	for holder := n.Parent(); holder.Exists(); n, holder = holder, holder.Parent() {
		switch holder.Kind() {
		case tree.Inactive, tree.Attribute, tree.Macro, tree.Error:
			return false
		case tree.Section:
			if holder.Name() != words.extern {
				return false
			}
		case tree.Assign:
			// A log message has fields: info!(user.id = 1).
			if n.Role() == role.Target && isArgumentList(holder.Parent()) {
				return false
			}
		case tree.MacroCall:
			if n.Role() != role.Callee && !r.takesCode(holder) {
				return false
			}
		default:
			if mayBeRewritten(holder) && (!holder.Kind().IsDeclaration() || !r.hasOnlyContainedMacros(holder)) {
				return false
			}
		}
	}
	return true
}

// isCompiled reports whether written, active modules lead to a file from the root of a crate, in one package.
func (r *rules) isCompiled(file *core.File) bool {
	isForeign := func(at *placement) bool { return at.crate.project != r.placeOf(file).crate.project }
	if r.placeOf(file).some(isForeign) {
		return false
	}
	for at := r.placeOf(file); at.mounting.Exists(); at = r.placeOf(at.mounting.File) {
		if at.mounting.IsFile() || r.doubtOf(at.mounting) != core.NoDoubt {
			return false
		}
	}
	return !r.placeOf(file).crate.isStray
}

// IsLeftOut reports whether each module that leads to a file is under a cfg that does not hold.
func (r *rules) IsLeftOut(file *core.File) bool { return r.placeOf(file).inactive }

// codeMacros are the outside macros whose arguments are expressions, and which declare nothing.
var codeMacros = nameSet(`anyhow bail ensure eyre trace debug info warn error ready join try_join select assert
	assert_eq assert_ne assert_matches cfg_if`)

// takesCode reports whether the arguments of a macro's call are compiled as they were parsed.
func (r *rules) takesCode(call tree.Node) bool {
	callee := call.Child(role.Callee)
	if rusttree.IsExpanded(call) {
		return true
	}
	macro := r.path(callee, macros).item()
	if macro.IsBuiltIn() {
		return true
	}
	return codeMacros[callee.LastName().Name()] && (call.Is(rusttree.Modelled) || len(r.macrosCalledBy(call)) == 0)
}

// isSure reports whether a declaration is what every build like ours has, and whole.
func (r *rules) isSure(s core.Symbol) bool {
	if !s.Exists() || s.IsPartial() || r.doubtOf(s) != core.NoDoubt {
		return false
	}
	for ; !s.IsFile(); s = s.Parent() {
		if mayBeRewritten(s.Node()) {
			return false
		}
	}
	return true
}

// isSole is isSure for a declaration that has no twin.
func (r *rules) isSole(s core.Symbol) bool { return r.isSure(s) && !hasTwin(s) }

// isConditional reports whether a declaration hangs on a feature, or on being tested, unlike what holds it.
// A crate that uses it may be built without it.
func isConditional(s core.Symbol) bool {
	return attribute(s.Node(), words.cfg).Exists() || s.Has(mod.Test) && !s.Parent().Has(mod.Test)
}

// hasTwin reports whether another build declares the name of s in its place.
func hasTwin(s core.Symbol) bool {
	return slices.ContainsFunc(s.Parent().Declared(s.Name()), isExcluded)
}

// title names a declaration in a message.
func (r *rules) title(s core.Symbol) string {
	if owner := r.Owner(s); owner.Kind().IsType() || owner.Kind() == tree.EnumMember {
		return owner.Text() + "::" + s.Text()
	}
	return s.Text()
}

// checkShape compares a call or a pattern with the parameters of its target (the Reference, "Call expressions").
func (r *rules) checkShape(name tree.Node, answer core.Answer) core.Finding {
	target, whole := answer.First(), name.Whole()
	isCalled := whole.Role() == role.Callee && whole.Parent().Kind() == tree.Call
	isConstructor := target.Kind() == tree.EnumMember || target.Kind() == tree.Struct
	switch {
	case answer.Doubt != core.NoDoubt && answer.Doubt != core.UnknownArgument,
		len(answer.Targets) > 1 && answer.Doubt == core.NoDoubt,
		!isConstructor && (!isCalled || !target.Kind().IsRoutine()):
		return core.Finding{}
	}
	var found core.Finding
	switch shape := target.Node().Op(); {
	case isCalled && (!isConstructor || shape == token.LParen):
		found = r.checkCount(name, target)
	case isCalled && shape == token.None && r.hasDeref(core.NamedType(selfOwner(target))):
		// Its one value may dereference to a function.
	case isCalled && shape == token.None:
		found = core.Findingf(core.WrongArguments, name, "%s has no fields", r.title(target))
	case isCalled, target.Kind() == tree.EnumMember && shape == token.LBrace && standsAlone(whole):
		found = core.Findingf(core.WrongArguments, name, "%s has named fields, which go in braces", r.title(target))
	case target.Kind() == tree.EnumMember && shape == token.LParen && standsAlone(whole) && isInPattern(whole):
		found = core.Findingf(core.MissingField, name, "this pattern lacks the fields of %s", r.title(target))
	}
	if !found.Exists() || !r.isSole(target) {
		return core.Finding{}
	}
	return found.Against(target)
}

// standsAlone reports whether a path stands for a value by itself.
func standsAlone(whole tree.Node) bool {
	return namespaceOf(whole) == values && !importItemAround(whole).Exists()
}

func (r *rules) checkCount(name tree.Node, target core.Symbol) core.Finding {
	call := name.Whole().Parent()
	params, arguments := countOf(target.Node(), role.Param), countOf(call, role.Argument)
	if isDotted(name) {
		params--
	}
	// The method of a trait that takes self by value comes first, if the type has that trait after all.
	mayComeFirst := func(rival core.Symbol) bool {
		return isDotted(name) && len(r.signatureOf(rival).wrappers) == 0 && shapeOf(name).fits(rival) &&
			r.traitInScope(rival.Parent(), r.Enclosing(name))
	}
	if params < 0 || arguments < 0 || params == arguments || hasRest(call) ||
		slices.ContainsFunc(r.catalog().traitMembers[name.Name()], mayComeFirst) {
		return core.Finding{}
	}
	arity := core.Arity{Least: params, Most: params}
	return core.Findingf(core.WrongArguments, name, "%s takes %s, not %d", r.title(target), arity, arguments)
}

// checkGenericCount compares a type or trait with its generic parameters. Only in an expression can they all be left
// out (the Reference, "Paths in types").
func (r *rules) checkGenericCount(name tree.Node, answer core.Answer) core.Finding {
	target, whole := answer.First(), name.Whole()
	isItem := target.Kind().IsType() && holdsItems(target.Parent()) && !target.IsOutside()
	if !isItem || answer.Doubt != core.NoDoubt || len(answer.Targets) > 1 || name.Kind() != tree.Ident {
		return core.Finding{}
	}
	given, wanted := 0, core.Arity{}
	for argument := range whole.All(role.Argument) {
		if argument.Kind() != tree.Labeled {
			given++
		}
	}
	for param := range target.Node().All(role.TypeParam) {
		wanted.Most++
		if !param.Child(role.Value).Exists() {
			wanted.Least++
		}
	}
	isInferred := namespaceOf(whole) != types || isPrefix(whole) || whole.Parent().Kind() == tree.New
	if wanted.Least <= given && given <= wanted.Most || given == 0 && isInferred || whole.Op() == token.LParen ||
		countOf(target.Node(), role.TypeParam) < 0 || importItemAround(whole).Exists() || !r.isSole(target) {
		return core.Finding{}
	}
	message := "%s takes %s in angle brackets, not %d"
	return core.Findingf(core.WrongArguments, name, message, target.Text(), wanted, given).Against(target)
}

// checkFields compares a struct literal or pattern with the fields of its type (the Reference, "Struct expressions").
func (r *rules) checkFields(literal tree.Node) core.Finding {
	path := literal.Child(role.Type)
	owner, _ := r.lower().constructed(path)
	isRecord := owner.Kind() == tree.Struct || owner.Kind() == tree.EnumMember
	if !isRecord || !r.isSole(owner) || r.path(path, types).doubt == core.UnknownMacro {
		return core.Finding{}
	}
	given, hasBase := map[tree.Name]bool{}, false
	var found core.Finding
	literal.Walk(func(part tree.Node) bool {
		label := part.Child(role.Label)
		given[label.Name()], hasBase = true, hasBase || part.Kind() == tree.Spread
		if label.Kind() == tree.Ident && part.Parent() == literal && !found.Exists() {
			found = r.checkLabel(label, owner)
		}
		return part.Kind() == tree.Inactive
	})
	if found.Exists() || hasBase {
		return found
	}
	var missing []string
	for field := range owner.Children() {
		isNeeded := field.Kind() == tree.Field && !isExcluded(field) && !isConditional(field)
		if isNeeded && !given[field.Name()] && !field.Node().Child(role.Value).Exists() {
			missing = append(missing, field.Text())
		}
	}
	if len(missing) == 0 {
		return core.Finding{}
	}
	at := cmp.Or(path.LastName(), path)
	return core.Findingf(core.MissingField, at, "this %s lacks %s", r.title(owner), listOf(missing)).Against(owner)
}

func (r *rules) checkLabel(label tree.Node, owner core.Symbol) core.Finding {
	switch field := fieldNamed(owner, label.Name()); {
	case !field.Exists():
		return core.Findingf(core.UnknownMember, label, "%s has no field %s", r.title(owner), label.Text()).Against(owner)
	case r.isHidden(field, r.Enclosing(label)):
		return r.inaccessible(label, field)
	}
	return core.Finding{}
}

// isHidden reports whether the code in a declaration surely may not use s.
func (r *rules) isHidden(s, from core.Symbol) bool {
	return !r.canSee(moduleOf(from), s) && !r.isShared(s.File) && !r.isShared(from.File) && r.isSole(s)
}

func (r *rules) inaccessible(name tree.Node, s core.Symbol) core.Finding {
	return core.Findingf(core.Inaccessible, name, "%s is private", r.title(s)).Against(s)
}

// listOf words some names for a message.
func listOf(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
