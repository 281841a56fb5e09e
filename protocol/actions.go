package protocol

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func open(_ context.Context, c *call) (answer, error) {
	isWanted := func(language workspace.Language) bool { return slices.Contains(c.Languages, language) }
	projects := slices.DeleteFunc(slices.Clone(c.view.Projects()), func(project workspace.Project) bool {
		return len(c.Languages) > 0 && !slices.ContainsFunc(project.Languages, isWanted)
	})
	return sliced(Result{}, projects...), nil
}

func find(ctx context.Context, c *call) (answer, error) {
	if !c.namesScope() && len(c.Paths) == 0 {
		c.ProjectID, c.FileID, c.Languages = c.focused.ProjectID, c.focused.FileID, c.focused.Languages
	}
	symbols, err := c.view.Find(ctx, c.Query, c.filter())
	return listed(Result{}, symbols), err
}

func search(ctx context.Context, c *call) (answer, error) {
	if strings.TrimSpace(c.Query) == "" {
		return answer{}, fail(CodeMissingField, "query is missing: send some words, or a phrase in double quotes")
	}
	hits, err := c.view.Search(ctx, c.Query, c.filter())
	return listed(Result{}, hits), err
}

func routes(ctx context.Context, c *call) (answer, error) {
	found, err := c.view.Routes(ctx, c.Query, c.filter())
	if err != nil {
		return answer{}, err
	}
	var head Result
	head.Resolution, head.Reasons, head.Doubts, err = c.view.RouteDoubts(ctx, c.filter())
	return listed(head, found), err
}

func problems(ctx context.Context, c *call) (answer, error) {
	found, err := c.view.Problems(ctx, c.filter())
	return listed(Result{}, found), err
}

func check(ctx context.Context, c *call) (answer, error) {
	found, err := c.view.Check(ctx, workspace.CheckScope{Base: c.Base, All: c.All}, c.filter())
	return listed(Result{Errors: found.Errors, Base: found.Base, Doubts: found.Doubts}, found.Items), err
}

// trace applies the request's filters to the evidence, which may well lie in another language than the target.
func trace(ctx context.Context, c *call) (answer, error) {
	if c.Relation == "" {
		return answer{}, fail(CodeMissingField, "relation is missing: send %s", plain.Either(workspace.RelationKinds()))
	}
	target, err := c.target(ctx, workspace.Filter{})
	if target.ID == "" {
		return answer{}, err
	}
	traced, err := c.view.Trace(ctx, target.ID, c.Relation, c.filter())
	head := Result{
		Resolution: traced.Resolution, Reasons: traced.Reasons, Doubts: traced.Doubts,
		Leads: traced.Leads, Undecided: traced.Undecided, OpenWays: traced.OpenWays, Others: traced.Others,
	}
	return listed(head, traced.Items), err
}

func inspect(ctx context.Context, c *call) (answer, error) {
	c.Detail = cmp.Or(c.Detail, DetailSummary)
	if c.Detail == DetailImplementations {
		return implementations(ctx, c)
	}
	target, err := c.target(ctx, c.filter())
	if target.ID == "" {
		return answer{}, err
	}
	switch c.Detail {
	case DetailDeclaration:
		return c.source(c.view.Declaration(target.ID))
	case DetailBody:
		return c.source(c.view.Body(target.ID))
	case DetailMembers:
		members, err := c.view.Members(target.ID)
		return listed(Result{}, members), err
	case DetailContext:
		surroundings, err := c.view.Surroundings(target.ID)
		return sliced(Result{}, SymbolContext{target, surroundings}), err
	}
	return sliced(Result{}, target), nil
}

// implementations applies the request's filters to the items, as trace does.
func implementations(ctx context.Context, c *call) (answer, error) {
	target, err := c.target(ctx, workspace.Filter{})
	if target.ID == "" {
		return answer{}, err
	}
	found, err := c.view.Implementations(ctx, target.ID)
	if err != nil || !isFiltering(c.filter()) {
		return listed(Result{}, found), err
	}
	allowed, err := c.view.Symbols(c.filter())
	kept := slices.DeleteFunc(found.Collect(), func(s workspace.Symbol) bool { return !holds(allowed, s) })
	return sliced(Result{}, kept...), err
}

