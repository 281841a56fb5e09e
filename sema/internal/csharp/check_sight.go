package csharp

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// This file tells where code that we cannot see may have a say. What is missing there is no error.

// sight is what we cannot see of a project's compilation.
type sight struct {
	opaque   bool // the build may generate code, or reference what no project file names
	packages bool // a package may declare anything, add usings, or run a source generator
}

func (s sight) isWhole() bool { return !s.opaque && !s.packages }

// tools are the well-known packages that give a project no names: they analyse, version or instrument it, or fill in
// what an old class library lacks.
var tools = regexp.MustCompile(`(?i)(Analy[sz]ers?(\.CSharp)?$|^Microsoft\.SourceLink\.|^coverlet\.|` +
	`^(MinVer|PolySharp|Nullable|IsExternalInit|DotNet\.ReproducibleBuilds)$)`)

func (r *rules) sightOf(file *core.File) sight {
	user := r.projectOf(file)
	return r.sights.Get(r.Resolver, user, func() sight {
		found := sight{opaque: user.Kind == project.Workspace || user.Unread != ""}
		for _, p := range r.Projects {
			if r.Sees(user, p) {
				found.opaque = found.opaque || p.Opaque
				found.packages = found.packages || len(core.Keep(p.Packages, tools.MatchString)) < len(p.Packages)
			}
		}
		return found
	})
}

// isOfOtherBuild reports whether only another configuration compiles a file, so that it is read with wrong symbols.
func isOfOtherBuild(file *core.File) bool {
	owner := file.Project()
	return slices.ContainsFunc(owner.References, func(reference project.Reference) bool {
		return reference.Project.Path == owner.Path && !reference.Conditional
	})
}

// mayBeExtendedByBuild reports whether the build may write another part of a type. The SDK's own generators go by
// an attribute on it, and top-level statements are a part of Program.
func (r checker) mayBeExtendedByBuild(s core.Symbol) bool {
	return s.Has(mod.Partial) && (!r.sightOf(s.File).isWhole() || r.markedType(s) != "" || s.Name() == nameProgram)
}

// isDeclaredInFull reports whether all the members and bases of one declared type are in sight.
func (r checker) isDeclaredInFull(t *core.Type) bool {
	switch {
	case !t.Is(core.Named):
		return false
	case isOwn(t):
		return !r.mayBeExtendedByBuild(t.Symbol) && len(r.inactiveBases(t.Symbol)) == 0
	case r.isObject(t), t.Names(r.valueType.Symbol):
		return true
	case t.Names(r.array):
		return r.isDeclaredInFull(r.str)
	}
	return !t.Symbol.IsPartial() && t.Symbol.File.Library.Serves(r.file.Project())
}

// allClasses reports whether a test holds for each type that gives t members.
func (r checker) allClasses(t *core.Type, test func(*core.Type) bool) bool {
	if t == nil || t.Is(core.Builtin) || t.Is(core.Tuple) || t.Is(core.Null) || r.hasUnseenMembers(t) {
		return false
	}
	for _, root := range r.roots(t) {
		h := r.ancestors(root.Symbol)
		if slices.ContainsFunc(h.types[:h.classes], func(class *core.Type) bool { return !test(class) }) {
			return false
		}
	}
	return true
}

// seesMembers reports whether all the members of t are in sight.
func (r checker) seesMembers(t *core.Type) bool { return r.allClasses(t, r.isDeclaredInFull) }

// seesMethods reports whether all the methods of t that have a name are in sight.
func (r checker) seesMethods(t *core.Type, name string) bool {
	return r.allClasses(t, func(class *core.Type) bool {
		s := class.Symbol
		if r.isDeclaredInFull(class) || isOwn(class) && r.keepsOverloads(s) {
			return !isSynthesized(s, tree.NameOf(name))
		}
		return s.IsBuiltIn() && r.realCounts(s, name) == "" && len(r.declared(s, tree.NameOf(name))) == 0
	})
}

