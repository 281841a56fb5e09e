package index

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Letters is a set of the letters a to z, in either case, and a digest of the pairs in which they stand.
// It rules out most names in a search without their being read.
type Letters uint64

const (
	alphabet = 26
	pairBits = 64 - alphabet
)

// LettersOf returns the letters and pairs that occur in any of some texts.
func LettersOf(texts ...string) (set Letters) {
	for _, text := range texts {
		previous := uint(alphabet)
		for i := range len(text) {
			letter := uint(text[i]|0x20) - 'a'
			if letter < alphabet {
				set |= 1 << letter
			}
			if letter < alphabet && previous < alphabet {
				set |= 1 << (alphabet + (previous*7+letter)%pairBits)
			}
			// The name of an operator is the same with any spaces.
			if text[i] != ' ' {
				previous = letter
			}
		}
	}
	return set
}

// InAnyOrder drops the pairs.
func (set Letters) InAnyOrder() Letters { return set & (1<<alphabet - 1) }

// SymbolsWith returns those of Symbols whose names lack at most some number of the wanted letters.
func (f *File) SymbolsWith(wanted Letters, missing int) (symbols []Decl) {
	for _, host := range f.Trees() {
		for i, set := range host.parse.Letters {
			d := Decl{host, int32(i)}
			if bits.OnesCount64(uint64(wanted)&^set) <= missing && d.isSymbolOf(f) && d.Canonical() == d {
				symbols = append(symbols, d)
			}
		}
	}
	if len(f.Hosts) > 0 {
		slices.SortStableFunc(symbols, func(a, b Decl) int { return cmp.Compare(a.spelling().offset, b.spelling().offset) })
	}
	return symbols
}

// nameLetters returns the Letters of each Decl's name.
func nameLetters(outline *tree.File) []uint64 {
	letters := make([]uint64, len(outline.Decls))
	for i := range letters {
		letters[i] = uint64(LettersOf(outline.Spelling(outline.Decls[i].Word)))
	}
	return letters
}
