package settings

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/editorconfig"
)

// Disk is the repository. Its paths, and all paths in this package, start at its top.
type Disk interface {
	// Text gives the decoded text of a file, or fs.ErrNotExist.
	Text(path string) (string, error)
	// Names lists a folder.
	Names(folder string) []string
}

// Loader resolves rules. It reads each configuration file once, and is not safe for concurrent use.
type Loader struct {
	disk         Disk
	editorconfig *editorconfig.Resolver

	names      memo[string, []string]
	files      memo[string, configFile]
	tables     memo[string, parsedTable]
	hooks      memo[string, *hookFile]
	attributes memo[string, []attribute]
	clangLists memo[string, []exclusion]
	claims     memo[folderKey, []claim]
	rules      memo[folderKey, *Rules]
	modules    memo[string, []module]
	skipped    memo[string, map[string]Place]
}

type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, known := (*m)[key]
	if !known {
		value = compute()
		if *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value
}

type configFile struct {
	text string
	err  error
}

// folderKey stands for the files that have the same rules, but for EditorConfig.
type folderKey struct {
	folder    string
	language  tree.Language
	formatter string
	plainC    bool
}

// NewLoader returns a Loader that sees each file as it is when first needed.
func NewLoader(disk Disk) *Loader {
	l := &Loader{disk: disk}
	l.editorconfig = editorconfig.NewResolver(editorconfig.Name, l.text)
	return l
}

// Rules returns the rules for the source file at path.
func (l *Loader) Rules(file string, language tree.Language) *Rules {
	chosen := l.choose(file, path.Dir(file), language)
	rules := *l.toolRules(folderKey{path.Dir(file), language, chosen.formatter, path.Ext(file) == ".c"})
	rules.Files = slices.Clone(rules.Files)
	rules.Problems = slices.Clone(rules.Problems)
	rules.exclusions = slices.Clone(rules.exclusions)
	l.applyHooks(&rules, file, language, chosen)
	if chosen.file != "" {
		rules.use(chosen.file)
	}
	rules.applyEditorConfig(l.editorconfig, file)
	l.applyExclusions(&rules, file, language)
	return &rules
}

func (l *Loader) toolRules(key folderKey) *Rules {
	return l.rules.get(key, func() *Rules {
		rules := Defaults(key.language)
		rules.Formatter = key.formatter
		switch key.language {
		case tree.Python:
			l.applyPython(rules, key.folder)
		case tree.Rust:
			l.applyRustfmt(rules, key.folder)
		case tree.CSharp:
			l.applyIgnoreFiles(rules, key.folder, ".csharpierignore")
		case tree.Cpp:
			l.applyClangFormat(rules, key)
		}
		return rules
	})
}

// Seen returns the text of every configuration file that was read so far, and a problem for each that could not be.
func (l *Loader) Seen() (texts map[string]string, unreadable []Problem) {
	texts = map[string]string{}
	for _, at := range slices.Sorted(maps.Keys(l.files)) {
		if err := l.files[at].err; l.isUnreadable(at) {
			message := "the file cannot be read: " + err.Error()
			unreadable = append(unreadable, Problem{Message: message, Place: Place{Path: at}})
		} else if err == nil {
			texts[at] = l.files[at].text
		}
	}
	return texts, unreadable
}

func (l *Loader) file(at string) configFile {
	return l.files.get(at, func() configFile {
		text, err := l.disk.Text(at)
		return configFile{text, err}
	})
}

func (l *Loader) text(at string) (string, bool) {
	file := l.file(at)
	return file.text, file.err == nil
}

func (l *Loader) exists(at string) bool { return l.file(at).err == nil }

func (l *Loader) isUnreadable(at string) bool {
	return !l.exists(at) && !errors.Is(l.file(at).err, fs.ErrNotExist)
}

// upward lists a folder and those above it, nearest first.
func upward(folder string) []string {
	folders := []string{folder}
	for folder != path.Dir(folder) {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

// candidates lists the readable files with one of names in folder and above it, nearest first.
func (l *Loader) candidates(folder string, names ...string) []string {
	var found []string
	for _, folder := range upward(folder) {
		for _, name := range names {
			if l.exists(path.Join(folder, name)) {
				found = append(found, path.Join(folder, name))
			}
		}
	}
	return found
}

// findToolFile sets the ToolFile to the nearest file with one of names that suits the formatter. If it meets one
// that cannot be read, such as a link that leaves the repository, the project's style is unknown.
func (l *Loader) findToolFile(r *Rules, folder string, suits func(file string) bool, names ...string) bool {
	for _, folder := range upward(folder) {
		for _, name := range names {
			file := path.Join(folder, name)
			r.BuiltInOnly = r.BuiltInOnly || l.isUnreadable(file)
			if l.exists(file) && suits(file) {
				r.ToolFile = file
				return true
			}
		}
	}
	return false
}
