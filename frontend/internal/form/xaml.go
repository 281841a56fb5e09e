package form

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// xamlWriter drafts what the XAML compiler adds to a page's class: InitializeComponent and, in C#, the named fields.
type xamlWriter struct {
	*Draft
	root     *element
	isCpp    bool
	hasClass bool
	fields   map[string]*element // nil where a template has the name too
}

// xamlName is a name with its prefix worked out.
type xamlName struct {
	names     []excerpt // a type, and perhaps members
	namespace []excerpt // in code, if the prefix stands for one
	uri       string
}

func (n xamlName) isOwn() bool { return n.namespace != nil && n.names != nil }

// isDirective reports whether n is one of XAML's own, such as x:Name.
func (n xamlName) isDirective(name string) bool {
	return strings.HasSuffix(n.uri, "/xaml") && len(n.names) == 1 && n.names[0].text == name
}

var frameworkURI = newPattern(`^https?://(schemas\.(microsoft|openxmlformats)\.|xamarin\.|github\.com/avaloniaui)`)

// isFramework reports whether n names nothing of an application's.
func (n xamlName) isFramework() bool {
	return frameworkURI().MatchString(n.uri) && !strings.HasSuffix(n.uri, "/global")
}

// usualURIs stand in for declarations that the framework makes, or that a fragment lacks.
var usualURIs = map[string]string{
	"xmlns":   "http://schemas.microsoft.com/winfx/2006/xaml/presentation",
	"xmlns:x": "http://schemas.microsoft.com/winfx/2006/xaml",
}

func (e *element) resolve(written excerpt) (n xamlName) {
	declaration := "xmlns"
	prefix, local, isPrefixed := written.cut(":")
	if isPrefixed {
		declaration, written = "xmlns:"+prefix.text, local
	}
	var uri excerpt
	for ; e != nil && uri.text == ""; e = e.parent {
		uri = e.attribute(declaration)
	}
	n.names, n.uri = written.names("."), cmp.Or(uri.text, usualURIs[declaration])
	if scheme, rest, _ := uri.cut(":"); scheme.text == "clr-namespace" || scheme.text == "using" {
		namespace, _, _ := rest.cut(";")
		n.namespace = namespace.names(".")
	}
	return n
}

func (e *element) directive(name string) excerpt {
	for _, a := range e.attributes {
		if strings.HasSuffix(a.name.text, ":"+name) && e.resolve(a.name).isDirective(name) {
			return a.value
		}
	}
	return excerpt{}
}

// objectName returns the name that an element gives to its object. An application's type may mean anything by Name.
func (e *element) objectName() excerpt {
	name := e.directive("Name")
	if name.text == "" && e.attribute("Name").text != "" && e.resolve(e.name).isFramework() {
		name = e.attribute("Name")
	}
	return name
}

// template returns the nearest element around e that has names of its own, or nil.
func (e *element) template() *element {
	for e = e.parent; e != nil && (!strings.HasSuffix(e.name.text, "Template") || strings.Contains(e.name.text, ".")); {
		e = e.parent
	}
	return e
}

func readXAML(d *Draft) {
	w := &xamlWriter{Draft: d, root: d.readXML(), isCpp: d.language == tree.Cpp, fields: map[string]*element{}}
	if w.root == nil {
		return
	}
	class := w.root.directive("Class").names(".")
	w.hasClass = class != nil
	named := w.survey()
	if w.isCpp {
		w.openFunction(class)
	} else {
		w.openClass(class)
	}
	if w.hasClass {
		w.writeType(xamlName{names: class[len(class)-1:], namespace: class[:len(class)-1]}, false)
	}
	for e := range w.root.all() {
		w.writeElement(e)
	}
	d.write(w.root.whole, "}\n")
	w.writeFields(class, named)
}

// writeFields ends the class. In C++ they are accessors of a generated base, which is named for the page.
func (w *xamlWriter) writeFields(class []excerpt, named []*element) {
	switch {
	case !w.isCpp:
		for _, e := range named {
			w.write(e.tag, "internal ", w.typeOf(e), " ", e.objectName(), ";\n")
		}
		w.write(w.root.whole, "}\n")
	case len(named) > 0:
		w.write("namespace ", w.scope(class[:len(class)-1]), "implementation {\n")
		w.write("struct ", class[len(class)-1].text, "_xaml {\n")
		for _, e := range named {
			w.write(e.tag, w.typeOf(e), " ", e.objectName(), "(", w.typeOf(e), " = {}) {}\n")
		}
		w.write(w.root.whole, "};\n}\n")
	}
}

