package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// body infers the types in the code of one declaration, in written order and with variables, as the compiler does.
type body struct {
	*rules
	table
	obligations
	findings

	std           *model
	owner, module core.Symbol
	sight         *sight
	inactive      bool         // the code being read is left out by cfg
	assumptions   []*core.Type // the bounds in force, and what they imply
	self, returns *core.Type
	loops         []*core.Type // the type of each loop around the code being read
	spine         []tree.Node
	traitUses     []traitUse
	memberUses    []memberUse
	impliedCalls  []impliedCall
	records       []record
	otherTypes    []*core.Type // of the values that inactive code gives
	traitsSeen    map[core.Symbol]bool
	fuel          int

	guesses   map[int]bool  // by index, the nodes whose type is only likely; nil unless it is being checked
	instances []instanceUse // likewise
}

// findings is what is kept of a body, by the index of a node.
type findings struct {
	answers  map[int]core.Answer
	bindings map[int]*core.Type
	among    map[int][]core.Symbol // all the members that an unproven name may mean, where that is known
	implied  map[int][]core.Symbol // what the language calls there without naming it

	receivers  map[int][]head // the types in which a member that has namesakes is sought
	otherHeads []head         // those of the otherTypes
}

// memberUse is the name of a member, and the type of the value or the type that it stands after.
type memberUse struct {
	name     tree.Node
	receiver *core.Type
}

func (b *body) useMember(name tree.Node, receiver *core.Type) {
	b.memberUses = append(b.memberUses, memberUse{name, receiver})
}

func (b *body) guess(n tree.Node) {
	if b.guesses != nil {
		b.guesses[n.Index()] = true
	}
}

func (b *body) note(name tree.Node, answer core.Answer) { b.answers[name.Index()] = answer }

// inferred answers for a name whose meaning depends on types.
func (r *rules) inferred(name tree.Node) core.Answer {
	found := r.findingsAround(name)
	if answer, seen := found.answers[name.Index()]; seen {
		return r.withOtherMembers(answer, name, found)
	}
	// It stands in a type, an attribute or loose tokens, which the code around it does not read.
	if name.Parent().Op() == token.ColonColon {
		alone := r.infer(r.Enclosing(name), func(b *body) { b.pathValue(name.Whole()) })
		if answer, seen := alone.answers[name.Index()]; seen {
			return r.withOtherMembers(answer, name, alone)
		}
	}
	return core.Unresolved(r.whyNoMember(nil, name.Name()))
}

func (r *rules) findingsAround(n tree.Node) findings {
	owner := r.Enclosing(n)
	declaration := r.DetailNode(owner)
	return r.bodies.Get(r.Resolver, declaration, func() findings {
		return r.infer(owner, func(b *body) { b.declaration(declaration) })
	})
}

func (r *rules) infer(owner core.Symbol, read func(*body)) findings {
	return core.Apart(r.Resolver, func() findings {
		b := r.newBody(owner)
		read(b)
		b.settle()
		for _, use := range b.traitUses {
			b.note(use.name, b.target(use))
		}
		b.selectImplied()
		if b.SeeksWays {
			b.noteReceivers()
		}
		b.narrow()
		for index, t := range b.bindings {
			b.bindings[index] = b.deep(t)
		}
		r.spareRecords = b.records[:0]
		r.spare = table{b.variables[:0], b.trail[:0], b.names}
		return b.findings
	})
}

func (r *rules) newBody(owner core.Symbol) *body {
	b := &body{
		rules: r, table: r.spare, std: r.model(), owner: owner, module: moduleOf(owner), inactive: r.isInactive(owner),
		sight: r.sightOf(owner), traitsSeen: map[core.Symbol]bool{}, records: r.spareRecords,
		findings: findings{answers: map[int]core.Answer{}, bindings: map[int]*core.Type{}},
	}
	r.spare, r.spareRecords = table{}, nil
	bounds, outer := slices.Clip(r.predicatesOf(owner)), owner.Parent()
	if outer.Kind() == tree.Trait {
		bounds = append(bounds, core.NamedType(outer, ownParameters(outer)...))
	}
	if outer.Kind() == tree.Trait || outer.Kind() == tree.Impl {
		bounds = append(bounds, r.predicatesOf(outer)...)
	}
	for _, bound := range r.elaborate(bounds) {
		b.assumptions = append(b.assumptions, b.instantiate(bound, nil))
	}
	b.settle()
	return b
}

