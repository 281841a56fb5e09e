package cmake

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// scope holds the variables that a directory or function has set. A nil value hides the parent's.
type scope struct {
	parent    *scope
	variables map[string]*string
}

func (b *build) pushScope() { b.scope = &scope{b.scope, map[string]*string{}} }
func (b *build) popScope()  { b.scope = b.scope.parent }

func (s *scope) find(name string) *string {
	for ; s != nil; s = s.parent {
		if value, found := s.variables[name]; found {
			return value
		}
	}
	return nil
}

func (b *build) lookup(name string) (string, bool) {
	b.metUnknown = b.metUnknown || b.unknown[name]
	b.metUndecided = b.metUndecided || b.undecided[name]
	if value := b.scope.find(name); value != nil {
		return *value, true
	}
	value, defined := b.cache[name]
	return value, defined
}

// get counts as work, as no command takes much longer than the values that it reads.
func (b *build) get(name string) string {
	value, _ := b.lookup(name)
	b.work += len(value)
	return value
}

func (b *build) getList(name string) []string { return splitList(b.get(name)) }

func (b *build) set(name string, values ...string) {
	value := strings.Join(values, ";")
	b.scope.variables[name] = &value
	if b.metUnknown {
		b.unknown[name] = true
	} else {
		delete(b.unknown, name)
	}
}

// setInParent leaves the current scope's view as it is.
func (b *build) setInParent(name string, value *string) {
	if b.scope.parent != nil {
		b.scope.variables[name] = b.scope.find(name)
		b.scope.parent.variables[name] = value
	}
}

func splitList(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, ";")
}

// words are the arguments of a command after expansion.
type words []string

// at returns "" past the end, so that a command with too few arguments does nothing much.
func (w words) at(i int) string {
	if i >= 0 && i < len(w) {
		return w[i]
	}
	return ""
}

func (w words) from(i int) words     { return w[min(i, len(w)):] }
func (w words) has(word string) bool { return slices.Contains(w, word) }

// after returns the word that follows a keyword, or "".
func (w words) after(keyword string) string {
	if i := slices.Index(w, keyword); i >= 0 {
		return w.at(i + 1)
	}
	return ""
}

// cut returns the words before and after a keyword.
func (w words) cut(keyword string) (before, after words) {
	if i := slices.Index(w, keyword); i >= 0 {
		return w[:i], w[i+1:]
	}
	return w, nil
}

func (w words) without(keywords ...string) words {
	return slices.DeleteFunc(slices.Clone(w), func(word string) bool { return slices.Contains(keywords, word) })
}

func (b *build) words(c *command) words {
	var all words
	b.metUnset = false
	for _, argument := range c.arguments {
		expanded, _ := b.argument(argument.Value)
		all = append(all, expanded...)
	}
	return all
}

// argument expands one argument. An unquoted one gives a word for each element of its list.
func (b *build) argument(written string) (expanded words, quoted bool) {
	b.work += len(written) + wordWork
	if opening := bracketOpening(written); opening > 0 {
		return words{strings.TrimPrefix(written[opening:len(written)-opening], "\n")}, true
	}
	if written[0] == '"' {
		return words{b.expand(written[1 : len(written)-1])}, true
	}
	expanded = strings.FieldsFunc(b.expand(written), func(c rune) bool { return c == ';' })
	b.work += len(expanded) * wordWork
	return expanded, false
}

var escapes = map[byte]string{'n': "\n", 't': "\t", 'r': "\r", '\n': ""}

// expand replaces escapes and variable references, which may nest: ${a_${b}}.
func (b *build) expand(text string) string {
	if !strings.ContainsAny(text, `$\`) {
		return text
	}
	var out []byte
	var starts []int // where the names of the open references begin in out
	for i := 0; i < len(text) && b.work < maxWork; i++ {
		rest := text[i:]
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			i++
			out = append(out, unescape(text[i])...)
		case strings.HasPrefix(rest, "${"), strings.HasPrefix(rest, "$CACHE{"):
			starts, i = append(starts, len(out)), i+strings.IndexByte(rest, '{')
		case strings.HasPrefix(rest, "$ENV{"):
			starts, i = append(starts, len(out)), i+len("$ENV")
			out = append(out, "ENV:"...)
		case rest[0] == '}' && len(starts) > 0:
			start := starts[len(starts)-1]
			beginsPath := strings.HasPrefix(rest, "}/") && (start == 0 || out[start-1] == ':' || out[start-1] == ';')
			out, starts = append(out[:start], b.reference(string(out[start:]), beginsPath)...), starts[:len(starts)-1]
		default:
			out = append(out, rest[0])
		}
	}
	return string(out)
}

// unescape keeps a backslash that escapes nothing, as it is most likely part of a Windows path.
func unescape(c byte) string {
	if text, isEscape := escapes[c]; isEscape {
		return text
	}
	if lower := c | ' '; 'a' <= lower && lower <= 'z' || '0' <= c && c <= '9' {
		return string([]byte{'\\', c})
	}
	return string([]byte{c})
}

func (b *build) reference(name string, beginsPath bool) string {
	value, defined := b.macro[name]
	if !defined {
		value, defined = b.lookup(name)
	}
	b.metUnset = b.metUnset || !defined
	if !defined && beginsPath {
		return unsetAnchor + name
	}
	if b.work += len(value); len(value) > maxValue {
		b.work = maxWork
	}
	return value
}

// reportUnset reports a variable that has no value, unless CMake or an outside package would have given it one.
func (b *build) reportUnset(c *command, name string) {
	lower := strings.ToLower(name)
	isPrefix := func(p string) bool { return strings.HasPrefix(lower, p) }
	if !slices.ContainsFunc(b.packages, isPrefix) && !strings.HasPrefix(lower, "cmake_") {
		b.ReportVariable(c.Of(name), "${"+name+"}")
	}
}

// checkVariables reports the arguments that are nothing but a variable that no command ever sets.
func (b *build) checkVariables(c *command) {
	for _, argument := range c.arguments {
		name, isReference := strings.CutPrefix(strings.Trim(argument.Value, `"`), "${")
		name, isWhole := strings.CutSuffix(name, "}")
		_, defined := b.lookup(name)
		if isReference && isWhole && !defined && !b.assigned[name] && !strings.ContainsAny(name, "${}") &&
			b.scope == b.directory.scope && b.macro == nil {
			b.reportUnset(c, name)
		}
	}
}

// absolute makes a path absolute, as it would be seen from a folder of the workspace.
func absolute(folder, written string) string {
	if written = repo.Slashed(written); repo.IsAbsolute(written) {
		return written
	}
	return repo.Absolute(folder) + "/" + written
}
