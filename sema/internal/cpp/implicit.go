package cpp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// operatorNames holds the name of the function that each operator may call.
var operatorNames = func() (names [token.FirstKeyword]tree.Name) {
	for op := range token.FirstKeyword {
		if op.IsPunctuator() {
			names[op] = tree.NameOf("operator" + op.String())
		}
	}
	return names
}()

// rewritten gives the operator whose function also serves a comparison ([over.match.oper]).
var rewritten = map[token.Kind]token.Kind{
	token.NotEqual: token.Equal, token.Less: token.Spaceship, token.LessEqual: token.Spaceship,
	token.Greater: token.Spaceship, token.GreaterEqual: token.Spaceship,
}

// operator reports the operator function that an expression calls.
func (w wayFinder) operator(n tree.Node) {
	if n.Op() >= token.FirstKeyword || n.Kind() == tree.Member && n.Op() != token.Arrow {
		return
	}
	name, fallback := operatorNames[n.Op()], operatorNames[rewritten[n.Op()]]
	if n.Kind() == tree.Index {
		name = nameSubscript
	}
	isSought := func(name tree.Name) bool { return name != 0 && w.wanted(name) && w.Declares(tree.Cpp, name) }
	if !isSought(name) && !isSought(fallback) {
		return
	}
	call := w.operandsOf(n)
	if !call.object.t.Is(core.Named) && (len(call.args) == 0 || !call.args[0].t.Is(core.Named)) {
		return
	}
	viable := w.operatorCandidates(n, name, call)
	if len(viable) == 0 && fallback != 0 {
		viable = w.operatorCandidates(n, fallback, call)
	}
	chosen := selectionOf(viable)
	if viability(viable) != core.Yes {
		chosen.doubt = core.UnknownArgument
	}
	if n.Kind() != tree.Member {
		n = cmp.Or(n.First().Next(), n)
	}
	w.add(core.Way{At: n, Via: via.Implicit, Doubt: chosen.doubt, Targets: chosen.symbols()})
}

// operandKeys returns the words of which a file has one if it has a value that an operator function takes.
func (r *rules) operandKeys(s core.Symbol) (keys []tree.Name) {
	if class := classOf(s); class.Exists() {
		return r.valueKeys(class)
	}
	for _, param := range r.signatureOf(s).params {
		if named := symbolOf(withoutReference(param)); named.Exists() && !named.IsOutside() {
			keys = append(keys, r.valueKeys(named)...)
		}
	}
	return keys
}

// rangeFor reports the begin and the end that a loop calls ([stmt.ranged]).
func (w wayFinder) rangeFor(loop tree.Node) {
	written := loop.Child(role.Value)
	for _, name := range []tree.Name{nameBegin, nameEnd} {
		if !w.wanted(name) {
			continue
		}
		v := w.valueOf(written)
		way := core.Way{At: written, Via: via.Implicit, Note: "a range-based for"}
		switch {
		case isClassType(v.t):
			chosen, _ := w.rangeCall(name, v)
			way.Targets, way.Doubt = chosen.symbols(), chosen.doubt
			w.add(way)
		case isDependent(v.t), v.t == nil && !w.originOf(written).isOutside:
			way.Doubt = w.memberNamed(v.t, name).doubt
			way.Pattern = core.Pattern{Name: name, IsMember: true, IsCall: true, Reason: way.Doubt}
			w.report(way)
		}
	}
}

// structuredBinding reports the fields that "auto [a, b]" reads, or the get that it calls ([dcl.struct.bind]).
func (w wayFinder) structuredBinding(local tree.Node) {
	if local.Op() != token.LBracket {
		return
	}
	whole := withoutReference(w.declaredType(local))
	if !isClassType(whole) || whole.Symbol.IsOutside() {
		return
	}
	way := core.Way{At: local, Via: via.Implicit, Note: "a structured binding"}
	way.Targets = w.tupleAccessors(whole)
	if len(way.Targets) == 0 {
		for _, body := range w.ancestors(whole) {
			way.Targets = append(way.Targets, fieldsOf(body.Symbol)...)
		}
	}
	w.add(way)
}

