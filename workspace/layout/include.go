package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects"
)

// systemHeaders belong to the C library or the operating system. In angle brackets they mean
// a workspace file only when a declared search path says so.
var systemHeaders = strings.Fields(`assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h limits.h locale.h
	math.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h
	threads.h time.h uchar.h wchar.h wctype.h alloca.h dirent.h dlfcn.h elf.h endian.h err.h error.h fcntl.h
	features.h getopt.h glob.h io.h link.h malloc.h memory.h netdb.h paths.h poll.h process.h pthread.h regex.h
	sched.h search.h semaphore.h strings.h syslog.h termios.h unistd.h utime.h windows.h`)

// NameKey returns what all the files that an include may name have in common.
func NameKey(name string) string {
	return formBehind(strings.ToLower(name[strings.LastIndexAny(name, `/\`)+1:]))
}

// formBehind returns the Name.ui of which Qt makes a header ui_Name.h. Any other name stays as it is.
func formBehind(header string) string {
	folder, name := path.Split(header)
	if strings.HasPrefix(name, "ui_") && strings.HasSuffix(name, ".h") {
		return folder + name[len("ui_"):len(name)-len(".h")] + ".ui"
	}
	return header
}

// FilesNamed returns the files with a NameKey, sorted. What an include names depends on nothing else in the layout.
func (l *Layout) FilesNamed(key string) []string {
	l.namesOnce.Do(func() {
		l.names = make(map[string][]string, len(l.Sources)+len(l.Others))
		add := func(file string) {
			key := NameKey(file)
			l.names[key] = append(l.names[key], file)
		}
		for _, source := range l.Sources {
			add(source.Path)
		}
		for _, file := range l.Others {
			add(file)
		}
		for _, files := range l.names {
			slices.Sort(files)
		}
	})
	return l.names[key]
}

// SourceSettings is Settings for one file, which its project may compile in a way of its own.
func (l *Layout) SourceSettings(p *project.Project, language tree.Language, file string) project.Project {
	declared := *l.declared[p]
	if own, isException := p.Exceptions[file]; isException {
		declared.SetCompilation(own)
	}
	return l.config.Apply(&declared, language)
}

// Include is an include directive.
type Include struct {
	Language tree.Language
	From     string // the file in which it stands
	Name     string
	Angled   bool
}

// Find returns the files that an include may name: the first on the search path, else those whose path ends
// with the name. The wrong letter case is accepted only where the right one finds nothing.
func (l *Layout) Find(include Include, searchPath []string) []string {
	name := path.Clean(strings.ReplaceAll(include.Name, `\`, "/"))
	named := l.FilesNamed(NameKey(name))
	if len(named) == 0 || path.IsAbs(name) {
		return nil
	}
	system := include.Angled && slices.Contains(systemHeaders, name)
	// Every way of looking would find this one.
	if len(named) == 1 && !system && named[0] != include.From && strings.HasSuffix(named[0], "/"+name) {
		return named[:1:1]
	}
	if !include.Angled {
		searchPath = slices.Concat([]string{path.Dir(include.From)}, searchPath)
	}
	comparisons := []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold}
	if system {
		comparisons = comparisons[:1]
	} else if include.Language == tree.Delphi {
		comparisons = comparisons[1:]
	}
	for _, same := range comparisons {
		for _, folder := range searchPath {
			wanted := path.Join(folder, name)
			if at := slices.IndexFunc(named, func(file string) bool { return same(file, wanted) }); at >= 0 {
				return named[at : at+1 : at+1]
			}
		}
	}
	if system {
		return nil
	}
	if include.Angled {
		comparisons = comparisons[:1]
	}
	for _, same := range comparisons {
		found := slices.DeleteFunc(slices.Clone(named), func(file string) bool {
			return file == include.From || !endsWith(file, name, same)
		})
		if len(found) > 0 {
			return project.WithoutCopies(found, include.From, l.Has)
		}
	}
	if form := formBehind(name); form != name {
		include.Name = form
		return l.Find(include, searchPath)
	}
	return nil
}

func endsWith(file, name string, same func(a, b string) bool) bool {
	start := len(file) - len(name)
	return start >= 0 && (start == 0 || file[start-1] == '/') && same(file[start:], name)
}

func sourceByPath(s projects.Source, path string) int { return strings.Compare(s.Path, path) }

// Has reports whether a path is among the Sources, the Others or the ProjectFiles.
func (l *Layout) Has(path string) bool {
	_, found := slices.BinarySearchFunc(l.Sources, path, sourceByPath)
	if !found {
		_, found = slices.BinarySearch(l.Others, path)
	}
	if !found {
		_, found = slices.BinarySearch(l.ProjectFiles(), path)
	}
	return found
}

// HasBelow reports whether a folder has any of the Sources, at any depth.
func (l *Layout) HasBelow(folder string) bool {
	prefix := disk.Join(folder, "")
	at, _ := slices.BinarySearchFunc(l.Sources, prefix, sourceByPath)
	return at < len(l.Sources) && strings.HasPrefix(l.Sources[at].Path, prefix)
}
