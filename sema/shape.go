package sema

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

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
	return xxh3.HashSeed(data, frame), slices.Clone(s.handles) // They are kept for every file.
}

// shaping cuts an outline into pieces: statements that declare or import, each without those inside it.
type shaping struct {
	*tree.File
	file    *File
	handles []Handle
	data    []byte // of the current piece

	isInactiveImport nameSet // what it names stands in for its twins wherever those are used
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
