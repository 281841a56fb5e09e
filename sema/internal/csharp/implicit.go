package csharp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// implicitlyCalled holds the members that statements, expressions and the runtime use without naming them.
var implicitlyCalled = strings.Fields(`Main Dispose DisposeAsync GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync Current
	GetAwaiter GetResult IsCompleted OnCompleted Deconstruct Add Slice Length Count GetPinnableReference AppendLiteral AppendFormatted
	PrintMembers Select SelectMany Where Join GroupJoin OrderBy OrderByDescending ThenBy ThenByDescending GroupBy Cast this`)

// inertAttributes only describe a declaration; they hand it to no one.
var inertAttributes = strings.Fields(`Obsolete MethodImpl Conditional DebuggerStepThrough DebuggerHidden DebuggerNonUserCode
	EditorBrowsable SuppressMessage UnconditionalSuppressMessage Pure NotNull MaybeNull NotNullIfNotNull MemberNotNull MemberNotNullWhen
	DoesNotReturn ExcludeFromCodeCoverage CLSCompliant Flags AttributeUsage DllImport LibraryImport MarshalAs SkipLocalsInit
	RequiresUnreferencedCode RequiresDynamicCode SupportedOSPlatform UnsupportedOSPlatform OverloadResolutionPriority
	MessageTemplateFormatMethod StringFormatMethod GeneratedCode CompilerGenerated ThreadStatic StructLayout`)

// HiddenUses implements core.Rules. A constructor is among them because of "new()" and of its derived types.
func (r *rules) HiddenUses(s core.Symbol) core.Doubt {
	kind := s.Kind()
	if kind == tree.Operator || kind == tree.Destructor || kind == tree.Constructor ||
		(kind == tree.Method || kind == tree.Property) && slices.Contains(implicitlyCalled, s.Text()) {
		return core.InvokedImplicitly
	}
	holder := s.Node()
	if holder.Parent().Kind() == tree.Group {
		holder = holder.Parent()
	}
	for attribute := range holder.All(role.Attribute) {
		if !slices.Contains(inertAttributes, strings.TrimSuffix(attribute.LastName().Text(), "Attribute")) {
			return core.Registered
		}
	}
	return core.NoDoubt
}

// SearchKeys implements core.Rules.
func (r *rules) SearchKeys(s core.Symbol) []tree.Name {
	if !s.Kind().IsType() && s.Kind() != tree.Constructor && s.Kind() != tree.Namespace {
		return nil
	}
	keys := slices.Clone(r.aliases[s.Name()])
	if short, found := strings.CutSuffix(s.Text(), "Attribute"); found {
		keys = append(keys, tree.NameOf(short))
	}
	if s.Kind() == tree.Constructor || s.Node().Child(role.Param).Exists() {
		keys = append(keys, wordThis, wordBase, wordNew)
	}
	return keys
}

var (
	nameDllImport     = tree.NameOf("DllImport")
	nameLibraryImport = tree.NameOf("LibraryImport")
	nameUnmanaged     = tree.NameOf("UnmanagedCallersOnly")
	nameEntryPoint    = tree.NameOf("EntryPoint")
)

// Endpoints implements core.Rules.
func (r *rules) Endpoints(file *core.File) (endpoints []core.Endpoint) {
	for s := range file.Symbols() {
		if !s.Kind().IsRoutine() || !s.Has(mod.Static) {
			continue
		}
		n := s.Node()
		endpoint := core.Endpoint{Symbol: s, Span: s.Decl().NameSpan}
		if imported := cmp.Or(findAttribute(n, nameDllImport), findAttribute(n, nameLibraryImport)); imported.Exists() {
			endpoint.Name = cmp.Or(r.entryPoint(imported), s.Text())
			if passed := passedNodes(imported); len(passed) > 0 {
				endpoint.Library = r.stringConstant(cmp.Or(elementPart(passed[0], tree.Labeled, role.Value), passed[0]))
			}
		} else {
			endpoint.Name, endpoint.Exports = r.entryPoint(findAttribute(n, nameUnmanaged)), true
		}
		if endpoint.Name != "" {
			endpoints = append(endpoints, endpoint)
		}
	}
	return endpoints
}

// unreadName stands for an entry point that is not a constant we can read. It matches no export.
const unreadName = "?"

func (r *rules) entryPoint(attribute tree.Node) string {
	for argument := range attribute.All(role.Argument) {
		if argument.Child(role.Label).Name() == nameEntryPoint {
			return cmp.Or(r.stringConstant(argument.Child(role.Value)), unreadName)
		}
	}
	return ""
}

// stringConstant returns the value of a constant string expression, or "".
func (r *rules) stringConstant(n tree.Node) string {
	const longest = 4096
	return r.constants.Get(r.Resolver, n, func() string {
		switch n.Kind() {
		case tree.Paren:
			return r.stringConstant(n.First())
		case tree.Binary:
			if left, right := r.stringConstant(n.First()), r.stringConstant(n.Last()); left != "" && right != "" && len(left) < longest {
				return left + right
			}
		case tree.Expression:
			if n.Name() == wordNameof {
				return n.First().LastName().Text()
			}
		case tree.Ident, tree.Member:
			if constant := r.meaning(n).First(); constant.Kind() == tree.Constant {
				return r.stringConstant(constant.Node().Child(role.Value))
			}
		}
		text, _ := stringValue(n)
		return text
	})
}
