package cpp

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// macro is one #define. Most are never used, so the definition is cut into tokens on demand.
type macro struct {
	definition string // what follows "#define"
	path       string // of the file that defines it; "" for the compiler and the project
	ordinal    int    // among that file's definitions
	seen       visibility

	once       sync.Once
	parameters bool
	variadic   bool
	arity      int
	body       []piece
}

// visibility limits a macro that stands in for a header which is absent.
type visibility uint8

const (
	everywhere       visibility = iota
	inCodeOnly                  // it shapes declarations, but a condition must not conclude that its SDK is there
	inConditionsOnly            // code takes its name as the library model declares it
)

var variadicName = tree.NameOf("__VA_ARGS__")

// Definition = Name [ "(" [ Name { "," Name } ] [ "..." ] ")" ] { Token } .
func (m *macro) prepare(language *syntax.Language) {
	m.once.Do(func() {
		name := leadingName(m.definition)
		m.body = piecesOf(language, m.definition[len(name):])
		m.parameters = m.takesArguments()
		if m.parameters {
			m.bindParameters()
		}
	})
}

func (m *macro) takesArguments() bool {
	return strings.HasPrefix(m.definition[len(leadingName(m.definition)):], "(")
}

func (m *macro) bindParameters() {
	numbers := map[tree.Name]int16{}
	end := 1
	for ; end < len(m.body) && m.body[end].kind != token.RParen && m.arity < math.MaxInt16; end++ {
		p := m.body[end]
		if p.kind == token.Ellipsis {
			m.variadic = true
			if m.body[end-1].kind != token.Ident {
				p.name = variadicName
			}
		}
		if p.name != 0 {
			m.arity++
			numbers[p.name] = int16(m.arity)
		}
	}
	m.body = m.body[min(end+1, len(m.body)):]
	for i := range m.body {
		m.body[i].param = numbers[m.body[i].name]
	}
}

// binding is the meaning of a name at some point; a nil macro is none.
type binding struct {
	name      tree.Name
	macro     *macro
	undecided bool // on another machine it may mean something else
}

// macroTable holds the macros in force. Every name in a file is looked up in it and every definition in
// every header stored, so it is an open-addressed table on the hash that a Name already is.
type macroTable struct {
	slots  []binding // the length is a power of two
	count  int
	pushed []binding // by #pragma push_macro
}

func (t *macroTable) slot(name tree.Name) *binding {
	mask := uint64(len(t.slots) - 1)
	at := uint64(name) & mask
	for t.slots[at].name != name && t.slots[at].name != 0 {
		at = (at + 1) & mask
	}
	return &t.slots[at]
}

func (t *macroTable) find(name tree.Name) *macro { return t.slot(name).macro }

func (t *macroTable) set(name tree.Name, m *macro) {
	if 2*t.count >= len(t.slots) {
		t.grow()
	}
	slot := t.slot(name)
	if name == 0 || slot.name == 0 && m == nil {
		return
	}
	if slot.name == 0 {
		t.count++
	}
	slot.name, slot.macro = name, m
}

// doubt makes a name undecided, whether or not it is defined.
func (t *macroTable) doubt(name tree.Name) {
	if name != 0 && t.find(name) == nil {
		t.set(name, onceMarker)
		t.set(name, nil)
	}
	t.slot(name).undecided = name != 0
}

func (t *macroTable) grow() {
	const initialSlots = 2048
	old := t.slots
	t.slots = make([]binding, max(initialSlots, 4*len(old)))
	for _, b := range old {
		if b.name != 0 {
			*t.slot(b.name) = b
		}
	}
}

// resetTo makes t a copy of initial, in the room that t already has.
func (t *macroTable) resetTo(initial *macroTable) {
	t.count, t.pushed = initial.count, t.pushed[:0]
	if len(t.slots) <= len(initial.slots) {
		t.slots = append(t.slots[:0], initial.slots...)
		return
	}
	clear(t.slots)
	for _, b := range initial.slots {
		if b.name != 0 {
			*t.slot(b.name) = b
		}
	}
}

// apply carries out a directive that changes one macro.
func (t *macroTable) apply(d *directive) {
	switch d.verb {
	case defineVerb, undefVerb:
		t.set(d.name, d.macro)
	case pushVerb:
		t.pushed = append(t.pushed, binding{name: d.name, macro: t.find(d.name)})
	case popVerb:
		for i, saved := range slices.Backward(t.pushed) {
			if saved.name == d.name {
				t.set(saved.name, saved.macro)
				t.pushed = slices.Delete(t.pushed, i, i+1)
				return
			}
		}
	}
}

func (m *macro) defined() bool { return m != nil && m.seen != inCodeOnly }

func (m *macro) expandsInCode() bool { return m != nil && m.seen != inConditionsOnly }
