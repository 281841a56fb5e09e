package csharp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// This file has what other builds make of a name: other projects that compile its file, other target frameworks,
// and other symbols for #if.

// addBuilds notes what depends on the build.
func (x *index) addBuilds(program *core.Program) {
	optional := map[*project.Project]bool{}
	for _, p := range program.Projects {
		for _, reference := range p.References {
			optional[reference.Project] = optional[reference.Project] || reference.Conditional
		}
	}
	for _, file := range program.Files(tree.CSharp) {
		if len(file.Projects) > 1 && hasCode(file) {
			x.shared = append(x.shared, file)
		}
		isOptional := optional[file.Project()]
		for s := range file.Symbols() {
			if (s.Decl().Inactive || isOptional) && s.Kind() != tree.Namespace && s.Kind() != tree.Constructor {
				x.conditional = appendAt(x.conditional, s.Name(), s)
			}
		}
	}
}

// hasCode tells a source from one with only the attributes of an assembly, which many projects often link.
func hasCode(file *core.File) bool {
	for n := range file.Outline.Root().Children() {
		if n.Kind() != tree.Attribute && (n.Kind() != tree.Import || isGlobalUsing(n)) {
			return true
		}
	}
	return false
}

func (r *rules) needLibrary() {
	if r.library == nil {
		r.library = r.loadLibrary()
	}
}

// in returns the rules that read the code as a project compiles it. Projects that differ in no file share theirs.
func (r *rules) in(build *project.Project) *rules {
	r.needLibrary()
	if len(r.shared) == 0 {
		return r
	}
	if r.builds[build] == nil {
		own := &rules{Resolver: r.Resolver, index: r.index, library: r.library, build: build, builds: r.builds}
		if !slices.ContainsFunc(r.shared, func(file *core.File) bool { return own.projectOf(file) != file.Project() }) {
			own = r.builds[nil]
		}
		r.builds[build] = own
	}
	return r.builds[build]
}

// buildsOf returns the rules of each project that compiles a file, the first one's first.
func (r *rules) buildsOf(file *core.File) []*rules {
	builds := []*rules{r.in(file.Project())}
	for _, owner := range file.Projects {
		if build := r.in(owner); !slices.Contains(builds, build) {
			builds = append(builds, build)
		}
	}
	return builds
}

// projectOf returns the project as a part of which a file is read.
func (r *rules) projectOf(file *core.File) *project.Project {
	if r.build == nil || len(file.Projects) < 2 {
		return file.Project()
	}
	if slices.Contains(file.Projects, r.build) {
		return r.build
	}
	at := slices.IndexFunc(file.Projects, func(owner *project.Project) bool { return r.Sees(r.build, owner) })
	return file.Projects[max(at, 0)]
}

// seesInSomeBuild reports whether a project of one file can use a project of another.
func (r *rules) seesInSomeBuild(from, to *core.File) bool {
	return slices.ContainsFunc(from.Projects, func(user *project.Project) bool {
		return user.Unread != "" ||
			slices.ContainsFunc(to.Projects, func(owner *project.Project) bool { return r.Sees(user, owner) })
	})
}

// otherTargets returns what a name may mean in other builds than the one that gave an answer.
func (r *rules) otherTargets(name tree.Node, answer core.Answer) (others []core.Symbol) {
	if answer.Local.Exists() || answer.Use == core.NoUse || name.Kind() != tree.Ident {
		return nil
	}
	if file := r.FileOf(name); len(file.Projects) > 1 && r.Declares(tree.CSharp, name.Name()) {
		for _, build := range r.buildsOf(file)[1:] {
			others = append(others, build.resolve(name).Targets...)
		}
	}
	others = append(others, r.conditionalTargets(name)...)
	return core.Keep(others, func(s core.Symbol) bool { return !s.IsOutside() && !slices.Contains(answer.Targets, s) })
}

// conditionalTargets returns what a name may mean with other symbols, or with a reference that this build lacks.
func (r *rules) conditionalTargets(name tree.Node) []core.Symbol {
	file := r.FileOf(name)
	found := core.Keep(r.conditional[name.Name()], func(s core.Symbol) bool {
		isLeftOut := s.Decl().Inactive && r.seesInSomeBuild(file, s.File) || r.SeesOnlyInOtherBuilds(file, s.File)
		return isLeftOut && r.wouldFind(name, s)
	})
	if name.Is(cstree.InType) || !r.Declares(tree.CSharp, name.Name()) {
		return found
	}
	found = slices.Clip(found)
	for _, t := range r.searchedTypes(name) {
		for _, base := range core.Keep(r.inactiveBases(t.Symbol), isOwn) {
			found = append(found, symbolsOf(r.memberList(base.Symbol, name.Name()))...)
		}
	}
	if name.Role() == role.Member {
		for _, branch := range r.inactiveImports(r.Enclosing(name)) {
			extensions := r.importedExtensions(branch, extensionKey{name: name.Name()}, nil)
			found = append(found, core.Keep(extensions, func(s core.Symbol) bool { return r.wouldFind(name, s) })...)
		}
	}
	if len(found) == 0 {
		return nil
	}
	use := r.PatternOf(name)
	return core.Keep(found, func(s core.Symbol) bool { return r.takes(s, &use) })
}

