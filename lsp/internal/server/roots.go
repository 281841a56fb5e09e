package server

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/executable"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// root is one workspace. Several of the client's folders may lie in it.
type root struct {
	path      string
	folders   []string
	workspace *workspace.Workspace
	failure   error             // why there is no workspace
	buffers   map[string]buffer // by the workspace's paths
}

// pathsOf leaves out the folders that are not on a disk.
func pathsOf(folders []wire.Folder) (paths []string) {
	for _, folder := range folders {
		if path, isFile := folder.URI.Path(); isFile {
			paths = append(paths, filepath.Clean(path))
		}
	}
	return paths
}

func (s *server) didChangeFolders(ctx context.Context, message *jsonrpc2.Request) {
	params, err := decode[wire.FoldersParams](message)
	if err != nil {
		s.show(wire.MessageError, errorFor(err).Message)
		return
	}
	s.queue.add(func() {
		// Adding comes first, so that a root which both kinds lie in stays open.
		s.addFolders(ctx, pathsOf(params.Event.Added))
		for _, folder := range pathsOf(params.Event.Removed) {
			s.removeFolder(folder)
		}
		s.wakeDiagnostics()
	})
}

func (s *server) addFolders(ctx context.Context, folders []string) {
	for _, folder := range folders {
		path := folder
		if s.options.Root == "" {
			path = rootAround(ctx, folder)
		}
		i := slices.IndexFunc(s.roots, func(r *root) bool { return executable.SameFolder(r.path, path) })
		if i < 0 {
			i = len(s.roots)
			s.roots = append(s.roots, s.open(ctx, path))
		}
		s.roots[i].folders = append(s.roots[i].folders, folder)
	}
}

// rootAround spells the root as the client does its folder, if it can: editors know a file by its URI.
func rootAround(ctx context.Context, folder string) string {
	found := layout.FindRoot(ctx, folder)
	if spelled := filepath.Join(folder, layout.HereOf(found, folder).WayUp()); executable.SameFolder(spelled, found) {
		return spelled
	}
	return found
}

func (s *server) removeFolder(folder string) {
	isFolder := func(own string) bool { return layout.FoldCase(own) == layout.FoldCase(folder) }
	for i, r := range s.roots {
		at := slices.IndexFunc(r.folders, isFolder)
		if at < 0 {
			continue
		}
		r.folders = slices.Delete(r.folders, at, at+1)
		if len(r.folders) == 0 {
			s.roots = slices.Delete(s.roots, i, i+1)
			_ = r.close() // Only the cache is at stake.
		}
		return
	}
}

func (s *server) open(ctx context.Context, path string) *root {
	options := s.options.Workspace
	progress := s.startProgress(ctx)
	defer close(progress.ended)
	options.Progress = progress.count
	r := &root{path: path, buffers: map[string]buffer{}}
	r.workspace, r.failure = safely(func() (*workspace.Workspace, error) { return workspace.Open(ctx, path, options) })
	if r.failure != nil {
		r.failure = fmt.Errorf("the workspace could not be opened; restart the server once that is mended: %w",
			r.failure)
		if ctx.Err() == nil {
			s.show(wire.MessageError, r.failure.Error())
		}
		return r
	}
	for _, b := range s.buffers {
		r.store(b)
	}
	return r
}

func (r *root) close() error {
	if r.workspace == nil {
		return nil
	}
	return r.workspace.Close()
}

// pathOf returns the workspace's path for a URI.
func (r *root) pathOf(uri wire.URI) (path string, inside bool) {
	absolute, isFile := uri.Path()
	switch {
	case !isFile:
		return "", false
	case r.workspace == nil:
		return layout.PathFrom(r.path, absolute)
	}
	return layout.PathFrom(r.workspace.Root(), absolute)
}

// rootsOf returns the roots that hold a document, the innermost first. For no document, it returns all.
func (s *server) rootsOf(uri wire.URI) []*root {
	if uri == "" {
		return s.roots
	}
	var roots []*root
	depth := map[*root]int{}
	for _, r := range s.roots {
		if path, inside := r.pathOf(uri); inside {
			roots = append(roots, r)
			depth[r] = strings.Count(path, "/")
		}
	}
	slices.SortStableFunc(roots, func(a, b *root) int { return depth[a] - depth[b] })
	return roots
}
