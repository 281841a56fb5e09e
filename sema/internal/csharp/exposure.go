package csharp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// inertAttributes only describe a declaration; they hand it to no one.
var inertAttributes = namesOf(`Obsolete MethodImpl Conditional DebuggerStepThrough DebuggerHidden DebuggerNonUserCode
	DebuggerDisplay DebuggerBrowsable DebuggerTypeProxy StackTraceHidden EditorBrowsable SuppressMessage
	UnconditionalSuppressMessage Pure NotNull MaybeNull AllowNull DisallowNull NotNullIfNotNull MemberNotNull
	MemberNotNullWhen DoesNotReturn ExcludeFromCodeCoverage CLSCompliant Flags AttributeUsage DllImport LibraryImport
	MarshalAs SkipLocalsInit RequiresUnreferencedCode RequiresDynamicCode SupportedOSPlatform UnsupportedOSPlatform
	OverloadResolutionPriority MessageTemplateFormatMethod StringFormatMethod GeneratedCode CompilerGenerated
	ThreadStatic StructLayout SetsRequiredMembers LoggerMessage GeneratedRegex Experimental`)

// The names by which frameworks and the compiler find what to call.
var (
	// conventionalMethods serve middleware, start-up and parameter binding, in any class.
	conventionalMethods = regexp.MustCompile(`^(Invoke(Async)?|BindAsync|TryParse|CreateHostBuilder|` +
		`Configure(\w*Services|Container|Development|Staging|Production)?)$`)
	// conventionalTypes have all their public methods called: as actions, page handlers or hub methods.
	conventionalTypes = regexp.MustCompile(`(Controller(Base)?|^PageModel|^Hub|^ViewComponent)$`)
	// messages are sent by Unity and Web Forms to private methods too.
	messages = regexp.MustCompile(`^(Awake|Start|Reset|(Late|Fixed)?Update|On[A-Z]\w*|(Page|Application|Session)_\w+)$`)
	// messageTypes receive them.
	messageTypes = regexp.MustCompile(`(Behaviour|^ScriptableObject|^Editor(Window)?|` +
		`^(Master)?Page|^UserControl|^HttpApplication)$`)
	// companions go with the property or field whose name is in theirs.
	companions = regexp.MustCompile(`^(?:(?:ShouldSerialize|Reset)(\w+)|(\w+)Specified|[GS]et(\w+))$`)
	// builderMembers are what an async method uses of its builder.
	builderMembers = namesOf(`Create Task Start SetResult SetException SetStateMachine
		AwaitOnCompleted AwaitUnsafeOnCompleted`)
	// compilerTypes are sought by the compiler in any assembly, so a project may supply what its framework lacks.
	compilerTypes = regexp.MustCompile(`^System\.(Runtime\.CompilerServices\.|Diagnostics\.CodeAnalysis\.|(Index|Range)$)`)

	publishingAttributes = namesOf("ApiController Controller ComVisible")
	layoutAttributes     = namesOf("StructLayout InlineArray Serializable")
	nameAwaitOnCompleted = tree.NameOf("AwaitUnsafeOnCompleted")
	recordMembers        = namesOf("PrintMembers Equals EqualityContract")
)

// operatorPairs must be declared together.
var operatorPairs = map[string]string{
	"==": "!=", "!=": "==", "<": ">", ">": "<", "<=": ">=", ">=": "<=", "true": "false", "false": "true",
}

// Exposure implements core.WayRules.
func (r *rules) Exposure(s core.Symbol) core.Exposure {
	r = r.in(s.File.Project())
	if s.Kind() == tree.Alias {
		exposure := core.Unlisted
		exposure.Note = "its uses are listed under what it stands for"
		return exposure
	}
	if r.overridesNothing(s) {
		return core.Exposure{Via: via.Dispatch, Doubt: core.Misfit, Note: "it fits no method that it could override"}
	}
	if note := r.convention(s); note != "" {
		return core.Exposure{Via: via.Framework, Note: note, ByName: !activeAttribute(s).Exists()}
	}
	if attribute := activeAttribute(s); attribute.Exists() {
		return core.Exposure{Via: via.Framework, Note: "has the attribute " + attribute.LastName().Text()}
	}
	if note := r.compilerUse(s); note != "" {
		return core.Exposure{Via: via.Outside, Note: note, ByName: true}
	}
	if note := r.registration(s); note != "" {
		exposure := core.Exposure{Via: via.Framework, Note: note}
		if s.Kind().IsType() {
			exposure.Holder = s // The type around it has no part in that.
		}
		return exposure
	}
	if note := r.outsideUse(s); note != "" {
		return core.Exposure{Via: via.Outside, Note: note}
	}
	if pair := operatorPairs[strings.TrimPrefix(s.Text(), "operator ")]; s.Kind() == tree.Operator && pair != "" {
		return core.Exposure{Via: via.Implicit, Note: "operator " + pair + " needs it"}
	}
	return core.Exposure{}
}

