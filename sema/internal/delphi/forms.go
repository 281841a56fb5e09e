package delphi

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// A form's names are found as the streaming system finds them: by the type information of its classes, in no scope.

// component is a With in a form's tree: one of its objects, or an item of a collection.
type component struct{ tree.Node }

func componentAround(n tree.Node) component { return component{n.Ancestor(tree.With)} }

func rootOf(form *tree.File) component { return component{form.Root().First().First()} }

func (c component) isInherited() bool { return c.First().Kind() == tree.Paren }

// subject returns "Name as Class", or what stands in its place.
func (c component) subject() tree.Node {
	if c.isInherited() {
		return c.First().First()
	}
	return c.First()
}

// class returns the name of the component's class. An item has none.
func (c component) class() tree.Node {
	if subject := c.subject(); subject.Kind() != tree.Cast {
		return nameIn(subject)
	}
	return c.subject().Child(role.Type)
}

func (r *rules) typeOfComponent(c component) *typ {
	if class := c.class(); class.Exists() {
		return r.bind(class).typ.Arg(0)
	}
	return r.typeOf(c.subject())
}

// FormClasses returns the class of a form's root.
func (r *rules) FormClasses(form *core.File) []symbol {
	if t := r.typeOfComponent(rootOf(r.Detail(form))); isOwn(t) {
		return []symbol{t.Symbol}
	}
	return nil
}

func (r *rules) bindInForm(name tree.Node) binding {
	c, whole := componentAround(name), name
	for whole.Parent().Kind() == tree.Member {
		whole = whole.Parent()
	}
	switch {
	case name == c.class():
		return r.bindFormClass(name)
	case whole.Parent().Kind() == tree.Cast:
		return r.bindComponent(c, name)
	case name.Role() == role.Member:
		return r.bindStreamed(name, r.typeOf(name.Parent().First()), false)
	case c.First().Holds(name):
		owner := componentAround(c.Node)
		return r.bindStreamed(name, r.typeOfComponent(owner), owner.class().Exists())
	case whole.Role() == role.Target:
		return r.bindStreamed(name, r.typeOfComponent(c), c.class().Exists())
	}
	return r.bindFormValue(name)
}

// unitBehind returns the unit that has a form's name and folder, or nil.
func (c *catalog) unitBehind(form *core.File) *unit {
	stem := strings.ToLower(strings.TrimSuffix(path.Base(form.Path), path.Ext(form.Path)))
	for _, file := range c.byStem[stem] {
		if path.Dir(file.Path) == path.Dir(form.Path) {
			return c.of(file)
		}
	}
	return nil
}

// bindFormClass takes the class that the form's unit sees, or else one that another unit may have registered.
func (r *rules) bindFormClass(name tree.Node) binding {
	var l lookup
	u := r.units.unitBehind(r.FileOf(name))
	if u != nil {
		l = r.lookupAt(u.file.Outline.Node(len(u.file.Outline.Nodes)-1), name.Name())
		l.typesOnly = true
		if !r.offer(&l, u.declared(u.module, l.name), nil) {
			r.searchUsedUnits(&l)
		}
	}
	if !l.exists() && (!l.outside || !u.file.Outline.MayMention(name.Name())) {
		l.found = membersIn(nil, core.Keep(r.Named(tree.Delphi, name.Name()), func(s symbol) bool {
			return s.Kind() == tree.Class && !s.IsOutside() && !isForward(s)
		}))
		if l.outside {
			l.doubting(core.UnseenImport)
		}
	}
	b := binding{members: l.found, doubt: l.doubt}
	switch len(l.found) {
	case 0:
		return binding{doubt: core.External, typ: core.TypeOf(core.Meta, anyOutside)}
	case 1:
		b.typ = core.TypeOf(core.Meta, r.underlying(r.declaredType(l.found[0], nil)))
	}
	return b
}

// bindComponent finds the field that the component's owner keeps it in. That is the root, unless it is inherited
// from a frame around it.
func (r *rules) bindComponent(c component, name tree.Node) binding {
	root := rootOf(name.File())
	if c == root {
		return binding{doubt: core.External}
	}
	for owner := componentAround(c.Node); owner != root && c.isInherited(); owner = componentAround(owner.Node) {
		if found := r.streamedMember(name, r.typeOfComponent(owner), tree.Field); len(found.members) > 0 {
			return found
		}
	}
	return r.streamedMember(name, r.typeOfComponent(root), tree.Field)
}

