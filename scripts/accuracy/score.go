package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// maxCandidates is the longest list of candidates that still counts as an answer rather than a text search.
const maxCandidates = 8

type figures struct{ Precision, Proven, Found, Guessed float64 }

// tally counts rows by verdict, and under "internal" those whose target is in the repository.
type tally map[string]int

func (t tally) figures() figures {
	return figures{
		Precision: script.Percent(t["proven"], t["proven"]+t["wrong"]),
		Proven:    script.Percent(t["proven"], t["internal"]),
		Found:     script.Percent(t["proven"]+t["listed"], t["internal"]),
		Guessed:   script.Percent(t["guessed"], t["guessed"]+t["external"]),
	}
}

func open(ctx context.Context, root string) (*workspace.View, []workspace.Symbol, error) {
	ws, err := workspace.Open(ctx, root, workspace.Options{Cache: "off", Libraries: "off"})
	if err != nil {
		return nil, nil, err
	}
	symbols, err := ws.Latest().Symbols(workspace.Filter{})
	return ws.Latest(), symbols.Collect(), err
}

// result is one truth set's figures, in per cent.
type result struct {
	Set                    string
	Outline, Extra         float64
	Nonlocal, Calls, Local figures
	Reported, Kept         float64
}

// bar is the least that a set must reach.
type bar struct{ nonlocalProven, callsProven, callsFound, localProven float64 }

const leastPrecision = 99.8

var bars = map[workspace.Language]bar{
	"csharp": {95, 92, 97, 99.5},
	"delphi": {95, 92, 97, 99.5},
	"cpp":    {92, 90, 95, 99},
	"python": {92, 90, 93, 99},
	"rust":   {92, 88, 92, 99},
}

func scoreTruth(ctx context.Context, set corpus.Pin, root string) ([]figure, error) {
	r, err := score(ctx, set, root)
	least := bars[set.Language]
	return []figure{
		atLeast("Outline", r.Outline, 99.5),
		atMost("Extra", r.Extra, 5),
		atLeast("Nonlocal precision", r.Nonlocal.Precision, leastPrecision),
		atLeast("Nonlocal proven", r.Nonlocal.Proven, least.nonlocalProven),
		atLeast("Call precision", r.Calls.Precision, leastPrecision),
		atLeast("Calls proven", r.Calls.Proven, least.callsProven),
		atLeast("Calls found", r.Calls.Found, least.callsFound),
		atLeast("Local proven", r.Local.Proven, least.localProven),
		atMost("Guessed", max(r.Nonlocal.Guessed, r.Calls.Guessed), 3),
		atLeast("Errors reported", r.Reported, 95),
		atLeast("Declarations kept", r.Kept, 99),
	}, err
}

func score(ctx context.Context, set corpus.Pin, root string) (result, error) {
	r := result{Set: set.Name}
	declared, declaredErr := readTable(set.Name, "symbols")
	uses, usesErr := readTable(set.Name, "references")
	view, symbols, err := open(ctx, root)
	if err := errors.Join(err, declaredErr, usesErr); err != nil {
		return r, err
	}
	r.scoreOutline(declared, symbols)
	if err := r.scoreReferences(ctx, uses, view); err != nil {
		return r, err
	}
	return r, r.scoreRecovery(ctx, uses, symbols, root)
}

func (r *result) scoreOutline(rows []row, symbols []workspace.Symbol) {
	rows = slices.DeleteFunc(rows, func(row row) bool { return row.cells["kind"] == "namespace" })
	ours, byID := map[place]workspace.Symbol{}, map[string]workspace.Symbol{}
	for _, symbol := range symbols {
		ours[placeOf(symbol.Path, symbol.NameRange)], byID[symbol.ID] = symbol, symbol
	}
	had, extra := 0, 0
	theirs, covered := map[place]bool{}, map[string]bool{}
	for _, row := range rows {
		theirs[row.place], covered[row.path] = true, true
		if _, found := ours[row.place]; found {
			had++
		} else if *show == "lost" {
			fmt.Println(row.place, row.cells["kind"], row.cells["name"])
		}
	}
	for _, symbol := range symbols {
		at := placeOf(symbol.Path, symbol.NameRange)
		if theirs[at] || !covered[symbol.Path] || ours[at].ID != symbol.ID || !compilerWouldList(symbol, byID) {
			continue
		}
		if extra++; *show == "extra" {
			fmt.Println(at, symbol.Kind, symbol.Name)
		}
	}
	r.Outline, r.Extra = script.Percent(had, len(rows)), script.Percent(extra, len(rows))
}

// compilerWouldList leaves out what the tables have no rows for.
func compilerWouldList(symbol workspace.Symbol, byID map[string]workspace.Symbol) bool {
	if symbol.Inactive || symbol.Test ||
		slices.Contains([]workspace.Kind{"namespace", "module", "operator", "destructor"}, symbol.Kind) {
		return false
	}
	for owner, owned := byID[symbol.OwnerID]; owned; owner, owned = byID[owner.OwnerID] {
		if slices.Contains([]workspace.Kind{"function", "method", "constructor", "destructor", "operator"}, owner.Kind) {
			return false
		}
	}
	return true
}

func (r *result) scoreReferences(ctx context.Context, rows []row, view *workspace.View) error {
	answers := map[place]workspace.Reference{}
	for reference, err := range view.References(ctx, workspace.Filter{}) {
		if err != nil {
			return err
		}
		answers[placeOf(reference.Path, reference.Range)] = reference
	}
	nonlocal, calls, local := tally{}, tally{}, tally{}
	for _, row := range rows {
		groups := []tally{nonlocal}
		switch row.cells["use"] {
		case "local":
			groups = []tally{local}
		case "call", "method":
			groups = append(groups, calls)
		}
		answer := answers[row.place]
		verdict := judge(row.cells["targets"], answer)
		for _, group := range groups {
			if group[verdict]++; row.cells["targets"] != "external" {
				group["internal"]++
			}
		}
		if verdict == *show {
			fmt.Println(row.place, row.cells["name"], "wants", row.cells["targets"], "and has", answer.Resolution, answer.Target,
				answer.Candidates)
		}
	}
	r.Nonlocal, r.Calls, r.Local = nonlocal.figures(), calls.figures(), local.figures()
	return nil
}

func judge(targets string, answer workspace.Reference) string {
	isRight := func(citation string) bool { return slices.Contains(strings.Split(targets, "|"), citation) }
	offered := answer.Candidates
	if answer.Target != "" {
		offered = []string{answer.Target}
	}
	switch {
	case answer.Resolution == workspace.Complete && isRight(answer.Target):
		return "proven"
	case answer.Resolution == workspace.Complete:
		return "wrong"
	case targets == "external" && len(offered) > 0:
		return "guessed"
	case targets == "external":
		return "external"
	case len(offered) <= maxCandidates && slices.ContainsFunc(offered, isRight):
		return "listed"
	}
	return "missed"
}
