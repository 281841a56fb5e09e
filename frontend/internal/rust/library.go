package rust

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

// libraries find the macros that other files define. A file is read when a macro that it may define is first called.
// They are safe for concurrent use.
type libraries struct {
	all      []*library // the project's own comes first
	packages []string
	includer syntax.Includer
}

type library struct {
	syntax.Library
	options options
	byName  func() map[string][]*definingFile
}

// definingFile is a file that has the word macro_rules.
type definingFile struct {
	path string
	// A macro's call may hold definitions, so a file is read in two rounds: the first expands only its own macros.
	once   [rounds]sync.Once
	macros [rounds][]*definition
}

const rounds = 2

func librariesOf(config *syntax.Config) *libraries {
	found := &libraries{packages: config.Packages, includer: config.Includer}
	for _, given := range config.Libraries {
		l := &library{Library: given}
		l.byName = sync.OnceValue(func() map[string][]*definingFile {
			l.options = optionsOf(&syntax.Config{Defines: l.Defines, Undefines: l.Undefines})
			return l.index(config.Includer)
		})
		found.all = append(found.all, l)
	}
	return found
}

func (l *library) index(includer syntax.Includer) map[string][]*definingFile {
	const spaces = " \t\r\n"
	byName := map[string][]*definingFile{}
	for _, path := range l.Files {
		file := &definingFile{path: path}
		text, _ := includer.Text(path)
		for rest := range strings.SplitSeq(text, tree.Rust.Syntax().MacroWord) {
			rest, isDefinition := strings.CutPrefix(strings.TrimLeft(rest, spaces), "!")
			rest = strings.TrimPrefix(strings.TrimLeft(rest, spaces), "r#")
			for _, name := range tree.Words(rest) {
				if isDefinition && !slices.Contains(byName[name], file) {
					byName[strings.Clone(name)] = append(byName[name], file)
				}
				break
			}
		}
	}
	return byName
}

var kits = sync.Pool{New: func() any { return new(syntax.Parser) }}

// definitionsIn returns the macros of a name that a library defines outside blocks, by file.
func (p *parser) definitionsIn(l *library, name string, isExported bool) (byFile [][]*definition) {
	round := p.round - 1
	for _, file := range l.byName()[name] {
		file.once[round].Do(func() {
			text, _ := p.libraries.includer.Text(file.path)
			kit := kits.Get().(*syntax.Parser)
			defer kits.Put(kit)
			kit.Reset(p.Language, 0, text)
			file.macros[round] = parse(kit, file.path, l.options, p.libraries.seenFrom(l), round).everDefined
		})
		isOther := func(macro *definition) bool {
			return macro.name != name || macro.isLocal || isExported && !macro.isExported
		}
		if found := slices.DeleteFunc(slices.Clone(file.macros[round]), isOther); len(found) > 0 {
			byFile = append(byFile, found)
		}
	}
	return byFile
}

// seenFrom returns what the files of one library are read with.
func (all *libraries) seenFrom(l *library) *libraries {
	if l == all.all[0] {
		return all
	}
	return &libraries{all: []*library{l}, includer: all.includer}
}

// define puts a macro whose rules begin at from in textual scope (the Reference, "Scoping, exporting, and importing").
func (p *parser) define(macro *definition, from int) {
	p.defined = append(p.defined, macro)
	p.everDefined = append(p.everDefined, macro)
	if !macro.isLocal && p.round == rounds {
		p.digest(macro.name + strconv.FormatBool(macro.isExported) + strconv.FormatBool(macro.isActive))
		p.digest(p.textSince(from))
	}
}

func (p *parser) digest(text string) {
	p.Directives = (p.Directives*31 + uint64(tree.NameOf(text))) | 1
}

// macroNamed returns the macro that the path before a "!" ahead means, and then its twins under other cfgs.
// A parse cannot wait for names to be resolved, so this goes by the text. The resolver checks the choice.
func (p *parser) macroNamed(ahead int) []*definition {
	first := ahead - 1
	for p.Position()+first > 0 && p.Peek(first-1).Kind == token.ColonColon && segmentStart[p.Peek(first-2).Kind] {
		first -= 2
	}
	name, root := p.Spelling(p.Peek(ahead-1).Word), p.Spelling(p.Peek(first).Word)
	if first == ahead-1 {
		var namesakes []*definition
		for _, macro := range p.defined {
			if macro.name == name {
				namesakes = append(namesakes, macro)
			}
		}
		if len(namesakes) > 0 {
			return p.choose(namesakes)
		}
		root = ""
	}
	key := macroPath{name, root, p.excluded > 0}
	found, isKnown := p.elsewhere[key]
	if !isKnown {
		found = p.macroElsewhere(name, root)
		p.elsewhere[key] = found
	}
	return found
}

