package delphi

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// value is the value of a constant expression. Truth is 1, and what is not known is false.
type value struct {
	number    float64
	text      string
	isBoolean bool
	known     bool
}

func numberValue(number float64) value { return value{number: number, known: true} }

func booleanValue(holds, known bool) value {
	if holds {
		return value{number: 1, isBoolean: true, known: known}
	}
	return value{isBoolean: true, known: known}
}

// condition evaluates the text of a $IF, or of a constant that one names, as it reads it.
type condition struct {
	*preprocessor
	rest  string
	depth int
}

// evaluate reports whether a condition holds, and whether that is certain.
func (d *preprocessor) evaluate(text string) (holds, known bool) {
	result := (&condition{preprocessor: d, rest: text}).expr(relational)
	return result.number != 0, result.known
}

// conditionOperators is ordered so that no operator comes after its own prefix.
var conditionOperators = [...][]string{
	relational:     {"<>", "<=", ">=", "<", ">", "="},
	additive:       {"+", "-", "or", "xor"},
	multiplicative: {"*", "/", "and", "div", "mod", "shl", "shr"},
}

func (c *condition) accept(text string) bool {
	c.rest = skipBlanks(c.rest)
	next := leadingWord(c.rest)
	if next == "" {
		next = c.rest[:min(len(text), len(c.rest))]
	}
	if !strings.EqualFold(next, text) {
		return false
	}
	c.rest = c.rest[len(text):]
	return true
}

func (c *condition) acceptOperator(level precedence) string {
	for _, operator := range conditionOperators[level] {
		if c.accept(operator) {
			return operator
		}
	}
	return ""
}

func (c *condition) expr(level precedence) value {
	if level > multiplicative {
		return c.factor()
	}
	left := c.expr(level + 1)
	for operator := c.acceptOperator(level); operator != ""; operator = c.acceptOperator(level) {
		if right := c.expr(level + 1); level == relational {
			left = compare(left, operator, right)
		} else {
			left = calculate(left, operator, right)
		}
	}
	return left
}

func compare(left value, operator string, right value) value {
	order := cmp.Or(cmp.Compare(left.number, right.number), cmp.Compare(left.text, right.text))
	known := left.known && right.known
	return booleanValue(known && strings.IndexByte(operator, "<=>"[order+1]) >= 0, known)
}

func calculate(left value, operator string, right value) value {
	result := value{isBoolean: left.isBoolean, known: left.known && right.known}
	a, b := int64(left.number), int64(right.number)
	switch operator {
	case "+":
		result.number = left.number + right.number
	case "-":
		result.number = left.number - right.number
	case "*":
		result.number = left.number * right.number
	case "or":
		result.number = float64(a | b)
		result.known = result.known || left.isBoolean && (left.known && a != 0 || right.known && b != 0)
	case "and":
		result.number = float64(a & b)
		result.known = result.known || left.known && a == 0 || right.known && b == 0
	case "xor":
		result.number = float64(a ^ b)
	case "shl":
		result.number = float64(a << uint64(b))
	case "shr":
		result.number = float64(a >> uint64(b))
	default:
		return divide(left, operator, right)
	}
	return result
}

func divide(left value, operator string, right value) value {
	a, b := int64(left.number), int64(right.number)
	switch {
	case b == 0 || !left.known || !right.known:
		return value{}
	case operator == "div":
		return numberValue(float64(a / b))
	case operator == "mod":
		return numberValue(float64(a % b))
	}
	return numberValue(left.number / right.number)
}

// Factor = "(" Expr ")" | ( "not" | "-" | "+" ) Factor | Number | String | Name [ "(" Name ")" ] .
func (c *condition) factor() value {
	c.depth++
	if c.depth > syntax.MaxNesting {
		c.rest = ""
	}
	defer func() { c.depth-- }()
	switch {
	case c.accept("("):
		defer c.accept(")")
		return c.expr(relational)
	case c.accept("not"):
		operand := c.factor()
		return booleanValue(operand.number == 0, operand.known)
	case c.accept("-"):
		return calculate(numberValue(0), "-", c.factor())
	case c.accept("+"):
		return c.factor()
	case c.accept("'"):
		text, rest, _ := strings.Cut(c.rest, "'")
		c.rest = rest
		return value{text: text, known: true}
	case c.accept("$"):
		number, err := strconv.ParseUint(c.dottedWord(), 16, 64)
		return value{number: float64(number), known: err == nil}
	}
	word := c.dottedWord()
	if word != "" && syntax.Digits[word[0]] {
		number, err := strconv.ParseFloat(word, 64)
		return value{number: number, known: err == nil}
	}
	if c.accept("(") {
		defer c.accept(")")
		return c.call(strings.ToLower(word), c.dottedWord())
	}
	return c.constant(lastPart(word))
}

