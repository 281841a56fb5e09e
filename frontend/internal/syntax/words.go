package syntax

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Word numbers a distinct spelling within one parse, from 1.
type Word uint32

type word struct {
	text     string
	spelling tree.Name // the hash of text as it is
	name     tree.Name // the hash of text as the language compares it
	kind     token.Kind
	soft     Soft
}

// words interns spellings, so that a name is hashed once per use and classified once per file.
type words struct {
	all   []word
	slots []Word // open addressing; the length is a power of two
}

const initialSlots = 2048

func (w *words) reset() {
	clear(w.all)
	w.all = append(w.all[:0], word{})
	if w.slots == nil {
		w.slots = make([]Word, initialSlots)
	}
	w.slots = w.slots[:initialSlots]
	clear(w.slots)
}

// Intern returns the Word for text, which need not occur in the file.
func (l *Lexer) Intern(text string) Word {
	if text == "" {
		return 0
	}
	w, hash := &l.words, tree.NameOf(text)
	mask := uint64(len(w.slots) - 1)
	slot := uint64(hash) & mask
	for ; w.slots[slot] != 0; slot = (slot + 1) & mask {
		if w.all[w.slots[slot]].spelling == hash {
			return w.slots[slot]
		}
	}
	name := hash
	if l.Language.ID == tree.Delphi {
		name = FoldedName(text)
	}
	id := Word(len(w.all))
	entry := extend(&w.all)
	entry.text, entry.spelling, entry.name, entry.kind = text, hash, name, token.Ident
	if special, isSpecial := l.Language.special[name]; isSpecial {
		entry.kind, entry.soft = special.kind, special.soft
	}
	w.slots[slot] = id
	if 2*len(w.all) > len(w.slots) {
		w.grow()
	}
	return id
}

// FoldedName is tree.Delphi.NameOf without its allocation, for the usual short ASCII name.
func FoldedName(text string) tree.Name {
	var lower [64]byte
	if len(text) > len(lower) {
		return tree.Delphi.NameOf(text)
	}
	for i := range len(text) {
		c := text[i]
		if c >= 0x80 {
			return tree.Delphi.NameOf(text)
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return tree.NameOfBytes(lower[:len(text)])
}

func (w *words) grow() {
	w.slots = zeroed(w.slots, 4*len(w.slots))
	mask := uint64(len(w.slots) - 1)
	for id := 1; id < len(w.all); id++ {
		slot := uint64(w.all[id].spelling) & mask
		for w.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		w.slots[slot] = Word(id)
	}
}

// zeroed returns size zero elements, in scratch if they fit.
func zeroed[T any](scratch []T, size int) []T {
	if cap(scratch) < size {
		return make([]T, size)
	}
	clear(scratch[:size])
	return scratch[:size]
}

// Spelling returns a word's text.
func (l *Lexer) Spelling(w Word) string { return l.words.all[w].text }

// Name returns a word's Name.
func (l *Lexer) Name(w Word) tree.Name { return l.words.all[w].name }

// WordToken returns the identifier or keyword that is spelled text and written at span.
func (l *Lexer) WordToken(text string, span tree.Span) Token {
	id := l.Intern(text)
	entry := &l.words.all[id]
	return Token{Kind: entry.kind, Soft: entry.soft, Word: id, Span: span}
}
