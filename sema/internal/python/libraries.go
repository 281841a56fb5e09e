package python

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Installed packages are read as the workspace is, with three differences. A name that they lack is external, since
// they may make it at run time. What they do not annotate is inferred from one file's bodies at most. And the model
// lies over them: it gives the types, and its twin in the library gives the other members and the declarations.
//
// The standard library has no annotations, so types come from its plainModules and from the model no better by
// reading it. Only the thorough rules read those modules, to find the declaration behind a name.

// libraryRoot is the import root of installed packages. No path of the workspace can start with it.
const libraryRoot = "\x02"

func dottedName(key string) string {
	_, below, _ := strings.Cut(key, "/")
	return strings.ReplaceAll(below, "/", ".")
}

func (m *module) isInLibrary() bool { return strings.HasPrefix(m.key, libraryRoot) }

func (m *module) isInModel() bool { return strings.HasPrefix(m.key, modelRoot) }

// libraryModule returns the installed module of a dotted name, or nil.
func (r *rules) libraryModule(dotted string) *module {
	found, isKnown := r.installed[dotted]
	if isKnown || dotted == "" || !r.isThorough && r.isLeftUnread(dotted) {
		return found
	}
	if file, exists := r.Libraries.Module(r.builtins.file, dotted); exists {
		found = r.load(path.Join(libraryRoot, strings.ReplaceAll(dotted, ".", "/")), file)
	}
	r.installed[dotted] = found
	return found
}

func (r *rules) load(key string, file *core.File) *module {
	r.loaded = append(r.loaded, &module{key: key, file: file, index: int32(len(r.all) + len(r.loaded))})
	return r.loaded[len(r.loaded)-1]
}

func (r *rules) isLeftUnread(dotted string) bool {
	top, _, _ := strings.Cut(dotted, ".")
	return plainModules[top] || top != "django" && r.byKey[path.Join(modelRoot, top)] != nil
}

// moduleOf returns the module that a type of moduleForm stands for.
func (r *rules) moduleOf(t *core.Type) *module {
	if int(t.Index) < len(r.all) {
		return r.all[t.Index]
	}
	return r.loaded[int(t.Index)-len(r.all)]
}

// outsideModule returns the model's module of a dotted name, or else the installed one, or nil.
func (r *rules) outsideModule(dotted string) *module {
	if found := r.byKey[path.Join(modelRoot, strings.ReplaceAll(dotted, ".", "/"))]; found != nil && dotted != "" {
		return found
	}
	return r.libraryModule(dotted)
}

// libraryClass returns an instance of an installed class, or nil.
func (r *rules) libraryClass(module, name string) *core.Type {
	m := r.libraryModule(module)
	if m == nil {
		return nil
	}
	if class := r.modelled(r.answer(r.global(m, tree.NameOf(name))).First()); isClassSymbol(class) {
		return core.NamedType(class)
	}
	return nil
}

// madeOnDemand returns the type of an attribute that an installed package makes as it runs, or nil.
func (r *rules) madeOnDemand(found memberBinding, name string) *core.Type {
	switch {
	case isMock(found.receiver) && (!found.symbol.Exists() || name == "return_value"):
		return r.patchedType()
	case found.symbol.InLibrary():
		return r.restAttribute(found)
	}
	return nil
}

// twin returns what a library declares in the place of a module, or one of its own names, of the model.
func (r *rules) twin(s core.Symbol) core.Symbol {
	if !s.IsBuiltIn() || isFullyModelled[s.File.Path] || !s.IsFile() && !s.Parent().IsFile() {
		return core.Symbol{}
	}
	m := r.libraryModule(dottedName(moduleKey(s.File)))
	if m == nil || m.file == nil {
		return core.Symbol{}
	}
	if s.IsFile() {
		return m.file.Top()
	}
	if found := r.answer(r.global(m, s.Name())).First(); found.InLibrary() {
		return found
	}
	return core.Symbol{}
}

// modelled returns the model's declaration that has s as its twin, or else s.
func (r *rules) modelled(s core.Symbol) core.Symbol {
	if !s.InLibrary() || !strings.HasPrefix(s.File.Module, "django.") {
		return s
	}
	for _, file := range r.ModelFiles(tree.Python) {
		for _, declared := range file.Top().Declared(s.Name()) {
			if r.twin(declared) == s {
				return declared
			}
		}
	}
	return s
}

// thorough returns the rules that read all of the standard library, or r if that is not at hand.
func (r *rules) thorough() *rules {
	if r.reader == nil {
		r.reader = r
		if _, exists := r.Libraries.Module(r.builtins.file, "os"); exists {
			r.reader = newRules(r.Resolver, r.modules)
			r.reader.reader, r.reader.isThorough = r.reader, true
		}
	}
	return r.reader
}

// inLibrary gives an answer that ends outside the workspace the declaration that a library has for it.
func (r *rules) inLibrary(name tree.Node, answer core.Answer) core.Answer {
	isModelled := answer.First().IsBuiltIn() && !isFullyModelled[answer.First().File.Path] && len(answer.Targets) == 1
	if !isModelled && (answer.Exists() || answer.Doubt != core.External) {
		return answer
	}
	target := answer.First()
	if !isModelled && r.thorough() != r {
		target = r.thorough().resolve(name).First()
	}
	if declared := r.thorough().declaration(target); declared.InLibrary() {
		answer.Targets, answer.Doubt = []core.Symbol{declared}, core.NoDoubt
	}
	return answer
}

// declaration returns the library's own declaration of a symbol of the model, and any other symbol as it is.
func (r *rules) declaration(s core.Symbol) core.Symbol {
	if !s.IsBuiltIn() {
		return s
	}
	if class := r.twin(s.Parent()); isClassSymbol(class) {
		for _, ancestor := range r.class(class).order {
			if member := r.declaredBy(ancestor, s.Name()); member.InLibrary() {
				return member
			}
		}
	}
	return r.twin(s)
}

// isExact reports whether a file says all that its code has. A stub may lag behind what it describes.
func isExact(file *core.File) bool {
	return !file.Partial && !file.Outline.Damaged() && (!file.Outside || !isStubFile(file))
}

// isOutside reports whether a value is outside code's own: its object, class, function or module.
func (r *rules) isOutside(t *core.Type) bool {
	switch {
	case t.Is(core.Meta):
		return r.isOutside(t.Arg(0))
	case t.Is(core.Union):
		return slices.ContainsFunc(t.Args, r.isOutside)
	case t.Is(moduleForm):
		return r.moduleOf(t).isInLibrary()
	}
	return t.Is(core.Outside) || t != nil && t.Symbol.InLibrary()
}

// leavesFile reports whether the result of a call in a library would have to be inferred from another file.
func (r *rules) leavesFile(site tree.Node, callee core.Symbol) bool {
	from := r.FileOf(site)
	return from != nil && from.Origin == core.FromLibrary && callee.InLibrary() && callee.File != from &&
		!callee.Node().Child(role.Type).Exists()
}
