package python

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// passiveDecorators change what a function is, but hand it to nobody.
var passiveDecorators = strings.Fields(`staticmethod classmethod property cached_property setter getter deleter overload
	abstractmethod final override wraps cache lru_cache contextmanager asynccontextmanager dataclass total_ordering
	runtime_checkable unique deprecated no_type_check`)

func (r *rules) Exposure(s core.Symbol) core.Exposure {
	if name := s.Text(); strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return core.Unlisted
	}
	for decorator := range s.Node().All(role.Attribute) {
		if name := decorator.LastName(); !slices.Contains(passiveDecorators, name.Text()) {
			note := "is decorated with " + name.Text()
			return core.Exposure{Via: via.Framework, Note: note, Holder: r.registry(name), ByName: true}
		}
	}
	switch owner := s.Parent(); {
	case !owner.IsFile() && !isClass(owner.Node()):
	case isFoundByPytest(s):
		return core.Exposure{Via: via.Framework, Note: "pytest finds it by its name", ByName: true}
	case r.isSpelledInString(s.Text()), r.isReflectedOn(owner):
		return core.Unlisted
	}
	return core.Exposure{}
}

// registry returns the variable whose method a decorator is: the app of "@app.route".
func (r *rules) registry(decorator tree.Node) core.Symbol {
	receiver := decorator.Whole().Child(role.Receiver).LastName()
	if !receiver.Exists() {
		return core.Symbol{}
	}
	if holder := r.Resolve(receiver).First(); holder.Kind() == tree.Variable {
		return holder
	}
	return core.Symbol{}
}

// isSpelledInString reports whether a file that uses getattr has a name as a string,
// or its start up to an underscore: the "visit_" of visit_call.
func (r *rules) isSpelledInString(name string) bool {
	keys := []tree.Name{tree.NameOf(`"` + name)}
	for i := 1; i < len(name); i++ {
		if name[i] == '_' && name[i-1] != '_' {
			keys = append(keys, tree.NameOf(`"`+name[:i+1]))
		}
	}
	if r.nearGetattr == nil {
		usesGetattr := func(file *core.File) bool { return file.Outline.MayMention(nameGetAttribute) }
		r.nearGetattr = core.VocabularyOf(core.Keep(r.Files(tree.Python), usesGetattr))
	}
	return slices.ContainsFunc(keys, r.nearGetattr.MayHave)
}

// isReflectedOn reports whether a class or one of its ancestors takes attributes of its receiver by a computed name.
func (r *rules) isReflectedOn(class core.Symbol) bool {
	return !class.IsFile() && slices.ContainsFunc(r.class(class).order, func(ancestor *core.Type) bool {
		if !ancestor.Is(core.Named) || !ancestor.Symbol.File.Outline.MayMention(nameGetAttribute) {
			return false
		}
		for n := range r.DetailNode(ancestor.Symbol).Subtree() {
			if n.Role() == role.Callee && n.Name() == nameGetAttribute && isReceiverParameter(n.Next()) && isOpaqueName(n.Next().Next()) {
				return true
			}
		}
		return false
	})
}

// isOpaqueName reports whether an expression for a name starts with no written text.
func isOpaqueName(n tree.Node) bool {
	for n.Kind() == tree.Binary || n.Kind() == tree.Call || n.Kind() == tree.Member {
		n = n.First()
	}
	return n.Kind() != tree.Literal && (n.Kind() != tree.Interpolation || n.Name() == 0)
}

func (r *rules) Entry(s core.Symbol) core.Entry {
	switch {
	case !s.IsFile():
		return core.NoEntry
	case path.Base(s.File.Path) == "__main__.py":
		return core.Main
	}
	for statement := range s.Node().Children() {
		if isMainGuard(statement) {
			return core.Script
		}
	}
	return core.NoEntry
}

// Admits lets a member of an unknown value be a module's function too, since a module is a value.
func (r *rules) Admits(s core.Symbol, use *core.Pattern) bool {
	return use.Unparsed || use.IsMember || !isClass(s.Parent().Node())
}

// isCallOnSuper reports whether a name is looked up past the class, and so in no override.
func isCallOnSuper(name tree.Node) bool {
	receiver := name.Parent().First()
	return name.Role() == role.Member && receiver.Kind() == tree.Call && receiver.First().Text() == "super"
}
