package serve

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// maxWorkTrees bounds the workspaces that stay open beside the server's own.
const maxWorkTrees = 3

type openFunc = func(ctx context.Context, root string) (*workspace.Workspace, error)

// An opener opens a workspace on its first call, for which the others wait.
type opener func() (*workspace.Workspace, error)

// pool holds the server's own workspace, and those of the work trees that calls have named last.
type pool struct {
	root      string
	own       opener
	newOpener func(root string) opener

	mu     sync.Mutex
	others []*pooled // the last used comes last
}

type pooled struct {
	root string
	open opener
}

func newPool(ctx context.Context, root string, open openFunc) *pool {
	newOpener := func(root string) opener {
		return sync.OnceValues(func() (*workspace.Workspace, error) { return open(ctx, root) })
	}
	return &pool{root: root, own: newOpener(root), newOpener: newOpener}
}

func (p *pool) get(root string) (*workspace.Workspace, error) {
	if root == p.root {
		return p.own()
	}
	entry, evicted := p.use(root)
	if evicted != nil {
		if err := evicted.open.close(); err != nil {
			return nil, err
		}
	}
	ws, err := entry.open()
	if err != nil {
		// The next call tries again.
		p.mu.Lock()
		defer p.mu.Unlock()
		p.others = slices.DeleteFunc(p.others, func(other *pooled) bool { return other == entry })
	}
	return ws, err
}

func (p *pool) use(root string) (entry, evicted *pooled) {
	p.mu.Lock()
	defer p.mu.Unlock()
	entry = &pooled{root, p.newOpener(root)}
	if i := slices.IndexFunc(p.others, func(other *pooled) bool { return other.root == root }); i >= 0 {
		entry = p.others[i]
		p.others = slices.Delete(p.others, i, i+1)
	} else if len(p.others) == maxWorkTrees {
		evicted = p.others[0]
		p.others = slices.Delete(p.others, 0, 1)
	}
	p.others = append(p.others, entry)
	return entry, evicted
}

// close saves the cache. A call that still uses the workspace is not disturbed.
func (open opener) close() error {
	if ws, _ := open(); ws != nil {
		return ws.Close()
	}
	return nil
}

func (p *pool) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	err := p.own.close()
	for _, other := range p.others {
		err = errors.Join(err, other.open.close())
	}
	return err
}
