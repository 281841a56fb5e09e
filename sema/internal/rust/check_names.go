package rust

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// unlistedNames are in every module's scope, although the model's prelude lacks them: the rarer standard macros,
// the built-in attributes that can be imported, and the crates of the toolchain.
var unlistedNames = nameSet(`assert_matches debug_assert_matches cfg_select concat_bytes concat_idents const_format_args
	format_args_nl is_x86_feature_detected log_syntax trace_macros type_ascribe deref asm global_asm pattern_type
	test bench derive global_allocator test_case Debug Hash`)

// checkPath judges one segment of a path by the modules that lead to it.
func (r *rules) checkPath(name tree.Node, answer core.Answer) core.Finding {
	whole := name.Whole()
	if isDotted(name) || whole.Role() == role.Label || name.Role() == role.Alias {
		return core.Finding{}
	}
	var container binding
	code, ns := core.UnknownName, namespaceOf(whole)
	isQualified := name.Role() == role.Member && name.Parent().Child(role.Receiver).Exists()
	if item := importItemAround(whole); item.Exists() {
		path := usePathOf(item, whole)
		path.segments = path.segments[:len(path.segments)-1]
		code, ns, isQualified = core.UnresolvedImport, types, len(path.segments) > 0
		container = r.followUsePath(path, types, nil)
	} else if isQualified {
		container = r.container(name.Parent().Child(role.Receiver))
	}
	owner := r.contents(container.item())
	switch {
	case isQualified && isModule(owner) && answer.Exists():
		return r.checkPrivacy(name, owner)
	case answer.Exists(), len(r.macros().named[name.Name()]) > 0:
		return core.Finding{}
	case !isQualified:
		return r.checkFirstSegment(code, name, ns)
	case !isModule(owner):
		return r.checkVariant(name, owner)
	case owner.InLibrary() && !r.mountingOf(owner).Exists() && (ns == macros || code == core.UnresolvedImport):
		// Any file of the library, in any build, may export a macro to its root.
		return core.Finding{}
	case container.doubt != core.NoDoubt || isPrimitive(name.Parent().First().Name()),
		r.mayHold([]core.Symbol{owner}, name, ns):
		return core.Finding{}
	}
	found := core.Findingf(code, name, "%s has no %s", cmp.Or(r.QualifiedName(owner), "the crate"), name.Text())
	if elsewhere := r.importPathOf(name); elsewhere != "" {
		found.Message += ", but there is " + elsewhere
	}
	return found
}

func (r *rules) checkFirstSegment(code core.ProblemCode, name tree.Node, ns namespace) core.Finding {
	from := r.Enclosing(name)
	own := r.crateOf(from)
	mayBeCrate := code == core.UnresolvedImport || isPrefix(name.Whole())
	var scopes []core.Symbol
	for s := from; s.Exists(); s = around(s) {
		scopes = append(scopes, s)
	}
	if mayBeCrate && own.edition() <= "2015" || ns == macros {
		scopes = append(scopes, own.root.Top())
	}
	switch {
	case isPrimitive(name.Name()) || unlistedNames[name.Name()] && (ns == macros || code == core.UnresolvedImport),
		ns == macros && r.takesOutsideMacros(own),
		mayBeCrate && r.mayBeCrate(own, name),
		r.fromPreludes(from, name.Name(), types).exists(),
		// We follow the hygiene of variables only so far.
		name.Is(tree.Synthetic) && !mayBeCrate,
		r.mayNotBeAUse(name), r.mayHold(scopes, name, ns), r.mayBeDeclaredInCode(name):
		return core.Finding{}
	}
	found := core.Findingf(code, name, "%s is not declared", name.Text())
	if mayBeCrate && !isCapitalized(name) {
		found.Message = name.Text() + " is neither a module here nor a dependency"
	}
	if code == core.UnknownName {
		found.Import = importFix(name, r.importPathOf(name))
	}
	return found
}

// checkVariant takes a name in camel case after an enum, which nothing but a variant can be.
func (r *rules) checkVariant(name tree.Node, enum core.Symbol) core.Finding {
	whole := name.Whole()
	if enum.Kind() != tree.Enum && !importItemAround(whole).Exists() {
		enum = declarationOf(r.lower().valueType(name.Parent().Child(role.Receiver)))
	}
	isType := namespaceOf(whole) == types && whole.Parent().Kind() != tree.New
	isVariant := isCapitalized(name) && strings.ToUpper(name.Text()) != name.Text() && !isType
	if !isVariant || enum.Kind() != tree.Enum || !r.isSole(enum) || len(enum.Declared(name.Name())) > 0 {
		return core.Finding{}
	}
	return core.Findingf(core.UnknownMember, name, "%s has no variant %s", enum.Text(), name.Text()).Against(enum)
}

