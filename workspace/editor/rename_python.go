package editor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// checkPython covers the ways in which Python reaches a name with no reference to it.
func (r *renaming) checkPython(namesakes []*mention) error {
	if r.isLocal() {
		r.checkScopeReaders()
	} else {
		r.checkProtocols(namesakes)
		r.checkEntryPoints()
	}
	r.checkUnpackedArguments()
	return r.checkKeywordArguments(namesakes)
}

// checkParameterDuties keeps the names of the parameters that a framework may fill by name, as pytest and web routes do.
func (r *renaming) checkParameterDuties() error {
	if r.language != tree.Python || len(r.routines) == 0 {
		return nil
	}
	return r.routines[0].File.Ask(func(resolver *sema.Resolver) {
		for _, routine := range r.routines {
			isTest := routine.Is(mod.Test) || strings.HasPrefix(routine.Name(), "test")
			isReceiver := routine.Kind() != tree.Function && routine.Node().Child(role.Param).Name() == r.keys[0] && !routine.Is(mod.Static)
			if !isReceiver && (isTest || slices.ContainsFunc(resolver.Exposures(routine.Symbol()), isRegistration)) {
				r.refuse("a framework may pass it by its name", routine.NamePlace())
			}
		}
	})
}

// checkScopeReaders refuses over the calls that see locals by their names.
func (r *renaming) checkScopeReaders() {
	isReader := named(tree.NameOf("locals"), tree.NameOf("eval"), tree.NameOf("exec"))
	for _, s := range r.scopes {
		for n := range s.host.Detail().Root().Subtree() {
			if n.Role() == role.Callee && n.Kind() == tree.Ident && isReader(n) && s.Contains(n.Span().Start) {
				r.refuse("it can be looked up by its name at run time", s.host.Locate(n.Span()))
			}
		}
	}
}

// checkUnpackedArguments refuses over a call that may pass the parameter, or the field of a data class, in a ** mapping.
func (r *renaming) checkUnpackedArguments() {
	callees, hosts := r.owners, r.hosts
	if r.isDataField() {
		callees = []tree.Name{r.symbols[0].Enclosing().Key(), tree.NameOf("cls")}
		hosts = filesMentioning(r.state, tree.Python, callees[0])
	}
	if len(callees) == 0 {
		return
	}
	for _, host := range hosts {
		for n := range host.Detail().Root().Subtree() {
			if n.Kind() == tree.Spread && n.Role() == role.Argument && slices.Contains(callees, n.Parent().LastName().Name()) &&
				strings.HasPrefix(host.Locate(n.Span()).Text(), "**") {
				r.refuse("a ** argument may hold its name", host.Locate(n.Span()))
			}
		}
	}
}

// isDataField reports whether the family is a field that is declared in the body of its class, from which a constructor may be made.
func (r *renaming) isDataField() bool {
	return slices.ContainsFunc(r.symbols, func(decl index.Decl) bool { return decl.Kind() == tree.Field && !decl.Raw().InBody })
}

var namePrefix = regexp.MustCompile(`^getattr\([^,]+,\s*[fF]?["'](\w+)(?:[{%]|["']\s*\+)`)

// checkBuiltName refuses over a call like getattr(self, "on_" + event), if the name could be built there.
func (r *renaming) checkBuiltName(f *index.File, call tree.Node) {
	if call.First().Text() != "getattr" {
		return
	}
	place := f.Locate(call.Span())
	if found := namePrefix.FindStringSubmatch(place.Text()); found != nil && strings.HasPrefix(r.name, found[1]) {
		r.refuse("a name that starts like this one is built at run time", place)
	}
}

// checkEntryPoints refuses over a project file that names the symbol, as in "package.module:name".
func (r *renaming) checkEntryPoints() {
	entryPoint := regexp.MustCompile(`\w:` + regexp.QuoteMeta(r.name) + `\b`)
	for _, p := range r.symbols[0].File.Projects {
		// The project that has no file cannot be read.
		if content, err := r.state.Layout.Root.Read(p.Path, layout.MaxSourceSize); err == nil && entryPoint.Match(content) {
			r.refusal.add("a project file names it as an entry point", p.Path)
		}
	}
}

// checkKeywordArguments refuses over a keyword that may be passed on to the parameter, or to the field of a data class.
func (r *renaming) checkKeywordArguments(namesakes []*mention) error {
	isDataField := r.isDataField()
	if len(r.owners) == 0 && !isDataField {
		return nil
	}
	for _, m := range namesakes {
		call := m.node.Parent().Parent()
		if !m.idle || m.node.Role() != role.Label {
			continue
		}
		name := call.LastName()
		callees, err := mentionsIn(m.Host, r.state, func(n tree.Node) bool { return name.Exists() && n.Index() == name.Index() })
		if err != nil {
			return err
		}
		copiesFields := isDataField && slices.Contains([]string{"replace", "_replace", "evolve", "partial"}, name.Text())
		if len(callees) == 0 || !callees[0].isExternal() || copiesFields || slices.ContainsFunc(slices.Collect(call.Subtree()), named(r.owners...)) {
			r.refuse("a keyword argument of this name may reach it", m.At)
		}
	}
	return nil
}

// checkProtocols refuses to part a member from its namesake in a Protocol, which ties classes together without being their base.
func (r *renaming) checkProtocols(namesakes []*mention) {
	var ours, others []index.Decl
	for _, m := range namesakes {
		if m.declared.Exists() && m.declared.Enclosing().Exists() && m.declared.Enclosing().Kind() == tree.Class {
			if m.reaches(r.places...) {
				ours = append(ours, m.declared)
			} else {
				others = append(others, m.declared)
			}
		}
	}
	for _, other := range others {
		if len(ours) > 0 && (isInProtocol(other) || slices.ContainsFunc(ours, isInProtocol)) {
			r.refuse("a Protocol may tie it to another member of this name", other.NamePlace())
		}
	}
}

func isInProtocol(member index.Decl) bool {
	for base := range member.Enclosing().Node().All(role.Base) {
		if slices.ContainsFunc(slices.Collect(base.Subtree()), named(tree.NameOf("Protocol"))) {
			return true
		}
	}
	return false
}

// followExport decides an entry of __all__ by what its module binds to the name.
func (r *renaming) followExport(entry index.Place, namesakes []*mention) {
	if !slices.ContainsFunc(r.symbols, func(decl index.Decl) bool { return !decl.Enclosing().Exists() }) {
		return
	}
	isBound := false
	for _, m := range namesakes {
		atTop := m.declared.Exists() && !m.declared.Enclosing().Exists() || isBoundByImport(m.node) && m.node.File().DeclAround(m.node) == tree.NoDecl
		if m.Host == entry.File && atTop {
			if isBound = true; m.reaches(r.places...) {
				r.edits[entry] = r.newName
			}
		}
	}
	if !isBound {
		r.refuse("a module exports the name without binding it by name", entry)
	}
}

// isBoundByImport reports whether a name is the one that an import brings into scope.
func isBoundByImport(name tree.Node) bool {
	item := name.Whole().Parent()
	return (item.Kind() == tree.ImportItem || item.Kind() == tree.Import) && item.Op() == token.None &&
		(name.Role() == role.Alias || name.Whole().Role() == role.Path && !item.Child(role.Alias).Exists() && item.Child(role.Path) == item.Last())
}

func isRegistration(exposure sema.Exposure) bool { return exposure.Via == via.Framework }
