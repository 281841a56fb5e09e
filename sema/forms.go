package sema

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// formClassRules are those of a language in which a form is not simply a part of its class.
type formClassRules interface {
	// FormClasses returns the classes whose objects a form builds.
	FormClasses(form *File) []Symbol
}

// namedForRules are those of a language in which a form binds a method by how that is named.
type namedForRules interface {
	// NamedFor returns the parts of forms after which a method is named.
	NamedFor(method Symbol) []Symbol
}

// formRules are a language's rules as they apply to a form, whose tree is that of the code which it stands for.
type formRules struct {
	core.Rules
	r    *Resolver
	file *File
}

// FormClasses returns the Definitions of the classes that stand behind a form. Any other file has none.
func (r *Resolver) FormClasses(form *File) []Symbol {
	if form.Outline.Form == nil {
		return nil
	}
	if rules, knows := r.core.Ask(form.Language()).(formClassRules); knows {
		classes, _ := r.definitions(nil, rules.FormClasses(form))
		return classes
	}
	for s := range form.Symbols() {
		if s.Kind() == tree.Class && s.Has(mod.Partial) {
			return []Symbol{r.Definition(s)}
		}
	}
	return nil
}

func bindingAt(name tree.Node) tree.Binding {
	if name.Is(tree.Synthetic) {
		return tree.Binding{}
	}
	return name.File().Form.Bindings[name.Span().Start]
}

// Resolve seeks a handler in the form's classes, whatever else is in scope and whoever may see it.
func (f formRules) Resolve(name tree.Node) core.Answer {
	handler := bindingAt(name).Handler
	if handler == tree.NoHandler {
		return f.Rules.Resolve(name)
	}
	if handler == tree.LateMember {
		if answer := f.Rules.Resolve(name); answer.Exists() {
			return answer
		}
		return core.Unresolved(NamedInMarkup).As(Read)
	}
	call, classes := f.r.core.PatternOf(name), f.r.FormClasses(f.file)
	fits := func(s Symbol) bool {
		return !call.IsCall || s.Kind().IsRoutine() && s.Node().Count(role.Param) == call.Positional
	}
	var named []Symbol
	for _, class := range classes {
		named = append(named, f.r.nearestMembers(class, name.Name())...)
	}
	switch fitting := core.Keep(named, fits); {
	case len(fitting) > 0:
		return core.Found(fitting...).As(Read)
	case handler == tree.MaybeHandler:
		return core.Answer{Use: core.NoUse}
	case len(named) > 0:
		return core.Found(named...).As(Read)
	case handler == tree.AnyHandler && len(classes) > 0:
		return core.Unresolved(External).As(Read)
	case slices.ContainsFunc(classes, func(class Symbol) bool { return class.File != f.file }):
		return core.Unresolved(NotFound).As(Read)
	}
	return core.Unresolved(NamedInMarkup).As(Read)
}

// nearestMembers returns the workspace's members of a name in a class, or else in the nearest base that has some.
func (r *Resolver) nearestMembers(class Symbol, name tree.Name) []Symbol {
	named := r.Named(class.File, name)
	if len(named) == 0 {
		return nil
	}
	for _, owner := range append([]Symbol{class}, core.Closure(class, r.seenBases)...) {
		if members := core.Keep(named, func(s Symbol) bool { return r.isMemberOf(s, owner) }); len(members) > 0 {
			return members
		}
	}
	return nil
}

func (r *Resolver) isMemberOf(s, class Symbol) bool {
	owner := r.Owner(s)
	return owner.Exists() && r.Definition(owner) == class
}

// Ways adds the names that the form implies. Its language has others only in plain code.
func (f formRules) Ways(root tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	for n := range root.Subtree() {
		isImplied := n.Kind() == tree.Ident && n.Is(tree.Synthetic) && n.Span().Start < n.Span().End
		if !isImplied || !wanted(n.Name()) {
			continue
		}
		if answer := f.Rules.Resolve(n); len(answer.Targets) > 0 {
			targets := slices.Concat(answer.Targets, answer.Invokes)
			report(core.Way{At: n, Via: via.Markup, Targets: targets, NeedsName: true})
		}
	}
	if len(root.File().Form.Code) > 0 {
		f.Rules.Ways(root, wanted, report)
	}
}

// isBinding reports whether a span of a detail tree lies in markup.
func isBinding(detail *tree.File, span tree.Span) bool {
	holds := func(code tree.Span) bool { return code.Contains(span.Start) }
	return detail.Form != nil && !slices.ContainsFunc(detail.Form.Code, holds)
}

// Problems has none, as the imports of a draft are not the user's.
func (formRules) Problems(*File) []Problem { return nil }

// CheckUse takes only broken bindings from the language. Its other errors may be the draft's.
func (f formRules) CheckUse(name tree.Node, answer core.Answer) core.Finding {
	if binding := bindingAt(name); binding.Handler == tree.OwnHandler && answer.Doubt == NotFound {
		class := f.r.FormClasses(f.file)[0]
		message := "%s is bound to %s, which %s does not have"
		return core.Findingf(core.BrokenBinding, name, message, binding.Note, name.Text(), class.Text()).Against(class)
	}
	if rules, checks := f.Rules.(core.FormCheckRules); checks {
		return rules.CheckBinding(name, answer)
	}
	return core.Finding{}
}

// CheckNode finds nothing.
func (formRules) CheckNode(tree.Node, func(core.Finding)) {}

// formExposures returns the ways by which forms make or bind a declaration without a use of its name.
func (r *Resolver) formExposures(s Symbol) (exposures []Exposure) {
	if s.File.Outline.Form != nil && !s.IsFile() && isBinding(r.core.Detail(s.File), s.Decl().NameSpan) {
		exposures = append(exposures, Exposure{core.Exposure{Via: via.Markup, Note: "a form makes it"}, s})
	}
	if rules, connects := r.core.Ask(s.File.Language()).(namedForRules); connects {
		for _, part := range rules.NamedFor(s) {
			exposure := core.Exposure{Via: via.Markup, Note: "its name connects it to " + part.Text(), ByName: true}
			exposures = append(exposures, Exposure{exposure, part})
		}
	}
	return exposures
}

// FixedName keeps the name of a part after which a method is named.
func (f formRules) FixedName(s Symbol) string {
	if rules, connects := f.Rules.(namedForRules); connects {
		for _, class := range f.r.FormClasses(f.file) {
			for _, method := range f.r.Members(class) {
				if slices.Contains(rules.NamedFor(method), s) {
					return method.Text() + " is connected to it by its name"
				}
			}
		}
	}
	return f.Rules.FixedName(s)
}

// formAdmits reports whether a word that a form leaves unexplained could mean s.
func (r *Resolver) formAdmits(form *File, s Symbol) bool {
	markup, owner := r.Markup(s), r.Owner(s)
	if markup == NeverBound || markup == BoundByName || !owner.Kind().IsType() {
		return markup != NeverBound
	}
	classes := r.FormClasses(form)
	if markup == MaybeBound && (!s.Has(mod.Private) || len(classes) == 0) {
		return true
	}
	return slices.ContainsFunc(append(r.AllSubtypes(owner), r.Definition(owner)), func(class Symbol) bool {
		isNamed := form.Outline.MayMention(class.Name()) || form.Outline.MayQuote(class.Name())
		return slices.Contains(classes, class) || isNamed && !s.Has(mod.Private)
	})
}
