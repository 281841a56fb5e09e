package cmake

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

func (b *build) list(_ *command, w words) {
	name, rest, output := w.at(1), w.from(2), w.at(len(w)-1)
	if w.at(0) == "APPEND" {
		b.set(name, append(words{b.get(name)}.without(""), rest...)...)
		return
	}
	items := words(b.getList(name))
	b.work += len(items) * wordWork
	index := func(written string) int {
		i := number(written)
		if i < 0 {
			i += len(items)
		}
		return min(max(i, 0), len(items))
	}
	switch w.at(0) {
	case "LENGTH":
		b.set(output, strconv.Itoa(len(items)))
	case "GET":
		b.set(output, items.at(index(rest.at(0))))
	case "FIND":
		b.set(output, strconv.Itoa(slices.Index(items, rest.at(0))))
	case "JOIN":
		b.set(output, b.replace(strings.Join(items, ";"), ";", rest.at(0)))
	case "PREPEND":
		b.set(name, slices.Concat(rest, items)...)
	case "INSERT":
		b.set(name, slices.Insert(items, index(rest.at(0)), rest.from(1)...)...)
	case "REMOVE_ITEM":
		b.set(name, items.without(rest...)...)
	case "REMOVE_AT":
		b.set(name, slices.Concat(items[:index(rest.at(0))], items.from(index(rest.at(0))+1))...)
	case "REMOVE_DUPLICATES":
		b.set(name, repo.Unique(items)...)
	case "POP_FRONT":
		b.set(rest.at(0), items.at(0))
		b.set(name, items.from(1)...)
	case "POP_BACK":
		b.set(rest.at(0), items.at(len(items)-1))
		b.set(name, items[:index("-1")]...)
	case "REVERSE":
		slices.Reverse(items)
		b.set(name, items...)
	case "SORT":
		slices.Sort(items)
		b.set(name, items...)
	case "FILTER":
		isDropped := func(item string) bool { return (b.match(rest.at(2), item) != nil) == (rest.at(0) == "EXCLUDE") }
		b.set(name, slices.DeleteFunc(items, isDropped)...)
	case "TRANSFORM":
		b.transform(name, items, rest)
	}
}

func (b *build) transform(name string, items, action words) {
	if output := action.after("OUTPUT_VARIABLE"); output != "" {
		name = output
	}
	for i, item := range items {
		if b.work += len(action.at(1)); b.work > maxWork {
			return
		}
		switch action.at(0) {
		case "PREPEND":
			items[i] = action.at(1) + item
		case "APPEND":
			items[i] = item + action.at(1)
		case "REPLACE":
			items[i] = b.replacePattern(item, action.at(1), action.at(2))
		default:
			items[i] = convert(action.at(0), item)
		}
	}
	b.set(name, items...)
}

var notIdentifier = regexp.MustCompile(`\W`)

func convert(conversion, text string) string {
	switch conversion {
	case "TOLOWER", "LOWER_CASE":
		return strings.ToLower(text)
	case "TOUPPER", "UPPER_CASE":
		return strings.ToUpper(text)
	case "STRIP":
		return strings.TrimSpace(text)
	case "MAKE_C_IDENTIFIER":
		return notIdentifier.ReplaceAllString(text, "_")
	case "LENGTH":
		return strconv.Itoa(len(text))
	}
	return text
}

func (b *build) string(_ *command, w words) {
	joined := func(from int) string { return strings.Join(w.from(from), "") }
	switch w.at(0) {
	case "TOLOWER", "TOUPPER", "STRIP", "MAKE_C_IDENTIFIER", "LENGTH":
		b.set(w.at(2), convert(w.at(0), w.at(1)))
	case "APPEND":
		b.set(w.at(1), b.get(w.at(1))+joined(2))
	case "PREPEND":
		b.set(w.at(1), joined(2)+b.get(w.at(1)))
	case "CONCAT":
		b.set(w.at(1), joined(2))
	case "JOIN":
		b.set(w.at(2), b.replace(strings.Join(w.from(3), ";"), ";", w.at(1)))
	case "REPLACE":
		b.set(w.at(3), b.replace(joined(4), w.at(1), w.at(2)))
	case "FIND":
		find := strings.Index
		if w.has("REVERSE") {
			find = strings.LastIndex
		}
		b.set(w.at(3), strconv.Itoa(find(w.at(1), w.at(2))))
	case "SUBSTRING":
		text := w.at(1)[min(max(number(w.at(2)), 0), len(w.at(1))):]
		if length := number(w.at(3)); length >= 0 && length < len(text) {
			text = text[:length]
		}
		b.set(w.at(4), text)
	case "COMPARE":
		b.set(w.at(4), bit(compare(w.at(2), "STR"+w.at(1), w.at(3)) != (w.at(1) == "NOTEQUAL")))
	case "REGEX":
		b.regex(w.from(1))
	}
}

func (b *build) regex(w words) {
	switch pattern, text := w.at(1), strings.Join(w.from(3), ""); w.at(0) {
	case "MATCH":
		b.set(w.at(2), b.match(pattern, text).at(0))
	case "MATCHALL":
		if compiled := b.compile(pattern); compiled != nil {
			b.set(w.at(2), compiled.FindAllString(text, -1)...)
		}
	case "REPLACE":
		b.set(w.at(3), b.replacePattern(strings.Join(w.from(4), ""), pattern, w.at(2)))
	}
}

func (b *build) replace(text, old, replacement string) string {
	if b.work += strings.Count(text, old) * len(replacement); old == "" || b.work > maxWork {
		return text
	}
	return strings.ReplaceAll(text, old, replacement)
}

var groupReference = regexp.MustCompile(`\\(\d)`)

func (b *build) replacePattern(text, pattern, replacement string) string {
	compiled := b.compile(pattern)
	if b.work += (len(text) + 1) * (len(replacement) + 1); compiled == nil || b.work > maxWork {
		return text
	}
	template := groupReference.ReplaceAllString(strings.ReplaceAll(replacement, "$", "$$"), "$${$1}")
	return compiled.ReplaceAllString(text, template)
}

var arithmetic = regexp.MustCompile(`^\s*(-?\d+)\s*(?:([-+*/%])\s*(-?\d+)\s*)?$`)

// math takes one operation, which is what loops over lists need.
func (b *build) math(_ *command, w words) {
	parts := words(arithmetic.FindStringSubmatch(w.at(2)))
	x, y := number(parts.at(1)), number(parts.at(3))
	switch operator := parts.at(2); {
	case operator == "+":
		x += y
	case operator == "-":
		x -= y
	case operator == "*":
		x *= y
	case operator == "/" && y != 0:
		x /= y
	case operator == "%" && y != 0:
		x %= y
	}
	b.set(w.at(1), strconv.Itoa(x))
}

func bit(truth bool) string {
	if truth {
		return "1"
	}
	return "0"
}
