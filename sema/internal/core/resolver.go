package core

import "github.com/codinglanguage-mapper/mapper/frontend/tree"

// Resolver is the working state of one goroutine: each language's Rules, their memos, and the detail trees in use.
type Resolver struct {
	*Program

	// SeeksWays says that the fields of an Answer from Others on are wanted. A plain reference does without.
	SeeksWays bool

	rules            [tree.LanguageCount]Rules
	subtypes         Memo[Symbol, []Symbol]
	namesakeSubtypes Memo[languageName, map[Symbol][]Symbol]

	details    map[*File]*tree.File
	fileOf     map[*tree.File]*File
	lastTree   *tree.File
	lastFile   *File
	generation int // of details; memos drop what they hold of earlier ones

	bodiesOf   map[*File]*bodies // each alone
	readBefore *bodies           // by earlier questions

	guard
}

// NewResolver returns a Resolver over p.
func NewResolver(p *Program) *Resolver {
	return &Resolver{
		Program: p, details: map[*File]*tree.File{}, fileOf: map[*tree.File]*File{}, bodiesOf: map[*File]*bodies{},
		guard: guard{question: 1},
	}
}

// Ask starts a new question and returns the rules that answer it. It is for callers outside the rules.
func (r *Resolver) Ask(language tree.Language) Rules {
	r.question++
	r.tainted = false
	r.assumed = NoDoubt
	r.setReadAside()
	return r.rulesOf(language)
}

func (r *Resolver) rulesOf(language tree.Language) Rules {
	if r.rules[language] == nil {
		r.rules[language] = r.languages[language].newRules()(r)
	}
	return r.rules[language]
}

// Detail returns a file's whole tree. It is parsed on demand, so prefer the outline where that is enough.
func (r *Resolver) Detail(file *File) *tree.File {
	if file.Outline.Detailed {
		return file.Outline
	}
	if file.Origin == FromLibrary {
		return r.Libraries.Detail(file)
	}
	r.DependOn(file)
	detail := r.details[file]
	if detail == nil {
		detail = r.detail(file)
		r.details[file], r.fileOf[detail] = detail, file
	}
	return detail
}

// DetailNode returns a declaration with its body.
func (r *Resolver) DetailNode(s Symbol) tree.Node {
	if !s.Exists() {
		return tree.Node{}
	}
	detail := r.Detail(s.File)
	if s.IsFile() {
		return detail.Root()
	}
	return detail.Node(int(detail.Decls[s.Index].Node))
}

// Forget lets go of the detail trees. A Memo outlives this, so its keys and values must not hold their nodes.
func (r *Resolver) Forget() {
	clear(r.details)
	clear(r.fileOf)
	r.lastTree = nil
	r.generation++
}

// FileOf returns the file that a node, of an outline or a detail, belongs to.
func (r *Resolver) FileOf(n tree.Node) *File {
	t := n.File()
	if t == nil {
		return nil
	}
	if t != r.lastTree {
		file := r.fileOf[t]
		if file == nil {
			file = r.languages[t.Language].byOutline()[t]
		}
		if file == nil {
			file = r.Libraries.FileOf(t)
		}
		r.lastTree, r.lastFile = t, file
	}
	return r.lastFile
}

// SymbolOf returns the symbol that a declaration node declares, or none.
func (r *Resolver) SymbolOf(n tree.Node) Symbol {
	if !n.Kind().IsDeclaration() && !n.Is(tree.Declares) {
		return Symbol{}
	}
	return Symbol{r.FileOf(n), int32(n.File().DeclOf(n))}
}

// Enclosing returns the innermost declaration that holds or is n, or else its file.
func (r *Resolver) Enclosing(n tree.Node) Symbol {
	if !n.Exists() {
		return Symbol{}
	}
	return Symbol{r.FileOf(n), int32(n.File().DeclAround(n))}
}
