package tree

// Form is what a form's tree has besides the nodes of the code that it stands for. That of an outline is empty.
// A name that the form does not spell is Synthetic, and covers text only if the form implies it.
type Form struct {
	Bindings map[uint32]Binding // by the offset of a name
	Code     []Span             // where it has plain code, whose uses are no bindings
}

// Binding is what a form tells about one of its names.
type Binding struct {
	Handler Handler
	Note    string // what is bound: "SaveButton.OnClick"
}

// Handler says that a name is sought only among the members of the form's class, and how surely it is one.
type Handler uint8

// The kinds of Handler.
const (
	NoHandler    Handler = iota
	MaybeHandler         // it is plain text, unless a member fits
	AnyHandler           // a base outside the workspace may have it
	OwnHandler           // the workspace must declare it
	LateMember           // no handler, but a member of a stated type, or else of any object that stands in for that
)
