package index

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// ID is the number in an identifier such as "symbol:0123456789abcdef".
type ID uint64

// The prefixes of identifiers.
const (
	SymbolPrefix  = "symbol:"
	EntityPrefix  = "entity:"
	FilePrefix    = "file:"
	ProjectPrefix = "project:"
)

// leadingDigits are those that a symbol's ID shares with its file's, and an entity's with its name,
// so that either can be looked up without making every ID in the workspace.
const leadingDigits ID = 0xfffff << 44

func (id ID) under(lead ID) ID { return lead&leadingDigits | id&^leadingDigits }

func (id ID) String() string { return id.With("") }

// With returns the identifier that has a prefix before the ID.
func (id ID) With(prefix string) string {
	var number [8]byte
	var identifier [32]byte
	binary.BigEndian.PutUint64(number[:], uint64(id))
	return string(hex.AppendEncode(append(identifier[:0], prefix...), number[:]))
}

// ParseID is the inverse of With.
func ParseID(identifier, prefix string) (ID, bool) {
	digits, found := strings.CutPrefix(identifier, prefix)
	if !found || len(digits) != 16 {
		return 0, false
	}
	number, err := strconv.ParseUint(digits, 16, 64)
	return ID(number), err == nil
}

// mix folds values into a digest, in order.
func mix(digest uint64, values ...uint64) uint64 {
	for _, value := range values {
		high, low := bits.Mul64(bits.RotateLeft64(digest, 23)^value^0x9e3779b97f4a7c15, 0xd6e8feb86659fd93)
		digest = high ^ low
	}
	return digest
}

// ProjectID returns the ID of a project.
func ProjectID(p *project.Project) ID { return ID(xxh3.HashString(p.Path + "\x00" + p.Name)) }

// ID returns the ID of the file.
func (f *File) ID() ID { return ID(xxh3.HashString(f.Path)) }

func (s *State) filesUnder(id ID) []*File {
	s.idsOnce.Do(func() {
		s.byID = make(map[ID][]*File, len(s.Files))
		for _, f := range s.Files {
			lead := f.ID() & leadingDigits
			s.byID[lead] = append(s.byID[lead], f)
		}
	})
	return s.byID[id&leadingDigits]
}

// FileByID returns the file that has an ID, or nil.
func (s *State) FileByID(id ID) *File {
	for _, f := range s.filesUnder(id) {
		if f.ID() == id {
			return f
		}
	}
	return nil
}

// DeclByID returns the symbol, or the Definition of the entity, that has an identifier.
func (s *State) DeclByID(identifier string) (Decl, bool) {
	if id, valid := ParseID(identifier, EntityPrefix); valid {
		return s.entityByID(id)
	}
	id, valid := ParseID(identifier, SymbolPrefix)
	if !valid {
		return Decl{}, false
	}
	for _, f := range s.filesUnder(id) {
		for d := range f.Symbols() {
			if d.ID() == id {
				return d, true
			}
		}
	}
	return Decl{}, false
}

// ID returns the ID of a symbol. It depends on no offset and on no body.
func (d Decl) ID() ID {
	d = d.Canonical()
	p := d.File.parse
	p.idsOnce.Do(func() { p.ids = symbolIDs(d.File) })
	return p.ids[d.Index]
}

func symbolIDs(f *File) []ID {
	decls := f.Outline.Decls
	ids, shapes, taken := make([]ID, len(decls)), make([]uint64, len(decls)), make(map[uint64]uint64, len(decls))
	for i := range decls {
		around := uint64(f.ID())
		if owner := decls[i].Owner; owner != tree.NoDecl {
			around = shapes[owner]
		}
		d := Decl{f, int32(i)}
		shapes[i] = mix(around, d.shape())
		ids[i] = ID(mix(shapes[i], taken[shapes[i]])).under(d.Written().ID())
		taken[shapes[i]]++
	}
	return ids
}

const (
	// distinguishing are the modifiers that tell namesakes apart.
	distinguishing = mod.Forward | mod.Implementation | mod.Static | passing
	passing        = mod.Const | mod.Volatile | mod.Ref | mod.RValue | mod.In | mod.Out | mod.Variadic
)

// shape digests what tells a declaration from the others of its owner.
func (d Decl) shape() uint64 {
	raw, node := d.Raw(), d.Node()
	digest := mix(uint64(raw.Kind), uint64(d.Key()), uint64(raw.Modifiers&distinguishing))
	for child := range node.Children() {
		switch child.Role() {
		case role.TypeParam:
			digest = mix(digest, uint64(role.TypeParam))
		case role.Qualifier:
			digest = mixSubtree(digest, child)
		case role.Param:
			digest = mixParam(digest, child)
		case role.Base:
			if raw.Kind == tree.Impl {
				digest = mixSubtree(digest, child)
			}
		case role.Attribute:
			// A Python property's setter differs from its getter by this alone.
			accessor := child.LastName()
			isAccessor := accessor.Text() == "setter" || accessor.Text() == "deleter"
			if isAccessor && sema.TraitsOf(d.File.Language).DuckTyped {
				digest = mix(digest, uint64(accessor.Name()))
			}
		}
	}
	for around := node; raw.Inactive && around.Exists(); around = around.Parent() {
		if around.Kind() == tree.Inactive {
			return mix(digest, uint64(around.Name()))
		}
	}
	return digest
}

func mixParam(digest uint64, param tree.Node) uint64 {
	written := param.Child(role.Type)
	if !written.Exists() && sema.TraitsOf(param.File().Language).DuckTyped {
		return digest
	}
	return mixSubtree(mix(digest, uint64(param.File().Nodes[param.Index()].Value)&uint64(passing)), written)
}

func mixSubtree(digest uint64, top tree.Node) uint64 {
	for n := range top.Subtree() {
		word := uint64(n.File().Nodes[n.Index()].Value)
		if !n.Kind().HasModifiers() {
			word = uint64(n.Name())
		}
		digest = mix(digest, uint64(n.Kind())<<8|uint64(n.Op()), word)
	}
	return digest
}
