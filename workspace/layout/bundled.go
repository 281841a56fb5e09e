package layout

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	vendorFolder = regexp.MustCompile(`(?i)^(_?vendor(ed)?|third[_-]?party|3rd[_-]?party|extern(als?)?|deps|oss)$`)
	// A package that is published from a folder has a copy of the repository's own licence there.
	manifests = []string{"cargo.toml", "pyproject.toml", "setup.py", "package.json"}
)

// IsBundled reports whether a file belongs to someone else's component that the repository carries.
func (l *Layout) IsBundled(file string) bool {
	bundled := l.bundled()
	for folder := path.Dir(file); len(bundled) > 0 && folder != "."; folder = path.Dir(folder) {
		if bundled[folder] {
			return true
		}
	}
	return false
}

// findBundled returns the submodules, the folders that are named for outside code, those with a licence of their own,
// and those that have both a readme and a Delphi package, which is how components are handed out.
func (l *Layout) findBundled() map[string]bool {
	paths := slices.Concat(l.Others, l.ProjectFiles())
	for _, source := range l.found.Sources {
		paths = append(paths, source.Path)
	}
	bundled, licensed, published := map[string]bool{}, map[string]bool{}, map[string]bool{}
	described, packaged, seen := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, file := range paths {
		folder, name := path.Dir(file), strings.ToLower(path.Base(file))
		switch stem := strings.TrimSuffix(strings.TrimSuffix(name, ".txt"), ".md"); {
		case stem == "license" || stem == "licence" || stem == "copying":
			licensed[folder] = true
		case stem == "readme":
			described[folder] = true
		case slices.Contains(manifests, name) || path.Ext(name) == ".csproj":
			published[folder] = true
		case path.Ext(name) == ".dpk" || path.Ext(name) == ".lpk":
			markUpwards(packaged, folder)
		}
		markUpwards(seen, folder)
	}
	for folder := range seen {
		hasOwnLicence := licensed[folder] && !published[folder]
		isComponent := described[folder] && packaged[folder]
		// A folder at the top that has either is more often the product itself.
		isNested := strings.Contains(folder, "/")
		if isNested && (hasOwnLicence || isComponent) || vendorFolder.MatchString(path.Base(folder)) {
			bundled[folder] = true
		}
	}
	for _, folder := range l.Repositories() {
		bundled[folder] = true
	}
	return bundled
}

func markUpwards(marks map[string]bool, folder string) {
	for ; folder != "." && !marks[folder]; folder = path.Dir(folder) {
		marks[folder] = true
	}
}
