package render

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// outline lists what a file declares: with signatures when they are few, else by name and line.
func (r *renderer) outline(ctx context.Context, args Arguments) (string, error) {
	const charsForSignatures, mostSymbols = 1500, 5000
	file, found := r.file(args.FileID)
	if !found {
		return "", r.noSuchFile(args.FileID)
	}
	args.FileID = file.ID
	heading := fmt.Sprintf("%s (%s, %d lines)\n", plain.Line(file.Path), file.Language, file.Lines)
	room, limit := budgetOf(args), cmp.Or(args.MaxItems, mostSymbols)
	all, err := protocol.List[workspace.Symbol](ctx, r.session, args.AgentRequest, limit)
	// A file that takes several pages is outlined without its data, and so its cursors are those of that request.
	isLong := err == nil && args.Cursor == "" && !room.holds(heading+outlineOf(all.Items, false))
	isContinued := err != nil && protocol.ErrorOf(err).Code == protocol.CodeCursorMismatch
	if len(args.Kinds) == 0 && (isContinued || isLong && isMixed(all.Items)) {
		args.Kinds = slices.DeleteFunc(workspace.Kinds(), isData)
		heading += "fields, constants and variables are left out: ask for their kind\n"
		all, err = protocol.List[workspace.Symbol](ctx, r.session, args.AgentRequest, limit)
	}
	if err != nil {
		return "", err
	}
	args.MaxChars = cmp.Or(args.MaxChars, charsForSignatures)
	if text := heading + outlineOf(all.Items, true); left(all) == 0 && budgetOf(args).holds(text) {
		return text, nil
	}
	return fit(r, all, room, func(shown protocol.Listing[workspace.Symbol]) string {
		return heading + outlineOf(shown.Items, false)
	}), nil
}

func isData(kind workspace.Kind) bool {
	return isOneOf(kind, workspace.KindField, workspace.KindConstant, workspace.KindVariable, workspace.KindEnumMember)
}

// isMixed reports whether there are both routines and data.
func isMixed(symbols []workspace.Symbol) bool {
	return slices.ContainsFunc(symbols, func(s workspace.Symbol) bool { return isRoutine(s.Kind) }) &&
		slices.ContainsFunc(symbols, func(s workspace.Symbol) bool { return isData(s.Kind) })
}

// entry is a name in an outline: all its overloads and declarations, and what they hold.
type entry struct {
	name    string
	symbols []workspace.Symbol // none for an owner that is declared elsewhere
	members []*entry
}

// arrange nests symbols by their qualified names, so that a member that is written outside its type joins it.
func arrange(symbols []workspace.Symbol) []*entry {
	var top entry
	byName := map[string]*entry{}
	enter := func(owner *entry, qualified, name string) *entry {
		if byName[qualified] == nil {
			byName[qualified] = &entry{name: name}
			owner.members = append(owner.members, byName[qualified])
		}
		return byName[qualified]
	}
	for _, symbol := range symbols {
		scope := strings.TrimRight(strings.TrimSuffix(symbol.QualifiedName, symbol.Name), ".:")
		owner, outer := byName[scope], byName[strings.TrimRight(scopeOf(scope), ".:")]
		if owner == nil && scope != "" && (isMember(symbol.Kind) || outer != nil) {
			owner = enter(cmp.Or(outer, &top), scope, scope[len(scopeOf(scope)):])
		}
		e := enter(cmp.Or(owner, &top), cmp.Or(symbol.QualifiedName, symbol.Name), symbol.Name)
		e.symbols = append(e.symbols, symbol)
	}
	return top.members
}

// main is the first of the entry's active symbols that has a body.
func (e *entry) main() workspace.Symbol {
	rank := func(s workspace.Symbol) (rank int) {
		if s.Inactive {
			rank += 2
		}
		if s.Role == workspace.RoleDeclaration {
			rank++
		}
		return rank
	}
	return slices.MinFunc(e.symbols, func(a, b workspace.Symbol) int { return rank(a) - rank(b) })
}

// isOwner passes over a forward declaration, and a module whose content is in another file.
func (e *entry) isOwner() bool {
	if len(e.symbols) == 0 {
		return true
	}
	main := e.main()
	return hasMembers(main.Kind) && (len(e.members) > 0 || !isDeclaration(main) && !isNamespace(main.Kind))
}

// firstLine is where the entry stands in an outline, which is not where a forward declaration first named it.
func (e *entry) firstLine() int {
	if len(e.symbols) == 0 {
		return e.members[0].firstLine()
	}
	return e.main().NameRange.Start.Line
}

func (e *entry) label() string {
	main := e.main()
	if isForward(main) {
		return "forward"
	}
	return string(main.Kind)
}

func isForward(symbol workspace.Symbol) bool {
	return isDeclaration(symbol) && hasMembers(symbol.Kind) && !isNamespace(symbol.Kind)
}

func (e *entry) overloads() string { return times(len(byEntity(e.symbols))) }

func outlineOf(symbols []workspace.Symbol, signatures bool) string {
	o := outliner{signatures: signatures}
	o.write(arrange(symbols), "")
	return o.String()
}

type outliner struct {
	strings.Builder
	signatures bool
}

// write puts the names that get no line of their own first, one line to a kind. What a routine holds is left out.
func (o *outliner) write(entries []*entry, indent string) {
	var packed, lined []*entry
	slices.SortStableFunc(entries, func(a, b *entry) int { return a.firstLine() - b.firstLine() })
	for _, e := range entries {
		if e.isOwner() || o.signatures && isRoutine(e.main().Kind) {
			lined = append(lined, e)
		} else {
			packed = append(packed, e)
		}
	}
	for _, group := range grouped(packed, (*entry).label) {
		o.WriteString(indent + group[0].label() + ":")
		for _, e := range group {
			name := oneLine(e.name, lineChars)
			fmt.Fprintf(o, " %s:%d%s%s", name, e.firstLine()+1, e.overloads(), inactiveMark(e.main()))
		}
		o.WriteString("\n")
	}
	for _, e := range lined {
		o.WriteString(indent + e.line() + "\n")
		if len(e.symbols) > 0 && isNamespace(e.main().Kind) && len(lined) == 1 {
			o.write(e.members, indent)
		} else if e.isOwner() {
			o.write(e.members, indent+"  ")
		}
	}
}

func (e *entry) line() string {
	if len(e.symbols) == 0 {
		return "members of " + oneLine(e.name, lineChars)
	}
	symbol := e.main()
	lines := fmt.Sprint(symbol.NameRange.Start.Line + 1)
	if symbol.Range.End.Line > symbol.NameRange.Start.Line {
		lines += fmt.Sprint("-", symbol.Range.End.Line+1)
	}
	symbol.QualifiedName = symbol.Name
	return strings.TrimSpace(lines+" "+headline(symbol)+" "+e.overloads()) + inactiveMark(symbol)
}