// attributesOf returns the attributes on a declaration, or on the group that it is in.
func attributesOf(s core.Symbol) []tree.Node {
	holder := s.Node()
	if holder.Parent().Kind() == tree.Group {
		holder = holder.Parent()
	}
	return slices.Collect(holder.All(role.Attribute))
}

// activeAttribute returns the first attribute of s by which other code may find it, or none.
func activeAttribute(s core.Symbol) tree.Node {
	for _, attribute := range attributesOf(s) {
		if !s.IsFile() && !slices.Contains(inertAttributes, attributeName(attribute)) {
			return attribute
		}
	}
	return tree.Node{}
}

// hasAttribute reports whether some part of s has one of the attributes.
func (r *rules) hasAttribute(s core.Symbol, names ...tree.Name) bool {
	return slices.ContainsFunc(r.parts(s), func(part core.Symbol) bool {
		return slices.ContainsFunc(names, func(name tree.Name) bool { return findAttribute(part.Node(), name).Exists() })
	})
}

// convention says why a framework calls a member that has no attribute, or returns "".
func (r *rules) convention(s core.Symbol) string {
	class := r.canonical(s.Parent())
	if !class.Kind().IsType() || activeAttribute(s).Exists() {
		return ""
	}
	if parts := companions.FindStringSubmatch(s.Text()); parts != nil && len(r.signature(s).params) <= 2 {
		served := parts[1] + parts[2]
		if parts[3] != "" && s.Has(mod.Static) {
			served = parts[3] + "Property"
		}
		isServed := func(m member) bool { return m.Kind() == tree.Property || m.Kind() == tree.Field }
		if served != "" && slices.ContainsFunc(r.memberList(class, tree.NameOf(served)), isServed) {
			return "is found by its name, which goes with " + served
		}
	}
	switch {
	case s.Kind() != tree.Method:
	case r.isAction(s):
		return "is a public method of a controller, page or hub"
	case s.Has(mod.Public) && conventionalMethods.MatchString(s.Text()), r.receivesMessage(s):
		return "a framework may call it by its name"
	case s.Has(mod.Implementation) && len(r.parts(s)) == 1:
		return "generated code declares and calls it"
	}
	return ""
}

// isAction reports whether a web framework calls a method with what a request holds, and sends back its result.
func (r *rules) isAction(method core.Symbol) bool {
	if !method.Has(mod.Public) || method.Has(mod.Static) || !isClass(method.Parent()) {
		return false
	}
	return r.hasAttribute(method.Parent(), publishingAttributes...) || r.hasLibraryBase(method.Parent(), conventionalTypes)
}

func (r *rules) receivesMessage(method core.Symbol) bool {
	return messages.MatchString(method.Text()) && r.hasLibraryBase(method.Parent(), messageTypes)
}

// hasLibraryBase reports whether a class descends from an outside one whose name matches.
func (r *rules) hasLibraryBase(class core.Symbol, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(r.libraryBases(class), func(base tree.Node) bool {
		return pattern.MatchString(base.LastName().Text())
	})
}

// libraryBases returns where a type and its ancestors name bases that the workspace does not declare.
func (r *rules) libraryBases(class core.Symbol) (bases []tree.Node) {
	for _, s := range r.ownAncestors(r.canonical(class)) {
		bases = append(bases, core.Keep(r.writtenBases(s), func(base tree.Node) bool {
			return !isOwn(r.writtenType(base))
		})...)
	}
	return bases
}

