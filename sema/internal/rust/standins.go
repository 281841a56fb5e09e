package rust

import (
	"maps"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// noteReceivers keeps what withOtherMembers needs of a body.
func (b *body) noteReceivers() {
	if !b.inactive {
		for _, t := range b.otherTypes {
			for step := range b.autoderef(t) {
				b.otherHeads = append(b.otherHeads, headOf(step))
			}
		}
	}
	for _, use := range b.memberUses {
		members := b.inSight(b.sight, b.catalog().members[use.name.Name()])
		if len(members) == 0 || len(members) == 1 && members[0] == b.answers[use.name.Index()].First() {
			continue
		}
		for step := range b.autoderef(use.receiver) {
			enlist(&b.receivers, use.name.Index(), headOf(step))
			if !isDotted(use.name) {
				break
			}
		}
	}
}

// withOtherMembers adds what the name of a member means where its receiver has another type, or more impls.
func (r *rules) withOtherMembers(answer core.Answer, name tree.Node, found findings) core.Answer {
	receivers := found.receivers[name.Index()]
	if len(receivers) == 0 {
		return answer
	}
	from := r.Enclosing(name)
	seen := r.sightOf(from)
	isPossible := func(other core.Symbol) bool {
		isNew := !slices.Contains(answer.Targets, other) && !slices.Contains(answer.Others, other)
		return isNew && shapeOf(name).fits(other) && r.isInSight(seen, other.File) && r.canUse(from, other)
	}
	// The stand-ins are dear to find, and a question about a rare name needs none.
	isRival := func(member fitting) bool { return isPossible(member.Symbol) }
	if seen.standIns == nil && slices.ContainsFunc(r.membersFitting(name), isRival) {
		seen.standIns = r.standInsIn(seen)
	}
	add := func(members []core.Symbol) {
		for _, other := range members {
			if isPossible(other) {
				answer.Others = append(slices.Clip(answer.Others), other)
			}
		}
	}
	heads := slices.Concat(r.remountedTypes(from.File), found.otherHeads)
	for _, h := range receivers {
		for _, found := range seen.standIns {
			heads = append(heads, found[h]...)
		}
		add(core.Keep(r.membersOf(h, name.Name()), r.isInactive))
	}
	for _, h := range heads {
		add(r.membersOf(h, name.Name()))
	}
	return answer
}

type memberKey struct {
	owner core.Symbol
	name  tree.Name
}

// membersOf returns the fields, variants and associated items of a name that the workspace gives to a type.
func (r *rules) membersOf(h head, name tree.Name) []core.Symbol {
	if h.form != core.Named || h.symbol.IsOutside() {
		return nil
	}
	return r.typeMembers.Get(r.Resolver, memberKey{h.symbol, name}, func() []core.Symbol {
		members := slices.Clip(h.symbol.Declared(name))
		for _, block := range slices.Concat(r.implsOn(h).blocks, r.traitImplsOf(h.symbol)) {
			members = append(members, block.Declared(name)...)
		}
		return members
	})
}

// remountedTypes returns the types that the names of a file lead to in its other places.
func (r *rules) remountedTypes(file *core.File) []head {
	if !r.isShared(file) {
		return nil
	}
	return r.remounted.Get(r.Resolver, file, func() []head {
		return core.Apart(r.Resolver, func() []head { return r.typesElsewhere(r.Detail(file).Root()) })
	})
}

func (r *rules) typesElsewhere(root tree.Node) (heads []head) {
	add := func(s core.Symbol) bool {
		if h := headOf(core.NamedType(s)); !slices.Contains(heads, h) {
			heads = append(heads, h)
		}
		return false
	}
	for n := range root.Subtree() {
		if n.Kind() != tree.Ident || n.Role() == role.Name || isDotted(n) || !r.Declares(tree.Rust, n.Name()) {
			continue
		}
		for _, other := range r.alternativesAt(n) {
			if other.isOther {
				isMadeFrom(r.typeOfAlternative(other), add)
			}
		}
	}
	return heads
}

// typeOfAlternative returns the type that something is, has or returns.
func (r *rules) typeOfAlternative(a alternative) *core.Type {
	switch s := a.symbol; {
	case !s.Exists():
		return core.NewType(core.Type{Form: core.Outside, Name: a.outside})
	case s.Kind().IsRoutine():
		return r.signatureOf(s).result
	case s.Kind() == tree.Alias || s.Kind().IsData():
		return r.declaredType(s)
	case s.Kind().IsType():
		return core.NamedType(s)
	}
	return nil
}

// standIns has, by each type, the workspace's types that other builds put in its place.
type standIns map[head][]head

func (found standIns) add(h, other head) {
	if !slices.Contains(found[h], other) {
		found[h] = append(found[h], other)
	}
}

// standInsIn returns those of each crate in a sight. One resolver works out those of a crate for all.
func (r *rules) standInsIn(s *sight) []standIns {
	all := []standIns{}
	for _, part := range r.parts() {
		if !r.isInSight(s, part.files[0]) {
			continue
		}
		part.once.Do(func() { part.standIns = core.Apart(r.Resolver, func() standIns { return r.pair(part.files) }) })
		if len(part.standIns) > 0 {
			all = append(all, part.standIns)
		}
	}
	return all
}

// part is the files of one crate that have inactive code.
type part struct {
	files    []*core.File
	once     sync.Once
	standIns standIns
}

func (g *crateGraph) parts(files []*core.File) (parts []*part) {
	byCrate := map[*crate]*part{}
	for _, file := range files {
		if !slices.ContainsFunc(file.Outline.Nodes, func(n tree.Raw) bool { return n.Kind == tree.Inactive }) {
			continue
		}
		own := g.places[file].crate
		if byCrate[own] == nil {
			byCrate[own] = &part{}
			parts = append(parts, byCrate[own])
		}
		byCrate[own].files = append(byCrate[own].files, file)
	}
	return parts
}

// pairing finds the types that one name stands for in different builds.
type pairing struct {
	*rules
	found standIns
	seen  map[[2]core.Symbol]bool
}

func (r *rules) pair(files []*core.File) standIns {
	p := pairing{r, standIns{}, map[[2]core.Symbol]bool{}}
	for _, file := range files {
		p.addFile(file)
	}
	return p.found
}

func (p *pairing) addFile(file *core.File) {
	p.addImports(file.Top())
	for s := range file.Symbols() {
		switch {
		case s.Kind() == tree.Field && isExcluded(s):
			for _, twin := range s.Parent().Declared(s.Name()) {
				p.addTypes(p.declaredType(s), p.declaredType(twin))
			}
		case s.Name() != 0 && (isExcluded(s) && !isExcluded(s.Parent()) || len(p.graph.swapped[s]) > 0):
			p.addName(s.Parent(), s.Name())
		}
		if s.Kind() == tree.Module && !isExcluded(s) {
			p.addImports(s)
		}
	}
}

func (p *pairing) addImports(scope core.Symbol) {
	for _, leaf := range p.scopeOf(scope).imports {
		switch {
		case !leaf.inactive:
		case leaf.glob:
			for _, source := range p.importedBy(leaf, types) {
				for _, name := range p.namesIn(source.symbol) {
					p.addName(scope, name)
				}
			}
		case leaf.name.Exists():
			p.addName(scope, leaf.name.Name())
		}
	}
}

// namesIn returns the names that a module or enum declares or imports.
func (r *rules) namesIn(module core.Symbol) (names []tree.Name) {
	for s := range module.Children() {
		names = append(names, s.Name())
	}
	if holdsItems(module) {
		names = append(names, slices.Sorted(maps.Keys(r.scopeOf(module).named))...)
	}
	return core.Keep(names, func(name tree.Name) bool { return name != 0 })
}

func (p *pairing) addName(scope core.Symbol, name tree.Name) {
	for _, ns := range []namespace{types, values} {
		p.add(p.alternativesIn(lookup{scope: scope, name: name, ns: ns}))
	}
}

func (p *pairing) add(all []alternative) {
	if len(all) == 0 || len(all) == 1 && len(p.graph.swapped[all[0].symbol]) == 0 {
		return
	}
	for i, first := range all {
		for _, second := range all[:i] {
			p.addTypes(p.typeOfAlternative(first), p.typeOfAlternative(second))
		}
	}
	modules := p.opened(all)
	var names []tree.Name
	for i, module := range modules {
		key := [2]core.Symbol{module.symbol, modules[(i+1)%len(modules)].symbol}
		if len(modules) == 1 || !isModule(module.symbol) || module.symbol.IsOutside() || p.seen[key] {
			continue
		}
		p.seen[key] = true
		names = append(names, p.namesIn(module.symbol)...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		p.add(p.alternativeMembers(modules, name, types))
		p.add(p.alternativeMembers(modules, name, values))
	}
}

func (p *pairing) addTypes(a, b *core.Type) {
	if a == nil || b == nil {
		return
	}
	if headOf(a) == headOf(b) {
		for i := range a.Args {
			p.addTypes(a.Arg(i), b.Arg(i))
		}
		return
	}
	if isWorkspaceType(b) {
		p.found.add(headOf(a), headOf(b))
	}
	if isWorkspaceType(a) {
		p.found.add(headOf(b), headOf(a))
	}
}
