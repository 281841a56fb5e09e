// Package editorconfig reads EditorConfig files and tells which of their properties apply to a path,
// and where each was written. It never looks above the workspace's root, and does no I/O of its own.
//
// It is engine, not library: nothing here is promised to other modules.
package editorconfig

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Name is the name of an EditorConfig file.
const Name = ".editorconfig"

// Unset is the value that takes back what earlier sections said about a property.
const Unset = "unset"

// Resolver finds the properties of a workspace's files. It reads each folder's file once,
// and is safe for concurrent use. Paths are relative to the root, with "/".
type Resolver struct {
	name string
	read func(path string) (text string, found bool)

	mu     sync.Mutex
	chains map[string][]*File
}

// NewResolver returns a Resolver for the files called name, usually Name. The function
// read gives a file's decoded text, and is called once for each place where one might be.
func NewResolver(name string, read func(path string) (text string, found bool)) *Resolver {
	return &Resolver{name: name, read: read, chains: map[string][]*File{}}
}

// Files returns the EditorConfig files that govern a path, outermost first.
func (r *Resolver) Files(file string) []*File {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.chain(path.Dir(file))
}

func (r *Resolver) chain(folder string) []*File {
	if chain, known := r.chains[folder]; known {
		return chain
	}
	var own, outer []*File
	at := path.Join(folder, r.name)
	if text, found := r.read(at); found {
		own = []*File{Parse(at, text)}
	}
	if parent := path.Dir(folder); parent != folder && (own == nil || !own[0].Root) {
		outer = r.chain(parent)
	}
	r.chains[folder] = slices.Concat(outer, own)
	return r.chains[folder]
}

// Assignments returns every property that a matching section sets for a path. Later ones win.
func (r *Resolver) Assignments(file string) []Property {
	var found []Property
	for _, config := range r.Files(file) {
		relative := strings.TrimPrefix(file, path.Dir(config.Path)+"/")
		for _, section := range config.sections {
			if section.glob.matches(relative) {
				found = append(found, section.properties...)
			}
		}
	}
	return found
}

// Value returns the last value given to one property for a path, or "" if there is none or it is unset.
func (r *Resolver) Value(file, name string) string {
	for _, property := range Merge(r.Assignments(file)) {
		if property.Name == name && !strings.EqualFold(property.Value, Unset) {
			return property.Value
		}
	}
	return ""
}

// Merge keeps the last assignment of each property, in the order of their first.
func Merge(assignments []Property) []Property {
	var merged []Property
	places := map[string]int{}
	for _, property := range assignments {
		if at, seen := places[property.Name]; seen {
			merged[at] = property
		} else {
			places[property.Name] = len(merged)
			merged = append(merged, property)
		}
	}
	return merged
}

// Imply adds to merged properties the values that indent_style, indent_size and tab_width give one another.
func Imply(merged []Property) []Property {
	merged = slices.Clone(merged)
	find := func(name string) (Property, bool) {
		at := slices.IndexFunc(merged, func(p Property) bool { return p.Name == name })
		if at < 0 {
			return Property{}, false
		}
		return merged[at], true
	}
	imply := func(name string, from Property) {
		from.Name = name
		merged = append(merged, from)
	}
	style, _ := find("indent_style")
	if _, hasSize := find("indent_size"); !hasSize && style.Value == "tab" {
		imply("indent_size", style)
	}
	size, hasSize := find("indent_size")
	width, hasWidth := find("tab_width")
	switch {
	case size.Value == "tab" && hasWidth:
		imply("indent_size", width)
	case size.Value != "tab" && hasSize && !hasWidth:
		imply("tab_width", size)
	}
	return Merge(merged)
}
