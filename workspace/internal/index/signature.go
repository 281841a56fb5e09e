package index

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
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
	cut := d.File.Locate(tree.Span{Start: end, End: end})
	if cut.File == place.File && cut.Start >= d.NamePlace().End && end < d.Node().Span().End {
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

// Signature returns the head of a declaration on one line, with no attributes or comments,
// and whether it was cut short.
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
	if d.File.InLibrary() {
		signature = d.File.state.Libraries.Plain(d.File.Sema, signature)
	}
	if d.Kind().IsRoutine() && d.sharesMacroCall() {
		return d.madeSignature(), false
	}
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

// sharesMacroCall reports whether one call of a macro makes the declaration and a neighbour, so that its text says
// nothing of either.
func (d Decl) sharesMacroCall() bool {
	decls := d.File.Outline.Decls
	neighbours := slices.Concat(decls[max(d.Index-1, 0):d.Index], decls[d.Index+1:min(int(d.Index)+2, len(decls))])
	isMadeAlong := func(other tree.Decl) bool { return other.Span == d.Raw().Span }
	return d.File.Language.Syntax().HasHeaders && slices.ContainsFunc(neighbours, isMadeAlong) &&
		d.Node().Span() == d.Raw().Span
}

// madeSignature words a routine by its parameters' names, or else their types, which is how a target chooses it.
func (d Decl) madeSignature() string {
	var params []string
	for param := range d.Node().All(role.Param) {
		params = append(params, cmp.Or(param.Text(), param.Child(role.Type).LastName().Text(), "_"))
	}
	signature := d.Name() + "(" + strings.Join(params, ", ") + ")"
	if d.Is(mod.Const) {
		signature += " const"
	}
	macro, _, _ := strings.Cut(d.Place().Text(), "(")
	return signature + " from " + oneLine(macro)
}

var (
	// directives are by the text that opens them.
	directives = map[string]*regexp.Regexp{
		"#":  regexp.MustCompile(`[\r\n][ \t]*#[^\r\n]*`),
		"{$": regexp.MustCompile(`\{\$[^}]*\}`),
	}
	alternative = regexp.MustCompile(`(?i)\s*([\r\n][ \t]*#[ \t]*el(se|if)[^\r\n]*|\{\$else[^}]*\})\s*`)
	// passedOver is a branch that ends where the signature does, since the body stands in the next.
	passedOver = regexp.MustCompile(`(?is)(\{\$if.*)?\{\$else[^}]*\}\s*$`)
)

// withoutDirectives takes out directives, and puts a bar between the texts that they choose from.
func withoutDirectives(language tree.Language, source string) string {
	mark := language.Syntax().Directive
	if mark == "" || !strings.Contains(source, mark) {
		return source
	}
	source = alternative.ReplaceAllLiteralString(passedOver.ReplaceAllString(source, ""), " | ")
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
