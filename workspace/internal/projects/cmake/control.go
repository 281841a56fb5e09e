package cmake

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// Work is counted in bytes handled, with a flat charge for each command and word.
const (
	maxWork     = 256 << 20
	maxValue    = 4 << 20
	commandWork = 256
	wordWork    = 32
	maxRounds   = 10_000 // of one while(), whose condition may wait for something that we do not model
)

// flow says how a command ended.
type flow uint8

const (
	onward flow = iota
	continued
	broken
	returned
)

// routine is a function or a macro.
type routine struct {
	definition *command
	parameters words
}

func (b *build) run(commands []*command) flow {
	for _, c := range commands {
		if b.exhausted(c) {
			return returned
		}
		if f := b.execute(c); f != onward {
			return f
		}
	}
	return onward
}

func (b *build) exhausted(c *command) bool {
	if b.work += commandWork; b.work >= maxWork && !b.stopped {
		b.stopped = true
		b.Report(c.Place, repo.LimitReached, "the CMake files take too long to work out, so later targets are left out; "+
			"look for an endless loop, or generate a compile_commands.json")
	}
	return b.stopped
}

// descend runs the commands of a routine or a file.
func (b *build) descend(from *command, commands []*command) flow {
	if b.depth == repo.MaxIncludeDepth {
		b.Report(from.Place, repo.LimitReached,
			"calls and includes nest more than %d deep; look for an endless recursion", repo.MaxIncludeDepth)
		return onward
	}
	b.depth++
	defer func() { b.depth-- }()
	return b.run(commands)
}

func (b *build) execute(c *command) flow {
	b.metUnknown = false
	switch c.name {
	case "if":
		for ; c != nil; c = c.otherwise {
			b.metUnknown, b.metUndecided = false, false
			taken := c.name == "else" || b.holds(c)
			if b.metUndecided {
				b.leaveUndecided(c)
			}
			b.checkCondition(c)
			if taken {
				return b.run(c.body)
			}
		}
	case "foreach":
		return b.foreach(c, b.words(c))
	case "while":
		return b.while(c)
	case "block":
		b.pushScope()
		defer b.popScope()
		defer b.propagate(c)
		return b.run(c.body)
	case "function", "macro":
		w := b.words(c)
		b.routines[strings.ToLower(w.at(0))] = routine{c, w.from(1)}
	case "break":
		return broken
	case "continue":
		return continued
	case "return":
		b.propagate(c)
		return returned
	case "include_guard":
		if b.guarded[c.Path] {
			return returned
		}
		b.guarded[c.Path] = true
	default:
		if r, defined := b.routines[c.name]; defined {
			return b.call(c, r, b.words(c))
		}
		b.builtin(c)
	}
	return onward
}

func (b *build) propagate(c *command) {
	_, names := b.words(c).cut("PROPAGATE")
	for _, name := range names {
		b.setInParent(name, b.scope.find(name))
	}
}

// round runs a loop's body once, and says whether and how the loop ends.
func (b *build) round(c *command) (f flow, last bool) {
	if f = b.run(c.body); f == returned || b.exhausted(c) {
		return returned, true
	}
	return onward, f == broken
}

func (b *build) while(c *command) flow {
	for i := 0; i < maxRounds && b.holds(c); i++ {
		if f, last := b.round(c); last {
			return f
		}
	}
	return onward
}

func (b *build) foreach(c *command, w words) flow {
	name := w.at(0)
	outer := b.scope.find(name)
	defer func() { b.scope.variables[name] = outer }()
	items := b.loopItems(w.from(1))
	b.checkCondition(c)
	for _, item := range items {
		b.metUnknown = false
		b.set(name, item)
		if f, last := b.round(c); last {
			return f
		}
	}
	return onward
}

func (b *build) loopItems(w words) words {
	switch w.at(0) {
	case "RANGE":
		return countTo(w.from(1))
	case "IN":
		lists, items := w.from(1).cut("ITEMS")
		var all words
		for _, name := range lists.from(1) {
			if b.work < maxWork {
				all = append(all, b.getList(name)...)
			}
		}
		return append(all, items...)
	}
	return w
}

func countTo(w words) words {
	start, stop, step := number(w.at(0)), number(w.at(1)), max(number(w.at(2)), 1)
	if len(w) == 1 {
		start, stop = 0, start
	}
	var numbers words
	for n := start; n <= stop && len(numbers) < maxRounds; n += step {
		numbers = append(numbers, strconv.Itoa(n))
	}
	return numbers
}

func number(text string) int {
	n, _ := strconv.ParseInt(text, 10, 32)
	return int(n)
}

// call gives a function a scope. A macro has none, and its arguments are not variables.
func (b *build) call(from *command, r routine, w words) flow {
	arguments := map[string]string{
		"ARGC": strconv.Itoa(len(w)), "ARGV": strings.Join(w, ";"), "ARGN": strings.Join(w.from(len(r.parameters)), ";"),
	}
	for i, word := range w {
		arguments["ARGV"+strconv.Itoa(i)] = word
	}
	for i, parameter := range r.parameters {
		arguments[parameter] = w.at(i)
	}
	outer := b.macro
	defer func() { b.macro = outer }()
	if r.definition.name == "macro" {
		b.macro = arguments
		return b.descend(from, r.definition.body)
	}
	b.macro = nil
	b.pushScope()
	defer b.popScope()
	// One unknown argument, such as a version, says nothing against the others.
	b.metUnknown = false
	for name, value := range arguments {
		b.set(name, value)
	}
	b.set("CMAKE_CURRENT_FUNCTION_LIST_DIR", repo.Absolute(path.Dir(r.definition.Path)))
	b.descend(from, r.definition.body)
	return onward
}

// parseArguments is cmake_parse_arguments.
func (b *build) parseArguments(_ *command, w words) {
	given := splitList(strings.Join(w.from(4), ";"))
	if w.at(0) == "PARSE_ARGV" {
		given, w = words(b.getList("ARGV")).from(max(number(w.at(1)), 0)), w.from(2)
	}
	const unparsed = "UNPARSED_ARGUMENTS"
	prefix := w.at(0) + "_"
	options, single, multiple := words(splitList(w.at(1))), words(splitList(w.at(2))), words(splitList(w.at(3)))
	values, key := map[string]words{}, unparsed
	for _, option := range options {
		values[option] = words{"FALSE"}
	}
	for _, word := range given {
		switch {
		case options.has(word):
			values[word], key = words{"TRUE"}, unparsed
		case single.has(word), multiple.has(word):
			key = word
		case single.has(key):
			values[key], key = words{word}, unparsed
		case word != "":
			values[key] = append(values[key], word)
		}
	}
	for _, key := range slices.Concat(options, single, multiple, words{unparsed}) {
		b.setOrUnset(prefix+key, values[key])
	}
}
