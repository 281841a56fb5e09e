package report

import (
	"cmp"
	"strings"

	"github.com/scip-code/scip/bindings/go/scip"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

const scheme = "codinglanguage-mapper"

var scipKinds = map[workspace.Kind]struct {
	kind   scip.SymbolInformation_Kind
	suffix scip.Descriptor_Suffix
}{
	workspace.KindNamespace:   {scip.SymbolInformation_Namespace, scip.Descriptor_Namespace},
	workspace.KindModule:      {scip.SymbolInformation_Module, scip.Descriptor_Namespace},
	workspace.KindClass:       {scip.SymbolInformation_Class, scip.Descriptor_Type},
	workspace.KindStruct:      {scip.SymbolInformation_Struct, scip.Descriptor_Type},
	workspace.KindInterface:   {scip.SymbolInformation_Interface, scip.Descriptor_Type},
	workspace.KindTrait:       {scip.SymbolInformation_Trait, scip.Descriptor_Type},
	workspace.KindEnum:        {scip.SymbolInformation_Enum, scip.Descriptor_Type},
	workspace.KindUnion:       {scip.SymbolInformation_Union, scip.Descriptor_Type},
	workspace.KindRecord:      {scip.SymbolInformation_Struct, scip.Descriptor_Type},
	workspace.KindDelegate:    {scip.SymbolInformation_Delegate, scip.Descriptor_Type},
	workspace.KindAlias:       {scip.SymbolInformation_TypeAlias, scip.Descriptor_Type},
	workspace.KindFunction:    {scip.SymbolInformation_Function, scip.Descriptor_Method},
	workspace.KindMethod:      {scip.SymbolInformation_Method, scip.Descriptor_Method},
	workspace.KindConstructor: {scip.SymbolInformation_Constructor, scip.Descriptor_Method},
	workspace.KindDestructor:  {scip.SymbolInformation_Method, scip.Descriptor_Method},
	workspace.KindOperator:    {scip.SymbolInformation_Operator, scip.Descriptor_Method},
	workspace.KindProperty:    {scip.SymbolInformation_Property, scip.Descriptor_Term},
	workspace.KindField:       {scip.SymbolInformation_Field, scip.Descriptor_Term},
	workspace.KindEvent:       {scip.SymbolInformation_Event, scip.Descriptor_Term},
	workspace.KindVariable:    {scip.SymbolInformation_Variable, scip.Descriptor_Term},
	workspace.KindConstant:    {scip.SymbolInformation_Constant, scip.Descriptor_Term},
	workspace.KindEnumMember:  {scip.SymbolInformation_EnumMember, scip.Descriptor_Term},
	workspace.KindMacro:       {scip.SymbolInformation_Macro, scip.Descriptor_Macro},
}

// scipNames gives each entity and file a SCIP symbol of its own.
type scipNames struct {
	entities map[string]namedEntity           // by entity ID
	files    map[string]string                // by path
	packages map[string]*scip.Package         // by project ID
	owners   map[owner]scip.Descriptor_Suffix // of the types and routines; other owners are namespaces
}

type namedEntity struct{ name, definitionID string }

type owner struct {
	language      workspace.Language
	qualifiedName string
}

// valid mends what a file's name or a damaged source may hold, and a Protocol Buffers string may not.
func valid(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

func nameEntities(view *workspace.View) (*scipNames, error) {
	n := &scipNames{
		entities: map[string]namedEntity{}, files: map[string]string{},
		packages: map[string]*scip.Package{}, owners: map[owner]scip.Descriptor_Suffix{},
	}
	for _, project := range view.Projects() {
		// A space at either end could not be told from the one between fields.
		name := strings.TrimSpace(valid(project.Name))
		n.packages[project.ID] = &scip.Package{Manager: project.Kind, Name: name, Version: view.Revision()}
	}
	for file, err := range listed(view.Files(workspace.Filter{})) {
		if err != nil {
			return nil, err
		}
		descriptor := &scip.Descriptor{Name: valid(file.Path), Suffix: scip.Descriptor_Meta}
		n.files[file.Path] = n.format(file.ProjectID, descriptor)
	}
	for symbol, err := range listed(view.Symbols(workspace.Filter{})) {
		if err != nil {
			return nil, err
		}
		key, suffix := owner{symbol.Language, symbol.QualifiedName}, scipKinds[symbol.Kind].suffix
		if suffix == scip.Descriptor_Type || suffix == scip.Descriptor_Method && n.owners[key] == 0 {
			n.owners[key] = suffix
		}
		n.entities[symbol.EntityID] = namedEntity{}
	}
	return n, n.spellEntities(view)
}

// spellEntities adds the ID to each name that several entities would share.
func (n *scipNames) spellEntities(view *workspace.View) error {
	holders := map[string]int{}
	for id := range n.entities {
		definition, err := view.Symbol(id)
		if err != nil {
			return err
		}
		name := n.spell(definition, "")
		n.entities[id] = namedEntity{name, definition.ID}
		holders[name]++
	}
	for id, entity := range n.entities {
		if holders[entity.name] > 1 {
			definition, err := view.Symbol(id)
			if err != nil {
				return err
			}
			n.entities[id] = namedEntity{n.spell(definition, strings.TrimPrefix(id, "entity:")), definition.ID}
		}
	}
	return nil
}

func (n *scipNames) spell(symbol workspace.Symbol, disambiguator string) string {
	scope := strings.TrimSuffix(symbol.QualifiedName, symbol.Name)
	separator := tree.LanguageNamed(string(symbol.Language)).Syntax().Separator
	var descriptors []*scip.Descriptor
	qualified := ""
	for part := range strings.SplitSeq(scope, separator) {
		qualified += part
		if part != "" {
			suffix := cmp.Or(n.owners[owner{symbol.Language, qualified}], scip.Descriptor_Namespace)
			descriptors = append(descriptors, &scip.Descriptor{Name: valid(part), Suffix: suffix})
		}
		qualified += separator
	}
	name := cmp.Or(valid(symbol.Name), "_")
	last := &scip.Descriptor{Name: name, Suffix: scipKinds[symbol.Kind].suffix, Disambiguator: disambiguator}
	// Only a method has a place for a disambiguator.
	if disambiguator != "" && last.Suffix != scip.Descriptor_Method {
		descriptors = append(descriptors, &scip.Descriptor{Name: disambiguator, Suffix: scip.Descriptor_Meta})
	}
	return n.format(symbol.ProjectID, append(descriptors, last)...)
}

func (n *scipNames) format(projectID string, descriptors ...*scip.Descriptor) string {
	symbol := &scip.Symbol{Scheme: scheme, Package: n.packages[projectID], Descriptors: descriptors}
	return scip.VerboseSymbolFormatter.FormatSymbol(symbol)
}
