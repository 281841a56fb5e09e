package form

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// This file has the bindings that start at the data context, which an element inherits from those around it.

var (
	namesSource = setOf(`Source RelativeSource ElementName XPath`)
	// changesContext matches the elements and properties whose bindings are applied to other objects.
	changesContext = newPattern(`(Template|Style|Theme|Resources|Columns?|Context|Presenter)$|\.\w*Binding$`)
)

// bindsToContext reports whether e is a binding that names no source.
func (e *element) bindsToContext() bool {
	hasSource := slices.ContainsFunc(e.attributes, func(a attribute) bool { return namesSource[a.name.text] })
	return (e.name.text == "Binding" || e.name.text == "CompiledBinding") && !hasSource && len(e.children) == 0
}

// writeBinding takes the path of a binding for a property of e.
func (w *xamlWriter) writeBinding(e *element, property string, path excerpt, depth int) {
	context, members := e.contextFor(property), path.names(".")
	if !context.isOwn() || members == nil {
		w.writeValue(e, "Path", path, depth)
		return
	}
	for _, member := range members {
		w.form.Bindings[uint32(member.at)] = tree.Binding{Handler: tree.LateMember}
	}
	w.writePath(w.valueOf(context), members)
}

// contextFor returns the type that is stated for the data context of a property's binding, if there is one.
func (e *element) contextFor(property string) xamlName {
	switch {
	case strings.HasSuffix(property, "Binding") && !e.isCondition():
		return xamlName{} // It is applied to each item, as DisplayMemberBinding is.
	case strings.HasSuffix(property, "Context"):
		e = e.parent
	}
	for ; e != nil; e = e.parent {
		if stated, states := e.statedContext(); states {
			return stated
		}
		// An application's control may set its own context.
		if changesContext().MatchString(e.name.text) || !e.resolve(e.name).isFramework() {
			break
		}
	}
	return xamlName{}
}

func (e *element) isCondition() bool {
	return e.name.text == "DataTrigger" || e.name.text == "Condition"
}

// statedContext reports whether e has a data context of its own, and returns the type of that if it is written.
func (e *element) statedContext() (_ xamlName, states bool) {
	written := e.directive("DataType")
	if strings.HasSuffix(e.name.text, "DataTemplate") {
		written = cmp.Or(written, e.attribute("DataType"))
	}
	if written.text != "" {
		return e.typeIn(written), true
	}
	for _, child := range e.children {
		_, property, _ := strings.Cut(child.name.text, ".")
		isContext := property == "DataContext" || property == "BindingContext"
		if isContext && len(child.children) > 0 && !strings.HasPrefix(child.name.text, "d:") {
			return child.children[0].resolve(child.children[0].name), true
		}
	}
	for _, a := range e.attributes {
		if !strings.HasSuffix(a.name.text, "DataContext") && a.name.text != "BindingContext" {
			continue
		}
		// An object that the designer makes is often a stand-in of another class.
		design := extensionIn(a.value)
		isMade := strings.EqualFold(design.attribute("IsDesignTimeCreatable").text, "true")
		if strings.HasSuffix(design.name.text, ":DesignInstance") && !isMade {
			return e.typeIn(cmp.Or(design.attribute("Type"), design.attribute(""))), true
		}
		states = true
	}
	return xamlName{}, states
}

// typeIn takes the name of a type, with or without x:Type around it.
func (e *element) typeIn(value excerpt) xamlName {
	if extension := extensionIn(value); e.resolve(extension.name).isDirective("Type") {
		value = cmp.Or(extension.attribute("TypeName"), extension.attribute(""))
	}
	return e.resolve(value)
}
