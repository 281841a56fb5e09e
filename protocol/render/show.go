package render

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Show gives a symbol's doc comment, numbered source, and who uses it and what it calls. A long type has its members
// in place of its source. With a fromLine, counted from one, it gives only the source from there on.
// For a file or a Python module it gives the outline.
func (d *Desk) Show(ctx context.Context, request protocol.AgentRequest, fromLine int) (string, error) {
	request.Action = protocol.ActionInspect
	target, err := d.target(ctx, request)
	if errors.Is(err, workspace.ErrTargetNotFound) {
		if file, found := d.file(request.Target); found {
			return d.Outline(ctx, protocol.AgentRequest{FileID: file.ID, MaxChars: request.MaxChars})
		}
	}
	if err != nil {
		return "", err
	}
	s := showing{Desk: d, target: target, room: budgetOf(request)}
	body, err := s.source(ctx, target.ID, protocol.DetailBody)
	if err != nil {
		return "", err
	}
	if fromLine != 0 {
		return s.continuation(body, fromLine)
	}
	heading, err := s.heading(ctx, body)
	if err != nil {
		return "", err
	}
	neighbours, err := s.neighbours(ctx, body.symbol.Path)
	if err != nil {
		return "", err
	}
	if s.listsMembers(body) {
		return s.withMembers(ctx, heading, body, neighbours)
	}
	elsewhere, err := s.membersElsewhere(ctx, body)
	if err != nil {
		return "", err
	}
	s.foldDocstring(body)
	return s.around(lineOf(request.Target, body.symbol), heading, body, elsewhere+neighbours), nil
}

// lineOf returns the line of a target such as path:line, if that may lie in a symbol's file, and else 0.
func lineOf(target string, symbol workspace.Symbol) (line int) {
	if parts := regexp.MustCompile(`([^/\\]+?):(\d+)(:\d+)?:?$`).FindStringSubmatch(target); parts != nil && parts[1] == path.Base(symbol.Path) {
		line, _ = strconv.Atoi(parts[2])
	}
	return line
}

// showing is the making of one answer to Show.
type showing struct {
	*Desk
	target protocol.SymbolContext
	room   budget
}

func (s showing) listsMembers(body excerpt) bool {
	const longType = 60 // lines
	return hasMembers(s.target.Kind) && len(body.lines) > longType || isNamespace(s.target.Kind)
}

// heading has the name, the doc comment unless the body does, and the declaration if it stands apart from the body.
func (s showing) heading(ctx context.Context, body excerpt) (string, error) {
	const declarationLines = 8
	name := oneLine(s.target.QualifiedName, lineChars)
	heading := fmt.Sprintf("%s %s  %s%s\n", s.target.Kind, name, plain.Line(s.target.Citation), inactiveMark(s.target.Symbol))
	declarations, err := s.view.Declarations(s.target.ID)
	if err != nil || len(declarations) == 1 {
		return heading + s.doc(body), err
	}
	heading += s.doc(body)
	others := slices.DeleteFunc(slices.Clone(declarations), func(d workspace.Symbol) bool { return d.ID == body.symbol.ID || isForward(d) })
	isApart := body.symbol.ID != s.target.ID
	if i := slices.IndexFunc(others, isDeclaration); i >= 0 && isRoutine(s.target.Kind) {
		declaration, err := s.source(ctx, others[i].ID, protocol.DetailDeclaration)
		if err != nil {
			return "", err
		}
		heading += "declared at " + plain.Line(others[i].Citation) + "\n" + declaration.numbered(min(len(declaration.lines), declarationLines))
		others, isApart = slices.Delete(others, i, i+1), true
	}
	if len(others) > 0 {
		heading += "also at " + places(others) + "\n"
	}
	if isApart {
		heading += "body at " + plain.Line(body.symbol.Citation) + "\n"
	}
	return heading, nil
}

func isDeclaration(symbol workspace.Symbol) bool { return symbol.Role == workspace.RoleDeclaration }

