package cpp

import (
	"iter"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

func (p *parser) mention(mention cpptree.Mention) { p.Intern(string(mention)) }

// mentionWords lets a search find the file by the words of a directive that is not parsed.
func (pp *preprocessor) mentionWords(text string) {
	for _, word := range tree.Words(text) {
		pp.Intern(word)
	}
}

// mentionHanded gives the file its cpptree.Handed mentions.
func (p *parser) mentionHanded() {
	for _, n := range p.Nodes {
		if n.Kind == tree.Ident && n.Role == role.Argument {
			p.hint(syntax.Word(n.Value)).passed = true
		}
	}
	for i := range p.Nodes {
		switch n := &p.Nodes[i]; {
		case n.Kind == tree.Generic:
			p.handOver(i, role.Argument)
		case (n.Kind == tree.Local || n.Kind == tree.Param) && p.isPassed(i):
			p.handOver(i, role.Type)
		case n.Kind == tree.Call && (n.Role == role.Argument || n.Role == role.Value):
			p.handOver(i, role.Callee)
		}
	}
}

// isPassed reports whether the name that a node declares is an argument somewhere in the file.
func (p *parser) isPassed(declaration int) bool {
	for child := range p.childrenIn(declaration, role.Name) {
		return p.Nodes[child].Kind == tree.Ident && p.hint(syntax.Word(p.Nodes[child].Value)).passed
	}
	return false
}

// childrenIn yields the children of a finished node that play a role, last first.
func (p *parser) childrenIn(parent int, part role.Role) iter.Seq[int] {
	return func(yield func(int) bool) {
		first := parent + 1 - int(p.Nodes[parent].Size)
		for child := parent - 1; child >= first; child -= int(p.Nodes[child].Size) {
			if p.Nodes[child].Role == part && !yield(child) {
				return
			}
		}
	}
}

// handOver mentions the types that the children of a node name in a role, unless through a pointer.
func (p *parser) handOver(parent int, part role.Role) {
	for child := range p.childrenIn(parent, part) {
		switch n := &p.Nodes[child]; {
		case n.Kind == tree.Generic:
			p.handOver(child, role.Receiver)
		case n.Kind == tree.Member && n.Op == token.ColonColon:
			p.handOver(child, role.Member)
		case n.Kind == tree.QualifiedType, n.Kind == tree.ReferenceType:
			p.handOver(child, role.Type)
		case n.Kind == tree.Ident && !p.hint(syntax.Word(n.Value)).handed:
			p.hint(syntax.Word(n.Value)).handed = true
			p.mention(cpptree.Handed(p.Spelling(syntax.Word(n.Value))))
		}
	}
}
