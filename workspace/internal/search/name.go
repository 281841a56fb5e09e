package search

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Name is a symbol's name as people write it: Class.method, Class::method or Class.method(int, string).
type Name struct {
	Path      string // with no type arguments
	Arity     int    // the type arguments of its last part
	HasParams bool
	Params    []string
	Const     bool // the parameters are followed by "const"
}

var (
	paramList     = regexp.MustCompile(`^(.*?operator\s*\(\)|[^(]+)\((.*)\)\s*(const)?\s*;?$`)
	typeArguments = regexp.MustCompile(`<[^<>]*>`)
)

// ParseName reads a Name.
func ParseName(written string) Name {
	n := Name{Path: strings.TrimSpace(written)}
	parts := paramList.FindStringSubmatch(n.Path)
	if parts != nil && !strings.HasSuffix(strings.TrimSpace(parts[1]), "operator") {
		n = Name{Path: strings.TrimSpace(parts[1]), HasParams: true, Params: splitParams(parts[2])}
		n.Const = parts[3] != ""
	}
	for !strings.Contains(n.Path, "operator") && typeArguments.MatchString(n.Path) {
		// The innermost go first, so the last to be counted are the outermost.
		if strings.HasSuffix(n.Path, ">") {
			n.Arity = strings.Count(n.Path[strings.LastIndex(n.Path, "<"):], ",") + 1
		}
		n.Path = typeArguments.ReplaceAllString(n.Path, "")
	}
	return n
}

func splitParams(list string) (params []string) {
	depth, start := 0, 0
	for at, c := range list + "," {
		switch c {
		case '(', '<', '[':
			depth++
		case ')', '>', ']':
			depth = max(0, depth-1)
		case ',', ';':
			if depth == 0 {
				params = append(params, squeeze(list[start:at]))
				start = at + 1
			}
		}
	}
	return slices.DeleteFunc(params, func(param string) bool { return param == "" || param == "void" })
}

func squeeze(written string) string {
	return strings.ToLower(strings.Join(strings.Fields(written), ""))
}

// Named returns one symbol of each entity that a name may mean.
func (s Scope) Named(ctx context.Context, written string) ([]index.Decl, error) {
	name := ParseName(written)
	wanted := splitName(name.Path)
	if len(wanted) == 0 {
		return nil, nil
	}
	last := squeeze(wanted[len(wanted)-1])
	found, err := s.collect(ctx, index.LettersOf(last).InAnyOrder(), 0, func(d index.Decl) (uint64, bool) {
		own := d.Name()
		if d.Kind() == tree.Operator {
			own = squeeze(own)
		}
		if len(own) < len(last) || !strings.EqualFold(own[len(own)-len(last):], last) {
			return 0, false
		}
		return score(exact, d, true), hasSuffix(splitName(squeeze(d.QualifiedName())), splitName(squeeze(name.Path)))
	})
	found = prefer(found, func(d index.Decl) bool {
		return d.File.Language.Syntax().IgnoresCase || hasSuffix(splitName(d.QualifiedName()), wanted)
	})
	if name.Arity > 0 {
		found = prefer(found, func(d index.Decl) bool { return d.Node().Count(role.TypeParam) == name.Arity })
	}
	if name.HasParams {
		found = name.chooseByParams(found)
	} else {
		found = withoutOwnMembers(found)
	}
	if len(wanted) > 1 || strings.HasPrefix(name.Path, "::") {
		found = prefer(found, func(d index.Decl) bool { return len(splitName(d.QualifiedName())) == len(wanted) })
	}
	return Entities(found), err
}

// prefer keeps the symbols that pass a test, unless none does.
func prefer(all []index.Decl, test func(index.Decl) bool) []index.Decl {
	if kept := keep(all, test); len(kept) > 0 {
		return kept
	}
	return all
}

func keep(all []index.Decl, test func(index.Decl) bool) []index.Decl {
	return slices.DeleteFunc(slices.Clone(all), func(d index.Decl) bool { return !test(d) })
}

// withoutOwnMembers drops the constructors, destructors, properties and fields that only repeat the name of a type
// which is there too.
func withoutOwnMembers(found []index.Decl) []index.Decl {
	if !slices.ContainsFunc(found, func(d index.Decl) bool { return d.Kind().IsType() }) {
		return found
	}
	return keep(found, func(d index.Decl) bool {
		return !slices.Contains([]tree.Kind{tree.Constructor, tree.Destructor, tree.Property, tree.Field}, d.Kind())
	})
}

