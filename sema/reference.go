package sema

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Resolution is how far a reference is proven.
type Resolution uint8

// The resolutions, best first.
const (
	Complete Resolution = iota
	SoundPartial
	Ambiguous
	Unresolved
)

func (r Resolution) String() string {
	return [...]string{"complete", "sound_partial", "ambiguous", "unresolved"}[r]
}

// Reference is one written name that uses something. It holds on to no detail tree.
type Reference struct {
	Name       string
	Span       tree.Span // in the offsets of Source's file, fragments included
	Source     Symbol    // the innermost named declaration around it, or else its file
	Use        Use
	Resolution Resolution
	Reason     Doubt

	Target     Symbol    // the Definition of the one entity or module that it reaches, unless that is a local
	IsLocal    bool      // it reaches a parameter, local or label
	Local      tree.Span // whose name is there
	LocalFile  *File     // in this file: the same one, except for a named argument
	Candidates []Symbol  // the Definitions, when it is Ambiguous
	Invokes    []Symbol  // the Definitions of what it calls without naming it
	Outside    Symbol    // what it reaches in a library or a model, if its Reason is External
}

// nodesPerReference sizes the room for a file's references, which append would copy many times over.
// What macros write makes none, so no more nodes count than the text can have.
const nodesPerReference, bytesPerNode = 2, 4

// References returns a file's references by position.
// If wanted is not nil, only the names that it accepts are resolved. The next call overwrites the result.
func (r *Resolver) References(file *File, wanted func(name tree.Node) bool) []Reference {
	defer r.core.Forget()
	detail := r.core.Detail(file)
	clear(r.references)
	r.references = r.references[:0]
	if wanted == nil {
		r.references = slices.Grow(r.references, min(len(detail.Nodes), int(detail.Size)/bytesPerNode)/nodesPerReference)
	}
	inactiveEnd := 0
	for n := range detail.Root().Subtree() {
		if n.Kind() == tree.Inactive {
			inactiveEnd = max(inactiveEnd, n.End())
		}
		if !IsUse(n) || wanted != nil && !wanted(n) {
			continue
		}
		if reference, ok := r.reference(r.ask(file).Resolve(n), n, n.Index() < inactiveEnd); ok {
			r.references = append(r.references, reference)
		}
	}
	return onePerToken(r.references)
}

// IsUse reports whether a node of a detail tree is written as a use of something.
func IsUse(n tree.Node) bool {
	switch n.Kind() {
	case tree.Ident:
		return n.Role() != role.Name && !n.Is(tree.Synthetic|tree.Declares)
	case tree.Keyword:
		return n.Role() == role.Callee && !n.Is(tree.Synthetic)
	}
	return false
}

func (r *Resolver) reference(answer core.Answer, name tree.Node, inactive bool) (Reference, bool) {
	if answer.Use == core.NoUse || answer.Local == name || name.Kind() == tree.Keyword && !answer.Exists() {
		return Reference{}, false
	}
	if inactive && answer.Exists() {
		answer.Doubt = InactiveCode
	}
	reference := r.settle(answer, name)
	reference.Source = r.sourceOf(name)
	return reference, true
}

// sourceOf returns the innermost named declaration around a node, or else its file.
func (r *Resolver) sourceOf(n tree.Node) Symbol {
	source := r.core.Enclosing(n)
	for !source.IsFile() && source.Name() == 0 {
		source = source.Parent()
	}
	return source
}

// settle is the one place where targets and doubt become a resolution.
func (r *Resolver) settle(answer core.Answer, name tree.Node) Reference {
	reference := Reference{Name: name.Text(), Span: name.Span(), Use: answer.Use, Reason: answer.Doubt}
	if reference.Use == core.UseFromSyntax {
		reference.Use = useOf(name, answer)
	}
	reference.Invokes, _ = r.definitions(nil, answer.Invokes)

	var room [1]Symbol
	targets, outside := r.definitions(room[:0], answer.Targets)
	switch {
	case answer.Local.Exists() && r.core.FileOf(answer.Local).Outside:
		reference.Resolution, reference.Reason = Unresolved, External
		return reference
	case answer.Local.Exists():
		reference.IsLocal = true
		reference.Local, reference.LocalFile = nameSpan(answer.Local), r.core.FileOf(answer.Local)
	case len(targets) == 1:
		reference.Target = targets[0]
		if outside {
			reference.Reason = cmp.Or(reference.Reason, core.ExternalOverload)
		} else if targets[0].Decl().Inactive || r.core.SeesOnlyInOtherBuilds(r.core.FileOf(name), targets[0].File) {
			reference.Reason = InactiveCode
		}
	case len(targets) > 1:
		reference.Resolution, reference.Reason = Ambiguous, cmp.Or(reference.Reason, core.Overloaded)
		reference.Candidates = slices.Clone(targets)
		slices.SortFunc(reference.Candidates, Symbol.Compare)
		return reference
	case outside:
		reference.Resolution, reference.Reason, reference.Outside = Unresolved, External, answer.First()
		return reference
	case answer.Doubt == External && r.mayBeLostByProject(name):
		reference.Resolution, reference.Reason = Unresolved, core.UnreadProject
		return reference
	default:
		reference.Resolution, reference.Reason = Unresolved, cmp.Or(reference.Reason, core.NotFound)
		return reference
	}
	if reference.Reason != NoDoubt {
		reference.Resolution = SoundPartial
	}
	return reference
}

