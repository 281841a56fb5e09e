package index

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

const (
	maxSignature  = 600  // bytes of a signature
	maxHead       = 4096 // bytes of text that are searched for one
	maxShownValue = 80   // bytes of an initialiser that one shows
	maxGroup      = 64   // children of a group that are searched for what its declarations share
)

// Head returns the text of a declaration up to its body or members, with its attributes.
func (d Decl) Head() Place {
	place := d.Place()
	end, _ := d.headEnd(d.Node(), false)
	if cut := d.File.Locate(tree.Span{Start: end, End: end}); cut.File == place.File && cut.Start >= d.NamePlace().End && end < d.Node().Span().End {
		place.End = min(place.End, cut.Start)
		place.End = place.Start + uint32(len(strings.TrimRight(place.Text(), " \t\r\n{")))
	}
	return place
}

// headEnd returns the offset at which a declaration's body, members or long initialiser begins, if it has one.
func (d Decl) headEnd(node tree.Node, brief bool) (end uint32, cut bool) {
	end = node.Span().End
	for child := range node.Children() {
		span := child.Span()
		isLong := brief && (span.End-span.Start > maxShownValue || d.Kind() == tree.Property)
		ends := startsBody(child)
		if child.Role() == role.Value || child.Role() == role.Members && d.isBareEnumeration(span) {
			ends = isLong
		}
		if ends && span.Start >= d.Raw().NameSpan.End && span.Start < end {
			end, cut = span.Start, true
		}
	}
	return end, cut
}

// isBareEnumeration reports whether nothing but its members shows what a declaration is, as in "TColour = (Red, Blue)".
func (d Decl) isBareEnumeration(members tree.Span) bool {
	head := tree.Span{Start: d.Raw().NameSpan.End, End: members.Start}
	return d.Kind() == tree.Enum && strings.Contains(d.File.Locate(head).Text(), "=")
}

func startsBody(child tree.Node) bool {
	switch child.Role() {
	case role.Body, role.Members, role.Init, role.Doc:
		return true
	case role.None:
		kind := child.Kind()
		if kind == tree.Inactive {
			return child.Span().End == child.Parent().Span().End
		}
		return kind.IsDeclaration() || kind == tree.Section || kind == tree.Block || kind == tree.Import ||
			kind == tree.Group || kind == tree.Accessor
	}
	return false
}

// Signature returns the head of a declaration on one line, with no attributes or comments, and whether it was cut short.
func (d Decl) Signature() (signature string, truncated bool) {
	var written []string
	for _, span := range d.signatureSpans() {
		place := d.File.Locate(span)
		if truncated = truncated || place.End-place.Start > maxHead; truncated {
			place.End = min(place.End, place.Start+maxHead)
		}
		written = append(written, place.Text())
	}
	signature = oneLine(withoutComments(d.File.Language, withoutDirectives(d.File.Language, strings.Join(written, ""))))
	signature = strings.TrimLeft(signature, "], ")
	if d.Kind() == tree.Module {
		signature, _, _ = strings.Cut(signature, ";")
	}
	if d.Kind() != tree.Macro {
		signature = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(signature, " {;:"), "=>"), " =")
	}
	if truncated || len(signature) > maxSignature {
		return strings.ToValidUTF8(signature[:min(len(signature), maxSignature)], "") + "…", true
	}
	return signature, false
}

var (
	// directives are by the text that opens them.
	directives = map[string]*regexp.Regexp{
		"#":  regexp.MustCompile(`[\r\n][ \t]*#[^\r\n]*`),
		"{$": regexp.MustCompile(`\{\$[^}]*\}`),
	}
	alternative = regexp.MustCompile(`(?i)(#[ \t]*|\{\$)el(se|if)`)
)

// withoutDirectives takes out directives, unless they choose between two texts, which make no sense side by side.
func withoutDirectives(language tree.Language, source string) string {
	mark := language.Syntax().Directive
	if mark == "" || !strings.Contains(source, mark) || alternative.MatchString(source) {
		return source
	}
	return directives[mark].ReplaceAllString(source, " ")
}

// signatureSpans returns the parts of a signature: the declaration's own, and what its group says before and after.
func (d Decl) signatureSpans() []tree.Span {
	raw, node := d.Raw(), d.Node()
	if raw.Synthetic && node.Kind() == tree.Ident {
		return []tree.Span{raw.NameSpan}
	}
	holder := node
	if raw.Span != node.Span() {
		for holder.Exists() && holder.Kind() != tree.Group && holder.Kind() != tree.Assign {
			holder = holder.Parent()
		}
	}
	if holder.Kind() == tree.Assign {
		node = holder
	}
	end, cut := d.headEnd(node, true)
	own := tree.Span{Start: d.afterAttributes(node), End: end}
	if holder.Kind() != tree.Group {
		return []tree.Span{own}
	}
	if first := holder.Child(role.None); first != node && first.Kind().IsType() && first.Child(role.Members).Exists() {
		// In "struct S { ... } s" the members belong to the type's own declaration.
		members := first.Child(role.Members).Span()
		return []tree.Span{{Start: d.afterAttributes(holder), End: members.Start}, {Start: first.Span().End, End: own.End}}
	}
	before, after, count := tree.Span{Start: d.afterAttributes(holder), End: own.Start}, holder.Span(), 0
	for child := range holder.Children() {
		if count++; count > maxGroup {
			cut = true
			break
		}
		if child.Kind().IsDeclaration() && child.Role() == role.None {
			before.End, after.Start = min(before.End, child.Span().Start), child.Span().End
		}
	}
	if cut {
		after.End = after.Start
	}
	return []tree.Span{before, own, after}
}

// afterAttributes returns the offset at which a node goes on after the attributes that lead it.
func (d Decl) afterAttributes(node tree.Node) uint32 {
	start := node.Span().Start
	for child := range node.Children() {
		if child.Role() != role.Attribute || child.Span().End > d.Raw().NameSpan.Start {
			break
		}
		between := d.File.Locate(tree.Span{Start: start, End: child.Span().Start}).Text()
		// Where there are macros, an attribute may stand in the middle of a declaration.
		if d.File.Language.Syntax().HasHeaders && strings.Trim(between, " \t\r\n[],") != "" {
			break
		}
		start = max(start, child.Span().End)
	}
	return start
}

func withoutComments(language tree.Language, source string) string {
	syntax := language.Syntax()
	opens := func(block [2]string) bool { return strings.Contains(source, block[0]) }
	hasComment := strings.Contains(source, syntax.LineComment) || slices.ContainsFunc(syntax.BlockComments, opens)
	isJoined := syntax.Indents && strings.Contains(source, `\`)
	if !hasComment && !isJoined || syntax.HasHeaders && strings.HasPrefix(source, syntax.Directive) {
		return source
	}
	var kept strings.Builder
	var end uint32
	for _, lexeme := range frontend.Scan(language, source) {
		if lexeme.Start > end {
			kept.WriteByte(' ')
		}
		kept.WriteString(source[lexeme.Start:lexeme.End])
		end = lexeme.End
	}
	return tidy.Replace(kept.String())
}

var tidy = strings.NewReplacer("( ", "(", ", )", ")", " )", ")", " , ", ", ", `\ `, "", ` \`, "")

// oneLine collapses white space, and takes out what only served to break the line.
func oneLine(source string) string {
	if !strings.ContainsAny(source, "\r\n\t") && !strings.Contains(source, "  ") {
		return strings.TrimSpace(source)
	}
	return tidy.Replace(strings.Join(strings.Fields(source), " "))
}
