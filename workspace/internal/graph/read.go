package graph

import (
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// reading makes a layer of one file's record.
type reading struct {
	*Graph
	record
	file *index.File

	variables []index.Decl      // the variables and fields, whose values lie outside their own nodes
	offsets   map[uint64]uint32 // of the patterns, by their digests
	hasLead   map[keptLead]bool // wherever it stands
}

// readJoins finds the entity and the owner of each declaration. Should the resolver fail, the file stands for them.
func (r *reading) readJoins() error {
	r.joins = slices.Repeat([]join{{r.first, None}}, len(r.file.Outline.Decls))
	r.ask(func(resolver *sema.Resolver) {
		definitionOf := func(s sema.Symbol) Node { return r.slot(r.State.DeclOf(resolver.Definition(s)).Canonical()) }
		for s := range r.file.Sema.Symbols() {
			n := &r.joins[s.Index]
			if owner := resolver.Owner(s); owner.Kind().IsType() {
				n.owner = definitionOf(owner)
			}
			switch {
			case s.Kind().IsModule():
			case s.Name() != 0:
				n.entity = definitionOf(s)
			case n.owner != None:
				n.entity = n.owner
			}
		}
	})
	return nil
}

func (r *reading) readTests() error {
	var found finding
	found.hasFailed = !r.ask(func(resolver *sema.Resolver) { found.tests, found.fixtures = resolver.Tests(r.file.Sema) })
	r.tests = nil
	if found.hasFailed || len(found.tests)+len(found.fixtures) > 0 {
		r.tests = cache.Encode(nil, &found, referents{cited: new(keys)})
	}
	return r.file.Check()
}

// readWays reads the file's ways, and what follows from how its entities are declared.
func (r *reading) readWays() error {
	for s := range r.file.Sema.Symbols() {
		holdsValue := s.Kind().IsData() || s.Kind() == tree.Property
		if d := s.Decl(); holdsValue && d.Word != 0 && !d.InBody && d.Span != s.Node().Span() {
			r.variables = append(r.variables, r.State.DeclOf(s))
		}
	}
	r.offsets, r.hasLead = map[uint64]uint32{}, map[keptLead]bool{}
	read, err := uses.Reading(r.file, nil, r.addWay)
	r.dependOn(read.Bodies)
	r.meanings = read.Meanings
	r.ask(r.addImplied)
	r.ask(r.findEntries)
	r.edges, r.implied = distinct(r.edges), distinct(r.implied)
	r.leads, r.patterns = slices.Clone(r.leads), slices.Clone(r.patterns)
	return err
}

func (r *reading) ask(question func(*sema.Resolver)) (answered bool) {
	return nil == r.file.Ask(func(resolver *sema.Resolver) {
		question(resolver)
		r.dependOn(resolver.BodiesRead())
	})
}

func (r *reading) dependOn(files []*sema.File) {
	for _, f := range files {
		if f != r.file.Sema {
			r.read.add(keyOf(f.Path))
		}
	}
}

func (r *reading) addWay(way *uses.Way) {
	e := r.edgeOf(way)
	source := r.nodeOf(way.Source)
	if way.Holder.Kind() == tree.Impl {
		source = r.nodeOf(way.Holder)
	}
	if way.Phase == sema.AsScript {
		r.add(r.scriptOf(r.file), e, way)
		return
	}
	if way.Source.Kind().IsRoutine() {
		r.add(source, e, way)
		return
	}
	variables := r.variablesAround(way.Span)
	if way.Keeper.Exists() {
		variables = append(slices.Clip(variables), r.State.DeclOf(way.Keeper))
	}
	e.isKept = len(variables) > 0 && way.Source.IsFile()
	r.add(source, e, way)
	e.isKept = false
	for _, variable := range variables {
		r.addInitializer(r.NodeOf(variable), e, way)
	}
	if way.Source.Kind().IsData() || way.Source.Node().Child(role.Value).Span().Contains(way.Span.Start) {
		r.addInitializer(source, e, way)
	}
	// What a module makes on import is used through the variable that holds it, but the calls run for every importer.
	if way.Phase == sema.OnImport && e.Via == Call && !way.Source.Decl().InBody && !way.To.Kind().IsType() {
		e.isKept = len(variables) > 0
		r.add(r.files[r.file.Number], e, way)
	}
}

// addInitializer adds a way in a variable's initial value, which for a field runs wherever its type is made.
func (r *reading) addInitializer(variable Node, e Edge, way *uses.Way) {
	r.add(variable, e, way)
	if owner := r.nodes[variable].owner; owner != None && way.IsCall() {
		r.add(owner, e, way)
	}
}

// edgeOf returns an edge that lacks its From.
func (r *reading) edgeOf(way *uses.Way) Edge {
	e := Edge{To: None, receiver: None, Via: Via(way.Use), Resolution: way.Resolution, Reason: way.Reason}
	e.way, e.direct, e.isLead = way.Via, way.Direct, way.IsLead()
	if way.To.Exists() {
		e.To = r.nodeOf(way.To)
	}
	if way.Receiver.Exists() {
		e.receiver = r.nodeOf(way.Receiver)
	}
	switch {
	case way.Phase == sema.Never:
		e.Via = Annotation
	case way.Unnamed && way.Via != via.Name:
		e.Via = Implicit
	case way.Unnamed:
		e.Via = Call
	case e.Via == Import && way.Source.Kind().HasCode() && !way.To.IsFile():
		// The name is local from here on, and may be rebound, so its uses need not lead back to the import.
		e.Via = Read
	}
	return e.at(way.At)
}

// variablesAround returns the variables that are declared by the statement around a span.
func (r *reading) variablesAround(span tree.Span) []index.Decl {
	const mostInOneStatement = 16
	end := sort.Search(len(r.variables), func(i int) bool { return r.variables[i].Raw().Span.Start > span.Start })
	start := end
	for start > max(0, end-mostInOneStatement) && r.variables[start-1].Raw().Span.End >= span.End {
		start--
	}
	return r.variables[start:end]
}

// add leaves out namespaces, which many files share, and the qualifiers that name a module.
func (r *reading) add(from Node, e Edge, way *uses.Way) {
	e.From = from
	switch {
	case way.Pattern != nil:
		r.addLead(e, way.Pattern)
	case way.To.Kind() == tree.Namespace, r.isFile(e.To) && e.Via != Import:
	case e.To != from || way.Via.IsOpen() || way.To.Kind().HasCode():
		r.edges = append(r.edges, e)
	}
}

// addLead keeps the first of the leads that differ only in their places.
func (r *reading) addLead(e Edge, pattern *sema.Pattern) {
	start := len(r.patterns)
	r.patterns = cache.Encode(r.patterns, pattern, referents{cited: &r.cited})
	digest := xxh3.Hash(r.patterns[start:])
	if _, isKnown := r.offsets[digest]; isKnown {
		r.patterns = r.patterns[:start]
	} else {
		r.offsets[digest] = uint32(start)
	}
	found := keptLead{e, pattern.Name, r.offsets[digest]}
	anywhere := found
	anywhere.Edge.offset = 0
	if !r.hasLead[anywhere] {
		r.hasLead[anywhere] = true
		r.leads = append(r.leads, found)
	}
}

// addImplied adds the edges that follow from how the file's entities are declared.
func (r *reading) addImplied(resolver *sema.Resolver) {
	for s := range r.file.Sema.Symbols() {
		n := r.slot(r.State.DeclOf(s))
		if r.nodes[n].entity != n {
			continue
		}
		if s.Decl().InBody && (s.Kind().IsRoutine() || s.Kind().IsType()) {
			r.addNested(s, n)
		}
		if r.file.IsForm() && s.Kind().IsRoutine() && s.Decl().Synthetic {
			r.addBuilder(resolver, s, n)
		}
		if s.Kind().HasCode() || s.Kind() == tree.Event || sema.TraitsOf(r.file.Language).DuckTyped {
			overridden, _ := resolver.Overridden(s)
			for _, member := range overridden {
				r.implied = append(r.implied, r.imply(n, r.nodeOf(member), Override, sema.NoDoubt, n))
			}
		}
	}
}

// addBuilder lets a class depend on the member by which a framework builds its objects from a form.
func (r *reading) addBuilder(resolver *sema.Resolver, s sema.Symbol, n Node) {
	owner := resolver.Owner(s)
	if owner.Exists() && slices.Contains(resolver.FormClasses(s.File), resolver.Definition(owner)) {
		r.implied = append(r.implied, r.imply(r.nodeOf(owner), n, Implicit, sema.NoDoubt, n))
	}
}

// addNested lets a routine depend on what is declared in it, which it may hand to any code.
func (r *reading) addNested(s sema.Symbol, n Node) {
	for around := s.Parent(); around.Exists(); around = around.Parent() {
		if around.Kind().HasCode() {
			r.implied = append(r.implied, r.imply(r.nodeOf(around), n, Implicit, sema.UsedAsValue, n))
			return
		}
	}
}
