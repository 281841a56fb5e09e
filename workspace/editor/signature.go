package editor

import (
	"context"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// SignatureHelp lists what the call around a cursor may call.
type SignatureHelp struct {
	Signatures []Signature
	Active     int // the one that fits best
}

// Signature is one overload.
type Signature struct {
	Label      string
	Doc        string
	Parameters []Parameter
	Active     int // the parameter that the cursor is at; past the last if there is none
}

// Parameter is a stretch of a Signature's Label, in bytes.
type Parameter struct{ Start, End int }

// site is a call that is being written.
type site struct {
	callee   tree.Node // the name that is called
	position int       // of the argument at the cursor
	label    tree.Name // of that argument, if it is named
}

// SignatureHelp describes the innermost call whose arguments hold a position, if it calls something in the workspace.
func (d *Document) SignatureHelp(ctx context.Context, p workspace.Position) (help SignatureHelp, _ error) {
	offset := d.offsetOf(p)
	end := d.wordAround(offset).End
	draft, err := d.draft(ctx, tree.Span{Start: end, End: end}, "", placeholder)
	if err != nil || draft.host() == nil {
		return help, err
	}
	call := draft.siteAround(offset)
	callees, err := mentionsIn(draft.host(), draft.state, func(n tree.Node) bool { return call.callee.Exists() && n.Index() == call.callee.Index() })
	if len(callees) == 0 {
		return help, err
	}
	overloads, chosen, err := draft.overloadsOf(callees[0])
	for _, overload := range overloads {
		help.Signatures = append(help.Signatures, signatureOf(overload, call, passesReceiver(callees[0], overload)))
	}
	fits := func(s Signature) bool { return s.Active < len(s.Parameters) }
	if help.Active = slices.Index(overloads, chosen); help.Active < 0 || !fits(help.Signatures[help.Active]) {
		help.Active = max(0, slices.IndexFunc(help.Signatures, fits))
	}
	return help, err
}

func (d *Document) siteAround(offset uint32) (innermost site) {
	host := d.host()
	for n := range host.Detail().Root().Subtree() {
		if n.Kind() != tree.Call && n.Kind() != tree.New {
			continue
		}
		callee := n.Child(role.Callee)
		if !callee.Exists() {
			callee = n.Child(role.Type)
		}
		whole, head := host.Locate(n.Span()), host.Locate(callee.Span())
		isOpen := offset < whole.End || !strings.HasSuffix(whole.Text(), ")") && offset == whole.End
		if whole.File == d.file && head.End < offset && isOpen && callee.Exists() && !callee.Is(tree.Synthetic) {
			innermost = d.siteOf(n, callee, offset)
		}
	}
	return innermost
}

func (d *Document) siteOf(call, callee tree.Node, offset uint32) site {
	s := site{callee: callee.LastName()}
	if callee.Kind() == tree.Keyword {
		s.callee = callee
	}
	for argument := range call.All(role.Argument) {
		place := d.host().Locate(argument.Span())
		if !strings.Contains(d.file.Slice(tree.Span{Start: place.End, End: offset}), ",") {
			s.label = argument.Child(role.Label).Name()
			break
		}
		s.position++
	}
	return s
}

// overloadsOf returns the routines that a callee may stand for, and the one that the resolver chose, if any.
func (d *Document) overloadsOf(callee *mention) (overloads []index.Decl, chosen index.Decl, _ error) {
	var symbols []sema.Symbol
	err := callee.Host.Ask(func(r *sema.Resolver) {
		for _, symbol := range slices.Concat(callee.Invokes, callee.symbols()) {
			if symbol.IsFile() {
				continue
			}
			if symbol.Kind().IsRoutine() && !chosen.Exists() && callee.Target.Exists() {
				chosen = d.state.DeclOf(declarationOf(r, symbol))
			}
			for _, sibling := range callableSiblings(r, symbol) {
				symbols = append(symbols, declarationOf(r, sibling))
			}
		}
	})
	return d.state.DeclsOf(symbols), chosen, err
}

// callableSiblings returns the overloads of a routine, or the constructors of a type.
func callableSiblings(r *sema.Resolver, symbol sema.Symbol) []sema.Symbol {
	switch first := declarationOf(r, symbol); {
	case symbol.Kind().IsRoutine():
		siblings := slices.Clone(first.Parent().Declared(symbol.Name()))
		return slices.DeleteFunc(siblings, func(s sema.Symbol) bool { return !s.Kind().IsRoutine() || r.Owner(s) != r.Owner(first) })
	case symbol.Kind().IsType():
		constructors := slices.DeleteFunc(r.Members(symbol), func(s sema.Symbol) bool { return s.Kind() != tree.Constructor })
		if symbol.Node().Child(role.Param).Exists() {
			return append(constructors, symbol)
		}
		return constructors
	case symbol.Node().Child(role.Param).Exists():
		return []sema.Symbol{symbol}
	}
	return nil
}

// declarationOf prefers a prototype, which has the default values and the doc comment. Python's are each an overload.
func declarationOf(r *sema.Resolver, symbol sema.Symbol) sema.Symbol {
	entity := r.Entity(symbol)
	if at := slices.IndexFunc(entity, func(s sema.Symbol) bool { return s.Has(mod.Forward) }); at >= 0 && symbol.File.Language() != tree.Python {
		return entity[at]
	}
	return symbol
}

// passesReceiver reports whether a call supplies the receiver parameter without an argument.
func passesReceiver(callee *mention, overload index.Decl) bool {
	return overload.Kind() == tree.Constructor || callee.node.Role() != role.Member && callee.Host.Language == tree.Python ||
		callee.node.Role() == role.Member && callee.node.Parent().Op() != token.ColonColon
}

func isReceiver(parameter tree.Node, routine index.Decl) bool {
	if routine.File.Language != tree.Python {
		return parameter.Modifiers().Has(mod.This)
	}
	isStatic := slices.ContainsFunc(slices.Collect(routine.Node().All(role.Attribute)), func(decorator tree.Node) bool {
		return decorator.LastName().Text() == "staticmethod"
	})
	return routine.Kind() != tree.Function && !isStatic && parameter == routine.Node().Child(role.Param)
}

func signatureOf(overload index.Decl, call site, skipReceiver bool) Signature {
	label, _ := overload.Signature()
	s := Signature{Label: label, Doc: withoutTags(overload.Doc(), overload.File.Language), Active: -1}
	searched := max(0, strings.Index(label, overload.Name())) + len(overload.Name())
	for parameter := range overload.Node().All(role.Param) {
		written := oneLine(overload.File.Locate(parameter.Span()).Text())
		if searched = min(searched, len(label)); !strings.Contains(label[searched:], written) {
			written = parameter.Text()
		}
		start := searched + max(0, strings.Index(label[searched:], written))
		searched = min(start+len(written), len(label))
		if skipReceiver && isReceiver(parameter, overload) {
			continue
		}
		if s.Active < 0 && call.passes(parameter, len(s.Parameters)) {
			s.Active = len(s.Parameters)
		}
		s.Parameters = append(s.Parameters, Parameter{start, searched})
	}
	if s.Active < 0 {
		s.Active = len(s.Parameters)
	}
	return s
}

func (s site) passes(parameter tree.Node, position int) bool {
	if s.label != 0 {
		return parameter.Name() == s.label
	}
	return position == s.position || parameter.Modifiers().Has(mod.Variadic)
}
