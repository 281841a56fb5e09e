package layout

import (
	"path"
	"slices"
	"strings"
)

// ModuleName returns the name of the module that a source is, or "" if its language's files are no modules.
func ModuleName(file string) string {
	stem, extension, _ := strings.Cut(path.Base(file), ".")
	switch {
	case !slices.Contains([]string{"py", "pyi", "pyw", "rs", "pas"}, extension):
		return ""
	case stem == "__init__" || stem == "mod":
		return path.Base(path.Dir(file))
	}
	return stem
}

// ModuleEndings returns how the path of the module with a dotted name may end.
func ModuleEndings(name string) []string {
	stem := "/" + strings.ReplaceAll(name, ".", "/")
	return []string{stem + ".py", stem + "/__init__.py"}
}
