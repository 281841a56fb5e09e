package core

import (
	"math/bits"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// symbolTable finds declarations by a key that is already a hash. Every lookup of every language ends here,
// and a one-shot command waits for a table of a whole language, so it is flat, with open addressing.
type symbolTable struct {
	slots   []int32 // a place in runs, or zero where free; the length is a power of two
	runs    []symbolRun
	symbols []Symbol // those with one key stand together, in the order of their files
}

type symbolRun struct {
	key        uint64
	first, end int32
}

func newSymbolTable(files []*File, keyOf func(*tree.Decl, tree.Name) uint64) symbolTable {
	count := 0
	for _, file := range files {
		count += len(file.Outline.Decls)
	}
	t := symbolTable{make([]int32, 1<<bits.Len(uint(count+count/2))), make([]symbolRun, 1, count+1), make([]Symbol, count)}
	runOf := make([]int32, 0, count)
	for _, file := range files {
		for i := range file.Outline.Decls {
			decl := &file.Outline.Decls[i]
			key := keyOf(decl, file.Outline.Names[decl.Word])
			slot := t.slot(key)
			if *slot == 0 {
				*slot, t.runs = int32(len(t.runs)), append(t.runs, symbolRun{key: key})
			}
			t.runs[*slot].end++
			runOf = append(runOf, *slot)
		}
	}
	var next int32
	for i, run := range t.runs {
		t.runs[i].first, t.runs[i].end, next = next, next, next+run.end
	}
	for _, file := range files {
		for s := range file.Symbols() {
			run := &t.runs[runOf[0]]
			t.symbols[run.end], run.end, runOf = s, run.end+1, runOf[1:]
		}
	}
	return t
}

// slot returns the slot of a key, or the free one for it.
func (t *symbolTable) slot(key uint64) *int32 {
	mask := uint64(len(t.slots) - 1)
	at := key >> 32 & mask
	for t.slots[at] != 0 && t.runs[t.slots[at]].key != key {
		at = (at + 1) & mask
	}
	return &t.slots[at]
}

func (t *symbolTable) find(key uint64) []Symbol {
	run := t.runs[*t.slot(key)]
	return t.symbols[run.first:run.end:run.end]
}
