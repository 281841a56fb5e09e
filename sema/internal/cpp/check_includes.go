package cpp

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// isSelfContained reports whether all that stands before a file in its translation unit is known.
func (r *rules) isSelfContained(file *core.File) bool {
	u := r.graph.units[file]
	if isSource(file) {
		return len(r.graph.includers()[u]) == 0
	}
	return r.graph.firstSource(u) != nil
}

// absence is what a file includes, directly or not, that the workspace lacks and that is not standard.
type absence struct {
	libraries      []string // the headers that may be a library's
	mayBeGenerated bool     // some header may be the project's own
	configured     string   // the headers that a build may make from a template, between spaces
	isOpaque       bool     // there is any other
}

func (a absence) isForeign() bool { return len(a.libraries) > 0 || a.mayBeGenerated }

// posixHeader matches further headers of the system, whose names are spelled as those of the standard ones.
var posixHeader = regexp.MustCompile(`^(arpa|net|netinet)/|^(alloca|endian|execinfo|fnmatch|getopt|glob|grp|langinfo|` +
	`libgen|malloc|netdb|pwd|regex|semaphore|spawn|syslog|termios|utime)\.h$`)

// libraryHeader matches how the headers of libraries are included: "zlib.h" is left out, as "version.h" must be.
var libraryHeader = regexp.MustCompile(`^\w[\w/-]*/[\w-]+(\.h|\.hpp)?$|^Q\w+$`)

// configuredHeader matches the names of the headers that builds usually fill in from a template.
var configuredHeader = regexp.MustCompile(`(?i)(config|version)[^/]*$`)

func (r *rules) absenceAt(file *core.File) absence {
	return r.absences.Get(r.Resolver, file, func() (a absence) {
		sight := r.graph.sightOf(file)
		for _, other := range r.Files(tree.Cpp) {
			if r.graph.extent(sight, other) > 0 {
				a.add(r.Program, r.graph.units[other])
			}
		}
		return a
	})
}

func (a *absence) add(program *core.Program, u *unit) {
	isExplained := false
	for _, include := range u.Outline.Includes {
		if include.Path != "" || cpptree.IsStandardHeader(include.Name) || posixHeader.MatchString(include.Name) {
			continue
		}
		isExplained = true
		if include.Inactive {
			continue
		}
		if len(include.Candidates) == 0 && configuredHeader.MatchString(include.Name) {
			a.configured += " " + include.Name
		} else {
			a.isOpaque = true
		}
		folder, _, _ := strings.Cut(include.Name, "/")
		if len(include.Candidates) > 0 || strings.Contains("/"+u.Path, "/"+folder+"/") {
			a.mayBeGenerated = true
		} else {
			a.libraries = append(a.libraries, include.Name)
			a.mayBeGenerated = a.mayBeGenerated || u.unseen && !libraryHeader.MatchString(include.Name)
		}
	}
	// What is left is an include that a macro computes, or a module.
	if u.unseen && !isExplained {
		a.libraries, a.mayBeGenerated, a.isOpaque = append(a.libraries, ""), true, true
	}
	for _, module := range importedModules(u.File) {
		a.isOpaque = true
		if len(moduleInterfaces(program, u.File, module.Text())) == 0 {
			a.libraries = append(a.libraries, module.Text())
		}
	}
}

// checkDefined reports a member of a class that a source has only declared ahead.
func (r *rules) checkDefined(name tree.Node) core.Finding {
	file := r.FileOf(name)
	if !isAccessed(name) || !isSource(file) {
		return core.Finding{}
	}
	class := r.objectOf(name.Parent()).t
	isInSight := func(s core.Symbol) bool {
		return isClass(s.Kind()) && !s.Has(mod.Forward) && (s.IsOutside() || r.graph.mayInclude(file, s.File))
	}
	if !isDefinedClass(class) || r.graph.includes(file, class.Symbol.File) || isSource(class.Symbol.File) ||
		slices.ContainsFunc(r.Named(tree.Cpp, class.Symbol.Name()), isInSight) || r.absenceAt(file).mayBeGenerated ||
		!r.isSelfContained(file) || r.isProjected(class.Symbol) {
		return core.Finding{}
	}
	finding := core.Findingf(core.UnknownMember, name, "%s is declared here, but not defined", class.Symbol.Text())
	finding.Import = r.includeOf(class.Symbol.File, name)
	return finding.Against(class.Symbol)
}

// includeFor returns the include that would supply a name.
func (r *rules) includeFor(name tree.Node) core.Fix {
	at := r.lookupAt(name)
	at.reach = anywhere
	declarations := core.Keep(r.lookUp(name, at).symbols, func(s core.Symbol) bool { return !isSource(s.File) })
	header := binding{symbols: prefer(declarations, isDefinition)}.first().File
	if header == nil || header.Outside || r.graph.includes(at.file, header) {
		return core.Fix{}
	}
	return r.includeOf(header, name)
}

// includeOf returns an include of a header for the file of a name, spelled as another file spells it.
func (r *rules) includeOf(header *core.File, name tree.Node) (fix core.Fix) {
	spelling := path.Base(header.Path)
	for _, includer := range r.graph.includers()[r.graph.units[header]] {
		for _, include := range includer.Outline.Includes {
			isSpelling := include.Path == header.Path && strings.HasSuffix(header.Path, include.Name)
			if isSpelling && len(include.Name) > len(spelling) {
				spelling = include.Name
			}
		}
	}
	if first := name.File().Includes; len(first) > 0 && int(first[0].Span.Start) < len(name.File().Text) {
		start := uint32(strings.LastIndexByte(name.File().Text[:first[0].Span.Start], '\n') + 1)
		fix.Span = tree.Span{Start: start, End: start}
	}
	fix.Title = `#include "` + spelling + `"`
	fix.Text = fix.Title + "\n"
	return fix
}
