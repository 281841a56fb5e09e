package rust

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// maxCoverageSteps bounds the search for a value that no arm matches. Past it, none is reported.
const maxCoverageSteps = 20_000

// checkArms finds a variant that a match does not cover. Only enums and tuples are taken apart:
// any other pattern is taken to match everything.
func (r *rules) checkArms(match tree.Node) core.Finding {
	// The match of matches! or select! has one arm.
	if isArgumentList(match.Parent()) && match.Parent().Parent().Is(rusttree.Modelled) {
		return core.Finding{}
	}
	var rows [][]tree.Node
	match.Walk(func(arm tree.Node) bool {
		if arm.Kind() == tree.Case && !arm.Child(role.Condition).Exists() {
			rows = append(rows, []tree.Node{arm.Child(role.Target)})
		}
		return arm.Kind() == tree.Inactive && arm.Parent() == match
	})
	search := coverage{rules: r}
	missing := search.missing(rows)
	if len(missing) == 0 || search.steps > maxCoverageSteps {
		return core.Finding{}
	}
	names := make([]string, len(missing))
	for i, variant := range missing {
		names[i] = r.title(variant)
	}
	return core.Findingf(core.MissingArm, match, "this match does not cover %s", listOf(names)).Against(missing[0])
}

// coverage searches rows of patterns, column by column. No node stands for a wildcard.
type coverage struct {
	*rules
	steps int
}

// missing returns the variants of one enum for which some value matches none of the rows.
func (c *coverage) missing(rows [][]tree.Node) (variants []core.Symbol) {
	c.steps += len(rows)
	if len(rows) == 0 || len(rows[0]) == 0 || c.steps > maxCoverageSteps {
		return nil
	}
	rows = withoutAlternatives(rows)
	var enum core.Symbol
	width := 0
	heads := make([]core.Symbol, len(rows))
	for i, row := range rows {
		heads[i] = c.variantIn(row[0])
		enum = cmp.Or(enum, heads[i].Parent())
		if row[0].Kind() == tree.Tuple && !hasRest(row[0]) {
			width = row[0].Count(role.None)
		}
		if heads[i].Exists() && heads[i].Parent() != enum {
			return nil
		}
	}
	if !enum.Exists() {
		return c.missing(specialize(rows, heads, core.Symbol{}, width))
	}
	var deeper []core.Symbol
	for variant := range enum.Children() {
		matching := specialize(rows, heads, variant, variant.Node().Count(role.Param))
		switch {
		case isExcluded(variant) || isConditional(variant):
		case len(matching) == 0 && c.isInhabited(variant):
			variants = append(variants, variant)
		case len(deeper) == 0 && (slices.Contains(heads, variant) || c.isInhabited(variant)):
			deeper = c.missing(matching)
		}
	}
	if len(variants) == 0 {
		return deeper
	}
	return variants
}

// withoutAlternatives gives each alternative in the first column a row, and drops its references and bindings.
func withoutAlternatives(rows [][]tree.Node) (plain [][]tree.Node) {
	for _, row := range rows {
		if kind := row[0].Kind(); kind != tree.Pattern && kind != tree.Paren && kind != tree.Unary {
			plain = append(plain, row)
			continue
		}
		for part := range row[0].Children() {
			if row[0].Op() != token.At || part != row[0].First() {
				plain = append(plain, withoutAlternatives([][]tree.Node{append([]tree.Node{part}, row[1:]...)})...)
			}
		}
	}
	return plain
}

// specialize keeps the rows that match a variant or a tuple, with the patterns of its fields in their first place.
func specialize(rows [][]tree.Node, heads []core.Symbol, variant core.Symbol, width int) (matching [][]tree.Node) {
	for i, row := range rows {
		if heads[i].Exists() && heads[i] != variant {
			continue
		}
		parts := slices.Collect(row[0].All(role.Argument))
		if row[0].Kind() == tree.Tuple {
			parts = slices.Collect(row[0].All(role.None))
		}
		isTakenApart := row[0].Kind() == tree.Tuple || row[0].Kind() == tree.Call && heads[i].Exists()
		if !isTakenApart || len(parts) != width || hasRest(row[0]) {
			parts = make([]tree.Node, width)
		}
		matching = append(matching, append(parts, row[1:]...))
	}
	return matching
}

// variantIn returns the variant that a pattern surely matches, or none.
func (r *rules) variantIn(pattern tree.Node) core.Symbol {
	if pattern.Kind() == tree.Call || pattern.Kind() == tree.New {
		pattern = pattern.First()
	}
	variant, _ := r.lower().constructed(pattern)
	doubt := r.path(pattern, types).doubt
	isSure := variant.IsBuiltIn() || r.isSure(variant) && !hasTwin(variant.Parent())
	if variant.Kind() != tree.EnumMember || !isSure || doubt != core.NoDoubt && doubt != relativeToType {
		return core.Symbol{}
	}
	return variant
}

var emptyTypes = nameSet("! Infallible Never Void")

// isInhabited reports whether a variant surely has values. One that has none needs no arm.
func (c *coverage) isInhabited(variant core.Symbol) bool {
	return !slices.ContainsFunc(c.fieldTypes(variant), func(t *core.Type) bool { return t == nil || c.mayBeEmpty(t, 0) })
}

// mayBeEmpty reports whether a type may have no values, as far as its first few layers tell.
func (r *rules) mayBeEmpty(t *core.Type, depth int) bool {
	const maxLayers = 4
	isEmpty := func(part *core.Type) bool { return r.mayBeEmpty(part, depth+1) }
	holdsEmpty := func(record core.Symbol) bool {
		return slices.ContainsFunc(r.fieldTypes(record), func(field *core.Type) bool { return isEmpty(field.Within(t)) })
	}
	switch {
	case t == nil || depth > maxLayers:
		return false
	case t.Is(core.Parameter) || t.Is(projection) || emptyTypes[cmp.Or(t.Name, t.Symbol.Name())]:
		return true
	case t.Is(core.Tuple) || t.Is(core.Array):
		return slices.ContainsFunc(t.Args, isEmpty)
	case t.Symbol.Kind() == tree.Enum:
		hasValues := func(variant core.Symbol) bool { return !isExcluded(variant) && !holdsEmpty(variant) }
		return !slices.ContainsFunc(slices.Collect(t.Symbol.Children()), hasValues)
	}
	return t.Symbol.Kind() == tree.Struct && holdsEmpty(t.Symbol)
}
