package graph

import (
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// record is what resolving one file adds to the graph, and what that rests on. It is plain data, and its slices never
// change, so that a later State, or another process, can take it over.
type record struct {
	key      uint64 // of the file's path
	language tree.Language
	first    Node // the file's own node
	basis
	has layer

	joins []join // by declaration
	tests []byte // a finding

	edges                  []Edge
	implied                []Edge // those that follow from how its entities are declared
	leads                  []keptLead
	patterns               []byte
	entries                []entry
	isGenerated, isExample bool
}

// layer is a set of the parts of a record, each of which is made when a question needs it.
type layer uint8

const (
	joinLayer layer = 1 << iota
	testLayer
	wayLayer // all the rest
)

func (r *record) size() int {
	const edgeSize, leadSize = int(unsafe.Sizeof(Edge{})), int(unsafe.Sizeof(keptLead{}))
	return edgeSize*len(r.edges) + leadSize*len(r.leads) + len(r.patterns) + len(r.tests)
}

// join is where a declaration stands among the entities.
type join struct {
	entity Node // the node that stands for it
	owner  Node // the type that it is a member of, or None
}

// keptLead is a lead whose pattern is stored in its record.
type keptLead struct {
	Edge
	name   tree.Name
	offset uint32
}

func keyOf(path string) uint64 { return xxh3.HashString(path) }

// keys is a small set of files.
type keys []uint64

func (k *keys) add(key uint64) {
	if !slices.Contains(*k, key) {
		*k = append(*k, key)
	}
}

func (k keys) meets(set map[uint64]bool) bool {
	return len(set) > 0 && slices.ContainsFunc(k, func(key uint64) bool { return set[key] })
}

// referents store the symbols of one language's records by the paths of their files.
type referents struct {
	files    map[uint64]*index.File
	language tree.Language
	cited    *keys // gains the files that are stored
}

// Key stores no file outside the workspace: its symbols are never a target, and come back as none.
func (r referents) Key(pointer any) uint64 {
	f := pointer.(*sema.File)
	if f == nil || f.Outside {
		return 0
	}
	key := keyOf(f.Path)
	r.cited.add(key)
	return key
}

func (r referents) Pointer(key uint64) any {
	if key == 0 {
		return (*sema.File)(nil)
	}
	return r.files[key].Sema
}

func (r referents) New() any { return sema.TraitsOf(r.language).NewFacts() }

func (g *Graph) decode(f *index.File, data []byte, into any) {
	cache.Decode(data, into, referents{g.byKey, f.Language, nil})
}
