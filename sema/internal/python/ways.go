package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var (
	noteReflects    = tree.NameOf(pytree.Reflects)
	noteBuildsNames = tree.NameOf(pytree.BuildsNames)
	// keyHandedOver is in no file. It asks for the places where objects are handed over.
	keyHandedOver = tree.NameOf("<handed over>")
	// keyEnumerated is in no file. It asks for the places where an enumeration's methods use it as a whole.
	keyEnumerated = tree.NameOf("<enumerated>")
	// keyUnused is the key of nothing, so only a question for all ways wants it.
	keyUnused = tree.NameOf("<unused>")
)

// wayFinder finds the ways of one file.
type wayFinder struct {
	*rules
	wanted func(tree.Name) bool
	report func(core.Way)
}

func (r *rules) Ways(root tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	f := wayFinder{r, wanted, report}
	reflects := mayReflect(f.FileOf(root))
	hasMapper := slices.ContainsFunc(mapperCalls, root.File().Lists)
	wantsAll := wanted(keyUnused)
	isWanted := func(name tree.Node) bool {
		return wanted(name.Name()) && (name.Role() != role.Receiver || !f.typeOf(name).Is(moduleForm))
	}
	for statement := range root.Children() {
		var carriers carriers
		if !wantsAll && wanted(keyHandedOver) {
			carriers = carriersIn(statement, isWanted, tree.Node.Exists)
		}
		for n := range statement.Subtree() {
			f.implicitCalls(n)
			switch n.Kind() {
			case tree.Literal:
				if hasMapper && f.isReadByMapper(n) {
					f.mappedNames(n)
				} else {
					f.namesInString(n)
					f.keptCode(n)
				}
				f.fieldLookups(n)
				f.computedPath(n)
			case tree.Interpolation:
				f.keptCode(n)
				f.computedPath(n)
			case tree.Ident:
				if n.Role() == role.Label {
					f.fieldLookups(n)
					f.patchedByLabel(n)
				}
				f.wholeClass(n)
			}
			if reflects {
				f.reflection(n)
			}
			if wantsAll || carriers.areIn(n) {
				f.handOver(n)
			}
		}
	}
}

// mayReflect reports whether a file may take attributes by computed names, or list them.
func mayReflect(file *core.File) bool {
	words := []tree.Name{noteReflects, nameDict, nameGlobals, nameLocals, nameVars}
	return slices.ContainsFunc(words, file.Outline.MayMention)
}

// reach reports a way to those of some symbols that are the workspace's.
func (f wayFinder) reach(way core.Way, targets ...core.Symbol) {
	way.Targets = core.Keep(targets, func(s core.Symbol) bool { return s.Exists() && !s.IsOutside() && !s.IsFile() })
	if len(way.Targets) > 0 {
		f.report(way)
	}
}

func (r *rules) WayKeys(s core.Symbol) []tree.Name {
	owner := s.Parent()
	var keys []tree.Name
	for _, class := range r.holdersOf(s) {
		keys = append(keys, reflectionKey(class))
	}
	if isClassSymbol(s) || s.Kind() == tree.Constructor {
		keys = append(keys, nameSubclasses)
	}
	if s.Kind().IsData() && r.isEnumeration(owner) {
		keys = append(append(keys, keyEnumerated), r.holdersOf(s)...)
	}
	isPublic := !strings.HasPrefix(s.Text(), "_")
	switch {
	case owner.IsFile():
		return append(keys, r.moduleKeys(s.File)...)
	case s.Kind() == tree.Constructor:
		return append(keys, nameType, nameClass)
	case !isClassSymbol(owner):
		return nil
	case isPublic && !r.hasUnseenBase(owner), s.Kind() == tree.EnumMember, s.Name() == nameCall:
		return slices.Concat(keys, []tree.Name{keyHandedOver}, r.objectKeys(owner))
	case isSpecialName(s.Text()) && s.Kind().IsRoutine():
		return append(keys, r.objectKeys(owner)...)
	}
	return keys
}

func isReachedByValue(s core.Symbol) bool {
	return isClassSymbol(s.Parent()) && (isSpecialName(s.Text()) || !strings.HasPrefix(s.Text(), "_"))
}

// WayFiles returns the files that can put the name of s together, and those that reflect and can get its object.
// Any file can run a special method.
func (r *rules) WayFiles(s core.Symbol) []*core.File {
	if s.Kind() == tree.Method && isSpecialName(s.Text()) {
		return r.Files(tree.Python)
	}
	affixes, keys := affixesOf(s.Text()), r.holdersOf(s)
	if len(keys) > 0 {
		keys = append(keys, r.objectKeys(s.Parent())...)
	}
	return core.Keep(r.Files(tree.Python), func(file *core.File) bool {
		return mayReflect(file) && (slices.ContainsFunc(keys, file.Outline.Lists) ||
			s.Parent().IsFile() && mayLoad(file, s.File) ||
			file.Outline.Lists(noteBuildsNames) && slices.ContainsFunc(affixes, file.Outline.ListsQuoted))
	})
}

