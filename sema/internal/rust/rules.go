// Package rust holds the resolver's rules for Rust.
//
// Paths are resolved through the module tree of each crate, which is made from outlines alone. What depends on types
// (methods, fields, associated items) is found by inferring one whole body at a time, with trait selection.
// The frontend expands macro_rules macros. Of the others the arguments are read as code, and what they may write
// becomes doubt.
package rust

import (
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID: tree.Rust, Model: modelFiles, Prepare: prepare,
	Traits: core.Traits{
		ExpandsMacros: true, ShowsFields: true, ActsUnnamed: actsUnnamed, ListsMacros: listsMacros,
		NewFacts: func() any { return new(clues) },
	},
}

// actsUnnamed takes in what has a twin in another build, as that pairs the types which the two name.
func actsUnnamed(s core.Symbol) bool {
	return mayDeclareMore(s) || s.Name() != 0 && slices.ContainsFunc(s.Parent().Declared(s.Name()), isExcluded)
}

// shared is what all goroutines know of one Program.
type shared struct {
	graph   *crateGraph
	model   func() *model
	macros  func() *macroIndex
	catalog func() *catalog

	filesWithMacros func() []*core.File // those in which a macro that is not expanded stands among items
	parts           func() []*part
	libraries       sync.Map // *core.Library -> *library
}

func prepare(p *core.Program) func(*core.Resolver) core.Rules {
	common := &shared{
		graph:  graphOfWorkspace(p),
		model:  sync.OnceValue(func() *model { return newModel(p) }),
		macros: sync.OnceValue(func() *macroIndex { return newMacroIndex(p.Files(tree.Rust)) }),
		catalog: sync.OnceValue(func() *catalog {
			return newCatalog(slices.Concat(p.Files(tree.Rust), p.ModelFiles(tree.Rust)))
		}),

		filesWithMacros: sync.OnceValue(func() []*core.File {
			return core.Keep(p.Files(tree.Rust), func(file *core.File) bool { return len(unreadCallsIn(file)) > 0 })
		}),
	}
	common.parts = sync.OnceValue(func() []*part { return common.graph.parts(p.Files(tree.Rust)) })
	return func(r *core.Resolver) core.Rules {
		return &rules{
			Resolver: r, shared: common, settled: map[lookup]binding{}, implIndexes: map[*library]*implIndex{},
			sights:   map[*project.Project]*sight{},
			docTests: map[*core.File][]*docTest{}, guests: map[*core.File]*placement{},
		}
	}
}

type rules struct {
	*core.Resolver
	core.PlainRenames
	core.PlainWays
	*shared

	// The plain tables hold what was worked out apart from any other question.
	scopes      bySymbol[scope]
	traits      bySymbol[map[core.Symbol]bool]
	signatures  bySymbol[signature]
	impls       bySymbol[impl]
	settled     map[lookup]binding
	implIndexes map[*library]*implIndex // under nil, that of the workspace and the model
	docTests    map[*core.File][]*docTest
	guests      map[*core.File]*placement // of the doc tests that have been parsed
	sights      map[*project.Project]*sight

	lookups              core.Memo[lookup, binding]
	imports              core.Memo[importKey, binding]
	macroUses            core.Memo[core.Symbol, bool]
	scopeTraits          core.Memo[core.Symbol, []core.Symbol]
	overridden           core.Memo[core.Symbol, bool]
	derivations          core.Memo[core.Symbol, derivation]
	extensible           core.Memo[core.Symbol, []core.Symbol]
	prefixes             core.NodeMemo[binding]
	doubtedCalls         core.NodeMemo[[]tree.Node]
	writers              core.NodeMemo[core.Symbol]
	codeImports          core.NodeMemo[[]tree.Node]
	fitting              core.Memo[shapedName, []fitting]
	locals               core.NodeMemo[*core.Locals]
	selfTypes            core.Memo[core.Symbol, *core.Type]
	declaredTypes        core.Memo[core.Symbol, *core.Type]
	ancestors            core.Memo[core.Symbol, []core.Symbol]
	predicates           core.Memo[core.Symbol, []*core.Type]
	bodies               core.NodeMemo[findings]
	alternatives         core.Memo[lookup, []alternative]
	importedAlternatives core.Memo[importKey, []alternative]
	remounted            core.Memo[*core.File, []head]
	typeMembers          core.Memo[memberKey, []core.Symbol]
	sieves               core.Memo[sieveKey, map[core.Symbol][]*impl]
	globIndexes          core.Memo[core.Symbol, map[tree.Name][]*imported]

	importDepth int // the number of imports that are being resolved

	// Scratch space for the next body.
	spare        table
	spareRecords []record
}

// shed drops, between two files, what has piled up of the answers that are cheap to get again.
func (r *rules) shed() {
	const many = 1 << 13
	if len(r.settled) > many {
		clear(r.settled)
	}
	r.lookups.Shed(r.Resolver)
	r.alternatives.Shed(r.Resolver)
	r.fitting.Shed(r.Resolver)
	r.scopeTraits.Shed(r.Resolver)
	r.predicates.Shed(r.Resolver)
	r.typeMembers.Shed(r.Resolver)
}

