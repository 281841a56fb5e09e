package settings

import (
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/editorconfig"
)

var (
	lineEnds = map[string]string{"lf": LF, "crlf": CRLF, "cr": CR}
	charsets = map[string]string{
		"latin1": "latin1", "utf-8": "utf-8", "utf-8-bom": "utf-8-bom", "utf-16be": "utf-16be", "utf-16le": "utf-16le",
	}
)

// properties holds, for each property that we support, what sets its rule and tells whether the value was valid.
var properties = map[string]func(*Rules, entry) bool{
	"charset":                  func(r *Rules, e entry) bool { return setChoice(r, &r.Charset, e, charsets) },
	"end_of_line":              func(r *Rules, e entry) bool { return setChoice(r, &r.EndOfLine, e, lineEnds) },
	"indent_style":             func(r *Rules, e entry) bool { return setChoice(r, &r.IndentStyle, e, indentStyles) },
	"insert_final_newline":     func(r *Rules, e entry) bool { return setChoice(r, &r.FinalNewline, e, booleans) },
	"trim_trailing_whitespace": func(r *Rules, e entry) bool { return setChoice(r, &r.TrimTrailing, e, booleans) },
	"tab_width":                func(r *Rules, e entry) bool { return r.setNumber(&r.TabWidth, e, 1) },
	"indent_size": func(r *Rules, e entry) bool {
		if e.value == Tab {
			r.IndentSize = Value[int]{r.TabWidth.Value, e.Place}
			return true
		}
		return r.setNumber(&r.IndentSize, e, 1)
	},
	"max_line_length": func(r *Rules, e entry) bool {
		if e.value == "off" {
			r.MaxLineLength = Value[int]{0, e.Place}
			return true
		}
		return r.setNumber(&r.MaxLineLength, e, 1)
	},
}

func (r *Rules) applyEditorConfig(resolver *editorconfig.Resolver, file string) {
	for _, config := range resolver.Files(file) {
		r.Files = append(r.Files, config.Path)
		for _, problem := range config.Problems {
			r.invalid(problem.Place, "%s", problem.Message)
		}
	}
	for _, property := range editorconfig.Merge(r.withoutInvalid(resolver.Assignments(file))) {
		if !strings.EqualFold(property.Value, editorconfig.Unset) {
			r.Properties = append(r.Properties, property)
		}
	}
	for _, property := range editorconfig.Imply(r.Properties) {
		if set := properties[property.Name]; set != nil {
			set(r, entryOf(property))
		}
	}
}

func entryOf(p editorconfig.Property) entry {
	return entry{key: p.Name, value: p.Value, Place: p.Place}
}

// withoutInvalid reports and drops bad values before assignments are merged, so that the earlier value survives.
// It reports unsupported properties too, but keeps them for the native formatters.
func (r *Rules) withoutInvalid(assignments []editorconfig.Property) []editorconfig.Property {
	var valid []editorconfig.Property
	var trial Rules
	for _, property := range assignments {
		set := properties[property.Name]
		switch {
		case strings.EqualFold(property.Value, editorconfig.Unset):
		case property.Name == generatedCode:
		case set == nil:
			message := fmt.Sprintf("the property %q is not supported, so it is not audited", property.Name)
			trial.Problems = append(trial.Problems, Problem{Unsupported: true, Message: message, Place: property.Place})
		case !set(&trial, entryOf(property)):
			continue
		}
		valid = append(valid, property)
	}
	r.Problems = append(r.Problems, trial.Problems...)
	return valid
}
