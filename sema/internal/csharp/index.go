package csharp

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// index is what all resolvers of one program share. It never changes once it is built.
type index struct {
	loadLibrary func() *library
	global      *namespace
	spaceOf     map[core.Symbol]*namespace
	assemblies  map[*project.Project]*assembly
	aliases     map[tree.Name][]tree.Name   // by the name that an alias stands for
	nestedNames map[tree.Name]bool          // of the types that are declared in types
	shared      []*core.File                // those whose code several projects compile
	conditional map[tree.Name][]core.Symbol // the declarations that some builds lack

	typeMentions func() map[tree.Name][]typeMention
	reflecting   func() map[*core.File]memberKinds  // what each file may look up
	reflectors   func() map[tree.Name][]core.Symbol // what those files declare that can be given something
	scansTypes   func() bool                        // some code lists the types of an assembly
}

// namespace gathers all that the workspace and the model declare under one qualified name.
type namespace struct {
	parent     *namespace
	name       string
	children   map[tree.Name]*namespace
	types      map[tree.Name][]core.Symbol
	extensions map[tree.Name][]core.Symbol // the extension members of its static classes
	parts      []core.Symbol               // its declarations in the workspace
	projects   []*project.Project          // those that declare something in or below it
	inModel    bool                        // the model has it, or only libraries do
	aliased    bool                        // it is a copy with only what an extern alias gives

	inLibraries     func() core.Namespace // what assemblies declare in it, or nil
	libraryChildren sync.Map              // the namespaces in it that only they have, as far as they were asked for
}

// assembly is what the files of a project declare for all of it.
type assembly struct {
	usings   []tree.Node // the global ones
	inactive []tree.Node // the inactive branches that have global ones
	friends  []string    // the assemblies that see its internals
}

func newIndex(program *core.Program) *index {
	x := &index{
		global:     &namespace{inLibraries: sync.OnceValue(program.Libraries.Namespace)},
		spaceOf:    map[core.Symbol]*namespace{},
		assemblies: map[*project.Project]*assembly{}, aliases: map[tree.Name][]tree.Name{}, nestedNames: map[tree.Name]bool{},
	}
	for _, file := range slices.Concat(program.Files(tree.CSharp), program.ModelFiles(tree.CSharp)) {
		x.addDeclarations(file)
		x.addDirectives(file)
	}
	x.loadLibrary = sync.OnceValue(func() *library { return newLibrary(x.global) })
	x.addBuilds(program)
	files := program.Files(tree.CSharp)
	x.typeMentions = sync.OnceValue(func() map[tree.Name][]typeMention { return indexTypeMentions(files) })
	x.reflecting = sync.OnceValue(func() map[*core.File]memberKinds { return findReflecting(program) })
	x.reflectors = sync.OnceValue(x.indexReflectors)
	x.scansTypes = sync.OnceValue(func() bool { return len(program.Mentioning(tree.CSharp, scanNames...)) > 0 })
	return x
}

func (x *index) addDeclarations(file *core.File) {
	for s := range file.Symbols() {
		switch kind := s.Kind(); {
		case kind == tree.Namespace:
			x.addNamespace(s)
		case kind == tree.Alias:
			target := s.Node().Child(role.Type).LastName().Name()
			x.aliases[target] = append(x.aliases[target], s.Name())
		case kind.IsType() && isContainer(s.Parent()):
			space := x.space(s.Parent())
			space.types = appendAt(space.types, s.Name(), s)
		case kind.IsType():
			x.nestedNames[s.Name()] = true
		case isExtension(s):
			if container := declaringType(s).Parent(); isContainer(container) {
				space := x.space(container)
				space.extensions = appendAt(space.extensions, s.Name(), s)
			}
		}
	}
}

func appendAt(table map[tree.Name][]core.Symbol, name tree.Name, s core.Symbol) map[tree.Name][]core.Symbol {
	if table == nil {
		table = map[tree.Name][]core.Symbol{}
	}
	table[name] = append(table[name], s)
	return table
}

// isContainer reports whether s is a file or a namespace declaration, which may hold usings and types.
func isContainer(s core.Symbol) bool { return s.IsFile() || s.Kind() == tree.Namespace }