// doc leaves out a doc comment that the reader will meet in the body, as Python's is, and the licence above a unit.
// It takes a fifteenth of the default budget, and half of what the reader adds to that.
func (s showing) doc(body excerpt) string {
	const share = 15
	doc := oneLine(withoutMarkup(s.target.Doc), math.MaxInt)
	opening, _, _ := strings.Cut(strings.TrimSpace(s.target.Doc), "\n")
	if doc == "" || s.target.Language == workspace.Python && body.find(opening) >= 0 && !s.listsMembers(body) ||
		isNamespace(s.target.Kind) && strings.Contains(strings.ToLower(doc), "copyright") {
		return ""
	}
	length, limit := utf8.RuneCountInString(doc), min(int(s.room), DefaultMaxChars)/share+max(0, int(s.room)-DefaultMaxChars)/2
	if length > limit && s.room < protocol.MaxCharsLimit {
		enough := min(DefaultMaxChars+2*max(0, length-DefaultMaxChars/share), protocol.MaxCharsLimit)
		return fmt.Sprintf("doc: %s (%d more characters: %s)\n", plain.Clip(doc, limit), length-limit+1, s.Option("max_chars", enough))
	}
	return "doc: " + plain.Clip(doc, limit) + "\n"
}

// foldDocstring keeps a long docstring from crowding out the code behind it.
func (s showing) foldDocstring(body excerpt) {
	const long, kept = 16, 8
	doc := strings.Split(strings.TrimSpace(s.target.Doc), "\n")
	first := body.find(doc[0])
	last := first + len(doc) - 1
	if len(doc) <= long || first < 0 || last >= len(body.lines) || !strings.Contains(body.lines[last], strings.TrimSpace(doc[len(doc)-1])) {
		return
	}
	clear(body.lines[first+kept : last])
	body.lines[first+kept] = fmt.Sprintf("… %d more lines of doc: %s", len(doc)-kept-1, s.Option("from_line", body.first+first+kept))
}

func (s showing) rest(body excerpt, shown int) string {
	if shown == len(body.lines) {
		return ""
	}
	return fmt.Sprintf("… %d more lines: repeat with %s\n", len(body.lines)-shown, s.Option("from_line", body.first+shown))
}

// linesThatFit counts the lines of a body for which there is room between a heading and the neighbours.
func (s showing) linesThatFit(heading string, body excerpt, neighbours string) int {
	return s.room.most(len(body.lines), func(n int) string { return heading + body.numbered(n) + s.rest(body, n) + neighbours })
}

func (s showing) withSource(heading string, body excerpt, neighbours string) string {
	if shown := s.linesThatFit(heading, body, neighbours); shown > 0 {
		return heading + body.numbered(shown) + s.rest(body, shown) + neighbours
	}
	return s.room.force(heading+body.numbered(min(1, len(body.lines))), s.rest(body, min(1, len(body.lines))))
}

// around begins further down a long body if the line that was asked for would else be cut off.
func (s showing) around(line int, heading string, body excerpt, neighbours string) string {
	const mostBefore = 15
	shown := s.linesThatFit(heading, body, neighbours)
	skipped := line - body.first - min(mostBefore, shown/3)
	if skipped <= 1 || line < body.first+shown || line >= body.first+len(body.lines) {
		return s.withSource(heading, body, neighbours)
	}
	heading += body.numbered(1) + fmt.Sprintf("… %d lines before: repeat with %s\n", skipped-1, s.Option("from_line", body.first+1))
	body.first, body.lines = body.first+skipped, body.lines[skipped:]
	return s.withSource(heading, body, neighbours)
}

func (s showing) continuation(body excerpt, fromLine int) (string, error) {
	last := body.first + len(body.lines) - 1
	if fromLine < body.first || fromLine > last {
		message := fmt.Sprintf("the body of %s has the lines %d to %d: give one of them", quote(s.target.Name), body.first, last)
		return "", &protocol.Error{Code: protocol.CodeInvalidRequest, Message: message}
	}
	body.first, body.lines = fromLine, body.lines[fromLine-body.first:]
	return s.withSource(plain.Line(body.symbol.Path)+"\n", body, ""), nil
}

