package cpp

import (
	"cmp"
	"slices"
	"sort"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// binding is the result of a lookup. With neither a target nor a doubt, the search may go on further out.
type binding struct {
	symbols []core.Symbol
	local   tree.Node
	in      *core.Type // the instance of the class in which they were found
	doubt   core.Doubt
}

func (found binding) exists() bool { return len(found.symbols) > 0 || found.local.Exists() }

func (found binding) first() core.Symbol { return core.Answer{Targets: found.symbols}.First() }

func (found binding) namesType() bool {
	return found.first().Kind().IsType() || found.local.Kind() == tree.TypeParam && !found.local.Child(role.Type).Exists()
}

func (found *binding) add(more binding) {
	found.symbols = append(slices.Clip(found.symbols), more.symbols...)
	found.in, found.doubt = cmp.Or(found.in, more.in), cmp.Or(found.doubt, more.doubt)
}

// wanted is the sort of thing that a name can mean at its place.
type wanted uint8

const (
	anything wanted = iota
	typesAndNamespaces
	tags // after struct, class, union or enum
)

func (w wanted) admits(kind tree.Kind) bool {
	switch w {
	case tags:
		return isClassOrEnum(kind) || kind == tree.TypeParam
	case typesAndNamespaces:
		return kind.IsType() || kind == tree.Namespace || kind == tree.TypeParam
	}
	return true
}

// reach is how far a lookup may go. Only what it finds surely is proven.
type reach uint8

const (
	surely   reach = iota
	possibly       // into inactive code and ambiguous includes
	anywhere       // into files that are not included
)

// lookup is what is asked: the place from which a name is sought, and what it may mean there.
type lookup struct {
	node     tree.Node
	file     *core.File
	sight    *sight
	blocks   *blockScopes
	inside   core.Symbol // the innermost declaration around it
	declared int32       // how many of the file's declarations start before it
	inactive bool

	wanted       wanted
	reach        reach
	noDirectives bool
	inLibraries  bool
}

func (r *rules) lookupAt(n tree.Node) lookup {
	inside, decls, blocks := r.Enclosing(n), n.File().Decls, r.blocksOf(n.File())
	return lookup{
		node: n, file: inside.File, sight: r.graph.sightOf(inside.File), blocks: blocks, inside: inside,
		declared: int32(sort.Search(len(decls), func(i int) bool { return int(decls[i].Node) > n.Index() })),
		inactive: blocks.isInactive(n), wanted: wantedAt(n), inLibraries: inside.InLibrary(),
	}
}

func (at *lookup) seesInactive() bool { return at.inactive || at.reach != surely }

func wantedAt(name tree.Node) wanted {
	whole := name.Whole()
	switch holder := whole.Parent(); {
	case name.Is(cpptree.Elaborated):
		return tags
	case whole.Role() == role.Receiver && holder.Op() == token.ColonColon, whole.Role() == role.Qualifier,
		whole.Role() == role.Path && holder.Op() != cpptree.UsingDeclaration, whole.Role() == role.Type && !mayBeValue(whole):
		return typesAndNamespaces
	}
	return anything
}

// mayBeValue reports whether the parser only guessed that a name is a type.
func mayBeValue(written tree.Node) bool {
	holder := written.Parent()
	for isDerivedType(holder) {
		holder = holder.Parent()
	}
	return holder.Kind() == tree.Cast || holder.Role() == role.Argument || holder.Role() == role.Value ||
		holder.Kind() == tree.Local && holder.Is(cpptree.Guessed) && holder != written.Parent() ||
		holder.Kind() == tree.Param && (holder.Parent().Is(cpptree.Guessed) || holder.Parent().Role() == role.Argument)
}

// reaches reports whether an offset in another file is in view.
func (r *rules) reaches(at *lookup, file *core.File, offset uint32) bool {
	switch {
	case offset < r.graph.extent(at.sight, file):
		return true
	case at.file.Outside:
		return false
	}
	return at.reach == anywhere || (at.reach == possibly) && r.graph.mayInclude(at.file, file)
}

// sees reports whether a member of a namespace has been declared at a place.
func (r *rules) sees(at *lookup, s core.Symbol) bool {
	switch decl := s.Decl(); {
	case !at.wanted.admits(decl.Kind), decl.Inactive && !at.seesInactive(), s == at.inside && decl.Kind == tree.Alias:
		return false
	case s.File == at.file:
		return s.Index < at.declared || at.reach == anywhere || s.IsOutside()
	default:
		return r.reaches(at, s.File, decl.Span.Start)
	}
}

func (r *rules) seesUsing(at *lookup, u using) bool {
	switch {
	case u.inactive && !at.seesInactive():
		return false
	case u.owner.File == at.file:
		return u.Span().End <= at.node.Span().Start || u.Span().Start > u.File().Size && at.node.Span().Start <= u.File().Size
	}
	return r.reachesUsing(at, u, u.Span().Start)
}

func (r *rules) reachesUsing(at *lookup, u using, offset uint32) bool {
	return r.reaches(at, u.owner.File, offset) && (at.reach != anywhere || r.graph.mayMeet(at.file, u.owner.File))
}

// unqualified searches the blocks, classes and namespaces around a place, from the inside out ([basic.lookup.unqual]).
func (r *rules) unqualified(name tree.Name, at *lookup) binding {
	local, t := r.local(name, at), at.node.File()
	doubt := core.NoDoubt
	around := at.inside
	for steps := 0; steps < maxNesting; steps++ {
		if local.Exists() && around.File == at.file && declarationIn(t, around).Holds(local) {
			return r.bound(local, name, at)
		}
		if around.IsFile() || around.Kind() == tree.Namespace {
			break
		}
		if isClassOrEnum(around.Kind()) && (around != at.inside || isAmongMembers(at)) {
			found := r.inEnclosingClass(around, name, at)
			if found.exists() {
				return found
			}
			doubt = cmp.Or(doubt, found.doubt)
		}
		around = r.scopeAround(around, at)
	}
	found := r.inEnclosingNamespaces(r.scopeOf(around), name, at)
	if !found.exists() && doubt == core.UnknownMacro {
		found.doubt = doubt
	}
	return found
}

// maxNesting ends the climb through owners, which out-of-line declarations can make circular.
const maxNesting = 1000

func isAmongMembers(at *lookup) bool {
	return declarationIn(at.node.File(), at.inside).Child(role.Members).Holds(at.node)
}

// scopeAround returns where lookup goes on from s. What follows the name in "void A::f()" is in the scope of A.
func (r *rules) scopeAround(s core.Symbol, at *lookup) core.Symbol {
	if s.Has(mod.Friend) || !qualifierOf(s).Exists() {
		return s.Parent()
	}
	if s == at.inside && !followsName(at.node, declarationIn(at.node.File(), s)) {
		return s.Parent()
	}
	return r.Owner(s)
}

// followsName counts the arguments of a specialisation as part of its name, and the type of a conversion as after it.
func followsName(n, declaration tree.Node) bool {
	name := declaration.Child(role.Name)
	if declaration.Kind() == tree.Operator && n.Span().Start > name.Span().Start && n.Span().End <= name.Span().End {
		return true
	}
	end := name.Index()
	for argument := range declaration.All(role.Argument) {
		end = argument.End()
	}
	return n.Index() >= end
}

func (r *rules) inEnclosingClass(class core.Symbol, name tree.Name, at *lookup) binding {
	if !r.mayHave(class, name, r.indexFor(name, class)) && r.pageNaming(class, name) == nil {
		if class.Node().Is(tree.Doubtful) {
			return binding{doubt: core.UnknownMacro}
		}
		return binding{}
	}
	return r.instantiation().member(r.self(class), memberLookup{name: name, at: at, unqualified: true})
}

// mayHave rules out most names without a search of the bases of a class.
func (r *rules) mayHave(class core.Symbol, name tree.Name, all *nameIndex) bool {
	switch {
	case name == class.Name() || all.buckets[r.scopeOf(class)] != nil || all.inClass && r.graph.usings().usesEnums:
		return true
	case !class.Node().Child(role.Base).Exists() && !isSpecialization(class):
		return false
	}
	ancestors := r.ancestorScopes.Get(r.Resolver, class, func() (scopes []*scope) {
		for _, body := range r.ancestors(r.self(class)) {
			scopes = append(scopes, r.scopeOf(body.Symbol))
		}
		return scopes
	})
	return ancestors == nil && all.inClass || slices.ContainsFunc(ancestors, func(s *scope) bool {
		return s != nil && s.class.InLibrary() ||
			all.inClass && (s == nil || s.name == name || all.buckets[s] != nil || s.class.Node().Is(tree.Doubtful))
	})
}

// inEnclosingNamespaces counts the names that a using-directive brings in as members of
// the nearest namespace that holds both the directive and the namespace that it names ([namespace.udir]).
func (r *rules) inEnclosingNamespaces(innermost *scope, name tree.Name, at *lookup) (found binding) {
	all := r.indexAt(name, at)
	if len(all.buckets) == 0 {
		return found
	}
	// A directive adds nothing if every namespace that has the name is searched anyway.
	isElsewhere := func(space *scope) bool { return !space.encloses(innermost) }
	directed := !at.noDirectives && (r.graph.usings().usesEnums || slices.ContainsFunc(all.namespaces, isElsewhere) ||
		all.inClass && at.blocks.Find(directiveName, at.node).Exists())
	var room [8]*scope
	nominated := room[:0]
	if directed {
		for directive := range at.blocks.All(directiveName, at.node) {
			nominated = r.nominate(nominated, r.nominee(directive), at)
		}
	}
	for space := innermost; space != nil; space = space.parent {
		found = r.declaredIn(space, all, at)
		if directed {
			nominated = r.nominateFrom(nominated, space, at)
		}
		for _, other := range nominated {
			if other != space && (space.encloses(other) || !other.isNamespace()) {
				found.add(r.declaredIn(other, all, at))
			}
		}
		if found.exists() || found.doubt != core.NoDoubt {
			break
		}
	}
	return found
}

// nominateFrom adds the namespaces that the directives in space name, and those that theirs name.
func (r *rules) nominateFrom(nominated []*scope, space *scope, at *lookup) []*scope {
	directives := r.directivesIn(space)
	if len(directives) == 0 || at.noDirectives {
		return nominated
	}
	for _, u := range r.narrowed(&bucket{usings: directives}, sightKey{scope: space}, at).usings {
		if r.seesUsing(at, u) {
			nominated = r.nominate(nominated, r.nominee(u.Node), at)
		}
	}
	return nominated
}

func (r *rules) nominate(nominated []*scope, space *scope, at *lookup) []*scope {
	if space == nil || slices.Contains(nominated, space) {
		return nominated
	}
	return r.nominateFrom(append(nominated, space), space, at)
}

// nominee returns the namespace or enum that a using-directive or a namespace alias names, or nil.
func (r *rules) nominee(directive tree.Node) *scope {
	return r.nominees.Get(r.Resolver, directive, func() *scope {
		path := cmp.Or(directive.Child(role.Path), directive.Child(role.Type))
		if directive.Op() == cpptree.UsingEnum {
			return r.scopeOf(symbolOf(r.typeOf(path)))
		}
		// Few directives depend on others, and asking for those first would lead headers in circles.
		if space := r.namespaceAt(path, true); space != nil {
			return space
		}
		return r.namespaceAt(path, false)
	})
}

func (r *rules) namespaceAt(path tree.Node, noDirectives bool) *scope {
	name := path.LastName()
	if !name.Exists() {
		return nil
	}
	at := r.lookupAt(name)
	at.wanted, at.noDirectives = typesAndNamespaces, noDirectives
	if path.Kind() == tree.Ident {
		return r.namespaceNamed(r.unqualified(name.Name(), &at).first())
	}
	outer := r.global
	if receiver := path.Child(role.Receiver); receiver.Exists() {
		outer = core.Deeper(r.Resolver, func() *scope { return r.namespaceAt(receiver, noDirectives) })
	}
	return r.namespaceNamed(r.inNamespace(outer, name.Name(), &at).first())
}

// namespaceNamed returns the namespace that s is a block or an alias of, or nil.
func (r *rules) namespaceNamed(s core.Symbol) *scope {
	switch {
	case s.Kind() == tree.Namespace:
		return r.scopeOf(s)
	case isNamespaceAlias(s):
		return r.nominee(s.Node())
	}
	return nil
}

func isNamespaceAlias(s core.Symbol) bool {
	return s.Kind() == tree.Alias && s.Node().Op() == cpptree.NamespaceAlias
}

// inNamespace is the lookup of "space::name": directives count only if space itself lacks the name ([namespace.qual]).
func (r *rules) inNamespace(space *scope, name tree.Name, at *lookup) binding {
	all := r.indexAt(name, at)
	found := r.declaredIn(space, all, at)
	if found.exists() || len(all.buckets) == 0 {
		return found
	}
	for _, other := range r.nominateFrom(nil, space, at) {
		found.add(r.declaredIn(other, all, at))
		if found.exists() && !found.first().Kind().IsRoutine() {
			break
		}
	}
	return found
}

// declaredIn returns what is in view of a name in one namespace.
func (r *rules) declaredIn(space *scope, all *nameIndex, at *lookup) (found binding) {
	b := all.buckets[space]
	if b == nil {
		return found
	}
	if b.blocks == len(b.symbols) {
		// Any one block stands for its namespace. Of thousands, those in or near the file are likeliest in sight.
		own, _ := slices.BinarySearchFunc(b.symbols, at.file.Top(), core.Symbol.Compare)
		for step := range b.symbols {
			if i := (own + len(b.symbols) - step) % len(b.symbols); r.sees(at, b.symbols[i]) {
				return binding{symbols: b.symbols[i : i+1 : i+1]}
			}
		}
	}
	b = r.narrowed(b, sightKey{bucket: b}, at)
	found.symbols = core.Keep(b.symbols, func(s core.Symbol) bool { return r.sees(at, s) })
	for _, u := range b.usings {
		if r.seesUsing(at, u) && (!found.exists() || found.first().Kind().IsRoutine()) {
			found.add(r.imported(u.Node, at))
		}
	}
	return found
}

// imported returns what a using-declaration brings in.
func (r *rules) imported(declaration tree.Node, at *lookup) binding {
	found := r.bindingOf(declaration.Child(role.Path).LastName())
	if !found.exists() {
		return binding{doubt: cmp.Or(found.doubt, core.External)}
	}
	found.symbols = core.Keep(found.symbols, func(s core.Symbol) bool {
		return at.wanted == tags || at.wanted.admits(s.Kind())
	})
	return found
}

// principal reduces the declarations that one scope has of a name to the functions among them, or else to one.
func principal(symbols []core.Symbol, at *lookup) []core.Symbol {
	if len(symbols) <= 1 {
		return symbols
	}
	if at.inactive {
		symbols = prefer(symbols, func(s core.Symbol) bool { return s.File == at.file || !s.Decl().Inactive })
	}
	if slices.ContainsFunc(symbols, replacesModel) {
		symbols = core.Keep(symbols, inWorkspace)
	}
	if slices.ContainsFunc(symbols, isRoutine) {
		return core.Keep(symbols, isRoutine)
	}
	symbols = prefer(symbols, core.Symbol.IsOutside)
	symbols = prefer(symbols, func(s core.Symbol) bool { return !isClassOrEnum(s.Kind()) })
	if at.reach != surely {
		return symbols
	}
	symbols = preferFile(symbols, at.file)
	if at.inactive {
		return symbols[len(symbols)-1:]
	}
	return symbols[:1]
}

// replacesModel reports whether s declares for the workspace a name that the model,
// standing in for absent headers, may have too.
func replacesModel(s core.Symbol) bool {
	return !s.IsOutside() && !isRoutine(s) && (!isClassOrEnum(s.Kind()) || !s.Has(mod.Forward))
}

func isRoutine(s core.Symbol) bool { return s.Kind().IsRoutine() }

// prefer returns the elements that pass test, or all if none does.
func prefer[T any](all []T, test func(T) bool) []T {
	if passed := core.Keep(all, test); len(passed) > 0 {
		return passed
	}
	return all
}

func preferFile(symbols []core.Symbol, file *core.File) []core.Symbol {
	return prefer(symbols, func(s core.Symbol) bool { return s.File == file })
}
