// Package workspace maps a folder of source code and answers questions about it.
package workspace

import (
	"context"
	"errors"
	"io"
	"iter"
)

// Options configure a workspace. They are laid over the root's .mapper.toml. The zero value reads everything.
type Options struct {
	Languages []Language            // the languages to read; all when empty
	Excludes  []string              // gitignore patterns, relative to the root
	Defines   []string              // each [LANG:]NAME[=VALUE]
	Undefines []string              // each [LANG:]NAME
	Versions  map[Language]string   // language versions, in place of those that projects declare
	Cache     string                // the cache folder, or "off"; when empty, as CacheDir says
	Threads   int                   // all processors when zero
	Progress  func(done, total int) // told of the files parsed so far; calls do not overlap
}

// CacheDir returns the cache folder: $CODINGLANGUAGE_MAPPER_CACHE or one in the user's cache folder. It is "" when the cache is off.
func CacheDir() string { return "" }

// CleanCache removes the cache's files from CacheDir.
func CleanCache() error { return errors.ErrUnsupported }

// Workspace is a live map of a folder. It is safe for concurrent use.
type Workspace struct{}

// Open indexes root, which is a folder or a single source file.
func Open(ctx context.Context, root string, options Options) (*Workspace, error) {
	return nil, errors.ErrUnsupported
}

// Root returns the absolute path of the folder to which all other paths are relative.
func (w *Workspace) Root() string { return "" }

// View notices what changed on disk and in overlays, and returns the workspace as it is now.
func (w *Workspace) View(ctx context.Context) (*View, error) { return nil, errors.ErrUnsupported }

// Latest returns the View that Open or the last call of View made, without looking at the disk again.
func (w *Workspace) Latest() *View { return nil }

// SetOverlay makes later Views read text in place of the file at path, which need not exist.
func (w *Workspace) SetOverlay(path, text string) {}

// RemoveOverlay makes later Views read the file at path from disk again.
func (w *Workspace) RemoveOverlay(path string) {}

// Close saves the cache.
func (w *Workspace) Close() error { return nil }

// View is the workspace at one revision. It never changes, and is safe for concurrent use.
type View struct{}

// Tests selects test code.
type Tests string

// The selections of test code.
const (
	IncludeTests Tests = "include"
	ExcludeTests Tests = "exclude"
	OnlyTests    Tests = "only"
)

// Filter narrows an answer. The zero Filter keeps everything.
type Filter struct {
	ProjectID string
	File      string // a file's ID or path
	Languages []Language
	Kinds     []Kind
	Paths     []string // gitignore patterns
	Tests     Tests
}

// Excerpt is a stretch of source text.
type Excerpt struct {
	Symbol Symbol // the declaration that it belongs to
	Range  SourceRange
	Text   string
}

// Surroundings is what stands around a symbol.
type Surroundings struct {
	Owners  []Symbol `json:"owners,omitempty"`
	Imports []string `json:"imports,omitempty"`
	Doc     string   `json:"doc,omitempty"`
}

// Trace is the answer to a trace.
type Trace struct {
	Items      List[Relation]
	Resolution Resolution
	Reasons    []string
	Undecided  int
}

// Overview sums up a workspace.
type Overview struct {
	Projects  int               `json:"projects"`
	Files     int               `json:"files"`
	Lines     int               `json:"lines"`
	Symbols   int               `json:"symbols"`
	Problems  int               `json:"problems"`
	Languages []LanguageSummary `json:"languages"`
	Unread    map[string]int    `json:"unread_languages,omitempty"` // files by language
}

// LanguageSummary sums up one language's files.
type LanguageSummary struct {
	Language Language `json:"language"`
	Files    int      `json:"files"`
	Lines    int      `json:"lines"`
	Symbols  int      `json:"symbols"`
	Problems int      `json:"problems"`
}

// Skipped lists what was left out for one reason. A folder's path ends in "/".
type Skipped struct {
	Reason string   `json:"reason"`
	Paths  []string `json:"paths"`
}

