package project

import (
	"path"
	"slices"
	"strings"
)

// WithoutCopies chooses among the paths that a file may mean by a name. It drops those in another copy of the folder
// which holds both that file and a candidate, as a vendored library's are. The file has a counterpart there, and it is
// that which means them.
func WithoutCopies(candidates []string, from string, exists func(path string) bool) []string {
	for _, own := range slices.Clone(candidates) {
		folder := commonFolder(from, own)
		candidates = slices.DeleteFunc(candidates, func(other string) bool {
			otherFolder, isAlike := strings.CutSuffix("/"+other, "/"+own[len(folder):])
			isNearer := len(folder) > len(commonFolder(from, other))
			return isAlike && isNearer && exists(strings.TrimPrefix(otherFolder+"/"+from[len(folder):], "/"))
		})
	}
	return candidates
}

// commonFolder returns the innermost folder that holds two files: "" or ending in "/".
func commonFolder(a, b string) string {
	folder, _ := path.Split(a)
	for !strings.HasPrefix(b, folder) {
		folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
	}
	return folder
}
