package msbuild

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// unsupported stands for the result of a property function that we do not model.
// Like an unset property, it reads as empty.
const (
	unsupported     = unsetStart + unsupportedName + unsetEnd
	unsupportedName = "[property function]"
)

// Expression = ( Property | "[" Class "]::" Call ) { "." Call } .
func (e *Evaluation) expression(text string, at repo.Place) string {
	class, static, isStatic := strings.Cut(text, "]::")
	var value, rest string
	if isStatic && strings.HasPrefix(class, "[") {
		var c call
		c, rest = e.call(static, at)
		value = e.function(strings.ToLower(class[1+strings.LastIndexAny(class, "[."):]), c, at)
	} else {
		var name string
		name, rest, _ = strings.Cut(text, ".")
		value = e.lookup(name, at)
	}
	for rest != "" && value != unsupported && e.spend(len(value), at) {
		var c call
		c, rest = e.call(rest, at)
		value = method(plain(value), c)
	}
	if value == unsupported {
		e.meet(unknown)
	}
	return value
}

type call struct {
	name      string // in lower case
	arguments []string
}

func (c call) argument(i int) string {
	if i < len(c.arguments) {
		return plain(c.arguments[i])
	}
	return ""
}

// Call = Name [ "(" Argument { "," Argument } ")" ] . It also returns what follows the next dot.
func (e *Evaluation) call(text string, at repo.Place) (c call, rest string) {
	written := text
	if dot := indexOutside(text, '.'); dot >= 0 {
		written, rest = text[:dot], text[dot+1:]
	}
	name, arguments, _ := strings.Cut(strings.TrimSpace(written), "(")
	c.name = strings.ToLower(name)
	for arguments = strings.TrimSuffix(arguments, ")") + ","; arguments != ""; {
		comma := indexOutside(arguments, ',')
		if comma < 0 {
			break
		}
		c.arguments = append(c.arguments, e.expand(strings.Trim(strings.TrimSpace(arguments[:comma]), "'\"`"), at))
		arguments = arguments[comma+1:]
	}
	return c, rest
}

func method(value string, c call) string {
	first := c.argument(0)
	if strings.HasSuffix(c.argument(1), "IgnoreCase") && c.name != "replace" {
		value = strings.ToLower(value)
		first = strings.ToLower(first)
	}
	switch c.name {
	case "tostring", "value":
		if first == "" {
			return value
		}
	case "indexof":
		return strconv.Itoa(strings.Index(value, first))
	case "lastindexof":
		return strconv.Itoa(strings.LastIndex(value, first))
	case "substring":
		return substring(value, first, c.argument(1))
	case "contains":
		return strconv.FormatBool(strings.Contains(value, first))
	case "startswith":
		return strconv.FormatBool(strings.HasPrefix(value, first))
	case "endswith":
		return strconv.FormatBool(strings.HasSuffix(value, first))
	case "equals":
		return strconv.FormatBool(value == first)
	case "tolower", "tolowerinvariant":
		return strings.ToLower(value)
	case "toupper", "toupperinvariant":
		return strings.ToUpper(value)
	case "trim":
		return strings.Trim(value, first+" ")
	case "trimstart":
		return strings.TrimLeft(value, first+" ")
	case "trimend":
		return strings.TrimRight(value, first+" ")
	case "length":
		return strconv.Itoa(len(value))
	case "replace":
		if first != "" && strings.Count(value, first)*len(c.argument(1)) < maxExpanded {
			return strings.ReplaceAll(value, first, c.argument(1))
		}
	}
	return unsupported
}

func substring(value, from, length string) string {
	start, err := strconv.Atoi(from)
	if err != nil || start < 0 || start > len(value) {
		return unsupported
	}
	if length == "" {
		return value[start:]
	}
	size, err := strconv.Atoi(length)
	if err != nil || size < 0 || size > len(value)-start {
		return unsupported
	}
	return value[start : start+size]
}