func (b *body) declaration(n tree.Node) {
	switch {
	case n.Kind().IsRoutine():
		b.function(n)
	case isModule(b.owner) || n.Kind() == tree.Impl || n.Kind() == tree.Trait:
		for _, call := range b.macroCallsIn(n) {
			b.macroCall(call, nil)
		}
	default:
		b.check(n.Child(role.Value), b.written(n.Child(role.Type)))
	}
	b.attributeCode(n)
}

// attributeCode reads the code in the attributes of a declaration and of its parameters.
func (b *body) attributeCode(holder tree.Node) {
	for _, directive := range everyDirective(holder) {
		b.block(directive.Child(role.Body), nil)
	}
	for param := range holder.All(role.Param) {
		b.attributeCode(param)
	}
}

// macroCallsIn returns the macro calls that stand among the items of a module, impl or trait.
func (b *body) macroCallsIn(holder tree.Node) (calls []tree.Node) {
	holder.Walk(func(n tree.Node) bool {
		if n.Kind() == tree.MacroCall && n.Child(role.Body).Exists() {
			calls = append(calls, n)
			return false
		}
		return !n.Kind().IsDeclaration()
	})
	return calls
}

func (b *body) function(n tree.Node) {
	declared, position := b.signatureOf(b.owner), 0
	for param := range n.All(role.Param) {
		t := b.instantiate(declared.params[position], nil)
		if param.Modifiers().Has(mod.This) {
			b.self = t
		}
		b.record(param, declared.params[position], isWritten)
		b.param(param, t)
		position++
	}
	b.returns = b.open(b.instantiate(b.lower().resultOf(n), nil))
	b.check(n.Child(role.Body), b.returns)
}

func (b *body) param(param tree.Node, t *core.Type) {
	b.record(param, t, isValue)
	if pattern := param.Child(role.Target); pattern.Exists() {
		b.pattern(pattern, t, byValue)
	} else {
		b.bindings[param.Index()] = t
	}
}

func (b *body) lowerHere() lowering { return lowering{rules: b.rules, body: b} }

// written returns a type that is written in the code.
func (b *body) written(n tree.Node) *core.Type {
	t := b.lowerHere().typ(n)
	b.record(n, t, isWritten)
	return b.instantiate(t, nil)
}

// open puts a variable in place of each impl Trait that the code at hand supplies a type for.
func (b *body) open(t *core.Type) *core.Type {
	switch {
	case t == nil || len(t.Args) == 0 || t.Is(object):
		return t
	case !t.Is(opaque):
		return mapArgs(t, b.open)
	}
	supplied := b.fresh(anyType)
	b.requireBounds(t, supplied)
	return supplied
}

// requireBounds demands of subject the bounds of an impl or dyn type.
func (b *body) requireBounds(abstract, subject *core.Type) {
	for _, bound := range abstract.Args {
		bound = withSubject(bound, subject)
		if bound.Is(equality) {
			bound = core.TypeOf(equality, bound.Arg(0), b.open(bound.Arg(1)))
		}
		b.require(bound)
	}
}

// block returns the type of its last expression.
func (b *body) block(n tree.Node, expected *core.Type) *core.Type {
	result := unitType
	for statement := range n.Children() {
		switch {
		case statement.Kind() == tree.Inactive:
			b.inactiveCode(statement)
		case statement.Kind().IsDeclaration(), statement.Kind() == tree.Import, statement.Kind() == tree.Attribute,
			statement.Role() == role.Type:
			// In an expression, the ";" that a macro writes last is ignored.
		case (statement.Role() == role.Value || n.Role() == role.Members) && isLast(statement),
			statement.Role() == role.Members:
			result = b.expr(statement, expected)
		default:
			result = unitType
			if t := b.shallow(b.expr(statement, nil)); isNever(t) {
				result = neverType
			} else if t == nil && !statement.Next().Exists() {
				b.guess(n)
			}
		}
	}
	return result
}

// isLast reports whether only inactive code follows a statement in its block.
func isLast(statement tree.Node) bool {
	for statement = statement.Next(); statement.Kind() == tree.Inactive; {
		statement = statement.Next()
	}
	return !statement.Exists()
}

// inactiveCode reads what cfg leaves out.
func (b *body) inactiveCode(n tree.Node) {
	inactive := b.inactive
	b.inactive = true
	b.otherTypes = append(b.otherTypes, b.block(n, nil))
	b.inactive = inactive
}

