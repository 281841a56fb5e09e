package delphi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
)

// Bounds on what one file may include, counting repeats.
const (
	maxSplices      = 10_000
	maxSplicedBytes = 32 << 20
)

// preprocessor obeys compiler directives as the lexer meets them.
type preprocessor struct {
	lexer
	*configuration

	paths        []string // the file, and the includes that are being read
	seenIncludes map[string]bool
	splices      int
	splicedBytes int
	exhausted    bool // a limit was reached, so nothing more is included
	incomplete   bool // an include is missing, so any symbol may be defined

	defines      map[tree.Name]bool
	options      options
	savedOptions []options

	afterQualifier bool // the last conditional chose what qualifies the next word

	conditionals []conditional
	guesses      []guess
	omissions    []omission
	refused      map[branchID]bool
	known        declarationIndex
}

// options are the switches that change what the text means.
type options struct {
	switches    uint32 // a bit for each letter
	scopedEnums bool
	methodInfo  bool
}

// defaultSwitches are on unless a file turns them off.
const defaultSwitches = "ACDGHILNOPVXY"

func switchBit(letter byte) uint32 { return 1 << (letter & 31) }

func newPreprocessor(kit *syntax.Lexer, c *configuration, path string) *preprocessor {
	d := &preprocessor{configuration: c, paths: []string{path}, defines: map[tree.Name]bool{}}
	d.lexer = lexer{Lexer: kit, directives: d}
	for _, letter := range []byte(defaultSwitches) {
		d.options.switches |= switchBit(letter)
	}
	return d
}

func (d *preprocessor) run() {
	d.tokens()
	// The directives that would close these stand after the final "end.".
	for d.ended && len(d.conditionals) > 0 {
		d.endIf(d.SpanFrom(d.Pos))
	}
}

// flagsOf returns what the directives in force say about a word.
func (d *preprocessor) flagsOf(word *syntax.Token) (flags syntax.TokenFlags) {
	if len(d.conditionals) > 0 {
		flags = inBranch
	}
	if d.afterQualifier && word.Kind == token.Ident {
		flags |= requalified
	}
	d.afterQualifier = false
	hasTypeInfo := d.options.switches&switchBit('M') != 0
	if word.Kind == kwClass && hasTypeInfo || word.Soft == softPublic && d.options.methodInfo {
		flags |= typeInfo
	}
	return flags
}

// directive is one "{$NAME operand}".
type directive struct {
	span      tree.Span
	operand   string
	operandAt int // in the text being read
}

// obey carries out the directive that starts at start and holds the text between from and to.
func (d *preprocessor) obey(start, from, to int) {
	text := d.Text[from:max(from, to)]
	name := leadingWord(text)
	operand := skipBlanks(text[len(name):])
	written := directive{span: d.SpanFrom(start), operand: operand, operandAt: from + len(text) - len(operand)}

	var buffer [len("scopedenums")]byte
	if len(name) > len(buffer) {
		name = ""
	}
	for i := range len(name) {
		buffer[i] = name[i] | ' '
	}
	// Free Pascal's macros are not expanded, so the words of their text are leads.
	if _, macro, isMacro := strings.Cut(operand, ":="); isMacro && strings.EqualFold(name, "define") {
		d.Embed(tree.Span{Start: d.Base + uint32(to-len(macro)), End: d.Base + uint32(to)})
	}
	switch word := buffer[:len(name)]; {
	case d.obeyConditional(word, written):
	case len(word) == 1 && (strings.HasPrefix(operand, "+") || strings.HasPrefix(operand, "-")):
		d.setSwitches(text)
	case string(word) == "i", string(word) == "include":
		d.include(written)
	case string(word) == "macro" && d.Active():
		d.Intern(delphitree.UsesMacros)
	case d.Active():
		d.obeySetting(word, written)
	}
}

func skipBlanks(text string) string {
	for text != "" && blanks[text[0]] {
		text = text[1:]
	}
	return text
}

func leadingWord(text string) string {
	end := 0
	for end < len(text) && syntax.WordBytes[text[end]] {
		end++
	}
	return text[:end]
}

