package tree

import (
	"iter"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Span is a half-open range of byte offsets. Offsets past the file's own text lie in its Fragments.
type Span struct{ Start, End uint32 }

// Contains reports whether offset lies in s or touches its end, as a cursor may.
func (s Span) Contains(offset uint32) bool { return s.Start <= offset && offset <= s.End }

// Flags are facts about one node.
type Flags uint8

// The flags.
const (
	Synthetic Flags = 1 << iota // made by a macro's body or implied; its span is the place of expansion
	Written                     // the name is assigned to or bound
	Declares                    // an Ident that is a declaration by itself, of the Kind in its operator
	Pruned                      // an outline left out the children; the detail has them
	Doubtful                    // parsed by shape, inside or beside an unknown macro
	FlagA                       // free for a frontend and its rules to agree on
	FlagB
	FlagC
)

// Raw is a stored node. Files hold them in preorder, and parsers build them in postorder.
type Raw struct {
	Kind  Kind
	Role  role.Role
	Op    token.Kind
	Flags Flags
	Size  uint32 // the number of nodes in the subtree
	Value uint32 // modifiers or a word, by Kind
	Span
}

// Node is a place in a File. The zero Node is "none": it has no kind, name or children,
// so lookups can be chained without checks.
type Node struct {
	file *File
	at   uint32
}

var noRaw = Raw{Size: 1}

func (n Node) raw() *Raw {
	if n.file == nil {
		return &noRaw
	}
	return &n.file.Nodes[n.at]
}

// Exists reports whether n is a node rather than "none".
func (n Node) Exists() bool { return n.file != nil }

// File returns the tree that n belongs to.
func (n Node) File() *File { return n.file }

// Index returns n's position in preorder, which suits side tables.
func (n Node) Index() int { return int(n.at) }

// End returns the Index that follows n's subtree.
func (n Node) End() int { return int(n.at + n.raw().Size) }

// Kind returns the node's shape.
func (n Node) Kind() Kind { return n.raw().Kind }

// Role returns the part that n plays in its parent.
func (n Node) Role() role.Role { return n.raw().Role }

// Op returns the node's operator.
func (n Node) Op() token.Kind { return n.raw().Op }

// Is reports whether n has any of flags.
func (n Node) Is(flags Flags) bool { return n.raw().Flags&flags != 0 }

// Span returns the text that n covers.
func (n Node) Span() Span { return n.raw().Span }

// Modifiers returns the modifiers of n and of the Group that holds it.
func (n Node) Modifiers() mod.Set {
	raw := n.raw()
	if !raw.Kind.HasModifiers() {
		return 0
	}
	if group := n.Parent(); group.Kind() == Group && raw.Role == role.None {
		return mod.Set(raw.Value | group.raw().Value)
	}
	return mod.Set(raw.Value)
}

// word returns n's own word, or the word of the name that it declares.
func (n Node) word() uint32 {
	raw := n.raw()
	if !raw.Kind.HasModifiers() {
		return raw.Value
	}
	if name := n.Child(role.Name).raw(); !name.Kind.HasModifiers() {
		return name.Value
	}
	return 0
}

// Name returns the node's word; for a declaration, the declared name.
func (n Node) Name() Name {
	if n.file == nil {
		return 0
	}
	return n.file.Names[n.word()]
}

// Text is Name as it is spelled.
func (n Node) Text() string {
	if n.file == nil {
		return ""
	}
	return n.file.Spelling(n.word())
}

// Parent returns the node that holds n.
func (n Node) Parent() Node {
	if n.at == 0 {
		return Node{}
	}
	return Node{n.file, n.file.parentTable()[n.at]}
}

// Ancestor returns the nearest node above n that is of one of the kinds.
func (n Node) Ancestor(kinds ...Kind) Node {
	for n = n.Parent(); n.Exists() && !slices.Contains(kinds, n.Kind()); {
		n = n.Parent()
	}
	return n
}

// TopOfChain returns the outermost node that grew from n by operators, members, calls and subscripts, or n itself.
// It takes one step, so a walk to the root that uses it is as short as the real nesting, however long the chains.
func (n Node) TopOfChain() Node {
	if n.file == nil {
		return n
	}
	return Node{n.file, n.file.chainTable()[n.at]}
}

// Whole returns the qualified or generic name that ends in the Ident n. It undoes LastName.
func (n Node) Whole() Node {
	for n.Role() == role.Member || n.Role() == role.Receiver && n.Parent().Kind() == Generic {
		n = n.Parent()
	}
	return n
}

// First returns n's first child.
func (n Node) First() Node {
	if n.raw().Size == 1 {
		return Node{}
	}
	return Node{n.file, n.at + 1}
}

// Next returns the sibling after n.
func (n Node) Next() Node {
	next := Node{n.file, n.at + n.raw().Size}
	if !n.Parent().Holds(next) {
		return Node{}
	}
	return next
}

// Last returns n's last child.
func (n Node) Last() (last Node) {
	for child := range n.Children() {
		last = child
	}
	return last
}

// Holds reports whether other is n or lies below it.
func (n Node) Holds(other Node) bool {
	return n.file != nil && n.file == other.file && other.at-n.at < n.raw().Size
}

// Child returns the first child that plays r.
func (n Node) Child(r role.Role) Node {
	for at, end := n.at+1, n.at+n.raw().Size; at < end; at += n.file.Nodes[at].Size {
		if n.file.Nodes[at].Role == r {
			return Node{n.file, at}
		}
	}
	return Node{}
}

// Shared is Child, but also looks in the Group that holds n: the "int" of "int a, b;".
func (n Node) Shared(r role.Role) Node {
	if child := n.Child(r); child.Exists() || n.Parent().Kind() != Group {
		return child
	}
	return n.Parent().Child(r)
}

// Children yields n's children in order.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at, end := n.at+1, n.at+n.raw().Size; at < end; at += n.file.Nodes[at].Size {
			if !yield(Node{n.file, at}) {
				return
			}
		}
	}
}

