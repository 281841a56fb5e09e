package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// lookup is one search for a name. Scopes offer it what they declare, nearest first, until it is satisfied.
type lookup struct {
	name      tree.Name
	arity     int
	typesOnly bool
	inactive  bool // declarations in inactive code count too
	at        tree.Node
	site      *layout

	skip     int      // how many conditional declarations the build passes over
	skipped  []member // the last that it did pass over
	inBranch bool     // the scope at hand is seen only in some builds

	found   []member
	local   tree.Node
	doubt   core.Doubt
	outside bool // it passed a scope whose names are not all known

	receiver *typ      // the type in which the search for a member began
	helped   []member  // what helpers have for the outside types that the receiver may descend from
	hidden   *[]symbol // the nearest members that were passed over as not visible
}

// member is a declaration, with the instance of its type in which it was found.
type member struct {
	symbol
	in *typ
}

func membersIn(in *typ, symbols []symbol) []member {
	members := make([]member, len(symbols))
	for i, s := range symbols {
		members[i] = member{s, in}
	}
	return members
}

func symbolsOf(members []member) (symbols []symbol) {
	for _, m := range members {
		symbols = append(symbols, m.symbol)
	}
	return symbols
}

func (r *rules) newLookup(name tree.Node) lookup {
	l := r.lookupAt(name, name.Name())
	l.arity = delphitree.TypeArguments(name).Count(role.Argument)
	l.typesOnly = namesType(name)
	return l
}

// lookupAt returns a search for a name that the language uses at a place without its being written.
func (r *rules) lookupAt(at tree.Node, name tree.Name) lookup {
	site := r.layoutOf(at)
	seesInactive := r.build > 0 || site.inactive[at.Index()]
	return lookup{name: name, at: at, site: site, inactive: seesInactive, skip: max(0, r.build-1)}
}

// maxQualifiers bounds the parts of a qualified name, which keeps long chains of members linear.
const maxQualifiers = 16

// namesType reports whether only a type, or a unit before one, can stand at name. Other names do not hide those.
func namesType(name tree.Node) bool {
	for range maxQualifiers {
		parent := name.Parent()
		switch name.Role() {
		case role.Member, role.Receiver:
			name = parent
		case role.Type:
			return parent.Kind() != tree.Cast && parent.Kind() != tree.TypeTest
		case role.Base, role.Qualifier, role.Constraint:
			return true
		default:
			return name.Role() == role.Argument && (parent.Kind() == tree.Generic || parent.Kind() == tree.ArrayType)
		}
	}
	return false
}

func (l *lookup) exists() bool { return len(l.found) > 0 || l.local.Exists() }

func (l *lookup) doubting(doubt core.Doubt) {
	if l.doubt == core.NoDoubt {
		l.doubt = doubt
	}
}

// accepts tells names apart by their number of type parameters, which only a routine's may leave to inference.
func (l *lookup) accepts(s symbol) bool {
	switch kind := s.Kind(); {
	case l.typesOnly && !kind.IsType():
		return false
	case kind == tree.Operator, isInitializer(s):
		return false
	case l.name == everyName, kind.IsRoutine() && l.arity == 0:
		return true
	case l.arity == 0 && s.Has(delphitree.NamesItself):
		return s.File == l.site.file
	case kind.IsType(), kind.IsRoutine():
		return arity(s) == l.arity
	}
	return l.arity == 0
}

// offer gives l the visible declarations of one scope, and reports whether the search is over. It goes on only past
// overloaded routines and default properties, and then takes nothing but further overloads.
func (r *rules) offer(l *lookup, declared []symbol, in *typ) bool {
	declared = r.inThisBuild(l, core.Keep(declared, l.accepts), in)
	if len(declared) == 0 {
		return false
	}
	last := declared[len(declared)-1]
	switch {
	case l.name == everyName:
		l.found = append(l.found, membersIn(in, declared)...)
		return false
	case l.exists() && (last.Kind().IsRoutine() != l.found[0].Kind().IsRoutine()):
		return true
	case l.exists() && !last.Kind().IsRoutine() && !isDefaultProperty(last):
		return true
	case !last.Kind().IsRoutine() && last.Kind() != tree.Property:
		declared = declared[len(declared)-1:]
	}
	nearer := l.found
	for _, s := range declared {
		offered := member{s, in}
		if !slices.ContainsFunc(nearer, func(m member) bool { return r.sameSignature(m, offered) }) {
			l.found = append(l.found, offered)
		}
	}
	return !slices.ContainsFunc(declared, func(s symbol) bool {
		return s.Has(mod.Overload|mod.Override) || isDefaultProperty(s) && !isRedeclaration(s)
	})
}

// isOverloaded reports whether what was found lets the scopes further out add to it.
func (l *lookup) isOverloaded() bool {
	return slices.ContainsFunc(l.found, func(m member) bool { return m.Has(mod.Overload) })
}

// over reports whether a search that has left a class or routine has what it came for.
func (l *lookup) over() bool { return l.name != everyName && l.exists() }
