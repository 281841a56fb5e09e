// Package sema turns outlines and a project graph into entities, references and relations.
// It does no I/O: the detail of a file arrives through a function. It knows nothing of JSON, IDs or lines.
//
// It is engine, not library: nothing here is promised to other modules.
package sema

import (
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/internal/cpp"
	"github.com/codinglanguage-mapper/mapper/sema/internal/csharp"
	"github.com/codinglanguage-mapper/mapper/sema/internal/delphi"
	"github.com/codinglanguage-mapper/mapper/sema/internal/framework"
	"github.com/codinglanguage-mapper/mapper/sema/internal/python"
	"github.com/codinglanguage-mapper/mapper/sema/internal/rust"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// What the rule sets and their callers share.
type (
	// File is a source file. Its Path, Outline and Projects are set by the caller, and then left alone.
	File = core.File
	// Symbol is one written declaration, or a whole file.
	Symbol = core.Symbol
	// Doubt says why an answer is not proven.
	Doubt = core.Doubt
	// Use is what a reference does with its target.
	Use = core.Use
	// Problem is something wrong with what a file means.
	Problem = core.Problem
	// Candidate is something that could be written at a place.
	Candidate = core.Candidate
	// Libraries loads the files of libraries.
	Libraries = core.Libraries
	// Library is a package that the workspace depends on and does not own.
	Library = core.Library
	// Namespace is what assemblies declare under one qualified name.
	Namespace = core.Namespace
)

// FromLibrary is the origin of a library's files.
const FromLibrary = core.FromLibrary

// The doubts that callers tell apart.
const (
	NoDoubt           = core.NoDoubt
	External          = core.External
	UnknownReceiver   = core.UnknownReceiver
	NotFound          = core.NotFound
	Overloaded        = core.Overloaded
	InactiveCode      = core.InactiveCode
	DamagedFile       = core.DamagedFile
	Dynamic           = core.Dynamic
	Dependent         = core.Dependent
	InvokedImplicitly = core.InvokedImplicitly
	Unparsed          = core.Unparsed
	UnreadProject     = core.UnreadProject
	UnreadSource      = core.UnreadSource
	NamedInMarkup     = core.NamedInMarkup
	NamedInString     = core.NamedInString
	SkippedFile       = core.SkippedFile
	PartialRoot       = core.PartialRoot
	Dispatch          = core.Dispatch
	UsedAsValue       = core.UsedAsValue
	Registered        = core.Registered
	UsedOutside       = core.UsedOutside
	UnmappedFile      = core.UnmappedFile
	NamedAlike        = core.NamedAlike
	FileLevelCode     = core.FileLevelCode
)

// The uses.
const (
	Call      = core.Call
	Construct = core.Construct
	Read      = core.Read
	Write     = core.Write
	TypeUse   = core.TypeUse
	Import    = core.Import
	Inherit   = core.Inherit
)

// Program is one revision of a workspace. It is safe for concurrent use, and costs next to nothing until it is asked.
type Program struct {
	core *core.Program

	mu   sync.Mutex
	idle []*Resolver

	linker
}

// NewProgram returns the Program of files, which are sorted by path and may have served an earlier Program.
// It calls detail concurrently, for a tree of the very text that the file's outline was made from.
// The libraries may be nil.
func NewProgram(
	files []*File, projects []*project.Project, detail func(*File) *tree.File, libraries Libraries,
) *Program {
	p := core.NewProgram(files, projects, detail, languages[1:]...)
	if libraries != nil {
		p.Libraries = libraries
	}
	return &Program{core: p}
}

var languages = [tree.LanguageCount]*core.Language{
	tree.Python: python.Language,
	tree.Rust:   rust.Language,
	tree.CSharp: csharp.Language,
	tree.Delphi: delphi.Language,
	tree.Cpp:    cpp.Language,
}

// TraitsOf returns the facts about a language that are no rules.
func TraitsOf(language tree.Language) core.Traits { return languages[language].Traits }

// Resolver answers questions on one goroutine. What it has worked out stays with it for its next user.
type Resolver struct {
	core       *core.Resolver
	program    *Program
	acyclic    map[Symbol]bool // types from which no cycle of bases can be reached
	bestParts  core.Memo[Symbol, Symbol]
	frameworks *framework.Finder

	references []Reference // the room that References uses again and again
	way        Way         // and that of Ways
}

// Resolver lends a Resolver until Release. After a panic in it, drop it instead.
func (p *Program) Resolver() *Resolver {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		return &Resolver{core: core.NewResolver(p.core), program: p, acyclic: map[Symbol]bool{}}
	}
	r := p.idle[last]
	p.idle = p.idle[:last]
	return r
}

// Release gives the Resolver back.
func (r *Resolver) Release() {
	r.core.Forget()
	r.core.TakeRead()
	r.program.mu.Lock()
	defer r.program.mu.Unlock()
	r.program.idle = append(r.program.idle, r)
}

// BodiesRead returns the files on whose bodies the answers rest that were given since the Resolver was lent.
// Of all other files they rest only on the outline's Shape, the names that it was Asked about, and the Counted names.
func (r *Resolver) BodiesRead() []*File { return r.core.TakeRead() }

// Counted returns the names, as in Mentions, of which some answer knows how many files of a language have them.
func (r *Resolver) Counted(language tree.Language) []uint32 { return r.core.Counted(language) }

func (r *Resolver) ask(file *File) core.Rules {
	rules := r.core.Ask(file.Language())
	if file.Outline.Form != nil {
		return formRules{rules, r, file}
	}
	return rules
}
