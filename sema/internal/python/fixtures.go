package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// pluginFixtures are those of pytest and its usual plug-ins that give objects of their own.
var pluginFixtures = setOf(`monkeypatch mocker caplog capsys capfd recwarn tmp_path tmp_path_factory tmpdir client
	admin_client rf httpx_mock requests_mock`)

// fixtureType gives a parameter of a test or fixture the value of the pytest fixture of its name.
func (r *rules) fixtureType(parameter tree.Node) *core.Type {
	function := r.SymbolOf(parameter.Parent())
	isFixture := hasDecorator(function.Node(), nameFixture)
	if !isFixture && !isFoundByTestRunner(function) || r.mayBeParametrized(function, parameter.Text()) {
		return nil
	}
	fixture := r.fixture(function, parameter.Name())
	if !fixture.Exists() {
		if pluginFixtures[parameter.Text()] && !r.hasRival(fixture, parameter.Name()) {
			return cmp.Or(r.pluginFixtureType(parameter.Text()), outsideObject)
		}
		return nil
	}
	// The fixture is sought from the test that runs, which may be in a subclass, or nearer to another of the name.
	isInherited := !function.Parent().IsFile() && len(r.withSubtypes(function.Parent())) > 1
	if (isFixture || isInherited) && r.hasRival(fixture, parameter.Name()) {
		r.Assume(core.Inferred)
	}
	value := r.result(fixture)
	if isOfModel(value) && isYielding[value.Symbol.Text()] {
		return value.Arg(0)
	}
	return value
}

// pluginFixtureType returns the class of what an installed plug-in gives for a fixture, or nil.
func (r *rules) pluginFixtureType(name string) *core.Type {
	switch {
	case name == "tmp_path":
		return plainValue
	case name == "mocker":
		return r.libraryClass("pytest_mock", "MockerFixture")
	case strings.HasSuffix(name, "client") && r.libraryModule("pytest_django") != nil:
		return r.libraryClass("django.test", "Client")
	}
	return nil
}

var isYielding = setOf("Generator Iterator Iterable AsyncGenerator AsyncIterator")

// hasRival reports whether the workspace has another fixture of a name.
func (r *rules) hasRival(fixture core.Symbol, name tree.Name) bool {
	return slices.ContainsFunc(r.Named(tree.Python, name), func(other core.Symbol) bool {
		return other != fixture && hasDecorator(other.Node(), nameFixture)
	})
}

// mayBeParametrized reports whether a mark or a hook may give a parameter values of its own.
func (r *rules) mayBeParametrized(function core.Symbol, parameter string) bool {
	quotesName := func(holder tree.Node) bool {
		for n := range holder.Subtree() {
			text, _ := stringValue(n)
			if tree.HasWord(text, parameter) || n.Role() == role.Label && n.Text() == parameter {
				return true
			}
		}
		return false
	}
	for around := function; around.Exists(); around = around.Parent() {
		marks := slices.Collect(around.Node().All(role.Attribute))
		for _, variable := range around.Declared(namePytestMark) {
			marks = append(marks, r.DetailNode(variable).Parent())
		}
		if slices.ContainsFunc(marks, quotesName) || len(around.Declared(nameGenerateTests)) > 0 {
			return true
		}
	}
	return false
}

// fixture looks in the function's class and module, then in each conftest.py above it.
func (r *rules) fixture(function core.Symbol, name tree.Name) core.Symbol {
	var proposed []core.Symbol
	if class := function.Parent(); isClassSymbol(class) {
		proposed = append(proposed, r.search(r.class(class).order, name).symbol)
	}
	modules := []*module{r.byKey[moduleKey(function.File)]}
	for folder := function.File.Path; folder != "."; {
		folder = path.Dir(folder)
		modules = append(modules, r.byKey[path.Join(folder, "conftest")])
	}
	for _, m := range modules {
		if m != nil {
			proposed = append(proposed, r.answer(r.global(m, name)).First())
		}
	}
	for _, found := range proposed {
		if found != function && hasDecorator(found.Node(), nameFixture) {
			return found
		}
	}
	return core.Symbol{}
}

// inheritsTestClient reports whether a value has the "client" that a web framework's TestCase makes.
func (r *rules) inheritsTestClient(value *core.Type) bool {
	class := r.classOf(value)
	return class.Exists() && r.attributeIn(value, nameClient).doubt == core.External &&
		strings.HasSuffix(r.registrar(class), "TestCase")
}
