package python

import (
	"path"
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

// library returns the type of a loaded library. Its name is "" when that is not a constant.
func (r *rules) library(name string) *core.Type {
	if r.libraries == nil {
		r.libraries = map[tree.Name]string{}
	}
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
	carriers := r.libraryCarriers(file)
	if len(carriers) == 0 {
		return nil
	}
	for n := range r.Detail(file).Root().Subtree() {
		if n.Role() != role.Member || !carriers.areIn(n.Parent().First()) || strings.HasPrefix(n.Text(), "_") ||
			n.Is(tree.Written) {
			continue
		}
		receiver := r.typeOf(n.Parent().First())
		loaded := core.Keep(r.alternatives(receiver), func(t *core.Type) bool { return t.Is(libraryForm) })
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
	loadingNames    = namesOf(strings.Join(loaders, " ") + " cdll windll oledll pydll")
)

// libraryCarriers returns the names in a file that may give a library: one that it loads, or one of a module that it
// names. To find them costs far less than to infer the type of every receiver.
func (r *rules) libraryCarriers(file *core.File) (found carriers) {
	if r.loadingFiles == nil {
		r.loadingFiles = map[tree.Name][]*core.File{}
		for _, loading := range r.Mentioning(tree.Python, loadingNames...) {
			name := tree.NameOf(path.Base(moduleKey(loading)))
			r.loadingFiles[name] = append(r.loadingFiles[name], loading)
		}
	}
	holds := map[tree.Name]bool{}
	for module, files := range r.loadingFiles {
		for i := 0; i < len(files) && file.Outline.MayMention(module); i++ {
			for name := range r.libraryHolders(files[i]) {
				if file.Outline.MayMention(name) {
					holds[name] = true
				}
			}
		}
	}
	if len(holds) == 0 && !slices.ContainsFunc(loadingNames, file.Outline.MayMention) {
		return nil
	}
	return r.followLibraries(file, holds)
}

// libraryHolders returns the names of the declarations by which other files can get a library that a file loads.
func (r *rules) libraryHolders(file *core.File) map[tree.Name]bool {
	return r.holders.Get(r.Resolver, file, func() map[tree.Name]bool {
		holds, declared := map[tree.Name]bool{}, map[tree.Name]bool{}
		r.followLibraries(file, holds)
		for s := range file.Symbols() {
			if holds[s.Name()] {
				declared[s.Name()] = true
			}
		}
		return declared
	})
}

// followLibraries adds to some names all those in a file that get a library from one, or from a loader.
func (r *rules) followLibraries(file *core.File, holds map[tree.Name]bool) (found carriers) {
	const rounds = 8
	for _, name := range loadingNames {
		holds[name] = true
	}
	for round, known := 0, 0; known < len(holds); round++ {
		known, found = len(holds), found[:0]
		for n := range r.Detail(file).Root().Subtree() {
			if n.Kind() != tree.Ident || round < rounds && !holds[n.Name()] {
				continue
			}
			found = append(found, n.Index())
			if round < rounds {
				passLibraryOn(n, holds)
			}
		}
	}
	return found
}

// passLibraryOn adds the names to which a statement gives the value of a name, unless it only takes a function of that.
func passLibraryOn(name tree.Node, holds map[tree.Name]bool) {
	n := name.Whole()
	isReceiver := n.Parent().Kind() == tree.Member
	if isReceiver && !isLibraryLoader[name.Text()] && !onlyReads[n.Next().Text()] {
		return
	}
	for links := 0; links < maxLinks && n.Exists() && n.Kind() != tree.Block; links++ {
		for _, filled := range append(filledBy(n), n.Child(role.Alias)) {
			if isSpecialName(filled.Text()) {
				filled = filled.Ancestor(tree.Class).Child(role.Name)
			}
			for target := range filled.Subtree() {
				if target.Kind() == tree.Ident && target.Role() != role.Receiver {
					holds[target.Name()] = true
				}
			}
		}
		n = n.Parent()
	}
}
