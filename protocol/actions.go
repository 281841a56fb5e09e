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

	"github.com/codinglanguage-mapper/mapper/protocol/spelling"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func open(_ context.Context, c *call) (AgentResponse, error) {
	projects := c.view.Projects()
	if len(c.Languages) > 0 {
		projects = slices.DeleteFunc(slices.Clone(projects), func(project workspace.Project) bool {
			return !slices.ContainsFunc(project.Languages, func(l workspace.Language) bool { return slices.Contains(c.Languages, l) })
		})
	}
	return paged(c, Result{}, listOf(projects...))
}

func find(ctx context.Context, c *call) (AgentResponse, error) {
	if !c.namesScope() && len(c.Paths) == 0 {
		focused := c.session.focused
		c.ProjectID, c.FileID, c.Languages = focused.ProjectID, focused.FileID, focused.Languages
	}
	symbols, err := c.view.Find(ctx, c.Query, c.filter())
	if err != nil {
		return AgentResponse{}, err
	}
	return paged(c, Result{}, symbols)
}

func problems(ctx context.Context, c *call) (AgentResponse, error) {
	found, err := c.view.Problems(ctx, c.filter())
	if err != nil {
		return AgentResponse{}, err
	}
	return paged(c, Result{}, found)
}

// trace applies the request's filters to the evidence, which may well lie in another language than the target.
func trace(ctx context.Context, c *call) (AgentResponse, error) {
	if c.Relation == "" {
		return AgentResponse{}, fail(CodeMissingField, "relation is missing: send %s", spelling.Either(workspace.RelationKinds()))
	}
	return c.withTarget(ctx, workspace.Filter{}, func(target workspace.Symbol) (AgentResponse, error) {
		traced, err := c.view.Trace(ctx, target.ID, c.Relation, c.filter())
		if err != nil {
			return AgentResponse{}, err
		}
		head := Result{
			Resolution: traced.Resolution, Reasons: traced.Reasons, Doubts: traced.Doubts,
			Leads: traced.Leads, Undecided: traced.Undecided, OpenWays: traced.OpenWays, Others: traced.Others,
		}
		return paged(c, head, traced.Items)
	})
}

func inspect(ctx context.Context, c *call) (AgentResponse, error) {
	c.Detail = cmp.Or(c.Detail, DetailSummary)
	if c.Detail == DetailImplementations {
		return implementations(ctx, c)
	}
	return c.withTarget(ctx, c.filter(), func(target workspace.Symbol) (AgentResponse, error) {
		switch c.Detail {
		case DetailDeclaration:
			return c.source(c.view.Declaration(target.ID))
		case DetailBody:
			return c.source(c.view.Body(target.ID))
		case DetailMembers:
			members, err := c.view.Members(target.ID)
			if err != nil {
				return AgentResponse{}, err
			}
			return paged(c, Result{}, members)
		case DetailContext:
			surroundings, err := c.view.Surroundings(target.ID)
			if err != nil {
				return AgentResponse{}, err
			}
			return paged(c, Result{}, listOf(SymbolContext{target, surroundings}))
		default:
			return paged(c, Result{}, listOf(target))
		}
	})
}

// implementations applies the request's filters to the items, as trace does.
func implementations(ctx context.Context, c *call) (AgentResponse, error) {
	return c.withTarget(ctx, workspace.Filter{}, func(target workspace.Symbol) (AgentResponse, error) {
		found, err := c.view.Implementations(ctx, target.ID)
		if err != nil {
			return AgentResponse{}, err
		}
		if !isFiltering(c.filter()) {
			return paged(c, Result{}, found)
		}
		allowed, err := c.view.Symbols(c.filter())
		if err != nil {
			return AgentResponse{}, err
		}
		return paged(c, Result{}, listOf(slices.DeleteFunc(found.Collect(), func(s workspace.Symbol) bool { return !holds(allowed, s) })...))
	})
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

func (c *call) source(excerpt workspace.Excerpt, err error) (AgentResponse, error) {
	if err != nil {
		return AgentResponse{}, err
	}
	room := c.room(Result{})
	symbol := shrinkSymbol(excerpt.Symbol, size{room.chars / 2, room.bytes / 2})
	return pagedText(c, Result{}, excerpt.Text, func(p piece) Chunk {
		return Chunk{Symbol: symbol, Text: p.text, StartLine: excerpt.Range.Start.Line + 1 + p.line, Chunk: p.number, Chunks: p.count}
	})
}

// withTarget answers about the request's target, or else the focused one. With neither, the answer is empty.
// The filter chooses among the things that a written name could mean.
func (c *call) withTarget(
	ctx context.Context, filter workspace.Filter, answer func(workspace.Symbol) (AgentResponse, error),
) (AgentResponse, error) {
	if !c.namesTarget() {
		c.TargetID = c.session.focused.TargetID
	}
	if !c.namesTarget() {
		return paged(c, Result{}, listOf[workspace.Symbol]())
	}
	target, err := c.lookUp(ctx, filter)
	if err != nil {
		return AgentResponse{}, err
	}
	if c.Relation == workspace.Callers || c.Relation == workspace.Callees {
		target = c.routineBeside(ctx, target)
	}
	c.Target, c.TargetID = "", target.ID
	return answer(target)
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
		if prefix, _, _ := strings.Cut(c.TargetID, ":"); prefix != "symbol" && prefix != "entity" {
			return workspace.Symbol{}, fail(CodeTargetNotFound,
				"%s is no target_id: copy one from a result, or send a name as target", spelling.Quote(c.TargetID))
		}
		return c.view.Symbol(c.TargetID)
	}
	symbol, err := c.view.Lookup(ctx, c.Target, filter)
	if errors.Is(err, workspace.ErrTargetNotFound) && isFiltering(filter) {
		if _, unfiltered := c.view.Lookup(ctx, c.Target, workspace.Filter{}); !errors.Is(unfiltered, workspace.ErrTargetNotFound) {
			err = fail(CodeTargetNotFound, "%s exists, but the filters leave it out: send none", spelling.Quote(c.Target))
		}
	}
	return symbol, err
}
