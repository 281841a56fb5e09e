package syntax

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

const (
	maxOutlineValue = 40  // nodes of an initialiser that an outline keeps
	maxLiteralText  = 160 // bytes of a literal that a tree spells out
)

// freezer is the scratch space for copying a parse into a tree.File.
type freezer struct {
	limit     tree.Problem
	kept      []keptNode // in reverse postorder
	levels    []level
	numbers   []uint32 // by Word: its number in the file, or 0
	names     []tree.Name
	ends      []uint32
	spellings []byte
	decls     []tree.Decl
	quoted    []uint32
}

type keptNode struct {
	index, depth uint32
	pruned       bool
	hoisted      bool
}

// level sums up the finished children of the open node at one depth.
type level struct {
	size uint32
	span tree.Span
}

// Freeze ends the parse, and copies out its detail or, if p is not Detailed, its outline.
func (p *Parser) Freeze() *tree.File {
	if len(p.in.Tokens) > 0 {
		p.SkipTo(token.SetOf(token.EOF), "the end of the file")
		p.Inactive(nil)
	}
	p.Finish(Mark{}, tree.Root).Span = tree.Span{End: uint32(len(p.main))}
	if p.abandoned {
		p.problems = append(p.problems, p.freezer.limit)
	}
	slices.SortStableFunc(p.problems, func(a, b tree.Problem) int { return cmp.Compare(a.Span.Start, b.Span.Start) })

	file := &tree.File{
		Language: p.Language.ID, Detailed: p.Detailed, Size: uint32(len(p.main)), Directives: p.Directives,
		Includes: p.Includes, Fragments: p.fragments, Problems: slices.Compact(p.problems),
		Mentions: make([]uint32, len(p.words.all)-1),
	}
	for i, entry := range p.words.all[1:] {
		file.Mentions[i] = uint32(entry.name)
	}
	if p.Detailed {
		file.Text, file.Embedded = p.main, slices.Clone(p.embedded)
	}
	p.listQuoted(file)
	p.selectNodes()
	p.copyNodes(file)
	p.listDecls(file)
	return file
}

// selectNodes chooses the nodes to keep. An outline drops bodies and large initialisers,
// but lifts out the declarations, imports and docstrings that stand in them.
func (p *Parser) selectNodes() {
	type open struct {
		first  int
		pruned bool
	}
	stack := make([]open, 1, 64)
	kept := p.freezer.kept[:0]
	for i := len(p.Nodes) - 1; i >= 0; i-- {
		for stack[len(stack)-1].first > i {
			stack = stack[:len(stack)-1]
		}
		hoisted := stack[len(stack)-1].pruned
		if hoisted {
			first := stack[len(stack)-1].first
			for i > first && !mayBeOutlineFact(&p.Nodes[i]) {
				i--
			}
			if !p.isOutlineFact(i) {
				continue
			}
		}
		n := &p.Nodes[i]
		pruned := !p.Detailed && n.Size > 1 && (n.Role == role.Body || n.Role == role.Value && n.Size > maxOutlineValue)
		kept = append(kept, keptNode{uint32(i), uint32(len(stack) - 1), pruned, hoisted})
		if n.Size > 1 {
			stack = append(stack, open{i + 1 - int(n.Size), pruned})
		}
	}
	p.freezer.kept = kept
}

func (p *Parser) isOutlineFact(i int) bool {
	n := &p.Nodes[i]
	if n.Kind == tree.Group || n.Kind == tree.Inactive {
		// These say something about the declarations just inside them.
		for j := i - 1; j > i-int(n.Size); j-- {
			if p.Nodes[j].Kind.IsDeclaration() {
				return true
			}
			if n.Kind == tree.Group {
				j -= int(p.Nodes[j].Size) - 1
			}
		}
	}
	return n.Kind.IsDeclaration() || n.Kind == tree.Import || n.Flags&tree.Declares != 0 || n.Role == role.Doc
}

// mayBeOutlineFact passes over most of a body, with one branch for each node.
func mayBeOutlineFact(n *tree.Raw) bool {
	return factKinds[n.Kind]|n.Flags&tree.Declares != 0 || n.Role == role.Doc
}

var factKinds = func() (kinds [256]tree.Flags) {
	for i := range kinds {
		if kind := tree.Kind(i); kind.IsDeclaration() || kind == tree.Import || kind == tree.Group || kind == tree.Inactive {
			kinds[i] = 1
		}
	}
	return kinds
}()

