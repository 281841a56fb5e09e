package python

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var isEvaluatedLate = setOf("argument primaryjoin secondaryjoin order_by foreign_keys remote_side")

// isEvaluatedByMapper reports whether a literal is code in which the mapped classes go by their names
// (SQLAlchemy, "Late-Evaluation of Relationship Arguments").
func (r *rules) isEvaluatedByMapper(literal tree.Node) bool {
	argument := containerOf(literal)
	callee := argument.Parent().Child(role.Callee).LastName()
	if callee.Text() != "relationship" || !r.isOutsideCallee(callee) {
		return false
	}
	return callee.Whole().Next() == literal || isEvaluatedLate[argument.Child(role.Label).Text()]
}

// mappedClasses reports the classes in such code. The field's annotation decides among those of one name.
func (f wayFinder) mappedClasses(literal tree.Node) {
	annotation := containerOf(literal).Parent().Parent().Child(role.Type)
	for offset, word := range tree.Words(sourceOf(literal)) {
		name := tree.NameOf(word)
		if !f.wanted(name) {
			continue
		}
		classes := core.Keep(f.attributesNamed(name), isClassSymbol)
		for n := range annotation.Subtree() {
			if n.Name() == name && isClassSymbol(f.resolve(n).First()) {
				classes = f.resolve(n).Targets
			}
		}
		way := core.Way{At: literal, Span: spanOf(literal.Span().Start+uint32(offset), word), Via: via.String}
		way.IgnoresName = len(classes) == 1 && f.hasUnseenBase(classes[0])
		if !way.IgnoresName {
			way.Doubt = core.NamedInString
		}
		f.reach(way, classes...)
	}
}