// searchedTypes returns the known types among whose members a name is sought.
func (r *rules) searchedTypes(name tree.Node) (types []*core.Type) {
	switch {
	case name.Role() == role.Member:
		types = append(types, r.underlying(r.binding(receiverOf(name)).typ))
	case name.Role() == role.Label && name.Parent().Parent().Kind() == tree.Initializer && !name.Is(cstree.MatchedMember):
		types = append(types, r.initializedType(name.Parent().Parent()))
	default:
		for around := r.enclosingType(name); around.Exists(); around = declaringType(around) {
			types = append(types, r.selfType(around))
		}
	}
	return core.Keep(types, func(t *core.Type) bool { return t != nil })
}

// wouldFind reports whether a name would lead to s if that were part of the build. Its owner may be left out with it,
// or stand in for a type of the library, so types are compared by name.
func (r *rules) wouldFind(name tree.Node, s core.Symbol) bool {
	receiver := r.binding(receiverOf(name))
	switch {
	case s.Decl().InBody:
		return r.Enclosing(name) == s.Parent()
	case isContainer(s.Parent()) && name.Role() == role.Member:
		return receiver.space == r.space(s.Parent())
	case isContainer(s.Parent()):
		return s.Kind() != tree.Alias && slices.Contains(r.namespacesInScope(name), r.space(s.Parent()))
	case isExtension(s) && name.Role() == role.Member && r.mayExtend(s, receiver.typ):
		return true
	}
	owner := declaringType(s).Name()
	return slices.ContainsFunc(r.searchedTypes(name), func(t *core.Type) bool {
		return r.hasAncestor(t, func(base *core.Type) bool {
			return base != nil && cmp.Or(base.Symbol.Name(), base.Name) == owner
		})
	})
}

// inactiveImports returns the usings of the inactive branches that are around a declaration.
func (r *rules) inactiveImports(scope core.Symbol) (branches []*imports) {
	for _, around := range r.importsAround(scope) {
		branches = append(branches, around.inactive...)
	}
	return branches
}

// inactiveBases returns the types that a type names as bases, with theirs, only under other symbols.
func (r *rules) inactiveBases(s core.Symbol) []*core.Type {
	if !s.Kind().IsType() || s.IsOutside() {
		return nil
	}
	return r.otherBases.Get(r.Resolver, s, func() (bases []*core.Type) {
		var named []*core.Type
		for _, twin := range r.namesakes(s) {
			if twin.Decl().Inactive && twin != s && twin.File.Project() == s.File.Project() {
				named = append(named, r.bases(twin)...)
			}
		}
		for _, part := range r.parts(s) {
			named = append(named, r.inactiveHeader(part)...)
		}
		for _, t := range named {
			bases = slices.AppendSeq(bases, r.ancestorsOf(t, func(t *core.Type) bool { return t != nil && !r.isObject(t) }))
		}
		return bases
	})
}

// inactiveHeader returns the types that are named in inactive parts of a type's header. The parser keeps only
// the names of those, before the first member.
func (r *rules) inactiveHeader(s core.Symbol) (types []*core.Type) {
	branch := s.Node().Child(role.Members).First()
	for ; branch.Kind() == tree.Inactive && branch.First().Kind() == tree.Error; branch = branch.Next() {
		for name := range branch.First().Children() {
			m := r.simpleName(lookup{site: name, name: name.Name(), typesOnly: true})
			if m.sort == aType && m.First() != s || m.sort == anOutsideName && isInterfaceName(name.Text()) {
				types = append(types, m.typ)
			}
		}
	}
	return types
}

// assumeSame notes that what follows a name may differ in a build that gives it another type.
func (r *rules) assumeSame(t, other *core.Type) {
	if r.same(t, other) == core.No && len(r.ownTypesIn(other).types) > 0 {
		r.Assume(core.InactiveCode)
	}
}

// assumeActiveTwin is assumeSame for the members that stand in the place of one under other symbols.
func (r *rules) assumeActiveTwin(m member) {
	if len(r.conditional[m.Name()]) == 0 || m.IsOutside() {
		return
	}
	declared := r.signature(m.Symbol)
	for _, twin := range r.InactiveRivals(m.Symbol) {
		isAlike := twin.Kind() == m.Kind() || !twin.Kind().IsRoutine() && !m.Kind().IsRoutine()
		if !isAlike || twin.File != m.File || twin.Parent().Name() != m.Parent().Name() {
			continue
		}
		if other := r.signature(twin); len(other.params) == len(declared.params) && !other.result.IsGeneric() {
			r.assumeSame(declared.result, other.result)
		}
	}
}

// assumeActiveUsings notes that inactive usings would give a name another binding in the workspace.
func (r *rules) assumeActiveUsings(key scopeKey, found *binding) {
	if key.inUsings {
		return
	}
	for _, branch := range r.inactiveImports(key.scope) {
		other := r.imported(branch, key)
		switch {
		case other == nil, other.sort == aType && !isOwn(other.typ), other.sort == anOutsideName:
		case found == nil, found.sort != other.sort, found.First() != other.First():
			r.Assume(core.InactiveCode)
		}
	}
}

// orInactiveLocal lets a name mean a variable that an inactive branch of its block declares, if it means nothing else.
func (r *rules) orInactiveLocal(m *binding, q lookup) *binding {
	if !q.site.File().Detailed || r.FileOf(q.site).Outside {
		return m
	}
	for local := range r.localsOf(q.site).All(inactiveKey(q.name), q.site) {
		isOfOwnBranch := m.Local.Parent().Kind() == tree.Inactive && m.Local.Parent().Holds(q.site)
		switch {
		case local == m.Local, local.End() > q.site.Index(), isOfOwnBranch:
		case m.Exists() || m.sort == aMethodGroup:
			r.assumeSame(m.typ, r.binding(local).typ)
		default:
			m = r.binding(local)
		}
	}
	return m
}