// ResolutionCounts counts one language's references.
type ResolutionCounts struct {
	Language    Language           `json:"language"`
	References  int                `json:"references"`
	Resolutions map[Resolution]int `json:"resolutions"`
	Reasons     map[string]int     `json:"reasons"`
}

var errPending = errors.ErrUnsupported

func (v *View) Revision() string                              { return "" }
func (v *View) Overview() Overview                            { return Overview{} }
func (v *View) Skipped() []Skipped                            { return nil }
func (v *View) Projects() []Project                           { return nil }
func (v *View) Project(id string) (Project, error)            { return Project{}, errPending }
func (v *View) Files(filter Filter) (List[SourceFile], error) { return List[SourceFile]{}, errPending }
func (v *View) File(idOrPath string) (SourceFile, error)      { return SourceFile{}, errPending }
func (v *View) Text(idOrPath string) (string, error)          { return "", errPending }

// Digest changes when a file's content does.
func (v *View) Digest(idOrPath string) (string, error) { return "", errPending }

// Symbols lists symbols by path, then in written order.
func (v *View) Symbols(filter Filter) (List[Symbol], error) { return List[Symbol]{}, errPending }

// Symbol takes a symbol: or entity: ID.
func (v *View) Symbol(id string) (Symbol, error) { return Symbol{}, errPending }

// Declarations lists every symbol of the entity.
func (v *View) Declarations(id string) ([]Symbol, error) { return nil, errPending }

// Find with an empty query is Symbols.
func (v *View) Find(ctx context.Context, query string, filter Filter) (List[Symbol], error) {
	return List[Symbol]{}, errPending
}

// Lookup takes a target as people write it, or an ID. It fails with a *TargetError.
func (v *View) Lookup(ctx context.Context, target string, filter Filter) (Symbol, error) {
	return Symbol{}, errPending
}
func (v *View) Declaration(id string) (Excerpt, error) { return Excerpt{}, errPending }

// Body gives the whole text of the symbol or, for a declaration, of its implementation.
func (v *View) Body(id string) (Excerpt, error)              { return Excerpt{}, errPending }
func (v *View) Members(id string) (List[Symbol], error)      { return List[Symbol]{}, errPending }
func (v *View) Surroundings(id string) (Surroundings, error) { return Surroundings{}, errPending }
func (v *View) Doc(id string) (string, error)                { return "", errPending }
func (v *View) Implementations(ctx context.Context, id string) (List[Symbol], error) {
	return List[Symbol]{}, errPending
}
func (v *View) Trace(ctx context.Context, id string, relation RelationKind, filter Filter) (Trace, error) {
	return Trace{}, errPending
}

// References streams the references of the files that filter keeps, by path and position. An error ends it.
func (v *View) References(ctx context.Context, filter Filter) iter.Seq2[Reference, error] {
	return func(func(Reference, error) bool) {}
}
func (v *View) Problems(ctx context.Context, filter Filter) (List[Problem], error) {
	return List[Problem]{}, errPending
}
func (v *View) ResolutionCounts(ctx context.Context) ([]ResolutionCounts, error) {
	return nil, errPending
}

// Snapshot is the complete outline of a workspace, with no source text.
type Snapshot struct{}

func Index(ctx context.Context, root string, options Options) (*Snapshot, error) {
	return nil, errPending
}
func ReadSnapshot(path string) (*Snapshot, error) { return nil, errPending }
func (s *Snapshot) Revision() string              { return "" }
func (s *Snapshot) Projects() iter.Seq[Project]   { return nil }
func (s *Snapshot) Files() iter.Seq[SourceFile]   { return nil }
func (s *Snapshot) Symbols() iter.Seq[Symbol]     { return nil }
func (s *Snapshot) Problems() iter.Seq[Problem]   { return nil }

// Write writes the snapshot as JSON.
func (s *Snapshot) Write(w io.Writer) error { return errPending }

// WriteFile does so atomically, and makes the folders that are missing.
func (s *Snapshot) WriteFile(path string) error { return errPending }
