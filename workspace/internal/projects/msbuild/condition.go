package msbuild

import (
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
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
	Text string `parser:"@( Word | Open ( Text | Nest | Close )* End | Quote ( Literal | Text | Open | Nest | Close | End )* Unquote )"` //nolint:lll // A tag cannot be broken.
}

var conditionParser = sync.OnceValue(func() *participle.Parser[disjunction] {
	reference := lexer.Rule{Name: "Open", Pattern: `[$@%]\(`, Action: lexer.Push("Reference")}
	nested := lexer.Rule{Name: "Nest", Pattern: `\(`, Action: lexer.Push("Nested")}
	inner := lexer.Rule{Name: "Text", Pattern: `[^()]+`}
	anyCase := participle.CaseInsensitive("Word")
	return participle.MustBuild[disjunction](anyCase, participle.Lexer(lexer.MustStateful(lexer.Rules{
		"Root": {
			{Name: "space", Pattern: `\s+`},
			{Name: "Quote", Pattern: `'`, Action: lexer.Push("String")},
			{Name: "Comparison", Pattern: `[=!]=|[<>]=?`},
			{Name: "Mark", Pattern: `[!()]`},
			{Name: "Word", Pattern: `[\w.-]+`},
			reference,
		},
		"String": {
			{Name: "Unquote", Pattern: `'`, Action: lexer.Pop()}, reference, {Name: "Literal", Pattern: `[^'$@%]+|[$@%]`},
		},
		"Reference": {{Name: "End", Pattern: `\)`, Action: lexer.Pop()}, nested, inner},
		"Nested":    {{Name: "Close", Pattern: `\)`, Action: lexer.Pop()}, nested, inner},
	})))
})

// holds evaluates an element's condition. Exists looks for relative paths from base.
func (e *Evaluation) holds(element *Element, base string) bool {
	return e.judge(always, element, base).truth
}

// judge joins an element's condition to that of what is around it.
func (e *Evaluation) judge(around verdict, element *Element, base string) verdict {
	text := strings.TrimSpace(element.Attribute("Condition"))
	if text == "" || !around.possible() {
		return around
	}
	condition := e.conditions.Get(text, func() *disjunction { return parseCondition(text) })
	if condition == nil {
		e.ReportInvalid(element.Place, "the condition is not well formed or too long, and counts as false")
		return verdict{doubt: varying}
	}
	return around.and(test{e, element.Place, base}.any(*condition))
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

func (t test) any(d disjunction) verdict {
	result := always.not()
	for _, term := range d.Terms {
		result = result.or(t.all(term))
	}
	return result
}

func (t test) all(c conjunction) verdict {
	result := always
	for _, factor := range c.Factors {
		result = result.and(t.factor(factor))
	}
	return result
}

func (t test) factor(f factor) verdict {
	switch {
	case f.Negated != nil:
		return t.factor(*f.Negated).not()
	case f.Group != nil:
		return t.any(*f.Group)
	}
	var truth bool
	met := t.watch(func() { truth = t.comparison(f) })
	return verdict{truth, met}
}

func (t test) comparison(f factor) bool {
	switch {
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
	return t.exists(t.base, argument) != repo.Missing
}

// exists says what a path leads to. What is not in the workspace may be on the machine that builds it.
func (e *Evaluation) exists(base, written string) repo.Presence {
	_, presence := e.Find(base, written)
	if written == "" || presence == repo.Missing || presence == repo.Outside {
		e.meet(varying)
		return repo.Missing
	}
	return presence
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
