package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Mention names a symbol in brief; View.Symbol gives the rest. With no ID it is a file's code outside
// any declaration, or something else that is no symbol, and then its Name is a path or a plain word.
type Mention struct {
	ID       string   `json:"target_id,omitempty"`
	Name     string   `json:"name"` // qualified
	Kind     Kind     `json:"kind,omitempty"`
	Language Language `json:"language,omitempty"`
	Citation string   `json:"citation,omitempty"`
	Test     bool     `json:"test,omitempty"`
}

// Step is one link of a chain: the use that leads to the next symbol.
type Step struct {
	Citation   string     `json:"citation"` // of the use, or of the declaration that implies it
	Via        string     `json:"via"`      // a Use, or ffi, override, dispatch, implicit or fixture
	Name       string     `json:"name"`     // the qualified name of the next symbol
	Target     string     `json:"target"`   // and its citation
	Resolution Resolution `json:"resolution"`
	Reason     string     `json:"reason,omitempty"`
}

// mentionOf also takes the Decl that stands for a file.
func mentionOf(d index.Decl) Mention {
	f, language := d.File, languageOf(d.File.Language)
	if d.Index == tree.NoDecl {
		return Mention{Name: f.Path, Language: language, Citation: index.Place{File: f}.Citation(), Test: f.Test}
	}
	return Mention{
		ID: symbolID(d), Name: d.QualifiedName(), Kind: Kind(d.Kind().String()), Language: language,
		Citation: d.Cited().Citation(), Test: d.IsTest(),
	}
}

// nodeMention names a test that a class inherits after that class.
func nodeMention(g *graph.Graph, n graph.Node) Mention {
	m := mentionOf(g.Decl(n))
	if name := g.TestName(n); name != "" {
		m.Name = name
	}
	return m
}

func (s *selection) keepsDecl(d index.Decl) bool {
	if d.Index == tree.NoDecl {
		return s.keepsFile(d.File) && s.keepsTest(d.File.Test) && len(s.Kinds) == 0
	}
	return s.keepsFile(d.Written()) && s.keepsSymbol(d)
}

func stepsOf(g *graph.Graph, chain []graph.Edge) (steps []Step) {
	for _, e := range chain {
		next := nodeMention(g, e.To)
		steps = append(steps, Step{
			Citation: g.Place(e).Citation(), Via: e.Via.String(), Name: next.Name, Target: next.Citation,
			Resolution: Resolution(e.Resolution.String()), Reason: e.Reason.String(),
		})
	}
	return steps
}

// CallChain is one way in which running a symbol leads to another.
type CallChain struct {
	Mention               // where it starts
	Resolution Resolution `json:"resolution"` // that of its weakest step
	Chain      []Step     `json:"chain"`
}

// CallChains is the answer of View.Path.
type CallChains struct {
	Items []CallChain
	// Resolution is Complete when the Items are proven, or when there are none and none can have been missed.
	Resolution Resolution
	Reasons    []string
	Doubts     []Doubt
}

// Path returns up to 200 of the shortest chains of calls from one symbol to another, through overrides, interfaces and
// FFI. A type stands for its members too. A chain that is not proven is given only if there is no surer one.
func (v *View) Path(ctx context.Context, fromID, toID string) (CallChains, error) {
	const most = 200
	var ends [2]index.Decl
	for i, id := range [...]string{fromID, toID} {
		d, found := v.state.DeclByID(id)
		if !found {
			return CallChains{}, &TargetError{Target: id, Err: ErrTargetNotFound}
		}
		ends[i] = d
	}
	g, err := v.graphs.Open(ctx)
	if err != nil {
		return CallChains{}, err
	}
	defer g.Close()
	if g.NodeOf(ends[0]) == g.NodeOf(ends[1]) {
		return CallChains{Resolution: SoundPartial, Reasons: []string{"same-symbol"}}, g.Err()
	}
	chains, missed := g.Chains(g.Parts(ends[0]), g.Parts(ends[1]), most)
	if g.Err() != nil {
		return CallChains{}, g.Err()
	}
	var found CallChains
	var doubts verdict
	doubts.add(missed...)
	for _, chain := range chains {
		weakest := sema.Complete
		for _, e := range chain {
			weakest = max(weakest, e.Resolution)
			if e.Resolution != sema.Complete {
				doubts.add(graph.Doubt{Reason: e.Reason, At: g.Place(e)})
			}
		}
		start := nodeMention(g, chain[0].From)
		found.Items = append(found.Items, CallChain{start, Resolution(weakest.String()), stepsOf(g, chain)})
	}
	found.Resolution, found.Reasons, found.Doubts = doubts.result()
	return found, nil
}

// LandmarkKind is the reason why something is on the map.
type LandmarkKind string

// The kinds of landmark.
const (
	LandmarkProject LandmarkKind = "project"
	LandmarkEntry   LandmarkKind = "entry" // a program starts here, or another language calls in
	LandmarkSymbol  LandmarkKind = "symbol"
	LandmarkUnread  LandmarkKind = "unread" // a language that is not parsed
)

