package rust

import (
	"cmp"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// macroCall reads the arguments of any macro, and knows the types of the standard ones.
func (b *body) macroCall(n tree.Node, expected *core.Type) *core.Type {
	if members := n.Child(role.Members); members.Exists() {
		return b.block(members, expected)
	}
	arguments, macro := n.Child(role.Body), b.path(n.Child(role.Callee), macros).item()
	if !macro.InModel() && !b.isStandardLibrary(macro) {
		return b.expansion(macro, n, expected)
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

// isStandardLibrary reports whether a macro of the workspace is the one that the model stands for.
func (b *body) isStandardLibrary(macro core.Symbol) bool {
	return macro.Exists() && b.std.crates[nameOf(b.crateOf(macro).Name)] == b.std.std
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

// expanding is the call whose macro's code is being read.
type expanding struct {
	call      tree.Node // the outermost one
	arguments map[tree.Name]*core.Type
	depth     int
}

// maxExpansions bounds macros within one another's code, which is read again at each call.
const maxExpansions = 2

// expansion returns the type of what a macro of the workspace writes, given the types of its arguments.
func (b *body) expansion(macro core.Symbol, call tree.Node, expected *core.Type) *core.Type {
	arguments := call.Child(role.Body)
	var rule tree.Node
	if macro.Node().Is(rusttree.YieldsValue) && b.expanding.depth < maxExpansions && !isStatement(call) {
		rule = ruleFor(b.DetailNode(macro).Child(role.Body), arguments)
	}
	code := rule.Child(role.Then)
	if !code.Exists() {
		b.block(arguments, nil)
		return nil
	}
	inner := expanding{cmp.Or(b.expanding.call, call), map[tree.Name]*core.Type{}, b.expanding.depth + 1}
	param := rule.First()
	for argument := range arguments.Children() {
		var t *core.Type
		if argument.Role() != role.Type {
			t = b.expr(argument, nil)
		}
		if param.Role() == role.Param {
			inner.arguments[param.Name()], param = t, param.Next()
		}
	}
	outer, found, uses := b.expanding, b.findings, len(b.traitUses)
	b.expanding, b.findings = inner, newFindings()
	result := b.block(code, expected)
	b.expanding, b.findings, b.traitUses = outer, found, b.traitUses[:uses]
	return result
}

// isStatement reports whether a call stands where no type is asked of it.
func isStatement(call tree.Node) bool {
	return call.Role() == role.None && (call.Parent().Kind() == tree.Root || call.Parent().Role() == role.Members)
}

// ruleFor returns the rule that matches a call's arguments, if their number alone decides that.
func ruleFor(rules, arguments tree.Node) (chosen tree.Node) {
	count, plain := 0, arguments.Op() == token.Comma || arguments.Op() == token.None
	for argument := range arguments.Children() {
		count, plain = count+1, plain && argument.Role() == role.Argument
	}
	for rule := range rules.Children() {
		switch params := rule.Count(role.Param); {
		case plain && (count < params || count > params && !rule.Is(rusttree.TakesMore)):
		case chosen.Exists():
			return tree.Node{}
		case plain && !rule.Is(rusttree.Unspecified):
			return rule
		default:
			chosen = rule
		}
	}
	return chosen
}