func (d *preprocessor) obeySetting(word []byte, written directive) {
	operand := leadingWord(written.operand)
	switch string(word) {
	case "define", "undef":
		d.defines[syntax.FoldedName(operand)] = word[0] == 'd'
	case "scopedenums":
		d.NeedsAt(scopedEnums, written.span)
		d.options.scopedEnums = strings.EqualFold(operand, "on")
	case "typeinfo":
		d.setSwitch('M', strings.EqualFold(operand, "on"))
	case "methodinfo":
		d.options.methodInfo = strings.EqualFold(operand, "on")
	case "textblock":
		d.NeedsAt(textBlock, written.span)
	case "pushopt":
		d.NeedsAt(optionStack, written.span)
		d.savedOptions = append(d.savedOptions, d.options)
	case "popopt":
		d.NeedsAt(optionStack, written.span)
		if last := len(d.savedOptions) - 1; last >= 0 {
			d.options = d.savedOptions[last]
			d.savedOptions = d.savedOptions[:last]
		}
	case "interfaces":
		if strings.EqualFold(operand, "corba") {
			d.Intern(delphitree.UsesCorba)
		}
	case "mode":
		d.nestedComments = strings.EqualFold(operand, "objfpc") || strings.EqualFold(operand, "fpc")
	}
}

// setSwitches obeys a list such as "R+,Q-".
func (d *preprocessor) setSwitches(list string) {
	for setting := range strings.SplitSeq(list, ",") {
		setting = strings.TrimSpace(setting)
		if len(setting) >= 2 && d.Active() {
			d.setSwitch(setting[0], setting[1] != '-')
		}
	}
}

func (d *preprocessor) setSwitch(letter byte, on bool) {
	d.options.switches &^= switchBit(letter)
	if on {
		d.options.switches |= switchBit(letter)
	}
}

// include lists and splices "{$I name}". Inactive code takes each file once, as its guards do not work there.
func (d *preprocessor) include(written directive) {
	name, span := d.includedName(written)
	if strings.HasPrefix(name, "%") {
		d.compileTimeValue(written.span)
		return
	}
	include := tree.Include{Name: name, Span: span, Inactive: !d.Active()}
	if found := d.find(name); len(found) == 1 {
		include.Path = found[0]
	} else {
		include.Candidates = found
	}
	repeated := include.Inactive && (slices.Contains(d.paths, include.Path) || d.seenIncludes[include.Path])
	if d.exhausted {
		return
	}
	d.Includes = append(d.Includes, include)
	if !repeated && !d.splice(include.Path, written.span) && d.Active() {
		d.incomplete = true
	}
}

func (d *preprocessor) includedName(written directive) (string, tree.Span) {
	name, start := written.operand, d.Base+uint32(written.operandAt)
	if quoted, isQuoted := strings.CutPrefix(name, "'"); isQuoted {
		name, _, _ = strings.Cut(quoted, "'")
		start++
	} else if end := strings.IndexAny(name, " \t\r\n"); end >= 0 {
		name = name[:end]
	}
	return name, tree.Span{Start: start, End: start + uint32(len(name))}
}

// find supplies the extension that a name may leave out.
func (d *preprocessor) find(name string) []string {
	if d.includer == nil || name == "" || d.exhausted {
		return nil
	}
	from := d.paths[len(d.paths)-1]
	if extension, isOwnName := strings.CutPrefix(name, "*"); isOwnName {
		file := d.paths[0][strings.LastIndexByte(d.paths[0], '/')+1:]
		name = file[:max(0, strings.LastIndexByte(file, '.'))] + extension
	}
	found := d.includer.Find(from, name, false)
	for _, extension := range []string{".pas", ".inc"} {
		if len(found) == 0 && !strings.Contains(name[strings.LastIndexAny(name, `/\`)+1:], ".") {
			found = d.includer.Find(from, name+extension, false)
		}
	}
	return found
}

// splice reads an included file in place, and returns false if there is no text to read.
func (d *preprocessor) splice(path string, directive tree.Span) bool {
	if path == "" {
		return false
	}
	text, readable := d.includer.Text(path)
	if !readable {
		return false
	}
	d.splices++
	d.splicedBytes += len(text)
	switch {
	case len(d.paths) > syntax.MaxIncludeDepth:
		d.exhaust(directive, fmt.Sprintf("includes are more than %d deep", syntax.MaxIncludeDepth))
	case d.splices > maxSplices || d.splices > 1 && d.splicedBytes > maxSplicedBytes:
		d.exhaust(directive, fmt.Sprintf("includes come to more than %d files or %d MiB", maxSplices, maxSplicedBytes>>20))
	default:
		if d.seenIncludes == nil {
			d.seenIncludes = map[string]bool{}
		}
		d.seenIncludes[path] = true
		d.paths = append(d.paths, path)
		d.Splice(path, text, directive, d.tokens)
		d.paths = d.paths[:len(d.paths)-1]
	}
	return true
}

func (d *preprocessor) exhaust(directive tree.Span, cause string) {
	d.exhausted = true
	d.Report(tree.LimitReached, directive, cause+"; no more are read")
}
