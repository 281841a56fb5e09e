package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/change"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/runner"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Change names a change to the code. The zero Change is how the files differ from git's HEAD.
type Change struct {
	IDs  []string // symbols that are taken to have changed
	Base string   // a git revision with which the files are compared
	Diff string   // in place of Base, a unified diff; the files may hold it already, or not yet
}

// EffectKind is how a change bears on something.
type EffectKind string

// The kinds of effect, in the order in which an Impact lists them. The four after the first come mixed, by path.
const (
	EffectDangling  EffectKind = "dangling" // a use whose target has gone
	EffectChanged   EffectKind = "changed"
	EffectAdded     EffectKind = "added"
	EffectDeleted   EffectKind = "deleted" // it is cited where it stood
	EffectMoved     EffectKind = "moved"   // it came from another file
	EffectUnmapped  EffectKind = "unmapped"
	EffectRebound   EffectKind = "rebound" // a use that now has another target
	EffectDependent EffectKind = "dependent"
	EffectCommand   EffectKind = "command"
	EffectTest      EffectKind = "test"
	EffectMention   EffectKind = "mention" // where no test is reached, a test file that has a changed name
)

// Effect is one thing on which a change bears. For a use, the Mention is of the symbol around it, cited at the use.
// For an unmapped file, which is one that changed and is no source, it has the path; for a command, the framework's
// name.
type Effect struct {
	Effect EffectKind `json:"effect"`
	Mention
	Resolution Resolution `json:"resolution,omitempty"` // that of the weakest link to the change
	Reason     string     `json:"reason,omitempty"`
	Distance   int        `json:"distance,omitempty"` // the length of the Chain
	Chain      []Step     `json:"chain,omitempty"`    // from here to the change
	Text       string     `json:"text,omitempty"`     // the line of a use
	Command    string     `json:"command,omitempty"`  // for a POSIX shell that stands in the root
	Tests      int        `json:"tests,omitempty"`    // how many of the listed tests the Command runs
}

// Impact is what a change bears on.
type Impact struct {
	Items List[Effect]
	// Resolution is Complete when no dependent can be missing and none hangs on a lead, and otherwise SoundPartial.
	// It speaks of the whole workspace, whatever a filter keeps.
	Resolution Resolution
	Reasons    []string
	Doubts     []Doubt
	Counts     map[EffectKind]int // of the Items
}

// Impact lists the uses that a change leaves dangling, what it changes, and all that depends on either:
// the proven dependents nearest first, then the less and less sure ones. It follows overrides, interfaces and FFI.
// With OnlyTests it lists instead the commands that run the tests among the dependents, and then those tests:
// by file, and the nearest and surest first. Of many commands, only the first comes before the tests.
//
// If the change cannot be read, the error is ErrUnreadableChange.
func (v *View) Impact(ctx context.Context, c Change, filter Filter) (Impact, error) {
	s, err := v.compile(filter)
	if err != nil {
		return Impact{}, err
	}
	a := &assessment{selection: s, counts: map[EffectKind]int{}}
	defer func() {
		if a.graph != nil {
			a.graph.Close()
		}
	}()
	if err := a.start(ctx, v, c); err != nil {
		return Impact{}, err
	}
	if len(a.roots) > 0 {
		a.follow()
	}
	if a.graph != nil && a.Tests == OnlyTests && a.counts[EffectTest] == 0 {
		err = a.listMentions(ctx)
	}
	if a.graph != nil {
		err = cmp.Or(err, a.graph.Err())
	}
	if err != nil {
		return Impact{}, err
	}
	impact := Impact{Counts: a.counts, Items: listOf(a.effects, func(effect func() Effect) Effect { return effect() })}
	impact.Resolution, impact.Reasons, impact.Doubts = a.doubts.result()
	return impact, nil
}

// assessment gathers an Impact.
type assessment struct {
	*selection
	graph   *graph.Graph // of the workspace after the change
	roots   []graph.Root
	changed []index.Decl
	edited  []*index.File
	effects []func() Effect
	counts  map[EffectKind]int
	doubts  verdict
}

func (a *assessment) list(kind EffectKind, record func() Effect) {
	isAboutTests := kind == EffectTest || kind == EffectCommand || kind == EffectMention
	if isAboutTests != (a.Tests == OnlyTests) {
		return
	}
	at := len(a.effects)
	if kind == EffectDangling {
		at = a.counts[kind] // What is broken must not fall to a later page.
	}
	a.counts[kind]++
	a.effects = slices.Insert(a.effects, at, func() Effect {
		effect := record()
		effect.Effect = kind
		return effect
	})
}

