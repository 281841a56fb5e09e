package graph

import (
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// basis is what a record rests on: the file's own text, the bodies that were read for it, and the interfaces of
// its language's files.
type basis struct {
	text  uint64 // zero if resolving failed, which is tried again
	read  keys   // the files whose bodies were read
	cited keys   // those whose declarations its patterns have by number

	// The interface of the file is its shape, and those of its words that some rule has asked about.
	frame    uint64
	handles  []sema.Handle
	meanings []sema.Meaning // as of its last wayLayer, and nil if that has been dropped
	words    uint64
	asked    tree.Asked
}

// difference is how a State differs from that of some kept records. An edit to a body costs its file and those that
// read it. One to a declaration or an import costs its sema.Followers too, and one to the frame its whole language.
type difference struct {
	*Graph
	last *kept
	old  []*record // by a file's number

	isEdited   map[uint64]bool // or what its bodies mean may have changed
	isReshaped map[uint64]bool
	isFollower map[uint64]bool // it may have a way to what is renewed
	renewed    [tree.LanguageCount][]sema.Renewal
	isRenewed  [tree.LanguageCount]bool // in more than the macros that it calls
	isLost     [tree.LanguageCount]bool

	// The new numbers of the old nodes and files. They are nil if none has changed.
	newNodes []Node
	newFiles []int32
}

// takeOver gives each file a basis, and the layers of its last record that still hold.
func (g *Graph) takeOver(last *kept) error {
	d := &difference{Graph: g, last: last, isEdited: map[uint64]bool{}, isReshaped: map[uint64]bool{}}
	d.isFollower, d.old = map[uint64]bool{}, make([]*record, len(g.State.Files))
	for i := range last.records {
		if f := g.byKey[last.records[i].key]; f != nil && f.Language == last.records[i].language {
			d.old[f.Number] = &last.records[i]
		} else {
			d.isLost[last.records[i].language] = true
		}
	}
	threads := g.State.Layout.Threads()
	if err := threads.For(g.ctx, len(g.records), d.makeBasis); err != nil {
		return err
	}
	for _, f := range g.State.Files {
		d.compare(f)
	}
	d.renumber()
	if err := threads.For(g.ctx, len(g.records), d.takeRecord); err != nil {
		return err
	}
	isLinked := true
	for language := range tree.LanguageCount {
		d.follow(language)
		d.dropStale(language)
		isLinked = isLinked && !d.isLost[language] && !d.isRenewed[language]
	}
	if isLinked && !last.links.read.meets(d.isEdited) {
		g.links = last.links
	}
	return nil
}

func (d *difference) makeBasis(i int) {
	f, old, r := d.State.Files[i], d.old[i], &d.records[i]
	*r = record{key: keyOf(f.Path), language: f.Language, first: d.files[i]}
	r.text = f.TextKey()
	if old != nil && old.text == r.text {
		r.frame, r.handles, r.words, r.asked = old.frame, old.handles, old.words, old.asked
		return
	}
	r.frame, r.handles = f.Shape()
	if old != nil {
		r.asked = old.asked
		r.words = wordsAsked(f, &r.asked, d.last.counted[f.Language])
	}
}

func (d *difference) compare(f *index.File) {
	old, r := d.old[f.Number], &d.records[f.Number]
	if old != nil && old.text == r.text {
		return
	}
	d.isEdited[r.key] = true
	if old == nil || old.frame != r.frame || old.words != r.words {
		d.isLost[f.Language] = true
		return
	}
	keys := renewed(old.handles, r.handles)
	gone, oldRest := split(old.handles, keys)
	come, rest := split(r.handles, keys)
	// Declarations that have only changed places keep their names, and may now hide one another.
	if !slices.EqualFunc(oldRest, rest, func(a, b sema.Handle) bool { return a.Digest == b.Digest }) {
		d.isLost[f.Language] = true
	}
	if slices.ContainsFunc(slices.Concat(gone, come), sema.Handle.HasPlace) {
		d.isReshaped[r.key], d.isRenewed[f.Language] = true, true
	}
	if len(keys) > 0 {
		renewal := sema.Renewal{File: f.Sema, Gone: gone, Come: come, Meanings: old.meanings}
		d.renewed[f.Language] = append(d.renewed[f.Language], renewal)
	}
}

// renewed returns the keys whose handles differ.
func renewed(old, now []sema.Handle) map[sema.Handle][2]uint64 {
	digests := map[sema.Handle][2]uint64{}
	for side, handles := range [...][]sema.Handle{old, now} {
		for _, h := range handles {
			both := digests[h.Key()]
			both[side] = xxh3.HashSeed(nil, both[side]^h.Digest)
			digests[h.Key()] = both
		}
	}
	maps.DeleteFunc(digests, func(_ sema.Handle, both [2]uint64) bool { return both[0] == both[1] })
	return digests
}

func split(handles []sema.Handle, keys map[sema.Handle][2]uint64) (with, without []sema.Handle) {
	for _, h := range handles {
		if _, has := keys[h.Key()]; has {
			with = append(with, h)
		} else if h.HasPlace() {
			without = append(without, h)
		}
	}
	return with, without
}

// gone is the new number of a declaration that has gone or changed.
const gone Node = None - 1

func (d *difference) renumber() {
	isInPlace := func(old, r record) bool { return old.key == r.key && old.first == r.first }
	if len(d.isReshaped) == 0 && slices.EqualFunc(d.last.records, d.records, isInPlace) {
		return
	}
	d.newNodes, d.newFiles = make([]Node, d.last.declared), make([]int32, len(d.last.records))
	end := d.last.declared
	for i, old := range slices.Backward(d.last.records) {
		if !d.isLost[old.language] {
			d.newFiles[i] = int32(d.byKey[old.key].Number)
			d.renumberFile(&old, &d.records[d.newFiles[i]], end)
		}
		end = old.first
	}
}

// renumberFile pairs the nodes of a file in order, but for the declarations that are renewed.
func (d *difference) renumberFile(old, r *record, end Node) {
	var isOld, isNew map[Node]bool
	if d.isReshaped[r.key] {
		keys := renewed(old.handles, r.handles)
		isOld, isNew = nodesWith(old, keys), nodesWith(r, keys)
	}
	next := r.first
	for n := old.first; n < end; n++ {
		for isNew[next] {
			next++
		}
		if isOld[n] {
			d.newNodes[n] = gone
		} else {
			d.newNodes[n] = next
			next++
		}
	}
}

func nodesWith(r *record, keys map[sema.Handle][2]uint64) map[Node]bool {
	nodes := map[Node]bool{}
	handles, _ := split(r.handles, keys)
	for _, h := range handles {
		nodes[r.first+1+Node(h.Decl)] = h.Decl != tree.NoDecl
	}
	return nodes
}

// takeRecord takes the old record of a file that is not edited, with its numbers moved. It leaves out one that has a
// node which is gone, and one that hands on an object which may have gained a member.
func (d *difference) takeRecord(i int) {
	if d.isLost[d.records[i].language] || d.isEdited[d.records[i].key] {
		return
	}
	r, holds := *d.old[i], true
	move := func(n *Node) {
		if *n != None {
			*n = d.newNodes[*n]
			holds = holds && *n != gone
		}
	}
	moveEdge := func(e *Edge) {
		move(&e.From)
		move(&e.To)
		move(&e.receiver)
		e.file = d.newFiles[e.file]
		if holds && e.way == via.Outside && e.To != None {
			holds = !d.isReshaped[keyOf(d.file(e.To).Path)]
		}
	}
	if d.newNodes != nil {
		move(&r.first)
		r.joins = moved(r.joins, func(j *join) { move(&j.entity); move(&j.owner) })
		r.edges, r.implied = moved(r.edges, moveEdge), moved(r.implied, moveEdge)
		r.leads = moved(r.leads, func(l *keptLead) { moveEdge(&l.Edge) })
		r.entries = moved(r.entries, func(e *entry) { move(&e.node) })
	}
	if holds {
		d.records[i] = r
	}
}

func moved[T any](items []T, move func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		move(&items[i])
	}
	return items
}

