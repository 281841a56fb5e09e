package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

func (r *rules) Exposure(s core.Symbol) core.Exposure {
	owner := s.Parent()
	switch {
	case s.Kind() == tree.Constructor:
		return r.constructorExposure(s)
	case s.Name() == nameInitSubclass:
		return core.Exposure{Via: via.Outside, Note: "Python calls it for each subclass", Holder: s, ByName: true}
	case isSpecialName(s.Text()) && s.Kind().IsRoutine():
		return byName(via.Outside, "Python calls it for any code that has the object")
	case isSpecialName(s.Text()):
		return byName(via.Outside, "Python and its tools read it by its name")
	}
	decorated := r.decoratorExposure(s)
	switch {
	case decorated.ByName:
		return decorated
	case isFoundByTestRunner(s):
		return byName(via.Framework, "a test runner finds it by its name")
	case strings.Contains(s.File.Path, "benchmark") && isBenchmark(s):
		return byName(via.Framework, "a benchmark runner finds it by its name")
	case isClassSymbol(owner) && (isClassSymbol(s) && r.isConfiguration(owner) || r.isInnerConfiguration(owner)):
		return byName(via.Outside, "an outside base may read it by its name")
	case isClassSymbol(s) && r.registrar(s) != "":
		return core.Exposure{Via: via.Framework, Note: r.registrar(s) + " may register it as a subclass"}
	case isClassSymbol(owner):
		return cmp.Or(r.memberExposure(s), decorated)
	case owner.IsFile() && !strings.HasPrefix(s.Text(), "_") && isReadByTool(s):
		return byName(via.Framework, "a tool loads this module, and reads its names")
	}
	return decorated
}

func byName(way via.Kind, note string) core.Exposure {
	return core.Exposure{Via: way, Note: note, ByName: true}
}

// constructorExposure lets whoever finds a class make one.
func (r *rules) constructorExposure(s core.Symbol) core.Exposure {
	for _, class := range r.constructedBy(s) {
		if exposure := r.Exposure(class); exposure.Exists() {
			return core.Exposure{Via: exposure.Via, Note: "outside code can find " + class.Text() + ", and make one"}
		}
	}
	return r.decoratorExposure(s)
}

// registrar returns the base or metaclass that can learn of a class as it is defined, or ""
// (Data model, "Customizing class creation").
func (r *rules) registrar(class core.Symbol) string {
	return r.registrars.Get(r.Resolver, class, func() string {
		for _, ancestor := range r.class(class).order {
			own := r.classOf(ancestor)
			if own != class && len(own.Declared(nameInitSubclass)) > 0 {
				return own.Text()
			}
			for written := range own.Node().Children() {
				if written.Child(role.Label).Name() == nameMetaclass && !r.isPassive(written.Last()) {
					return written.Last().LastName().Text()
				}
				if written.Role() == role.Base && r.isForeignBase(written) {
					return cmp.Or(genericPart(written).LastName().Text(), "a base")
				}
			}
		}
		return ""
	})
}

// isForeignBase reports whether a base comes from a library that may keep track of its subclasses.
func (r *rules) isForeignBase(written tree.Node) bool {
	if r.isPassive(written) || r.typeOf(genericPart(written)).Is(specialForm) {
		return false
	}
	return isUnseen(r.upperBound(r.annotation(written)))
}

// isConfiguration reports whether outside code may read what a class's body binds.
func (r *rules) isConfiguration(class core.Symbol) bool {
	return r.hasUnseenBase(class) && r.registrar(class) != "" || r.isInnerConfiguration(class)
}

// isInnerConfiguration reports whether a class holds options for the one around it, as Meta and Config do.
func (r *rules) isInnerConfiguration(class core.Symbol) bool {
	return isClassSymbol(class.Parent()) && r.isConfiguration(class.Parent())
}

func (r *rules) memberExposure(s core.Symbol) core.Exposure {
	owner := s.Parent()
	instance := core.NamedType(owner)
	isRecordField := isDeclaredWithType(s) && !pytree.IsLiftedAttribute(s.Node())
	switch {
	case isRecordField && r.isTypedDict(instance):
		return byName(via.String, "is a key of dictionaries")
	case isRecordField && r.isSubtype(instance, r.modelType("typing", "NamedTuple")):
		return core.Exposure{Via: via.Framework, Note: "is set and read by its position"}
	case isRecordField && hasDecorator(owner.Node(), nameDataclass):
		return core.Exposure{Via: via.Framework, Note: "the methods that dataclass writes use it"}
	case strings.HasPrefix(s.Text(), "_") && !strings.HasSuffix(s.Text(), "_"):
		return core.Exposure{}
	}
	if use := r.duckTypeOf(s); use != "" {
		return byName(via.Outside, "outside code calls it on "+use)
	}
	if decorator := r.outsideDecorator(owner); decorator != "" && !r.hasUnseenBase(owner) {
		return byName(via.Outside, "its class is handed to "+decorator)
	}
	if decorator := r.reflectingDecorator(s); decorator != "" {
		return byName(via.String, decorator+" gets its class, and may take it by a computed name")
	}
	if isTestFile(s.File) && !isFoundByTestRunner(owner) && !r.hasUnseenBase(owner) && !r.isTestBase(owner) {
		// An override stands in for its base's member, and changes its name with that.
		overridden, _ := r.Overridden(s)
		exposure := core.Exposure{Via: via.Value, Note: "its class may stand in for another in tests"}
		exposure.ByName = len(overridden) == 0
		return exposure
	}
	return core.Exposure{}
}

