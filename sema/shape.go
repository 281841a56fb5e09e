package sema

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/zeebo/xxh3"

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

// Shape digests all that an outline shows to other files, but for its Mentions and Quoted words: its Handles, and
// the frame, which is all the rest. It leaves out positions, so an edit to a body or a comment does not change it.
func Shape(outline *tree.File) (frame uint64, handles []Handle) {
	s := shaping{File: outline, file: &File{Outline: outline}, handles: make([]Handle, 0, len(outline.Decls))}
	s.isInactiveImport = inactiveImports(outline)
	frame = s.addPiece(outline.Root(), outline.Directives)
	var data []byte
	for _, include := range outline.Includes {
		data = append(append(data, include.Name+"\x00"+include.Path...), 0, bit(include.Inactive))
	}
	for _, fragment := range outline.Fragments {
		data = append(append(data, fragment.Path...), 0)
	}
	for _, problem := range outline.Problems {
		data = append(data, byte(problem.Code))
	}
	return xxh3.HashSeed(data, frame), s.handles
}

// shaping cuts an outline into pieces: statements that declare or import, each without those inside it.
type shaping struct {
	*tree.File
	file    *File
	handles []Handle
	data    []byte // of the current piece

	isInactiveImport nameSet // what it names stands in for its twins wherever those are used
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

func (s *shaping) addPiece(piece tree.Node, around uint64) (digest uint64) {
	type placed struct {
		piece  tree.Node
		offset int
	}
	var inner []placed
	start := len(s.handles)
	s.data = s.data[:0]
	for ends, i := make([]int, 0, 16), piece.Index(); i < piece.End(); i++ {
		n := s.Node(i)
		for len(ends) > 0 && ends[len(ends)-1] <= i {
			ends = ends[:len(ends)-1]
		}
		if n != piece && isPiece(n) {
			inner, i = append(inner, placed{n, len(s.data) + len(ends)}), n.End()-1
			continue
		}
		s.appendNode(n, len(ends))
		ends = append(ends, n.End())
		if piece.Kind() != tree.Root {
			s.addHandles(piece, n)
		}
	}
	digest = xxh3.HashSeed(s.data, around)
	for i := start; i < len(s.handles); i++ {
		s.handles[i].Digest = digest
	}
	for _, n := range inner {
		s.addPiece(n.piece, digest+uint64(n.offset))
	}
	return digest
}

// partsOf yields the nodes of a piece, without the pieces inside it.
func partsOf(piece tree.Node) iter.Seq[tree.Node] {
	return func(yield func(tree.Node) bool) {
		for i := piece.Index(); piece.Exists() && i < piece.End(); i++ {
			if n := piece.File().Node(i); n != piece && isPiece(n) {
				i = n.End() - 1
			} else if !yield(n) {
				return
			}
		}
	}
}

func isPiece(n tree.Node) bool {
	switch kind := n.Kind(); {
	case kind == tree.ImportItem:
		return true
	case kind.IsDeclaration():
		return !kind.IsModule() && isStatement(n)
	case kind == tree.Section, kind == tree.Keyword, kind == tree.MacroCall:
		listsMacros := TraitsOf(n.File().Language).ListsMacros
		return listsMacros != nil && isStatement(n) && listsMacros(n)
	case kind == tree.Assign:
		return declares(n.Child(role.Target)) && isStatement(n)
	default:
		return (kind == tree.Import || kind == tree.Group || n.Is(tree.Declares)) && isStatement(n)
	}
}

func isStatement(n tree.Node) bool {
	around := n.Parent().Kind()
	return around == tree.Block || around == tree.Root || around == tree.Section || around == tree.Inactive
}

func declares(target tree.Node) bool {
	return target.Is(tree.Declares) || target.First().Is(tree.Declares)
}

func (s *shaping) appendNode(n tree.Node, depth int) {
	raw := &s.Nodes[n.Index()]
	s.data = binary.LittleEndian.AppendUint32(s.data, uint32(depth))
	s.data = append(s.data, byte(raw.Kind), byte(raw.Role), byte(raw.Op), byte(raw.Flags))
	if raw.Kind.HasModifiers() {
		s.data = binary.LittleEndian.AppendUint32(s.data, raw.Value)
	} else {
		s.data = append(append(s.data, n.Text()...), 0)
	}
	if decl := s.DeclOf(n); decl != tree.NoDecl {
		d := &s.Decls[decl]
		s.data = binary.LittleEndian.AppendUint32(s.data, uint32(d.Modifiers))
		s.data = append(s.data, bit(d.Inactive), bit(d.InBody), bit(d.Synthetic))
	}
}

func bit(isSet bool) byte {
	if isSet {
		return 1
	}
	return 0
}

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
	isShown := s.Kind().IsData() && TraitsOf(s.File.Language()).ShowsFields && s.Node().Parent().Role() != role.Body
	mayBeExtended := s.Kind() == tree.Field || s.Node().Shared(role.Attribute).Exists()
	feedsGenerator := s.Parent().Has(mod.Partial) && mayBeExtended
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
