package lsp_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	"golang.org/x/sync/errgroup"

	"github.com/codinglanguage-mapper/mapper/lsp/client"
)

var soakRequests = flag.Int("requests", 50_000, "the number of requests in TestSoak, of which -short sends a fiftieth")

// TestSoak sends mixed requests, several at a time, with edits in between. The first fifth fills the caches; then nothing may grow.
func TestSoak(t *testing.T) {
	const batch = 20
	e, random, count := start(t, copyOfSample(t), richClient), rand.New(rand.NewPCG(1, 2)), *soakRequests
	if testing.Short() {
		count /= 50
	}
	paths := []string{"review/src/review/queue.py", "ledger/src/lib.rs", "api/Payments/PaymentService.cs", "till/Checkout.pas", "risk/src/risk.cpp"}
	methods := strings.Fields(`definition declaration implementation typeDefinition references hover documentHighlight completion
		signatureHelp prepareCallHierarchy documentSymbol foldingRange formatting prepareRename rename guess`)
	var warm footprint
	for round := range count / batch {
		path := paths[random.IntN(len(paths))]
		content := e.read(path)
		names := regexp.MustCompile(`\w+`).FindAllStringIndex(content, -1)
		somewhere := func() client.Position { return client.PositionOf(content, names[random.IntN(len(names))][0]) }
		e.open(path, content)
		check(t, e.Change(t.Context(), path, insertion(somewhere(), fmt.Sprint("name", round))))
		if round%10 == 0 {
			files{"edited.py": fmt.Sprintf("def name%d(): pass\n", round)}.save(t, e.root)
		}
		var asking errgroup.Group
		for range batch {
			method, params := "textDocument/"+methods[random.IntN(len(methods))], e.At(path, somewhere())
			params["newName"] = fmt.Sprint("other", round)
			asking.Go(func() error {
				err := e.Call(t.Context(), method, params, nil)
				if _, isResponse := errors.AsType[*jsonrpc2.Error](err); isResponse && !strings.Contains(err.Error(), "internal error") {
					return nil
				}
				return err
			})
		}
		check(t, asking.Wait())
		if round%3 == 0 {
			check(t, e.Discard(t.Context(), path))
		}
		if round == count/batch/5 {
			warm = measure()
		}
	}
	const spareBytes, spareGoroutines = 4 << 20, 2 * batch
	end := measure()
	t.Logf("warm %+v, at the end %+v", warm, end)
	if end.bytes > warm.bytes+spareBytes || end.goroutines > warm.goroutines+spareGoroutines {
		t.Error("the server grew")
	}
}

type footprint struct {
	bytes      uint64
	goroutines int
}

func measure() footprint {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties the pools.
	runtime.ReadMemStats(&stats)
	return footprint{stats.HeapAlloc, runtime.NumGoroutine()}
}