func (a *assessment) start(ctx context.Context, v *View, c Change) error {
	edits, err := v.editsOf(ctx, c)
	if err != nil {
		return err
	}
	made := &change.Change{After: v.state}
	if len(edits.Sources) > 0 {
		made, err = change.Compare(ctx, v.state, edits.Sources)
		if err != nil {
			return err
		}
	}
	after := v
	if made.After != v.state {
		after = newView(made.After, v.graphs.Keeper)
	}
	for _, id := range c.IDs {
		d, found := made.After.DeclByID(id)
		if !found {
			return &TargetError{Target: id, Err: ErrTargetNotFound}
		}
		if !slices.Contains(made.Symbols, change.Symbol{Decl: d}) {
			made.Symbols = append(made.Symbols, change.Symbol{Decl: d, Kind: change.Named})
		}
	}
	if len(made.Symbols)+len(made.Uses) > 0 {
		a.graph, err = after.graphs.Open(ctx)
		if err != nil {
			return err
		}
	}
	if err := a.addSymbols(made); err != nil {
		return err
	}
	for _, other := range edits.Others {
		a.doubts.add(graph.Doubt{Reason: sema.UnmappedFile, At: v.state.Place(index.Gap{Path: other, Line: 1})})
		a.list(EffectUnmapped, func() Effect { return Effect{Mention: Mention{Name: other}} })
	}
	a.addUses(made.Uses, true, EffectDangling)
	a.addUses(made.Uses, false, EffectRebound)
	return nil
}

func (v *View) editsOf(ctx context.Context, c Change) (change.Edits, error) {
	switch {
	case c.Diff != "" && c.Base != "":
		return change.Edits{}, fmt.Errorf("%w: give a base or a diff, not both", ErrUnreadableChange)
	case c.Diff != "":
		return change.FromDiff(v.state, c.Diff)
	case c.Base != "" || len(c.IDs) == 0:
		edits, err := change.Since(ctx, v.state, cmp.Or(c.Base, "HEAD"))
		if errors.Is(err, change.ErrNoHistory) {
			err = fmt.Errorf("%w: name the symbols that changed, or give a diff", err)
		}
		return edits, err
	}
	return change.Edits{}, nil
}

var effectKinds = [...]EffectKind{
	change.Changed: EffectChanged, change.Added: EffectAdded, change.Deleted: EffectDeleted,
	change.Moved: EffectMoved, change.Named: EffectChanged,
}

func (a *assessment) addSymbols(made *change.Change) error {
	for _, s := range made.Symbols {
		a.changed = append(a.changed, s.Decl)
		a.list(effectKinds[s.Kind], func() Effect { return Effect{Mention: mentionOf(s.Decl)} })
		switch s.Kind {
		case change.Deleted:
			doubts, err := a.graph.DoubtsAboutDeleted(made.Before, s.Decl)
			if err != nil {
				return err
			}
			a.doubts.add(doubts...)
		case change.Named:
			for _, n := range a.graph.Parts(s.Decl) {
				a.roots = append(a.roots, graph.Root{Node: n})
			}
		default:
			a.roots = append(a.roots, graph.Root{Node: a.graph.NodeOf(s.Decl)})
			a.edited = append(a.edited, s.File)
		}
		if s.Index == tree.NoDecl {
			a.doubts.add(graph.Doubt{Reason: sema.FileLevelCode, At: index.Place{File: s.File}})
		}
	}
	for _, d := range made.Indirect {
		root := graph.Root{Node: a.graph.NodeOf(d), Resolution: sema.SoundPartial, Reason: sema.InvokedImplicitly}
		a.roots = append(a.roots, root)
		a.doubts.add(graph.Doubt{Reason: sema.InvokedImplicitly, At: d.NamePlace()})
	}
	return nil
}

func (a *assessment) addUses(uses []change.Use, dangling bool, kind EffectKind) {
	for _, use := range uses {
		if use.Dangling != dangling {
			continue
		}
		source := a.graph.NodeOf(index.Decl{File: use.Host, Index: use.Source.Index})
		a.roots = append(a.roots, graph.Root{Node: source, Resolution: use.Resolution, Reason: use.Reason})
		if use.Resolution != sema.Complete {
			a.doubts.add(graph.Doubt{Reason: use.Reason, At: use.At})
		}
		if !a.keepsFile(use.At.File) || !a.keepsUse(&use.Use) {
			continue
		}
		a.list(kind, func() Effect {
			effect := Effect{Mention: mentionOf(a.graph.Decl(source)), Text: lineAround(use.At)}
			effect.Citation = use.At.Citation()
			effect.Resolution, effect.Reason = Resolution(use.Resolution.String()), use.Reason.String()
			return effect
		})
	}
}

