package csharp

import (
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// This file finds the members and types that the words of a string may be looked up as.

var (
	dottedPath = regexp.MustCompile(`^[\pL_][\pL\w]*(([.+]|::)[\pL_][\pL\w]*)*(` + "`" + `\d(\[.*\])?)?(, ?[\w.]+.*)?$`)
	// textAttributes take strings that name no member.
	textAttributes = regexp.MustCompile(`^(Http[A-Z]\w+|Route|InlineData|TestCase|DataRow|Arguments|Trait|` +
		`Category|Description|Display(Name)?|Obsolete|\w*SuppressMessage|` +
		`Json\w+|Xml\w+|(Data|Enum)Member|Column|Table|(Dll|Library)Import)$`)
	// binders take the name of a member of any object.
	binders = regexp.MustCompile(`Binding$|^(Send|Broadcast)Message|^(Display|Value|Data)Member|^DataPropertyName$|` +
		`^CreateDelegate$|^Expression\.(Property|Field|PropertyOrField|Call)$`)
	// notifiers take the name of a member of their caller.
	notifiers = regexp.MustCompile(`PropertyChang(ed|ing)`)
	// typeFinders take the name of a type.
	typeFinders = regexp.MustCompile(`^(GetType|CreateInstance)$`)
)

// findInString reports what the words of a string may be looked up as, given the place where it stands.
func (f *finder) findInString(literal tree.Node) {
	text, _ := stringValue(literal)
	if !f.seeksWordOf(text) {
		return
	}
	place := placeOf(literal)
	holder := place.Parent()
	isPath := dottedPath.MatchString(text)
	if !isPath && (holder.Kind() != tree.Attribute || !strings.Contains(text, "{")) {
		return
	}
	taker := calleeName(holder)
	if place.Role() != role.Argument {
		taker = holder.First().LastName().Text()
	}
	way := core.Way{At: literal, Via: via.String, Note: "a string names it"}
	var qualifier string
	for _, word := range tree.Words(text) {
		name := tree.NameOf(word)
		if f.seeks(name) {
			f.reachTypes(way, f.typesMeant(qualifier, taker, name))
			for _, s := range append(f.membersMeant(place, taker, name), f.spelledOut(text, word)...) {
				f.reach(way, s)
			}
		}
		qualifier = word
	}
}

// typesMeant returns the declarations of a name that stands in a string after a qualifier, or after none.
func (f *finder) typesMeant(qualifier, taker string, name tree.Name) []core.Symbol {
	if qualifier == "" && !f.fits(typeFinders, taker) {
		return nil
	}
	isMeant := func(s core.Symbol) bool { return qualifier == "" || f.qualifierOf(s) == qualifier }
	return core.Keep(f.loadable(f.file, name), isMeant)
}

// spelledOut returns the members that a text names as "Type::Member", as the runtime's own tools and settings do.
func (f *finder) spelledOut(text, word string) []core.Symbol {
	if !strings.Contains(text, "::") {
		return nil
	}
	isSpelled := func(s core.Symbol) bool { return strings.Contains(text, s.Parent().Text()+"::"+word) }
	return core.Keep(f.loadable(f.file, tree.NameOf(word)), isSpelled)
}

func (f *finder) seeksWordOf(text string) bool {
	for _, word := range tree.Words(text) {
		if f.seeks(tree.NameOf(word)) {
			return true
		}
	}
	return false
}

// qualifierOf returns the name of the namespace or type that s is directly in.
func (r *rules) qualifierOf(s core.Symbol) string {
	if isContainer(s.Parent()) {
		return r.space(s.Parent()).name
	}
	return s.Parent().Text()
}

// membersMeant returns the members that a name in a string may stand for.
func (f *finder) membersMeant(place tree.Node, taker string, name tree.Name) []core.Symbol {
	holder := place.Parent()
	self := f.ownTypesIn(f.selfType(f.enclosingType(place)))
	kinds := f.reflectorKinds(tree.NameOf(taker), f.binding(holder).First()) | f.blindKinds()
	isArgument := place.Role() == role.Argument
	var meant []core.Symbol
	switch {
	case holder.Kind() == tree.Attribute && f.fits(textAttributes, strings.TrimSuffix(taker, "Attribute")):
	case holder.Kind() == tree.Attribute:
		meant = f.membersNamed(self, name)
		for n := range holder.Parent().Children() {
			if n == holder || n.Role() == role.Param || n.Role() == role.Type {
				meant = append(meant, f.membersNamed(f.typesNamedIn(n), name)...)
			}
		}
		meant = core.Keep(meant, func(s core.Symbol) bool { return s != f.Enclosing(holder) })
	case f.fits(binders, taker), f.fits(binders, receiverOf(holder.First().LastName()).Text()+"."+taker):
		kinds = allKinds &^ nestedTypes
	case isArgument && f.fits(notifiers, taker):
		meant = f.membersNamed(self, name)
	case !isArgument, holder.Kind() == tree.Index, lookupKinds[tree.NameOf(taker)] != 0:
	case f.powersOfCall(holder)&inspects != 0:
		meant = append(f.membersNamed(f.inputsOf(holder, place), name), f.membersNamed(f.typesNamedIn(holder), name)...)
		if callee := holder.Child(role.Callee); callee.LastName().Exists() && callee.Kind() != tree.Member {
			meant = append(meant, f.membersNamed(self, name)...)
		}
	}
	if kinds == 0 {
		return meant
	}
	return append(meant, f.loadableOf(f.file, core.Keep(f.Named(tree.CSharp, name), kinds.has))...)
}

// kindsByUnknownName returns what a file looks up by names that are not known there, and may be any of its strings.
func (r *rules) kindsByUnknownName(root tree.Node) (kinds memberKinds) {
	if r.reflecting()[r.FileOf(root)] == 0 {
		return 0
	}
	for n := range root.Subtree() {
		if search, is := r.reflectionAt(n); is && search.isBlind() && search.name.Exists() {
			kinds |= search.kinds
		}
	}
	return kinds
}

// typesNamedIn returns the workspace's types that are written in a node.
func (r *rules) typesNamedIn(n tree.Node) typeSet {
	found := noOwnType
	for part := range n.Subtree() {
		if part.Is(cstree.InType) && part.Kind() == tree.Ident && isOwn(r.writtenType(part.Whole())) {
			found = found.with(typeSet{types: []*core.Type{r.writtenType(part.Whole())}, known: true})
		}
	}
	return found
}

func (r *rules) membersNamed(o typeSet, name tree.Name) (members []core.Symbol) {
	for _, t := range core.Keep(o.types, isOwn) {
		members = append(members, symbolsOf(r.memberList(t.Symbol, name))...)
	}
	return members
}

// isOnlySpelled reports whether a name stands in a nameof whose text goes into a message, and is not looked up.
func isOnlySpelled(name tree.Node) bool {
	nameof := name.Whole().Parent()
	if nameof.Kind() != tree.Expression || nameof.Name() != wordNameof {
		return false
	}
	holder := placeOf(nameof).Parent()
	return holder.Kind() == tree.Interpolation || holder.Kind() == tree.Binary ||
		messageTakers.MatchString(calleeName(holder))
}

var messageTakers = regexp.MustCompile(`Exception$|^(Log|Write|ThrowIf|Format$)`)