type macroPath struct {
	name, root string
	isExcluded bool
}

// choose takes the latest of some namesakes that is active. A call in inactive code makes do with any.
func (p *parser) choose(namesakes []*definition) (chosen []*definition) {
	for _, macro := range slices.Backward(namesakes) {
		if !macro.isActive {
			chosen = append(chosen, macro)
		} else if len(chosen) == 0 || !chosen[0].isActive {
			chosen = slices.Insert(chosen, 0, macro)
		}
	}
	if len(chosen) == 0 || !chosen[0].isActive && p.excluded == 0 {
		return nil
	}
	return chosen
}

func (p *parser) macroElsewhere(name, root string) []*definition {
	mayDefine := func(l *library) bool { return len(l.byName()[name]) > 0 }
	if p.round == 0 || !slices.ContainsFunc(p.libraries.all, mayDefine) {
		return nil
	}
	root = cmp.Or(p.importRoots()[cmp.Or(root, name)], root)
	isOutside := root == "std" || root == "core" || root == "alloc" || slices.Contains(p.libraries.packages, root)
	file, isDollarCrate := strings.CutPrefix(root, rusttree.DollarCrate)
	first := slices.IndexFunc(p.libraries.all, func(l *library) bool {
		return root != "" && l.Name == root || isDollarCrate && slices.Contains(l.Files, file)
	})
	if first < 0 && isOutside {
		return nil
	}
	// The library that is named may pass on the macro of another.
	for _, l := range slices.Concat(p.libraries.all[max(first, 0):], p.libraries.all[:max(first, 0)]) {
		isOwn := l == p.libraries.all[0] && (first < 0 || isDollarCrate)
		byFile := slices.DeleteFunc(p.definitionsIn(l, name, !isOwn), func(namesakes []*definition) bool {
			return root == "" && !p.maySee(namesakes[0])
		})
		if len(byFile) > 0 {
			return p.nearest(byFile)
		}
	}
	return nil
}

// preludeMacros are taken for the standard ones, unless they are imported or a module above this one defines them.
var preludeMacros = wordSet(`assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint eprintln
	format matches panic print println thread_local todo try unimplemented unreachable vec write writeln`)

// maySee reports whether a macro may be called by its bare name here, although the file has not put it in scope.
func (p *parser) maySee(macro *definition) bool {
	if macro.file == p.file {
		return macro.isExported
	}
	return !preludeMacros[macro.name] || p.isBelow(macro.file)
}

// isBelow reports whether the file being parsed lies in the folder of another's modules.
func (p *parser) isBelow(other string) bool {
	folder := strings.TrimSuffix(other, ".rs")
	if slices.Contains([]string{"lib", "main", "mod", "macros"}, path.Base(folder)) {
		folder = path.Dir(other)
	}
	return folder == "." || strings.HasPrefix(p.file, folder+"/")
}

// nearest takes the macros of the one file that shares most folders with this one.
func (p *parser) nearest(byFile [][]*definition) (chosen []*definition) {
	most, files := -1, 0
	for _, namesakes := range byFile {
		found, shared := p.choose(namesakes), 0
		for i := 0; i < min(len(p.file), len(namesakes[0].file)) && p.file[i] == namesakes[0].file[i]; i++ {
			shared += strings.Count(p.file[i:i+1], "/")
		}
		if len(found) > 0 && shared > most {
			chosen, most, files = found, shared, 1
		} else if len(found) > 0 && shared == most {
			files++
		}
	}
	if len(byFile) > 1 {
		// The choice may be wrong, or another build's may differ, so the others count as not expanded.
		p.noteCall(byFile[0][0].name, rusttree.Unexpanded)
	}
	if files > 1 {
		return nil
	}
	return chosen
}

// importRoots returns, for each name in a use declaration of the file, the first name of its path.
func (p *parser) importRoots() map[string]string {
	if p.roots != nil {
		return p.roots
	}
	p.roots = map[string]string{}
	inUse, root, depth, rootDepth := false, "", 0, 0
	for i := range p.Tokens {
		switch t := &p.Tokens[i]; {
		case t.Kind == kwUse:
			inUse, root, depth = true, "", 0
		case !inUse || t.Kind == token.Semicolon:
			inUse = false
		case t.Kind == token.LBrace:
			depth++
		case t.Kind == token.RBrace:
			depth--
		case t.Kind == token.Comma && depth == rootDepth:
			root = ""
		case segmentStart[t.Kind] && root == "":
			root, rootDepth = p.Spelling(t.Word), depth
		case t.Kind == token.Ident && p.Tokens[i+1].Kind != token.ColonColon:
			p.roots[p.Spelling(t.Word)] = root
		}
	}
	return p.roots
}