func (b *body) let(n tree.Node) {
	annotation, value := n.Child(role.Type), n.Child(role.Value)
	var t *core.Type
	switch {
	case annotation.Exists():
		t = b.written(annotation)
		b.check(value, t)
	case value.Exists() && value.Kind() != tree.Lambda:
		t = b.expr(value, nil)
	default:
		t = b.fresh(anyType)
		b.check(value, t)
	}
	if b.inactive {
		b.otherTypes = append(b.otherTypes, t)
	}
	b.pattern(n.Child(role.Target), t, byValue)
	b.expr(n.Child(role.Else), nil)
}

// join is the type of several branches.
type join struct {
	*body
	expected, result *core.Type
	reached          bool // some branch does not diverge
}

func (j *join) add(branch tree.Node) {
	hint := j.expected
	if hint == nil {
		hint = j.result
	}
	t := j.known(j.expr(branch, hint))
	if t == nil {
		j.guess(branch)
	}
	switch {
	case isNever(t):
		return
	case !j.reached:
		j.result = t
	case j.result == nil && !t.Is(core.Reference) && !t.Names(j.std.box):
		// An earlier branch of an unknown type may be the dyn that a pointer here is coerced to.
		j.result = t
	case t != nil && !j.coerce(t, j.result) && j.isWider(t):
		// The earlier branches are coerced to this one (the Reference, "Least upper bound coercions").
		j.coerce(j.result, t)
		j.result = t
	}
	j.reached = true
}

// isWider reports whether t is a pointer to which the branches so far may be coerced.
func (j *join) isWider(t *core.Type) bool {
	return !j.shallow(j.result.Arg(0)).Is(object) && (t.Is(core.Reference) || j.shallow(t.Arg(0)).Is(object))
}

func (j *join) finish() *core.Type {
	if !j.reached {
		return neverType
	}
	return j.result
}

func (b *body) ifExpr(n tree.Node, expected *core.Type) *core.Type {
	branches := join{body: b, expected: expected}
	for part := range n.Children() {
		if part.Role() == role.Condition {
			b.expr(part, nil)
		} else {
			branches.add(part)
		}
	}
	if !n.Child(role.Else).Exists() {
		return unitType
	}
	return branches.finish()
}

func (b *body) matchExpr(n tree.Node, expected *core.Type) *core.Type {
	branches := join{body: b, expected: expected}
	b.arms(n, b.expr(n.Child(role.Value), nil), &branches)
	return branches.finish()
}

func (b *body) arms(holder tree.Node, scrutinee *core.Type, branches *join) {
	for arm := range holder.Children() {
		switch arm.Kind() {
		case tree.Inactive:
			b.arms(arm, scrutinee, &join{body: b})
		case tree.Case:
			if awaited := arm.Child(role.Value); awaited.Exists() {
				// An arm of select! brings its own value.
				scrutinee = b.expr(awaited, nil)
			}
			b.pattern(arm.Child(role.Target), scrutinee, byValue)
			b.expr(arm.Child(role.Condition), nil)
			branches.add(arm.Child(role.Then))
		}
	}
}

func (b *body) loop(n tree.Node) *core.Type {
	if n.Kind() == tree.ForEach {
		items := b.expr(n.Child(role.Value), nil)
		b.implyLoop(n, items)
		b.pattern(n.Child(role.Target), b.project(b.std.intoIteratorItem, items), byValue)
	}
	b.expr(n.Child(role.Condition), nil)
	b.loops = append(b.loops, neverType)
	b.expr(n.Child(role.Then), nil)
	last := len(b.loops) - 1
	result := b.loops[last]
	b.loops = b.loops[:last]
	if n.First().Role() != role.Then {
		return unitType
	}
	return result
}

// jump reads break and continue. A break that names a label is flagged, and tells nothing about the innermost loop.
func (b *body) jump(n tree.Node) {
	t := unitType
	if value := n.Child(role.Value); value.Exists() {
		t = b.expr(value, nil)
	}
	if last := len(b.loops) - 1; last >= 0 && n.Text() == "break" && !n.Is(rusttree.Labeled) && isNever(b.loops[last]) {
		b.loops[last] = t
	}
}

// orBroken returns the type of a loop or block. If it has a label, a break may leave it with any value.
func orBroken(n tree.Node, t *core.Type) *core.Type {
	if n.Is(rusttree.Labeled) && t != unitType {
		return nil
	}
	return t
}
