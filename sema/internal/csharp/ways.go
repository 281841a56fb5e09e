package csharp

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// These keys only switch kinds of ways on. No file has them.
var (
	switches = []tree.Name{wordData, wordCollecting, wordMaking}

	wordData       = tree.NameOf("data of a type")
	wordCollecting = tree.NameOf("making of a collection")
	wordMaking     = tree.NameOf("making of a type")
)

// finder reports the ways that one tree makes in one build.
type finder struct {
	*rules
	file       *core.File
	wanted     func(tree.Name) bool
	report     func(core.Way)
	sought     map[tree.Name]bool
	escaped    map[escaped]bool
	blindKinds func() memberKinds
}

// Ways implements core.WayRules.
func (r *rules) Ways(root tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	for _, build := range r.buildsOf(r.FileOf(root)) {
		f := &finder{
			rules: build, file: r.FileOf(root), wanted: wanted, report: report,
			sought:     map[tree.Name]bool{},
			escaped:    map[escaped]bool{},
			blindKinds: sync.OnceValue(func() memberKinds { return build.kindsByUnknownName(root) }),
		}
		for n := range root.Subtree() {
			f.findImplicit(n)
			f.findConstructors(n)
			f.findOperators(n)
			f.findEscapes(n)
			f.findNamed(n)
		}
	}
}

// seeks reports whether one of some keys is wanted, and stands for something in the workspace.
func (f *finder) seeks(keys ...tree.Name) bool {
	return slices.ContainsFunc(keys, func(key tree.Name) bool {
		sought, known := f.sought[key]
		if !known {
			sought = f.wanted(key) && (slices.Contains(switches, key) || f.Declares(tree.CSharp, key))
			f.sought[key] = sought
		}
		return sought
	})
}

// reach reports a way to each of some declarations that is wanted.
func (f *finder) reach(way core.Way, targets ...core.Symbol) {
	for _, s := range targets {
		if !s.IsOutside() && f.seeks(s.Name()) {
			way.Targets = []core.Symbol{s}
			f.report(way)
		}
	}
}

// unnamedMembers are those that statements and expressions use without naming them, besides operators and indexers.
var unnamedMembers = append(namesOf(`Dispose DisposeAsync GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync
	Current GetAwaiter GetResult IsCompleted OnCompleted UnsafeOnCompleted Deconstruct Add Slice Length Count
	GetPinnableReference this`), queryMembers...)

var queryMembers = slices.Concat(slices.Collect(maps.Values(queryMethods))...)

func isUsedUnnamed(s core.Symbol) bool {
	return s.Kind() == tree.Operator || s.Kind().HasCode() && slices.Contains(unnamedMembers, s.Name())
}

func isReachedByValue(s core.Symbol) bool { return s.Kind() != tree.Method || isUsedUnnamed(s) }

// SearchKeys implements core.Rules.
func (r *rules) SearchKeys(s core.Symbol) []tree.Name {
	if !s.Kind().IsType() && s.Kind() != tree.Constructor && s.Kind() != tree.Namespace {
		return nil
	}
	keys := slices.Clone(r.aliases[s.Name()])
	if short, found := strings.CutSuffix(s.Text(), "Attribute"); found {
		keys = append(keys, tree.NameOf(short))
	}
	if s.Kind() == tree.Constructor || s.Node().Child(role.Param).Exists() {
		keys = append(keys, wordThis, wordBase, wordNew)
	}
	return keys
}

// WayKeys implements core.WayRules.
func (r *rules) WayKeys(s core.Symbol) (keys []tree.Name) {
	r = r.in(s.File.Project())
	class := r.canonical(declaringType(s))
	if class.Exists() {
		keys = r.keysOfLookups(s)
	}
	switch {
	case s.Kind() == tree.Constructor:
		keys = append(keys, r.keysOfMaking(class, r.holdersOf(class), r.Subtypes(class))...)
		if r.view(r.selfType(class), r.untypedSequence.Symbol) != nil {
			// A collection expression makes it with no "new".
			keys = append(append(keys, wordCollecting), r.keysOfValues(class)...)
		}
	case s.Kind().IsType() && isConcrete(s) && s.Kind() != tree.Alias:
		keys = append(keys, r.keysOfMaking(r.canonical(s))...)
	case isData(s) && len(r.holdersOf(class)) > 0:
		keys = append(append(keys, wordData), r.keysOfValues(r.holdersOf(class)...)...)
	}
	if isUsedUnnamed(s) {
		receiver, words := r.receiverOfUnnamed(s)
		keys = slices.Concat(keys, words, r.keysOfValues(receiver))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// keysOfLookups returns the names of the routines by which reflection can find a member.
func (r *rules) keysOfLookups(s core.Symbol) (keys []tree.Name) {
	add := func(lookups map[tree.Name]memberKinds) {
		for name, kinds := range lookups {
			if kinds.has(s) {
				keys = append(keys, name)
			}
		}
	}
	add(lookupKinds)
	for file, kinds := range r.reflecting() {
		if kinds.has(s) {
			add(r.blindLookups(file))
		}
	}
	return keys
}

// keysOfMaking returns the names of a class's ancestors, for which a scan finds it, and those of more types.
func (r *rules) keysOfMaking(class core.Symbol, more ...[]core.Symbol) []tree.Name {
	keys := []tree.Name{wordMaking, nameGetType}
	for _, s := range slices.Concat(append(more, r.ownAncestors(class))...) {
		keys = append(keys, s.Name())
	}
	return keys
}

// receiverOfUnnamed returns the type on whose values the language may use s. If that is not one of the workspace's,
// any file may have such a value, and it returns the words of the constructs that use s.
func (r *rules) receiverOfUnnamed(s core.Symbol) (class core.Symbol, keys []tree.Name) {
	if !isExtension(s) {
		return r.canonical(declaringType(s)), nil
	}
	if extended := r.signature(s).params[0].typ; isOwn(extended) {
		return extended.Symbol, nil
	}
	if slices.Contains(queryMembers, s.Name()) {
		return core.Symbol{}, namesOf("from")
	}
	return core.Symbol{}, namesOf("foreach await fixed new var class struct record interface")
}

// Proxies implements core.WayRules.
func (r *rules) Proxies(s core.Symbol) (proxies []core.Proxy) {
	for _, build := range r.buildsOf(s.File) {
		// A shared file joins other parts in each project.
		for _, part := range build.parts(s) {
			proxies = append(proxies, core.Proxy{Symbol: part, Doubt: core.InactiveCode})
		}
	}
	r = r.in(s.File.Project())
	for _, base := range r.unmatchedBases(s) {
		proxies = append(proxies, core.Proxy{Symbol: base, Via: via.Dispatch, Doubt: core.Misfit})
	}
	if isData(s) {
		for _, holder := range r.holdersOf(r.canonical(s.Parent())) {
			proxies = append(proxies, core.Proxy{Symbol: holder, Via: via.Outside, Only: true})
		}
	}
	if s.Kind() == tree.Class && r.has(s, mod.Static) {
		for _, extension := range r.extensionsOf(s) {
			proxies = append(proxies, core.Proxy{Symbol: extension, Via: via.Implicit})
		}
	}
	return proxies
}

// extensionsOf returns the extension members of a static class, whose uses do not name it.
func (r *rules) extensionsOf(class core.Symbol) (extensions []core.Symbol) {
	for _, s := range r.allMembers(class) {
		if s.Kind() == tree.Impl {
			extensions = slices.AppendSeq(extensions, s.Children())
		} else if isExtension(s) {
			extensions = append(extensions, s)
		}
	}
	return extensions
}
