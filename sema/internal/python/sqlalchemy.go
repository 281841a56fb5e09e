package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var (
	isMapperOption = setOf(`argument primaryjoin secondaryjoin order_by foreign_keys remote_side back_populates
		sa_relationship_kwargs`)
	nameTableName = tree.NameOf("__tablename__")
	mapperCalls   = namesOf("relationship Relationship backref ForeignKey ForeignKeyConstraint")
)

// isReadByMapper reports whether a literal is code in which the mapped classes and their tables go by their names
// (SQLAlchemy, "Late-Evaluation of Relationship Arguments").
func (r *rules) isReadByMapper(literal tree.Node) bool {
	value := containerOf(containerOf(literal).TopOfChain())
	if value.Parent().Kind() == tree.Interpolation {
		value = containerOf(value.Parent())
	}
	if variable := value.Parent().Child(role.Target); variable.Kind() == tree.Ident {
		isPassed := func(use tree.Node) bool { return r.isMapperArgument(containerOf(use)) }
		return slices.ContainsFunc(r.readsOf(variable.Name(), scopeOf(variable)), isPassed)
	}
	return r.isMapperArgument(value)
}

func (r *rules) isMapperArgument(argument tree.Node) (isRead bool) {
	call, label := argument.Parent(), argument.Child(role.Label).Text()
	callee := call.Child(role.Callee).LastName()
	switch callee.Text() {
	case "relationship", "Relationship":
		isRead = label == "" || isMapperOption[label]
	case "backref":
		isRead = isMapperOption[label]
	case "ForeignKey":
		// That of Django is a field itself, and this one a part of a column.
		isRead = label == "" && call.Role() == role.Argument
	case "ForeignKeyConstraint":
		isRead = label == "refcolumns" || call.Child(role.Argument).Next() == argument && label == ""
	}
	return isRead && r.isOutsideCallee(callee)
}

// mappedNames reports the classes in such code, and the attributes after its dots.
func (f wayFinder) mappedNames(literal tree.Node) {
	source, argument := sourceOf(literal), containerOf(literal)
	statement := argument.Parent().Parent()
	var owners []core.Symbol
	last := ""
	for offset, word := range tree.Words(source) {
		way := core.Way{At: literal, Span: spanOf(literal.Span().Start+uint32(offset), word), Via: via.String}
		name := tree.NameOf(word)
		isAttribute := strings.HasSuffix(source[:offset], ".")
		if isAttribute && word == "c" { // The columns of a table.
			continue
		}
		classes := f.mappedClasses(name, statement.Child(role.Type))
		targets := classes
		isSure := len(classes) == 1 && f.hasUnseenBase(classes[0])
		switch {
		case argument.Child(role.Label).Text() == "back_populates",
			len(classes) == 0 && word == pytree.Unquoted(source) && !isDictKey(literal):
			targets, isSure = f.attributesBy(name, sourceOf(statement)), false
		case isAttribute && len(owners) == 1:
			targets, isSure = f.attributes(classValue(owners[0]), name)
		case isAttribute && len(classes) == 0:
			targets = f.attributesBy(name, last)
		}
		way.IgnoresName = isSure
		if !isSure {
			way.Doubt = core.NamedInString
		}
		if f.wanted(name) {
			f.reach(way, targets...)
		}
		owners, last = classes, word
	}
}

// keptCode reports leads in a string that is not seen to get to the mapper, but may: to the mapped attributes that
// it spells after their class or table.
func (f wayFinder) keptCode(text tree.Node) {
	source := sourceOf(text)
	isJoined := text.Kind() == tree.Interpolation && text.First().Kind() == tree.Literal
	if isJoined || text.Role() == role.Doc || !strings.Contains(source, ".") || !pytree.MayBeCode(source) {
		return
	}
	last := ""
	for offset, word := range tree.Words(source) {
		name, owner := tree.NameOf(word), last
		if word != "c" {
			last = word
		}
		if !f.wanted(name) {
			continue
		}
		var targets []core.Symbol
		if source[max(offset-1, 0)] == '.' {
			isOwners := func(s core.Symbol) bool { return f.isMapped(s) && f.isNamedIn(owner, s.Parent()) }
			targets = core.Keep(f.columnsNamed(name), isOwners)
		} else if strings.HasPrefix(source[offset+len(word):], ".") {
			targets = f.mappersNamed(name)
		}
		if len(targets) > 0 && f.mayGetToMapper(text) {
			span := spanOf(text.Span().Start+uint32(offset), word)
			f.reach(core.Way{At: text, Span: span, Via: via.String, Doubt: core.NamedInString}, targets...)
		}
	}
}

// mappersNamed returns the classes of a name that have a mapped member.
func (r *rules) mappersNamed(name tree.Name) []core.Symbol {
	return r.mappers.Get(r.Resolver, name, func() []core.Symbol {
		return core.Keep(r.attributesNamed(name), func(s core.Symbol) bool {
			return isClassSymbol(s) && slices.ContainsFunc(r.allMembers(classValue(s)), r.isMapped)
		})
	})
}

// mayGetToMapper reports whether a string is stored, returned, or passed to the workspace's own code or the mapper.
func (r *rules) mayGetToMapper(text tree.Node) bool {
	whole := wholeText(text)
	return r.mayBeLookedUp(whole) && !r.leavesWorkspace(whole) || r.isMapperArgument(containerOf(whole))
}

var mapAttributes = namesOf("Column mapped_column column_property relationship Relationship Mapped")

// isMapped reports whether a member is declared as a column or a relationship, or in a class that names its table.
func (r *rules) isMapped(s core.Symbol) bool {
	if !isOwnField(s) || pytree.IsLiftedAttribute(s.Node()) {
		return false
	}
	maps := func(n tree.Node) bool { return slices.Contains(mapAttributes, n.LastName().Name()) }
	return len(s.Parent().Declared(nameTableName)) > 0 || maps(genericPart(s.Node().Parent().Child(role.Type))) ||
		slices.ContainsFunc(mapAttributes, s.File.Outline.MayMention) && maps(r.writtenValue(s))
}

// mappedClasses returns the classes of a name. A field's annotation decides among them.
func (r *rules) mappedClasses(name tree.Name, annotation tree.Node) []core.Symbol {
	for n := range annotation.Subtree() {
		if n.Name() == name && isClassSymbol(r.resolve(n).First()) {
			return r.resolve(n).Targets
		}
	}
	return core.Keep(r.attributesNamed(name), isClassSymbol)
}

// attributesBy returns the attributes of a name in the classes that a text names, by themselves or by their tables,
// or in all classes if it names none that has one.
func (r *rules) attributesBy(name tree.Name, text string) []core.Symbol {
	all := core.Keep(r.attributesNamed(name), func(s core.Symbol) bool { return isClassSymbol(s.Parent()) })
	named := core.Keep(all, func(s core.Symbol) bool { return r.isNamedIn(text, s.Parent()) })
	if len(named) == 0 {
		return all
	}
	return named
}

// isNamedIn reports whether a text has the name or the table of a class, or of a subclass.
func (r *rules) isNamedIn(text string, class core.Symbol) bool {
	return slices.ContainsFunc(r.withSubtypes(class), func(class core.Symbol) bool {
		table, _ := stringValue(r.writtenValue(r.lastEntity(class.Declared(nameTableName))))
		return tree.HasWord(text, class.Text()) || tree.HasWord(text, cmp.Or(table, strings.ToLower(class.Text())))
	})
}
