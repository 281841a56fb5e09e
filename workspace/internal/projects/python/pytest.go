package python

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/ini"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/manifest"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// PytestFiles are the names of pytest's configuration files. In a folder, the first that has settings counts.
var PytestFiles = []string{
	"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg",
}

// pytestFile is a configuration file. Its option function returns the words of a setting.
type pytestFile struct {
	repo.Document
	option func(key string) []string
}

// readPytest gives every project pytest's settings, and returns the import roots that those add.
func readPytest(r *repo.Repo) []*distribution {
	var all []project.Pytest
	var withRoots []*distribution
	configured := map[string]bool{}
	for _, name := range PytestFiles {
		for _, file := range r.Named("/" + name) {
			if configured[path.Dir(file)] {
				continue
			}
			f, found := openPytest(r, file)
			if !found {
				continue
			}
			configured[path.Dir(file)] = true
			all = append(all, f.settings())
			d := &distribution{Document: f.Document}
			for _, written := range f.option("pythonpath") {
				d.addRoot(r, written)
			}
			if len(d.roots) > 0 {
				withRoots = append(withRoots, d)
			}
		}
	}
	r.Amend(func(p *project.Project) { p.Testing.Pytest = all })
	return withRoots
}

// openPytest takes a file that is named for pytest even when it is empty, and any other only for its section.
func openPytest(r *repo.Repo, file string) (_ pytestFile, found bool) {
	name := path.Base(file)
	dedicated := strings.Contains(name, "pytest")
	if text, _ := r.Read(file); !dedicated && !strings.Contains(text, "pytest") {
		return pytestFile{}, false
	}
	if path.Ext(name) != ".toml" {
		f, section := ini.Read(r, file), "pytest"
		if name == "setup.cfg" {
			section = "tool:pytest"
		}
		option := func(key string) []string { return splitWords(f.Get(section, strings.ToLower(key))) }
		return pytestFile{f.Document, option}, dedicated || f.Sections[section] != nil
	}
	m := manifest.Read(r, file)
	table := m.Sub("tool", "pytest")
	if dedicated {
		table = m.Sub("pytest")
	} else if older := table.Sub("ini_options"); older != nil {
		table = older
	}
	option := func(key string) []string {
		if spaced := table.String(key); spaced != "" {
			return splitWords(spaced)
		}
		return table.Strings(key)
	}
	return pytestFile{m.Document, option}, dedicated || table != nil
}

// splitWords splits at spaces outside quotes, and drops the quotes.
func splitWords(text string) (words []string) {
	quoted := false
	isGap := func(r rune) bool {
		if r == '"' || r == '\'' {
			quoted = !quoted
		}
		return r <= ' ' && !quoted
	}
	for _, word := range strings.FieldsFunc(text, isGap) {
		words = append(words, strings.Trim(word, `"'`))
	}
	return words
}

func (f pytestFile) settings() project.Pytest {
	options := strings.Fields(strings.Join(f.option("addopts"), " "))
	namesSettings := func(word string) bool {
		return strings.HasPrefix(word, "--ds") || strings.Contains(word, "DJANGO_SETTINGS_MODULE")
	}
	settings := project.Pytest{
		Path:      f.Path,
		Files:     f.option("python_files"),
		Classes:   f.option("python_classes"),
		Functions: f.option("python_functions"),
		TestPaths: f.option("testpaths"),
		Fixtures:  f.option("usefixtures"),
		Django: len(f.option("DJANGO_SETTINGS_MODULE")) > 0 ||
			slices.ContainsFunc(slices.Concat(options, f.option("env")), namesSettings),
	}
	for i := 1; i < len(options); i++ {
		if options[i-1] == "-p" {
			settings.Plugins = append(settings.Plugins, options[i])
		}
	}
	return settings
}
