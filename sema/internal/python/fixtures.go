package python

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

var nameFixture = tree.NameOf("fixture")

// fixtureType gives a parameter of a test or fixture the value of the pytest fixture of its name.
// Only pytest's conventions say so, and a plugin or a parametrize mark can overrule them, so it is never proven.
func (r *rules) fixtureType(parameter tree.Node) *core.Type {
	function := r.SymbolOf(parameter.Parent())
	if !strings.HasPrefix(function.Text(), "test") && !hasDecorator(function.Node(), nameFixture) {
		return nil
	}
	fixture := r.fixture(function, parameter.Name())
	if !fixture.Exists() {
		return nil
	}
	value := r.result(fixture)
	if value.Is(core.Named) && value.Symbol.InModel() && (value.Symbol.Text() == "Generator" || value.Symbol.Text() == "Iterator") {
		value = value.Arg(0)
	}
	return unionOf(value, nil)
}

// fixture looks in the function's class and module, then in each conftest.py above it.
func (r *rules) fixture(function core.Symbol, name tree.Name) core.Symbol {
	owners := []core.Symbol{function.Parent(), function.File.Top()}
	for folder := function.File.Path; folder != "."; {
		folder = path.Dir(folder)
		if conftest := r.File(path.Join(folder, "conftest.py")); conftest != nil {
			owners = append(owners, conftest.Top())
		}
	}
	for _, owner := range owners {
		if found := r.lastEntity(owner.Declared(name)); found != function && hasDecorator(found.Node(), nameFixture) {
			return found
		}
	}
	return core.Symbol{}
}

// pytestHooks start the names of the functions that pytest finds in test files and calls.
var pytestHooks = strings.Fields("test setup teardown pytest_")

func isFoundByPytest(s core.Symbol) bool {
	file := path.Base(s.File.Path)
	isTestFile := strings.HasPrefix(file, "test") || strings.HasSuffix(file, "_test.py") || file == "conftest.py"
	if s.Kind() == tree.Class {
		return isTestFile && strings.HasPrefix(s.Text(), "Test")
	}
	return isTestFile && s.Kind().IsRoutine() && slices.ContainsFunc(pytestHooks, func(start string) bool { return strings.HasPrefix(s.Text(), start) })
}
