package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// The headers of libraries are in sight of every file that includes anything from outside. They are opened only when
// the workspace and the model lack a name, or when a class of theirs is searched.

// indexAt returns what is declared under a name, in the libraries too if the lookup has come to them.
func (r *rules) indexAt(name tree.Name, at *lookup) *nameIndex {
	return r.indexIn(indexKey{name, at.inLibraries})
}

// indexFor returns the index that has the members of a class.
func (r *rules) indexFor(name tree.Name, class core.Symbol) *nameIndex {
	return r.indexIn(indexKey{name, class.InLibrary()})
}

// namesakesOf returns the declarations of the name of s, which include the libraries' if it is one of those.
func (r *rules) namesakesOf(s core.Symbol) []core.Symbol {
	if !s.InLibrary() {
		return r.Named(tree.Cpp, s.Name())
	}
	return slices.Concat(r.Named(tree.Cpp, s.Name()), r.NamedInHeaders(tree.Cpp, s.Name()))
}

// searchLibraries repeats a lookup that has found nothing. What the workspace has out of sight may still be meant.
func (r *rules) searchLibraries(name tree.Node, at lookup) (found binding) {
	if !at.sight.outside || len(r.NamedInHeaders(tree.Cpp, name.Name())) == 0 {
		return found
	}
	hidden := at
	hidden.reach = anywhere
	isOwn := func(s core.Symbol) bool { return !s.IsOutside() && s.Kind() != tree.Namespace && !isClassAhead(s) }
	if slices.ContainsFunc(r.search(name, &hidden).symbols, isOwn) {
		return found
	}
	at.inLibraries = true
	return r.search(name, &at)
}

func isClassAhead(s core.Symbol) bool { return isClassOrEnum(s.Kind()) && s.Has(mod.Forward) }

// definitionInLibraries returns the class that a library defines for a declaration such as "class QWidget;", or s.
func (r *rules) definitionInLibraries(s core.Symbol) core.Symbol {
	if !isClassAhead(s) || s.IsBuiltIn() || len(r.linkage(s).rivals) > 0 {
		return s
	}
	for _, other := range r.NamedInHeaders(tree.Cpp, s.Name()) {
		isDefined := isClassOrEnum(other.Kind()) && isDefinition(other) && !isSpecialization(other)
		if isDefined && r.home(other) == r.home(s) {
			return other
		}
	}
	return s
}
