package graph

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// part is what leads to the entities of one language. Only links come from the others.
type part struct {
	files   []*index.File
	members func() groups[Node] // by owner; nil until it is joined

	isEntered bool
	wired     []Edge // those of links and tests
	testLeads map[tree.Name][]lead

	// Until it is whole, it is sure to have only the ways to the nodes that were sought.
	isWhole bool
	sought  map[Node]bool

	isSorted bool         // until more files are read
	edges    groups[Edge] // by To
	leads    *leadIndex   // nil until it is needed
}

// resolve makes a layer of those records of some files that lack it, and returns their number.
// The files share a language.
func (g *Graph) resolve(files []*index.File, wanted layer) int {
	files = g.lacking(files, wanted)
	if len(files) == 0 || g.err != nil {
		return 0
	}
	start := time.Now()
	failures, err := parallel.Map(g.ctx, g.State.Layout.Threads(), files, func(f *index.File) error {
		return g.readLayer(f, wanted)
	})
	g.err = cmp.Or(err, cmp.Or(failures...))
	g.noteQuestions(files[0].Language)
	g.keeper.unsaved += time.Since(start)
	if wanted == wayLayer {
		g.parts[files[0].Language].isSorted = false
	}
	return len(files)
}

func (g *Graph) lacking(files []*index.File, wanted layer) []*index.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *index.File) bool { return g.records[f.Number].has&wanted != 0 })
}

// readLayer fails only for a file that has changed meanwhile.
func (g *Graph) readLayer(f *index.File, wanted layer) (err error) {
	r := &reading{Graph: g, record: g.records[f.Number], file: f}
	if wanted == wayLayer {
		r.classify()
	}
	switch {
	case f.Outline == nil:
		err = f.Check()
	case wanted == joinLayer:
		err = r.readJoins()
	case wanted == testLayer:
		err = r.readTests()
	default:
		err = r.readWays()
	}
	if f.HasFailed() {
		r.text = 0
	}
	if err == nil {
		r.has |= wanted
		g.records[f.Number] = r.record
	}
	return err
}

// joined returns the part of a language, whose nodes then know their entities and owners.
func (g *Graph) joined(language tree.Language) *part {
	p := &g.parts[language]
	if p.members != nil {
		return p
	}
	p.members = sync.OnceValue(func() groups[Node] { return g.findMembers(language) })
	g.resolve(p.files, joinLayer)
	for _, f := range p.files {
		for i, j := range g.records[f.Number].joins {
			g.nodes[int(g.files[f.Number])+1+i].join = j
		}
	}
	return p
}

func (g *Graph) findMembers(language tree.Language) groups[Node] {
	var members []Node
	for _, f := range g.parts[language].files {
		for i, j := range g.records[f.Number].joins {
			if n := g.files[f.Number] + 1 + Node(i); j.entity == n && j.owner != None {
				members = append(members, n)
			}
		}
	}
	return groupBy(int(g.declared), [][]Node{members}, func(n *Node) Node { return g.nodes[*n].owner })
}

// complete reads all the files of a language, and returns the number of those that had no record.
func (g *Graph) complete(language tree.Language) int {
	p := g.joined(language)
	p.isWhole = true
	return g.resolve(p.files, wayLayer)
}

// completeAll reads all files. What the resolver has worked out for one large language is of no use for the next.
func (g *Graph) completeAll() {
	const large = 400
	resolved := 0
	for language := range tree.LanguageCount {
		if resolved >= large && len(g.lacking(g.parts[language].files, wayLayer)) > 0 {
			g.State.ForgetResolutions()
			g.stage++
			resolved = 0
		}
		if count := g.complete(language); count > 0 {
			// They cost least now, and are kept with the rest.
			g.resolve(g.parts[language].files, testLayer)
			resolved += count
		}
	}
}

