// Package render answers in one call, as compact text that costs a model few tokens. It asks a Protocol 3 session
// for everything, so the text says what the worker says. It is engine, not library.
package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// Reader is who reads an answer, which decides how it spells the way to get more.
type Reader int

// The readers.
const (
	CommandLine Reader = iota // --max-chars 9000
	ToolCaller                // max_chars=9000
)

// DefaultMaxChars is the budget of a text for which the request sets none.
const DefaultMaxChars = 6000

// Desk answers questions about one View. It never has a focus.
type Desk struct {
	*protocol.Session
	root   string
	view   *workspace.View
	reader Reader
	here   layout.Here
}

// SetFolder names the folder in which the reader stands, as the Session's does.
func (d *Desk) SetFolder(folder string) {
	d.Session.SetFolder(folder)
	d.here = layout.Standing(d.root, folder)
}

// RootNote is the line by which a text answer says that the root was found above the reader's folder, or "".
func RootNote(here layout.Here) string {
	if here.WayUp() == "" {
		return ""
	}
	return "root: " + here.WayUp() + " (paths and commands start there)\n"
}

// Consult puts a question to a Desk for the latest View of ws. If a file changes under it, it asks once more.
func Consult(ctx context.Context, ws *workspace.Workspace, reader Reader, ask func(*Desk) error) error {
	view := ws.Latest()
	err := ask(&Desk{Session: protocol.NewSessionAt(ws, view), root: ws.Root(), view: view, reader: reader})
	if !errors.Is(err, workspace.ErrOutdated) {
		return err
	}
	if view, err = ws.View(ctx); err != nil {
		return err
	}
	return ask(&Desk{Session: protocol.NewSessionAt(ws, view), root: ws.Root(), view: view, reader: reader})
}

// Option spells an option, named as in JSON, for the Desk's reader.
func (d *Desk) Option(name string, value any) string {
	if d.reader == ToolCaller {
		return fmt.Sprintf("%s=%v", name, value)
	}
	return fmt.Sprintf("--%s %v", strings.ReplaceAll(name, "_", "-"), value)
}

// budget is the most characters that a text may take.
type budget int

func budgetOf(request protocol.AgentRequest) budget {
	return budget(min(cmp.Or(request.MaxChars, DefaultMaxChars), protocol.MaxCharsLimit))
}

// holds also keeps to the bytes and lines beyond which some clients cut a tool's answer.
func (b budget) holds(text string) bool {
	const maxBytes, maxLines = 49_000, 1900
	return len(text) <= maxBytes && utf8.RuneCountInString(text) <= int(b) && strings.Count(text, "\n") <= maxLines
}

// most returns the largest n, up to limit, for which the budget holds text(n), or else 0.
func (b budget) most(limit int, text func(n int) string) int {
	if b.holds(text(limit)) {
		return limit
	}
	return sort.Search(limit, func(n int) bool { return !b.holds(text(n + 1)) })
}

// force clips body, as a last resort, so that the budget holds it with its footer.
func (b budget) force(body, footer string) string {
	if b.holds(body + footer) {
		return body + footer
	}
	clipped := func(n int) string { return plain.Clip(body, n) + "\n" + footer }
	return clipped(b.most(int(b), clipped))
}

// Gathered is the items of consecutive pages.
type Gathered[T any] struct {
	Items  []T
	Result protocol.Result // what holds for the whole answer
	Before int             // the items before the request's cursor
	Total  int

	pages []gatheredPage
}

type gatheredPage struct {
	request protocol.AgentRequest
	protocol.Page
}

// gather follows cursors until it has limit items.
func gather[T any](ctx context.Context, d *Desk, request protocol.AgentRequest, limit int) (g Gathered[T], err error) {
	request.MaxChars = protocol.MaxCharsLimit
	for {
		request.MaxItems = min(limit-len(g.Items), protocol.MaxItemsLimit)
		response, err := d.Request(ctx, request)
		if err != nil {
			return g, err
		}
		items, err := protocol.Items[T](response)
		if err != nil {
			return g, err
		}
		g.Items, g.pages = append(g.Items, items...), append(g.pages, gatheredPage{request, response.Page})
		g.Result, g.Before, g.Total = response.Result, g.pages[0].Offset, response.Page.Total
		if request.Cursor = response.Page.NextCursor; request.Cursor == "" || len(g.Items) == limit {
			return g, nil
		}
	}
}