func (s showing) related(ctx context.Context, detail protocol.Detail) (Gathered[workspace.Symbol], error) {
	const most = 1000
	return gather[workspace.Symbol](ctx, s.Desk, protocol.AgentRequest{Action: protocol.ActionInspect, TargetID: s.target.ID, Detail: detail}, most)
}

// membersElsewhere lists the members that a type's source does not declare, as a Rust impl's or another part's.
func (s showing) membersElsewhere(ctx context.Context, body excerpt) (string, error) {
	if !hasMembers(s.target.Kind) {
		return "", nil
	}
	members, err := s.related(ctx, protocol.DetailMembers)
	isInside := func(m workspace.Symbol) bool {
		return m.Path == body.symbol.Path && body.symbol.Range.Contains(m.NameRange.Start)
	}
	outside := slices.Concat(slices.DeleteFunc(byEntity(members.Items), func(same []workspace.Symbol) bool {
		return slices.ContainsFunc(same, isInside)
	})...)
	listing := func(n int, signatures bool) string {
		return outlinesByFile(outside[:n], body.symbol.Path, signatures) + more(len(outside)-n, "outline their file")
	}
	if full := listing(len(outside), true); (s.room / 4).holds(full) {
		return full, err
	}
	return listing((s.room/4).most(len(outside), func(n int) string { return listing(n, false) }), false), err
}

// outlinesByFile names each file, unless it is the one that the reader is in.
func outlinesByFile(symbols []workspace.Symbol, current string, signatures bool) (text string) {
	for _, inFile := range grouped(symbols, func(symbol workspace.Symbol) string { return symbol.Path }) {
		if inFile[0].Path != current {
			current = inFile[0].Path
			text += "in " + plain.Line(current) + "\n"
		}
		text += outlineOf(inFile, signatures)
	}
	return text
}

func (s showing) withMembers(ctx context.Context, heading string, body excerpt, neighbours string) (string, error) {
	const charsForSignatures = 2000
	members, err := s.related(ctx, protocol.DetailMembers)
	if err != nil {
		return "", err
	}
	listing := func(n int, signatures bool) string {
		return outlinesByFile(append([]workspace.Symbol{body.symbol}, members.Items[:n]...), body.symbol.Path, signatures) +
			more(members.Total-n, "outline their file")
	}
	ending := fmt.Sprintf("source, %d lines: repeat with %s\n", len(body.lines), s.Option("from_line", body.first)) + neighbours
	if full := listing(len(members.Items), true); budget(charsForSignatures).holds(full) && s.room.holds(heading+full+ending) {
		return heading + full + ending, nil
	}
	shown := s.room.most(len(members.Items), func(n int) string { return heading + listing(n, false) + ending })
	return s.room.force(heading+listing(shown, false)+ending, ""), nil
}

// ShowJSON gives the responses from which Show is made, by their detail or relation. They share the budget.
func (d *Desk) ShowJSON(ctx context.Context, request protocol.AgentRequest) (any, error) {
	request.Action = protocol.ActionInspect
	target, err := d.target(ctx, request)
	if err != nil {
		return nil, err
	}
	requests := map[string]protocol.AgentRequest{}
	for _, detail := range []protocol.Detail{protocol.DetailContext, protocol.DetailDeclaration, protocol.DetailBody} {
		requests[string(detail)] = protocol.AgentRequest{Action: protocol.ActionInspect, Detail: detail}
	}
	for _, relation := range relationsOf(target.Symbol) {
		requests[string(relation)] = protocol.AgentRequest{Action: protocol.ActionTrace, Relation: relation}
	}
	if request.MaxChars == 0 {
		request.MaxChars = protocol.MaxCharsLimit
	}
	responses := map[string]protocol.AgentResponse{}
	for name, part := range requests {
		part.TargetID, part.MaxChars = target.ID, max(protocol.MinChars, min(request.MaxChars, protocol.MaxCharsLimit)/len(requests))
		if responses[name], err = d.Request(ctx, part); err != nil {
			return nil, err
		}
	}
	return responses, nil
}
