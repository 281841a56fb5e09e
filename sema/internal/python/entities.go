package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Entity joins a function with its @overload declarations, a property with its setter, and the definitions
// of one name in the branches of a condition. One that plainly replaces an earlier one starts anew.
func (r *rules) Entity(s core.Symbol) []core.Symbol {
	namesakes := s.Parent().Declared(s.Name())
	if len(namesakes) == 1 {
		return namesakes
	}
	at, _ := slices.BinarySearchFunc(namesakes, s, core.Symbol.Compare)
	first, end := at, at+1
	for first > 0 && continues(namesakes[first-1], namesakes[first]) {
		first--
	}
	for end < len(namesakes) && continues(namesakes[end-1], namesakes[end]) {
		end++
	}
	return namesakes[first:end:end]
}

func continues(earlier, later core.Symbol) bool {
	return earlier.Has(mod.Overload) || earlier.Kind() == tree.Property && later.Kind() == tree.Property ||
		later.Decl().InBody && later.Parent().Kind().IsRoutine() || !isUnconditional(later.Node())
}

// lastEntity returns the declaration that stands for what the last of a scope's namesakes declares.
func (r *rules) lastEntity(namesakes []core.Symbol) core.Symbol {
	if len(namesakes) == 0 {
		return core.Symbol{}
	}
	entity := r.Entity(namesakes[len(namesakes)-1])
	return entity[max(0, slices.IndexFunc(entity, func(s core.Symbol) bool { return !s.Has(mod.Forward) }))]
}

func (r *rules) Owner(s core.Symbol) core.Symbol { return s.Parent() }

// passiveDecorators change what a function is, but hand it to nobody.
var passiveDecorators = strings.Fields(`staticmethod classmethod property cached_property setter getter deleter overload
	abstractmethod final override wraps cache lru_cache contextmanager asynccontextmanager dataclass total_ordering
	runtime_checkable unique deprecated no_type_check`)

func (r *rules) HiddenUses(s core.Symbol) core.Doubt {
	if name := s.Text(); strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return core.InvokedImplicitly
	}
	for decorator := range s.Node().All(role.Attribute) {
		if !slices.Contains(passiveDecorators, decorator.LastName().Text()) {
			return core.Registered
		}
	}
	return core.NoDoubt
}

// SearchKeys gives a constructor the names of the classes that run it.
func (r *rules) SearchKeys(s core.Symbol) []tree.Name {
	if s.Name() != nameInit && s.Name() != nameNew {
		return nil
	}
	keys := []tree.Name{s.Parent().Name()}
	for next := 0; next < len(keys); next++ {
		for _, file := range r.Files(tree.Python) {
			if !file.Outline.MayMention(keys[next]) {
				continue
			}
			for class := range file.Symbols() {
				if namesBase(class, keys[next]) && !slices.Contains(keys, class.Name()) {
					keys = append(keys, class.Name())
				}
			}
		}
	}
	return append(keys, tree.NameOf("cls"))
}

func namesBase(class core.Symbol, name tree.Name) bool {
	for written := range class.Node().All(role.Base) {
		if genericPart(written).LastName().Name() == name {
			return true
		}
	}
	return false
}
