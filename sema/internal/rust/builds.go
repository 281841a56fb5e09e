package rust

import (
	"cmp"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// alternative is what a name means in some build: under any cfg, and in any place of its file.
type alternative struct {
	meaning
	isOther bool // the build that is read does not lead to it
}

func appendAlternatives(list, more []alternative, isOther bool) []alternative {
	for _, next := range more {
		next.isOther = next.isOther || isOther
		isKnown := func(known alternative) bool { return known.symbol == next.symbol && known.outside == next.outside }
		if next.exists() && !slices.ContainsFunc(list, isKnown) {
			list = append(list, next)
		}
	}
	return list
}

// withOthers adds what a segment of a path means in other builds.
func (r *rules) withOthers(answer core.Answer, name tree.Node) core.Answer {
	namesakes := core.Keep(r.Named(tree.Rust, name.Name()), func(s core.Symbol) bool { return !s.InModel() })
	isAlone := len(namesakes) == 0 || len(namesakes) == 1 && namesakes[0] == answer.First()
	if answer.Local.Exists() || name.Role() == role.Alias || isAlone && len(r.catalog().aliases[name.Name()]) == 0 {
		return answer
	}
	for _, other := range r.alternativesAt(name) {
		if other.isOther && other.symbol.Exists() && !slices.Contains(answer.Targets, other.symbol) {
			answer.Others = append(slices.Clip(answer.Others), other.symbol)
		}
	}
	return answer
}

// alternativesAt returns what a segment of a path means in each build, as far as modules decide that.
func (r *rules) alternativesAt(name tree.Node) (all []alternative) {
	whole := name.Whole()
	if item := importItemAround(whole); item.Exists() {
		for _, ns := range namespaces {
			if ns == types || whole.Role() == role.Path && item.Op() == token.None {
				all = appendAlternatives(all, r.alternativesOf(usePathOf(item, whole), ns), false)
			}
		}
		return all
	}
	var path usePath
	for n := withoutArguments(whole); len(path.segments) < maxPathLength; n = withoutArguments(n.Child(role.Receiver)) {
		if n.Kind() != tree.Member {
			path.segments = append(path.segments, n)
			break
		}
		path.segments = append(path.segments, n.Child(role.Member))
	}
	slices.Reverse(path.segments)
	return r.alternativesOf(path, namespaceOf(whole))
}

func (r *rules) alternativesOf(path usePath, ns namespace) (all []alternative) {
	for i, segment := range path.segments {
		wanted := types
		if i == len(path.segments)-1 {
			wanted = ns
		}
		if i == 0 {
			all = r.alternativeRoots(path, wanted)
		} else {
			all = r.alternativeSteps(all, segment, wanted)
		}
	}
	return all
}

func (r *rules) alternativeRoots(path usePath, ns namespace) (all []alternative) {
	first := path.segments[0]
	from := r.Enclosing(first)
	switch {
	case first.Kind() == tree.Keyword && first.Name() == words.crate:
		for i, at := range r.graphOf(from.File).placements(from.File) {
			all = appendAlternatives(all, []alternative{{meaning: meaning{symbol: at.crate.root.Top()}}}, i > 0)
		}
		return all
	case first.Kind() == tree.Keyword && first.Name() != words.selfType:
		return r.alternativeSteps([]alternative{{meaning: meaning{symbol: moduleOf(from)}}}, first, ns)
	case first.Kind() != tree.Ident:
		return nil
	}
	isImport := importItemAround(first).Exists()
	if isImport && r.crateOf(from).edition() == "2015" {
		from = r.crateOf(from).root.Top()
	}
	for s := from; s.Exists() && !path.global && !path.extern; s = around(s) {
		if holdsItems(s) {
			all = appendAlternatives(all, r.alternativesIn(query{scope: s, name: first.Name(), ns: ns}), false)
		}
		if slices.ContainsFunc(all, func(a alternative) bool { return !a.isOther }) {
			return all
		}
	}
	if ns == types {
		all = appendAlternatives(all, []alternative{{meaning: r.crateNamed(r.crateOf(from), first.Name())}}, false)
	}
	return all
}

func (r *rules) alternativeSteps(containers []alternative, segment tree.Node, ns namespace) (all []alternative) {
	if segment.Kind() == tree.Ident {
		return r.alternativeMembers(containers, segment.Name(), ns)
	}
	if segment.Name() != words.super {
		return containers
	}
	for _, container := range containers {
		module := r.contents(container.symbol)
		if !module.IsFile() || module.InModel() {
			all = appendAlternatives(all, []alternative{{meaning: r.step(container.meaning, segment, ns)}}, container.isOther)
			continue
		}
		for i, at := range r.graph.placements(module.File) {
			parent := alternative{meaning{symbol: moduleOf(cmp.Or(at.mounting.Parent(), at.mounting))}, i > 0}
			all = appendAlternatives(all, []alternative{parent}, container.isOther)
		}
	}
	return all
}

func (r *rules) alternativeMembers(containers []alternative, name tree.Name, ns namespace) (all []alternative) {
	for _, container := range r.opened(containers) {
		found := []alternative{{meaning: r.member(container.meaning, name, ns)}}
		if container.symbol.Exists() && !container.symbol.InModel() {
			found = r.alternativesIn(query{scope: container.symbol, name: name, ns: ns})
		}
		all = appendAlternatives(all, found, container.isOther)
	}
	return all
}

// opened returns the modules and enums among some containers, with its files in place of each "mod name;".
func (r *rules) opened(containers []alternative) (all []alternative) {
	for _, container := range containers {
		s := container.symbol
		if s.Exists() && !s.IsFile() && s.Kind() != tree.Module && s.Kind() != tree.Enum {
			continue
		}
		container.symbol = r.contents(s)
		all = appendAlternatives(all, []alternative{container}, false)
		for _, file := range r.graph.swapped[s] {
			all = appendAlternatives(all, []alternative{{meaning: meaning{symbol: file.Top()}}}, true)
		}
	}
	return all
}

// alternativesIn returns what a name means inside one scope in each build.
func (r *rules) alternativesIn(q query) []alternative {
	return r.alternatives.Get(r.Resolver, q, func() []alternative {
		return r.gatherAlternatives(q, q.scope, map[core.Symbol]bool{})
	})
}

func (r *rules) gatherAlternatives(q query, importer core.Symbol, seen map[core.Symbol]bool) (all []alternative) {
	if seen[q.scope] {
		return nil
	}
	seen[q.scope] = true
	for _, s := range q.scope.Declared(q.name) {
		if q.ns.holds(s) && (importer == q.scope || r.canSee(moduleOf(importer), s)) {
			all = append(all, alternative{meaning{symbol: s}, r.isExcluded(s)})
		}
	}
	if !holdsItems(q.scope) {
		return all
	}
	isOffered := func(leaf *imported) bool {
		return importer == q.scope || r.isVisible(leaf.item, leaf.item.Modifiers(), q.scope, moduleOf(importer))
	}
	for _, leaf := range core.Keep(r.scopeOf(q.scope).named[q.name], isOffered) {
		found := []alternative{{meaning: r.importTarget(leaf, q.ns)}}
		found = appendAlternatives(appendAlternatives(nil, found, false), r.alternativesOf(leaf.usePath, q.ns), false)
		all = appendAlternatives(all, found, leaf.inactive)
	}
	hidesGlobs := slices.ContainsFunc(all, func(a alternative) bool { return !a.isOther })
	for _, glob := range r.scopeOf(q.scope).globs {
		if hidesGlobs && !glob.inactive || !isOffered(glob) {
			continue
		}
		for _, source := range r.globSources(glob) {
			found := r.gatherAlternatives(query{scope: source.symbol, name: q.name, ns: q.ns}, q.scope, seen)
			all = appendAlternatives(all, found, glob.inactive || source.isOther)
		}
	}
	return all
}

// globSources returns the workspace's modules and enums that a glob opens in each build.
func (r *rules) globSources(glob *imported) []alternative {
	return r.globs.Get(r.Resolver, glob, func() []alternative {
		sources := []alternative{{meaning: r.importTarget(glob, types)}}
		sources = r.opened(appendAlternatives(sources, r.alternativesOf(glob.usePath, types), false))
		return core.Keep(sources, func(a alternative) bool { return a.symbol.Exists() && !a.symbol.InModel() })
	})
}

// addOtherBuilds adds to each use of a member what it means where the receiver has another type, or more impls.
func (b *body) addOtherBuilds() {
	for _, use := range b.memberUses {
		answer := b.answers[use.name.Index()]
		members := b.catalog().members[use.name.Name()]
		if len(members) == 0 || len(members) == 1 && members[0] == answer.First() {
			continue
		}
		for _, other := range b.otherMembers(use) {
			isNew := !slices.Contains(answer.Targets, other) && !slices.Contains(answer.Others, other)
			if isNew && shapeOf(use.name).fits(other) && b.canUse(b.owner, other) {
				answer.Others = append(answer.Others, other)
				b.note(use.name, answer)
			}
		}
	}
}

func (b *body) otherMembers(use memberUse) (others []core.Symbol) {
	name := use.name.Name()
	heads := slices.Clone(b.remountedTypes(b.owner.File))
	if !b.inactive {
		for _, t := range b.otherTypes {
			for step := range b.autoderef(t) {
				heads = append(heads, headOf(step))
			}
		}
	}
	for step := range b.autoderef(use.receiver) {
		heads = append(heads, b.standInsOf(headOf(step))...)
		others = append(others, core.Keep(b.membersOf(headOf(step), name), b.isInactive)...)
		if !isDotted(use.name) {
			break
		}
	}
	for _, h := range heads {
		others = append(others, b.membersOf(h, name)...)
	}
	return others
}

// membersOf returns the fields, variants and associated items of a name that the workspace gives to a type.
func (r *rules) membersOf(h head, name tree.Name) (members []core.Symbol) {
	if h.form != core.Named || h.symbol.InModel() {
		return nil
	}
	members = slices.Clone(h.symbol.Declared(name))
	for _, block := range slices.Concat(r.implsOn(h).blocks, r.index(h.symbol.Name()).traitImpls[h.symbol]) {
		members = append(members, block.Declared(name)...)
	}
	return members
}

// remountedTypes returns the types that the names of a file lead to in its other places.
func (r *rules) remountedTypes(file *core.File) []head {
	if len(r.graph.further[file]) == 0 {
		return nil
	}
	return r.remounted.Get(r.Resolver, file, func() (heads []head) {
		for n := range r.Detail(file).Root().Subtree() {
			if n.Kind() != tree.Ident || n.Role() == role.Name || isDotted(n) {
				continue
			}
			for _, other := range r.alternativesAt(n) {
				for _, s := range declaredIn(nil, r.typeOfAlternative(other)) {
					if h := headOf(core.NamedType(s)); other.isOther && !slices.Contains(heads, h) {
						heads = append(heads, h)
					}
				}
			}
		}
		return heads
	})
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

// standInsOf returns the workspace's types that other builds put in the place of a type.
func (r *rules) standInsOf(h head) []head {
	return r.standIns.Get(r.Resolver, struct{}{}, func() map[head][]head {
		return core.Apart(r.Resolver, func() map[head][]head {
			p := pairing{rules: r, seen: map[[2]core.Symbol]bool{}}
			for _, file := range r.Files(tree.Rust) {
				p.addFile(file)
			}
			return p.found
		})
	})[h]
}

// pairing finds the types that one name stands for in different builds.
type pairing struct {
	*rules
	found map[head][]head
	seen  map[[2]core.Symbol]bool
}

func (p *pairing) addFile(file *core.File) {
	forks := len(p.graph.dropped[file]) > 0 ||
		slices.ContainsFunc(file.Outline.Nodes, func(n tree.Raw) bool { return n.Kind == tree.Inactive })
	if !forks {
		return
	}
	p.addImports(file.Top())
	for s := range file.Symbols() {
		switch {
		case s.Kind() == tree.Field && p.isExcluded(s):
			for _, twin := range s.Parent().Declared(s.Name()) {
				p.addTypes(p.declaredType(s), p.declaredType(twin))
			}
		case s.Name() != 0 && (p.isExcluded(s) && !p.isExcluded(s.Parent()) || len(p.graph.swapped[s]) > 0):
			p.addName(s.Parent(), s.Name())
		}
		if s.Kind() == tree.Module && !p.isExcluded(s) {
			p.addImports(s)
		}
	}
}

func (p *pairing) addImports(scope core.Symbol) {
	for _, leaf := range p.scopeOf(scope).imports {
		switch {
		case !leaf.inactive:
		case leaf.glob:
			for _, source := range p.globSources(leaf) {
				for _, name := range p.namesIn(source.symbol) {
					p.addName(scope, name)
				}
			}
		case leaf.name.Exists():
			p.addName(scope, leaf.name.Name())
		}
	}
}

func (p *pairing) namesIn(module core.Symbol) (names []tree.Name) {
	for s := range module.Children() {
		names = append(names, s.Name())
	}
	if holdsItems(module) {
		names = append(names, slices.Sorted(maps.Keys(p.scopeOf(module).named))...)
	}
	return core.Keep(names, func(name tree.Name) bool { return name != 0 })
}

func (p *pairing) addName(scope core.Symbol, name tree.Name) {
	for _, ns := range []namespace{types, values} {
		p.add(p.alternativesIn(query{scope: scope, name: name, ns: ns}))
	}
}

func (p *pairing) add(all []alternative) {
	for i, first := range all {
		for _, second := range all[:i] {
			p.addTypes(p.typeOfAlternative(first), p.typeOfAlternative(second))
		}
	}
	modules := p.opened(all)
	for i, module := range modules {
		key := [2]core.Symbol{module.symbol, modules[(i+1)%len(modules)].symbol}
		if len(modules) == 1 || !isModule(module.symbol) || module.symbol.InModel() || p.seen[key] {
			continue
		}
		p.seen[key] = true
		for _, name := range p.namesIn(module.symbol) {
			p.add(p.alternativeMembers(modules, name, types))
			p.add(p.alternativeMembers(modules, name, values))
		}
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
		enlist(&p.found, headOf(a), headOf(b))
	}
	if isWorkspaceType(a) {
		enlist(&p.found, headOf(b), headOf(a))
	}
}