// keepsOverloads reports whether no generator has a reason to overload the methods of a type: it is partial for
// its written parts or for a partial member, and has no markup and no other attribute that one could go by.
func (r checker) keepsOverloads(s core.Symbol) bool {
	parts, members := r.parts(s), r.ownMembers(s)
	isPartial := func(m core.Symbol) bool { return m.Has(mod.Partial) && !m.Kind().IsType() }
	isMarked := func(m core.Symbol) bool { return !isPartial(m) && activeAttribute(m).Exists() }
	hasMarkup := func(part core.Symbol) bool { return codeBehind.MatchString(part.File.Path) }
	owner := r.projectOf(s.File)
	return (len(parts) > 1 || slices.ContainsFunc(members, isPartial)) &&
		owner.Kind != project.Workspace && owner.Unread == "" && len(r.inactiveBases(s)) == 0 &&
		!slices.ContainsFunc(slices.Concat(parts, members), isMarked) && !slices.ContainsFunc(parts, hasMarkup)
}

// unextended are the library's types for which nobody writes extensions.
var unextended = namesOf("Object ValueType IDisposable IAsyncDisposable IEquatable IComparable ICloneable")

// isPlain reports whether outside code can extend t only as it can any object, since it cannot name t or a base.
func (r checker) isPlain(t *core.Type) bool {
	return !r.packageMayKnowWorkspace(r.file) && !r.hasAncestor(t, func(base *core.Type) bool {
		return !isOwn(base) && !slices.Contains(unextended, base.Symbol.Name())
	})
}

// seesScope reports whether all that the namespaces and usings around a name hold is in sight.
func (r checker) seesScope(site tree.Node) bool { return r.allInScope(site, r.seesNamespaceInFull) }

// knowsScope is seesScope, but trusts packages to keep out of System.
func (r checker) knowsScope(site tree.Node) bool {
	return r.allInScope(site, func(n *namespace) bool { return r.seesNamespaceInFull(n) || r.isStandard(n) })
}

// isStandard reports whether a namespace is under System, in a class library that is at least the project's.
func (r checker) isStandard(space *namespace) bool {
	root := space
	for root.parent != nil && root != r.system {
		root = root.parent
	}
	if root != r.system || !r.str.Symbol.InLibrary() || space.inLibraries() == nil {
		return false
	}
	written, _, _ := strings.Cut(r.str.Symbol.File.Library.Version, ".")
	major, err := strconv.Atoi(written)
	return err == nil && !defines(r.file.Project(), "NET"+strconv.Itoa(major+1)+"_0_OR_GREATER")
}

func (r checker) allInScope(site tree.Node, isSeen func(*namespace) bool) bool {
	isOpen := func(space *namespace) bool { return !isSeen(space) }
	return !slices.ContainsFunc(r.importsAround(r.Enclosing(site)), func(i *imports) bool { return i.outside }) &&
		r.seesStatics(site) && !slices.ContainsFunc(r.namespacesInScope(site), isOpen)
}

func (r checker) seesNamespaceInFull(space *namespace) bool {
	user := r.file.Project()
	return r.Libraries.HasAll(user) || r.sight.isWhole() && r.isStandard(space) ||
		!space.inModel && (space == r.global || r.sight.isWhole() || !r.mayComeFromPackage(space, user))
}

// seesStatics reports whether all that the static usings around a name bring in is in sight.
func (r checker) seesStatics(site tree.Node) bool {
	isOpen := func(t *core.Type) bool { return !r.isDeclaredInFull(t) }
	return !slices.ContainsFunc(r.staticsAround(r.Enclosing(site)), isOpen)
}

// seesExtensions reports whether all is in sight that may extend t under a name that the workspace has given it.
func (r checker) seesExtensions(t *core.Type, site tree.Node) bool {
	return r.isPlain(t) || !r.sight.opaque && r.seesScope(site)
}

// seesConversions reports whether all that t converts to or from is in sight.
func (r checker) seesConversions(t *core.Type) bool {
	if t == nil || slices.ContainsFunc(t.Args, func(arg *core.Type) bool { return !r.seesConversions(arg) }) {
		return false
	}
	if r.numberOf(t) != notNumeric || t.Names(r.str.Symbol) || t.Names(r.boolean.Symbol) || r.isNullable(t) {
		return true
	}
	// Enumerations and interfaces declare no conversions, in any version.
	isPlain := kindOf(t) == tree.Enum || kindOf(t) == tree.Interface && t.Symbol.InLibrary() && !r.hasUnseenMembers(t)
	return t.Is(core.Array) || t.Is(core.Null) || isPlain || t.Is(core.Named) && r.seesMembers(t)
}
