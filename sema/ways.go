package sema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// Pattern is what is known of a use whose target is not.
type Pattern = core.Pattern

// Entry is how surely a program starts somewhere.
type Entry = core.Entry

// The entries that callers tell apart.
const (
	Helper = core.Helper
	Main   = core.Main
)

// The phases of a Way.
const (
	WhenCalled = core.WhenCalled
	OnImport   = core.OnImport
	AsScript   = core.AsScript
	Never      = core.Never
)

// How a form or page can name a declaration.
const (
	MaybeBound  = core.MaybeBound
	BoundByName = core.BoundByName
	NeverBound  = core.NeverBound
)

// Way is one way in which a place in a file can get to one entity, or to whatever fits a Pattern.
type Way struct {
	Reference          // what is written there, and how sure the way is
	To        Symbol   // a Definition
	Pattern   *Pattern // if there is no To
	Via       via.Kind
	Phase     core.Phase
	Note      string
	Holder    Symbol // the innermost declaration around it, which may have no name
	Receiver  Symbol // the type through which it names a member, if that is sure
	Keeper    Symbol // what keeps it, where a module uses it on import
	Macro     Symbol // whose body has the name, if it is not written there
	Direct    bool   // it gets to To, and to no override of that
	InDocTest bool   // it is written as code there
	inert     bool
	Unnamed   bool // the name is that of something else, as a class's is for its constructor

	NeedsName, IgnoresName bool // whatever Via suggests, it breaks, or does not, if To is renamed
}

// Ways visits the ways that a file makes. Unless wanted is nil, it may leave out those that have none of its keys.
// What visit is given is good only until it returns. It returns the Meanings of the names that it has resolved.
func (r *Resolver) Ways(file *File, wanted func(key tree.Name) bool, visit func(*Way)) []Meaning {
	defer r.core.Forget()
	r.core.Forget() // What was worked out for plain references lacks the other builds.
	r.core.SeeksWays = true
	defer func() { r.core.SeeksWays = false }()
	if wanted == nil {
		wanted = func(tree.Name) bool { return true }
	}
	root := r.core.Detail(file).Root()
	expands := TraitsOf(file.Language()).ExpandsMacros && file.Outline.Form == nil
	inactiveEnd, headings := 0, headingsOf(file)
	for n := range root.Subtree() {
		if n.Kind() == tree.Inactive {
			inactiveEnd = max(inactiveEnd, n.End())
		}
		if (IsUse(n) || expands && isExpansion(n)) && wanted(n.Name()) {
			answer := r.ask(file).Resolve(n)
			headings.add(n, answer, r.core.Assumed())
			r.waysOfName(file, n, answer, n.Index() < inactiveEnd, visit)
		}
	}
	var unnamed []core.Way
	r.ask(file).Ways(root, wanted, func(way core.Way) { unnamed = append(unnamed, way) })
	for _, way := range unnamed {
		r.visitUnnamed(file, way, visit)
	}
	return headings.meanings
}

// isExpansion reports whether a macro's body put a name here.
func isExpansion(n tree.Node) bool {
	if n.Kind() != tree.Ident || !n.Is(tree.Synthetic) || n.Is(tree.Declares) || n.Role() == role.Name {
		return false
	}
	// The label that "Point { x }" implies is written after all.
	return n.Role() != role.Label || n.Next().Span() != n.Span() || n.Next().Is(tree.Synthetic)
}

