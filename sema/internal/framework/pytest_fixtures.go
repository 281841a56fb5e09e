package framework

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/internal/python"
)

// setUps are what pytest, unittest and Django call by name around a test. pytestmark applies to all that is beside it.
var setUps = strings.Fields(`setUp tearDown setUpClass tearDownClass asyncSetUp asyncTearDown setUpModule tearDownModule
	setUpTestData setup teardown setup_method teardown_method setup_class teardown_class setup_function
	teardown_function setup_module teardown_module pytestmark`)

// provider is what a class or a module has for the tests that can see it.
type provider struct {
	named   map[string][]core.Symbol
	always  []core.Symbol
	plugins []string
}

// fixtureDecorator returns the decorator that makes a function a fixture, or none.
func (f *Finder) fixtureDecorator(function core.Symbol) tree.Node {
	for decorator := range function.Node().All(role.Attribute) {
		if endsWith("."+f.origin(decorator), ".fixture", ".yield_fixture") {
			return decorator
		}
	}
	return tree.Node{}
}

func (f *Finder) providerOf(scope core.Symbol) *provider {
	return f.python.providers.Get(f.Resolver, scope, func() *provider {
		p := &provider{named: map[string][]core.Symbol{}}
		switch {
		case scope.IsFile():
			for name, s := range python.Globals(f.Resolver, scope.File) {
				f.provide(p, name, s)
			}
		case scope.Exists():
			for s := range scope.Children() {
				f.provide(p, s.Text(), s)
			}
		default:
			for _, file := range core.Keep(f.Files(tree.Python), mayHaveFixtures) {
				for s := range file.Top().Children() {
					f.provide(p, s.Text(), s)
				}
			}
		}
		return p
	})
}

func mayHaveFixtures(file *core.File) bool {
	return mentions(file, "fixture", "yield_fixture", "usefixtures")
}

func (f *Finder) provide(p *provider, name string, s core.Symbol) {
	decorator := f.fixtureDecorator(s)
	switch {
	case decorator.Exists():
		for argument := range decorator.First().All(role.Argument) {
			label, value := argument.Child(role.Label).Text(), argument.Child(role.Value)
			if label == "autouse" && value.Text() != "False" {
				p.always = append(p.always, s)
			} else if given := f.stringsBehind(value); label == "name" && len(given) > 0 {
				name = given[0]
			}
		}
		p.named[name] = append(p.named[name], s)
	case name == "pytest_plugins":
		p.plugins = f.stringsBehind(f.valueOf(s))
	case slices.Contains(setUps, name), strings.HasPrefix(name, "pytest_") && s.Kind().IsRoutine():
		p.always = append(p.always, s)
	}
}

func (f *Finder) valueOf(variable core.Symbol) tree.Node {
	return f.DetailNode(variable).Parent().Child(role.Value)
}

// stringsBehind returns the strings in a node, and in the variables of modules and classes from which it is made.
func (f *Finder) stringsBehind(n tree.Node) (texts []string) {
	seen := map[core.Symbol]bool{}
	for pending := []tree.Node{n}; len(pending) > 0; pending = pending[1:] {
		texts = append(texts, stringsIn(pending[0])...)
		for name := range pending[0].Subtree() {
			if name.Kind() != tree.Ident || name.Role() == role.Name || name.Role() == role.Label {
				continue
			}
			if s := f.Ask(tree.Python).Resolve(name).First(); s.Kind().IsData() && !s.IsOutside() && !seen[s] {
				seen[s] = true
				pending = append(pending, f.valueOf(s))
			}
		}
	}
	return texts
}

// scopesOf returns where pytest looks for a fixture: a module, each conftest.py above it, and the plugins of those.
func (f *Finder) scopesOf(file *core.File) []core.Symbol {
	return f.python.scopes.Get(f.Resolver, file, func() []core.Symbol {
		scopes := []core.Symbol{file.Top()}
		add := func(other *core.File) {
			if other != nil && !slices.Contains(scopes, other.Top()) {
				scopes = append(scopes, other.Top())
			}
		}
		for folder := range foldersAbove(file.Path) {
			add(f.File(path.Join(folder, "conftest.py")))
		}
		for _, plugin := range pytestSettings(file).Plugins {
			add(python.Import(f.Resolver, file, plugin))
		}
		for i := 0; i < len(scopes); i++ {
			for _, plugin := range f.providerOf(scopes[i]).plugins {
				add(python.Import(f.Resolver, scopes[i].File, plugin))
			}
		}
		return scopes
	})
}

