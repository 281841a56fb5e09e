// Package core is what the five rule sets share: files and symbols, answers and doubt, types and their
// substitution, local scopes, overload choice, and memos that are safe in cycles. It knows no language's rules.
package core

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// Language is what a rule set tells the resolver about itself.
type Language struct {
	ID tree.Language

	// Model holds our declarations of the standard library, written in the language itself.
	// Each is parsed under its path in Model, less a ".txt" suffix.
	Model fs.FS

	// Prepare is called once per Program, when the language is first needed. What it builds is shared by
	// all goroutines, so it must not change afterwards. Its result is called once per Resolver.
	Prepare func(*Program) func(*Resolver) Rules
	Traits

	modelOnce sync.Once
	model     []*File
}

// Traits are the facts about a language that the layers above ask for.
type Traits struct {
	RunsOnImport  bool // importing a module runs its code
	DuckTyped     bool // any object with a member of the right name will do
	BindsMethods  bool // a method that is taken from an object has that as its first parameter
	Specializes   bool // a template may inherit from another instance of itself
	MapsMethods   bool // a class may implement an interface's method under another name
	ShowsFields   bool // code depends on fields that it does not name: by their order, or by what they can hold
	ExpandsMacros bool // a name in a macro's body has a use at each expansion

	// HiddenParameterWords, in lower case, say of a routine that its native form has more parameters than are written.
	HiddenParameterWords []string
	// InfersResult, unless it is nil, reports whether a routine's body decides the type of its result.
	InfersResult func(routine tree.Node) bool
	// IsReachedByValue, unless it is nil, reports whether code can get to a symbol through a value, and name neither
	// it nor its type. WayKeys follow such values only through the headings that declare them.
	IsReachedByValue func(Symbol) bool
	// ActsUnnamed, unless it is nil, reports whether a declaration bears on code that names neither it nor its
	// type, as a member does that a loop runs.
	ActsUnnamed func(Symbol) bool
	// ListsMacros, unless it is nil, reports whether a part of an outline only tells which macros its file calls.
	ListsMacros func(tree.Node) bool
	// OpensScope, unless it is nil, reports whether an import shows all of a module to its own file, and to no other.
	OpensScope func(imported tree.Node) bool
	// NewFacts returns a pointer to the zero value of the Facts of its patterns, if they have any.
	NewFacts func() any
}

// File is a source file of the workspace, of a library or of a model.
type File struct {
	Path     string
	Outline  *tree.File         // no two Files share one
	Projects []*project.Project // those that compile it; the first one's configuration reads it
	Outside  bool               // of the workspace: it has no project, and its trees are never let go
	Origin   Origin
	Partial  bool     // a name that it lacks may exist all the same
	Library  *Library // that it belongs to, if any
	Module   string   // in a library: the qualified name of a Python or Rust module, or of a C# type's namespace

	membersOnce sync.Once
	members     symbolTable
}

// Language returns the language that the file is written in.
func (f *File) Language() tree.Language { return f.Outline.Language }

// Project returns the project whose configuration reads the file, or nil outside the workspace.
func (f *File) Project() *project.Project {
	if len(f.Projects) == 0 {
		return nil
	}
	return f.Projects[0]
}

// Program is one revision of a workspace. It never changes, and is safe for concurrent use.
// Everything in it is built on first use, because a one-shot command asks very little.
type Program struct {
	Projects  []*project.Project
	Libraries Libraries // never nil

	files     []*File // by path
	detail    func(*File) *tree.File
	languages [tree.LanguageCount]languagePart
	visible   sync.Map // *project.Project -> *sight
}

type languagePart struct {
	*Language
	files      []*File
	vocabulary vocabulary

	newRules  func() func(*Resolver) Rules
	names     func() *symbolTable
	subtypes  func() *subtypeIndex
	inactive  func() map[tree.Name][]Symbol
	byOutline func() map[*tree.File]*File
	renamed   func() map[tree.Name][]tree.Name

	headers     func() []*File
	headerNames func() *symbolTable
}

// NewProgram returns the Program of files, which are sorted by path.
func NewProgram(
	files []*File, projects []*project.Project, detail func(*File) *tree.File, languages ...*Language,
) *Program {
	p := &Program{Projects: projects, Libraries: noLibraries{}, files: files, detail: detail}
	for _, file := range files {
		part := &p.languages[file.Language()]
		part.files = append(part.files, file)
	}
	for _, language := range languages {
		part := &p.languages[language.ID]
		part.Language = language
		part.newRules = sync.OnceValue(func() func(*Resolver) Rules { return language.Prepare(p) })
		part.names = sync.OnceValue(func() *symbolTable {
			return indexNames(slices.Concat(part.files, part.modelFiles()))
		})
		part.headers = sync.OnceValue(func() []*File { return p.findHeaders(part.files) })
		part.headerNames = sync.OnceValue(func() *symbolTable { return indexNames(part.headers()) })
		part.subtypes = sync.OnceValue(part.indexSubtypes)
		part.inactive = sync.OnceValue(part.indexInactive)
		part.byOutline = sync.OnceValue(part.indexOutlines)
		part.renamed = sync.OnceValue(part.indexRenamed)
	}
	return p
}

