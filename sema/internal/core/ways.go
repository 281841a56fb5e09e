package core

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// WayRules tell the ways to an entity that no resolved name shows. With them, a list of uses can be proven whole.
type WayRules interface {
	// Ways reports the ways that a detail tree makes without a name of their own: strings, operators, loops,
	// reflection, objects that are handed to outside code. It may leave out those that have none of the wanted keys.
	Ways(root tree.Node, wanted func(key tree.Name) bool, report func(Way))

	// WayKeys returns the words, besides the names of s, of which a file has one if its Ways can reach s.
	// They may be mentioned or quoted.
	WayKeys(s Symbol) []tree.Name

	// WayFiles returns the files whose Ways can reach s, of those that no single key tells from the rest.
	WayFiles(s Symbol) []*File

	// Exposure tells how the declaration s is itself a way in, as by an attribute or a special name.
	Exposure(s Symbol) Exposure

	// Proxies returns the other entities whose uses are uses of s too, such as the property that an accessor serves.
	// The members that s overrides and its twins in inactive code count without being named.
	Proxies(s Symbol) []Proxy

	// PatternOf returns what is known of a name whose target is not. By default that is the Resolver's own.
	PatternOf(name tree.Node) Pattern

	// Admits reports whether a use that is known only by a Pattern could mean s, whose name fits.
	Admits(s Symbol, use *Pattern) bool

	// Markup tells how a form or page can name s.
	Markup(s Symbol) Markup

	// Phase tells when a name in a detail tree is evaluated.
	Phase(name tree.Node) Phase

	// Entry tells whether a program starts at a routine or file.
	Entry(s Symbol) Entry
}

// Way is one of the Ways. It has Targets, or else a Pattern.
type Way struct {
	At      tree.Node
	Span    tree.Span // the part of At that is cited, if not all
	Via     via.Kind
	Use     Use   // by default a call, or for an open way a read
	Doubt   Doubt // makes it a lead
	Note    string
	Targets []Symbol
	Pattern Pattern
	// Whether it would break if its targets were renamed follows from Via, unless one of these says otherwise.
	// A rename edits a string that IgnoresName, if its Span is the name.
	NeedsName, IgnoresName bool
}

// Pattern is what is known of a use whose target is not.
type Pattern struct {
	Name           tree.Name
	Prefix, Suffix string // in place of a Name that is put together at run time
	From           Symbol // the declaration or file in which it stands
	Unparsed       bool   // only its name is known
	IsMember       bool   // it stands after a receiver
	IsCall         bool
	Among          []Symbol // all that it may mean, if that is known; Admits is then not asked
	Reason         Doubt    // why a written name has no sure target
	IsData         bool     // it is used as no routine can be
	MayPassSelf    bool     // its first argument may be the receiver
	IsEmbedded     bool     // it is Unparsed, and stands in a doc test or the like
	Before         string   // the end of the text before an Unparsed word, in a file that is not damaged
	Facts          any      // what else its language's PatternOf has for Admits: plain data, as it is stored
	Arguments
}

// Arguments are what a call passes.
type Arguments struct {
	Positional int
	Labels     []tree.Name
	Spreads    bool // it may pass any number more
}

// PatternOf returns what the shape of the tree tells about a name.
func (r *Resolver) PatternOf(name tree.Node) Pattern {
	whole := name.Whole()
	pattern := Pattern{Name: name.Name(), From: r.Enclosing(name), IsCall: whole.Role() == role.Callee}
	pattern.IsMember = name.Role() == role.Member ||
		name.Parent().Kind() == tree.Generic && name.Parent().Role() == role.Member
	if !pattern.IsCall {
		return pattern
	}
	for argument := range whole.Parent().All(role.Argument) {
		switch label := argument.Child(role.Label); {
		case argument.Kind() == tree.Spread:
			pattern.Spreads = true
		case argument.Kind() == tree.Labeled && label.Exists():
			pattern.Labels = append(pattern.Labels, label.Name())
		default:
			pattern.Positional++
		}
	}
	return pattern
}

// Exposure is a way in that lies in a declaration. The zero Exposure is none.
// One via.FFI says that a native library exports it.
type Exposure struct {
	Via   via.Kind
	Doubt Doubt // says that its uses cannot be listed, which makes it a lead
	Note  string
	At    tree.Node // in an outline; by default the declaration's name
	// Holder is the variable or type whose users may run the declaration. By default it is a member's type.
	Holder Symbol
	// ByName says that the way goes by the declaration's name, which therefore cannot change.
	ByName bool
}

// Exists reports whether e is a way in.
func (e Exposure) Exists() bool { return e.Via != via.Name }

// Unlisted is the Exposure of what the language calls by its name, in places that are not worked out.
var Unlisted = Exposure{Via: via.Implicit, Doubt: InvokedImplicitly, ByName: true}

// Proxy is an entity whose uses count for another.
type Proxy struct {
	Symbol Symbol
	Via    via.Kind
	Doubt  Doubt
	// Only says that just its ways of that Via count, as those by which a type is handed on do for its fields.
	Only bool
}

// Passes reports whether a way to the proxy counts.
func (p Proxy) Passes(way via.Kind) bool { return !p.Only || way == p.Via }

// Markup is how a form or page can name a declaration.
type Markup uint8

// The kinds of Markup.
const (
	MaybeBound   Markup = iota // a member's name is a lead, unless the page names its type too
	BoundByName                // its name is enough
	BoundByOwner               // only a page that names its type can
	NeverBound
)

// Phase is when a name is evaluated.
type Phase uint8

// The phases.
const (
	WhenCalled Phase = iota // with the routine or initializer that it stands in
	OnImport                // when its file is first imported
	AsScript                // only when its file is run as a program
	Never                   // it is a type hint, or names a class with no use of its code
)

// Entry is how surely a program starts somewhere.
type Entry uint8

// The entries.
const (
	NoEntry Entry = iota
	Helper        // a program of the build
	Script        // a module that can also be run
	Main
)

// PlainWays are the WayRules of a language in which nothing is used without its name. A rule set embeds them.
type PlainWays struct{}

// Ways reports none.
func (PlainWays) Ways(tree.Node, func(tree.Name) bool, func(Way)) {}

// WayKeys returns none.
func (PlainWays) WayKeys(Symbol) []tree.Name { return nil }

// WayFiles returns none.
func (PlainWays) WayFiles(Symbol) []*File { return nil }

// Proxies returns none.
func (PlainWays) Proxies(Symbol) []Proxy { return nil }

// Admits rules nothing out.
func (PlainWays) Admits(Symbol, *Pattern) bool { return true }

// Markup rules nothing out.
func (PlainWays) Markup(Symbol) Markup { return MaybeBound }

// Phase is the same for every name.
func (PlainWays) Phase(tree.Node) Phase { return WhenCalled }