// regex takes the patterns that mean the same to Go.
func (e *Evaluation) regex(c call, at repo.Place) string {
	text, pattern := c.argument(0), c.argument(1)
	if c.name != "replace" && strings.HasSuffix(c.argument(2), "IgnoreCase") {
		pattern = "(?i)" + pattern
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil || !e.spend((len(text)+1)*(len(pattern)+len(c.argument(2))), at) {
		return unsupported
	}
	switch c.name {
	case "ismatch":
		return strconv.FormatBool(compiled.MatchString(text))
	case "match":
		return compiled.FindString(text)
	case "replace":
		return compiled.ReplaceAllString(text, groupNumber.ReplaceAllString(c.argument(2), "$${$1}"))
	}
	return unsupported
}

var groupNumber = regexp.MustCompile(`\$(\d+)`)

var versionTests = map[string]string{
	"versionequals": "==", "versionnotequals": "!=", "versionlessthan": "<", "versionlessthanorequals": "<=",
	"versiongreaterthan": ">", "versiongreaterthanorequals": ">=",
}

// function goes mostly by the name alone, as the classes that matter share few. The class is in lower case.
func (e *Evaluation) function(class string, c call, at repo.Place) string {
	first, second := c.argument(0), c.argument(1)
	switch class {
	case "regex":
		return e.regex(c, at)
	case "osplatform":
		return c.name
	}
	switch c.name {
	case "exists":
		presence := e.exists(e.Folder, first)
		return strconv.FormatBool(class == "file" && presence == repo.File || class == "directory" && presence == repo.Folder)
	case "getenvironmentvariable":
		e.meet(varying)
		return unsetStart + first + unsetEnd
	case "equals":
		return method(first, call{c.name, c.arguments[min(1, len(c.arguments)):]})
	case "concat":
		return strings.Join(c.arguments, "")
	case "getextension":
		return path.Ext(repo.Slashed(first))
	case "isosunixlike":
		e.meet(varying)
		return "true"
	case "gettargetplatformversion":
		return cmp.Or(ParseFramework(first).PlatformVersion, "0.0")
	case "getpathoffileabove":
		if second == "" {
			second = repo.Absolute(path.Dir(at.Path))
		}
		return e.fileAbove(second, first)
	case "getdirectorynameoffileabove":
		return strings.TrimSuffix(e.fileAbove(first, second), "/"+second)
	case "combine":
		return combine(c.arguments)
	case "normalizepath", "getfullpath":
		return e.fullPath(combine(c.arguments))
	case "normalizedirectory":
		return e.fullPath(combine(c.arguments)) + "/"
	case "ensuretrailingslash":
		return strings.TrimRight(strings.Join(c.arguments, ""), `/\`) + "/"
	case "getdirectoryname":
		return path.Dir(repo.Slashed(first))
	case "getfilename":
		return path.Base(repo.Slashed(first))
	case "getfilenamewithoutextension":
		return repo.Stem(repo.Slashed(first))
	case "isnullorempty", "isnullorwhitespace":
		return strconv.FormatBool(first == "")
	case "copy", "new", "escape", "unescape":
		return first
	case "valueordefault":
		if first == "" {
			return second
		}
		return first
	case "isosplatform":
		e.meet(varying)
		return strconv.FormatBool(strings.EqualFold(first, "Linux"))
	case "istargetframeworkcompatible":
		return strconv.FormatBool(ParseFramework(first).accepts(ParseFramework(second)))
	case "gettargetframeworkidentifier":
		return string(ParseFramework(first).Family)
	case "gettargetframeworkversion":
		return ParseFramework(first).Version
	case "gettargetplatformidentifier":
		return ParseFramework(first).Platform
	}
	if operator, isTest := versionTests[c.name]; isTest {
		return strconv.FormatBool(satisfies(repo.CompareVersions(first, second), operator))
	}
	return unsupported
}

func (e *Evaluation) fileAbove(start, name string) string {
	if folder, inside := e.Join(e.Folder, start); inside {
		if file, found := e.FindAbove(folder, name); found {
			return repo.Absolute(file)
		}
	}
	return ""
}

func (e *Evaluation) fullPath(written string) string {
	if strings.HasPrefix(written, unsetStart) {
		return written
	}
	return path.Clean(combine([]string{repo.Absolute(e.Folder), written}))
}

// combine starts afresh at each absolute part.
func combine(parts []string) string {
	for i := len(parts) - 1; i > 0; i-- {
		if repo.IsAbsolute(repo.Slashed(parts[i])) {
			parts = parts[i:]
			break
		}
	}
	return repo.Slashed(strings.Join(parts, "/"))
}