// streamedMember returns the nearest member of some kinds that a type has by a name.
func (r *rules) streamedMember(name tree.Node, t *typ, kinds ...tree.Kind) binding {
	for ancestor := range r.ancestors(t) {
		if ancestor == nil {
			return binding{doubt: core.NamedInMarkup}
		}
		if !ancestor.Is(core.Named) {
			break
		}
		declared := r.units.of(ancestor.Symbol.File).declared(ancestor.Symbol, name.Name())
		declared = core.Keep(declared, func(s symbol) bool { return slices.Contains(kinds, s.Kind()) })
		if len(declared) > 0 {
			if published := core.Keep(declared, r.isPublished); len(published) > 0 {
				declared = published
			}
			members := membersIn(ancestor, core.PreferActive(declared))
			if isRedeclaration(r.fullProperty(members[0]).symbol) {
				return binding{members: members, typ: anyOutside}
			}
			return binding{members: members, typ: r.valueOf(members[0])}
		}
	}
	return binding{doubt: core.External, typ: anyOutside}
}

// bindStreamed finds a property, or a component of another. Unless the type is exact, a descendant may have it.
func (r *rules) bindStreamed(name tree.Node, t *typ, isExact bool) binding {
	b := r.streamedMember(name, t, tree.Property, tree.Field)
	if len(b.members) > 0 || isExact || !t.Is(core.Named) {
		return b
	}
	for _, s := range r.Named(tree.Delphi, name.Name()) {
		if !s.IsOutside() && s.Kind() == tree.Property && r.descendsFrom(genericInstance(s.Parent()), t.Symbol) {
			b.members = append(b.members, member{s, genericInstance(s.Parent())})
			b.doubt, b.typ = core.UnknownReceiver, nil
		}
	}
	return b
}

// bindFormValue finds a value of an enumeration, a method or component of the root, or the root of another form.
func (r *rules) bindFormValue(name tree.Node) binding {
	wanted := r.underlying(r.typeOf(name.Ancestor(tree.Assign).Child(role.Target)))
	if wanted.Is(setForm) {
		wanted = r.underlying(wanted.Arg(0))
	}
	switch {
	case wanted.Is(core.Named) && wanted.Symbol.Kind() == tree.Enum:
		return r.streamedMember(name, wanted, tree.EnumMember)
	case wanted.Is(core.Builtin):
		return binding{doubt: core.External}
	}
	b := r.streamedMember(name, r.typeOfComponent(rootOf(name.File())), tree.Method, tree.Field)
	switch {
	case len(b.members) > 0:
	case name.Role() == role.Receiver:
		b.typ = r.formNamed(r.FileOf(name), name.Name())
	case wanted == nil:
		b.doubt = core.NamedInMarkup
	}
	return b
}

// formNamed returns the class of the form whose root has a name. Of several, the asking form's unit uses one.
func (r *rules) formNamed(from *core.File, name tree.Name) *typ {
	classes := r.formsByName.Get(r.Resolver, name, func() (classes []*typ) {
		for _, file := range r.Mentioning(tree.Delphi, name) {
			if file.Outline.Form != nil && rootOf(r.Detail(file)).subject().Child(role.Value).Name() == name {
				classes = append(classes, r.typeOfComponent(rootOf(r.Detail(file))))
			}
		}
		return core.Keep(classes, isOwn)
	})
	if u := r.units.unitBehind(from); u != nil && len(classes) > 1 {
		classes = core.Keep(classes, func(class *typ) bool {
			isUsed := func(used usedUnit) bool { return slices.Contains(used.files, class.Symbol.File) }
			return slices.ContainsFunc(r.units.used(u), isUsed)
		})
	}
	if len(classes) != 1 {
		return nil
	}
	return classes[0]
}

