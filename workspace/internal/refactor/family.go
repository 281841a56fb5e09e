package refactor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// family is the declarations that must keep one name between them: either symbols, or locals.
type family struct {
	name    string
	keys    []tree.Name   // the names under which they are written, aliases aside
	aliases []tree.Name   // every word that can stand for them, or for their callees
	places  []index.Place // where they are declared
	hosts   []*index.File // the files whose trees may use them
	scoping sema.Scoping

	symbols []sema.Symbol

	scopes  []sema.Symbol // of locals: the declarations or files outside which they cannot be seen
	callees []sema.Symbol // of parameters that an argument can name
}

func (f *family) isLocal() bool { return len(f.symbols) == 0 }

func (f *family) hasScopeIn(host *index.File) bool {
	return slices.ContainsFunc(f.scopes, func(scope sema.Symbol) bool { return scope.File == host.Sema })
}

// covers reports whether a span of host's tree lies where the family can be seen without a label.
func (f *family) covers(host *index.File, span tree.Span) bool {
	// The offsets of a fragment lie past those of the code around it.
	inFragment := host.Outline.FragmentAt(span.Start) != nil
	return !f.isLocal() || slices.ContainsFunc(f.scopes, func(scope sema.Symbol) bool {
		return scope.File == host.Sema && (inFragment || scope.IsFile() || scope.Decl().Span.Contains(span.Start))
	})
}

// adopt adds a symbol and all that is tied to it, and refuses over those that have to keep their name.
func (r *Rename) adopt(d index.Decl) error {
	return d.File.Ask(func(resolver *sema.Resolver) {
		start := d.Symbol()
		if resolver.IsNamedForType(start) {
			start = resolver.Owner(start)
		}
		r.name = start.Text()
		r.scoping = resolver.Scoping(start.File)
		for _, symbol := range r.familyOf(resolver, start) {
			if !slices.Contains(r.symbols, symbol) {
				r.addSymbol(resolver, symbol)
			}
		}
		r.aliases = resolver.Search(r.symbols...).Keys
		r.hosts = r.state.FilesOf(resolver.SearchWays(r.symbols...).Files)
		if short := strings.TrimSuffix(r.name, r.scoping.OptionalSuffix); short != r.name {
			r.keys = append(r.keys, r.language.NameOf(short))
		}
	})
}

// familyOf adds to a Family those of its copies in the other trees that hold its text.
func (r *Rename) familyOf(resolver *sema.Resolver, start sema.Symbol) []sema.Symbol {
	symbols := resolver.Family(start)
	for i := 0; i < len(symbols); i++ {
		for _, other := range r.state.DeclOf(symbols[i]).Copies() {
			if !slices.Contains(symbols, other.Symbol()) {
				symbols = append(symbols, resolver.Family(other.Symbol())...)
			}
		}
	}
	return symbols
}

func (r *Rename) addSymbol(resolver *sema.Resolver, symbol sema.Symbol) {
	place := r.state.PlaceOf(symbol)
	r.symbols = append(r.symbols, symbol)
	r.places = append(r.places, place)
	if !slices.Contains(r.keys, symbol.Name()) {
		r.keys = append(r.keys, symbol.Name())
	}
	cited := r.state.Cited(symbol)
	_, isSpelled := r.Spelling(cited)
	switch {
	case symbol.Decl().Synthetic && r.scoping.TextualMacros && len(r.symbols) > 1:
		// The rules may yet respell the macro.
	case symbol.Decl().Synthetic && cited == place || !isSpelled && isIdentifier(r.name) && r.scoping.TextualMacros:
		r.refuse(madeByMacro, place)
	case !isSpelled || !isIdentifier(r.name) || symbol.Kind() == tree.Operator:
		r.refuse("the language gives it its name", place)
	default:
		if reason := fixedName(resolver, symbol); reason != "" {
			r.refuse(reason, place)
		}
	}
}

