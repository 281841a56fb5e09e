package delphi

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var (
	nameRegister   = nameOf("Register")
	nameEnumerator = nameOf("enumerator")

	// remoteInterfaces are the roots of what Automation and web services call by name.
	remoteInterfaces = namesOf("IDispatch IInvokable")
	// managingOperators run when a record is made, copied or dropped ("Custom Managed Records").
	managingOperators = namesOf("Initialize Finalize Assign Copy AddRef")
)

// Exposure names what the run-time library, the IDE, frameworks and other languages call by themselves.
func (r *rules) Exposure(s symbol) core.Exposure {
	if s.Has(mod.Implementation) && !s.Has(mod.Exported) {
		return core.Exposure{}
	}
	if attribute := r.attributeOf(s); attribute.Exists() {
		return registered("has the attribute " + attribute.Text())
	}
	if delphitree.Directive(s.Node(), nameEnumerator).Exists() {
		return core.Exposure{Via: via.Implicit, Doubt: core.InvokedImplicitly}
	}
	switch s.Kind() {
	case tree.Function:
		return r.exposureOfFunction(s)
	case tree.Method:
		return r.exposureOfMethod(s)
	case tree.Operator:
		return exposureOfOperator(s)
	case tree.Constructor, tree.Destructor:
		if s.Has(mod.Static) {
			return registered("its unit runs it when the program starts or ends")
		}
	case tree.Property:
		if exposure := r.exposureOfProperty(s); exposure.Exists() {
			return exposure
		}
	case tree.Field:
		if r.hasFixedLayout(s.Parent()) {
			return core.Exposure{Via: via.Outside, Note: "outside code may rely on its record's layout"}
		}
	}
	return r.exposureByOwner(s)
}

func registered(note string) core.Exposure { return core.Exposure{Via: via.Framework, Note: note} }

// attributeOf returns the name of the first attribute of s that is not the compiler's own, or none.
func (r *rules) attributeOf(s symbol) tree.Node {
	holder := s.Node()
	if holder.Parent().Kind() == tree.Group {
		holder = holder.Parent()
	}
	for section := range holder.All(role.Attribute) {
		for attribute := range section.Children() {
			name := attribute.LastName()
			if b := r.bind(name); name.Exists() && (len(b.members) == 0 || b.members[0].File != r.units.system) {
				return name
			}
		}
	}
	return tree.Node{}
}

// exposureByOwner takes the state of a type that has an attribute to be read by whatever reads that.
func (r *rules) exposureByOwner(s symbol) core.Exposure {
	if r.reflectedAs(s)&state == 0 {
		return core.Exposure{}
	}
	if attribute := r.attributeOf(s.Parent()); attribute.Exists() {
		return registered("its type has the attribute " + attribute.Text())
	}
	return core.Exposure{}
}

func (r *rules) exposureOfFunction(s symbol) core.Exposure {
	switch {
	case s.Has(mod.Exported):
		return core.Exposure{Via: via.FFI}
	case s.Name() == nameRegister && isExported(s) && !s.Node().Child(role.Param).Exists():
		return core.Exposure{Via: via.Framework, Note: "the IDE calls it to install components", ByName: true}
	case s.Has(delphitree.Native) && !s.Has(mod.Extern) && linksObjectFile(s.File):
		return core.Exposure{Via: via.Outside, Note: "an object file that its unit links may call it", ByName: true}
	}
	return core.Exposure{}
}

// linksObjectFile reports whether a unit has a routine that is external in no library ("Linking to Object Files").
func linksObjectFile(file *core.File) bool {
	if !file.Outline.MayMention(nameExternal) {
		return false
	}
	for s := range file.Symbols() {
		if s.Has(mod.Extern) && !delphitree.Directive(s.Node(), nameExternal).Child(role.Path).Exists() {
			return true
		}
	}
	return false
}

func (r *rules) exposureOfMethod(s symbol) core.Exposure {
	if message := delphitree.Directive(s.Node(), nameMessage); message.Exists() {
		return registered("handles the message " + cmp.Or(message.First().LastName(), message.First()).Text())
	}
	if r.isTest(s) {
		return core.Exposure{Via: via.Framework, Note: "may be a test", Holder: s}
	}
	if s.Has(delphitree.Published) {
		return registered("is published, so RTTI can find it")
	}
	for _, property := range r.propertiesServedBy(s) {
		if exposure := cmp.Or(r.exposureOfProperty(property), r.exposureByAttribute(property)); exposure.Exists() {
			return registered("serves " + property.Text() + ", which " + exposure.Note)
		}
	}
	implemented, _ := r.Overridden(s)
	if r.isRemote(s) || slices.ContainsFunc(implemented, r.isRemote) {
		return core.Exposure{Via: via.Outside, Note: "other programs can call it through its interface"}
	}
	return core.Exposure{}
}

