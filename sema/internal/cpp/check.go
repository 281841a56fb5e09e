package cpp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) CheckUse(name tree.Node, answer core.Answer) core.Finding {
	if name.Kind() != tree.Ident || name.Is(tree.Synthetic|tree.Doubtful) || name.Parent().Kind() == tree.MacroCall {
		return core.Finding{}
	}
	finding := r.checkName(name, answer)
	if finding.Exists() && (r.Assumed() != core.NoDoubt || name.Ancestor(tree.MacroCall, tree.Attribute).Exists() ||
		r.isInUnseenClass(name) || r.mayBeDeclaredInPassing(name)) {
		return core.Finding{}
	}
	return finding
}

// isInUnseenClass reports whether a name stands in a member of a class whose definition is not in sight.
// Any name there may mean another member.
func (r *rules) isInUnseenClass(name tree.Node) bool {
	around := r.Enclosing(name)
	owner := r.Owner(around)
	return qualifierOf(around).Exists() && followsName(name, declarationIn(name.File(), around)) &&
		(!r.qualifiedOwner(around).Exists() || owner.IsBuiltIn() && isClass(owner.Kind()) || owner.Has(mod.Forward))
}

// mayBeDeclaredInPassing reports whether lookup may have missed a name that stands outside its scope: a class that
// "struct S* p;" declares ([dcl.type.elab]).
func (r *rules) mayBeDeclaredInPassing(name tree.Node) bool {
	from := r.FileOf(name)
	hasTag := func(t *tree.File) bool {
		return t.Root().Any(func(n tree.Node) bool {
			return n.Kind() == tree.Ident && n.Is(cpptree.Elaborated) && n.Name() == name.Name()
		})
	}
	showsTag := func(file *core.File) bool {
		return r.graph.extent(r.graph.sightOf(from), file) > 0 && hasTag(file.Outline)
	}
	return !r.bindingOf(name).exists() && !isC(from) &&
		(hasTag(name.File()) || slices.ContainsFunc(r.Mentioning(tree.Cpp, name.Name()), showsTag))
}

func (r *rules) checkName(name tree.Node, answer core.Answer) core.Finding {
	switch found := r.bindingOf(name); {
	case found.exists() && found.doubt == core.NoDoubt:
		return cmp.Or(r.checkAccess(name, answer), r.checkDefined(name), r.checkCall(name, found),
			r.checkResult(name, answer), r.checkAssignment(name, found), r.checkConstruction(name, found))
	case found.doubt == core.NoDoubt && (answer.Doubt == core.Misfit || isProvenOwn(answer)):
		// Only its arguments lead to the function.
		return r.checkCall(name, found)
	case found.doubt == core.UnknownReceiver && isAccessed(name):
		return r.checkAccessor(name)
	case found.exists(), answer.Exists(), len(answer.Among) > 0, name.Is(cpptree.Elaborated), isDestroyed(name):
	case found.doubt == core.NotFound, found.doubt == core.External:
		return r.checkMember(name)
	case found.doubt == core.NoDoubt && name.Role() == role.Member:
		return r.checkInNamespace(name)
	case found.doubt == core.NoDoubt:
		return r.checkUnqualified(name, answer)
	}
	return core.Finding{}
}

// checkMember reports a name that a class or an enum lacks.
func (r *rules) checkMember(name tree.Node) core.Finding {
	var owner *core.Type
	switch access := name.Parent(); {
	case name.Role() == role.Label:
		owner = r.designated(name)
	case isAccessed(name) && !access.Child(role.Qualifier).Exists():
		owner = r.objectOf(access).t
	case name.Role() == role.Member:
		owner = r.typeOf(access.Child(role.Receiver))
	}
	// The language declares some operators and the destructor, and the name of a constructor is that of its class.
	isSpecial := strings.HasPrefix(name.Text(), "operator") || strings.HasPrefix(name.Text(), "~") ||
		name.Name() == name.Parent().Child(role.Receiver).LastName().Name() && !isAccessed(name)
	// Compilers look into a template's own classes only when it is instantiated.
	if isSpecial || isMacroLike(name) && isAccessed(name) || owner.IsGeneric() || !r.isClosedTo(owner, name.Name()) {
		return core.Finding{}
	}
	// The headers of Windows make one name of Write and WriteW.
	stem := strings.TrimRight(name.Text(), "AW")
	for _, body := range r.ancestors(owner) {
		declares := func(suffix string) bool { return len(body.Symbol.Declared(tree.NameOf(stem+suffix))) > 0 }
		if declares("") || declares("A") || declares("W") {
			return core.Finding{}
		}
	}
	return core.Findingf(core.UnknownMember, name, "%s has no member %s", owner.Symbol.Text(), name.Text()).
		Against(owner.Symbol)
}

