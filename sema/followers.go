package sema

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Renewal is how the interface of one file has changed.
type Renewal struct {
	File     *File
	Gone     []Handle  // those that it had, of the keys that differ
	Come     []Handle  // and those that it has
	Meanings []Meaning // that it had, if they are known
}

// Past these bounds, it is about as quick to resolve the whole language again.
const (
	mostHandles  = 400
	mostNames    = 2000
	mostConduits = 100
)

type nameSet map[tree.Name]bool

// following finds the files on which some Renewals bear.
type following struct {
	*Resolver
	language  tree.Language
	followers map[*File]bool
	isLost    bool

	isRenewed    nameSet // what it names may be something else, or give something else
	isRedeclared nameSet // a type or an import of the name has changed
	isUprooted   nameSet // a type of the name has come or gone
	hasFamily    nameSet // for the names whose families are renewed, whether they have any
	pending      []tree.Name
	sought       []Symbol // the renewed declarations, which code may get to without their names
}

// Followers returns the files whose ways can change with some Renewals in one language, and whether that can be told.
// Those that had a way to what is gone are given as users. A file is marked if what its code means can change too.
func (r *Resolver) Followers(renewals []Renewal, users []*File) (_ map[*File]bool, ok bool) {
	f := &following{
		Resolver: r, language: renewals[0].File.Language(), followers: map[*File]bool{},
		isRenewed: nameSet{}, isRedeclared: nameSet{}, isUprooted: nameSet{}, hasFamily: nameSet{},
	}
	for _, file := range users {
		f.followers[file] = true
	}
	handles := 0
	for _, renewal := range renewals {
		handles += len(renewal.Gone) + len(renewal.Come)
		if f.isLost || handles > mostHandles {
			return nil, false
		}
		f.addRenewal(renewal)
	}
	for len(f.pending) > 0 && !f.isLost {
		f.addUsers()
	}
	if f.isLost || len(f.sought) > mostHandles {
		return nil, false
	}
	f.addWays()
	for _, file := range r.core.Files(f.language) {
		// A form does not name all that binds it.
		if file.Outline.Form != nil && !f.followers[file] {
			f.followers[file] = false
		}
	}
	return f.followers, true
}

func (f *following) addRenewal(renewal Renewal) {
	var imported []tree.Name
	hasNewScope, hasNewLink := false, false
	for _, h := range slices.Concat(renewal.Gone, renewal.Come) {
		switch h.reach {
		case toUsers:
			f.renew(h.Name)
		case toRelatives, toExtended:
			isType := f.renewFamily(h.Name)
			f.isLost = f.isLost || h.reach == toExtended && !isType
			if h.Decl != tree.NoDecl {
				f.renew(h.Name)
				f.isRedeclared[h.Name] = true
			}
			if h.reach == toRelatives && declaresType(renewal.Gone, h.Name) != declaresType(renewal.Come, h.Name) {
				f.isUprooted[h.Name] = true
			}
		case toImporters:
			imported = append(imported, f.core.WithAliases(f.language, h.Name)...)
			f.isRedeclared[h.Name] = true
		case toOwnFile, toLinked:
			hasNewScope = true
			hasNewLink = hasNewLink || h.reach == toLinked
		case toMacros:
			f.isLost = f.isLost || slices.ContainsFunc(f.core.Named(f.language, h.Name), isOwnMacro)
		default:
			f.isLost = true
		}
	}
	f.isLost = f.isLost || hasNewLink && f.hasTwinModules()
	for _, h := range core.Keep(renewal.Come, func(h Handle) bool { return h.Decl != tree.NoDecl }) {
		f.sought = append(f.sought, Symbol{File: renewal.File, Index: h.Decl})
	}
	if len(imported) > 0 {
		f.addImporters(renewal.File, imported)
	}
	if hasNewScope {
		now := f.Ways(renewal.File, nil, func(*Way) {})
		f.eachUse(renewal.File, changedNames(renewal.Meanings, now), f.rebind)
	}
}

func declaresType(handles []Handle, name tree.Name) bool {
	return slices.ContainsFunc(handles, func(h Handle) bool {
		return h.Name == name && h.reach == toRelatives && h.Decl != tree.NoDecl
	})
}

func isOwnMacro(s Symbol) bool { return s.Kind() == tree.Macro && !s.IsOutside() }

func (f *following) renew(name tree.Name) {
	if name != 0 && !f.isRenewed[name] {
		f.isRenewed[name] = true
		f.pending = append(f.pending, name)
	}
	f.isLost = f.isLost || len(f.isRenewed) > mostNames
}

// renewFamily renews the workspace's types of a name, and the ancestors of those and of their subtypes, whose values
// may be of them. It reports whether there is such a type.
func (f *following) renewFamily(name tree.Name) bool {
	if hasFamily, isKnown := f.hasFamily[name]; isKnown {
		return hasFamily
	}
	isOwnType := func(s Symbol) bool { return s.Kind().IsType() && !s.IsOutside() }
	types := core.Keep(f.core.Named(f.language, name), isOwnType)
	f.hasFamily[name] = len(types) > 0
	if f.core.Declares(f.language, name) {
		f.renew(name)
	}
	for _, original := range f.core.Originals(f.language, name) {
		f.renewFamily(original)
	}
	for _, alias := range core.Keep(types, func(s Symbol) bool { return s.Kind() == tree.Alias }) {
		f.renewFamily(alias.Node().Child(role.Type).LastName().Name())
	}
	for _, relative := range core.Keep(core.ClosureOf(core.ClosureOf(types, f.Subtypes), f.seenBases), isOwnType) {
		f.renew(relative.Name())
		// These can be had with no value of the type, and without its name.
		if relative.Kind() == tree.Enum || relative.Kind() == tree.Trait {
			f.renewMembers(relative)
		}
	}
	return len(types) > 0
}