// Entities returns the Definitions of symbols, once each.
func Entities(symbols []index.Decl) (definitions []index.Decl) {
	seen := map[index.Decl]bool{}
	for _, d := range symbols {
		if definition := d.Definition(); !seen[definition] {
			seen[definition] = true
			definitions = append(definitions, definition)
		}
	}
	return definitions
}

// fit is how well a written parameter describes a declared one, best last.
type fit int

const (
	misfit fit = iota
	looseFit
	exactFit
)

func (n Name) chooseByParams(found []index.Decl) []index.Decl {
	chosen := keep(found, func(d index.Decl) bool { return n.fit(d) > misfit })
	if len(chosen) == 0 && len(n.Params) == 0 {
		// People add "()" to any routine's name.
		return keep(found, func(d index.Decl) bool { return d.Kind().IsRoutine() || d.Kind() == tree.Macro })
	}
	chosen = prefer(chosen, func(d index.Decl) bool { return n.fit(d) == exactFit })
	return prefer(chosen, func(d index.Decl) bool { return d.Is(mod.Const) == n.Const })
}

func (n Name) fit(d index.Decl) fit {
	if !d.Kind().IsRoutine() && !d.Node().Child(role.Param).Exists() {
		return misfit
	}
	params := slices.Collect(d.Node().All(role.Param))
	if len(params) == len(n.Params)+1 && isReceiver(params[0]) {
		params = params[1:]
	}
	if len(params) != len(n.Params) {
		return misfit
	}
	worst := exactFit
	for i, param := range params {
		worst = min(worst, fitParam(d.File, param, n.Params[i]))
	}
	return worst
}

func isReceiver(param tree.Node) bool {
	return param.Modifiers().Has(mod.This) || param.Text() == "self" || param.Text() == "cls"
}

// typeOf returns the written type of a parameter, which in Delphi's "a, b: T" stands at the last of several.
func typeOf(param tree.Node) tree.Node {
	needsType := !sema.TraitsOf(param.File().Language).DuckTyped && !isReceiver(param)
	for needsType && !param.Child(role.Type).Exists() && param.Next().Role() == role.Param {
		param = param.Next()
	}
	return param.Child(role.Type)
}

var decoration = regexp.MustCompile(`\w+(::|\.)|^const|const$|[&*?]`)

// fitParam accepts a parameter's type, its name, both, or all of its text.
func fitParam(f *index.File, param tree.Node, written string) fit {
	whole, name := squeeze(f.Locate(param.Span()).Text()), strings.ToLower(param.Text())
	typed, _, _ := strings.Cut(whole, "=")
	forms := []string{whole, typed, name, strings.TrimSuffix(typed, name)}
	if declared := typeOf(param); declared.Exists() {
		typeName := squeeze(f.Locate(declared.Span()).Text())
		forms = append(forms, typeName, name+":"+typeName)
	}
	if slices.Contains(forms, written) {
		return exactFit
	}
	bare := func(form string) string { return decoration.ReplaceAllString(strings.TrimPrefix(form, "const"), "") }
	if slices.ContainsFunc(forms, func(form string) bool { return bare(form) == bare(written) }) {
		return looseFit
	}
	return misfit
}

// Near returns up to limit symbols, each of another entity, whose names are like one that nothing has.
func (s Scope) Near(ctx context.Context, written string, limit int) ([]index.Decl, error) {
	q := parseQuery(written)
	tolerance := min(3, (len(q.last)+2)/4)
	found, err := s.collect(ctx, index.LettersOf(q.last).InAnyOrder(), tolerance, func(d index.Decl) (uint64, bool) {
		steps := text.EditDistance(q.last, d.Name(), tolerance)
		if steps > tolerance && q.rankName(d.Name()) == noMatch {
			return 0, false
		}
		r := rank(steps)
		if len(q.qualifiers) > 0 && indexFold(d.QualifiedName(), q.qualifiers[len(q.qualifiers)-1]) < 0 {
			r += rank(tolerance) + 1
		}
		return score(r, d, true), true
	})
	near := Entities(found[:min(len(found), 4*limit)])
	return near[:min(len(near), limit)], err
}
