package python

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

func (r *rules) Scoping() core.Scoping { return core.Scoping{NamedArguments: true} }

// Tied returns all that binds the name in one scope, which is one variable, in a module and in its stub.
func (r *rules) Tied(s core.Symbol) (tied []core.Symbol) {
	stem := strings.TrimSuffix(s.File.Path, path.Ext(s.File.Path))
	for _, extension := range []string{".py", ".pyi", ".pyw"} {
		if other := r.File(stem + extension); other != nil && other != s.File {
			tied = append(tied, counterpartsIn(other, s)...)
		}
	}
	return append(tied, s.Parent().Declared(s.Name())[0])
}

// counterpartsIn returns what a file declares under the qualified name that s has in its own.
func counterpartsIn(file *core.File, s core.Symbol) (found []core.Symbol) {
	if s.IsFile() {
		return []core.Symbol{file.Top()}
	}
	for _, owner := range counterpartsIn(file, s.Parent()) {
		found = append(found, owner.Declared(s.Name())...)
	}
	return found
}

func (r *rules) FixedName(s core.Symbol) string {
	if isSpecialName(s.Text()) {
		return "the language gives it its name"
	}
	// The name of a class is a part of those of its private members ("Private name mangling").
	for member := range s.Children() {
		if isMangled(member.Text()) && len(r.Mentioning(tree.Python, tree.NameOf(mangled(s, member.Text())))) > 0 {
			return "a private member is used under its mangled name"
		}
	}
	return ""
}

func (r *rules) AdaptRename(rename *core.Rename) {
	if strings.HasPrefix(rename.New, "__") && !strings.HasPrefix(rename.Old, "__") {
		rename.Refuse(tree.Node{}, rename.New+" starts with two underscores, which Python gives a meaning")
	}
	r.refuseScopeReaders(rename)
	r.refuseInjection(rename)
	r.refuseKeywords(rename)
	for _, use := range rename.Uses {
		if r.alwaysMeans(use, rename.Symbols) {
			rename.Respell(use, use.Span(), rename.New)
		}
	}
}

// alwaysMeans reports whether an attribute is one of some members in each of the classes that its receiver may have.
func (r *rules) alwaysMeans(name tree.Node, members []core.Symbol) bool {
	if name.Role() != role.Member || importOf(name).Exists() {
		return false
	}
	receiver := r.typeOf(name.Parent().First())
	return receiver.Is(core.Union) && !slices.ContainsFunc(receiver.Args, func(t *core.Type) bool {
		return !t.Is(core.Null) && !slices.Contains(members, r.attributeIn(t, name.Name()).symbol)
	})
}

// refuseScopeReaders cites the calls that see locals by their names.
func (r *rules) refuseScopeReaders(rename *core.Rename) {
	for _, scope := range rename.Scopes {
		for n := range r.DetailNode(scope).Subtree() {
			if n.Role() == role.Callee && slices.Contains([]string{"locals", "eval", "exec"}, n.Text()) {
				rename.Refuse(n, "it can be looked up by its name at run time")
			}
		}
	}
}

// refuseInjection keeps the parameters that a framework may fill by name, as pytest and web routes do.
func (r *rules) refuseInjection(rename *core.Rename) {
	for _, routine := range rename.Callees {
		isBound := routine.Kind() != tree.Function && !routine.Has(mod.Static)
		if isBound && routine.Node().Child(role.Param).Text() == rename.Old {
			continue
		}
		isTest := routine.Has(mod.Test) || strings.HasPrefix(routine.Text(), "test")
		if isTest || r.Exposure(routine).Via == via.Framework {
			rename.Refuse(routine.Node().Child(role.Name), "a framework may pass it by its name")
		}
	}
}

// fieldCopiers take the fields of a data class as keywords.
var fieldCopiers = strings.Fields("replace _replace evolve partial")

// refuseKeywords cites the keywords and ** arguments that may be passed on to a parameter,
// or to a field from which a constructor may be made.
func (r *rules) refuseKeywords(rename *core.Rename) {
	var callees []tree.Name
	if len(rename.Callees) > 0 {
		callees = rename.Aliases
	}
	for _, s := range rename.Symbols {
		if s.Kind() == tree.Field && !s.Decl().InBody && slices.ContainsFunc(r.withSubtypes(s.Parent()), r.mayTakeFields) {
			callees = append(callees, s.Parent().Name())
		}
	}
	if len(callees) == 0 {
		return
	}
	isCallee := func(n tree.Node) bool { return slices.Contains(callees, n.Name()) }
	for _, file := range r.Mentioning(tree.Python, callees...) {
		for n := range r.Detail(file).Root().Subtree() {
			if n.Kind() != tree.Spread || n.Op() != token.StarStar || n.Role() != role.Argument {
				continue
			}
			if callee := n.Parent().LastName(); isCallee(callee) || len(rename.Symbols) > 0 && callee.Text() == "cls" {
				rename.Refuse(n, "a ** argument may hold its name")
			}
		}
	}
	for _, label := range rename.Others {
		if label.Role() != role.Label || r.resolve(label).Use != core.NoUse {
			continue
		}
		call := label.Parent().Parent()
		copiesFields := len(rename.Symbols) > 0 && slices.Contains(fieldCopiers, call.LastName().Text())
		if copiesFields || !r.callsOutside(call) || slices.ContainsFunc(slices.Collect(call.Subtree()), isCallee) {
			rename.Refuse(label, "a keyword argument of this name may reach it")
		}
	}
}

// mayTakeFields reports whether a decorator, a base or a metaclass can make a constructor of the fields of a class.
func (r *rules) mayTakeFields(class core.Symbol) bool {
	isNamedTuple := r.isSubtype(core.NamedType(class), r.modelType("typing", "NamedTuple"))
	isDecorated := class.Node().Child(role.Attribute).Exists()
	return isNamedTuple || isDecorated || r.hasUnseenBase(class) || r.registrar(class) != ""
}

func (r *rules) callsOutside(call tree.Node) bool {
	if !call.LastName().Exists() {
		return false
	}
	callee := r.resolve(call.LastName())
	return callee.First().IsOutside() || !callee.Exists() && callee.Doubt == core.External
}