// tupleAccessors returns the functions by which a structured binding may take a class apart.
func (r *rules) tupleAccessors(class *core.Type) []core.Symbol {
	free := selection{overloads: r.associated(nil, nameGet, []value{{t: class}}, nil)}
	return core.Keep(slices.Concat(r.memberNamed(class, nameGet).symbols, free.symbols()), r.isTupleAccessor)
}

// aggregate reports the fields that a list in braces initializes by position ([dcl.init.aggr]).
func (w wayFinder) aggregate(list tree.Node) {
	first := list.Child(role.Argument)
	if list.Kind() != tree.Initializer && list.Op() != token.LBrace || !first.Exists() || first.Kind() == tree.Labeled {
		return
	}
	t := w.initialized(list)
	if w.elidedFields(list, t) == core.Yes {
		return
	}
	if !isClassType(t) || t.Symbol.IsOutside() || symbolOf(w.valueOf(first).t) == t.Symbol {
		return
	}
	body, doubt := w.instantiation().body(t)
	w.positionalFields(list, body.Symbol, doubt)
	if doubt != core.NoDoubt {
		for _, variant := range w.specializationsOf(t.Symbol) {
			w.positionalFields(list, variant, doubt)
		}
	}
}

// elidedFields reports the fields within an aggregate whose list leaves out inner braces, or may.
func (w wayFinder) elidedFields(list tree.Node, t *core.Type) core.Fit {
	if !t.Is(core.Array) && !w.isAggregate(t) {
		return core.No
	}
	way := core.Way{Via: via.Implicit, Note: "initialized by position, without its own braces"}
	elides := core.No
	for entry := range list.All(role.Argument) {
		if fit := w.elidesBraces(list, entry); fit > elides {
			elides, way.At = fit, entry
		}
	}
	if elides == core.Maybe {
		way.Doubt = core.UnknownArgument
	}
	if elides != core.No {
		way.Targets = w.fieldsWithin(t)
		w.add(way)
	}
	return elides
}

func (w wayFinder) positionalFields(list tree.Node, class core.Symbol, doubt core.Doubt) {
	if len(w.specialMembersOf(class).constructors) > 0 {
		return
	}
	fields, position := fieldsOf(class), -class.Node().Count(role.Base)
	way := core.Way{Via: via.Implicit, Doubt: doubt, Note: "initialized by position"}
	for argument := range list.All(role.Argument) {
		if position >= 0 && position < len(fields) {
			way.At, way.Targets = argument, fields[position:position+1]
			w.add(way)
		}
		position++
	}
}

var emplacers = nameSet(`emplace emplace_back emplace_front`)

// forwarding reports the constructor to which a library's function passes its arguments on.
func (w wayFinder) forwarding(call tree.Node) {
	callee := calleeOf(call)
	name := writtenName(callee)
	var made *core.Type
	switch {
	case isAccessed(name) && emplacers[name.Name()]:
		if container := w.objectOf(name.Parent()).t; symbolOf(container).IsBuiltIn() && container.Symbol.Text() != "map" {
			made = container.Arg(0)
		}
	case callee.Kind() == tree.Generic && strings.HasPrefix(strings.ToLower(name.Text()), "make") && w.isOutsideName(name):
		made = w.typeOf(callee.Child(role.Argument))
		if isClassType(made) {
			note := name.Text() + " constructs it"
			w.add(core.Way{At: name, Via: via.Outside, Note: note, Targets: []core.Symbol{made.Symbol}})
		}
		if w.bindingOf(name).first().IsBuiltIn() {
			// The name of the class invokes the constructor.
			return
		}
	}
	if isClassType(made) && w.wanted(made.Symbol.Name()) {
		chosen := w.construct(made, call)
		note := name.Text() + " passes its arguments on"
		w.add(core.Way{At: name, Via: via.Implicit, Doubt: chosen.doubt, Note: note, Targets: chosen.symbols()})
	}
}
