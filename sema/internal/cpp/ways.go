package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

func (r *rules) Ways(root tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	w := wayFinder{r, r.FileOf(root), wanted, report}
	for n := range root.Subtree() {
		switch n.Kind() {
		case tree.Ident:
			w.undecidedConstruction(n)
		case tree.Call:
			w.lateOverloads(n)
			w.forwarding(n)
			w.handedAsArgument(n.Child(role.Callee), n)
			w.aggregate(n)
			w.qtMethod(n)
		case tree.Generic:
			w.handedAsType(n)
		case tree.Initializer, tree.New:
			w.aggregate(n)
		case tree.Local:
			w.handedAsArgument(n.Child(role.Type), n.Child(role.Value))
			w.structuredBinding(n)
			w.externVariable(n)
		case tree.ForEach:
			w.rangeFor(n)
		case tree.Unary, tree.Postfix, tree.Binary, tree.Assign, tree.Index, tree.Member:
			w.operator(n)
		case tree.Literal:
			w.quotedName(n)
		case tree.Macro:
			w.macroBody(n)
		}
	}
	w.linkerNames(root)
}

// wayFinder reports the ways of one file.
type wayFinder struct {
	*rules
	file   *core.File
	wanted func(tree.Name) bool
	report func(core.Way)
}

// add reports a way to those of its targets that are wanted, if there are any.
func (w wayFinder) add(way core.Way) {
	way.Targets = core.Keep(way.Targets, func(s core.Symbol) bool { return !s.IsOutside() && w.wanted(s.Name()) })
	if len(way.Targets) > 0 {
		w.report(way)
	}
}

// lateOverloads reports what a call in a template finds only when it is instantiated: the functions of its arguments'
// namespaces ([temp.dep.candidate]) and the explicit specializations, which may all be declared further down.
func (w wayFinder) lateOverloads(call tree.Node) {
	callee := calleeOf(call)
	name := writtenName(callee)
	if !name.Exists() || !w.wanted(name.Name()) || !w.callsByName(callee, w.bindingOf(name)) {
		return
	}
	late := w.lateSpecializations(call)
	if isUnqualified(callee) && w.bindingOf(name).in == nil && slices.ContainsFunc(w.argumentsOf(call), isGenericValue) {
		at, all := w.lookupAt(name), w.indexOf(name.Name())
		for _, space := range all.namespaces {
			b := all.buckets[space]
			late = append(late, core.Keep(slices.Concat(b.symbols, b.friends), func(s core.Symbol) bool {
				return isRoutine(s) && !s.IsOutside() && !w.sees(&at, s) && !w.isAmong(w.selected(call).overloads, s) &&
					w.takes(s, call.Count(role.Argument)) && w.graph.mayMeet(w.file, s.File)
			})...)
		}
	}
	w.add(core.Way{At: name, Doubt: core.Dependent, Targets: late})
}

// undecidedConstruction reports a construction for which no one constructor is sure.
func (w wayFinder) undecidedConstruction(name tree.Node) {
	if name.Role() == role.Name || !w.wanted(name.Name()) || name.Parent().Kind() == tree.MacroCall {
		return
	}
	chosen := w.invocable(name.Whole(), w.bindingOf(name))
	among := selection{overloads: slices.Concat(chosen.overloads, chosen.misfits)}.symbols()
	if chosen.doubt != core.NoDoubt && len(among) > 0 && among[0].Kind() == tree.Constructor {
		w.report(core.Way{At: name, Doubt: chosen.doubt, Pattern: core.Pattern{Name: among[0].Name(), Among: among}})
	}
}

// externVariable reports the variable that "extern int x;" in a block declares ([basic.link]).
func (w wayFinder) externVariable(local tree.Node) {
	if !local.Modifiers().Has(mod.Extern) || !w.wanted(local.Name()) {
		return
	}
	space := w.enclosingNamespace(w.Enclosing(local))
	variables := core.Keep(w.Named(tree.Cpp, local.Name()), func(s core.Symbol) bool {
		return s.Kind().IsData() && w.home(s) == space && (s.File == w.file || !isInternal(s))
	})
	w.add(core.Way{At: local.Child(role.Name), Targets: variables, Use: core.Read})
}