func (r *rules) exposureByAttribute(property symbol) core.Exposure {
	if r.attributeOf(property).Exists() || r.exposureByOwner(property).Exists() {
		return registered("a framework reads")
	}
	return core.Exposure{}
}

// isTest takes the public methods of a fixture, and the published ones of its descendants.
func (r *rules) isTest(s symbol) bool {
	if s.Has(mod.Test) || !s.Has(delphitree.Published|delphitree.Unlabeled) {
		return s.Has(mod.Test) && s.Has(mod.Public)
	}
	for ancestor := range r.ancestors(genericInstance(s.Parent())) {
		if isOwn(ancestor) && ancestor.Symbol.Has(mod.Test) {
			return true
		}
	}
	return false
}

// propertiesServedBy returns the properties that a method is an accessor of, and their redeclarations.
func (r *rules) propertiesServedBy(s symbol) (properties []symbol) {
	for _, property := range r.propertiesNaming(s) {
		if !slices.Contains(r.accessors(member{symbol: property}, nameRead, nameWrite), s) {
			continue
		}
		properties = append(properties, property)
		for _, proxy := range r.Proxies(property) {
			properties = append(properties, proxy.Symbol)
		}
	}
	return properties
}

// isRemote reports whether a method belongs to an interface of COM or of a web service.
func (r *rules) isRemote(method symbol) bool {
	if method.Parent().Kind() != tree.Interface || method.IsOutside() {
		return false
	}
	for ancestor := range r.ancestors(genericInstance(method.Parent())) {
		if ancestor.Is(core.Named) && slices.Contains(remoteInterfaces, ancestor.Symbol.Name()) {
			return true
		}
	}
	return method.Has(delphitree.Native) || delphitree.Directive(method.Node(), nameDispid).Exists()
}

func exposureOfOperator(s symbol) core.Exposure {
	isListed := func(table map[tree.Name][]tree.Name) bool {
		for _, names := range table {
			if slices.Contains(names, s.Name()) {
				return true
			}
		}
		return false
	}
	switch {
	case slices.Contains(managingOperators, s.Name()):
		return core.Exposure{Via: via.Framework, Note: "runs when a record is made, copied or dropped", ByName: true}
	case isRecordOperator(s) && (isConversion(s) || isListed(binaryOperators) || isListed(unaryOperators)):
		return core.Exposure{}
	}
	return core.Unlisted
}

func (r *rules) exposureOfProperty(s symbol) core.Exposure {
	if implements := delphitree.Directive(s.Node(), nameImplements); implements.Exists() {
		return registered("implements " + implements.First().LastName().Text())
	}
	if r.isPublished(s) {
		return core.Exposure{Via: via.Framework, Note: "is published, so streaming reads and sets it", ByName: true}
	}
	return core.Exposure{}
}

// isPublished also takes the members with no visibility in a class that descends, or may, from one
// that is compiled under {$M+} ("Published Members").
func (r *rules) isPublished(s symbol) bool {
	if !s.Has(delphitree.Unlabeled) || s.Has(delphitree.Published) || s.Parent().Kind() != tree.Class {
		return s.Has(delphitree.Published)
	}
	for ancestor := range r.ancestors(genericInstance(s.Parent())) {
		if !ancestor.Is(core.Named) || ancestor.Symbol.Has(delphitree.HasTypeInfo) {
			return true
		}
	}
	return false
}

// hasFixedLayout reports whether a record is packed, or passed to a routine of another language, also by a pointer.
func (r *rules) hasFixedLayout(record symbol) bool {
	if record.Kind() != tree.Record || record.Name() == 0 {
		return false
	}
	isNative := func(name tree.Name) bool { return r.units.facts().native[name] }
	return record.Has(delphitree.Native) || slices.ContainsFunc(r.WithAliases(tree.Delphi, record.Name()), isNative)
}
