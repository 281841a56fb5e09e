package python

import (
	"path"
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
