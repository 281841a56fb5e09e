package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// loaders are the classes and methods of ctypes and cffi that open a native library.
var loaders = []string{"CDLL", "WinDLL", "OleDLL", "PyDLL", "LoadLibrary", "dlopen"}

func loadsLibrary(callee *core.Type) bool {
	if callee.Is(core.Meta) {
		callee = callee.Arg(0)
	}
	return callee != nil && callee.Symbol.IsOutside() && slices.Contains(loaders, callee.Symbol.Text())
}

// isLibrary also takes a value that is only declared to be one.
func isLibrary(t *core.Type) bool { return t.Is(libraryForm) || t.Is(core.Named) && loadsLibrary(t) }

// library returns the type of a loaded library. Its name is "" when that is not a constant.
func (r *rules) library(name string) *core.Type {
	r.libraries[tree.NameOf(name)] = name
	return core.NewType(core.Type{Form: libraryForm, Name: tree.NameOf(name)})
}

// libraryName returns the constant file name that a path ends in, or "".
func (r *rules) libraryName(n tree.Node) string {
	if text, ok := stringValue(n); ok {
		return text
	}
	var last tree.Node
	switch {
	case n.Kind() == tree.Ident:
		if bindings := r.bindingsOf(n, r.lookUp(n)); len(bindings) == 1 && bindings[0].binder.Parent().Op() == token.Assign {
			last = bindings[0].binder.Parent().Child(role.Value)
		}
	case n.Kind() == tree.Paren, n.Kind() == tree.Labeled, n.Kind() == tree.Binary && n.Op() == token.Slash:
		last = n.Last()
	case n.Kind() == tree.Call && slices.Contains(pathFunctions, n.LastName().Text()):
		last = n.Last()
	}
	if !last.Exists() || last.Role() == role.Callee {
		return ""
	}
	return core.Deeper(r.Resolver, func() string { return r.libraryName(last) })
}

// pathFunctions give a path that ends as their last argument does.
var pathFunctions = strings.Fields("find_library join joinpath with_name str fspath abspath realpath Path")

// Endpoints lists the attributes that are taken from a loaded library.
func (r *rules) Endpoints(file *core.File) (endpoints []core.Endpoint) {
	holders := r.libraryHolders()
	if !slices.ContainsFunc(holders, file.Outline.MayMention) {
		return nil
	}
	carriers := r.libraryCarriers(file, holders)
	for n := range r.Detail(file).Root().Subtree() {
		if n.Role() != role.Member || !carriers.areIn(n.Parent().First()) || strings.HasPrefix(n.Text(), "_") ||
			n.Is(tree.Written) {
			continue
		}
		receiver := r.typeOf(n.Parent().First())
		loaded := core.Keep(r.alternatives(receiver), isLibrary)
		if len(loaded) == 0 {
			continue
		}
		endpoint := core.Endpoint{Symbol: r.Enclosing(n), Span: n.Span(), Name: n.Text()}
		if variable := r.SymbolOf(n.Parent().Parent().Child(role.Target)); variable.Exists() {
			endpoint.Symbol = variable
		}
		if len(loaded) == 1 {
			endpoint.Library = r.libraries[loaded[0].Name]
		}
		endpoints = append(endpoints, endpoint)
	}
	return endpoints
}

var (
	isLibraryLoader = setOf("cdll windll oledll pydll")
	loadingNames    = namesOf(strings.Join(loaders, " ") + " cdll windll oledll pydll LibraryLoader")
)

// libraryCarriers returns the names in a file that may give a library. One passes nothing on by a function of its own.
func (r *rules) libraryCarriers(file *core.File, holders []tree.Name) carriers {
	isHolder := func(name tree.Node) bool { return slices.Contains(holders, name.Name()) }
	return carriersIn(r.Detail(file).Root(), isHolder, func(name tree.Node) bool {
		n := name.Whole()
		return n.Parent().Kind() != tree.Member || isLibraryLoader[name.Text()] || onlyReads[n.Next().Text()]
	})
}

// libraryHolders returns the names by which any file can get a library: the loaders, and what is seen to keep or give
// one, through any number of modules.
func (r *rules) libraryHolders() []tree.Name {
	return r.holders.Get(r.Resolver, struct{}{}, func() []tree.Name {
		holders, givers := slices.Clone(loadingNames), map[core.Symbol]bool{}
		for followed := 0; followed < len(holders); {
			files := r.Mentioning(tree.Python, holders[followed:]...)
			followed = len(holders)
			for _, file := range files {
				for _, index := range r.libraryCarriers(file, holders) {
					name := r.holderAt(r.Detail(file).Node(index), givers)
					if name != 0 && !slices.Contains(holders, name) {
						holders = append(holders, name)
					}
				}
			}
		}
		return holders
	})
}

// holderAt returns the name under which other files get a library from a binder, or none.
// It adds to givers a function that returns one, and a class whose special method does.
func (r *rules) holderAt(name tree.Node, givers map[core.Symbol]bool) tree.Name {
	var value *core.Type
	var function core.Symbol
	switch {
	case name.Role() == role.Alias:
		value = r.typeOfBindings(r.importedName(name), name)
	case name.Role() == role.Name && isFunction(name.Parent()):
		function = r.SymbolOf(name.Parent())
		value = r.result(function)
	case name.Is(tree.Written) && name.Role() == role.Member:
		value = r.typeOf(name.Whole())
	case name.Is(tree.Written) && !r.variable(name).Local.Exists():
		value = r.boundType(name)
	}
	switch {
	case !mayGiveLibrary(value, givers):
		return 0
	case !function.Exists():
		return name.Name()
	case isSpecialName(function.Text()):
		function = function.Parent()
	}
	givers[function] = true
	return function.Name()
}

func mayGiveLibrary(t *core.Type, givers map[core.Symbol]bool) bool {
	isLoader := t != nil && t.Symbol.IsOutside() && slices.Contains(loadingNames, t.Symbol.Name())
	return isLoader || t != nil && (t.Is(libraryForm) || givers[t.Symbol] ||
		slices.ContainsFunc(t.Args, func(part *core.Type) bool { return mayGiveLibrary(part, givers) }))
}
