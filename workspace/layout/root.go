package layout

import (
	"context"
	"os"
	"path/filepath"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/config"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/git"
)

// FindRoot returns the root of the workspace that a folder lies in: the nearest folder with a configuration file,
// else the top of the git work tree if that tracks something here, else the folder itself.
func FindRoot(ctx context.Context, folder string) string {
	start, err := realPath(folder)
	if err != nil {
		return folder
	}
	root := rootAbove(ctx, start)
	if root == start {
		return folder
	}
	return root
}

func rootAbove(ctx context.Context, start string) string {
	tree, inRepository := git.Around(start)
	for folder := start; ; folder = filepath.Dir(folder) {
		if info, err := os.Stat(filepath.Join(folder, config.Name)); err == nil && !info.IsDir() {
			return folder
		}
		// A linked work tree is a workspace of its own, also inside another.
		if folder == filepath.Dir(folder) || folder == tree.Top && tree.IsLinked() {
			break
		}
	}
	if !inRepository || tree.Top == start || tree.IsHome() {
		return start
	}
	// Where git cannot say, the larger workspace is the one that misses no caller.
	if tracked, err := tree.Tracked(ctx, start); err == nil && len(tracked) == 0 {
		return start
	}
	return tree.Top
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
