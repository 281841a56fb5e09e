package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// The budgets at the 95th percentile, in seconds.
const (
	parseBudget    = 3
	overviewBudget = 5
	searchBudget   = 1.5
	inspectBudget  = 0.5
)

func (b *bench) overview(root string) program {
	return program{[]string{b.mapper, "view", "--layer", "overview", "--root", root}, "off"}
}

func (b *bench) generated(ctx context.Context) error {
	mixed := filepath.Join(b.scratch, "mixed")

	for language := tree.Python; language < tree.LanguageCount; language++ {
		folder := filepath.Join(mixed, language.String())
		text, err := generate(language, *lines)
		if err := errors.Join(err, script.WriteFile(filepath.Join(folder, generatedNames[language]), text)); err != nil {
			return err
		}
		work := fmt.Sprintf("cold parse of %d lines of %s", *lines, language)
		if err := b.budget(ctx, work, folder, parseBudget); err != nil {
			return err
		}
	}
	if err := b.budget(ctx, "cold overview of all five", mixed, overviewBudget); err != nil {
		return err
	}
	view, err := openView(ctx, mixed)
	if err != nil {
		return err
	}
	if problems := view.Overview().Problems; problems > 0 {
		return fmt.Errorf("the generated code has %d problems", problems)
	}
	symbols, err := symbolsToAsk(view, 4**samples)
	if err != nil {
		return err
	}
	w, err := b.startWorker(ctx, mixed)
	if err != nil {
		return err
	}
	for _, action := range warmRequests {
		seconds, err := w.timeWarm(action, symbols)
		if err != nil {
			return err
		}
		budget := inspectBudget
		if action == protocol.ActionFind {
			budget = searchBudget
		}
		b.report(figure{Work: "warm " + string(action), Value: seconds, Unit: "s", Most: budget})
	}
	return w.stop()
}

func (b *bench) budget(ctx context.Context, work, root string, most float64) error {
	costs, err := race(ctx, *samples, b.overview(root))
	if err == nil {
		b.report(figure{work, script.Percentile(costs[0].seconds, 0.95), "s", most,
			fmt.Sprintf("%.0f MB", costs[0].megabytes)})
	}
	return err
}

func openView(ctx context.Context, root string) (*workspace.View, error) {
	ws, err := workspace.Open(ctx, root, workspace.Options{Cache: "off", Libraries: "off"})
	if err != nil {
		return nil, err
	}
	return ws.Latest(), nil
}

// sampled is a routine to ask about.
type sampled struct {
	id, name, path      string
	firstLine, lastLine int // zero-based
}

// symbolsToAsk takes routines at even steps through the workspace, so that every language has its share.
func symbolsToAsk(view *workspace.View, count int) ([]sampled, error) {
	routines, err := view.Symbols(workspace.Filter{Kinds: []workspace.Kind{"function", "method"}})
	if err != nil || routines.Len() == 0 {
		return nil, errors.Join(err, errors.New("the workspace has no routine to ask about"))
	}
	symbols := make([]sampled, count)
	for i := range symbols {
		symbol := routines.At((2*i + 1) * routines.Len() / (2 * count))
		symbols[i] = sampled{symbol.ID, symbol.Name, symbol.Path, symbol.NameRange.Start.Line, symbol.Range.End.Line}
	}
	return symbols, nil
}