func (r *rules) WayKeys(s core.Symbol) []tree.Name {
	s = r.declarationOf(s)
	class := s.Parent()
	switch {
	case s.Kind() == tree.Operator:
		return r.operandKeys(s)
	case isRoutine(s) && (s.Name() == nameBegin || s.Name() == nameEnd):
		return []tree.Name{cpptree.RangeFor.Name()}
	case r.isTupleAccessor(s):
		return []tree.Name{cpptree.StructuredBinding.Name()}
	case !isClass(class.Kind()) || !s.Has(mod.Public) || s.Kind() == tree.Constructor || s.Kind() == tree.Destructor:
		return nil
	case isInstanceField(s):
		if slices.ContainsFunc(fieldsOf(class), func(field core.Symbol) bool { return !field.Has(mod.Public) }) {
			return nil
		}
		return r.valueKeys(class)
	case r.isGivenToOutsideBase(class):
		return nil
	}
	return r.handedKeys(class, standardRequirements[s.Name()])
}

func isReachedByValue(s core.Symbol) bool { return s.Kind() != tree.Function && !s.Has(mod.Private) }

// handedKeys returns the words of which a file has one if it hands a class, or one that derives from it, to a template.
// A function's result is followed only for what is wanted of any object, since that leads to many more files.
func (r *rules) handedKeys(class core.Symbol, withResults bool) (keys []tree.Name) {
	for _, derived := range append(r.AllSubtypes(class), class) {
		keys = append(keys, cpptree.Handed(derived.Text()).Name())
	}
	for _, s := range r.declarationsNaming(class.Name()) {
		written := s.Node().Child(role.Type)
		switch {
		case written.Kind() == tree.PointerType && !withResults || written.LastName().Name() != class.Name():
		case s.Kind() == tree.Alias:
			keys = append(keys, cpptree.Handed(s.Text()).Name())
		case s.Kind().IsData() || withResults:
			keys = append(keys, s.Name())
		}
	}
	return keys
}

// valueKeys returns the names of a class, of those that derive from it, and of what is declared with its type.
func (r *rules) valueKeys(class core.Symbol) (keys []tree.Name) {
	for _, s := range slices.Concat(r.AllSubtypes(class), []core.Symbol{class}, r.declarationsNaming(class.Name())) {
		keys = append(keys, s.Name())
	}
	return keys
}

// declarationsNaming returns the declarations whose type or parameters have a name in them.
func (r *rules) declarationsNaming(name tree.Name) (naming []core.Symbol) {
	hasName := func(declaration tree.Node) bool { return holdsName(declaration.Child(role.Type), name) }
	for _, file := range r.Listing(tree.Cpp, name) {
		for s := range file.Symbols() {
			if hasName(s.Node()) || slices.ContainsFunc(slices.Collect(s.Node().All(role.Param)), hasName) {
				naming = append(naming, s)
			}
		}
	}
	return naming
}

// SearchKeys gives a constructor the aliases of its class, and the fields that it initializes.
func (r *rules) SearchKeys(s core.Symbol) (keys []tree.Name) {
	if s.Kind() != tree.Constructor {
		return nil
	}
	for _, other := range r.declarationsNaming(s.Name()) {
		if other.Kind() == tree.Alias || other.Kind() == tree.Field {
			keys = append(keys, other.Name())
		}
	}
	return keys
}

// Proxies gives a specialization the uses of its template, and a definition those of what the linker joins to it.
func (r *rules) Proxies(s core.Symbol) (proxies []core.Proxy) {
	if isSpecialization(s) && !isRoutine(s) {
		if primary := r.primaryOf(s); primary.Exists() {
			proxies = append(proxies, core.Proxy{Symbol: primary, Via: via.Dispatch})
		}
	}
	if s.Has(mod.Forward) || isInternal(s) {
		return proxies
	}
	for _, other := range r.Named(tree.Cpp, s.Name()) {
		isAlike := other.Kind() == s.Kind() && other.Node().Count(role.Param) == s.Node().Count(role.Param)
		if isAlike && (r.replaces(s, other) || r.definesForC(s, other)) {
			proxies = append(proxies, core.Proxy{Symbol: other})
		}
	}
	return proxies
}

func (r *rules) replaces(definition, weak core.Symbol) bool {
	return weak.File != definition.File && cpptree.Weak.On(weak.Node()) && r.home(weak) == r.home(definition)
}

var entryPoints = nameSet(`main wmain _tmain WinMain wWinMain _tWinMain`)

func (r *rules) Entry(s core.Symbol) core.Entry {
	if s.Kind() == tree.Function && s.Parent().IsFile() && entryPoints[s.Name()] {
		return core.Main
	}
	return core.NoEntry
}