// requestsOf returns the names of the fixtures that a function, a class or a mark in a variable asks for.
func (f *Finder) requestsOf(s core.Symbol) []string {
	return f.python.requests.Get(f.Resolver, s, func() (names []string) {
		for parameter := range s.Node().All(role.Param) {
			names = append(names, parameter.Text())
		}
		marks := slices.Collect(s.Node().All(role.Attribute))
		if s.Node().Kind() == tree.Ident && mentions(s.File, "usefixtures") {
			marks = append(marks, f.valueOf(s))
		}
		for _, mark := range marks {
			for call := range mark.Subtree() {
				if call.Kind() == tree.Call && call.LastName().Text() == "usefixtures" {
					names = append(names, f.stringsBehind(call)...)
				}
			}
		}
		// A name that is looked up as the test runs may be any string of the test or of its parameters.
		if s.Kind().IsRoutine() && mentions(s.File, "getfixturevalue", "lazy_fixture", "pytest_lazy_fixtures") {
			names = append(names, f.stringsBehind(f.DetailNode(s))...)
		}
		return names
	})
}

// lookUp finds the fixtures of some names. Where no scope has one, a plugin that we do not see may bring it,
// or a module that is nearer to the test, so every fixture of that name counts.
func (f *Finder) lookUp(names []string, asker core.Symbol, scopes []core.Symbol) (fixtures []core.Symbol) {
	scopes = append(slices.Clip(scopes), core.Symbol{})
	for _, name := range names {
		for _, scope := range scopes {
			found := core.Keep(f.providerOf(scope).named[name], func(s core.Symbol) bool { return s != asker })
			fixtures = append(fixtures, found...)
			if len(found) > 0 {
				break
			}
		}
	}
	return fixtures
}

// needsOf returns the fixtures that something asks for, as they are seen from where it is declared.
func (f *Finder) needsOf(s core.Symbol) []core.Symbol {
	return f.python.needs.Get(f.Resolver, s, func() []core.Symbol {
		if len(f.requestsOf(s)) == 0 {
			return nil
		}
		scopes := f.scopesOf(s.File)
		if s.Parent().Kind() == tree.Class {
			scopes = slices.Concat(f.lineageOf(s.Parent()).classes, scopes)
		}
		return f.lookUp(f.requestsOf(s), s, scopes)
	})
}

func (f *Finder) pytestFixtures(file *core.File) (fixtures []Fixture) {
	if !mayHaveFixtures(file) {
		return nil
	}
	for s := range file.Symbols() {
		if s.Kind().IsRoutine() && !f.fixtureDecorator(s).Exists() {
			continue
		}
		if needs := f.needsOf(s); len(needs) > 0 {
			fixtures = append(fixtures, Fixture{s, needs})
		}
	}
	return fixtures
}

// around returns what is run around a test. What a fixture asks for is looked up from the test,
// so it is listed here too where that finds another than needsOf does.
func (m *module) around(test core.Symbol, classes []core.Symbol) []core.Symbol {
	scopes := slices.Concat(classes, m.scopesOf(m.file))
	pending := m.lookUp(slices.Concat(m.requestsOf(test), m.settings.Fixtures), test, scopes)
	for _, scope := range scopes {
		pending = append(pending, m.providerOf(scope).always...)
	}
	listed := map[core.Symbol]bool{}
	for _, s := range slices.Concat(pending, m.scopesOf(m.file)[1:]) {
		listed[s] = true
	}
	pending = append(pending, classes...)
	seen := map[core.Symbol]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		asker := pending[0]
		if seen[asker] || asker.Kind().IsRoutine() && !m.fixtureDecorator(asker).Exists() {
			continue
		}
		seen[asker] = true
		for _, needed := range m.lookUp(m.requestsOf(asker), asker, scopes) {
			pending = append(pending, needed)
			if asker.Kind() == tree.Class || !slices.Contains(m.needsOf(asker), needed) {
				listed[needed] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(listed), core.Symbol.Compare)
}
