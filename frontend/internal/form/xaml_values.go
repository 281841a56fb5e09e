package form

import "strings"

// plainValue matches a phrase with no sign of code, or a Boolean.
var plainValue = newPattern(`^[^\[(=]*\w\s+\w[^\[(=]*$|^(?i:true|false)$`)

// writeValue takes the value of an attribute, or of an argument of a markup extension.
func (w *xamlWriter) writeValue(e *element, key string, value excerpt, depth int) {
	isExtension := strings.HasPrefix(value.text, "{") && strings.HasSuffix(value.text, "}")
	switch {
	case strings.HasPrefix(value.text, "{}"):
	case isExtension && depth < maxDepth:
		w.writeExtension(e, key, value, depth+1)
	case captions[key], plainValue().MatchString(value.text):
	case namesObject[key] && w.fields[value.text] != nil:
		w.writePath(w.this(), []excerpt{value})
	case strings.Contains(value.text, ":") && e.resolve(value).isOwn():
		w.writeStatic(e.resolve(value))
		// What follows the type may be a property of its objects.
		_, members, _ := value.cut(".")
		w.leave(members)
	default:
		w.leave(value)
	}
}

// extensionIn returns a markup extension as the element that it is short for, or else an empty one.
//
// Extension = "{" Name [ Argument { "," Argument } ] "}" .
// Argument  = [ Name "=" ] Value .
func extensionIn(value excerpt) *element {
	if !strings.HasPrefix(value.text, "{") || !strings.HasSuffix(value.text, "}") {
		return new(element)
	}
	inside := value.slice(1, len(value.text)-1).trimmed()
	end := strings.IndexAny(inside.text+" ", " \t\r\n")
	extension := &element{name: inside.slice(0, end)}
	for _, argument := range splitArguments(inside.from(end)) {
		key, given, _ := argument.cut("=")
		key, given = key.trimmed(), given.trimmed()
		if !key.isName() || key == argument {
			key, given = excerpt{}, argument
		}
		extension.attributes = append(extension.attributes, attribute{key, given})
	}
	return extension
}

func (w *xamlWriter) writeExtension(e *element, property string, whole excerpt, depth int) {
	extension := extensionIn(whole)
	written := extension.name
	n := e.resolve(written)
	if !n.isFramework() {
		w.leave(written)
	}
	if n.isOwn() {
		class := implied{n.names[0].text + "Extension", n.names[0]}
		w.write(written.span(), "_ = new ", w.implementation(n.namespace, class), "();\n")
	}
	for _, argument := range extension.attributes {
		key, value := argument.name, argument.value
		switch isPath := key.text == "" || key.text == "Path" || key.text == "BindBack"; {
		case n.isDirective("Bind") && isPath:
			w.writeBind(e, value)
		case isPath && extension.bindsToContext():
			w.writeBinding(e, property, value, depth)
		case n.isDirective("Static") && e.resolve(value).isOwn():
			w.writeStatic(e.resolve(value))
		case n.isFramework() && strings.HasSuffix(written.text, "Resource") && !strings.HasPrefix(value.text, "{"):
		case n.isFramework() && key.text == "Mode":
		case n.isDirective("Reference"):
			w.writeValue(e, "ElementName", value, depth)
		default:
			w.writeValue(e, key.text, value, depth)
		}
		if !n.isFramework() {
			w.leave(key)
		}
	}
}

// splitArguments cuts at the commas outside brackets and quotes.
func splitArguments(list excerpt) (arguments []excerpt) {
	start, depth, isQuoted := 0, 0, false
	for i, c := range []byte(list.text + ",") {
		switch {
		case c == ',' && depth == 0 && !isQuoted, i == len(list.text):
			arguments = append(arguments, list.slice(start, i).trimmed())
			start = i + 1
		case c == '\'':
			isQuoted = !isQuoted
		case isQuoted:
		case strings.IndexByte("{([", c) >= 0:
			depth++
		case strings.IndexByte("})]", c) >= 0:
			depth--
		}
	}
	return arguments
}

func (w *xamlWriter) this() []any {
	if w.isCpp {
		return []any{"this->"}
	}
	return []any{"this."}
}

// bindPath matches a string, or a run of names and whether it goes on from a call, cast or subscript.
var bindPath = newPattern(`'[^']*'|&\w+;|([.)]\(?)?([\pL_][\pL\pN_:.]*[\pL\pN_]|[\pL_])`)

// writeBind takes the paths of x:Bind. They start at the page or, in a template, at its x:DataType.
func (w *xamlWriter) writeBind(e *element, value excerpt) {
	var receiver []any
	switch template := e.template(); {
	case template != nil:
		dataType := template.resolve(template.directive("DataType"))
		if dataType.isOwn() {
			receiver = w.valueOf(dataType)
		}
	case w.hasClass:
		receiver = w.this()
	}
	for _, match := range value.matches(bindPath) {
		written := match[2]
		switch n := e.resolve(written); {
		case written.text == "", strings.Contains(written.text, ":") && n.isFramework():
		case match[1].text != "" || n.names == nil:
			w.leave(written)
		case strings.Contains(written.text, ":") && n.isOwn():
			w.writeStatic(n)
		case strings.Contains(written.text, ":") || receiver == nil:
			w.leave(written)
		default:
			w.writePath(receiver, n.names)
		}
	}
}
