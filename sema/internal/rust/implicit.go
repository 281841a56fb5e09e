package rust

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// hook is a member of a standard trait that the language or the library calls for some word or operator.
type hook struct{ trait, member string }

// hooks has them by that word or operator.
var hooks = hooksOf(`
	+ Add add, - Sub sub, * Mul mul, / Div div, % Rem rem, & BitAnd bitand, | BitOr bitor, ^ BitXor bitxor,
	<< Shl shl, >> Shr shr, += AddAssign add_assign, -= SubAssign sub_assign, *= MulAssign mul_assign,
	/= DivAssign div_assign, %= RemAssign rem_assign, &= BitAndAssign bitand_assign, |= BitOrAssign bitor_assign,
	^= BitXorAssign bitxor_assign, <<= ShlAssign shl_assign, >>= ShrAssign shr_assign,
	== PartialEq eq, != PartialEq eq, < PartialOrd partial_cmp, <= PartialOrd partial_cmp,
	> PartialOrd partial_cmp, >= PartialOrd partial_cmp, - Neg neg, ! Not not, * Deref deref, [ Index index,
	? From from, await Future poll, for IntoIterator into_iter, for Iterator next,
	into From from, try_into TryFrom try_from, parse FromStr from_str, collect FromIterator from_iter,
	to_string Display fmt, to_owned Clone clone, unwrap_or_default Default default`)

func hooksOf(table string) map[tree.Name][]hook {
	var all map[tree.Name][]hook
	for entry := range strings.SplitSeq(table, ",") {
		parts := strings.Fields(entry)
		enlist(&all, nameOf(parts[0]), hook{parts[1], parts[2]})
	}
	return all
}

// formatMacros are the standard macros that format, each with the position of its format string.
var formatMacros = map[tree.Name]int{
	nameOf("format"): 0, nameOf("format_args"): 0, nameOf("print"): 0, nameOf("println"): 0, nameOf("eprint"): 0,
	nameOf("eprintln"): 0, nameOf("panic"): 0, nameOf("write"): 1, nameOf("writeln"): 1,
}

// formatTraits has the traits by the last character of a placeholder (std::fmt, "Formatting traits").
var formatTraits = map[byte]string{
	'?': "Debug", 'x': "LowerHex", 'X': "UpperHex", 'o': "Octal", 'b': "Binary", 'e': "LowerExp", 'E': "UpperExp",
	'p': "Pointer",
}

// keyOf returns the word or operator by which a node may run a hook.
func keyOf(n tree.Node) tree.Name {
	switch n.Kind() {
	case tree.Ident:
		return n.Name()
	case tree.MacroCall:
		return n.Child(role.Callee).LastName().Name()
	case tree.ForEach:
		return words.forLoop
	case tree.Index:
		return words.index
	case tree.Postfix, tree.Binary, tree.Assign, tree.Unary:
		return cmp.Or(n.Name(), nameOf(n.Op().String()))
	}
	return 0
}

