package tree

import (
	"slices"
	"sync/atomic"
)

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