// Files returns the workspace's files in one language, by path.
func (p *Program) Files(language tree.Language) []*File { return p.languages[language].files }

// File returns the workspace's file at path, or nil.
func (p *Program) File(path string) *File { return findFile(p.files, path) }

// ModelFiles returns the files of a language's library model, by path.
func (p *Program) ModelFiles(language tree.Language) []*File {
	return p.languages[language].modelFiles()
}

// ModelFile returns the model's file at path, or nil.
func (p *Program) ModelFile(language tree.Language, path string) *File {
	return findFile(p.ModelFiles(language), path)
}

func searchFiles(files []*File, path string) (at int, found bool) {
	return slices.BinarySearchFunc(files, path, func(f *File, path string) int { return cmp.Compare(f.Path, path) })
}

func findFile(files []*File, path string) *File {
	at, found := searchFiles(files, path)
	if !found {
		return nil
	}
	return files[at]
}

// Named returns every declaration of name in a language: the workspace's by path and position, then the model's.
// A matching name proves nothing; this only proposes what a rule then confirms.
func (p *Program) Named(language tree.Language, name tree.Name) []Symbol {
	if name == 0 {
		return nil
	}
	return p.languages[language].names().find(uint64(name))
}

// InactiveRivals returns the workspace's namesakes of s, if either it or they lie in inactive code.
func (p *Program) InactiveRivals(s Symbol) []Symbol {
	language := s.File.Language()
	if !s.Decl().Inactive {
		return p.languages[language].inactive()[s.Name()]
	}
	return Keep(p.Named(language, s.Name()), func(other Symbol) bool { return other != s && !other.IsOutside() })
}

func (part *languagePart) indexInactive() map[tree.Name][]Symbol {
	inactive := map[tree.Name][]Symbol{}
	for _, file := range part.files {
		for s := range file.Symbols() {
			if s.Decl().Inactive && s.Name() != 0 {
				inactive[s.Name()] = append(inactive[s.Name()], s)
			}
		}
	}
	return inactive
}

// Declares reports whether the workspace declares a name in a language, or imports one of its own under it.
func (p *Program) Declares(language tree.Language, name tree.Name) bool {
	declares := func(name tree.Name) bool {
		named := p.Named(language, name)
		return len(named) > 0 && !named[0].IsOutside()
	}
	return declares(name) || slices.ContainsFunc(p.Originals(language, name), declares)
}

// Originals returns the names that imports rename to an alias.
func (p *Program) Originals(language tree.Language, alias tree.Name) []tree.Name {
	return p.languages[language].renamed()[alias]
}

// indexRenamed returns, by each alias that an import gives, the names that it stands for.
func (part *languagePart) indexRenamed() map[tree.Name][]tree.Name {
	renamed := map[tree.Name][]tree.Name{}
	for _, file := range part.files {
		for n := range file.Outline.Root().Subtree() {
			if n.Role() == role.Alias {
				renamed[n.Name()] = append(renamed[n.Name()], n.Parent().Child(role.Path).LastName().Name())
			}
		}
	}
	return renamed
}

func indexNames(files []*File) *symbolTable {
	return new(newSymbolTable(files, func(_ *tree.Decl, name tree.Name) uint64 { return uint64(name) }))
}

func (part *languagePart) indexOutlines() map[*tree.File]*File {
	byOutline := make(map[*tree.File]*File, len(part.files))
	for _, file := range slices.Concat(part.files, part.modelFiles()) {
		byOutline[file.Outline] = file
	}
	return byOutline
}

func (l *Language) modelFiles() []*File {
	l.modelOnce.Do(func() {
		if l.Model == nil {
			return
		}
		reader := frontend.NewReader(l.ID, frontend.Config{})
		err := fs.WalkDir(l.Model, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(l.Model, path)
			path = strings.TrimSuffix(path, ".txt")
			outline := reader.Detail(path, string(text))
			l.model = append(l.model, &File{Path: path, Outline: outline, Outside: true, Origin: BuiltIn, Partial: true})
			return err
		})
		if err != nil {
			panic("the embedded library model cannot be read: " + err.Error())
		}
		slices.SortFunc(l.model, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	})
	return l.model
}