// survey returns the elements that become fields.
func (w *xamlWriter) survey() (named []*element) {
	for e := range w.root.all() {
		name := e.objectName()
		_, isTaken := w.fields[name.text]
		switch {
		case !name.isName() || !w.hasClass:
		case e.template() != nil || isTaken:
			w.fields[name.text] = nil
		default:
			w.fields[name.text] = e
			named = append(named, e)
		}
	}
	return named
}

func (w *xamlWriter) openClass(class []excerpt) {
	name := []any{"class ", identifier(path.Base(w.path))}
	if w.hasClass {
		name = []any{"partial class ", class[len(class)-1], " : ", w.typeOf(w.root)}
	}
	if len(class) > 1 {
		w.write(w.root.whole, "namespace ", joined(class[:len(class)-1], "."), ";\n")
	}
	w.write(w.root.whole, name, tree.Span{Start: w.root.tag.End, End: w.root.whole.End}, " {\n")
	w.write(w.root.tag, "public void InitializeComponent() ", w.root.whole, "{\n")
}

var prefixedName = newPattern(`\w:([A-Z]\w*)`)

// openFunction includes the headers that C++/WinRT expects to be named for the classes.
func (w *xamlWriter) openFunction(class []excerpt) {
	stems := []string{strings.TrimSuffix(path.Base(w.path), path.Ext(w.path))}
	for _, match := range w.text.matches(prefixedName) {
		stems = append(stems, match[1].text)
	}
	slices.Sort(stems)
	w.write("#include <winrt/base.h>\n")
	for _, stem := range slices.Compact(stems) {
		for _, header := range []string{identifier(stem) + ".h", identifier(stem) + ".xaml.h"} {
			if len(w.find(header, false)) == 1 {
				w.write(`#include "`, header, "\"\n")
			}
		}
	}
	name := []any{identifier(path.Base(w.path))}
	if w.hasClass {
		name = []any{w.implementation(class[:len(class)-1], class[len(class)-1]), "::InitializeComponent"}
	}
	w.write(w.root.whole, "void ", name, "() {\n")
}

// scope returns what stands before a name of a namespace.
func (w *xamlWriter) scope(namespace []excerpt) []any {
	root := "global::"
	if w.isCpp {
		root = "winrt::"
	}
	parts := []any{root}
	for _, name := range namespace {
		parts = append(parts, name, w.language.Separator())
	}
	return parts
}

// projected returns the name of a type as other code knows it.
func (w *xamlWriter) projected(n xamlName) []any { return []any{w.scope(n.namespace), n.names[0]} }

// implementation returns the name of the class that has a type's code.
func (w *xamlWriter) implementation(namespace []excerpt, name any) []any {
	if w.isCpp {
		return []any{w.scope(namespace), "implementation::", name}
	}
	return []any{w.scope(namespace), name}
}

// typeOf returns the type in a declaration, which takes no text from outside the element's tag.
func (w *xamlWriter) typeOf(e *element) []any {
	if name := e.resolve(e.name); name.isOwn() {
		scope := w.scope(nil)
		for _, part := range name.namespace {
			scope = append(scope, w.language.Syntax().Escape, part.text, w.language.Separator())
		}
		return append(scope, name.names[0])
	}
	controls := "global::System.Windows.Controls."
	if w.isCpp {
		controls = "winrt::Windows::UI::Xaml::Controls::"
	}
	return []any{controls, identifier(e.name.text[strings.IndexByte(e.name.text, ':')+1:])}
}

func (w *xamlWriter) writeType(n xamlName, isMade bool) {
	switch at, class := n.names[0].span(), w.implementation(n.namespace, n.names[0]); {
	case isMade:
		w.write(at, "_ = new ", class, "();\n")
	case w.isCpp:
		w.write(at, "sizeof(", class, " *);\n")
	default:
		w.write(at, "_ = default(", class, ");\n")
	}
}

// valueOf returns the start of a statement that selects a member of some value of a type.
func (w *xamlWriter) valueOf(n xamlName) []any {
	if w.isCpp {
		return []any{w.projected(n), " _{}; _."}
	}
	return []any{"default(", w.projected(n), ")."}
}

// writePath reads one member after another.
func (w *xamlWriter) writePath(receiver []any, members []excerpt) {
	if w.isCpp {
		w.write(members[0].span(), "{", receiver, joined(members, "()."), "();}\n")
	} else {
		w.write(members[0].span(), "_ = ", receiver, joined(members, "."), ";\n")
	}
}

// writeStatic takes a type, with or without static members.
func (w *xamlWriter) writeStatic(n xamlName) {
	w.writeType(n, false)
	if len(n.names) > 1 {
		w.writePath([]any{w.projected(n), w.language.Separator()}, n.names[1:])
	}
}

