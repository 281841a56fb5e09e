package msbuild

import (
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/repo"
)

type disjunction struct {
	Terms []conjunction `parser:"@@ ( 'or' @@ )*"`
}

type conjunction struct {
	Factors []factor `parser:"@@ ( 'and' @@ )*"`
}

type factor struct {
	Negated  *factor      `parser:"  '!' @@"`
	Group    *disjunction `parser:"| '(' @@ ')'"`
	Left     operand      `parser:"| @@"`
	Argument *operand     `parser:"  ( '(' @@ ')'"`
	Operator string       `parser:"  | @Comparison"`
	Right    operand      `parser:"    @@ )?"`
}

// operand is the text of a word, a string or a property reference. The last may hold quotes, even within a string.
type operand struct {
	Text string `parser:"@( Word | Open ( Text | Nest | Close )* End | Quote ( Literal | Text | Open | Nest | Close | End )* Unquote )"`
}

var conditionParser = sync.OnceValue(func() *participle.Parser[disjunction] {
	reference := lexer.Rule{Name: "Open", Pattern: `[$@%]\(`, Action: lexer.Push("Reference")}
	nested := lexer.Rule{Name: "Nest", Pattern: `\(`, Action: lexer.Push("Nested")}
	inner := lexer.Rule{Name: "Text", Pattern: `[^()]+`}
	return participle.MustBuild[disjunction](participle.CaseInsensitive("Word"), participle.Lexer(lexer.MustStateful(lexer.Rules{
		"Root": {
			{Name: "space", Pattern: `\s+`},
			{Name: "Quote", Pattern: `'`, Action: lexer.Push("String")},
			{Name: "Comparison", Pattern: `[=!]=|[<>]=?`},
			{Name: "Mark", Pattern: `[!()]`},
			{Name: "Word", Pattern: `[\w.-]+`},
			reference,
		},
		"String":    {{Name: "Unquote", Pattern: `'`, Action: lexer.Pop()}, reference, {Name: "Literal", Pattern: `[^'$@%]+|[$@%]`}},
		"Reference": {{Name: "End", Pattern: `\)`, Action: lexer.Pop()}, nested, inner},
		"Nested":    {{Name: "Close", Pattern: `\)`, Action: lexer.Pop()}, nested, inner},
	})))
})

// holds evaluates an element's condition. Exists looks for relative paths from base.
func (e *Evaluation) holds(element *Element, base string) bool {
	text := strings.TrimSpace(element.Attribute("Condition"))
	if text == "" {
		return true
	}
	condition := e.conditions.Get(text, func() *disjunction { return parseCondition(text) })
	if condition == nil {
		e.ReportInvalid(element.Place, "the condition is not well formed or too long, and counts as false")
		return false
	}
	return test{e, element.Place, base}.any(*condition)
}

func parseCondition(text string) *disjunction {
	if strings.Count(text, "(")+strings.Count(text, "!") > repo.MaxNesting {
		return nil
	}
	condition, err := conditionParser().ParseString("", text)
	if err != nil {
		return nil
	}
	return condition
}

// test is a condition's surroundings.
type test struct {
	*Evaluation
	at   repo.Place
	base string
}

func (t test) any(d disjunction) bool { return slices.ContainsFunc(d.Terms, t.all) }

func (t test) all(c conjunction) bool {
	return !slices.ContainsFunc(c.Factors, func(f factor) bool { return !t.factor(f) })
}

func (t test) factor(f factor) bool {
	switch {
	case f.Negated != nil:
		return !t.factor(*f.Negated)
	case f.Group != nil:
		return t.any(*f.Group)
	case f.Argument != nil:
		return t.predicate(f.Left.Text, t.value(*f.Argument).String())
	case f.Operator == "":
		return t.value(f.Left).Is("true", "on", "yes")
	}
	left, right := t.value(f.Left).String(), t.value(f.Right).String()
	if f.Operator == "==" || f.Operator == "!=" {
		return strings.EqualFold(left, right) == (f.Operator == "==")
	}
	return satisfies(repo.CompareVersions(left, right), f.Operator)
}

func (t test) value(o operand) Value {
	return Value{text: t.expandItems(t.expand(strings.Trim(o.Text, "'"), t.at), t.at)}
}

func (t test) predicate(name, argument string) bool {
	if strings.EqualFold(name, "HasTrailingSlash") {
		return strings.HasSuffix(repo.Slashed(argument), "/")
	}
	_, presence := t.Find(t.base, argument)
	return argument != "" && (presence == repo.File || presence == repo.Folder)
}

func satisfies(order int, operator string) bool {
	switch {
	case operator == "!=":
		return order != 0
	case order == 0:
		return strings.HasSuffix(operator, "=")
	case order < 0:
		return operator[0] == '<'
	}
	return operator[0] == '>'
}
