package python

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// CheckUse reports what must raise when its line runs, unless the code around it expects that.
func (r *rules) CheckUse(name tree.Node, answer core.Answer) core.Finding {
	isOutside := answer.First().InLibrary() || answer.Doubt == core.External
	if isOutside && r.thorough() != r {
		return r.thorough().CheckUse(name, r.thorough().resolve(name))
	}
	var finding core.Finding
	switch {
	case answer.Use == core.NoUse, name.Is(tree.Written), name.Role() == role.Label, name.Role() == role.Alias:
	case importOf(name).Exists():
		finding = r.checkImport(name, answer)
	case answer.Exists():
		finding = r.checkCall(name, answer)
	case isSpecialName(name.Text()):
	case name.Role() == role.Member:
		finding = r.checkAttribute(name, answer)
	case answer.Doubt == core.NoDoubt:
		finding = r.checkName(name)
	}
	if !finding.Exists() || !r.isEvaluated(name) || isExpected(name, finding.Code) {
		return core.Finding{}
	}
	return finding
}

// CheckNode reports overrides of nothing, repeated names, and patches of what is gone.
func (r *rules) CheckNode(n tree.Node, report func(core.Finding)) {
	var finding core.Finding
	switch {
	case n.Kind() == tree.Call:
		finding = cmp.Or(repeatedName(n, role.Argument, role.Label, "the keyword argument"), r.checkPatch(n))
	case isFunction(n), n.Kind() == tree.Lambda:
		finding = cmp.Or(repeatedName(n, role.Param, role.Name, "the parameter"), r.checkOverride(n))
	}
	if finding.Exists() && !isExpected(finding.At, finding.Code) {
		report(finding)
	}
}

func repeatedName(holder tree.Node, item, naming role.Role, what string) core.Finding {
	var seen []tree.Name
	for child := range holder.All(item) {
		name := child.Child(naming)
		if slices.Contains(seen, name.Name()) {
			return core.Findingf(core.Duplicate, name, "%s %s is repeated", what, name.Text())
		}
		if name.Exists() && len(seen) < maxBinders {
			seen = append(seen, name.Name())
		}
	}
	return core.Finding{}
}

// checkOverride holds a method to what @override says of it (PEP 698).
func (r *rules) checkOverride(function tree.Node) core.Finding {
	method := r.SymbolOf(function)
	isMarked := r.standardDecorator(function, nameOverride).Exists()
	if !isMarked || !isClassSymbol(method.Parent()) || isSpecialName(method.Text()) {
		return core.Finding{}
	}
	members, _ := r.Overridden(method)
	if len(members) > 0 || slices.ContainsFunc(r.withSubtypes(method.Parent()), r.isOpenClass) {
		return core.Finding{}
	}
	return core.Findingf(core.OverridesNothing, function.Child(role.Name),
		"%s is marked @override, but no base of %s has it", method.Text(), method.Parent().Text())
}

// isEvaluated reports whether a name is looked up when its line runs. A stub never runs, and annotations may not
// (PEP 526, PEP 563, PEP 649).
func (r *rules) isEvaluated(name tree.Node) bool {
	file := r.FileOf(name)
	isLazy := file.Project().Version == "3.14" || file.Outline.MayMention(nameFuture)
	for n := name; n.Exists(); n = n.Parent().TopOfChain() {
		holder := n.Parent()
		isAnnotation := n.Role() == role.Type && holder.Kind() != tree.Catch && holder.Kind() != tree.Pattern
		switch {
		case isAnnotation && (isLazy || holder.Kind() == tree.Assign && isFunction(scopeOf(holder))),
			n.Kind() == tree.Paren && n.Op() != 0, n.Kind() == tree.TypeParam, n.Kind() == tree.Alias,
			holder.Kind() == tree.Directive, holder.Kind() == tree.If && testsMachine(holder, n):
			return false
		}
	}
	return !isStubFile(file)
}

var machineWord = regexp.MustCompile(`(?i)version|platform|compat|legacy|^_?(is_?)?py(thon)?_?\d|TYPE_CHECKING|^MYPY$`)

// testsMachine reports whether a part of an "if" runs only for a checker, or on some versions or platforms.
func testsMachine(statement, part tree.Node) bool {
	for condition := range statement.All(role.Condition) {
		for n := range condition.Subtree() {
			if condition.End() <= part.Index() && n.Kind() == tree.Ident && machineWord.MatchString(n.Text()) {
				return true
			}
		}
	}
	return false
}

// raised has the exceptions that stand for each finding.
var raised = map[core.ProblemCode][]tree.Name{
	core.UnknownName:      namesOf("NameError"),
	core.UnknownMember:    namesOf("AttributeError"),
	core.BrokenBinding:    namesOf("AttributeError"),
	core.UnresolvedImport: namesOf("ImportError ModuleNotFoundError"),
	core.WrongArguments:   namesOf("TypeError"),
	core.MissingMember:    namesOf("TypeError"),
}

var (
	anyException   = namesOf("Exception BaseException")
	expectsFailure = regexp.MustCompile(`(?i)raises|suppress|xfail|expectedFailure`)
	isExcused      = regexp.MustCompile(`#\s*((type|pyright|ty|pyrefly):\s*ignore|noqa(\s*$|.*F821)|pylint:\s*disable)`)
)

// isExpected reports whether the code knows that a place may fail: it handles or tests for the exception,
// or tells checkers to pass over the line.
func isExpected(at tree.Node, code core.ProblemCode) bool {
	line, _, _ := strings.Cut(at.File().Text[at.Span().End:], "\n")
	if isExcused.MatchString(line) && (code != core.WrongArguments || strings.Contains(line, "call-arg")) {
		return true
	}
	isDeferred := false
	for n := at; n.Exists(); n = n.Parent().TopOfChain() {
		switch holder := n.Parent(); {
		case holder.Kind() == tree.Try && n.Role() == role.Then && handles(holder, at, code),
			holder.Kind() == tree.Catch && hasName(holder.Child(role.Type), raised[code]...),
			holder.Kind() == tree.With && announcesFailure(holder, role.None, code),
			isFunction(holder) && announcesFailure(holder, role.Attribute, code):
			return true
		case isFunction(holder) && isDeferred && hasName(holder, raised[code]...):
			// A test makes a function that fails, and then has it called.
			return true
		}
		isDeferred = isDeferred || n.Role() == role.Body
	}
	return false
}

// handles reports whether a "try" is there for a finding. One that catches all is so only if it probes for a name.
func handles(attempt, at tree.Node, code core.ProblemCode) bool {
	for handler := range attempt.Children() {
		caught := handler.Child(role.Type)
		catchesAll := !caught.Exists() || hasName(caught, anyException...)
		isProbe := code == core.UnresolvedImport || at.Whole().Parent().Kind() == tree.Block
		if handler.Kind() == tree.Catch && (hasName(caught, raised[code]...) || catchesAll && isProbe) {
			return true
		}
	}
	return false
}

// announcesFailure reports whether a context manager or a decorator says that the code under it raises.
func announcesFailure(holder tree.Node, part role.Role, code core.ProblemCode) bool {
	for item := range holder.All(part) {
		if hasName(item, raised[code]...) || expectsFailure.MatchString(item.First().LastName().Text()) {
			return true
		}
	}
	return false
}
