package csharp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

var sound core.Finding

// checker checks one file, as its first project compiles it.
type checker struct {
	*rules
	file  *core.File
	sight sight
}

func (r *rules) checkerOf(n tree.Node) checker {
	file := r.FileOf(n)
	return checker{r.in(file.Project()), file, r.sightOf(file)}
}

// CheckUse implements core.CheckRules.
func (r *rules) CheckUse(name tree.Node, answer core.Answer) core.Finding {
	if answer.Exists() || answer.Use == core.NoUse || name.Kind() != tree.Ident || isOfOtherBuild(r.FileOf(name)) {
		return sound
	}
	return r.checkerOf(name).checkName(name)
}

func (r checker) checkName(name tree.Node) core.Finding {
	m := r.binding(name.Whole())
	switch {
	case m.sort == aType, m.sort == aNamespace, m.sort == aValue && m.typ != nil:
	case m.sort == aMethodGroup && len(m.group.members) > 0:
	case name.Role() == role.Member:
		return r.checkAccess(name)
	case name.Role() != role.Label && !name.Is(cstree.MatchedMember):
		return r.checkSimpleName(name, m)
	case labeledBy(name).Kind() != tree.Statement && labeledBy(name).Parent().Kind() != tree.Tuple:
		owner, _ := r.labelOwner(name)
		return r.checkMember(name, owner, false)
	}
	return sound
}

// CheckNode implements core.CheckRules.
func (r *rules) CheckNode(n tree.Node, report func(core.Finding)) {
	kind := n.Kind()
	isChecked := kind == tree.Call || kind == tree.Local || kind == tree.Assign || isCreation(n) || kind.IsDeclaration()
	if !isChecked || isOfOtherBuild(r.FileOf(n)) {
		return
	}
	c := r.checkerOf(n)
	report(c.checkStored(n))
	switch {
	case isCreation(n), kind == tree.Call && n.Role() == role.Init && n.First().Kind() == tree.Keyword:
		report(c.checkCreation(n))
	case kind == tree.Call:
		report(c.checkCall(n))
	case kind == tree.Local:
		report(c.checkLocal(n))
	default:
		for _, finding := range c.checkDeclaration(r.SymbolOf(n), n.Child(role.Name)) {
			report(finding)
		}
	}
}

func (r checker) checkSimpleName(name tree.Node, m *binding) core.Finding {
	types := r.searchedTypes(name)
	mayHave := func(t *core.Type) bool {
		return !r.seesMembers(t) || r.inheritsType(t, name) || isSynthesized(t.Symbol, name.Name())
	}
	// Top-level statements stand in a class Program, which need not be written.
	isTopLevel := len(types) == 0 && r.Declares(tree.CSharp, nameProgram) && !name.Is(cstree.InType)
	isBase := len(types) == 1 && namesBase(r.enclosingType(name), name)
	if isTopLevel || name.Name() == nameProgram || !isBase && slices.ContainsFunc(types, mayHave) {
		return sound
	}
	// Nothing that a library makes public is named as a private field is.
	mayBePublic := !strings.HasPrefix(name.Text(), "_")
	mayBeType := mayBePublic && m.sort == anOutsideName
	switch {
	case isInUsing(name) && r.sight.isWhole():
		return core.Findingf(core.UnresolvedImport, name, "there is no namespace or type %s", name.Text())
	case isInUsing(name), mayBeType && !r.knowsScope(name) && !r.hasNamesakeInScope(name):
		return sound
	case mayBePublic && (!r.seesStatics(name) || r.file.Project().Test && r.sight.packages):
		// The packages of test frameworks add static usings.
		return sound
	}
	finding := core.Findingf(core.UnknownName, name, "nothing in scope is called %s", name.Text())
	finding.IsUnsure = mayBeType && (!r.sight.isWhole() || !r.seesScope(name))
	for _, t := range types {
		if hidden := r.checkAccessible(name, t); hidden.Exists() && !finding.IsUnsure {
			return hidden
		}
	}
	return r.unknownName(name, finding)
}

// hasNamesakeInScope reports whether a name would mean a type of the workspace, but for its type arguments.
func (r checker) hasNamesakeInScope(name tree.Node) bool {
	return slices.ContainsFunc(r.namespacesInScope(name), func(space *namespace) bool {
		return slices.ContainsFunc(space.types[name.Name()], func(s core.Symbol) bool {
			return !s.IsOutside() && !s.Decl().Inactive && arityOf(s) != name.Whole().Count(role.Argument)
		})
	})
}

