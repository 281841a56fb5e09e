package cmake

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

func (b *build) setTargetProperties(c *command, w words) {
	names, pairs := w.cut("PROPERTIES")
	b.setPairs(c, b.holders("TARGET", names), pairs)
}

func (b *build) setSourceProperties(c *command, w words) {
	subject, pairs := w.cut("PROPERTIES")
	b.setPairs(c, b.holders("SOURCE", subject), pairs)
}

func (b *build) setPairs(c *command, holders []properties, pairs words) {
	for _, p := range holders {
		for i := 0; i < len(pairs); i += 2 {
			p[pairs[i]] = []entry{b.entry(c, words{pairs.at(i + 1)})}
		}
	}
}

// holders returns the properties of what the words after a scope such as TARGET name.
func (b *build) holders(scope string, names words) []properties {
	var found []properties
	switch scope {
	case "GLOBAL":
		found = append(found, b.global)
	case "DIRECTORY":
		if d := b.directoryAt(names.at(0)); d != nil {
			found = append(found, d.properties)
		}
	case "TARGET":
		for _, name := range names {
			if t := b.targets[name]; t != nil {
				found = append(found, t.properties)
			}
		}
	case "SOURCE":
		found = b.sourceHolders(names)
	}
	return found
}

func (b *build) directoryAt(written string) *directory {
	folder, _ := b.Find(b.directory.folder(), written)
	for _, d := range slices.Backward(b.directories) {
		if d.folder() == folder {
			return d
		}
	}
	return nil
}

// sourceHolders goes by directory, as a source's properties hold only for the targets of the one that they are set in.
func (b *build) sourceHolders(w words) []properties {
	w, targets := w.cut("TARGET_DIRECTORY")
	files, folders := w.cut("DIRECTORY")
	var directories []*directory
	for _, folder := range folders {
		directories = append(directories, b.directoryAt(folder))
	}
	for _, name := range targets {
		if t := b.targets[name]; t != nil {
			directories = append(directories, t.directory)
		}
	}
	if len(folders)+len(targets) == 0 {
		directories = append(directories, b.directory)
	}
	var found []properties
	for _, d := range slices.DeleteFunc(repo.Unique(directories), func(d *directory) bool { return d == nil }) {
		for _, written := range files {
			file, _ := b.Find(b.directory.folder(), written)
			if d.sources[file] == nil {
				d.sources[file] = properties{}
			}
			found = append(found, d.sources[file])
		}
	}
	return found
}

func (b *build) setProperty(c *command, w words) {
	subject, setting := w.cut("PROPERTY")
	name := setting.at(0)
	for _, p := range b.holders(w.at(0), subject.from(1).without("APPEND", "APPEND_STRING")) {
		e := b.entry(c, setting.from(1))
		if subject.has("APPEND_STRING") {
			e.list = p.get(name) + e.list
			b.work += len(e.list)
		}
		if !subject.has("APPEND") {
			p[name] = nil
		}
		p.add(name, e, false)
	}
}

func (b *build) getProperty(_ *command, w words) {
	subject, setting := w.cut("PROPERTY")
	b.set(w.at(0), firstValue(b.holders(w.at(1), subject.from(2)), setting.at(0)))
}

func (b *build) getSourceProperty(_ *command, w words) {
	b.set(w.at(0), cmp.Or(firstValue(b.holders("SOURCE", words{w.at(1)}), w.at(len(w)-1)), "NOTFOUND"))
}

func firstValue(holders []properties, name string) string {
	if len(holders) == 0 {
		return ""
	}
	return holders[0].get(name)
}

func (b *build) getTargetProperty(_ *command, w words) {
	b.set(w.at(0), cmp.Or(b.targets[w.at(1)].property(w.at(2)), w.at(0)+"-NOTFOUND"))
}

func (t *target) property(name string) string {
	switch {
	case t == nil:
		return ""
	case name == "TYPE":
		return t.kind
	case name == "NAME":
		return t.name
	case name == "IMPORTED":
		return bit(t.imported)
	}
	return t.properties.get(name)
}