func (c *condition) dottedWord() string {
	c.rest = skipBlanks(c.rest)
	end := 0
	for end < len(c.rest) && (syntax.WordBytes[c.rest[end]] || c.rest[end] == '.') {
		end++
	}
	word := c.rest[:end]
	c.rest = c.rest[end:]
	return word
}

func lastPart(name string) string { return strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]) }

func (c *condition) call(function, argument string) value {
	switch name := lastPart(argument); function {
	case "defined":
		return booleanValue(c.defined(argument))
	case "declared":
		_, declared := c.lookUp(name)
		declared = declared || c.constant(name).known || c.sizeOf(name) > 0 || c.version >= d2009 && systemNames[name]
		// What the units in use declare is out of sight.
		return booleanValue(declared, declared)
	case "sizeof":
		size := c.sizeOf(name)
		return value{number: float64(size), known: size > 0}
	}
	return value{}
}

func (c *condition) constant(name string) value {
	switch name {
	case "true", "false":
		return booleanValue(name == "true", true)
	case "compilerversion", "rtlversion":
		return numberValue(compilerVersion(c.version))
	}
	declared, _ := c.lookUp(name)
	return declared
}

// sizeOf returns the size of a built-in type, or 0.
func (c *condition) sizeOf(name string) int {
	is64Bit, _ := c.defined("CPU64BITS")
	switch name {
	case "pointer", "nativeint", "nativeuint", "intptr", "uintptr", "thandle", "tobject", "pchar", "string":
		if is64Bit {
			return 8
		}
		return 4
	case "extended":
		if is64Bit {
			return 8
		}
		return 10
	case "char":
		if isWide, _ := c.defined("UNICODE"); isWide {
			return 2
		}
		return 1
	}
	return fixedSizes[name]
}

var fixedSizes = map[string]int{
	"byte": 1, "shortint": 1, "int8": 1, "uint8": 1, "ansichar": 1, "boolean": 1, "bytebool": 1,
	"word": 2, "smallint": 2, "int16": 2, "uint16": 2, "widechar": 2, "wordbool": 2,
	"integer": 4, "cardinal": 4, "longint": 4, "longword": 4, "int32": 4, "uint32": 4, "fixedint": 4, "fixeduint": 4,
	"longbool": 4, "single": 4, "int64": 8, "uint64": 8, "double": 8, "real": 8, "comp": 8, "currency": 8, "tdatetime": 8,
}

// systemNames are the names of the System unit that code tests for, to tell newer compilers from older.
var systemNames = map[string]bool{
	"unicodestring": true, "rawbytestring": true, "utf8string": true, "widestring": true, "ansistring": true,
	"tarray": true, "tbytes": true, "pbyte": true, "pnativeint": true, "pnativeuint": true, "puint64": true,
	"tmonitor": true, "tcustomattribute": true, "returnaddress": true, "atomicincrement": true,
	"atomiccmpexchange": true, "ismanagedtype": true, "gettypekind": true, "reportmemoryleaksonshutdown": true,
}

// declarationIndex holds the names that the active tokens so far declare, with the values of simple constants.
// Conditions are decided before the parser runs, so it goes by the shape of the tokens.
type declarationIndex struct {
	values  map[tree.Name]value
	scanned int
}

var declarationLead = token.SetOf(token.Semicolon, kwConst, kwType, kwVar, kwThreadvar, kwResourcestring)

func (d *preprocessor) lookUp(name string) (constant value, declared bool) {
	index := &d.known
	if index.values == nil {
		index.values = map[tree.Name]value{}
	}
	for tokens := d.Tokens; d.Active() && index.scanned+2 < len(tokens); {
		before, word, after := tokens[index.scanned].Kind, tokens[index.scanned+1], tokens[index.scanned+2].Kind
		index.scanned++
		switch {
		case word.Kind != token.Ident:
		case declarationLead[before] && after == token.Assign:
			index.values[d.Name(word.Word)] = d.valueOf(tokens[index.scanned+2:])
		case declarationLead[before] && after == token.Colon, before == kwProcedure, before == kwFunction:
			if _, seen := index.values[d.Name(word.Word)]; !seen {
				index.values[d.Name(word.Word)] = value{}
			}
		}
	}
	constant, declared = index.values[tree.NameOf(name)]
	return constant, declared
}

// valueOf evaluates the short expression that tokens start with.
func (d *preprocessor) valueOf(tokens []syntax.Token) value {
	const longest = 32
	var words []string
	for _, t := range tokens[:min(len(tokens), longest)] {
		if t.Kind == token.Semicolon {
			// The index is not to grow while the value is worked out from it.
			scanned := d.known.scanned
			d.known.scanned = len(d.Tokens)
			c := condition{preprocessor: d, rest: strings.Join(words, " ")}
			result := c.expr(relational)
			d.known.scanned, result.known = scanned, result.known && c.rest == ""
			return result
		}
		words = append(words, d.TokenText(t))
	}
	return value{}
}
