package cmake

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// term is a word of a condition. Only an unquoted one can be a keyword or a variable.
type term struct {
	text   string
	quoted bool
}

// condition evaluates the arguments of an if(). Its grammar applies after expansion, so it cannot be parsed beforehand.
type condition struct {
	*build
	rest []term
}

func (b *build) holds(c *command) bool {
	p := condition{build: b}
	for _, argument := range c.arguments {
		expanded, quoted := b.argument(argument.Value)
		for _, text := range expanded {
			p.rest = append(p.rest, term{text, quoted})
		}
	}
	return p.logical(0) && len(p.rest) == 0
}

func (p *condition) peek() string {
	if len(p.rest) == 0 || p.rest[0].quoted {
		return ""
	}
	return p.rest[0].text
}

func (p *condition) next() term {
	if len(p.rest) == 0 || p.peek() == ")" {
		return term{quoted: true}
	}
	t := p.rest[0]
	p.rest = p.rest[1:]
	return t
}

func (p *condition) eat(keyword string) bool {
	found := p.peek() == keyword
	if found {
		p.rest = p.rest[1:]
	}
	return found
}

// Logical = Negation { ( "AND" | "OR" ) Negation } . Both operators have the same precedence.
func (p *condition) logical(depth int) bool {
	result := p.negation(depth)
	for {
		switch {
		case p.eat("AND"):
			result = p.negation(depth) && result
		case p.eat("OR"):
			result = p.negation(depth) || result
		default:
			return result
		}
	}
}

// Negation = { "NOT" } ( "(" Logical ")" | Test ) .
func (p *condition) negation(depth int) bool {
	negated := false
	for p.eat("NOT") {
		negated = !negated
	}
	if depth < repo.MaxNesting && p.eat("(") {
		result := p.logical(depth + 1)
		p.eat(")")
		return result != negated
	}
	return p.test() != negated
}

// Test = Predicate Term | Term [ Comparison Term ] . A variable that expanded to nothing leaves a term out.
func (p *condition) test() bool {
	switch keyword := p.peek(); {
	case keyword == "AND" || keyword == "OR":
		return false
	case slices.Contains([]string{"DEFINED", "TARGET", "COMMAND", "POLICY", "TEST", "EXISTS", "IS_DIRECTORY",
		"IS_SYMLINK", "IS_ABSOLUTE"}, keyword):
		return p.predicate(p.next().text, p.next().text)
	case keyword == "MATCHES":
		p.rest = p.rest[min(2, len(p.rest)):]
		return false
	}
	left := p.next()
	if operator := p.peek(); operator != "" && operator != "AND" && operator != "OR" && operator != ")" {
		return p.compare(p.value(left), p.next().text, p.next())
	}
	if truth, constant := constantTruth(left.text); constant || left.quoted {
		return truth
	}
	return isTrue(p.get(left.text))
}

func (p *condition) value(t term) string {
	if _, defined := p.lookup(t.text); defined && !t.quoted {
		return p.get(t.text)
	}
	return t.text
}

func (p *condition) predicate(name, argument string) bool {
	switch name {
	case "DEFINED":
		_, defined := p.lookup(strings.TrimSuffix(strings.TrimPrefix(argument, "CACHE{"), "}"))
		return defined
	case "TARGET":
		return p.targets[argument] != nil
	case "COMMAND":
		return p.routines[strings.ToLower(argument)].definition != nil || builtins[strings.ToLower(argument)] != nil
	case "IS_ABSOLUTE":
		return repo.IsAbsolute(argument)
	case "EXISTS", "IS_DIRECTORY":
		_, presence := p.Find(p.directory.folder(), argument)
		return argument != "" && (presence == repo.Folder || presence == repo.File && name == "EXISTS")
	}
	return name == "POLICY"
}

func (p *condition) compare(left, operator string, right term) bool {
	switch operator {
	case "MATCHES":
		return p.match(right.text, left) != nil
	case "IN_LIST":
		return slices.Contains(p.getList(right.text), left)
	}
	return compare(left, operator, p.value(right))
}

// compare applies an operator such as STREQUAL, LESS_EQUAL or VERSION_GREATER.
func compare(left, operator, right string) bool {
	order := strings.Compare(left, right)
	if strings.HasPrefix(operator, "VERSION_") {
		order = repo.CompareVersions(left, right)
	} else if !strings.HasPrefix(operator, "STR") && operator != "PATH_EQUAL" {
		x, errX := strconv.ParseFloat(left, 64)
		y, errY := strconv.ParseFloat(right, 64)
		if errX != nil || errY != nil {
			return false
		}
		order = cmp.Compare(x, y)
	}
	return strings.Contains(operator, [...]string{"LESS", "EQUAL", "GREATER"}[order+1])
}

// compile returns nil for a pattern that Go does not take.
func (b *build) compile(pattern string) *regexp.Regexp {
	return b.patterns.Get(pattern, func() *regexp.Regexp {
		compiled, _ := regexp.Compile("(?s)" + pattern)
		return compiled
	})
}

// match also sets CMAKE_MATCH_n.
func (b *build) match(pattern, text string) words {
	compiled := b.compile(pattern)
	if compiled == nil {
		return nil
	}
	groups := compiled.FindStringSubmatch(text)
	for i, group := range groups {
		b.set("CMAKE_MATCH_"+strconv.Itoa(i), group)
	}
	return groups
}

func constantTruth(text string) (truth, constant bool) {
	switch strings.ToUpper(text) {
	case "ON", "YES", "TRUE", "Y":
		return true, true
	case "", "OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND":
		return false, true
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return n != 0, true
	}
	return false, strings.HasSuffix(text, "-NOTFOUND")
}

// isTrue says whether a variable's value counts as true.
func isTrue(value string) bool {
	truth, constant := constantTruth(value)
	return truth || !constant
}
