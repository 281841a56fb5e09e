package index

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
)

// parse is the outline of one file, and what it was made from. States share it for as long as that stays the same.
type parse struct {
	*cache.Outline
	serial  uint64     // tells it from every other parse of the process
	failure string     // the panic that left the outline empty
	served  *sema.File // what the last State made of it; only a refresh touches this

	idsOnce sync.Once
	ids     []ID
}

var serials atomic.Uint64

func (u *unit) outline(source *Source) (p *parse) {
	p = &parse{serial: serials.Add(1), Outline: &cache.Outline{Path: source.Path, Unit: u.key, Text: source.digestRead()}}
	defer func() {
		if cause := recover(); cause != nil {
			p.Tree, p.Letters, p.failure = emptyOutline(u.language), nil, fmt.Sprint(cause)
		}
	}()
	p.Tree = u.reader().Outline(source.Path, source.Text())
	p.Letters = nameLetters(p.Tree)
	files := u.store.Load()
	p.Fragments = digestFragments(p.Tree, files)
	doubtGuess(p.Tree, source, 0)
	for _, fragment := range p.Tree.Fragments {
		doubtGuess(p.Tree, files.get(fragment.Path), fragment.Span.Start)
	}
	return p
}

// serve returns the resolver's file for f, which keeps its tables from one State to the next if it can.
func (p *parse) serve(f *File) *sema.File {
	if p.served == nil || !slices.Equal(p.served.Projects, f.Projects) {
		p.served = &sema.File{Path: f.Path, Outline: p.Tree, Projects: f.Projects}
	}
	return p.served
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