func (w *xamlWriter) writeSetter(owner xamlName, property excerpt) {
	if w.isCpp {
		w.write(property.span(), "{", w.valueOf(owner), property, "({});}\n")
	} else {
		w.write(property.span(), w.valueOf(owner), property, " = default;\n")
	}
}

// writeProperty takes "Type.Name", which is attached unless the object is of that type.
func (w *xamlWriter) writeProperty(n xamlName, object *element) {
	if owner := object.resolve(object.name); owner.isOwn() && owner.names[0].text == n.names[0].text {
		w.writeSetter(n, n.names[1])
		return
	}
	w.writeType(n, false)
	name := n.names[1].text
	for _, member := range []string{"Get" + name, "Set" + name, name + "Property"} {
		w.write(n.names[1].span(), "_ = ", w.projected(n), w.language.Separator(), implied{member, n.names[1]}, ";\n")
	}
	w.leave(n.names[1])
}

func (w *xamlWriter) writeElement(e *element) {
	owner := e.resolve(e.name)
	for _, tag := range []excerpt{e.name, e.endName} {
		switch n := e.resolve(tag); {
		case n.isFramework():
		case !n.isOwn():
			w.leave(tag)
		case len(n.names) > 1:
			w.writeProperty(n, e.parent)
		default:
			w.writeType(n, tag == e.name && e != w.root)
		}
	}
	if !owner.isFramework() || owner.isDirective("Code") || e.name.text == "Setter.Value" {
		w.leave(e.content)
	}
	for _, a := range e.attributes {
		if !strings.HasPrefix(a.name.text, "xmlns") {
			w.writeAttribute(e, owner, a)
		}
	}
}

func (w *xamlWriter) writeAttribute(e *element, owner xamlName, a attribute) {
	switch n := e.resolve(a.name); {
	case n.isDirective("Class"), n.isDirective("Name") && w.isCpp:
		return
	case !strings.ContainsAny(a.name.text, ":.") && a.name.isName() && owner.isOwn():
		w.writeSetter(owner, a.name)
	case n.isOwn() && len(n.names) > 1:
		w.writeProperty(n, e)
	case !n.isFramework() || a.name.isName() && !owner.isFramework():
		w.leave(a.name)
	}
	key := a.name.text[strings.LastIndexAny(a.name.text, ":.")+1:]
	if a.value.isName() && w.hasClass && (events[key] || eventName().MatchString(key)) {
		binding := tree.Binding{Handler: tree.MaybeHandler, Note: cmp.Or(e.objectName().text, e.name.text) + "." + key}
		if events[key] && w.root.resolve(w.root.name).isFramework() && owner.isFramework() {
			binding.Handler = tree.OwnHandler
		}
		w.handler(a.value, 2, binding)
		if events[key] {
			return
		}
	}
	switch {
	case key == "Path" && e.bindsToContext():
		w.writeBinding(e, key, a.value, 0)
	case !strings.HasPrefix(a.name.text, "AutomationProperties."), strings.HasPrefix(a.value.text, "{"):
		w.writeValue(e, key, a.value, 0)
	}
}

var (
	// captions are the properties whose text names no code.
	captions = setOf(`Text Content Header Title ToolTip Label Description PlaceholderText Placeholder Watermark Uid Key
		Glyph FontFamily Ignorable StringFormat UpdateSourceTrigger ResourceKey AutomationId HorizontalAlignment
		VerticalAlignment HorizontalContentAlignment VerticalContentAlignment Background Foreground Width Height`)
	// eventName matches how the other events are named.
	eventName   = newPattern(`(ed|ing|Click|Down|Up|Enter|Leave|Move|Over|Focus|Wheel|Drop|Error|Handler)$|^On[A-Z]`)
	namesObject = setOf(`ElementName TargetName SourceName`)
	// events are the commonest of those that the frameworks' controls raise.
	events = setOf(`Click Clicked Loaded Unloaded Loading Initialized Closing Closed Opening Opened Activated
		Checked Unchecked Toggled SelectionChanged TextChanged ValueChanged SizeChanged DataContextChanged GotFocus
		LostFocus KeyDown KeyUp PreviewKeyDown PreviewKeyUp MouseDown MouseUp MouseMove MouseEnter MouseLeave MouseWheel
		MouseDoubleClick MouseLeftButtonDown MouseLeftButtonUp MouseRightButtonDown MouseRightButtonUp PointerPressed
		PointerReleased PointerMoved PointerEntered PointerExited Tapped DoubleTapped RightTapped ItemClick ItemInvoked
		Drop DragOver DragEnter DragLeave Executed CanExecute Startup Exit Completed Expanded Collapsed Deactivated`)
)
