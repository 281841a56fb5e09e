package sema

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Handle is one name by which a declaration or an import bears on other code.
type Handle struct {
	Name   tree.Name
	Digest uint64 // of its heading, and of the headings around that
	Decl   int32  // or tree.NoDecl, if the name is that of something else
	reach  reach
}

// reach is how far the change of a Handle can go.
type reach uint8

const (
	toUsers     reach = iota // the code that can name it
	toRelatives              // that too which can have a type of its family
	toExtended               // the same, but it must be a type of the workspace
	toImporters              // its own file, and those that take the name from there
	toOwnFile                // any name there
	toLinked                 // the same, but it also tells the file's users which of two modules of one name they meet
	toMacros                 // nothing, unless the workspace has a macro of the name
	toAll
)

// Key is the same for the Handles that are renewed together.
func (h Handle) Key() Handle { return Handle{Name: h.Name, reach: h.reach} }

// HasPlace reports whether it matters where a Handle stands among the others.
func (h Handle) HasPlace() bool { return h.reach != toMacros }

func (s *shaping) add(name tree.Name, decl int32, to reach) {
	s.handles = append(s.handles, Handle{Name: name, Decl: decl, reach: to})
}

func (s *shaping) addHandles(piece, n tree.Node) {
	switch decl := s.DeclOf(n); {
	case decl != tree.NoDecl:
		s.addDeclaration(Symbol{File: s.file, Index: int32(decl)})
	case n.Kind() == tree.Import, n.Kind() == tree.ImportItem:
		s.addImport(n)
	case piece.Kind() == tree.MacroCall && n != piece && isStatement(n):
		s.add(0, tree.NoDecl, toAll)
	case piece.Kind() == tree.Keyword:
		s.add(n.Name(), tree.NoDecl, toMacros)
	case IsUse(n) && (piece.Kind().IsType() || piece.Kind() == tree.Impl):
		// A type bears on its bases, and on all else that its heading names.
		s.add(n.Name(), tree.NoDecl, toRelatives)
	case IsUse(n) && piece.Kind() == tree.Constructor && piece.Child(role.Param).Holds(n):
		// It may convert from that type.
		s.add(n.Name(), tree.NoDecl, toRelatives)
	}
}

func (s *shaping) addDeclaration(d Symbol) {
	switch kind := d.Kind(); {
	case kind == tree.Impl:
		s.add(typeNameOf(d), d.Index, toExtended)
	case d.Name() == 0, kind == tree.Macro, kind.IsModule(), actsUnnamed(d), isSpecial(d) && d.Parent().IsFile():
		s.add(d.Name(), d.Index, toAll)
	case kind.IsType():
		s.add(d.Name(), d.Index, toRelatives)
	default:
		s.add(d.Name(), d.Index, toUsers)
	}
	if helped := helpedBy(d); helped.Exists() {
		s.add(helped.LastName().Name(), tree.NoDecl, toExtended)
	}
	for ; shapesOwner(d); d = d.Parent() {
		s.add(typeNameOf(d.Parent()), tree.NoDecl, toRelatives)
	}
}

// helpedBy returns the type to which a class or record gives its members, if there is one.
func helpedBy(s Symbol) tree.Node {
	if s.Kind() != tree.Class && s.Kind() != tree.Record {
		return tree.Node{}
	}
	return s.Node().Child(role.Type)
}

func actsUnnamed(s Symbol) bool {
	acts := TraitsOf(s.File.Language()).ActsUnnamed
	return s.Kind() == tree.Operator || acts != nil && acts(s)
}

// isSpecial reports whether the language itself uses a declaration, for the type or module that has it.
func isSpecial(s Symbol) bool {
	isReserved := strings.HasPrefix(s.Text(), "__") && strings.HasSuffix(s.Text(), "__")
	return isReserved || s.Kind() == tree.Constructor || s.Kind() == tree.Destructor
}

// shapesOwner reports whether a member bears on what the values of its type do where it is not named.
func shapesOwner(s Symbol) bool {
	isField := s.Kind().IsData() && s.Node().Parent().Role() != role.Body // One that a method assigns has no place.
	isShown := isField && TraitsOf(s.File.Language()).ShowsFields
	feedsGenerator := s.Parent().Has(mod.Partial) && (s.Kind() == tree.Field || s.Node().Child(role.Attribute).Exists())
	return typeNameOf(s.Parent()) != 0 && (isShown || feedsGenerator || s.Kind().IsType() || isSpecial(s))
}

// typeNameOf returns the name of the type that a declaration is or extends, or zero.
func typeNameOf(s Symbol) tree.Name {
	switch {
	case s.Kind() == tree.Impl:
		return s.Node().Child(role.Qualifier).LastName().Name()
	case s.Kind().IsType():
		return s.Name()
	}
	return 0
}

func (s *shaping) addImport(n tree.Node) {
	path, isPublic := n.Child(role.Path), n.Ancestor(tree.Import).Modifiers().Has(mod.Public)
	if path.Kind() == tree.Keyword {
		path = n.Parent().Child(role.Path)
	}
	switch {
	case n.Child(role.Alias).Exists(), s.Form != nil:
		s.add(0, tree.NoDecl, toAll)
	case hasItems(n):
	case opensScope(n) && isPublic:
		s.add(0, tree.NoDecl, toLinked)
	case opensScope(n):
		s.add(0, tree.NoDecl, toOwnFile)
	case n.Kind() == tree.Import, isWildcard(n), !path.LastName().Exists(), s.isInactiveImport[path.LastName().Name()]:
		s.add(0, tree.NoDecl, toAll)
	default:
		s.add(path.LastName().Name(), tree.NoDecl, toImporters)
		// A path with dots binds its first name.
		for path.Op() == token.Dot {
			path = path.First()
			s.add(path.LastName().Name(), tree.NoDecl, toImporters)
		}
		if isPublic {
			s.add(path.LastName().Name(), tree.NoDecl, toUsers)
		}
	}
}

func opensScope(imported tree.Node) bool {
	opens := TraitsOf(imported.File().Language).OpensScope
	return opens != nil && opens(imported)
}

func hasItems(n tree.Node) bool { return n.Last().Kind() == tree.ImportItem }

func isWildcard(n tree.Node) bool {
	return (n.Kind() == tree.Import || n.Kind() == tree.ImportItem) && n.Op() == token.Star
}

func inactiveImports(outline *tree.File) nameSet {
	names := nameSet{}
	for n := range outline.Root().Subtree() {
		if n.Kind() == tree.ImportItem && n.Ancestor(tree.Inactive).Exists() {
			names[n.Child(role.Path).LastName().Name()] = true
		}
	}
	return names
}