// resolveInForm makes no reference of the name of a form's root, which nothing declares.
func (r *rules) resolveInForm(name tree.Node) core.Answer {
	b := r.bind(name)
	isRootName := name == rootOf(name.File()).subject().Child(role.Value)
	if isRootName || len(b.members) == 0 && isOwn(b.typ) {
		return core.Answer{Use: core.NoUse}
	}
	answer := b.answer()
	switch {
	case name == componentAround(name).class():
		answer.Use = core.TypeUse
	case name.Parent().Kind() == tree.Cast:
		answer.Use = core.Write
	}
	answer.Invokes = r.accessorsAt(name, b.members)
	return answer
}

// componentProperties are the commonest of those whose value is another component.
var componentProperties = namesOf("Action PopupMenu Menu Images DataSource DataSet ActiveControl FocusControl")

// CheckBinding finds the class, method or component that a form names, and that is gone.
func (r *rules) CheckBinding(name tree.Node, answer core.Answer) core.Finding {
	root, u := rootOf(name.File()), r.units.unitBehind(r.FileOf(name))
	class := r.typeOfComponent(root)
	broken := func(format string, arguments ...any) core.Finding {
		return core.Findingf(core.BrokenBinding, name, format, arguments...).Against(class.Symbol)
	}
	switch {
	case u == nil || u.mayLackCode() || class == nil || answer.Use == core.NoUse:
	case name == root.class() && !answer.Exists():
		return broken("%s does not declare %s", path.Base(u.file.Path), name.Text())
	case !isOwn(class) || root.isInherited() && !r.hasOwnAncestry(class):
	case name.Role() != role.Value:
	case name.Parent().Kind() == tree.Cast:
		registered := componentAround(name).class().Name()
		isUnit := func(file *core.File) bool { return file.Outline.Form == nil }
		needsField := path.Ext(r.FileOf(name).Path) != ".fmx"
		if !answer.Exists() && needsField && !slices.ContainsFunc(r.Mentioning(tree.Delphi, registered), isUnit) {
			return broken("%s has no field %s, and nothing else registers its class", class.Symbol.Text(), name.Text())
		}
	case answer.First().Kind() == tree.Method && !answer.First().IsOutside() && !r.isPublished(answer.First()):
		return broken("%s is not published, so the form cannot find it", name.Text()).Against(answer.First())
	case answer.Exists() || answer.Doubt != core.External:
	case r.isEvent(name.Parent().First()), namesComponent(name) && !root.isInherited():
		note := name.File().Form.Bindings[name.Span().Start].Note
		return broken("%s is bound to %s, which %s does not have", note, name.Text(), class.Symbol.Text())
	}
	return core.Finding{}
}

// hasOwnAncestry reports whether the workspace has all the forms that a class inherits from.
func (r *rules) hasOwnAncestry(class *typ) bool {
	inherits := false
	for ancestor := range r.ancestors(r.parentOf(class)) {
		if !isOwn(ancestor) {
			return inherits && (ancestor.Is(core.Named) || ancestor.Name == nameDataModule)
		}
		inherits = true
	}
	return false
}

// isEvent goes by a property's type, and where that is not known by the convention for its name.
func (r *rules) isEvent(property tree.Node) bool {
	if t := r.underlying(r.typeOf(property)); t != nil && !t.Is(core.Outside) {
		return t.Is(core.Function)
	}
	rest, isPrefixed := strings.CutPrefix(property.LastName().Text(), "On")
	return isPrefixed && rest != "" && rest[0] <= 'Z'
}

// namesComponent reports whether a value must be a component, and the form has none of that name.
func namesComponent(value tree.Node) bool {
	if !slices.Contains(componentProperties, value.Parent().First().Name()) {
		return false
	}
	for n := range value.File().Root().Subtree() {
		if n.Name() == value.Name() && n.Parent().Kind() == tree.Cast {
			return false
		}
	}
	return true
}

// Markup says what a form that is not read can name: classes, the values of enumerations, and published members.
func (r *rules) Markup(s symbol) core.Markup {
	s = r.units.of(s.File).header(s)
	publishes := func(p core.Proxy) bool { return r.isPublished(p.Symbol) }
	switch {
	case s.Kind() == tree.Class, s.Kind() == tree.EnumMember:
		return core.BoundByName
	case r.isPublished(s), slices.ContainsFunc(r.Proxies(s), publishes):
		return core.BoundByOwner
	}
	return core.NeverBound
}