// unknownName adds to a finding what the types of that name in other places tell. That a package should make
// their namesake is too unlikely to count.
func (r checker) unknownName(name tree.Node, finding core.Finding) core.Finding {
	arity := name.Whole().Count(role.Argument)
	sought := cmp.Or(suffixed(name), name.Name())
	for _, s := range slices.Concat(r.Named(tree.CSharp, sought), r.global.libraryTypes(sought)) {
		if !s.Kind().IsType() || s.Kind() == tree.Alias || !isContainer(s.Parent()) || s.Decl().Inactive {
			continue
		}
		space := r.space(s.Parent())
		isInScope := r.binding(receiverOf(name)).space == space || slices.Contains(r.namespacesInScope(name), space)
		switch {
		case isInScope && arityOf(s) != arity && !s.IsOutside():
			const message = "%s takes %d type arguments, not %d"
			wrong := core.Findingf(core.WrongArguments, name, message, s.Text(), arityOf(s), arity).Against(s)
			wrong.IsUnsure = finding.IsUnsure
			return wrong
		case s.IsOutside() && !r.seesScope(name) || r.sight.opaque:
			if !isInScope && name.Role() != role.Member && finding.Import.Title == "" && r.canSeeType(r.file, s) {
				finding.Import = usingFor(space, name)
			}
		case isInScope && !r.canSeeType(r.file, s) && !finding.IsUnsure:
			return core.Findingf(core.Inaccessible, name, "%s is not visible to this project", s.Text()).Against(s)
		case name.Role() != role.Member && arityOf(s) == arity && r.canSeeType(r.file, s):
			finding.Import, finding.IsUnsure = usingFor(space, name), finding.IsUnsure && !r.knowsScope(name)
			return finding
		}
	}
	return finding
}

// suffixed returns the name of the class that an attribute is short for, or zero for any other name.
func suffixed(name tree.Node) tree.Name {
	if whole := name.Whole(); whole.Role() != role.Type || whole.Parent().Kind() != tree.Attribute {
		return 0
	}
	return tree.NameOf(strings.TrimSuffix(name.Text(), "Attribute") + "Attribute")
}

// usingFor returns the directive that imports a namespace. It goes after those that must come first.
func usingFor(space *namespace, site tree.Node) core.Fix {
	fix := core.Fix{Title: "using " + space.path() + ";"}
	fix.Text = fix.Title + "\n"
	n := site.File().Root().First()
	for n.Kind() == tree.Import && n.Modifiers().Has(cstree.Global|mod.Extern) {
		n = n.Next()
	}
	if n.Kind() == tree.Import || n != site.File().Root().First() {
		fix.Span = tree.Span{Start: n.Span().Start, End: n.Span().Start}
	}
	return fix
}

// checkAccess checks a name after a dot.
func (r checker) checkAccess(name tree.Node) core.Finding {
	receiver := r.binding(receiverOf(name))
	switch operator := name.Parent().Op(); {
	case receiver.sort == aNamespace:
		return r.checkQualified(name, receiver.space)
	case r.mayBeResource(name, receiver), operator == token.Arrow, receiver.sort == anOutsideName:
		return sound
	case operator == token.QuestionDot:
		return r.checkMember(name, r.underlying(receiver.typ), false)
	}
	isStatic := receiver.sort == aType
	if left := receiverOf(name); left.Kind() == tree.Ident && !isStatic {
		isStatic = r.typeOfSameName(left, receiver) != nil && kindOf(receiver.typ) == tree.Enum
	}
	return r.checkMember(name, receiver.typ, isStatic)
}

func (r checker) checkQualified(name tree.Node, space *namespace) core.Finding {
	if !r.seesNamespaceInFull(space) || name.Name() == nameProgram {
		return sound
	}
	code := core.UnknownMember
	if isInUsing(name.Parent()) {
		code = core.UnresolvedImport
	}
	const message = "%s has no type or namespace %s"
	finding := core.Findingf(code, name, message, receiverOf(name).LastName().Text(), name.Text())
	finding.IsUnsure = !r.sight.isWhole()
	return r.unknownName(name, finding)
}

// mayBeResource reports whether a name may be a property of a class that a tool makes of resources. Such a class
// hides one of its name that another project declares.
func (r checker) mayBeResource(name tree.Node, receiver *binding) bool {
	return receiver.sort == aType && kindOf(receiver.typ) == tree.Class && name.Whole().Role() != role.Callee &&
		!r.sight.isWhole() && !slices.Contains(receiver.typ.Symbol.File.Projects, r.file.Project())
}

