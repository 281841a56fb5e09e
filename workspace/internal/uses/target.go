package uses

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Target is an entity, with all that decides which ways arrive at it. It is safe for concurrent use.
type Target struct {
	Symbol    sema.Symbol  // its Definition
	Proxies   []sema.Proxy // itself first
	Names     []tree.Name  // by which a lead may mean it
	Exposures []sema.Exposure

	state     *index.State
	file      *index.File
	owner     sema.Symbol
	parts     []index.Place // the names of its declarations
	providers []sema.Endpoint
	links     []sema.Link
	bases     map[sema.Symbol]bool // the types that declare what it overrides
	receivers func() (map[sema.Symbol]bool, error)
}

// TargetOf returns the Target of the entity that d declares.
func TargetOf(state *index.State, d index.Decl) (*Target, error) {
	t := &Target{state: state, file: d.File, bases: map[sema.Symbol]bool{}}
	t.receivers = sync.OnceValues(func() (receivers map[sema.Symbol]bool, _ error) {
		err := t.file.Ask(func(r *sema.Resolver) { receivers = r.Receivers(t.Symbol) })
		return receivers, err
	})
	return t, d.File.Ask(func(r *sema.Resolver) { t.describe(r, d) })
}

func (t *Target) describe(r *sema.Resolver, d index.Decl) {
	t.Symbol = r.Definition(d.Symbol())
	t.owner = r.Owner(t.Symbol)
	t.Proxies = r.Proxies(t.Symbol)
	t.Exposures = r.Exposures(t.Symbol)
	t.providers, t.links = r.Wired(t.Symbol)
	for _, twin := range t.state.DeclOf(t.Symbol).Copies() {
		t.Proxies = append(t.Proxies, sema.Proxy{Symbol: r.Definition(twin.Symbol())})
	}
	for _, part := range r.Entity(t.Symbol) {
		t.parts = append(t.parts, t.state.PlaceOf(part))
	}
	for _, proxy := range t.Proxies {
		if base := r.Owner(proxy.Symbol); proxy.Via == via.Dispatch && base.Exists() {
			t.bases[r.Definition(base)] = true
		}
		// Where constructors have a name of their own, as Create is, a type still needs its name beside that.
		isOwnConstructor := t.Symbol.Kind().IsType() && proxy.Symbol.Kind() == tree.Constructor
		if !isOwnConstructor && !proxy.Only && !slices.Contains(t.Names, proxy.Symbol.Name()) {
			t.Names = append(t.Names, proxy.Symbol.Name())
		}
	}
	if t.Symbol.Kind() == tree.Constructor && t.owner.Exists() && !slices.Contains(t.Names, t.owner.Name()) {
		t.Names = append(t.Names, t.owner.Name())
	}
}

// Dispatches reports whether a call of a member that the entity overrides can arrive at it.
func (t *Target) Dispatches(direct bool, receiver sema.Symbol) bool {
	if direct {
		return false
	}
	if !receiver.Exists() || t.bases[receiver] {
		return true
	}
	// A resolver that fails rules no call out.
	receivers, err := t.receivers()
	return err != nil || receivers[receiver]
}

// Admits reports whether a use that is known only by a pattern could mean the entity or one of its proxies.
func (t *Target) Admits(use *sema.Pattern) bool {
	if use.Name != 0 && !slices.Contains(t.Names, use.Name) {
		return false
	}
	admits := true
	_ = t.file.Ask(func(r *sema.Resolver) {
		admits = slices.ContainsFunc(t.Proxies, func(proxy sema.Proxy) bool {
			return !proxy.Only && (use.Name == 0 || use.Name == proxy.Symbol.Name()) && r.Admits(proxy.Symbol, use)
		})
		if use.Name == t.owner.Name() && t.Symbol.Kind() == tree.Constructor {
			admits = admits || r.Admits(t.owner, use)
		}
	})
	return admits
}

// arrival returns a way as it arrives at the entity, if it does.
func (t *Target) arrival(way *Way) (Way, bool) {
	if way.Pattern != nil {
		return *way, !slices.Contains(t.parts, way.At) && t.Admits(way.Pattern)
	}
	at := slices.IndexFunc(t.Proxies, func(proxy sema.Proxy) bool { return proxy.Symbol == way.To })
	if at < 0 || !t.Proxies[at].Passes(way.Via) {
		return Way{}, false
	}
	proxy, arrived := t.Proxies[at], *way
	if proxy.Via == via.Dispatch && (way.Use == sema.Import || !t.Dispatches(way.Direct, way.Receiver)) {
		return Way{}, false
	}
	arrived.Via = max(way.Via, proxy.Via)
	if proxy.Doubt != sema.NoDoubt && way.Resolution == sema.Complete {
		arrived.Resolution, arrived.Reason = sema.SoundPartial, proxy.Doubt
	}
	return arrived, true
}

// Ways returns every way in, the surest first and otherwise by place. It reads only the files that may have one.
func (t *Target) Ways(ctx context.Context) ([]Way, error) {
	ways, err := WaysTo(ctx, t)
	return ways[t], err
}

// WaysTo is Ways for one or more targets of a language. It reads each file once.
func WaysTo(ctx context.Context, targets ...*Target) (map[*Target][]Way, error) {
	var symbols []sema.Symbol
	filter := &Filter{}
	for _, t := range targets {
		for _, proxy := range t.Proxies {
			symbols = append(symbols, proxy.Symbol)
		}
		filter.Names = append(filter.Names, t.Symbol.Text())
	}
	var search sema.Search
	if err := targets[0].file.Ask(func(r *sema.Resolver) { search = r.SearchWays(symbols...) }); err != nil {
		return nil, err
	}
	filter.Keys, filter.Names = search.Keys, slices.Compact(filter.Names)
	type arrival struct {
		target *Target
		way    Way
	}
	state := targets[0].state
	arrivalsIn := func(file *sema.File) (arrivals []arrival, _ error) {
		err := In(state.FileOf(file), filter, func(way *Way) {
			for _, t := range targets {
				if arrived, arrives := t.arrival(way); arrives {
					arrivals = append(arrivals, arrival{t, arrived})
				}
			}
		})
		return arrivals, err
	}
	arrivals, err := parallel.Gather(ctx, state.Layout.Threads(), search.Files, arrivalsIn)
	if err != nil {
		return nil, err
	}
	found := map[*Target][]Way{}
	for _, a := range arrivals {
		found[a.target] = append(found[a.target], a.way)
	}
	for _, t := range targets {
		unparsed, err := t.UnparsedWays()
		if err != nil {
			return nil, err
		}
		found[t] = ordered(slices.Concat(t.withLinks(found[t]), t.inMacros(found[t]), unparsed))
	}
	return found, nil
}

// ordered keeps the surest way of each place.
func ordered(ways []Way) []Way {
	slices.SortStableFunc(ways, func(a, b Way) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), a.At.Compare(b.At)) })
	type site struct {
		index.Place
		isCall, isOpen bool
	}
	seen := map[site]bool{}
	explained := map[index.Place]bool{}
	return slices.DeleteFunc(ways, func(way Way) bool {
		at := site{way.At, way.IsCall(), way.Via.IsOpen()}
		repeats := seen[at] || way.Pattern != nil && explained[way.At]
		seen[at], explained[way.At] = true, true
		return repeats
	})
}

func (w *Way) rank() int {
	const ways = int(via.FFI) + 1
	if w.IsLead() {
		return 2*ways + int(w.Resolution)
	}
	return 2*int(w.Via) + int(w.Resolution)
}
