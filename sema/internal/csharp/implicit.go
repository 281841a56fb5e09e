package csharp

import (
	"regexp"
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

// The names by which frameworks find what to call.
var (
	// conventionalMethods serve middleware, start-up, parameter binding, and serializers, in any class.
	conventionalMethods = regexp.MustCompile(`^(Invoke(Async)?|Configure\w*|BindAsync|TryParse|ShouldSerialize\w+|CreateHostBuilder)$`)
	// conventionalTypes have all their public methods called: as actions, page handlers or hub methods.
	conventionalTypes = regexp.MustCompile(`(Controller(Base)?|^PageModel|^Hub|^ViewComponent)$`)
	// messages are sent by Unity and Web Forms to private methods too.
	messages = regexp.MustCompile(`^(Awake|Start|Reset|(Late|Fixed)?Update|On[A-Z]\w*|(Page|Application|Session)_\w+)$`)
	// messageTypes receive them.
	messageTypes = regexp.MustCompile(`(Behaviour|^ScriptableObject|^Editor(Window)?|^(Master)?Page|^UserControl|^HttpApplication)$`)
)

func (r *rules) isCalledByConvention(method core.Symbol) bool {
	if method.Has(mod.Public) && conventionalMethods.MatchString(method.Text()) {
		return true
	}
	h := r.hierarchy(r.canonical(method.Parent()))
	return slices.ContainsFunc(h.types[:h.classes], func(class *core.Type) bool {
		if !class.Is(core.Named) || class.Symbol.InModel() {
			return false
		}
		return slices.ContainsFunc(r.writtenBases(class.Symbol), func(base tree.Node) bool {
			name := base.LastName().Text()
			if t := r.writtenType(base); t.Is(core.Named) && !t.Symbol.InModel() {
				return false
			}
			return method.Has(mod.Public) && conventionalTypes.MatchString(name) || messageTypes.MatchString(name) && messages.MatchString(method.Text())
		})
	})
}

// isNamedByAttribute reports whether a string in an attribute of its type names a member, as in [MemberData("Cases")].
func (r *rules) isNamedByAttribute(s core.Symbol) (named bool) {
	for _, part := range r.parts(s.Parent()) {
		for n := range part.Node().Subtree() {
			if n.Kind() == tree.Literal && n.Ancestor(tree.Attribute).Exists() {
				text, _ := stringValue(n)
				named = named || strings.Trim(text, "{}()") == s.Text()
			}
		}
	}
	return named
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