func (r *Resolver) waysOfName(file *File, name tree.Node, answer core.Answer, inactive bool, visit func(*Way)) {
	assumed := r.core.Assumed()
	reference, uses := r.reference(answer, name, inactive)
	if !uses || answer.IsTemplate {
		return
	}
	if len(answer.Dispatched) > 0 && reference.Resolution != Complete {
		reference.Reason = Dispatch
	}
	open := whyOpen(&reference, assumed)
	if reference.IsLocal && len(reference.Invokes) == 0 && open == NoDoubt {
		return
	}
	r.way = Way{Reference: reference, Holder: r.core.Enclosing(name), Direct: answer.Direct, inert: answer.Inert}
	way := &r.way
	way.Phase = r.ask(file).Phase(name)
	if answer.Receiver.Exists() && !answer.Receiver.IsOutside() {
		way.Receiver = r.Definition(answer.Receiver)
	}
	if way.Phase == OnImport && reference.Target.Exists() {
		way.Keeper = r.keeperOf(file, name, reference.Target)
	}
	if answer.HandedOn {
		way.Via = via.Value
	}
	if name.Is(tree.Synthetic) {
		way.Via, way.Note = via.Implicit, "a macro's body uses it"
		way.Macro, way.IgnoresName = answer.Macro, r.ask(file).Scoping().TextualMacros // A rename edits such a body.
	}
	if isBinding(name.File(), name.Span()) {
		way.Via, way.Note, way.IgnoresName = via.Markup, bindingAt(name).Note, true
	}
	if reference.Target.Exists() && reference.Reason != Dispatch {
		way.reach(reference.Target, visit)
	}
	if len(answer.Dispatched) > 0 {
		r.reachDispatched(*way, answer.Dispatched, visit)
	} else {
		for _, candidate := range reference.Candidates {
			way.reach(candidate, visit)
		}
	}
	if len(answer.Others) > 0 {
		other := *way
		other.Resolution, other.Reason = SoundPartial, InactiveCode
		others, _ := r.definitions(nil, answer.Others)
		for _, other.Target = range others {
			other.reach(other.Target, visit)
		}
	}
	if open != NoDoubt {
		lead := *way
		lead.Target, lead.Candidates = Symbol{}, nil
		lead.Resolution, lead.Reason = Unresolved, open
		lead.IgnoresName = false
		// The calls under another name cannot be told from here, so the import stands for them.
		lead.Unnamed = reference.Use == Import && name.Whole().Parent().Child(role.Alias).Exists()
		lead.To, lead.Pattern = Symbol{}, new(r.ask(file).PatternOf(name))
		lead.Pattern.Reason = open
		if assumed == NoDoubt {
			lead.Pattern.Among, _ = r.definitions(nil, answer.Among)
		}
		visit(&lead)
	}
	way.invoke(visit)
}

// keeperOf returns the variable of "registry.add(routine)" for both of its names, or else none.
// To take an attribute of a routine leaves that with itself.
func (r *Resolver) keeperOf(file *File, name tree.Node, target Symbol) Symbol {
	argument := name.Whole()
	isRoutine, isCalledOn := target.Kind().IsRoutine(), argument.Parent().Role() == role.Callee
	switch {
	case argument.Role() == role.Receiver && (isRoutine && !isCalledOn || target.Kind() == tree.Variable && isCalledOn):
		return target
	case !isRoutine:
		return Symbol{}
	}
	if argument.Parent().Kind() == tree.Labeled {
		argument = argument.Parent()
	}
	receiver := argument.Parent().Child(role.Callee).Child(role.Receiver)
	if argument.Role() != role.Argument || receiver.Kind() != tree.Ident {
		return Symbol{}
	}
	if keeper := r.ask(file).Resolve(receiver).First(); keeper.Kind() == tree.Variable && !keeper.IsOutside() {
		return keeper
	}
	return Symbol{}
}

// reachDispatched visits the ways to what a name may reach besides its proven target.
func (r *Resolver) reachDispatched(way Way, symbols []Symbol, visit func(*Way)) {
	targets, _ := r.definitions(nil, symbols)
	if way.Resolution == Complete {
		targets = core.Keep(targets, func(target Symbol) bool { return target != way.Target })
	}
	way.Via = max(way.Via, via.Dispatch)
	way.Resolution, way.Reason, way.Candidates = SoundPartial, Dispatch, nil
	for _, way.Target = range targets {
		way.reach(way.Target, visit)
	}
}

