package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// macroCall reads the arguments of any macro, and knows the types of the standard ones.
func (b *body) macroCall(n tree.Node, expected *core.Type) *core.Type {
	if members := n.Child(role.Members); members.Exists() {
		return b.block(members, expected)
	}
	arguments, macro := n.Child(role.Body), b.path(n.Child(role.Callee), macros).item()
	if !macro.IsBuiltIn() && !b.isStandardLibrary(macro) && (!macro.InLibrary() || !codeMacros[macro.Name()]) {
		b.block(arguments, nil)
		b.guessRebound(n)
		return nil
	}
	switch macro.Text() {
	case "vec":
		if !expected.Names(b.std.vec) {
			expected = nil
		}
		return b.stdType("Vec", b.elements(arguments, expected.Arg(0), arguments.Op() == token.Semicolon))
	case "dbg":
		return b.expr(arguments.First(), expected)
	case "try":
		return b.unwrapped(b.known(b.expr(arguments.First(), nil)))
	case "ready":
		return b.known(b.expr(arguments.First(), nil)).Arg(0)
	case "pin":
		return b.stdType("Pin", referenceTo(b.expr(arguments.First(), nil), mod.Mutable))
	case "addr_of", "addr_of_mut":
		return core.TypeOf(core.Pointer, b.expr(arguments.First(), nil))
	}
	b.formatted(n, macro.Name())
	return b.macroResult(macro.Text())
}

// guessRebound allows for a macro that declares a variable again, as pin_mut!(future) does.
func (b *body) guessRebound(call tree.Node) {
	for argument := range call.Child(role.Body).All(role.Argument) {
		if b.guesses != nil && argument.Kind() == tree.Ident && b.localNamed(argument).Exists() && !b.takesCode(call) {
			b.guess(b.localNamed(argument))
		}
	}
}

// isStandardLibrary reports whether a macro of the workspace is the one that the model stands for.
func (r *rules) isStandardLibrary(macro core.Symbol) bool {
	return macro.Exists() && r.model().crates[nameOf(r.crateOf(macro).Name)] == r.model().std
}

func (b *body) macroResult(name string) *core.Type {
	switch name {
	case "panic", "unreachable", "unimplemented", "todo", "compile_error", "bail":
		return neverType
	case "format":
		return core.NamedType(b.std.str)
	case "matches", "cfg":
		return boolType
	case "write", "writeln":
		return core.NamedType(b.std.result, unitType, nil)
	case "concat", "stringify", "env", "file", "module_path", "include_str":
		return referenceTo(strType, 0)
	case "include_bytes":
		return referenceTo(arrayOf(byteType), 0)
	case "option_env":
		return core.NamedType(b.std.option, referenceTo(strType, 0))
	case "format_args":
		return b.stdType("Arguments")
	}
	return nil
}

// projected returns the type of self.project(), which pin_project writes: the struct's fields, behind references.
func (b *body) projected(receiver *core.Type, method tree.Name) *core.Type {
	if method != words.project && method != words.projectRef || !b.known(receiver).Names(b.std.named["Pin"]) {
		return nil
	}
	pointer := b.known(b.known(receiver).Arg(0))
	if subject := b.known(pointer.Arg(0)); isWorkspaceType(subject) && isPinProjected(subject.Symbol.Node()) {
		return core.TypeOf(pinProjection, subject).WithModifiers(pointer.Modifiers)
	}
	return nil
}

func isPinProjected(declaration tree.Node) bool {
	return declaration.Parent().Parent().Child(role.Callee).LastName().Name() == words.pinProject ||
		hasAttributeMacro(declaration, words.pinProject)
}

func (b *body) projectedField(projection *core.Type, name tree.Node) *core.Type {
	t := referenceTo(b.field(projection.Arg(0), name), projection.Modifiers)
	if hasAttributeMacro(b.answers[name.Index()].First().Node(), words.pin) {
		return b.stdType("Pin", t)
	}
	return t
}