// written returns the edges that all files and links make, without those that test frameworks imply.
func (g *Graph) written() (lists [][]Edge) {
	g.completeAll()
	for i := range g.records {
		lists = append(lists, g.records[i].edges, g.records[i].implied)
	}
	for language := range tree.LanguageCount {
		lists = append(lists, g.linksTo(language))
	}
	return lists
}

// entered returns the part of a language, with its tests and links.
func (g *Graph) entered(language tree.Language) *part {
	// With less than this share of the files to read, it is quicker to read them than to choose among them.
	const nearlyKept = 8
	p := g.joined(language)
	if p.isEntered {
		return p
	}
	p.isEntered, p.sought, p.testLeads = true, map[Node]bool{}, map[tree.Name][]lead{}
	if len(g.lacking(p.files, wayLayer))*nearlyKept <= len(p.files) {
		g.complete(language)
	}
	p.wired = append(g.register(language), g.linksTo(language)...)
	g.linkTests(p)
	return p
}

// seek reads the files that may have a way to some nodes. If names do not tell which those are, it reads all.
func (g *Graph) seek(nodes ...Node) {
	// A walk that has got this far will need most files, and each search costs a pass over their words.
	const mostSought = 200
	var symbols [tree.LanguageCount][]sema.Symbol
	for _, n := range nodes {
		language := g.language(n)
		p := g.entered(language)
		isImported := g.isFile(n) && sema.TraitsOf(language).RunsOnImport
		if p.isWhole || p.sought[n] || g.isCopy(n) || g.isFile(n) && !isImported {
			continue
		}
		p.sought[n] = true
		target := g.inletOf(n).target
		isReachedByValue := sema.TraitsOf(language).IsReachedByValue
		if target == nil || len(p.sought) > mostSought || isReachedByValue != nil && isReachedByValue(target.Symbol) {
			g.complete(language)
			continue
		}
		for _, proxy := range target.Proxies {
			symbols[language] = append(symbols[language], proxy.Symbol)
		}
	}
	for language, sought := range symbols {
		if len(sought) > 0 && !g.parts[language].isWhole {
			g.readNaming(sought)
		}
	}
}

func (g *Graph) readNaming(symbols []sema.Symbol) {
	first := g.State.FileOf(symbols[0].File)
	files := g.parts[first.Language].files // A resolver that fails rules no file out.
	_ = first.Ask(func(r *sema.Resolver) {
		found := r.SearchWays(symbols...).Files
		for _, s := range symbols {
			for _, override := range append(r.Overrides(s), s) {
				found = append(found, override.File)
			}
		}
		slices.SortFunc(found, func(a, b *sema.File) int { return cmp.Compare(a.Path, b.Path) })
		files = g.State.FilesOf(slices.Compact(found))
	})
	g.resolve(files, wayLayer)
}

func (g *Graph) edgesTo(n Node) []Edge {
	g.seek(n)
	return g.sorted(g.language(n)).edges.of(n)
}

// sorted returns the part of a language, with the edges of all its records.
func (g *Graph) sorted(language tree.Language) *part {
	p := g.entered(language)
	if p.isSorted {
		return p
	}
	// Nothing runs a test but its framework.
	isOfTest := func(e Edge) bool { return e.Via == Override && g.cases[e.From] || e.Via != Override && g.cases[e.To] }
	var lists [][]Edge
	for _, f := range p.files {
		r := &g.records[f.Number]
		lists = append(lists, r.edges, slices.DeleteFunc(slices.Clone(r.implied), isOfTest))
	}
	p.edges = groupBy(len(g.nodes), append(lists, p.wired), func(e *Edge) Node { return e.To })
	p.isSorted, p.leads = true, nil
	for i := range p.edges.items {
		if e := &p.edges.items[i]; e.way == via.Value && g.kind(e.From) == tree.Variable {
			g.holdsRoutine[e.From] = true
		}
	}
	g.markRegistrations(p.edges.items)
	return p
}
