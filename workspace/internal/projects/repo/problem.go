package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"

	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// Code is the kind of a discovery problem.
type Code string

// The codes of discovery problems.
const (
	AmbiguousOwnership Code = "ambiguous-project-ownership"
	UnresolvedVariable Code = "unresolved-variable"
	UnevaluatedSetting Code = "unevaluated-setting"
	MissingFile        Code = "missing-generated-file"
	MissingReference   Code = "missing-project-reference"
	MissingIncludeRoot Code = "missing-include-root"
	OutsideWorkspace   Code = "outside-workspace"
	InvalidProjectFile Code = "invalid-project-file"
	UnreadableFile     Code = "unreadable-file"
	BinaryFile         Code = "binary-file"
	FileTooLarge       Code = "file-too-large"
	LimitReached       Code = "limit-reached"
)

// Severity is "error" when a project's settings are lost, and "warning" when a part of them is.
func (c Code) Severity() string {
	if c == InvalidProjectFile {
		return "error"
	}
	return "warning"
}

// spoilsFile reports whether a problem of this code means that a part of its file was not read.
func (c Code) spoilsFile() bool {
	return slices.Contains([]Code{InvalidProjectFile, UnreadableFile, BinaryFile, FileTooLarge, LimitReached}, c)
}

// The bounds on project files.
const (
	MaxNesting      = 1000
	MaxIncludeDepth = 200
)

// Place is a line of a project file.
type Place struct {
	Path string
	Line int // one-based
}

// Citation returns the place as "path:line".
func (p Place) Citation() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

// Origin tells where a value is written. It is asked only when there is something to report.
type Origin interface{ Of(value string) Place }

// Of returns the place itself.
func (p Place) Of(string) Place { return p }

// Start is the place of what concerns a whole file.
func Start(file string) Place { return Place{file, 1} }

// Document is the text of a project file whose parser gives no positions.
type Document struct{ Path, Text string }

// Of returns the first line that holds a value, as a whole string if there is such a line.
func (d Document) Of(value string) Place {
	for _, spelling := range []string{`"` + value + `"`, "'" + value + "'", value} {
		if offset := strings.Index(d.Text, spelling); offset >= 0 {
			return d.At(offset)
		}
	}
	return Start(d.Path)
}

// At returns the line of an offset.
func (d Document) At(offset int) Place {
	return Place{d.Path, 1 + strings.Count(d.Text[:offset], "\n")}
}

// Problem is something that discovery could not follow. Its message says what to do.
type Problem struct {
	Place
	Code       Code
	Message    string
	Candidates []string // project files
}

// ReportCycles reports each reference that closes a circle, and drops it.
func (r *Repo) ReportCycles(projects []*project.Project, where func(from, to *project.Project) Place) {
	open, done := map[*project.Project]bool{}, map[*project.Project]bool{}
	var visit func(p *project.Project)
	visit = func(p *project.Project) {
		if done[p] {
			return
		}
		done[p], open[p] = true, true
		p.References = slices.DeleteFunc(p.References, func(reference project.Reference) bool {
			if reference.Scope == project.Development || reference.Conditional {
				return false
			}
			visit(reference.Project)
			if open[reference.Project] {
				r.Report(where(p, reference.Project), InvalidProjectFile,
					"the reference to %s closes a cycle and is left out; remove one reference of the cycle", reference.Project.Path)
			}
			return open[reference.Project]
		})
		open[p] = false
	}
	for _, p := range projects {
		visit(p)
	}
}

// Report records a problem.
func (r *Repo) Report(at Place, code Code, format string, arguments ...any) {
	message := strings.NewReplacer(Anchor+"/", "", Anchor, ".").Replace(fmt.Sprintf(format, arguments...))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.problems = append(r.problems, Problem{Place: at, Code: code, Message: message})
}

// ReportInvalid records that a project file does not follow its grammar.
func (r *Repo) ReportInvalid(at Place, cause string) {
	r.Report(at, InvalidProjectFile,
		"%s; correct it, as settings are lost until then (the sources are still indexed)", shorten(cause))
}

