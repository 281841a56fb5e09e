package index

import (
	"fmt"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// parse is the outline of one file, and what it was made from. States share it for as long as that stays the same.
type parse struct {
	Origin
	outline *tree.File
	failure string // the panic that left the outline empty

	idsOnce sync.Once
	ids     []ID
}

// Origin identifies the input of a parse.
type Origin struct {
	Unit      uint64 // the key of the recipe
	Text      uint64 // the digest of the file
	Fragments uint64 // and of those spliced into it
}

func (u *unit) outline(source *Source) (p *parse) {
	p = &parse{Origin: Origin{Unit: u.key, Text: source.Digest}}
	defer func() {
		if cause := recover(); cause != nil {
			p.outline, p.failure = emptyOutline(u.language), fmt.Sprint(cause)
		}
	}()
	p.outline = u.reader().Outline(source.Path, source.Text())
	p.Fragments = digestFragments(p.outline, u.store.Load())
	return p
}

// emptyOutline stands for a file that could not be parsed. It is damaged, so that nothing is proven by its silence.
func emptyOutline(language tree.Language) *tree.File {
	return &tree.File{
		Language: language, Nodes: []tree.Raw{{Kind: tree.Root, Size: 1}}, Names: []tree.Name{0}, WordEnds: []uint32{0},
		Problems: []tree.Problem{{Code: tree.LimitReached}},
	}
}

func digestFragments(outline *tree.File, files *store) (digest uint64) {
	for _, fragment := range outline.Fragments {
		digest = mix(digest, files.get(fragment.Path).Digest)
	}
	return digest
}
