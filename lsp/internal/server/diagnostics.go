package server

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

const (
	settling   = 100 * time.Millisecond // lets a burst of edits, and the request that follows it, go first
	leastPause = time.Second            // between two looks at the disk that nothing asked for
	restRatio  = 50                     // and that pause is this many times as long as the last look took
)

var severities = map[workspace.Severity]int{workspace.SeverityError: 1, workspace.SeverityWarning: 2, workspace.SeverityInfo: 3}

func (s *server) wakeDiagnostics() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// publisher keeps the client's diagnostics for its open documents true.
type publisher struct {
	*server
	published map[string]wire.PublishDiagnostics
	revision  string
}

// watchDiagnostics also looks at the disk by itself while documents are open, since some clients watch no files.
func (s *server) watchDiagnostics(ctx context.Context) {
	p := &publisher{server: s, published: map[string]wire.PublishDiagnostics{}}
	var later <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-later:
		case <-s.changed:
			time.Sleep(settling)
		}
		start := time.Now()
		// A failure shows in the answer to the next request, and the next look tries again.
		unchanged, _ := safely(func() (bool, error) { return p.publish(ctx) })
		pause := leastPause
		if unchanged {
			pause = max(pause, restRatio*time.Since(start))
		}
		if later = nil; len(p.published) > 0 {
			later = time.After(pause)
		}
	}
}

// publish sends what differs from the last time, and reports whether the workspace was the same as then.
func (p *publisher) publish(ctx context.Context) (unchanged bool, _ error) {
	snapshot, err := p.takeSnapshot(ctx)()
	if err != nil {
		return false, err
	}
	for path, last := range p.published {
		if _, isOpen := snapshot.buffers[path]; !isOpen {
			delete(p.published, path)
			p.notify("textDocument/publishDiagnostics", wire.PublishDiagnostics{URI: last.URI, Diagnostics: []wire.Diagnostic{}})
		}
	}
	unchanged = snapshot.view.Revision() == p.revision
	for _, path := range slices.Sorted(maps.Keys(snapshot.buffers)) {
		last, known := p.published[path]
		if unchanged && known && *last.Version == snapshot.buffers[path].version {
			continue
		}
		current, err := snapshot.diagnosticsOf(ctx, path)
		if err != nil {
			return false, err
		}
		if !reflect.DeepEqual(current, last) {
			p.published[path] = current
			p.notify("textDocument/publishDiagnostics", current)
		}
	}
	p.revision = snapshot.view.Revision()
	return unchanged, nil
}

// literally makes a gitignore pattern of a path.
var literally = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

func (s *snapshot) diagnosticsOf(ctx context.Context, path string) (wire.PublishDiagnostics, error) {
	problems, err := s.view.Problems(ctx, workspace.Filter{File: path})
	if errors.Is(err, workspace.ErrFileNotFound) {
		// A project file has problems too, and so has a source that was refused.
		problems, err = s.view.Problems(ctx, workspace.Filter{Paths: []string{"/" + literally.Replace(path)}})
	}
	diagnostics := each(problems.Collect(), func(problem workspace.Problem) wire.Diagnostic {
		diagnostic := wire.Diagnostic{Severity: severities[problem.Severity], Code: problem.Code, Source: name, Message: problem.Message}
		if problem.Range != nil {
			diagnostic.Range = s.rangeOf(path, *problem.Range)
		}
		return diagnostic
	})
	return wire.PublishDiagnostics{URI: s.uriOf(path), Version: s.versionOf(path), Diagnostics: diagnostics}, err
}
