package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// This file has what Django makes at run time, and no declaration can say.

const djangoModels = "django/db/models"

// isDjango reports whether a type is an instance of one of the model's classes of Django.
func isDjango(t *core.Type, names ...string) bool {
	return isOfModel(t) && strings.HasPrefix(t.Symbol.File.Path, "django/") && slices.Contains(names, t.Symbol.Text())
}

func (r *rules) asDjango(t *core.Type, class string) *core.Type {
	return r.viewAs(t, r.modelType(djangoModels, class).Symbol)
}

var nameSettingsModule = tree.NameOf("DJANGO_SETTINGS_MODULE")

// setting returns what django.conf.settings has under a name. A module that is only named like settings proves nothing.
func (r *rules) setting(name tree.Node) (bindings []binding) {
	isProven := false
	for _, source := range r.settingsModules() {
		found := r.global(source.module, name.Name())
		if strings.ToUpper(name.Text()) == name.Text() && isOwn(r.answer(found).First()) {
			bindings = append(bindings, found...)
			isProven = isProven || source.doubt == core.NoDoubt
		}
	}
	if !isProven {
		return append(bindings, outside...)
	}
	return bindings
}

func (r *rules) settingsModules() []binding {
	return r.settings.Get(r.Resolver, struct{}{}, func() (sources []binding) {
		for _, file := range r.Files(tree.Python) {
			if isSettings(file) {
				sources = append(sources, binding{module: r.byKey[moduleKey(file)], doubt: core.Dynamic})
			}
			if !file.Outline.MayQuote(nameSettingsModule) {
				continue
			}
			for n := range r.Detail(file).Root().Subtree() {
				if key, _ := stringValue(n); tree.NameOf(key) != nameSettingsModule {
					continue
				}
				dotted, _ := stringValue(cmp.Or(n.Next(), n.Parent().Next()))
				if named := r.importDotted(file, dotted); named != nil {
					sources = append(sources, binding{module: named})
				}
			}
		}
		return sources
	})
}

func isSettings(file *core.File) bool {
	key := moduleKey(file)
	return strings.HasSuffix(key, "settings") || path.Base(path.Dir(key)) == "settings"
}

// requestType returns the request that an installed Django or REST framework passes to the methods of a view, or nil.
func (r *rules) requestType(parameter tree.Node) *core.Type {
	class := r.SymbolOf(parameter.Parent()).Parent()
	if parameter.Text() != "request" || !isClassSymbol(class) {
		return nil
	}
	for _, ancestor := range core.Keep(r.class(class).order, func(t *core.Type) bool { return t.Is(core.Named) }) {
		switch ancestor.Symbol.File.Module {
		case "rest_framework.views", "rest_framework.permissions", "rest_framework.filters":
			return r.libraryClass("rest_framework.request", "Request")
		case "django.views.generic.base", "django.contrib.admin.options":
			return r.libraryClass("django.http", "HttpRequest")
		}
	}
	return nil
}

// restAttribute returns the type of an attribute of the REST framework that its settings or a view choose, or nil.
func (r *rules) restAttribute(found memberBinding) *core.Type {
	switch module, name := found.symbol.File.Module, found.symbol.Text(); {
	case module == "rest_framework.test" && found.symbol.Parent().Text() == "APIClient":
		return r.attributeType(r.attributeIn(r.modelType("django/test", "Client"), found.symbol.Name()))
	case module == "rest_framework.request" && name == "user":
		return r.openType("django.contrib.auth.models", "User")
	case module == "rest_framework.request" && (name == "data" || name == "query_params"):
		return r.openType("django.http", "QueryDict")
	case module == "rest_framework.generics" && name == "get_serializer":
		return core.TypeOf(core.Function, r.openType("rest_framework.serializers", "Serializer"))
	}
	return nil
}

var relations = []string{"ForeignKey", "OneToOneField", "ManyToManyField"}