// compilerUse says why the compiler or the runtime uses a declaration where no code names it, or returns "".
func (r *rules) compilerUse(s core.Symbol) string {
	class := r.canonical(s.Parent())
	if s.Kind().IsType() && s.Kind() != tree.Alias {
		class = s
	}
	switch {
	case !class.Kind().IsType():
	case compilerTypes.MatchString(r.documentationID(class)) && (class == s || s.Has(mod.Public)):
		return "the compiler may use it in place of the library's"
	case class == s:
	case s.Kind() == tree.Destructor, s.Kind() == tree.Constructor && s.Has(mod.Static):
		return "the runtime calls it"
	case slices.Contains(builderMembers, s.Name()) && len(r.declared(class, nameAwaitOnCompleted)) > 0:
		return "async methods use it of their builder"
	case isHandler(r.selfType(class)) && (s.Kind() == tree.Constructor || strings.HasPrefix(s.Text(), "Append")):
		return "interpolated strings call it"
	case class.Kind() != tree.Record:
	case slices.Contains(recordMembers, s.Name()), s.Kind() == tree.Constructor && r.signature(s).copies(class):
		return "the members that the compiler gives a record use it"
	}
	return ""
}

// registration says why a framework may find and construct a type, for the type or a constructor, or returns "".
func (r *rules) registration(s core.Symbol) string {
	switch class := r.canonical(s.Parent()); {
	case s.Kind().IsType():
		return cmp.Or(r.discovery(s), r.registeredMember(s))
	case s.Kind() == tree.Constructor && !s.Has(mod.Private|mod.Protected):
		return cmp.Or(r.discovery(class), r.registeredMember(class), r.markedType(class))
	}
	return ""
}

// outsideUse says why outside code may use a member that holds or makes data, or returns "".
func (r *rules) outsideUse(s core.Symbol) string {
	class := r.canonical(s.Parent())
	switch {
	case s.Kind() == tree.Constructor && r.hasAttribute(class, layoutAttributes...):
		return "a serializer may call it"
	case s.Kind() == tree.Constructor && s.Has(mod.Public) && len(r.holdersOf(class)) == 0 && r.isHeld(class):
		return tooWide
	case s.Kind() == tree.Field && !s.Has(mod.Static) && r.hasAttribute(class, layoutAttributes...):
		return "is part of the layout of its type"
	case !isData(s):
		return ""
	case class.Kind() == tree.Record:
		return "the record's ToString and Equals read it"
	case r.hasForeignBase(class) || r.hasLibraryBase(class, conventionalTypes):
		return "an outside base may read it by its name"
	}
	if len(r.holdersOf(class)) == 0 {
		return tooWide
	}
	return r.markedType(class)
}

func (r *rules) hasForeignBase(class core.Symbol) bool {
	h := r.ancestors(class)
	return h.unseen || slices.ContainsFunc(h.types[:h.classes], r.isForeign)
}

const tooWide = "a serializer may reach it: its type is used too widely to list where"

// discovery says by which of its bases a framework may find a class in the assembly, or returns "".
func (r *rules) discovery(class core.Symbol) string {
	for _, base := range r.libraryBases(class) {
		name := base.LastName().Text()
		if isConcrete(class) && (r.isForeign(r.writtenType(base)) || conventionalTypes.MatchString(name)) {
			return "a framework may find it by its base " + name
		}
	}
	return ""
}

// registeredMember says which method makes a class needed although nothing names it, or returns "".
func (r *rules) registeredMember(class core.Symbol) string {
	for _, s := range r.allMembers(class) {
		isNeeded := s.Kind() == tree.Method && (activeAttribute(s).Exists() || r.Entry(s) != core.NoEntry)
		if isNeeded || s.Kind().IsType() && s.Parent() == class && r.registeredMember(s) != "" {
			return "a framework calls its " + s.Text()
		}
	}
	return ""
}

func (r *rules) markedType(class core.Symbol) string {
	for _, part := range r.parts(class) {
		if attribute := activeAttribute(part); attribute.Exists() {
			return "its type has the attribute " + attribute.LastName().Text()
		}
	}
	return ""
}

// Entry implements core.WayRules.
func (r *rules) Entry(s core.Symbol) core.Entry {
	hasStatements := s.IsFile() && s.Node().Child(role.Body).Exists()
	if hasStatements || s.Kind() == tree.Method && s.Text() == "Main" && s.Has(mod.Static) {
		return core.Main
	}
	return core.NoEntry
}