// bySymbol has a value for each declaration, worked out apart from any other question.
// Questions stay in one file for long, so it is much quicker than a map.
type bySymbol[V any] struct {
	rows map[*core.File][]*V
	file *core.File
	row  []*V
}

func (t *bySymbol[V]) get(r *core.Resolver, s core.Symbol, work func() *V) *V {
	slot := t.at(s)
	if *slot == nil {
		*slot = core.Apart(r, work)
	}
	return *slot
}

func (t *bySymbol[V]) at(s core.Symbol) **V {
	if !s.Exists() {
		return new(*V)
	}
	if t.rows == nil {
		t.rows = map[*core.File][]*V{}
	}
	if s.File != t.file {
		t.file, t.row = s.File, t.rows[s.File]
	}
	if t.row == nil {
		t.row = make([]*V, len(s.File.Outline.Decls)+1)
		t.rows[s.File] = t.row
	}
	return &t.row[s.Index-tree.NoDecl]
}

func (r *rules) Resolve(name tree.Node) core.Answer {
	answer := r.resolve(name)
	switch {
	case r.mayBeMoved(name):
		answer.IsTemplate = r.isTemplate(name)
		r.Assume(core.UnknownMacro)
		if answer.Exists() || answer.Doubt != core.External {
			answer.Doubt = core.UnknownMacro
		}
	case answer.Exists() && r.placeOf(r.FileOf(name)).inactive:
		answer.Doubt = core.InactiveCode
	}
	if name.Is(tree.Synthetic) && !answer.Local.Exists() {
		answer.Macro = r.writerOf(name)
	}
	if answer.Exists() && answer.Doubt != core.NoDoubt && answer.Doubt != core.InactiveCode && name.Role() == role.Member {
		r.Assume(answer.Doubt)
	}
	return answer
}

// startsAtCrate reports whether a name is in a path that means the same wherever a macro puts it.
func (r *rules) startsAtCrate(name tree.Node) bool {
	if name.Role() != role.Member {
		return false
	}
	for _, n := range name.File().Nodes[name.Parent().Index():name.Index()] {
		if n.Kind != tree.Member {
			isCrate := n.Kind == tree.Keyword && name.File().Names[n.Value] == words.crate
			// In a macro that other crates call, only $crate is the one that defines it.
			return isCrate && (n.Flags&tree.Synthetic != 0 || !attribute(r.Enclosing(name).Node(), words.macroExport).Exists())
		}
	}
	return false
}

func (r *rules) resolve(name tree.Node) core.Answer {
	whole := name.Whole()
	holder := whole.Parent()
	switch {
	case name.Kind() == tree.Keyword:
		return r.resolveSelfCall(name)
	case isDotted(name):
		return r.inferred(name)
	case whole.Role() == role.Label:
		return r.resolveLabel(name, holderOf(holder))
	case holder.Kind() == tree.Error:
		return core.Unresolved(core.DamagedFile)
	}
	if item := importItemAround(whole); item.Exists() {
		return r.withOthers(r.resolveImported(name, item), name)
	}
	answer := r.withOthers(r.resolvePath(name), name)
	if label := holder.First(); label.Role() == role.Label && label.Is(rusttree.Shorthand) && label != name {
		// The name in Point { x } also sets the field.
		field := r.resolveLabel(label, holderOf(holder))
		answer.Invokes = field.Targets
		if !field.Exists() && field.Doubt != core.External {
			r.Assume(field.Doubt)
		}
	}
	if isPattern(whole) && whole.Role() == role.Callee {
		answer.Use = core.Read
	}
	return answer
}

func isDotted(name tree.Node) bool {
	return name.Role() == role.Member && name.Parent().Op() == token.Dot
}

// resolveSelfCall answers for the Self of Self(...).
func (r *rules) resolveSelfCall(keyword tree.Node) core.Answer {
	if self := r.lower().typ(keyword); self.Is(core.Named) {
		return core.Found(self.Symbol)
	}
	return core.Answer{}
}

// maxPathLength keeps the climb from a name to the end of its path linear.
const maxPathLength = 64

func importItemAround(whole tree.Node) tree.Node {
	for i := 0; i < maxPathLength && isPrefix(whole); i++ {
		whole = whole.Parent()
	}
	if item := whole.Parent(); item.Kind() == tree.ImportItem {
		return item
	}
	return tree.Node{}
}

// isPattern reports whether a callee takes a value apart rather than making one.
func isPattern(callee tree.Node) bool {
	return callee.Role() == role.Callee && isCapitalized(callee.LastName()) && isInPattern(callee.Parent())
}

func isInPattern(n tree.Node) bool {
	for patternKinds[n.Kind()] && n.Role() != role.Target && n.Role() != role.Callee {
		n = n.Parent()
	}
	return n.Role() == role.Target && n.Parent().Kind() != tree.Assign
}

var patternKinds = [256]bool{
	tree.Call: true, tree.New: true, tree.Labeled: true, tree.Tuple: true, tree.List: true, tree.Paren: true,
	tree.Pattern: true, tree.Unary: true,
}