func (g Gathered[T]) first(n int) Gathered[T] {
	g.Items = g.Items[:n]
	return g
}

// left counts the items after those that were gathered.
func (g Gathered[T]) left() int { return g.Total - g.Before - len(g.Items) }

// cursor returns the cursor of the first item that is left.
func (g Gathered[T]) cursor(ctx context.Context, d *Desk) (string, error) {
	next := g.Before + len(g.Items)
	page := g.pages[sort.Search(len(g.pages), func(i int) bool { return g.pages[i].Offset+g.pages[i].Returned >= next })]
	if page.Offset+page.Returned == next {
		return page.NextCursor, nil
	}
	page.request.MaxItems = next - page.Offset
	response, err := d.Request(ctx, page.request)
	return response.Page.NextCursor, err
}

// List asks for up to request.MaxItems items, or else limit, and words as many of them as the budget holds.
// It ends with how many are left and how to get them.
func List[T any](
	ctx context.Context, d *Desk, request protocol.AgentRequest, limit int, word func(Gathered[T]) string,
) (string, error) {
	if err := request.Validate(); err != nil {
		return "", err
	}
	gathered, err := gather[T](ctx, d, request, cmp.Or(request.MaxItems, limit))
	if err != nil {
		return "", err
	}
	return fit(ctx, d, gathered, budgetOf(request), word)
}

func fit[T any](ctx context.Context, d *Desk, all Gathered[T], room budget, word func(Gathered[T]) string) (string, error) {
	const longCursor = "abcdefghijklmnopqrstuvwxyz"
	footer := func(shown Gathered[T], cursor string) string {
		if shown.left() == 0 {
			return ""
		}
		return fmt.Sprintf("… %d more: repeat with %s\n", shown.left(), d.Option("cursor", cursor))
	}
	count := room.most(len(all.Items), func(n int) string { return word(all.first(n)) + footer(all.first(n), longCursor) })
	shown := all.first(max(count, min(1, len(all.Items))))
	cursor, err := shown.cursor(ctx, d)
	return room.force(word(shown), footer(shown, cursor)), err
}

// target returns the symbol that a request names.
func (d *Desk) target(ctx context.Context, request protocol.AgentRequest) (protocol.SymbolContext, error) {
	if err := request.Validate(); err != nil {
		return protocol.SymbolContext{}, err
	}
	request.Action, request.Detail, request.Cursor = protocol.ActionInspect, protocol.DetailContext, ""
	found, err := gather[protocol.SymbolContext](ctx, d, request, maxChoices)
	if err == nil && len(found.Items) == 0 {
		err = &protocol.Error{Code: protocol.CodeMissingField, Message: "the target is empty: give a name or path:line"}
	}
	if err != nil {
		return protocol.SymbolContext{}, err
	}
	return found.Items[0], nil
}

const maxChoices = 20

// Miss words an error that says that nothing, or more than one thing, matched. It returns false for any other.
func Miss(err error, request protocol.AgentRequest) (string, bool) {
	failure, ok := errors.AsType[*protocol.Error](err)
	if !ok {
		return "", false
	}
	heading, total := plain.Line(failure.Message), len(failure.Candidates)
	switch failure.Code {
	case protocol.CodeAmbiguousTarget:
		if target, ok := errors.AsType[*workspace.TargetError](err); ok {
			total = target.Total
			heading = fmt.Sprintf("%s names %d things. Ask for one by its path:line, owner or parameter types:", quote(target.Target), total)
		}
	case protocol.CodeTargetNotFound, protocol.CodeFileNotFound:
		if target, ok := errors.AsType[*workspace.TargetError](err); ok && total > 0 {
			heading = fmt.Sprintf("Nothing is named %s.", quote(target.Target))
		}
		if total > 0 {
			heading += " Near names:"
		}
	default:
		return "", false
	}
	text := func(n int) string {
		return heading + "\n" + symbolLines(failure.Candidates[:n]) + more(total-n, "find lists them all")
	}
	room := budgetOf(request)
	return room.force(text(room.most(len(failure.Candidates), text)), ""), true
}

// more words how much is left, and how to get it.
func more(count int, how string) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf("… %d more: %s\n", count, how)
}