func isExtension(s core.Symbol) bool {
	return s.Parent().Kind() == tree.Impl ||
		s.Kind() == tree.Method && s.Has(mod.Static) && s.Node().Child(role.Param).Modifiers().Has(mod.This)
}

// declaringType returns the innermost type that is written around s, or none.
func declaringType(s core.Symbol) core.Symbol {
	for s = s.Parent(); s.Exists() && (!s.Kind().IsType() || s.Kind() == tree.Alias); {
		s = s.Parent()
	}
	return s
}

// space returns the namespace that a container declares its types in.
func (x *index) space(container core.Symbol) *namespace {
	if container.InLibrary() && !container.IsFile() {
		return x.global.find(container.File.Module)
	}
	return cmp.Or(x.spaceOf[container], x.global)
}

func (x *index) addNamespace(s core.Symbol) {
	space := x.space(s.Parent())
	for part := range s.Node().Child(role.Qualifier).Subtree() {
		if part.Kind() == tree.Ident {
			space = space.enter(part, s.File)
		}
	}
	space = space.enter(s.Node().Child(role.Name), s.File)
	x.spaceOf[s] = space
	if !s.IsOutside() {
		space.parts = append(space.parts, s)
	}
}

func (n *namespace) enter(name tree.Node, file *core.File) *namespace {
	child := n.children[name.Name()]
	if child == nil {
		if n.children == nil {
			n.children = map[tree.Name]*namespace{}
		}
		child = n.newChild(name)
		n.children[name.Name()] = child
	}
	child.inModel = child.inModel || file.Outside
	for _, owner := range file.Projects {
		if !slices.Contains(child.projects, owner) {
			child.projects = append(child.projects, owner)
		}
	}
	return child
}

// path returns the dotted name, which is "" for the global namespace.
func (n *namespace) path() string {
	if n.parent == nil || n.parent.parent == nil {
		return n.name
	}
	return n.parent.path() + "." + n.name
}

// find returns the namespace with the dotted name below n, or nil.
func (n *namespace) find(dotted string) *namespace {
	for part := range strings.SplitSeq(dotted, ".") {
		n = n.child(tree.NameOf(part))
		if n == nil {
			break
		}
	}
	return n
}

var nameInternalsVisibleTo = tree.NameOf("InternalsVisibleTo")

func (x *index) addDirectives(file *core.File) {
	for _, owner := range file.Projects {
		whole := x.assemblies[owner]
		if whole == nil {
			whole = &assembly{friends: slices.Clone(owner.InternalsVisible)}
			x.assemblies[owner] = whole
		}
		for n := range file.Outline.Root().Children() {
			switch {
			case isGlobalUsing(n):
				whole.usings = append(whole.usings, n)
			case n.Kind() == tree.Inactive && isGlobalUsing(n.First()):
				whole.inactive = append(whole.inactive, n)
			case n.Kind() == tree.Attribute && n.Name() == wordAssembly && attributeName(n) == nameInternalsVisibleTo:
				whole.friends = append(whole.friends, friendName(n))
			}
		}
	}
}

func isGlobalUsing(n tree.Node) bool {
	return n.Kind() == tree.Import && n.Modifiers().Has(cstree.Global)
}

// friendName returns the assembly that an InternalsVisibleTo attribute names, or "" if that cannot be read.
func friendName(attribute tree.Node) string {
	first := attribute.Child(role.Argument)
	for first.Kind() == tree.Binary {
		first = first.First()
	}
	text, _ := stringValue(first)
	name, _, _ := strings.Cut(text, ",")
	return strings.TrimSpace(name)
}

// attributeName returns an attribute's last name without its suffix.
func attributeName(attribute tree.Node) tree.Name {
	return tree.NameOf(strings.TrimSuffix(attribute.LastName().Text(), "Attribute"))
}

// sharesInternals reports whether the project from sees what is internal to owner.
// A friend whose name cannot be read may be any project, as the code is taken to compile.
func (x *index) sharesInternals(owner, from *project.Project) bool {
	return owner == from || slices.ContainsFunc(x.assemblies[owner].friends, func(friend string) bool {
		return friend == "" || strings.EqualFold(friend, assemblyName(from))
	})
}