// mayBeLostByProject reports whether a name may seem external only because its project was not read in full.
func (r *Resolver) mayBeLostByProject(name tree.Node) bool {
	file := r.core.FileOf(name)
	owner := file.Project()
	return owner != nil && owner.Unread != "" && r.core.Declares(file.Language(), name.Name())
}

// definitions adds the distinct entities of the workspace among symbols, and reports whether any lay outside it.
func (r *Resolver) definitions(distinct, symbols []Symbol) (_ []Symbol, outside bool) {
	// Reflection can reach thousands of members at once.
	const mostToScan = 16
	var seen map[Symbol]bool
	if len(symbols) > mostToScan {
		seen = make(map[Symbol]bool, len(symbols))
	}
	for _, symbol := range symbols {
		if symbol.IsOutside() {
			outside = true
			continue
		}
		definition := r.Definition(symbol)
		if seen[definition] || seen == nil && slices.Contains(distinct, definition) {
			continue
		}
		distinct = append(distinct, definition)
		if seen != nil {
			seen[definition] = true
		}
	}
	return distinct, outside
}

func nameSpan(binding tree.Node) tree.Span {
	if name := binding.Child(role.Name); name.Exists() {
		return name.Span()
	}
	return binding.Span()
}

// useOf reads a use from the shape of the tree around the name, and from the kind of its target.
func useOf(name tree.Node, answer core.Answer) Use {
	whole := name.Whole()
	target := answer.First().Kind()
	holder := whole.Parent()
	switch {
	case isImported(whole):
		return Import
	case whole.Role() == role.Base || holder.Kind() == tree.BaseType && whole.Role() != role.Argument:
		return Inherit
	case holder.Kind() == tree.New && whole.Role() == role.Type, target == tree.Constructor,
		whole.Role() == role.Callee && target.IsType():
		return Construct
	case whole.Role() == role.Callee:
		return Call
	case name.Is(tree.Written):
		return Write
	case target.IsType() || answer.Local.Kind() == tree.TypeParam || whole.Role() == role.Type:
		return TypeUse
	}
	return Read
}

func isImported(whole tree.Node) bool {
	// Paths are short; the bound keeps a long chain of members linear.
	for range 32 {
		whole = whole.Parent()
		if whole.Kind() != tree.Member {
			break
		}
	}
	return whole.Kind() == tree.Import || whole.Kind() == tree.ImportItem
}

// onePerToken orders references by position. A macro can put one written name in several places:
// it keeps one reference, which is proven only if the places agree.
func onePerToken(references []Reference) []Reference {
	kept := 1
	for kept < len(references) && references[kept-1].Span.Start < references[kept].Span.Start {
		kept++
	}
	if kept >= len(references) {
		return references
	}
	slices.SortStableFunc(references, func(a, b Reference) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	kept = 0
	for i := range references {
		if kept == 0 || references[kept-1].Span != references[i].Span {
			references[kept] = references[i]
			kept++
		} else {
			references[kept-1].merge(&references[i])
		}
	}
	return references[:kept]
}

func (reference *Reference) merge(other *Reference) {
	targetsDiffer := reference.Target.Exists() && other.Target.Exists() && other.Target != reference.Target
	switch {
	case other.Resolution < reference.Resolution:
		*reference = *other
	case other.Resolution == Complete && targetsDiffer:
		reference.Candidates = []Symbol{reference.Target, other.Target}
		reference.Resolution, reference.Reason, reference.Target = Ambiguous, core.Overloaded, Symbol{}
	}
}

// Detail returns a file's whole tree, whose nodes the Resolver accepts until it is released or asked for References.
func (r *Resolver) Detail(file *File) *tree.File { return r.core.Detail(file) }

// Resolve answers for one name in Detail, even where References has nothing: for a Synthetic name,
// and for the name that first binds a local, which reaches itself. It reports whether the name uses anything.
func (r *Resolver) Resolve(name tree.Node) (Reference, bool) {
	answer := r.ask(r.core.FileOf(name)).Resolve(name)
	if answer.Use == core.NoUse {
		return Reference{}, false
	}
	return r.settle(answer, name), true
}

// Candidates returns what could be written in place of a name in Detail, nearest first, each name once.
func (r *Resolver) Candidates(name tree.Node) []Candidate {
	language := name.File().Language
	seen := map[tree.Name]bool{}
	return core.Keep(r.core.Ask(language).Candidates(name), func(candidate Candidate) bool {
		key := language.NameOf(candidate.Name)
		fresh := !seen[key]
		seen[key] = true
		return fresh
	})
}

// SpellTypeOf writes the type of a name in Detail as its language does, with ? for the parts that are not known.
// It gives "" if nothing is known.
func (r *Resolver) SpellTypeOf(name tree.Node) string {
	if spelled := r.core.Ask(name.File().Language).SpellTypeOf(name); spelled != core.UnknownType {
		return spelled
	}
	return ""
}

// TypeOf returns the workspace's declaration of the type of a name in Detail, or none.
func (r *Resolver) TypeOf(name tree.Node) Symbol {
	declared := r.core.Ask(name.File().Language).TypeOf(name)
	if !declared.Exists() || declared.IsOutside() {
		return Symbol{}
	}
	return r.Definition(declared)
}