// implicitKeys returns the keys of the nodes that may run a method.
func implicitKeys(s core.Symbol) (keys []tree.Name) {
	if s.Kind() != tree.Method {
		return nil
	}
	if s.Name() == words.writeFmt || s.Text() == "fmt" {
		keys = slices.Collect(maps.Keys(formatMacros))
	}
	for key, list := range hooks {
		if isTraitImpl(s.Parent()) && slices.ContainsFunc(list, func(h hook) bool { return h.member == s.Text() }) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// implicitWay reports what the language calls at a node.
func (r *rules) implicitWay(n tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	key := keyOf(n)
	if _, formats := formatMacros[key]; !formats && hooks[key] == nil || !wanted(key) {
		return
	}
	targets := r.findingsAround(n).implied[n.Index()]
	if len(targets) == 0 {
		return
	}
	way := core.Way{At: n, Via: via.Implicit, Targets: targets}
	switch n.Kind() {
	case tree.Postfix, tree.Index:
		way.Span = tree.Span{Start: n.Span().End - 1, End: n.Span().End}
	case tree.ForEach:
		way.Span = n.Child(role.Value).Span()
	case tree.MacroCall:
		way.Span = n.Child(role.Callee).Span()
	}
	report(way)
}

// impliedCall is a call of a hook, whose impl is selected once the whole body has been read.
type impliedCall struct {
	at tree.Node
	hook
	args []*core.Type // of the trait
}

// imply notes the hook of an operator. Where it has two, the second is for one operand.
func (b *body) imply(n tree.Node, operands ...*core.Type) {
	list := hooks[keyOf(n)]
	switch {
	case len(list) == 0 || isPrimitiveOperation(operands):
	case n.Kind() == tree.Unary:
		b.implyHook(n, list[len(list)-1], operands...)
	default:
		b.implyHook(n, list[0], operands...)
	}
}

func isPrimitiveOperation(operands []*core.Type) bool {
	return !slices.ContainsFunc(operands, func(t *core.Type) bool { return !t.Is(core.Builtin) })
}

func (b *body) implyHook(n tree.Node, h hook, args ...*core.Type) {
	if len(b.catalog().byMember[nameOf(h.member)]) > 0 {
		b.impliedCalls = append(b.impliedCalls, impliedCall{n, h, args})
	}
}

// implyLoop follows the Reference, "Iterator loops".
func (b *body) implyLoop(n tree.Node, items *core.Type) {
	list := hooks[words.forLoop]
	b.implyHook(n, list[0], items)
	b.implyHook(n, list[1], b.project(firstDeclared(b.std.named["IntoIterator"], "IntoIter"), items))
}

// implyConversion notes that "?" makes the function's error from that of its operand.
func (b *body) implyConversion(n tree.Node, operand *core.Type) {
	if returns := b.shallow(b.returns); operand.Names(b.std.result) && returns.Names(b.std.result) {
		b.implyHook(n, hooks[keyOf(n)][0], returns.Arg(1), operand.Arg(1))
	}
}

// implyDelegate notes the hook to which a method of the library hands its work.
func (b *body) implyDelegate(name tree.Node, method *core.Type) {
	receiver, result := method.Arg(0), method.Result()
	switch name.Text() {
	case "into":
		b.imply(name, result, receiver)
	case "try_into":
		b.imply(name, result.Arg(0), receiver)
	case "parse":
		b.imply(name, result.Arg(0))
	case "collect", "unwrap_or_default":
		b.imply(name, result)
	case "to_string", "to_owned":
		b.imply(name, receiver.Arg(0))
	}
}

var placeholder = regexp.MustCompile(`\{\{|\{([^{}:]*)(:[^{}]*)?\}`)

// formatted reads the arguments of a standard macro, and notes the traits by which it formats them.
func (b *body) formatted(call tree.Node, macro tree.Name) {
	var arguments []tree.Node
	var types []*core.Type
	positions := map[string]int{}
	for n := range call.Child(role.Body).Children() {
		if n.Role() == role.Label || n.Role() == role.None {
			positions[n.Text()] = len(types)
		}
		if n.Role() != role.Label && n.Role() != role.Type {
			arguments = append(arguments, n)
			types = append(types, b.expr(n, nil))
		}
	}
	at, formats := formatMacros[macro]
	if !formats || at >= len(arguments) {
		return
	}
	if at > 0 {
		b.implyWrite(call, types[0])
	}
	next := at + 1
	for _, parts := range placeholder.FindAllStringSubmatch(stringAt(arguments[at]), -1) {
		position, isKnown := positions[parts[1]]
		if number, err := strconv.Atoi(parts[1]); err == nil {
			position, isKnown = at+1+number, true
		} else if parts[1] == "" && parts[0] != "{{" {
			next += strings.Count(parts[2], ".*")
			position, isKnown = next, true
			next++
		}
		if isKnown && parts[0] != "{{" && position >= 0 && position < len(types) {
			trait := cmp.Or(formatTraits[(" " + parts[2])[len(parts[2])]], "Display")
			b.implyHook(call, hook{trait, "fmt"}, types[position])
		}
	}
}

// implyWrite notes that write! calls whatever write_fmt its first argument has.
func (b *body) implyWrite(call tree.Node, writer *core.Type) {
	if !b.catalog().declares(words.writeFmt) {
		return
	}
	member := b.findMethod(writer, words.writeFmt).member
	switch {
	case member.IsOutside():
		b.implyHook(call, hook{member.Parent().Text(), "write_fmt"}, writer)
	case member.Exists():
		enlist(&b.implied, call.Index(), member)
	default:
		for _, namesake := range b.catalog().members[words.writeFmt] {
			enlist(&b.implied, call.Index(), namesake)
		}
	}
}

// selectImplied keeps the calls whose impl is sure. The others are covered by the open way that such an impl has.
func (b *body) selectImplied() {
	for _, call := range b.impliedCalls {
		trait := b.std.named[call.trait]
		args := b.freshList(genericCount(trait))
		copy(args, call.args)
		for range maxDereferences {
			if b.selectHook(call, core.NamedType(trait, args...)) || !b.lookThrough(call, args) {
				break
			}
		}
	}
}

func (b *body) selectHook(call impliedCall, goal *core.Type) (isSelected bool) {
	chosen := b.choose(goal)
	if chosen.source != byImpl || chosen.impls[0].symbol.IsOutside() || b.applies(chosen.impls[0], goal, -1) != core.Yes {
		return false
	}
	if member := chosen.impls[0].member(nameOf(call.member), values); member.Exists() {
		enlist(&b.implied, call.at.Index(), member)
	}
	return true
}

// forwardedHooks are those that the library implements for a reference by calling that of what it refers to.
var forwardedHooks = nameSet("fmt eq partial_cmp next poll write_fmt")

// lookThrough takes one reference from each of the arguments of a trait.
func (b *body) lookThrough(call impliedCall, args []*core.Type) bool {
	for i, arg := range args {
		// A reference shows its own address, whatever it refers to.
		if !forwardedHooks[nameOf(call.member)] || call.trait == "Pointer" || !b.shallow(arg).Is(core.Reference) {
			return false
		}
		args[i] = b.shallow(arg).Arg(0)
	}
	return true
}