// All yields the children that play r.
func (n Node) All(r role.Role) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at, end := n.at+1, n.at+n.raw().Size; at < end; at += n.file.Nodes[at].Size {
			if n.file.Nodes[at].Role == r && !yield(Node{n.file, at}) {
				return
			}
		}
	}
}

// Count returns the number of children that play r.
func (n Node) Count(r role.Role) (count int) {
	for range n.All(r) {
		count++
	}
	return count
}

// Subtree yields n and all below it in preorder. It needs no stack, however deep the tree.
func (n Node) Subtree() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at, end := n.at, n.at+n.raw().Size; n.file != nil && at < end; at++ {
			if !yield(Node{n.file, at}) {
				return
			}
		}
	}
}

// Any reports whether n or a node below it passes a test.
func (n Node) Any(test func(Node) bool) bool {
	for part := range n.Subtree() {
		if test(part) {
			return true
		}
	}
	return false
}

// Walk visits the nodes below n in preorder, and skips the children of those for which visit returns false.
func (n Node) Walk(visit func(Node) bool) {
	for at, end := n.at+1, n.at+n.raw().Size; at < end; {
		if visit(Node{n.file, at}) {
			at++
		} else {
			at += n.file.Nodes[at].Size
		}
	}
}

// LastName returns the Ident that a possibly qualified, generic or called name ends in:
// the C of "A.B<int>.C<T>(x)".
func (n Node) LastName() Node {
	for {
		switch n.Kind() {
		case Ident:
			return n
		case Member:
			n = n.Child(role.Member)
		case Generic:
			n = n.Child(role.Receiver)
		case Call:
			n = n.Child(role.Callee)
		case BaseType, QualifiedType, ReferenceType, PointerType, Attribute, Paren:
			n = n.firstOr(role.Type)
		default:
			return Node{}
		}
	}
}

func (n Node) firstOr(preferred role.Role) Node {
	if child := n.Child(preferred); child.Exists() {
		return child
	}
	return n.First()
}