// relatedByName returns the model that a relation names by a string: "self", "Book" or "shop.Book".
func (r *rules) relatedByName(call tree.Node) *core.Type {
	text, _ := stringValue(cmp.Or(option(call, "to"), call.Child(role.Argument)))
	if text == "self" {
		return core.NamedType(r.SymbolOf(call.Ancestor(tree.Class)))
	}
	app, name, isQualified := strings.Cut(text, ".")
	if !isQualified {
		name = text
	}
	classes := core.Keep(r.Named(tree.Python, tree.NameOf(name)), func(s core.Symbol) bool {
		folders := strings.Split(s.File.Path, "/")
		isInApp := slices.Contains(folders, app) || !isQualified && path.Dir(s.File.Path) == path.Dir(r.FileOf(call).Path)
		return s.Kind() == tree.Class && s.Parent().IsFile() && isOwn(s) && isInApp &&
			r.asDjango(core.NamedType(s), "Model") != nil
	})
	if len(classes) != 1 {
		return nil
	}
	return core.NamedType(classes[0])
}

// reverseRelation returns the type of the attribute that a relation gives to the model at its other end, or nil.
func (r *rules) reverseRelation(model *core.Type, name string) *core.Type {
	var types []*core.Type
	for _, field := range r.relationFields()[name] {
		relation := r.fieldType(field)
		if !isDjango(relation, relations...) || !r.isSubtype(model, relation.Arg(0)) {
			continue
		}
		other := core.NamedType(field.Parent())
		if !isDjango(relation, "OneToOneField") {
			other = r.modelType(djangoModels, "Manager", other)
		}
		types = append(types, other)
	}
	return unionOf(types...)
}

// relationFields returns the fields that look like relations, by the name of their reverse accessor.
func (r *rules) relationFields() map[string][]core.Symbol {
	return r.relations.Get(r.Resolver, struct{}{}, func() map[string][]core.Symbol {
		byName := map[string][]core.Symbol{}
		for _, file := range r.Mentioning(tree.Python, namesOf(strings.Join(relations, " "))...) {
			r.DependOn(file) // The files that use an accessor do not name its field.
			for s := range file.Symbols() {
				if s.Kind() != tree.Field || s.Node().Parent().Child(role.Value).Kind() != tree.Call {
					continue
				}
				call := r.writtenValue(s)
				if !slices.Contains(relations, call.LastName().Text()) {
					continue
				}
				name, isNamed := stringValue(option(call, "related_name"))
				if !isNamed {
					name = strings.ToLower(s.Parent().Text())
				}
				if !isNamed && call.LastName().Text() != "OneToOneField" {
					name += "_set"
				}
				byName[name] = append(byName[name], s)
			}
		}
		return byName
	})
}

// writtenValue returns what the declaration of a variable assigns to it.
func (r *rules) writtenValue(s core.Symbol) tree.Node {
	value := s.Node().Parent().Child(role.Value)
	if value.Is(tree.Pruned) {
		return r.DetailNode(s).Parent().Child(role.Value)
	}
	return value
}

// dataFields hold text, numbers and dates.
var dataFields = setOf(`AutoField BigAutoField BigIntegerField BinaryField BooleanField CharField DateField
	DateTimeField DecimalField DurationField EmailField FilePathField FloatField GenericIPAddressField IntegerField
	PositiveBigIntegerField PositiveIntegerField PositiveSmallIntegerField SlugField SmallIntegerField TextField TimeField
	URLField UUIDField`)

// modelAttribute returns what a model gives for a column or a manager that its body holds, or nil.
func (r *rules) modelAttribute(value *core.Type, found memberBinding) *core.Type {
	if !value.Is(core.Named) && value != outsideObject {
		return nil
	}
	if call := r.writtenValue(found.symbol); dataFields[call.LastName().Text()] && r.libraryAt(call) == "django" {
		return plainValue
	}
	manager := r.asDjango(value, "QuerySet")
	model := r.classOf(found.receiver)
	if manager == nil || manager.Arg(0) != nil || !model.Exists() {
		return nil
	}
	// A manager's class need not be generic. It carries its model all the same: see managing.
	return core.NamedType(value.Symbol, core.NamedType(model))
}

// managing gives the querysets in a manager's method resolution order the model that it manages.
func managing(order []*core.Type, model *core.Type) []*core.Type {
	order = slices.Clone(order)
	for i, ancestor := range order {
		if isDjango(ancestor, "Manager", "QuerySet") {
			order[i] = core.NamedType(ancestor.Symbol, model)
		}
	}
	return order
}
