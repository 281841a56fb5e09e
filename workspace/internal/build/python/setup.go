package python

import (
	"path"
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/ini"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/repo"
)

func readSetupConfig(r *repo.Repo, file string) *distribution {
	f := ini.Read(r, file)
	d := &distribution{
		Document:     f.Document,
		name:         f.Get("metadata", "name"),
		python:       f.Get("options", "python_requires"),
		requirements: strings.Split(f.Get("options", "install_requires"), "\n"),
	}
	d.buildable = d.name != "" || f.Sections["options"] != nil
	roots := strings.Fields(f.Get("options.packages.find", "where"))
	for entry := range strings.FieldsFuncSeq(f.Get("options", "package_dir"), func(c rune) bool { return c == '\n' || c == ',' }) {
		if name, folder, found := strings.Cut(entry, "="); found {
			roots = append(roots, rootOfPackage(strings.TrimSpace(name), strings.TrimSpace(folder))...)
		}
	}
	for _, written := range append(roots, strings.Fields(f.Get("tool:pytest", "pythonpath"))...) {
		d.addRoot(r, written)
	}
	return d
}

var (
	setupCall      = regexp.MustCompile(`(?m)^\s*(?:setuptools\.)?setup\(`)
	nameArgument   = regexp.MustCompile(`[(,\n]\s*name\s*=\s*["']([\w.-]+)["']\s*[,)]`)
	pythonArgument = regexp.MustCompile(`\bpython_requires\s*=\s*["']([^"']+)["']`)
	rootArgument   = regexp.MustCompile(`\bpackage_dir\s*=\s*\{\s*["']{2}\s*:\s*["']([^"']+)["']\s*[,}]`)
)

// readSetupScript takes only literal arguments. It returns nil for a module that is merely called setup.py.
func readSetupScript(r *repo.Repo, file string) *distribution {
	if isPackage(r, path.Dir(file)) {
		return nil
	}
	text, _ := r.Read(file)
	call := setupCall.FindStringIndex(text)
	if call == nil {
		return nil
	}
	argument := func(pattern *regexp.Regexp) string {
		if match := pattern.FindStringSubmatch(text[call[0]:]); match != nil {
			return match[1]
		}
		return ""
	}
	d := &distribution{
		Document: repo.Document{Path: file, Text: text}, buildable: true,
		name: argument(nameArgument), python: argument(pythonArgument),
	}
	if root := argument(rootArgument); root != "" {
		d.addRoot(r, root)
	}
	return d
}
