package rust

import (
	"cmp"
	"path"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

func (r *rules) Ways(root tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	for n := range root.Subtree() {
		r.implicitWay(n, wanted, report)
		switch n.Kind() {
		case tree.Local:
			r.patternWay(n, wanted, report)
		case tree.ImportItem:
			r.entryWay(n, wanted, report)
		case tree.MacroCall:
			r.includeWay(n, wanted, report)
		case tree.Section:
			includedWays(n, wanted, report)
		}
	}
	r.generatedWays(root, wanted, report)
	r.pastedWays(root, wanted, report)
	r.shed()
}

func (r *rules) WayKeys(s core.Symbol) []tree.Name {
	keys := append(implicitKeys(s), words.outDir, words.paste, nameOf("format_ident"))
	if s.File.Outline.MayMention(words.include) {
		keys = append(keys, words.include)
	}
	return keys
}

// patternWay reports a constant or variant that is named like a variable (the Reference, "Identifier patterns").
func (r *rules) patternWay(local tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	name := local.Child(role.Name)
	isMatched := func(s core.Symbol) bool {
		return s.Kind() == tree.Constant || s.Kind() == tree.EnumMember || s.Kind() == tree.Struct
	}
	if !name.Exists() || !wanted(name.Name()) || !slices.ContainsFunc(r.namesakesOf(name), isMatched) {
		return
	}
	if found := r.path(name, values); isMatched(found.symbol) && !found.symbol.IsOutside() {
		report(core.Way{At: name, Use: core.Read, Doubt: found.doubt, Targets: []core.Symbol{found.symbol}})
	}
}

// entryWay reports a function that a crate's root imports as main (the Reference, "Main functions").
func (r *rules) entryWay(item tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	path := item.Child(role.Path)
	name := cmp.Or(item.Child(role.Alias), path.LastName())
	if name.Name() != words.main || !wanted(path.LastName().Name()) {
		return
	}
	found := r.followUsePath(usePathOf(item, path), values, nil)
	if found.symbol.Exists() && r.Enclosing(item) == r.crateOf(r.Enclosing(item)).root.Top() {
		report(core.Way{At: name, Via: via.Framework, Note: "the program starts here", Targets: found.answer().Targets})
	}
}

// includeWay reports the items that a file may use which include! brings into their module, and which was not read.
func (r *rules) includeWay(call tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	isRead := rusttree.IsExpanded(call) || call.First().Next().Text() == rusttree.Words
	if keyOf(call) != words.include || isRead || !wanted(words.include) {
		return
	}
	module := moduleOf(r.Enclosing(call))
	items := core.Keep(slices.Collect(module.Children()), func(s core.Symbol) bool { return s.Name() != 0 })
	if len(items) > 0 {
		note := "the code that is included here may use it"
		report(core.Way{At: call.Child(role.Callee), Doubt: core.UnknownMacro, Note: note, Targets: items})
	}
}

// includedWays reports the names in a file that is taken for code or for documentation, and is not parsed.
func includedWays(section tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	if section.Text() != rusttree.Words {
		return
	}
	for word := range section.Children() {
		if wanted(word.Name()) {
			pattern := core.Pattern{Name: word.Name(), Unparsed: true, IsEmbedded: section.Parent().Kind() == tree.Directive}
			if word.Op() != token.None {
				pattern.Before = word.Op().String()
			}
			report(core.Way{At: word, Doubt: core.Unparsed, Note: "that file has the name", Pattern: pattern})
		}
	}
}

// Proxies gives a trait's member that has no body the members that implement it: a call of one of those needs it.
func (r *rules) Proxies(s core.Symbol) (proxies []core.Proxy) {
	if s.Parent().Kind() != tree.Trait || !s.Has(mod.Forward) {
		return nil
	}
	for _, block := range r.catalog().byMember[s.Name()] {
		if i := r.implOf(block); i.trait.Names(s.Parent()) {
			proxies = append(proxies, core.Proxy{Symbol: i.member(s.Name(), values)})
		}
	}
	return proxies
}

func (r *rules) Entry(s core.Symbol) core.Entry {
	switch {
	case s.Kind() != tree.Function || s.Name() != words.main || !s.Parent().IsFile():
		return core.NoEntry
	case path.Base(s.File.Path) == "build.rs":
		return core.Helper
	}
	return core.Main
}
