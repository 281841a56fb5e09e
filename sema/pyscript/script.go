// Package pyscript works out, without running it, the strings and paths that a Python file makes from literals
// and from its own location. It serves both setup.py and changes to sys.path.
//
// It is engine, not library: nothing here is promised to other modules.
package pyscript

import (
	"path"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// The bounds on one question, as a variable can double on each line.
const (
	maxSteps  = 4096
	maxValues = 256
	maxLength = 4096
)

// Script is one file. It is not safe for concurrent use.
type Script struct {
	path     string
	bindings map[tree.Name][]tree.Node
	steps    int
}

// New prepares the detail tree of the file at a path below the root.
func New(file string, detail *tree.File) *Script {
	s := &Script{path: file, bindings: map[tree.Name][]tree.Node{}}
	for n := range detail.Root().Subtree() {
		if n.Kind() == tree.Ident && n.Role() != role.Member && (n.Is(tree.Written) || n.Role() == role.Name) {
			s.bindings[n.Name()] = append(s.bindings[n.Name()], n)
		}
	}
	return s
}

// Strings returns what an expression may be, or the elements of a list. It reports whether that is all of them.
func (s *Script) Strings(n tree.Node) (values []string, known bool) {
	s.steps = 0
	return s.strings(n)
}

// Definition follows names and parentheses to the expression that gives a value.
func (s *Script) Definition(n tree.Node) tree.Node {
	const longestChain = 32
	for range longestChain {
		next := n.First()
		if n.Kind() != tree.Paren {
			next = s.assigned(n)
		}
		if !next.Exists() {
			break
		}
		n = next
	}
	return n
}

// assigned returns what was last assigned to a name before it, or what a loop takes it from.
// In a function, that may also be what the module assigns later.
func (s *Script) assigned(name tree.Node) tree.Node {
	if name.Kind() != tree.Ident {
		return tree.Node{}
	}
	var last tree.Node
	for _, binding := range s.bindings[name.Name()] {
		scope := functionAround(binding)
		isOwn := scope == functionAround(name)
		isBefore := binding.Index() < name.Index() && !binding.Parent().Child(role.Value).Holds(name)
		if isOwn && isBefore || !isOwn && !scope.Exists() && !functionAround(last).Exists() {
			last = binding
		}
	}
	statement := last.Parent()
	if last.Role() == role.Target && (statement.Kind() == tree.ForEach || statement.Op() == token.Assign) {
		return statement.Child(role.Value)
	}
	return tree.Node{}
}

func functionAround(n tree.Node) tree.Node {
	return n.Ancestor(tree.Function, tree.Method, tree.Constructor, tree.Lambda)
}

func (s *Script) strings(n tree.Node) ([]string, bool) {
	s.steps++
	if s.steps > maxSteps {
		return nil, false
	}
	switch n = s.Definition(n); n.Kind() {
	case tree.Literal:
		return literal(n)
	case tree.Ident:
		if n.Text() == "__file__" {
			return []string{path.Join(root, s.path)}, true
		}
	case tree.List, tree.Tuple:
		return s.elements(n)
	case tree.Spread:
		return s.strings(n.First())
	case tree.Binary:
		return s.binary(n)
	case tree.Member:
		return s.member(n)
	case tree.Index:
		return s.index(n)
	case tree.Call:
		return s.call(n)
	}
	return nil, false
}

func literal(n tree.Node) ([]string, bool) {
	text := strings.TrimLeft(n.Text(), "rRuU")
	if n.Op() != token.String || text == "" {
		return nil, false
	}
	return []string{strings.Trim(text, `"'`)}, true
}

func (s *Script) elements(n tree.Node) (all []string, known bool) {
	known = true
	for element := range n.Children() {
		values, whole := s.strings(element)
		all = append(all, values...)
		known = known && whole
	}
	return all, known
}

func (s *Script) binary(n tree.Node) ([]string, bool) {
	isList := func(operand tree.Node) bool { return operand.Kind() == tree.List || IsSysPath(operand) }
	operands := []tree.Node{n.First(), n.Last()}
	switch {
	case n.Op() == token.Slash:
		return s.fold(operands, join)
	case n.Op() != token.Plus:
		return nil, false
	case isList(n.First()) || isList(n.Last()):
		return s.elements(n)
	}
	return s.fold(operands, func(a, b string) string { return a + b })
}

// fold combines each value of each operand with each of the next.
func (s *Script) fold(operands []tree.Node, combine func(a, b string) string) ([]string, bool) {
	results := []string{""}
	for _, operand := range operands {
		values, known := s.strings(operand)
		if !known || len(results)*len(values) > maxValues || operand.Kind() == tree.Spread {
			return nil, false
		}
		var next []string
		for _, result := range results {
			for _, value := range values {
				if len(result)+len(value) > maxLength {
					return nil, false
				}
				next = append(next, combine(result, value))
			}
		}
		results = next
	}
	return results, true
}

func (s *Script) convert(n tree.Node, one func(string) string) ([]string, bool) {
	values, known := s.strings(n)
	for i, value := range values {
		values[i] = one(value)
	}
	return values, known
}

// index knows path.parents[1], os.path.split(path)[0], and sys.path[0], which is a script's own folder.
func (s *Script) index(n tree.Node) ([]string, bool) {
	receiver := n.Child(role.Receiver)
	at, err := strconv.ParseUint(n.Child(role.Argument).Text(), 10, 4)
	switch name := receiver.LastName().Text(); {
	case err != nil:
	case name == "parents":
		return s.convert(receiver.Child(role.Receiver), func(file string) string {
			return path.Join(file, strings.Repeat("../", int(at)+1))
		})
	case name == "split" && at == 0 && receiver.First().First().LastName().Text() == "path":
		return s.convert(receiver.Child(role.Argument), parent)
	case IsSysPath(receiver) && at == 0:
		return []string{path.Join(root, path.Dir(s.path))}, true
	}
	return nil, false
}