// fixedName says why a declaration has to keep its name, or returns "".
func fixedName(resolver *sema.Resolver, symbol sema.Symbol) string {
	if resolver.IsNamedForType(symbol) {
		return ""
	}
	for _, exposure := range resolver.Exposures(symbol) {
		if exposure.ByName {
			return cmp.Or(exposure.Note, exposure.Doubt.Meaning(), "a framework finds it by its name")
		}
	}
	return resolver.FixedName(symbol)
}

// adoptLocal adds the local that a name reaches. A parameter brings those of its name in the other declarations
// of its routine and, where an argument can be named, in the routines that a call may arrive at instead.
func (r *Rename) adoptLocal(name *uses.Name) error {
	host, binding := name.Binding()
	r.name = cmp.Or(binding.Text(), name.Targets[0].Text())
	r.keys = []tree.Name{name.Node.Name()}
	r.addLocal(host, binding, name.Targets[0])
	return host.Ask(func(resolver *sema.Resolver) {
		r.scoping = resolver.Scoping(host.Sema)
		owner := uses.ParameterOwner(host, binding)
		if !owner.Exists() {
			return
		}
		owners := resolver.Entity(owner.Symbol())
		if r.scoping.NamedArguments && binding.Parent().Kind() == tree.Param {
			if !owner.Kind().IsType() && !resolver.IsNamedForType(owner.Symbol()) {
				owners = r.familyOf(resolver, owner.Symbol())
			}
			search := resolver.Search(owners...)
			r.callees = owners
			r.aliases = search.Keys
			r.hosts = append(r.hosts, r.state.FilesOf(search.Files)...)
		}
		for _, other := range owners {
			r.addParameter(r.state.DeclOf(other), binding.Parent())
		}
		r.hosts = distinctFiles(r.hosts)
	})
}

// addParameter adds the parameter of a declaration that is named as another is.
func (r *Rename) addParameter(owner index.Decl, like tree.Node) {
	detail := owner.File.Detail()
	for parameter := range detail.Node(int(detail.Decls[owner.Index].Node)).All(like.Role()) {
		if parameter.Name() == like.Name() {
			binding := parameter.Child(role.Name)
			r.addLocal(owner.File, binding, owner.File.Locate(binding.Span()))
		}
	}
}

// adoptLocalTwins adds the locals that stand in the place of the family's under other defines.
func (r *Rename) adoptLocalTwins(names []*uses.Name) {
	isUse := func(name *uses.Name) bool { return !name.IsLocal || !name.Declares() }
	locals := slices.DeleteFunc(slices.Clone(names), isUse)
	for _, ours := range locals {
		if !ours.Reaches(r.places...) {
			continue
		}
		for _, other := range locals {
			a, b := blockOf(ours.Node), blockOf(other.Node)
			// Each branch may have its own heading for one body.
			inOneRoutine := a.Kind().HasCode() && b.Kind().HasCode() && a.Name() == b.Name() && a.File() == b.File()
			if (ours.Inactive || other.Inactive) && (a == b || inOneRoutine) {
				r.addLocal(other.Host, other.Node, other.At)
			}
		}
	}
}

// blockOf returns the node to whose end a local can be seen, whatever conditional it stands in.
func blockOf(local tree.Node) tree.Node {
	return local.Ancestor(tree.Block, tree.Loop, tree.ForEach, tree.Lambda,
		tree.Function, tree.Method, tree.Constructor, tree.Operator, tree.Root)
}

func (r *Rename) addLocal(host *index.File, binding tree.Node, place index.Place) {
	if slices.Contains(r.places, place) {
		return
	}
	if _, isSpelled := r.Spelling(place); !isSpelled || !isIdentifier(r.name) {
		r.refuse("its name is not written in a declaration", place)
	}
	scope := host.Sema.Top()
	if binding.Exists() {
		scope.Index = int32(binding.File().DeclAround(binding))
	}
	r.places = append(r.places, place)
	r.scopes = append(r.scopes, scope)
	r.hosts = append(r.hosts, host)
}

func distinctFiles(files []*index.File) []*index.File {
	slices.SortFunc(files, func(f, g *index.File) int { return f.Number - g.Number })
	return slices.Compact(files)
}
