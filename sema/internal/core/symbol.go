package core

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Symbol is one written declaration, or a whole file when Index is tree.NoDecl.
// The zero Symbol is "none": it has no kind, name, node or members.
type Symbol struct {
	File  *File
	Index int32
}

// Top returns the Symbol that stands for the file itself, and owns its outermost declarations.
func (f *File) Top() Symbol { return Symbol{f, tree.NoDecl} }

// Symbols yields the file's declarations in written order, nameless ones too.
func (f *File) Symbols() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for i := range int32(len(f.Outline.Decls)) {
			if !yield(Symbol{f, i}) {
				return
			}
		}
	}
}

// Exists reports whether s is a declaration or a file rather than "none".
func (s Symbol) Exists() bool { return s.File != nil }

// IsFile reports whether s stands for a whole file.
func (s Symbol) IsFile() bool { return s.File != nil && s.Index == tree.NoDecl }

// IsOutside reports whether s lies outside the workspace: in a library or a model.
func (s Symbol) IsOutside() bool { return s.File != nil && s.File.Outside }

var noDecl = tree.Decl{Owner: tree.NoDecl}

// Decl returns what the outline records about s.
func (s Symbol) Decl() *tree.Decl {
	if s.File == nil || s.Index == tree.NoDecl {
		return &noDecl
	}
	return &s.File.Outline.Decls[s.Index]
}

// Kind returns what s declares.
func (s Symbol) Kind() tree.Kind { return s.Decl().Kind }

// Has reports whether s has any of the modifiers.
func (s Symbol) Has(modifiers mod.Set) bool { return s.Decl().Modifiers.Has(modifiers) }

// Name returns the declared name, or zero.
func (s Symbol) Name() tree.Name {
	if s.File == nil {
		return 0
	}
	return s.File.Outline.Names[s.Decl().Word]
}

// Text is Name as it is spelled.
func (s Symbol) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Outline.Spelling(s.Decl().Word)
}

// Node returns the declaration in the outline; for a file, its root.
func (s Symbol) Node() tree.Node {
	if s.File == nil {
		return tree.Node{}
	}
	return s.File.Outline.Node(int(s.Decl().Node))
}

// Parent returns the declaration that is written around s, or else its file. A file has no parent.
func (s Symbol) Parent() Symbol {
	if s.File == nil || s.IsFile() {
		return Symbol{}
	}
	return Symbol{s.File, s.Decl().Owner}
}

// Children yields the declarations whose Parent is s, in written order.
func (s Symbol) Children() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		if s.File == nil {
			return
		}
		outline := s.File.Outline
		end := s.Decl().Node + outline.Nodes[s.Decl().Node].Size
		for i := s.Index + 1; int(i) < len(outline.Decls) && outline.Decls[i].Node < end; i++ {
			if outline.Decls[i].Owner == s.Index && !yield(Symbol{s.File, i}) {
				return
			}
		}
	}
}

// Declared returns the Children that are called name, in written order. Name zero gives the nameless ones.
func (s Symbol) Declared(name tree.Name) []Symbol {
	if s.File == nil {
		return nil
	}
	s.File.membersOnce.Do(s.File.indexMembers)
	return s.File.members.find(memberKey(s.Index, name))
}

func memberKey(owner int32, name tree.Name) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return uint64(name) + uint64(owner+2)*goldenRatio
}

func (f *File) indexMembers() {
	f.members = newSymbolTable([]*File{f}, func(decl *tree.Decl, name tree.Name) uint64 {
		return memberKey(decl.Owner, name)
	})
}

// Compare orders symbols by path, then position.
func (s Symbol) Compare(other Symbol) int {
	if s.File == other.File {
		return cmp.Compare(s.Index, other.Index)
	}
	return cmp.Compare(s.File.Path, other.File.Path)
}

// PreferActive leaves out the declarations in inactive code, unless there are no others.
func PreferActive(symbols []Symbol) []Symbol {
	if active := Keep(symbols, func(s Symbol) bool { return !s.Decl().Inactive }); len(active) > 0 {
		return active
	}
	return symbols
}

// Keep returns the elements that pass test. It never changes all, and returns it when every element passes.
func Keep[T any](all []T, test func(T) bool) []T {
	for i, element := range all {
		if test(element) {
			continue
		}
		kept := slices.Clip(all[:i])
		for _, later := range all[i+1:] {
			if test(later) {
				kept = append(kept, later)
			}
		}
		return kept
	}
	return all
}

// QualifiedName returns the name of s behind those of what is written around it and of its file's namespace.
func (r *Resolver) QualifiedName(s Symbol) string {
	return NameIn(r.rulesOf(s.File.Language()).Namespace(s.File), s)
}

// NameIn is QualifiedName for a file in some namespace.
func NameIn(namespace string, s Symbol) string {
	var parts []string
	for around := s; !around.IsFile(); around = around.Parent() {
		if around.Name() != 0 {
			parts = append(parts, around.Text())
		}
		if around.Node().Kind() != tree.Ident {
			parts = appendQualifier(parts, around.Node().Child(role.Qualifier))
		}
	}
	if namespace != "" {
		parts = append(parts, namespace)
	}
	slices.Reverse(parts)
	return strings.Join(parts, s.File.Language().Separator())
}

// appendQualifier adds the names in a qualifier, last first.
func appendQualifier(parts []string, qualifier tree.Node) []string {
	for {
		name := qualifier.LastName()
		if qualifier.Kind() == tree.Keyword && qualifier.Role() == role.Qualifier {
			name = qualifier
		}
		if name.Text() == "" {
			return parts
		}
		parts = append(parts, name.Text())
		if name.Role() == role.Receiver && name.Parent().Kind() == tree.Generic {
			name = name.Parent()
		}
		if name.Role() != role.Member {
			return parts
		}
		qualifier = name.Parent().Child(role.Receiver)
	}
}