// checkMember checks a name for which t has no member that its place can use.
func (r checker) checkMember(name tree.Node, t *core.Type, isStatic bool) core.Finding {
	q := lookup{site: name, name: name.Name(), invoked: name.Whole().Role() == role.Callee}
	isConstant := isStatic && !q.invoked && kindOf(t) == tree.Enum && isOwn(t)
	if !isConstant && !r.seesMembers(t) || isSynthesized(t.Symbol, q.name) {
		return sound
	}
	if r.inheritsType(t, name) || kindOf(t) == tree.Delegate || r.element(t, q) != nil || len(r.extensionsFor(t, q)) > 0 {
		return sound
	}
	if r.has(t.Symbol, mod.Static) && implementationMethod.MatchString(name.Text()) {
		return sound
	}
	// A package may give the class library's types what an older version of them lacks.
	mayBeExtension := q.invoked && !isStatic || !r.isPlain(t) && !isConstant && !isOwn(t)
	if finding := r.checkAccessible(name, t); finding.Exists() && (!mayBeExtension || r.seesExtensions(t, name)) {
		return finding
	}
	finding := core.Findingf(core.UnknownMember, name, "%s has no member %s", r.spell(t), name.Text())
	for _, s := range r.Named(tree.CSharp, q.name) {
		if isExtension(s) && !s.Decl().Inactive && r.extends(s, t, name) && !assignsToMethod(name, s) {
			finding.Import = usingFor(r.space(declaringType(s).Parent()), name)
			mayBeExtension = mayBeExtension && !isOwn(r.signature(s).params[0].typ)
		}
	}
	finding.IsUnsure = mayBeExtension && (!r.sight.isWhole() || !r.seesExtensions(t, name))
	if finding.IsUnsure && (!r.knowsScope(name) || r.packageMayKnowWorkspace(r.file)) {
		return sound
	}
	return finding.Against(t.Symbol)
}

// implementationMethod matches the names under which a class has the properties and operators of its extension blocks.
var implementationMethod = regexp.MustCompile(`^(get|set|op)_`)

// inheritsType reports whether t has a type of a name from a library's base, where the lookup of types does not go.
func (r checker) inheritsType(t *core.Type, name tree.Node) bool {
	return slices.ContainsFunc(r.roots(t), func(root *core.Type) bool {
		return slices.ContainsFunc(r.memberList(root.Symbol, name.Name()), func(m member) bool {
			return m.Kind().IsType() && m.InLibrary()
		})
	})
}

// extensionsFor returns the extensions in scope that may give t a member of a name.
func (r checker) extensionsFor(t *core.Type, q lookup) []core.Symbol {
	return core.Keep(slices.Concat(r.extensionsNamed(q, t)...), func(s core.Symbol) bool {
		return r.canSee(q.site, s) && r.mayExtend(s, t) && !assignsToMethod(q.site, s)
	})
}

func assignsToMethod(name tree.Node, s core.Symbol) bool { return isMethod(s) && name.Is(tree.Written) }

// checkAccessible tells why a name cannot mean the member that t has under it, if it has one.
func (r checker) checkAccessible(name tree.Node, t *core.Type) core.Finding {
	for _, root := range r.roots(t) {
		for _, m := range r.memberList(root.Symbol, name.Name()) {
			switch {
			case m.Decl().Inactive:
			case !r.canSeeMember(name, m):
				return r.inaccessible(name, m.Symbol)
			case name.Whole().Role() == role.Callee && !isMethod(m.Symbol):
				return core.Findingf(core.WrongArguments, name, "%s is no method", title(m.Symbol)).Against(m.Symbol)
			}
		}
	}
	return sound
}

func (r checker) inaccessible(at tree.Node, s core.Symbol) core.Finding {
	return core.Findingf(core.Inaccessible, at, "%s is %s", title(s), s.Decl().Modifiers&mod.Access).Against(s)
}

// title returns the name of a member behind that of its type.
func title(s core.Symbol) string {
	if !s.Parent().Kind().IsType() || s.Kind() == tree.Constructor {
		return s.Text()
	}
	return s.Parent().Text() + "." + s.Text()
}

func (r checker) spell(t *core.Type) string { return core.Notation(r.notation).Spell(t) }
