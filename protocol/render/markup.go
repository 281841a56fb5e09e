package render

import (
	"regexp"
	"strings"
	"sync"
)

var docMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`</?(?:summary|remarks|para|c|code|b|i|example|value|returns|see|seealso|(?:type)?param(?:ref)?|exception)` +
		`(?: +\w+="([^"]*)")? *(/?)>`)
})

// withoutMarkup drops the XML tags of a C# or Delphi doc comment, and keeps the names that they refer to.
func withoutMarkup(doc string) string {
	if !strings.Contains(doc, "<summary>") {
		return doc
	}
	return docMarkup().ReplaceAllStringFunc(doc, func(tag string) string {
		switch parts := docMarkup().FindStringSubmatch(tag); {
		case tag == "<returns>":
			return "Returns: "
		case strings.HasPrefix(tag, "<seealso") && parts[2] != "":
			return "See " + parts[1] + "."
		case parts[1] != "" && parts[2] == "":
			return parts[1] + ": "
		default:
			return parts[1]
		}
	})
}