func isFiltering(filter workspace.Filter) bool { return !reflect.ValueOf(filter).IsZero() }

// holds searches a list that is sorted by path.
func holds(symbols workspace.List[workspace.Symbol], wanted workspace.Symbol) bool {
	i := sort.Search(symbols.Len(), func(i int) bool { return symbols.At(i).Path >= wanted.Path })
	for ; i < symbols.Len() && symbols.At(i).Path == wanted.Path; i++ {
		if symbols.At(i).ID == wanted.ID {
			return true
		}
	}
	return false
}

func (c *call) source(excerpt workspace.Excerpt, err error) (answer, error) {
	room := c.room(Result{})
	symbol := shrinkSymbol(excerpt.Symbol, size{room.chars / 2, room.bytes / 2})
	firstLine := excerpt.Range.Start.Line + 1
	return answer{text: excerpt.Text, chunk: func(p piece) any {
		return Chunk{Symbol: symbol, Text: p.text, StartLine: firstLine + p.line, Chunk: p.number, Chunks: p.count}
	}}, err
}

// target returns the request's target, or else the focused one. With neither, and on failure, the symbol has no ID.
// The filter chooses among the things that a written name could mean.
func (c *call) target(ctx context.Context, filter workspace.Filter) (workspace.Symbol, error) {
	if !c.namesTarget() {
		c.TargetID = c.focused.TargetID
	}
	if !c.namesTarget() {
		return workspace.Symbol{}, nil
	}
	target, err := c.lookUp(ctx, filter)
	if errors.Is(err, workspace.ErrAmbiguousTarget) && c.Tests == workspace.ExcludeTests {
		filter.Tests = c.Tests
		if chosen, failure := c.view.Lookup(ctx, c.Target, filter); !errors.Is(failure, workspace.ErrTargetNotFound) {
			target, err = chosen, failure
		}
	}
	if err != nil {
		return workspace.Symbol{}, err
	}
	if c.Relation == workspace.Callers || c.Relation == workspace.Callees {
		target = c.routineBeside(ctx, target)
	}
	c.Target, c.TargetID = "", target.ID
	return target, nil
}

// routineBeside serves a target that is a line which declares more than one thing. It returns the routine among them.
func (c *call) routineBeside(ctx context.Context, first workspace.Symbol) workspace.Symbol {
	if !strings.HasSuffix(c.Target, ":"+strconv.Itoa(first.NameRange.Start.Line+1)) {
		return first
	}
	routines := workspace.Filter{Kinds: []workspace.Kind{workspace.KindFunction, workspace.KindMethod}}
	if routine, err := c.view.Lookup(ctx, c.Target, routines); err == nil {
		return routine
	}
	return first
}

func (c *call) lookUp(ctx context.Context, filter workspace.Filter) (workspace.Symbol, error) {
	if c.TargetID != "" {
		if prefix, _, _ := strings.Cut(c.TargetID, ":"); !slices.Contains([]string{"symbol", "entity", "outside"}, prefix) {
			return workspace.Symbol{}, fail(CodeTargetNotFound,
				"%s is no target_id: copy one from a result, or send a name as target", plain.Quote(c.TargetID))
		}
		return c.view.Symbol(c.TargetID)
	}
	symbol, err := c.view.Lookup(ctx, c.Target, filter)
	if errors.Is(err, workspace.ErrTargetNotFound) && isFiltering(filter) {
		_, unfiltered := c.view.Lookup(ctx, c.Target, workspace.Filter{})
		if !errors.Is(unfiltered, workspace.ErrTargetNotFound) {
			err = fail(CodeTargetNotFound, "%s exists, but the filters leave it out: send none", plain.Quote(c.Target))
		}
	}
	if errors.Is(err, workspace.ErrTargetNotFound) && (c.Action == ActionInspect || c.Action == ActionTrace) {
		if found, failure := c.view.LookupOutside(ctx, c.Target); !errors.Is(failure, workspace.ErrTargetNotFound) {
			return found, failure
		}
	}
	return symbol, err
}
