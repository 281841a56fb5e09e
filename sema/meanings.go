package sema

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Meaning digests what a name in the headings of a file stands for. While those stay the same, other files do not
// see a change to the scopes that it opens.
type Meaning struct {
	name   tree.Name
	digest uint64
}

// headings gathers the Meanings of one file, if its language has imports that open a scope.
type headings struct {
	isUsedAt map[uint32]bool
	isKnown  map[Meaning]bool
	meanings []Meaning
}

func headingsOf(file *File) *headings {
	h := &headings{}
	if TraitsOf(file.Language()).OpensScope == nil {
		return h
	}
	h.isUsedAt, h.isKnown = map[uint32]bool{}, map[Meaning]bool{}
	for n := range file.Outline.Root().Subtree() {
		if IsUse(n) {
			h.isUsedAt[n.Span().Start] = true
		}
	}
	return h
}

func (h *headings) add(name tree.Node, answer core.Answer, assumed Doubt) {
	if !h.isUsedAt[name.Span().Start] {
		return
	}
	meaning := Meaning{name.Name(), uint64(answer.Doubt)<<8 | uint64(assumed)}
	for _, target := range slices.Concat(answer.Targets, answer.Others) {
		meaning.digest = xxh3.HashStringSeed(target.File.Path, meaning.digest)
		for around := target; around.Exists(); around = around.Parent() {
			meaning.digest = xxh3.HashStringSeed(around.Text(), meaning.digest)
		}
	}
	if !h.isKnown[meaning] {
		h.isKnown[meaning] = true
		h.meanings = append(h.meanings, meaning)
	}
}

// changedNames returns the names whose Meanings differ, or all if the old ones are not known.
// One that has only come or gone belongs to a heading that has changed anyway.
func changedNames(old, now []Meaning) map[tree.Name]bool {
	sums := map[tree.Name][2]uint64{}
	for side, meanings := range [...][]Meaning{old, now} {
		for _, m := range meanings {
			both := sums[m.name]
			both[side] += m.digest + 1
			sums[m.name] = both
		}
	}
	changed := map[tree.Name]bool{}
	for name, both := range sums {
		changed[name] = old == nil || both[0] != both[1] && both[0] != 0 && both[1] != 0
	}
	return changed
}
