package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// lostIncludes reports the includes whose file the change has deleted, and those that it has added for a file
// which would be the workspace's own. If the build has changed as well, it may now supply the file.
func (c *comparison) lostIncludes(files []*index.File, mayBeSupplied bool) (findings []Finding) {
	for _, f := range files {
		if f.Outline == nil {
			continue
		}
		for _, include := range f.Outline.Includes {
			at := f.Locate(include.Span)
			if !isMissing(include) || include.Inactive || !c.wasFound(f, include.Name) && !c.isNewAndOwn(at, include.Name) {
				continue
			}
			problem := index.Problem{Code: "unresolved-import", At: at, Semantic: true}
			problem.Message = "there is no file " + include.Name
			findings = append(findings, Finding{Problem: problem, IsWarning: mayBeSupplied || c.mayBeGenerated(include.Name)})
		}
	}
	return findings
}

func isMissing(include tree.Include) bool { return include.Path == "" && len(include.Candidates) == 0 }

// wasFound reports whether an include led to a file that is gone. In angle brackets, the system may have another.
func (c *comparison) wasFound(f *index.File, name string) bool {
	old := c.Before.File(f.Path)
	return old != nil && old.Outline != nil && slices.ContainsFunc(old.Outline.Includes, func(include tree.Include) bool {
		isOwn := strings.Contains(name, "/") || isQuoted(old.Locate(include.Span))
		return include.Name == name && include.Path != "" && !c.After.Layout.Has(include.Path) && isOwn
	})
}

func isQuoted(name index.Place) bool { return strings.HasSuffix(name.File.Text()[:name.Start], `"`) }

// isNewAndOwn reports whether a changed include leads into a folder of the workspace, which no other include has
// failed to find a file in.
func (c *comparison) isNewAndOwn(at index.Place, name string) bool {
	folder := path.Dir(name)
	if folder == "." || !c.isOnChangedLine(at) || !isQuoted(at) {
		return false
	}
	isOwn := c.After.Layout.HasBelow(path.Join(path.Dir(at.File.Path), folder))
	for _, f := range c.Before.Files {
		for i := 0; f.Outline != nil && i < len(f.Outline.Includes); i++ {
			if other := f.Outline.Includes[i]; path.Dir(other.Name) == folder {
				if isMissing(other) {
					return false
				}
				isOwn = true
			}
		}
	}
	return isOwn
}

// mayBeGenerated reports whether a file that is no source has the stem of an included name, as config.h.in has.
func (c *comparison) mayBeGenerated(name string) bool {
	stemOf := func(file string) string {
		stem, _, _ := strings.Cut(path.Base(file), ".")
		return stem
	}
	return slices.ContainsFunc(c.After.Layout.Others, func(file string) bool {
		return stemOf(file) != "" && strings.Contains(stemOf(name), stemOf(file)) && path.Ext(file) != ".md"
	})
}

// mayDeclare reports whether a missing header may have a name, which only its template can rule out.
func (c *checker) mayDeclare(header, name string) bool {
	const maxTemplateSize = 1 << 20
	var templates []string
	for _, suffix := range []string{".in", ".cmake", ".cmake.in"} {
		templates = append(templates, c.state.Layout.FilesNamed(layout.NameKey(header+suffix))...)
	}
	return len(templates) == 0 || slices.ContainsFunc(templates, func(template string) bool {
		mayHave := true
		c.state.SkimOther(template, maxTemplateSize, func(text string) {
			mayHave = strings.Contains(text, name) || includeDirective.MatchString(text)
		})
		return mayHave
	})
}

var includeDirective = regexp.MustCompile(`#\s*include`)
