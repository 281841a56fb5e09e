package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var (
	takesLookups = setOf("filter exclude get get_or_create update_or_create create update")
	takesFields  = setOf(`order_by values values_list only defer distinct select_related prefetch_related latest
		earliest`)
)

// queriedModel returns the model whose fields an argument names, in a call of a queryset or in a Q inside one.
func (r *rules) queriedModel(argument tree.Node, methods map[string]bool) *core.Type {
	call := argument.Parent()
	if call.LastName().Text() == "Q" && r.libraryAt(call) == "django" {
		for call = call.Parent(); isCombination(call); {
			call = call.Parent()
		}
	}
	if call.Kind() != tree.Call || !methods[call.LastName().Text()] {
		return nil
	}
	return r.asDjango(r.typeOf(call.First().Child(role.Receiver)), "QuerySet").Arg(0)
}

func isCombination(n tree.Node) bool {
	return n.Kind() == tree.Paren || slices.Contains([]token.Kind{token.Pipe, token.Amp, token.Tilde}, n.Op())
}

// fieldLookups reports the fields that a compound keyword or a string names in a query: "author__name__in".
// Where the query or its model is not seen, any field of such a name gets a lead.
func (f wayFinder) fieldLookups(n tree.Node) {
	text, argument, methods := n.Text(), n.Parent(), takesLookups
	way := core.Way{At: n, Use: core.Read}
	if n.Kind() == tree.Literal {
		text, _ = stringValue(n)
		text, argument, methods = strings.TrimPrefix(text, "-"), n, takesFields
		way.Via = via.String
	}
	isField := func(part string) bool {
		return f.wanted(tree.NameOf(part)) && len(f.attributesNamed(tree.NameOf(part))) > 0
	}
	parts := strings.Split(text, "__")
	if !slices.ContainsFunc(parts, isField) {
		return
	}
	var model *core.Type
	if argument.Role() == role.Argument {
		model = f.queriedModel(argument, methods)
	}
	start := n.Span().Start + uint32(strings.Index(n.Text(), text))
	isSeen := f.classOf(model).Exists()
	for _, part := range parts {
		way.Span = spanOf(start, part)
		start += uint32(len(part + "__"))
		if !isSeen {
			f.unseenLookup(way, part, len(parts) > 1)
			continue
		}
		if !f.classOf(model).Exists() || len(parts) == 1 && n.Kind() != tree.Literal {
			return
		}
		field := f.attributeIn(model, tree.NameOf(part))
		if isOwnField(field.symbol) {
			f.reach(way, field.symbol)
		}
		model = cmp.Or(f.attributeType(field), f.reverseRelation(model, part+"_set"), f.reverseRelation(model, part))
		model = cmp.Or(f.asDjango(model, "QuerySet").Arg(0), model)
	}
}

// unseenLookup reports a lead to the columns of a name, if a word may get to a query or a relationship.
func (f wayFinder) unseenLookup(way core.Way, name string, isCompound bool) {
	columns := f.columnsNamed(tree.NameOf(name))
	if len(columns) > 0 && f.mayNameColumn(way.At, isCompound) {
		way.Via, way.Doubt = via.String, core.NamedInString
		f.reach(way, columns...)
	}
}

func (r *rules) columnsNamed(name tree.Name) []core.Symbol {
	return r.columns.Get(r.Resolver, name, func() []core.Symbol { return core.Keep(r.attributesNamed(name), r.isColumn) })
}

func (r *rules) isColumn(s core.Symbol) bool {
	isOfDjango := isOwnField(s) && s.Node().Parent().Child(role.Value).Kind() == tree.Call &&
		r.asDjango(core.NamedType(s.Parent()), "Model") != nil
	return isOfDjango || r.isMapped(s)
}

// takesColumn holds Django's expressions that name a field, and the keywords that list some.
var takesColumn = setOf(`F OuterRef Prefetch Count Sum Avg Min Max Lower Upper Length Concat Coalesce Cast
	update_fields`)

// mayNameColumn reports whether a string or keyword is part of a query, or is kept where it may become one.
func (r *rules) mayNameColumn(word tree.Node, isCompound bool) bool {
	value := containerOf(word)
	call := value.Parent()
	callee := call.Child(role.Callee).LastName().Text()
	switch {
	case isCompound && callee != "alias" && callee != "annotate":
		return true
	case word.Role() == role.Label && callee == "dict":
		return r.mayBeSpread(containerOf(call))
	case word.Role() == role.Label:
		isQuery := takesLookups[callee] && r.typeOf(call.First().Child(role.Receiver)) == nil
		return isQuery || callee == "Q"
	case isDictKey(word):
		return word.Parent().Kind() == tree.Pair && r.mayBeSpread(value)
	case r.mayBeLookedUp(word) && !r.leavesWorkspace(word):
		// Where the workspace reflects, looselyNamed has given the lead to a plain name.
		return !r.isMentioned(noteReflects) || strings.Contains(word.Text(), "-")
	}
	return takesFields[callee] || takesColumn[callee] || takesColumn[value.Child(role.Label).Text()]
}

// mayBeSpread reports whether a dictionary is seen to give keywords to a call, or is a variable that other files use.
func (r *rules) mayBeSpread(table tree.Node) bool {
	variable := table.Parent().Child(role.Target)
	if variable.Kind() != tree.Ident {
		return table.Kind() == tree.Spread
	}
	isSpread := func(use tree.Node) bool { return use.Parent().Kind() == tree.Spread }
	return !isFunction(scopeOf(variable)) && r.CountMentioning(tree.Python, variable.Name()) > 1 ||
		slices.ContainsFunc(r.readsOf(variable.Name(), scopeOf(variable)), isSpread)
}