// checkAccessor reports "." after a pointer, and "->" after an object that is none ([expr.ref]).
func (r *rules) checkAccessor(name tree.Node) core.Finding {
	access := name.Parent()
	t := r.valueOf(access.Child(role.Receiver)).t
	switch {
	case access.Op() == token.Dot && t.Is(core.Pointer):
		return core.Findingf(core.UnknownMember, name, "a pointer has no member %s: use ->", name.Text())
	case access.Op() != token.Arrow || t.IsGeneric() || !r.isClosed(t) || r.memberNamed(t, nameArrow).exists():
		return core.Finding{}
	}
	return core.Findingf(core.UnknownMember, name, "%s is no pointer: use . before %s", t.Symbol.Text(), name.Text())
}

// isClosed reports whether all the members of a class or an enum are known, those of its bases too.
func (r *rules) isClosed(t *core.Type) bool { return r.isClosedTo(t, 0) }

// isClosedTo is isClosed for the members of one name, unless that is zero.
func (r *rules) isClosedTo(t *core.Type, member tree.Name) bool {
	in := r.instantiation()
	for pending := []*core.Type{t}; len(pending) > 0; pending = pending[1:] {
		if !pending[0].Is(core.Named) || !in.step() {
			return false
		}
		body, doubt := in.body(pending[0])
		// An explicit specialization may be for other arguments than it seems.
		mayDiffer := body.Symbol != pending[0].Symbol && len(body.Args) == 0 && isLossy(pending[0])
		if doubt != core.NoDoubt || mayDiffer || !r.isWhole(body.Symbol) && !isLackedByTwins(body.Symbol, member) {
			return false
		}
		pending = append(pending, in.basesOf(body)...)
	}
	return true
}

// isWhole reports whether a definition lists all its own members, and is the same in every build.
func (r *rules) isWhole(class core.Symbol) bool {
	return listsAllMembers(class) && !isUndecided(class.Node()) && len(inactiveTwins(class)) == 0
}

func listsAllMembers(class core.Symbol) bool {
	isInside := func(include tree.Include) bool {
		return include.Path == "" && class.Decl().Span.Contains(include.Span.Start)
	}
	return !class.IsPartial() && !class.Has(mod.Forward) && !class.Node().Is(tree.Doubtful) &&
		!slices.ContainsFunc(class.File.Outline.Includes, isInside)
}

func inactiveTwins(class core.Symbol) []core.Symbol {
	return core.Keep(class.Parent().Declared(class.Name()), func(other core.Symbol) bool {
		return other.Decl().Inactive && !other.Has(mod.Forward)
	})
}

// isLackedByTwins reports whether other builds define a class anew, and all without a member.
func isLackedByTwins(class core.Symbol, member tree.Name) bool {
	twins := inactiveTwins(class)
	mayHave := func(twin core.Symbol) bool {
		return !isClassOrEnum(twin.Kind()) || !listsAllMembers(twin) || twin.Node().Child(role.Base).Exists() ||
			holdsName(twin.Node(), member)
	}
	return member != 0 && len(twins) > 0 && listsAllMembers(class) && !slices.ContainsFunc(twins, mayHave)
}

// checkInNamespace reports a name that a namespace of the workspace's own lacks.
func (r *rules) checkInNamespace(name tree.Node) core.Finding {
	block, at := r.bindingOf(writtenName(name.Parent().Child(role.Receiver))).first(), r.lookupAt(name)
	if block.Kind() != tree.Namespace || r.mayBeOpenedOutside(block, at.file) || !r.isSelfContained(at.file) {
		return core.Finding{}
	}
	// A macro from outside may have declared it.
	mentions := func(s core.Symbol) bool {
		return s.File != at.file && r.graph.includes(at.file, s.File) && s.File.Outline.MayMention(name.Name())
	}
	// A vendor's libraries share an outer namespace.
	mayBeNamespace := name.Whole().Role() == role.Receiver || name.Whole().Role() == role.Path
	absent := r.absenceAt(at.file)
	mayBeUnseen := absent.mayBeGenerated || mayBeNamespace ||
		slices.ContainsFunc(r.Named(tree.Cpp, block.Name()), mentions)
	if slices.ContainsFunc(r.directivesIn(r.scopeOf(block)), func(u using) bool { return r.seesUsing(&at, u) }) ||
		mayBeUnseen && absent.isOpaque {
		return core.Finding{}
	}
	finding := core.Findingf(core.UnknownName, name, "namespace %s has no %s here", block.Text(), name.Text())
	finding.Import = r.includeFor(name)
	if mayBeUnseen {
		finding.Unless = absent.configured
	}
	return finding
}

// mayBeOpenedOutside reports whether the header of a library that a file includes may add to a namespace.
func (r *rules) mayBeOpenedOutside(block core.Symbol, file *core.File) bool {
	return r.isLibraryNamespace(block, file) || len(r.absenceAt(file).libraries) > 0 &&
		!slices.ContainsFunc(r.Named(tree.Cpp, outermost(block).Name()), definesClass)
}