// Landmark is something by which to find one's way in a workspace. A project is cited by its file.
type Landmark struct {
	Landmark LandmarkKind `json:"landmark"`
	Mention
	Files     int      `json:"files,omitempty"` // of a project or language
	Lines     int      `json:"lines,omitempty"`
	Percent   int      `json:"percent,omitempty"`    // a language's share of the lines of the repository's own code
	Entry     string   `json:"entry,omitempty"`      // program, export, script or route
	Routes    int      `json:"routes,omitempty"`     // one entry stands for all, and is the handler of the first
	Bundled   bool     `json:"bundled,omitempty"`    // the project or entry point belongs to someone else's component
	DependsOn []string `json:"depends_on,omitempty"` // the names of the projects that it uses
	Users     int      `json:"users,omitempty"`      // the other types, functions and files that use a symbol
	Members   []string `json:"members,omitempty"`    // the names of those that they use most
}

// Map lists the landmarks that filter keeps, so that any beginning of the list gives a fair picture: the largest
// projects, the languages that are not read, the chief entry points, the types and functions on which most of the code
// rests, and last the other projects and entry points. Tests and examples count for less, and bundled and generated
// code for next to nothing.
//
// Each of centre is a folder, a file or a symbol's ID.
// With any, the list has only the symbols, those most closely tied to them first.
func (v *View) Map(ctx context.Context, centre []string, filter Filter) (List[Landmark], error) {
	const leadingProjects = 8
	s, err := v.compile(filter)
	if err != nil {
		return List[Landmark]{}, err
	}
	g, err := v.graphs.Open(ctx)
	if err != nil {
		return List[Landmark]{}, err
	}
	defer g.Close()
	central, err := v.nodesAt(g, centre)
	if err != nil {
		return List[Landmark]{}, err
	}
	var projects, unread, entries, otherEntries, symbols []func() Landmark
	if len(centre) == 0 {
		projects = v.projectLandmarks(g, s)
		unread = unreadLandmarks(s)
		entries, otherEntries = entryLandmarks(g, s)
	}
	if len(centre) == 0 && g.HasRoutes() {
		entries = append(entries, v.routeLandmarks(s)...)
	}
	for _, ranked := range g.Rank(central) {
		if s.keepsDecl(g.Decl(ranked.Node)) {
			symbols = append(symbols, func() Landmark { return symbolLandmark(g, ranked) })
		}
	}
	p := min(len(projects), leadingProjects)
	ordered := slices.Concat(projects[:p], unread, entries, symbols, projects[p:], otherEntries)
	return listOf(ordered, func(record func() Landmark) Landmark { return record() }), g.Err()
}

func symbolLandmark(g *graph.Graph, ranked graph.Ranked) Landmark {
	const most = 3
	landmark := Landmark{Landmark: LandmarkSymbol, Mention: nodeMention(g, ranked.Node), Users: ranked.Users}
	for _, member := range ranked.Members {
		if name := g.Decl(member).Name(); len(landmark.Members) < most && !slices.Contains(landmark.Members, name) {
			landmark.Members = append(landmark.Members, name)
		}
	}
	return landmark
}

func (v *View) nodesAt(g *graph.Graph, places []string) (nodes []graph.Node, _ error) {
	for _, place := range places {
		if d, found := v.state.DeclByID(place); found {
			nodes = append(nodes, g.Parts(d)...)
			continue
		}
		if isID(place) {
			return nil, &TargetError{Target: place, Err: ErrTargetNotFound}
		}
		path, _ := v.relative(place)
		isElsewhere := func(f *index.File) bool { return path != "." && !strings.HasPrefix(f.Path, path+"/") }
		files := slices.DeleteFunc(slices.Clone(v.state.Files), isElsewhere)
		if len(files) == 0 {
			f, err := v.file(place)
			if err != nil {
				return nil, err
			}
			files = append(files, f)
		}
		for _, f := range files {
			nodes = append(nodes, g.Within(f)...)
		}
	}
	return nodes, nil
}

// projectLandmarks puts the product's projects before the others, and the larger before the smaller.
func (v *View) projectLandmarks(g *graph.Graph, s *selection) (landmarks []func() Landmark) {
	modules := v.modules(g, s, func(f *index.File) Module { return moduleOf(f, LevelProjects) })
	weights, names := map[string]float64{}, map[string]string{}
	for _, f := range s.files() {
		weights[projectID(f.Project())] += float64(f.LineCount) * g.WeightOf(f)
	}
	for _, m := range modules {
		names[m.ID] = m.Name
	}
	slices.SortStableFunc(modules, func(a, b Module) int { return int(weights[b.ID] - weights[a.ID]) })
	for _, m := range modules {
		landmark := Landmark{Landmark: LandmarkProject, Files: m.Files, Lines: m.Lines}
		landmark.Bundled = v.state.Layout.IsBundled(m.Path)
		landmark.Mention = Mention{Name: m.Name, Language: m.Languages[0], Citation: m.Path}
		for _, dependency := range m.Dependencies {
			landmark.DependsOn = append(landmark.DependsOn, names[dependency.On])
		}
		landmarks = append(landmarks, func() Landmark { return landmark })
	}
	return landmarks
}