// copyNodes lays the kept nodes out in preorder: a node's index there is
// the postorder index of its first descendant plus its depth.
func (p *Parser) copyNodes(file *tree.File) {
	f := &p.freezer
	f.numbers = zeroed(f.numbers, len(p.words.all))
	f.names, f.ends, f.spellings = append(f.names[:0], 0), append(f.ends[:0], 0), f.spellings[:0]
	file.Nodes = make([]tree.Raw, len(f.kept))
	levels := f.levels[:0]
	for post := range uint32(len(f.kept)) {
		k := f.kept[len(f.kept)-1-int(post)]
		for int(k.depth)+1 >= len(levels) {
			levels = append(levels, level{})
		}
		children, siblings := levels[k.depth+1], &levels[k.depth]
		n := &file.Nodes[post-children.size+k.depth]
		*n = p.Nodes[k.index]
		if n.End < n.Start && n.Start <= file.Size {
			n.End = n.Start
		}
		n.Size, n.Span = 1+children.size, cover(n.Span, children, file.Size)
		levels[k.depth+1] = level{}
		siblings.span = cover(n.Span, *siblings, file.Size)
		siblings.size += n.Size

		if k.pruned {
			n.Flags |= tree.Pruned
		}
		if k.hoisted && n.Role != role.Doc {
			n.Role = role.None
		}
		if !n.Kind.HasModifiers() {
			n.Value = p.fileWord(n)
		}
	}
	f.levels = levels
	file.Names, file.WordEnds, file.Spellings = slices.Clone(f.names), slices.Clone(f.ends), string(f.spellings)
}

// cover widens span over other nodes, which macro arguments and inactive branches can put outside it.
// Offsets in fragments are not ordered with the file's own, and stay as they are.
func cover(span tree.Span, others level, size uint32) tree.Span {
	if others.size == 0 || max(span.Start, span.End, others.span.Start, others.span.End) > size {
		return span
	}
	return tree.Span{Start: min(span.Start, others.span.Start), End: max(span.End, others.span.End)}
}

// fileWord returns the number of n's word in the file being built.
func (p *Parser) fileWord(n *tree.Raw) uint32 {
	f := &p.freezer
	if n.Value == 0 {
		if n.Kind != tree.Literal || n.Role == role.Doc || n.End-n.Start > maxLiteralText {
			return 0
		}
		text := p.Source(n.Span)
		return f.addWord(text, tree.NameOf(text))
	}
	if f.numbers[n.Value] == 0 {
		entry := &p.words.all[n.Value]
		f.numbers[n.Value] = f.addWord(entry.text, entry.name)
	}
	return f.numbers[n.Value]
}

func (f *freezer) addWord(text string, name tree.Name) uint32 {
	f.spellings = append(f.spellings, text...)
	f.names, f.ends = append(f.names, name), append(f.ends, uint32(len(f.spellings)))
	return uint32(len(f.names) - 1)
}

// surroundings is what the nodes around a declaration say about it.
type surroundings struct {
	end      int // the index past the node that set them
	owner    int32
	class    int32 // the innermost type
	inherits mod.Set
	inactive bool
	inBody   bool
	group    *tree.Raw // the Group or Assign directly around
}

func (p *Parser) listDecls(file *tree.File) {
	decls := p.freezer.decls[:0]
	top := surroundings{end: len(file.Nodes), owner: tree.NoDecl, class: tree.NoDecl}
	stack := append(make([]surroundings, 0, 32), top)
	for i := range file.Nodes {
		n := &file.Nodes[i]
		declares := n.Kind.IsDeclaration() || n.Flags&tree.Declares != 0
		if !declares && n.Kind != tree.Group && n.Kind != tree.Assign && n.Kind != tree.Inactive &&
			n.Role != role.Body && n.Role != role.Value {
			continue
		}
		for stack[len(stack)-1].end <= i {
			stack = stack[:len(stack)-1]
		}
		around := stack[len(stack)-1]
		around.inBody = around.inBody || n.Role == role.Body
		inner := around
		inner.end, inner.group = i+int(n.Size), nil
		switch {
		case declares:
			inner.owner = int32(len(decls))
			decl := extend(&decls)
			describeDecl(decl, file, i, &around)
			inner.inherits = decl.Modifiers & mod.Test
			if decl.Kind.IsType() {
				inner.class = inner.owner
			}
		case n.Kind == tree.Inactive:
			inner.inactive = true
		case n.Kind == tree.Group, n.Kind == tree.Assign && !around.inBody:
			inner.group = n
		}
		stack = append(stack, inner)
	}
	p.freezer.decls, file.Decls = decls, slices.Clone(decls)
}

func describeDecl(decl *tree.Decl, file *tree.File, index int, around *surroundings) {
	n := &file.Nodes[index]
	*decl = tree.Decl{
		Node: uint32(index), Owner: around.owner, Kind: n.Kind, Modifiers: around.inherits, Span: n.Span,
		NameSpan: tree.Span{Start: n.Start, End: n.Start}, Inactive: around.inactive, InBody: around.inBody,
	}
	name := file.Node(index)
	if n.Kind == tree.Ident {
		// A field that is declared by assigning to it belongs to the class, not to the method.
		if decl.Kind = tree.Kind(n.Op); decl.Kind == tree.Field {
			decl.Owner, decl.InBody = around.class, false
		}
	} else {
		name = name.Child(role.Name)
		decl.Modifiers |= mod.Set(n.Value)
	}
	if name.Kind() == tree.Ident {
		decl.Word, decl.NameSpan, decl.Synthetic = file.Nodes[name.Index()].Value, name.Span(), name.Is(tree.Synthetic)
	}
	if group := around.group; group != nil && (n.Kind == tree.Ident || n.Role == role.None) {
		decl.Span = group.Span
		if group.Kind == tree.Group {
			decl.Modifiers |= mod.Set(group.Value)
		}
	}
}