// ReportUnread records that the disk refused a project file.
func (r *Repo) ReportUnread(file string, err error) {
	code, advice := UnreadableFile, "check that it is a file that you may read"
	switch {
	case errors.Is(err, ErrOutside):
		code, advice = OutsideWorkspace, "open a root that holds it"
	case errors.Is(err, ErrTooLarge):
		code, advice = FileTooLarge, "split it, or exclude it in .mapper.toml"
	case errors.Is(err, ErrBinary):
		code, advice = BinaryFile, "save it as text, or exclude it in .mapper.toml"
	}
	if withPath := new(fs.PathError); errors.As(err, &withPath) {
		err = withPath.Err
	}
	r.Report(Start(file), code, "the project file was not read: %v; %s", err, advice)
}

// ReportVariable records that a path was dropped because a variable in it has no value.
func (r *Repo) ReportVariable(at Place, variable string) {
	r.Report(at, UnresolvedVariable, "%s has no value here, so the path that uses it is left out; "+
		"define it in the project, or add the folder to include_paths in .mapper.toml", shorten(variable))
}

// ReportUnevaluated records that a setting hangs on something that only the build tool can work out.
func (r *Repo) ReportUnevaluated(at Place, what string) {
	r.Report(at, UnevaluatedSetting, "%s cannot be evaluated without running the build, so the uses that it could "+
		"hide are only leads; write out the settings that hang on it", shorten(what))
}

// Need is what a project file wants of a path.
type Need struct {
	presence Presence
	code     Code
	noun     string
	advice   string
}

// The things that project files name.
var (
	SourceFile   = Need{File, MissingFile, "source", "run the build if it generates the file, or else correct the path"}
	ImportedFile = Need{
		File, MissingFile, "build file", "run the build if it generates the file, or else correct the path",
	}
	ProjectFile   = Need{File, MissingReference, "project", "check it out if it is a submodule, or else correct the path"}
	ProjectFolder = Need{Folder, MissingReference, ProjectFile.noun, ProjectFile.advice}
	SearchFolder  = Need{Folder, MissingIncludeRoot, "search folder", "create or generate it, or else correct the path"}
)

// Require is Find for a path that ought to exist. It reports one that does not.
func (r *Repo) Require(at Origin, need Need, base, written string) (string, bool) {
	found, presence := r.Find(base, written)
	if presence == need.presence {
		return found, true
	}
	r.reportAbsent(at.Of(written), need, written, found, presence)
	return "", false
}

func (r *Repo) reportAbsent(at Place, need Need, written, found string, presence Presence) {
	switch presence {
	case Outside:
		r.Report(at, OutsideWorkspace, "the %s %q lies outside the workspace and was not read; open a root that holds it",
			need.noun, displayed(written))
	default:
		r.Report(at, need.code, "the %s %q does not exist; %s", need.noun, shorten(found), need.advice)
	}
}

// displayed keeps absolute paths out of messages.
func displayed(written string) string {
	written = Slashed(written)
	if rest, anchored := strings.CutPrefix(written, Anchor+"/"); anchored {
		written = path.Clean(rest)
	}
	if IsAbsolute(written) {
		parts := strings.Split(strings.Trim(written, "/"), "/")
		kept := 1
		if len(parts) > 2 && path.Ext(written) != "" {
			kept = 2 // a file's name says little without its folder
		}
		written = ".../" + strings.Join(parts[len(parts)-kept:], "/")
	}
	return shorten(written)
}

func shorten(text string) string {
	const most = 200
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}

// ReportSyntax records the error of a grammar, whose text started on the given line.
func (r *Repo) ReportSyntax(at Place, err error) {
	cause := err.Error()
	if located := participle.Error(nil); errors.As(err, &located) {
		cause = located.Message()
		at.Line += max(located.Position().Line-1, 0)
	}
	r.ReportInvalid(at, cause)
}
