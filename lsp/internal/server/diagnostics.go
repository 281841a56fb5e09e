package server

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

const (
	debounce   = 100 * time.Millisecond // lets a burst of edits, and the request that follows it, go first
	minPause   = time.Second            // between two looks at the disk that nothing asked for
	pauseRatio = 50                     // and that pause is this many times as long as the last look took
)

var severities = map[workspace.Severity]int{
	workspace.SeverityError: 1, workspace.SeverityWarning: 2, workspace.SeverityInfo: 3,
}

func (s *server) wakeDiagnostics() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// publisher keeps the client's diagnostics for its open documents true.
type publisher struct {
	*server
	published map[wire.URI]publication
}

// publication is what was last sent for a document, and the revision of its root then.
type publication struct {
	wire.PublishDiagnostics
	revision string
}

// watchDiagnostics also looks at the disk by itself while documents are open, since some clients watch no files.
func (s *server) watchDiagnostics(ctx context.Context) {
	p := &publisher{server: s, published: map[wire.URI]publication{}}
	var later <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-later:
		case <-s.changed:
			time.Sleep(debounce)
		}
		start := time.Now()
		// A failure shows in the answer to the next request, and the next look tries again.
		unchanged, _ := safely(func() (bool, error) { return p.publish(ctx) })
		pause := minPause
		if unchanged {
			pause = max(pause, pauseRatio*time.Since(start))
		}
		later = nil
		if len(p.published) > 0 {
			later = time.After(pause)
		}
	}
}

// publish sends what differs from the last time, and reports whether the roots were the same as then.
func (p *publisher) publish(ctx context.Context) (unchanged bool, _ error) {
	snapshots, err := p.takeSnapshots(ctx, p.rootsWithBuffers)()
	if err != nil {
		return false, err
	}
	documents := openDocuments(snapshots)
	for uri := range p.published {
		if _, isOpen := documents[uri]; !isOpen {
			delete(p.published, uri)
			none := wire.PublishDiagnostics{URI: uri, Diagnostics: []wire.Diagnostic{}}
			p.notify("textDocument/publishDiagnostics", none)
		}
	}
	unchanged = true
	for _, uri := range slices.Sorted(maps.Keys(documents)) {
		d, last := documents[uri], p.published[uri]
		if last.revision == d.view.Revision() && *last.Version == d.buffers[d.path].version {
			continue
		}
		unchanged = false
		current, err := d.diagnosticsOf(ctx, d.path)
		if err != nil {
			return false, err
		}
		p.published[uri] = publication{current, d.view.Revision()}
		if !reflect.DeepEqual(current, last.PublishDiagnostics) {
			p.notify("textDocument/publishDiagnostics", current)
		}
	}
	return unchanged, nil
}

func (s *server) rootsWithBuffers() []*root {
	return slices.DeleteFunc(slices.Clone(s.roots), func(r *root) bool { return len(r.buffers) == 0 })
}

// openDocument is a buffer's place in the innermost root that holds it.
type openDocument struct {
	*snapshot
	path string
}

func openDocuments(snapshots []*snapshot) map[wire.URI]openDocument {
	documents := map[wire.URI]openDocument{}
	for _, s := range snapshots {
		for path, b := range s.buffers {
			if other, known := documents[b.uri]; !known || len(path) < len(other.path) {
				documents[b.uri] = openDocument{s, path}
			}
		}
	}
	return documents
}

func (s *snapshot) diagnosticsOf(ctx context.Context, path string) (wire.PublishDiagnostics, error) {
	problems, err := s.view.Problems(ctx, workspace.Filter{File: path})
	if errors.Is(err, workspace.ErrFileNotFound) {
		// A project file has problems too, and so has a source that was refused.
		problems, err = s.view.Problems(ctx, workspace.Filter{Paths: []string{layout.Exactly(path)}})
	}
	diagnostics := each(problems.Collect(), func(problem workspace.Problem) wire.Diagnostic {
		diagnostic := wire.Diagnostic{
			Severity: severities[problem.Severity], Code: problem.Code, Source: name, Message: problem.Message,
		}
		if problem.Range != nil {
			diagnostic.Range = s.rangeOf(path, *problem.Range)
		}
		return diagnostic
	})
	return wire.PublishDiagnostics{URI: s.uriOf(path), Version: s.versionOf(path), Diagnostics: diagnostics}, err
}
