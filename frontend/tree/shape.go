package tree

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"
)

// Routine is a function or method that other files can know only by its name, and that declares nothing more.
type Routine struct {
	Name   Name
	Digest uint64 // of its heading, and of where that stands in the frame
	Decl   int32
}

// Shape digests all that an outline shows to other files, but for its Mentions and Quoted words: its Routines, and
// the frame, which is all the rest. It leaves out positions, so an edit to a body or a comment does not change it.
func (f *File) Shape() (frame uint64, routines []Routine) {
	data := binary.LittleEndian.AppendUint64(make([]byte, 0, 16*len(f.Nodes)), f.Directives)
	var ends []int // of the nodes around the current one
	for i, next := 0, 0; i < len(f.Nodes); i++ {
		for len(ends) > 0 && ends[len(ends)-1] <= i {
			ends = ends[:len(ends)-1]
		}
		start, isRoutine := len(data), false
		data = binary.LittleEndian.AppendUint32(data, uint32(len(ends)))
		for ; next < len(f.Decls) && int(f.Decls[next].Node) <= i; next++ {
			d := &f.Decls[next]
			data = binary.LittleEndian.AppendUint32(data, uint32(d.Modifiers))
			data = append(data, bit(d.Inactive), bit(d.InBody), bit(d.Synthetic))
			isRoutine = f.isRoutine(next)
		}
		data = f.appendNode(data, i)
		end := f.Node(i).End()
		if !isRoutine {
			ends = append(ends, end)
			continue
		}
		for i+1 < end {
			i++
			data = binary.LittleEndian.AppendUint32(f.appendNode(data, i), f.Nodes[i].Size)
		}
		digest := xxh3.HashSeed(data[start:], uint64(start))
		routines = append(routines, Routine{f.Names[f.Decls[next-1].Word], digest, int32(next - 1)})
		data = data[:start]
	}
	for _, include := range f.Includes {
		data = append(append(data, include.Name+"\x00"+include.Path...), 0, bit(include.Inactive))
	}
	for _, fragment := range f.Fragments {
		data = append(append(data, fragment.Path...), 0)
	}
	for _, problem := range f.Problems {
		data = append(data, byte(problem.Code))
	}
	return xxh3.Hash(data), routines
}

func (f *File) isRoutine(decl int) bool {
	d := &f.Decls[decl]
	holdsNext := decl+1 < len(f.Decls) && int(f.Decls[decl+1].Node) < f.Node(int(d.Node)).End()
	isSpecial := strings.HasPrefix(f.Spelling(d.Word), "__")
	return (d.Kind == Function || d.Kind == Method) && d.Word != 0 && !d.InBody && !holdsNext && !isSpecial
}

func (f *File) appendNode(data []byte, index int) []byte {
	n := &f.Nodes[index]
	data = append(data, byte(n.Kind), byte(n.Role), byte(n.Op), byte(n.Flags))
	if n.Kind.HasModifiers() {
		return binary.LittleEndian.AppendUint32(data, n.Value)
	}
	return append(append(data, f.Node(index).Text()...), 0)
}

func bit(isSet bool) byte {
	if isSet {
		return 1
	}
	return 0
}

// Asked is a Bloom filter of the names about which MayMention or MayQuote has been asked. An edit that adds or
// removes only other words changes no answer that rests on those two.
type Asked [16]uint64

// Asked returns the names that have been asked about so far.
func (f *File) Asked() (asked Asked) {
	for i := range asked {
		asked[i] = atomic.LoadUint64(&f.asked[i])
	}
	return asked
}

func (f *File) noteAsked(name uint32) {
	for _, at := range askedBits(name) {
		if word := &f.asked[at/64]; atomic.LoadUint64(word)&(1<<(at%64)) == 0 {
			atomic.OrUint64(word, 1<<(at%64))
		}
	}
}

func askedBits(name uint32) [2]uint32 {
	const size = uint32(len(Asked{})) * 64
	return [2]uint32{name % size, name / size % size}
}

// MayHave reports whether the filter may hold a name, given as in Mentions.
func (a *Asked) MayHave(name uint32) bool {
	bits := askedBits(name)
	return !slices.ContainsFunc(bits[:], func(at uint32) bool { return a[at/64]&(1<<(at%64)) == 0 })
}

// Add adds the names of another filter.
func (a *Asked) Add(other Asked) {
	for i := range a {
		a[i] |= other[i]
	}
}