// follow finds the files on which the renewals of a language bear.
func (d *difference) follow(language tree.Language) {
	files := d.parts[language].files
	if d.isLost[language] || len(d.renewed[language]) == 0 {
		return
	}
	var users []*sema.File
	for _, f := range files {
		// What has not been read may have had a way to one.
		isUser := d.records[f.Number].has&wayLayer == 0
		if isUser && f.Sema != nil {
			users = append(users, f.Sema)
		}
	}
	var followers map[*sema.File]bool
	isBounded := false
	_ = files[0].Ask(func(r *sema.Resolver) { followers, isBounded = r.Followers(d.renewed[language], users) })
	d.isLost[language] = !isBounded
	for f, hasNewMeaning := range followers {
		d.isFollower[keyOf(f.Path)] = true
		if hasNewMeaning {
			d.isEdited[keyOf(f.Path)] = true
		}
	}
}

func (d *difference) dropStale(language tree.Language) {
	if !d.isLost[language] {
		d.counted[language] = d.last.counted[language]
	}
	for _, f := range d.parts[language].files {
		r := &d.records[f.Number]
		blank := record{key: r.key, language: r.language, first: r.first}
		blank.text, blank.frame, blank.handles = r.text, r.frame, r.handles
		switch {
		case d.isLost[language]:
			*r = blank
		case d.isEdited[r.key] || d.isFollower[r.key] || r.read.meets(d.isEdited) || r.cited.meets(d.isReshaped):
			blank.words, blank.asked = r.words, r.asked
			*r = blank
		case d.isRenewed[language]:
			// A test can inherit a routine, or be prepared by one, that its file does not name.
			r.has &^= testLayer
		}
	}
}
