package framework

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/internal/rust"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// target is a file of a crate that "cargo test" builds.
type target struct {
	*Finder
	file      *core.File
	crate     project.Crate
	mountings []core.Symbol // the "mod name;" that lead to the file
}

func (f *Finder) cargoTests(file *core.File) (tests []Test) {
	t := target{Finder: f, file: file}
	t.crate, t.mountings = rust.PlaceOf(f.Resolver, file)
	if t.crate.Kind == project.BuildScript {
		return nil
	}
	for s := range file.Symbols() {
		if test, found := t.written(s); found {
			tests = append(tests, test)
		}
	}
	if test, found := t.madeByMacros(); found {
		tests = append(tests, test)
	}
	if test, found := t.documentation(); found {
		tests = append(tests, test)
	}
	return tests
}

// directivesOf returns what the attributes of an item, a file or a member list say.
func directivesOf(holder tree.Node) (directives []tree.Node) {
	for attribute := holder.First(); attribute.Role() == role.Attribute; attribute = attribute.Next() {
		directives = slices.AppendSeq(directives, attribute.Children())
	}
	return directives
}

// written takes a function with a test's attribute, and the main of a test that has no harness.
func (t target) written(s core.Symbol) (Test, bool) {
	if s.Kind() != tree.Function || s.Decl().InBody {
		return Test{}, false
	}
	isTest := s.Text() == "main" && t.isOwnHarness()
	isExact, isIgnored := true, false
	for _, directive := range directivesOf(s.Node()) {
		macro := directive.Child(role.Callee).LastName().Text()
		isTest = isTest || directive.Text() == "test" || hasTestAttribute(directive)
		isIgnored = isIgnored || directive.Text() == "ignore"
		// Any other macro may put a module of cases in the function's place.
		isExact = isExact && (macro == "" || macro == "test")
	}
	if !isTest {
		return Test{}, false
	}
	call, isBuilt := t.invocation(s.Node(), t.targetOptions())
	name := t.pathOf(s)
	if isInUnknownMacro(s.Node()) || t.crate.Testing.Target == "" {
		// The modules around it are not known.
		name, isExact = s.Text(), false
	}
	if !t.crate.Testing.NoHarness {
		call.Selectors = []string{name}
	}
	if isExact {
		call.Option = append(call.Option, "--exact")
	}
	return Test{Symbol: s, Disabled: isIgnored || !isBuilt, Invocation: call}, true
}

func isInUnknownMacro(n tree.Node) bool {
	call := n.Ancestor(tree.MacroCall)
	return call.Exists() && (!rusttree.IsExpanded(call) || isInUnknownMacro(call))
}

func (t target) isOwnHarness() bool {
	return t.crate.Testing.NoHarness && t.crate.Kind == project.Test && t.crate.Root == t.file.Path
}

// madeByMacros takes the file for one test if a macro among its items may make any.
func (t target) madeByMacros() (Test, bool) {
	test := Test{Symbol: t.file.Top()}
	var calls []tree.Node
	t.file.Outline.Root().Walk(func(n tree.Node) bool {
		if n.Kind() == tree.MacroCall && !rusttree.IsExpanded(n) && (t.isOwnHarness() || t.makesTests(n)) {
			calls = append(calls, n)
		}
		return !n.Kind().IsDeclaration() || n.Kind() == tree.Module
	})
	if len(calls) == 0 {
		return test, false
	}
	module := t.Enclosing(calls[0])
	for _, call := range calls {
		if t.Enclosing(call) != module {
			module = t.file.Top()
		}
		for item := range call.Child(role.Members).Children() {
			if function := t.SymbolOf(item); function.Kind() == tree.Function {
				test.Around = append(test.Around, function)
			}
		}
	}
	call, isBuilt := t.invocation(calls[0], t.targetOptions())
	if name := t.pathOf(module); name != "" && t.crate.Testing.Target != "" && !t.crate.Testing.NoHarness {
		call.Selectors = []string{name + "::"}
	}
	test.Invocation = call
	return test, isBuilt
}

// makesTests goes by the tokens of a macro's use and definition. In test code, any outside macro may make tests.
func (t target) makesTests(call tree.Node) bool {
	if hasTestAttribute(call) {
		return true
	}
	name := call.Child(role.Callee).LastName()
	macros := t.macrosNamed(name)
	if len(macros) == 0 && name.Text() != "lazy_static" && name.Text() != "cfg_if" {
		return t.isTestCode(t.Enclosing(call)) && !slices.ContainsFunc(t.itemsOf(call), isMarked)
	}
	for i := 0; i < len(macros); i++ {
		if hasTestAttribute(macros[i].Node()) {
			return true
		}
		if !mentions(macros[i].File, "test") {
			continue
		}
		for inner := range t.DetailNode(macros[i]).Subtree() {
			if inner.Role() != role.Callee || inner.Parent().Kind() != tree.MacroCall {
				continue
			}
			isNew := func(macro core.Symbol) bool { return !slices.Contains(macros, macro) }
			macros = append(macros, core.Keep(t.macrosNamed(inner.LastName()), isNew)...)
		}
	}
	return false
}

