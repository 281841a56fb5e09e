package workspace

import (
	"fmt"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/editor"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// View is the workspace at one revision. It is safe for concurrent use, and later changes do not show in it.
//
// The text of a file whose outline came from the cache is read when it is first needed.
// If the file has changed by then, questions about its text fail with ErrOutdated.
type View struct {
	handle
	state    *index.State
	projects func() []shownProject

	outsideTargets sync.Map // ID -> outside.Target

	graphs graph.Source
}

type handle = index.Handle

func newView(state *index.State, keeper *graph.Keeper) *View {
	v := &View{handle: index.NewHandle(state), state: state, graphs: graph.Source{Keeper: keeper, State: state}}
	v.projects = sync.OnceValue(v.listProjects)
	return v
}

// Revision identifies the content of the workspace. It changes whenever an answer can.
func (v *View) Revision() string { return v.state.Revision }

type shownProject struct {
	*project.Project
	languages []Language
}

// listProjects leaves out the projects of languages that were not asked for.
func (v *View) listProjects() (shown []shownProject) {
	languages := map[*project.Project][]Language{}
	for _, f := range v.state.Files {
		for _, p := range f.Projects {
			if language := languageOf(f.Language); !slices.Contains(languages[p], language) {
				languages[p] = append(languages[p], language)
			}
		}
	}
	for _, p := range v.state.Layout.Graph.Projects {
		held := slices.DeleteFunc(Languages(), func(language Language) bool {
			isIn := func(r project.Reference) bool { return languageOf(r.Project.Language) == language }
			gathers := len(p.Files) == 0 && slices.ContainsFunc(p.References, isIn)
			return language != languageOf(p.Language) && !slices.Contains(languages[p], language) && !gathers
		})
		if len(held) == 0 && len(p.Files) == 0 || slices.ContainsFunc(held, v.selects) {
			shown = append(shown, shownProject{p, held})
		}
	}
	return shown
}

func (v *View) selects(language Language) bool { return v.state.Layout.Selects(language.engine()) }

func (p shownProject) record() Project {
	record := Project{
		ID: projectID(p.Project), Name: p.Name, Kind: string(p.Kind), Path: p.Path,
		Languages: slices.Clone(p.languages), References: []string{},
	}
	for _, reference := range p.References {
		if id := projectID(reference.Project); !slices.Contains(record.References, id) {
			record.References = append(record.References, id)
		}
	}
	return record
}

func projectID(p *project.Project) string { return index.ProjectID(p).With(index.ProjectPrefix) }

// Projects returns the projects: the synthetic one if there is one, then the others by path.
func (v *View) Projects() []Project { return listOf(v.projects(), shownProject.record).Collect() }

// Project returns the project that has an ID.
func (v *View) Project(id string) (Project, error) {
	p, err := v.project(id)
	if err != nil {
		return Project{}, err
	}
	return p.record(), nil
}

func (v *View) project(id string) (shownProject, error) {
	number, valid := index.ParseID(id, index.ProjectPrefix)
	for _, p := range v.projects() {
		if valid && index.ProjectID(p.Project) == number {
			return p, nil
		}
	}
	return shownProject{}, fmt.Errorf("%w: %q is not the project_id of any project in the workspace",
		ErrProjectNotFound, id)
}

func fileRecord(f *index.File) SourceFile {
	record := SourceFile{
		ID: f.ID().With(index.FilePrefix), Path: f.Path, Language: languageOf(f.Language),
		ProjectID: projectID(f.Project()), Lines: f.LineCount, Encoding: f.Encoding,
	}
	if len(f.Projects) > 1 {
		record.ProjectIDs = listOf(f.Projects, projectID).Collect()
	}
	return record
}

// Files returns the files that filter keeps, by path.
func (v *View) Files(filter Filter) (List[SourceFile], error) {
	s, err := v.compile(filter)
	if err != nil {
		return List[SourceFile]{}, err
	}
	return listOf(s.wholeFiles(), fileRecord), nil
}

func (v *View) file(idOrPath string) (*index.File, error) {
	if f := v.state.File(idOrPath); f != nil {
		return f, nil
	}
	path, _ := v.relative(idOrPath)
	f := v.state.File(path)
	if id, valid := index.ParseID(idOrPath, index.FilePrefix); valid {
		f = v.state.FileByID(id)
	}
	if f == nil {
		return nil, fmt.Errorf("%w: %q is not the path or file_id of an indexed file%s",
			ErrFileNotFound, idOrPath, v.whyNotIndexed(path))
	}
	return f, nil
}

// aboutFile answers a question about the file that has an ID or path.
func aboutFile[T any](v *View, idOrPath string, answer func(*index.File) (T, error)) (none T, _ error) {
	f, err := v.file(idOrPath)
	if err != nil {
		return none, err
	}
	return answer(f)
}

// File returns the file that has an ID or path.
func (v *View) File(idOrPath string) (SourceFile, error) {
	return aboutFile(v, idOrPath, func(f *index.File) (SourceFile, error) { return fileRecord(f), nil })
}

// Text returns a file's text as UTF-8, with its own line ends and no byte order mark.
func (v *View) Text(idOrPath string) (string, error) {
	return aboutFile(v, idOrPath, func(f *index.File) (string, error) { return f.Text(), f.Check() })
}

// Document returns a file as the language server asks about it.
// It is engine, not library: neither it nor its result is promised to other modules.
func (v *View) Document(idOrPath string) (*editor.Document, error) {
	return aboutFile(v, idOrPath, func(f *index.File) (*editor.Document, error) { return editor.New(f), f.Check() })
}

// Digest returns a string that changes whenever a file's text does.
func (v *View) Digest(idOrPath string) (string, error) {
	return aboutFile(v, idOrPath, func(f *index.File) (string, error) { return index.ID(f.Digest).String(), nil })
}

// LanguageVersion returns the version under which a file is read, such as "2021" or "3.9".
// It is "" when none is declared, or when there is no such file.
func (v *View) LanguageVersion(idOrPath string) string {
	version, _ := aboutFile(v, idOrPath, func(f *index.File) (string, error) { return f.Version(), nil })
	return version
}