// affixesOf returns the words of which a string has one if it gives the start or the end of a name.
func affixesOf(name string) (words []tree.Name) {
	for i := range name {
		words = append(words, namesOf(name[:i]+" "+name[i:]+" s"+name[i:]+" d"+name[i:])...)
	}
	return words
}

// holdersOf returns the names of the classes whose objects may have a member that reflection can give.
func (r *rules) holdersOf(s core.Symbol) (names []tree.Name) {
	if !isClassSymbol(s.Parent()) || isSpecialName(s.Text()) {
		return nil
	}
	for _, class := range r.withSubtypes(s.Parent()) {
		for _, ancestor := range core.Keep(r.class(class).order, func(t *core.Type) bool { return r.classOf(t).Exists() }) {
			names = append(names, ancestor.Symbol.Name())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reflectionKey is in no file. It asks for the places that reflect on the objects of a class.
func reflectionKey(class tree.Name) tree.Name { return class ^ noteReflects }

// moduleKeys returns the words of the files that can hand a module over: by its path, or as an object.
func (r *rules) moduleKeys(file *core.File) []tree.Name {
	name := path.Base(moduleKey(file))
	keys := []tree.Name{keyHandedOver, tree.NameOf(pytree.EndsPath(name))}
	isImportedAsObject := r.asObject.Get(r.Resolver, file, func() bool {
		return slices.ContainsFunc(r.importItems()[tree.NameOf(name)], func(item tree.Node) bool {
			imported := r.importedModule(item)
			return imported != nil && imported.file == file
		})
	})
	if isImportedAsObject {
		keys = append(keys, tree.NameOf(name))
	}
	return keys
}

// objectKeys returns the names by which a file gets objects that have the members of a class: its own, those of
// its subclasses, and those of the functions, fields and variables that are declared to give one.
func (r *rules) objectKeys(class core.Symbol) []tree.Name {
	return r.sources.Get(r.Resolver, class, func() (keys []tree.Name) {
		var names []tree.Name
		for _, subtype := range r.withSubtypes(class) {
			names = append(names, subtype.Name())
		}
		for _, file := range r.Files(tree.Python) {
			if slices.ContainsFunc(names, file.Outline.Lists) {
				keys = append(keys, r.sourcesIn(file, names)...)
			}
		}
		keys = append(keys, names...)
		slices.Sort(keys)
		return slices.Compact(keys)
	})
}

// sourcesIn returns the names of the declarations whose annotation or constructor has one of some names.
func (r *rules) sourcesIn(file *core.File, names []tree.Name) (sources []tree.Name) {
	for s := range file.Symbols() {
		if s.Decl().InBody || isSpecialName(s.Text()) {
			continue
		}
		holder := s.Node()
		if pytree.IsLiftedAttribute(holder) {
			holder = r.DetailNode(s).Parent().Parent()
		} else if holder.Kind() == tree.Ident {
			holder = holder.Parent()
		}
		value, annotation := holder.Child(role.Value), holder.Child(role.Type)
		for parameter := range holder.Ancestor(tree.Method, tree.Constructor).All(role.Param) {
			if value.Kind() == tree.Ident && parameter.Name() == value.Name() {
				annotation = cmp.Or(annotation, parameter.Child(role.Type))
			}
		}
		gives := slices.Contains(names, value.LastName().Name())
		for n := range annotation.Subtree() {
			gives = gives || slices.Contains(names, n.Name())
		}
		if gives {
			sources = append(sources, s.Name())
		}
	}
	return sources
}

// Proxies lets whoever is handed a class run its constructor.
func (r *rules) Proxies(s core.Symbol) (proxies []core.Proxy) {
	for _, class := range r.constructedBy(s) {
		proxies = append(proxies, core.Proxy{Symbol: class, Via: via.Value, Only: true})
	}
	return proxies
}

// constructedBy returns the classes whose constructor s is, if it is one.
func (r *rules) constructedBy(s core.Symbol) []core.Symbol {
	if s.Kind() != tree.Constructor {
		return nil
	}
	return core.Keep(r.withSubtypes(s.Parent()), func(class core.Symbol) bool {
		return r.search(r.class(class).order, nameInit).symbol.Parent() == s.Parent()
	})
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