func hasTestAttribute(macro tree.Node) bool { return macro.Child(role.Modifier).Text() == "test" }

func isMarked(item tree.Node) bool { return item.Modifiers().Has(mod.Test) }

func (t target) itemsOf(call tree.Node) []tree.Node {
	return slices.Collect(call.Child(role.Members).Children())
}

func (t target) macrosNamed(name tree.Node) []core.Symbol {
	isMacro := func(s core.Symbol) bool { return s.Kind() == tree.Macro }
	return slices.Clip(core.Keep(t.Named(tree.Rust, name.Name()), isMacro))
}

func (t target) isTestCode(module core.Symbol) bool {
	isForTests := func(s core.Symbol) bool { return s.Has(mod.Test) }
	return t.crate.Kind == project.Test || isForTests(module) || slices.ContainsFunc(t.mountings, isForTests)
}

// documentation takes the examples in a library's file for one test. rustdoc names each after its file.
func (t target) documentation() (Test, bool) {
	isLibrary := t.crate.Kind == project.Lib || t.crate.Kind == project.ProcMacro
	if !isLibrary || t.crate.Testing.NoDocTests || t.file.Outline.Root().Last().Text() != rusttree.DocTests ||
		t.isTestCode(t.file.Top()) {
		return Test{}, false
	}
	test := Test{Symbol: t.file.Top(), Name: t.file.Path + " (doc tests)"}
	for name := range t.Detail(t.file).Root().Last().Children() {
		test.Mentions = append(test.Mentions, name.Name())
	}
	call, isBuilt := t.invocation(t.file.Outline.Root(), []string{"--doc"})
	call.Selectors = []string{path.Base(t.file.Path)}
	test.Invocation = call
	return test, isBuilt
}

// rustKeywords can name a test only behind "r#".
var rustKeywords = sync.OnceValue(func() []string { return frontend.Keywords(tree.Rust) })

// pathOf returns the path of an item in its crate.
func (t target) pathOf(s core.Symbol) string {
	parts := strings.Split(t.qualifiedName(s), "::")[1:]
	for i, part := range parts {
		if slices.Contains(rustKeywords(), part) {
			parts[i] = "r#" + part
		}
	}
	return strings.Join(parts, "::")
}

func (t target) targetOptions() []string {
	switch {
	case t.crate.Testing.Target == "":
		return nil
	case t.crate.Kind == project.Lib || t.crate.Kind == project.ProcMacro:
		return []string{"--lib"}
	}
	return []string{"--" + string(t.crate.Kind), t.crate.Testing.Target}
}

// invocation builds the code at a node, and reports whether any choice of features does.
func (t target) invocation(n tree.Node, options []string) (_ Invocation, isBuilt bool) {
	owner := t.file.Project()
	features := slices.Concat(owner.Testing.WorkspaceFeatures, t.crate.Testing.RequiredFeatures)
	features, isBuilt = appendFeatures(features, n)
	for _, mounting := range t.mountings {
		var isMounted bool
		features, isMounted = appendFeatures(features, mounting.Node())
		isBuilt = isBuilt && isMounted
	}
	isDefault := func(name string) bool { return slices.Contains(owner.Testing.DefaultFeatures, name) }
	features = slices.DeleteFunc(features, isDefault)
	words := []string{"cargo", "test"}
	if owner.Testing.DefaultMembers {
		words = append(words, "-p", owner.Name)
	}
	words = append(words, options...)
	if len(features) > 0 {
		slices.Sort(features)
		words = append(words, "--features", strings.Join(slices.Compact(features), ","))
	}
	return Invocation{Framework: "cargo", Folder: path.Dir(owner.Path), Words: words, Option: []string{"--"}}, isBuilt
}

// appendFeatures adds the features without which cfg leaves out a node, and reports whether those are enough.
func appendFeatures(features []string, n tree.Node) (_ []string, enough bool) {
	given, isInactive := len(features), false
	for ; n.Exists(); n = n.Parent() {
		isInactive = isInactive || n.Kind() == tree.Inactive
		for _, directive := range directivesOf(n) {
			if directive.Text() == "cfg" && !directive.Child(role.Condition).Exists() {
				return features, false
			}
			for feature := range directive.All(role.Condition) {
				features = append(features, feature.Text())
			}
		}
	}
	return features, !isInactive || len(features) > given
}