// checkPrivacy finds a name of which a module has only declarations and imports that are hidden from its use.
func (r *rules) checkPrivacy(name tree.Node, module core.Symbol) core.Finding {
	from := r.Enclosing(name)
	declared, scope := module.Declared(name.Name()), r.scopeOf(module)
	isOffered := func(leaf *imported) bool {
		return r.isVisible(leaf.item, leaf.item.Modifiers(), module, moduleOf(from)) || mayBeRewritten(leaf.item)
	}
	switch {
	case slices.ContainsFunc(declared, func(s core.Symbol) bool { return !r.isHidden(s, from) }),
		slices.ContainsFunc(scope.named[name.Name()], isOffered), slices.ContainsFunc(scope.globs, isOffered),
		module.IsPartial() || scope.hasMacros || len(r.macros().named[name.Name()]) > 0,
		r.isShared(module.File), r.isShared(from.File):
	case len(declared) > 0:
		return r.inaccessible(name, declared[0])
	case len(scope.named[name.Name()]) > 0:
		return core.Findingf(core.Inaccessible, name, "%s imports %s only for itself", r.QualifiedName(module), name.Text())
	}
	return core.Finding{}
}

// takesOutsideMacros reports whether #[macro_use] opens a crate whose macros we may not know.
func (r *rules) takesOutsideMacros(own *crate) bool {
	return slices.ContainsFunc(r.scopeOf(own.root.Top()).imports, func(leaf *imported) bool {
		isOpening := func(directive tree.Node) bool { return directive.Name() == words.macroUse }
		return leaf.extern && slices.ContainsFunc(everyDirective(leaf.item), isOpening)
	})
}

// mayBeCrate allows for a library that is not named quite like its package, as md5 in md-5 and ini in rust-ini.
func (r *rules) mayBeCrate(own *crate, name tree.Node) bool {
	isLike := func(dependency string) bool { return isNamedAfter(dependency, name.Text()) }
	isReference := func(reference project.Reference) bool { return reference.Alias == name.Text() }
	isExtern := func(leaf *imported) bool { return leaf.extern }
	root, owner := r.scopeOf(own.root.Top()), own.project
	switch {
	case owner == nil || owner.Kind != project.Cargo:
		return !isCapitalized(name)
	case name.Ancestor(tree.Import).Modifiers().Has(mod.Extern), slices.ContainsFunc(root.named[name.Name()], isExtern):
		return true
	}
	return root.hasMacros && !isCapitalized(name) ||
		slices.ContainsFunc(owner.Packages, isLike) || slices.ContainsFunc(owner.References, isReference)
}

// isInAttributes reports whether the attributes of a declaration may spell a word.
func (r *rules) isInAttributes(word string, s core.Symbol) bool {
	n := r.DetailNode(s)
	start, end := n.Span().Start, s.Decl().NameSpan.Start
	return start > end || end > n.File().Size || strings.Contains(n.File().Text[start:end], word)
}

// isNamedAfter reports whether a name holds another, in any case and with any underscores.
func isNamedAfter(name, other string) bool {
	plain := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }
	return strings.Contains(plain(name), plain(other))
}

// mayBeDeclaredInCode reports whether a block around a name has a statement that a macro may turn into declarations.
func (r *rules) mayBeDeclaredInCode(name tree.Node) (may bool) {
	for block := name.Ancestor(tree.Block); block.Exists() && !may; block = block.Ancestor(tree.Block) {
		if block.Role() == role.Members && block.Parent().Kind().IsDeclaration() {
			continue
		}
		block.Walk(func(n tree.Node) bool {
			if n.Kind() == tree.MacroCall && !n.First().Holds(name) {
				may = may || keyOf(n) == words.include || !r.takesCode(n) || r.mayBeMoved(n.Last())
			}
			return n.Kind() == tree.MacroCall && rusttree.IsExpanded(n) || n.Role() == role.Members
		})
	}
	return may
}

// offeredImports returns the imports of a scope that code in another can reach, in any build.
func (r *rules) offeredImports(owner, from core.Symbol) []*imported {
	return core.Keep(r.scopeOf(owner).imports, func(leaf *imported) bool {
		return owner == from || r.isVisible(leaf.item, leaf.item.Modifiers(), owner, moduleOf(from))
	})
}

// openedBy returns a scope, and the modules and enums that its globs open.
func (r *rules) openedBy(scope core.Symbol) []core.Symbol {
	return append(core.Closure(scope, func(owner core.Symbol) (opened []core.Symbol) {
		for _, leaf := range r.offeredImports(owner, scope) {
			if !leaf.glob {
				continue
			}
			if source := r.contents(r.importTarget(leaf, types).item()); source.Exists() && !source.IsPartial() {
				opened = append(opened, source)
			}
		}
		return opened
	}), scope)
}

