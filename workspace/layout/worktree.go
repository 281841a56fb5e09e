package layout

import (
	"fmt"
	"path/filepath"

	"github.com/codinglanguage-mapper/mapper/workspace/executable"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/git"
)

// InWorkTree returns the places of a root and of the user's folder in another work tree of the same repository.
// That is named by its top, or by the root in it. Any other folder is refused.
func InWorkTree(root, folder, named string) (otherRoot, otherFolder string, err error) {
	path := named
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, named)
	}
	if executable.SameFolder(path, root) {
		return root, folder, nil
	}
	refusal := fmt.Errorf("the root %q is not the top of a worktree of this repository: "+
		"git worktree list names them, and with no root the server's own is used", named)
	ownRoot, _ := realPath(root) // A path that does not exist lies in no work tree.
	path, _ = realPath(path)
	own, isInRepository := git.Around(ownRoot)
	other, found := git.Around(path)
	if ownRoot == "" || path == "" || !isInRepository || !found {
		return "", "", refusal
	}
	if executable.SameFolder(own.Top, path) {
		return root, folder, nil
	}
	moved := func(place string) string {
		below, _ := PathFrom(own.Top, withoutLinks(place))
		return filepath.Join(other.Top, below)
	}
	isTopOrRoot := path == other.Top || executable.SameFolder(path, moved(root))
	if !isTopOrRoot || !other.BelongsTo(own.Common) {
		return "", "", refusal
	}
	return moved(root), moved(folder), nil
}