// isLibraryNamespace reports whether the model has a namespace, or a library's header is named for it.
func (r *rules) isLibraryNamespace(block core.Symbol, file *core.File) bool {
	block = outermost(block)
	isOutside := func(s core.Symbol) bool { return s.Kind() == tree.Namespace && s.IsOutside() }
	word := strings.ToLower(block.Text())
	isNamesake := func(header string) bool { return strings.Contains(strings.ToLower(header), word) }
	return isOutside(block) || slices.ContainsFunc(r.Named(tree.Cpp, block.Name()), isOutside) ||
		slices.ContainsFunc(r.absenceAt(file).libraries, isNamesake)
}

// definesClass tells a block of the workspace's own namespace from one that only adds to a library's.
func definesClass(block core.Symbol) bool {
	isOwn := func(s core.Symbol) bool {
		return isClass(s.Kind()) && !s.Has(mod.Forward) && introducesName(s) || s.Has(mod.Inline) && definesClass(s)
	}
	isShared := block.Kind() == tree.Namespace && !isSource(block.File)
	return isShared && slices.ContainsFunc(slices.Collect(block.Children()), isOwn)
}

// checkUnqualified reports a name that nothing in sight declares, if by its spelling no header from outside does.
func (r *rules) checkUnqualified(name tree.Node, answer core.Answer) core.Finding {
	file, text := r.FileOf(name), name.Text()
	isUndeclared := answer.Doubt == core.NotFound || answer.Doubt == core.External
	isReserved := strings.HasPrefix(text, "_") || isMacroLike(name)
	if !isUndeclared || isReserved || !r.isSelfContained(file) {
		return core.Finding{}
	}
	call, self, seesOutside := callOf(name.Whole()), r.thisObject(name).t, r.graph.sightOf(file).outside
	around := r.Enclosing(name)
	isSpelledAsField := !call.Exists() && (strings.HasSuffix(text, "_") || strings.HasPrefix(text, "m_"))
	isOwnField := isSpelledAsField && self != nil || call.Role() == role.Init && call.Parent().Kind() == tree.Constructor
	switch {
	case self != nil && !r.isClosed(self):
		return core.Finding{}
	case around.Decl().Synthetic, isTestCase(around) && r.indexOf(name.Name()).inClass:
		// A macro may put what it is given into another scope, as it puts a test into a class.
		return core.Finding{}
	case isOwnField:
	case slices.Contains(r.absenceAt(file).libraries, ""):
		// An include that a macro computes may declare anything.
		return core.Finding{}
	case seesOutside && r.absenceAt(file).isOpaque, (seesOutside || isC(file)) && standardSpelling.MatchString(text):
		return core.Finding{}
	case call.Child(role.Argument).Exists() && isInTemplate(name):
		// A template may call what only its user declares ([temp.dep.candidate]).
		return core.Finding{}
	}
	finding := core.Findingf(core.UnknownName, name, "%s is not declared here", text)
	finding.Import = r.includeFor(name)
	if !isOwnField {
		finding.Unless = r.absenceAt(file).configured
	}
	return finding
}

// standardSpelling matches all the global names, besides reserved ones and macros, of C's and POSIX's headers.
var standardSpelling = regexp.MustCompile(`_|^[a-z0-9]+$|^(PRI|SCN|Elf)`)

// isInTemplate takes any lambda for a generic one.
func isInTemplate(n tree.Node) bool {
	for ; n.Exists(); n = n.Parent() {
		if n.Kind() == tree.Lambda || n.Kind().IsDeclaration() && n.Is(cpptree.Templated) {
			return true
		}
	}
	return false
}

// checkAccess reports the use of a private member from outside its class ([class.access]).
func (r *rules) checkAccess(name tree.Node, answer core.Answer) core.Finding {
	if name.Role() != role.Member || !isProvenOwn(answer) {
		return core.Finding{}
	}
	member := r.declarationOf(answer.First())
	class := classOf(member)
	if !member.Has(mod.Private) || !class.Exists() || !r.isWhole(class) || r.mayAccess(r.Enclosing(name), member, class) {
		return core.Finding{}
	}
	isAlias := func(friend tree.Node) bool { return r.bindingOf(friend).first().Kind() == tree.Alias }
	// An explicit instantiation may name anything ([temp.spec.general]).
	if slices.ContainsFunc(friendsOf(class), isAlias) || !isAccessed(name) && !isRoutine(r.Enclosing(name)) {
		return core.Finding{}
	}
	return core.Findingf(core.Inaccessible, name, "%s is private to %s", name.Text(), class.Text()).Against(member)
}

// isProvenOwn reports whether a name surely means one declaration of the workspace.
func isProvenOwn(answer core.Answer) bool {
	return len(answer.Targets) == 1 && answer.Doubt == core.NoDoubt && !answer.First().IsOutside()
}