// whyOpen returns the reason why a use may mean other entities of its name than its targets, if there is one.
func whyOpen(reference *Reference, assumed Doubt) Doubt {
	switch reference.Reason {
	case NoDoubt, External, InactiveCode, Dispatch:
		return assumed
	case Dynamic, Dependent, DamagedFile, core.UnknownMacro:
		return reference.Reason
	}
	if reference.Resolution == Unresolved {
		return reference.Reason
	}
	return assumed
}

// reach visits the way to one entity that the name means.
func (w *Way) reach(to Symbol, visit func(*Way)) {
	way := w.Via
	if to.Kind().IsRoutine() && w.Use == Read && !w.inert && !slices.Contains(w.Invokes, to) {
		w.Via = max(way, via.Value)
	}
	w.To = to
	visit(w)
	w.Via = way
}

// invoke visits the ways to what the use calls without naming it.
func (w *Way) invoke(visit func(*Way)) {
	w.Unnamed = true
	if w.Resolution == Unresolved {
		w.Resolution = SoundPartial
	}
	if len(w.Invokes) > 1 && w.Invokes[0].Name() == w.Invokes[1].Name() {
		w.Resolution, w.Reason = Ambiguous, cmp.Or(w.Reason, Overloaded)
	}
	for _, w.To = range w.Invokes {
		visit(w)
	}
}

func (r *Resolver) visitUnnamed(file *File, found core.Way, visit func(*Way)) {
	way := Way{Via: found.Via, Note: found.Note, Holder: r.core.Enclosing(found.At), Unnamed: true}
	way.Reference = Reference{Source: r.sourceOf(found.At), Use: Call, Reason: found.Doubt}
	way.Span = cmp.Or(found.Span, found.At.Span())
	way.NeedsName, way.IgnoresName = found.NeedsName, found.IgnoresName
	way.Phase = r.ask(file).Phase(found.At)
	if found.Via.IsOpen() {
		way.Use = Read
	}
	if found.Use != core.UseFromSyntax {
		way.Use, way.Unnamed = found.Use, false
	}
	if len(found.Targets) == 0 {
		way.Pattern = &found.Pattern
		way.Pattern.From = way.Holder
		way.Pattern.Among, _ = r.definitions(nil, found.Pattern.Among)
		way.Resolution, way.Reason = Unresolved, cmp.Or(found.Doubt, Dynamic)
		visit(&way)
		return
	}
	if found.At.Ancestor(tree.Inactive).Exists() {
		way.Reason = cmp.Or(way.Reason, InactiveCode)
	}
	if way.Reason != NoDoubt {
		way.Resolution = SoundPartial
	}
	targets, _ := r.definitions(nil, found.Targets)
	for _, way.To = range targets {
		way.Target = way.To
		way.Name = way.To.Text()
		visit(&way)
	}
}

// Admits reports whether a use that is known only by a pattern could mean an entity.
func (r *Resolver) Admits(s Symbol, use *Pattern) bool {
	if len(use.Among) > 0 {
		return slices.Contains(use.Among, s)
	}
	if use.Name == 0 && (!strings.HasPrefix(s.Text(), use.Prefix) || !strings.HasSuffix(s.Text(), use.Suffix)) {
		return false
	}
	isMember := r.Owner(s).Kind().IsType()
	// What a routine declares is out of others' sight, unless a value of its type gets out.
	if s.Decl().InBody && !isMember && (use.IsMember || use.From.File != s.File) {
		return false
	}
	if form := use.From.File; form != nil && form.Outline.Form != nil && (use.Unparsed || use.Reason == NamedInMarkup) {
		return r.formAdmits(form, s)
	}
	return r.ask(s.File).Admits(s, use)
}

// Entry tells whether a program starts at a routine or file.
func (r *Resolver) Entry(s Symbol) Entry { return r.ask(s.File).Entry(s) }

// Markup tells how a form or page can name an entity.
func (r *Resolver) Markup(s Symbol) core.Markup { return r.ask(s.File).Markup(s) }
