package cpp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var (
	// symbolFinders look a function up in a loaded library.
	symbolFinders = []string{"dlsym", "dlvsym", "GetProcAddress", "QLibrary", "SDL_LoadFunction", "g_module_symbol"}
	// methodFinders look a method up in one of Qt's meta-objects.
	methodFinders = []string{"invokeMethod", "QMetaMethod"}
	// qtMacros make such a string of a method's signature.
	qtMacros = nameSet(`SLOT SIGNAL`)
)

func (w wayFinder) mentionsAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return w.file.Outline.MayMention(tree.NameOf(word)) })
}

// quotedName reports what can be looked up by a string that is just a name.
func (w wayFinder) quotedName(literal tree.Node) {
	if literal.Op() != token.String {
		return
	}
	name := tree.NameOf(strings.Trim(literal.Text(), `"`))
	if !w.wanted(name) {
		return
	}
	targets := core.Keep(w.Named(tree.Cpp, name), func(s core.Symbol) bool {
		if cpptree.Slot.On(s.Node()) {
			return w.mentionsAny(methodFinders)
		}
		return isLinked(s) && !s.Has(mod.Forward) && w.hasCLinkage(s) && (w.isExported(s) || w.mentionsAny(symbolFinders))
	})
	w.add(core.Way{At: literal, Via: via.String, Targets: targets})
}

// linkerNames reports what the strings of attributes such as alias("target") name.
func (w wayFinder) linkerNames(root tree.Node) {
	for _, span := range root.File().Embedded {
		if span.End <= root.File().Size && span.End-span.Start > uint32(len(`""`)) {
			inner := tree.Span{Start: span.Start + 1, End: span.End - 1}
			w.linkerName(root, inner, root.File().Text[inner.Start:inner.End])
		}
	}
}

// linkerName reports a name that must be defined in the same translation unit.
func (w wayFinder) linkerName(at tree.Node, span tree.Span, name string) {
	targets := core.Keep(w.Named(tree.Cpp, tree.NameOf(name)), func(s core.Symbol) bool {
		return isLinked(s) && !s.IsOutside() && w.graph.mayMeet(w.file, s.File)
	})
	w.add(core.Way{At: at, Span: span, Via: via.String, Note: "the linker makes an alias of it", Targets: targets})
}

// qtMethod reports the methods that "SLOT(name())" may name. Their class is known only at run time.
func (w wayFinder) qtMethod(call tree.Node) {
	macro, name := call.First(), call.Child(role.Argument).LastName()
	if macro.Kind() != tree.Ident || !qtMacros[macro.Name()] || !name.Exists() || !w.wanted(name.Name()) {
		return
	}
	methods := core.Keep(w.Named(tree.Cpp, name.Name()), func(s core.Symbol) bool {
		// A signal that a macro marks is told by the body that moc writes.
		isSignal := s.Kind() == tree.Method && w.definition(s).Has(mod.Forward) && !s.Has(mod.Abstract)
		return isSignal || cpptree.Slot.On(s.Node())
	})
	w.add(core.Way{At: name, Via: via.String, Note: macro.Text() + " names it", Targets: methods})
}