// isTestBase reports whether tests inherit from a class.
func (r *rules) isTestBase(class core.Symbol) bool {
	return slices.ContainsFunc(r.withSubtypes(class), func(subtype core.Symbol) bool {
		return isFoundByTestRunner(subtype) || r.hasUnseenBase(subtype)
	})
}

// duckTypes are the interfaces that the standard library asks of objects, with no base to show for it.
var duckTypes = []struct {
	use     string
	marks   []string // a class that has one of these may be one
	members map[string]bool
}{
	{"what it takes for a file", []string{"write", "read", "readline", "readinto", "fileno", "flush"}, setOf(`write read
		readline readlines readinto read1 writelines flush close closed fileno isatty seek seekable tell truncate readable
		writable encoding errors buffer name mode`)},
	{"what it takes for a container", []string{"__getitem__", "__setitem__"}, setOf(`keys values items get pop setdefault
		update append extend insert index count`)},
	{"what it takes for a generator", []string{"__next__", "__anext__"}, setOf("send throw close asend athrow aclose")},
	{"what it takes for an importer", []string{"find_spec", "find_module", "exec_module", "load_module"}, setOf(`find_spec
		find_module create_module exec_module load_module invalidate_caches`)},
	{"what it takes for a lock", []string{"acquire"}, setOf("acquire release")},
	{"what it takes for a queue", []string{"put_nowait"}, setOf("put_nowait get task_done")},
}

// duckTypeOf says as what outside code may use an object that has a member, or returns "".
func (r *rules) duckTypeOf(s core.Symbol) string {
	if startsWithAny(s.Text(), []string{"_repr_", "_ipython_", "_as_parameter_"}) {
		return "what it displays or converts"
	}
	for _, duck := range duckTypes {
		hasMark := func(class core.Symbol) bool {
			return slices.ContainsFunc(duck.marks, func(mark string) bool {
				found := r.search(r.class(class).order, tree.NameOf(mark)).symbol
				return found.Kind().IsRoutine() && !found.IsOutside() && takesFew(found)
			})
		}
		if duck.members[s.Text()] && slices.ContainsFunc(r.withSubtypes(s.Parent()), hasMark) {
			return duck.use
		}
	}
	return ""
}

// takesFew reports whether a method can be called as those of files are, unless it is none of theirs.
func takesFew(method core.Symbol) bool {
	takes := func(count int) bool { return canTake(method.Node(), core.Arguments{Positional: count}, true) }
	switch method.Text() {
	case "write", "readinto":
		return takes(1)
	case "read", "readline":
		return takes(0) || takes(1)
	}
	return true
}

// toolModules are the names of the modules that tools load by convention.
var toolModules = setOf(`wsgi asgi gunicorn.conf gunicorn_config celeryconfig fabfile dodo
	hatch_build sitecustomize usercustomize lambda_function`)

var migrationNames = strings.Fields("upgrade downgrade revision down_revision branch_labels depends_on")

// isReadByTool reports whether a module's name is one that a tool looks for. Of settings those are the constants.
func isReadByTool(s core.Symbol) bool {
	key := moduleKey(s.File)
	switch name := path.Base(key); {
	case isSettings(s.File):
		return s.Kind() == tree.Constant
	case name == "conf":
		return strings.Contains(key, "doc")
	default:
		// Alembic's migrations have this variable.
		isMigration := len(s.Parent().Declared(nameDownRevision)) > 0
		return toolModules[name] || isMigration && startsWithAny(s.Text(), migrationNames)
	}
}

// testHooks start the names of the functions that pytest and unittest find in test files and call.
var testHooks = strings.Fields("test setup teardown setUp tearDown load_tests pytest_")

func isTestFile(file *core.File) bool {
	name := path.Base(file.Path)
	return strings.HasPrefix(name, "test") || strings.HasSuffix(name, "_test.py") || name == "conftest.py"
}

func isFoundByTestRunner(s core.Symbol) bool {
	name := s.Text()
	switch {
	case !isTestFile(s.File), !s.Parent().IsFile() && !isClassSymbol(s.Parent()):
		return false
	case s.Kind() == tree.Class:
		hasTests := slices.ContainsFunc(slices.Collect(s.Children()), isFoundByTestRunner)
		return hasTests || strings.HasPrefix(name, "Test") || s.Has(mod.Test)
	case s.Kind().IsData():
		return strings.HasPrefix(name, "pytest") || strings.HasPrefix(name, "collect_ignore")
	}
	return startsWithAny(name, testHooks)
}

var benchmarkHooks = strings.Fields("time_ timeraw_ mem_ peakmem_ track_ setup teardown")

// isBenchmark follows the conventions of airspeed velocity.
func isBenchmark(s core.Symbol) bool {
	if s.Kind() == tree.Class {
		return slices.ContainsFunc(slices.Collect(s.Children()), isBenchmark)
	}
	return s.Kind().IsRoutine() && startsWithAny(s.Text(), benchmarkHooks)
}

func startsWithAny(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
