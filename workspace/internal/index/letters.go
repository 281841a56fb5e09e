package index

import (
	"iter"
	"math/bits"
)

// Letters is a set of the letters a to z, in either case. It rules out most names in a search without their being read.
type Letters uint32

var letterBits = func() (table [256]Letters) {
	for i := range 26 {
		table['a'+i], table['A'+i] = 1<<i, 1<<i
	}
	return table
}()

// LettersOf returns the letters that occur in a text.
func LettersOf(text string) (set Letters) {
	for i := range len(text) {
		set |= letterBits[text[i]]
	}
	return set
}

// SymbolsWith yields those of Symbols whose names lack at most some number of the wanted letters.
func (f *File) SymbolsWith(wanted Letters, missing int) iter.Seq[Decl] {
	suffices := func(set Letters) bool { return bits.OnesCount32(uint32(wanted&^set)) <= missing }
	return func(yield func(Decl) bool) {
		if len(f.Hosts) > 0 || f.Outline == nil {
			for d := range f.Symbols() {
				if suffices(LettersOf(d.Name())) && !yield(d) {
					return
				}
			}
			return
		}
		for i, set := range f.parse.nameLetters() {
			if d := (Decl{f, int32(i)}); suffices(set) && d.isSymbolOf(f) && !yield(d) {
				return
			}
		}
	}
}

func (p *parse) nameLetters() []Letters {
	p.lettersOnce.Do(func() {
		p.letters = make([]Letters, len(p.Tree.Decls))
		for i := range p.letters {
			p.letters[i] = LettersOf(p.Tree.Spelling(p.Tree.Decls[i].Word))
		}
	})
	return p.letters
}
