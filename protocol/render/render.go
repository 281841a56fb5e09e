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

// defaultMaxChars is the budget of a text for which the request sets none.
const defaultMaxChars = 6000

// renderer answers one client's questions about one View. Its session never has a focus.
type renderer struct {
	session *protocol.Session
	view    *workspace.View
	client  Client
	root    string
	here    layout.Here
}

func newRenderer(ws *workspace.Workspace, client Client) *renderer {
	view := ws.Latest()
	session := protocol.NewSessionAt(ws, view)
	session.SetFolder(client.Folder)
	session.SetFormatOptions(client.Format)
	return &renderer{session, view, client, ws.Root(), layout.HereOf(ws.Root(), client.Folder)}
}

// option spells an option, named as in JSON, for the client.
func (r *renderer) option(name string, value any) string {
	if r.client.IsCommand {
		return fmt.Sprintf("--%s %v", strings.ReplaceAll(name, "_", "-"), value)
	}
	return fmt.Sprintf("%s=%v", name, value)
}

// budget is the most characters that a text may take.
type budget int

func budgetOf(args Arguments) budget {
	return budget(min(cmp.Or(args.MaxChars, defaultMaxChars), protocol.MaxCharsLimit))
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

// longest is text(n) for that n.
func (b budget) longest(limit int, text func(n int) string) string { return text(b.most(limit, text)) }

// force clips body, as a last resort, so that the budget holds it with its footer.
func (b budget) force(body, footer string) string {
	if b.holds(body + footer) {
		return body + footer
	}
	return b.longest(int(b), func(n int) string { return plain.Clip(body, n) + "\n" + footer })
}

// first keeps the first n items of a listing.
func first[T any](l protocol.Listing[T], n int) protocol.Listing[T] {
	l.Items = l.Items[:n]
	return l
}

// left counts the items after those of a listing.
func left[T any](l protocol.Listing[T]) int { return l.Total - l.Offset - len(l.Items) }

// list asks for up to args.MaxItems items, or else limit, and fits them to the budget.
func list[T any](
	ctx context.Context, r *renderer, args Arguments, limit int, word func(protocol.Listing[T]) string,
) (string, error) {
	all, err := protocol.List[T](ctx, r.session, args.AgentRequest, cmp.Or(args.MaxItems, limit))
	if err != nil {
		return "", err
	}
	return fit(r, all, budgetOf(args), word), nil
}

// fit words as many items as the budget holds, but at least one. It ends with how many are left, and how to get them.
func fit[T any](r *renderer, all protocol.Listing[T], room budget, word func(protocol.Listing[T]) string) string {
	footer := func(shown protocol.Listing[T]) string {
		return more(left(shown), "repeat with "+r.option("cursor", shown.Cursor()))
	}
	count := room.most(len(all.Items), func(n int) string { return word(first(all, n)) + footer(first(all, n)) })
	shown := first(all, max(count, min(1, len(all.Items))))
	return room.force(word(shown), footer(shown))
}

// target returns the symbol that a request names.
func (r *renderer) target(ctx context.Context, request protocol.AgentRequest) (target protocol.SymbolContext, _ error) {
	request.Action, request.Detail, request.Cursor = protocol.ActionInspect, protocol.DetailContext, ""
	found, err := protocol.List[protocol.SymbolContext](ctx, r.session, request, 1)
	switch {
	case err != nil:
		return target, err
	case found.Total == 0:
		return target, refusal(protocol.CodeMissingField, "the target is empty: give a name or path:line")
	}
	return found.Items[0], nil
}

func refusal(code protocol.Code, format string, args ...any) *protocol.Error {
	return &protocol.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// missText words an error that says that nothing or more than one thing matched, or that a rename was refused.
// For any other it returns "".
func missText(failure *protocol.Error, room budget) string {
	heading, total := plain.Line(failure.Message), len(failure.Candidates)
	target, isAboutTarget := errors.AsType[*workspace.TargetError](failure)
	switch failure.Code {
	case protocol.CodeRefused:
	case protocol.CodeAmbiguousTarget:
		if isAboutTarget {
			total = target.Total
			heading = fmt.Sprintf("%s names %d things. Ask for one by its path:line, owner or parameter types:",
				plain.Quote(target.Target), total)
		}
	case protocol.CodeTargetNotFound, protocol.CodeFileNotFound:
		if isAboutTarget && total > 0 {
			heading = fmt.Sprintf("Nothing is named %s.", plain.Quote(target.Target))
		}
		if total > 0 {
			heading += " Near names:"
		}
	default:
		return ""
	}
	text := func(n int) string {
		return heading + "\n" + symbolLines(failure.Candidates[:n]) + more(total-n, "find lists them all")
	}
	return room.force(room.longest(len(failure.Candidates), text), "")
}

// more words how much is left, and how to get it.
func more(count int, how string) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf("… %d more: %s\n", count, how)
}