// mayHold reports whether some scopes may have a name that no lookup has found. An import of it that leads nowhere
// counts, because that is where the error is.
func (r *rules) mayHold(scopes []core.Symbol, name tree.Node, ns namespace) bool {
	isLowerValue := ns != types && !isCapitalized(name)
	mayBeBeside := func(s core.Symbol) bool {
		// Derives add types and constants, but functions only under the name of their type.
		isContained := isLowerValue && s.Kind().IsType() || r.hasOnlyContainedMacros(s.Node())
		return !isContained || s.Name() != 0 && isNamedAfter(name.Text(), s.Text()) || r.isInAttributes(name.Text(), s)
	}
	// A call cannot define the macro that it calls.
	mayWrite := func(callee tree.Name) bool { return ns != macros || callee != name.Name() }
	mayImport := func(leaf *imported) bool {
		if !leaf.glob {
			return leaf.name.Name() == name.Name() && leaf.item.Span() != name.Ancestor(tree.Import).Span()
		}
		source := r.contents(r.importTarget(leaf, types).item())
		// The standard preludes have traits alone.
		hasFunctions := source.Kind() != tree.Enum && (source.Text() != "prelude" || !source.IsBuiltIn())
		return !source.Exists() || source.IsPartial() && (!isLowerValue || hasFunctions)
	}
	for _, scope := range core.Keep(scopes, holdsItems) {
		for _, owner := range r.openedBy(scope) {
			isDeclared := func(s core.Symbol) bool { return isModule(owner) && ns.holds(s) && r.canSee(moduleOf(scope), s) }
			switch {
			case owner.IsPartial() || owner.File.Outline.Damaged() || slices.ContainsFunc(r.scopeOf(owner).callees, mayWrite),
				mayBeRewritten(owner.Node()), len(r.graph.swapped[r.mountingOf(owner)]) > 0,
				slices.ContainsFunc(owner.Declared(name.Name()), isDeclared),
				slices.ContainsFunc(r.extensibleIn(owner), mayBeBeside),
				slices.ContainsFunc(r.offeredImports(owner, scope), mayImport):
				return true
			}
		}
	}
	return false
}

// importPathOf returns the path by which the one item of a name can be imported: the workspace's, or else std's.
func (r *rules) importPathOf(name tree.Node) string {
	var paths []string
	for _, s := range r.Named(tree.Rust, name.Name()) {
		if s.IsOutside() && len(paths) > 0 && !strings.HasPrefix(paths[0], "std::") {
			break
		}
		if path := r.pathTo(s, r.Enclosing(name)); path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	if len(paths) != 1 {
		return ""
	}
	return paths[0]
}

// pathTo returns how the code in a declaration can name an item: through the outermost module that offers it.
func (r *rules) pathTo(s, from core.Symbol) (path string) {
	if s.IsFile() && r.mountingOf(s).Exists() {
		s = r.mountingOf(s)
	}
	if s.IsFile() {
		if s.File == r.crateOf(from).root {
			return "crate"
		}
		if name := r.crateOf(s).Name; r.externCrate(r.crateOf(from), nameOf(name)).symbol == s {
			return name
		}
		return ""
	}
	if !isModule(s.Parent()) || r.isInactive(s) || !r.canSee(moduleOf(from), s) {
		return ""
	}
	for module := s.Parent(); module.Exists(); module = r.parentModule(module) {
		isOffered := func(ns namespace) bool {
			q := lookup{scope: moduleOf(from), name: s.Name(), ns: ns}
			return (&search{rules: r, lookup: q}).in(module, q.scope).symbol == s
		}
		if !slices.ContainsFunc(namespaces, isOffered) {
			continue
		}
		if prefix := r.pathTo(module, from); prefix != "" {
			path = prefix + "::" + s.Text()
		}
	}
	return path
}

// importFix puts a use declaration before the first item of the module around a node.
func importFix(at tree.Node, path string) core.Fix {
	holder := cmp.Or(at.Ancestor(tree.Module).Child(role.Members), at.File().Root())
	for item := range holder.Children() {
		if path == "" || item.Kind() == tree.Attribute || item.Span().Start > at.File().Size {
			continue
		}
		before := at.File().Text[:item.Span().Start]
		start := strings.LastIndexByte(before, '\n') + 1
		indent := before[start:]
		if strings.TrimSpace(indent) != "" {
			start, indent = len(before), ""
		}
		// Its doc comment stays with the item.
		for start > 0 && start == strings.LastIndexByte(before[:start], '\n')+1 {
			previous := strings.LastIndexByte(before[:start-1], '\n') + 1
			if !strings.HasPrefix(strings.TrimSpace(before[previous:start]), "///") {
				break
			}
			start = previous
		}
		title := "use " + path + ";"
		span := tree.Span{Start: uint32(start), End: uint32(start)}
		return core.Fix{Title: title, Span: span, Text: indent + title + "\n"}
	}
	return core.Fix{}
}