// follow lists the dependents of the roots, or the tests among them.
func (a *assessment) follow() {
	dependents, doubts := a.graph.Dependents(a.roots)
	a.doubts.add(doubts...)
	tests := map[graph.Node]graph.Test{}
	for _, test := range a.graph.Tests {
		tests[test.Node] = test
	}
	var chosen []graph.Reached
	for _, reached := range dependents {
		if test, isTest := tests[reached.Node]; isTest && a.keepsFile(test.File()) {
			chosen = append(chosen, reached)
		}
		if reached.Distance > 0 && a.keepsDecl(a.graph.Decl(reached.Node)) {
			a.list(EffectDependent, func() Effect { return a.effectOf(reached) })
		}
	}
	if a.Tests != OnlyTests {
		return
	}
	for _, reached := range a.graph.NamesakeTests(chosen, a.edited) {
		if a.keepsFile(tests[reached.Node].File()) {
			chosen = append(chosen, reached)
		}
	}
	a.graph.OrderTests(chosen, func(n graph.Node) *index.File { return tests[n].File() }, a.roots)
	toRun := listOf(chosen, func(r graph.Reached) graph.Test { return tests[r.Node] }).Collect()
	commands := runner.Commands(a.graph, toRun)
	leading := leadingCommands(commands)
	a.listCommands(commands[:leading])
	for _, reached := range chosen {
		a.list(EffectTest, func() Effect { return a.effectOf(reached) })
	}
	a.listCommands(commands[leading:])
}

// leadingCommands counts those that come before the tests: all, if they leave the first page room for some.
func leadingCommands(commands []runner.Command) int {
	const room = 2000
	size := 0
	for _, command := range commands {
		size += len(command.Line)
	}
	if size > room {
		return 1
	}
	return len(commands)
}

func (a *assessment) listCommands(commands []runner.Command) {
	for _, command := range commands {
		a.list(EffectCommand, func() Effect {
			framework := Mention{Name: command.Framework, Language: languageOf(command.Language)}
			return Effect{Mention: framework, Command: command.Line, Tests: command.Tests}
		})
	}
}

// listMentions lists each file of tests at the first word in it that names what has changed, or its type.
func (a *assessment) listMentions(ctx context.Context) error {
	names := map[string]bool{}
	for _, d := range a.changed {
		if d.Index == tree.NoDecl {
			names[strings.TrimSuffix(path.Base(d.File.Path), path.Ext(d.File.Path))] = true
			continue
		}
		names[d.Name()] = d.Symbol().Kind() != tree.Constructor || names[d.Name()]
		if owner := d.Identity().Owner; owner.Exists() && owner.Symbol().Kind().IsType() {
			names[owner.Name()] = true
		}
	}
	isLeftOut := func(f *index.File) bool { return !f.Test || f.Outline == nil || !a.keepsFile(f) }
	files := slices.DeleteFunc(slices.Clone(a.graph.State.Files), isLeftOut)
	search := func(f *index.File) index.Place { return firstMention(f, names) }
	places, err := parallel.Map(ctx, a.state.Layout.Threads(), files, search)
	for i, place := range places {
		if f := files[i]; place.File != nil && a.graph.HasTests(f) {
			mention := Mention{Name: place.Text(), Language: languageOf(f.Language), Citation: place.Citation(), Test: true}
			a.list(EffectMention, func() Effect { return Effect{Mention: mention, Text: lineAround(place)} })
		}
	}
	return err
}

func firstMention(f *index.File, names map[string]bool) index.Place {
	isInText := func(name string) bool { return strings.Contains(f.Text(), name) }
	if slices.ContainsFunc(slices.Collect(maps.Keys(names)), isInText) {
		for offset, word := range tree.Words(f.Text()) {
			if names[word] {
				return f.Locate(tree.Span{Start: uint32(offset), End: uint32(offset + len(word))})
			}
		}
	}
	return index.Place{}
}

func (a *assessment) effectOf(reached graph.Reached) Effect {
	chain, reason := reached.Chain()
	return Effect{
		Mention: nodeMention(a.graph, reached.Node), Resolution: Resolution(reached.Resolution.String()),
		Reason: reason.String(), Distance: reached.Distance, Chain: stepsOf(a.graph, chain),
	}
}