func (f *following) renewMembers(s Symbol) {
	for member := range s.Children() {
		f.renew(member.Name())
	}
}

// addWays adds the files that can get to a renewed declaration with no name, or under another.
func (f *following) addWays() {
	if len(f.sought) == 0 {
		return
	}
	isReachedByValue := TraitsOf(f.language).IsReachedByValue
	isRunUnnamed := isReachedByValue == nil || slices.ContainsFunc(f.sought, isReachedByValue)
	for _, file := range f.SearchWays(f.sought...).Files {
		f.followers[file] = f.followers[file] || isRunUnnamed
	}
	for _, file := range f.Search(f.sought...).Files {
		f.followers[file] = true
	}
}

// addUsers adds the files that have a pending name, and renews the declarations whose headings use one.
func (f *following) addUsers() {
	var keys []tree.Name
	for _, name := range f.pending {
		keys = append(keys, f.core.WithAliases(f.language, name)...)
	}
	f.pending = nil
	isKey, hasKey := setOf(keys), fileTest(keys)
	for _, file := range f.core.Files(f.language) {
		if hasKey(file.Outline) {
			f.followers[file] = true
			f.eachUse(file, isKey, f.renewHolder)
		}
	}
}

func setOf(names []tree.Name) nameSet {
	set := make(nameSet, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// eachUse visits the declarations whose headings use some names.
func (f *following) eachUse(file *File, names nameSet, visit func(holder Symbol, used tree.Name)) {
	lastUser := map[tree.Name]tree.Node{} // A table may use a name thousands of times.
	for n := range file.Outline.Root().Subtree() {
		used := usedName(n)
		if used == 0 || !names[used] {
			continue
		}
		statement, around := n, f.core.Enclosing(n)
		for !isPiece(statement) && !isStatement(statement) {
			statement = statement.Parent()
		}
		switch {
		case lastUser[used] == statement:
		case opensAll(statement):
			// With another scope open, any heading may mean something else.
			f.isLost = f.isLost || f.isRedeclared[used] && !around.Kind().HasCode()
		case around.Kind().IsData() && !isPiece(statement):
			visit(around, used)
		case statement.Kind() == tree.Assign && !isPiece(statement):
			f.renew(statement.Child(role.Target).LastName().Name())
		case !statement.Kind().IsModule():
			for part := range partsOf(statement) {
				if decl := file.Outline.DeclOf(part); decl != tree.NoDecl {
					visit(Symbol{File: file, Index: int32(decl)}, used)
				}
			}
		}
		lastUser[used] = statement
	}
}

// opensAll reports whether a piece imports all the members of what it names.
func opensAll(piece tree.Node) bool {
	return isWildcard(piece) || piece.Kind() == tree.Import && piece.Modifiers().Has(mod.Static)
}

// usedName returns the name that a node uses, or for a string such as "shop.Book" may use, or else zero.
func usedName(n tree.Node) tree.Name {
	switch {
	case n.Kind() == tree.Literal:
		text := strings.Trim(n.Text(), `"'`)
		return n.File().Language.NameOf(text[strings.LastIndexByte(text, '.')+1:])
	case n.Kind() == tree.Ident && n.Role() != role.Name && !n.Is(tree.Declares):
		return n.Name()
	}
	return 0
}

// renewHolder passes a change on to the users of a declaration whose heading has it.
func (f *following) renewHolder(s Symbol, used tree.Name) {
	// What reflects on an object goes on into the types of its data.
	if actsUnnamed(s) || s.Kind().IsData() && f.isRedeclared[used] {
		f.sought = append(f.sought, s)
	}
	if actsUnnamed(s) || isSpecial(s) || shapesOwner(s) {
		f.renew(typeNameOf(f.Owner(s)))
	}
	if s.Kind() == tree.Impl {
		f.renew(typeNameOf(s))
		// An impl for a type that is not found may be for any.
		f.isLost = f.isLost || f.isUprooted[used] && !slices.Contains(f.sought, s)
	}
	if !isSpecial(s) {
		f.renew(s.Name())
		for _, key := range f.ask(s.File).SearchKeys(s) {
			f.renew(key)
		}
	}
}

// rebind is for a declaration whose heading has a name that may now mean something else.
func (f *following) rebind(s Symbol, used tree.Name) {
	f.isRedeclared[used] = true
	f.renewHolder(s, used)
	f.isLost = f.isLost || s.Kind() == tree.Impl && used == typeNameOf(s) && !slices.Contains(f.sought, s)
	if s.Kind().IsType() || s.Kind() == tree.Impl {
		f.renewFamily(typeNameOf(s))
		for base := range s.Node().All(role.Base) {
			f.renewFamily(base.LastName().Name())
		}
		f.renewMembers(s)
	}
}
