package msbuild

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/repo"
)

// operation is an element of an item group.
type operation struct {
	element                          *Element
	include, exclude, remove, update Value
}

// Item is one entry that an item group includes.
type Item struct {
	Value
	elements []*Element // the one that includes it, then those that update it
}

// operationsOn returns what the item groups do to items of a type. Items are evaluated after all properties.
func (e *Evaluation) operationsOn(itemType string) []operation {
	if e.operations == nil {
		e.operations = map[tree.Name][]operation{}
		for _, group := range e.itemGroups {
			if group.Name == "ItemGroup" {
				e.evaluateItems(group)
			}
		}
	}
	return e.operations[keyOf(itemType)]
}

func (e *Evaluation) evaluateItems(group *Element) {
	for _, element := range e.active(group, e.Folder) {
		if !e.holds(element, e.Folder) {
			continue
		}
		list := func(name string) Value {
			value := e.attribute(element, name)
			value.text = e.expandItems(value.text, element.Place)
			return value
		}
		key := keyOf(element.Name)
		e.operations[key] = append(e.operations[key], operation{element, list("Include"), list("Exclude"), list("Remove"), list("Update")})
	}
}

var itemReference = regexp.MustCompile(`@\(\w+(?:\s*->.*)?\)`)

// expandItems replaces each @(Type) with what has been included so far. A transform gives nothing.
func (e *Evaluation) expandItems(text string, at repo.Place) string {
	if !strings.Contains(text, "@(") {
		return text
	}
	return itemReference.ReplaceAllStringFunc(text, func(reference string) string {
		var included []string
		for _, operation := range e.operations[keyOf(reference[2:len(reference)-1])] {
			if !e.spend(len(operation.include.text)+1, at) {
				return ""
			}
			included = append(included, operation.include.text)
		}
		return strings.Join(included, ";")
	})
}

// Items returns the items of a type whose entries are names. They follow those that the SDK gives.
func (e *Evaluation) Items(itemType string, given ...string) []Item {
	var items []Item
	for _, name := range given {
		items = append(items, Item{Value: Value{text: name}})
	}
	for _, operation := range e.operationsOn(itemType) {
		for _, entry := range operation.include.Entries() {
			items = append(items, Item{entry, []*Element{operation.element}})
		}
		if removed := operation.remove.Strings(); removed != nil {
			items = slices.DeleteFunc(items, func(item Item) bool { return item.Is(removed...) })
		}
		if updated := operation.update.Strings(); updated != nil {
			for i, item := range items {
				if item.Is(updated...) {
					items[i].elements = append(item.elements, operation.element)
				}
			}
		}
	}
	return items
}

// Metadata returns what an item says of itself, in an attribute or a child element.
func (e *Evaluation) Metadata(item Item, name string) Value {
	var value Value
	for _, element := range item.elements {
		if written := e.attribute(element, name); written.text != "" {
			value = written
		}
		value = e.childMetadata(element, name, value)
	}
	return value
}

// Definition returns the metadata that item definition groups give to all items of a type.
func (e *Evaluation) Definition(itemType, name string) Value {
	var value Value
	for _, group := range e.itemGroups {
		if group.Name != "ItemDefinitionGroup" {
			continue
		}
		for _, element := range e.active(group, e.Folder) {
			if strings.EqualFold(element.Name, itemType) && e.holds(element, e.Folder) {
				value = e.childMetadata(element, name, value)
			}
		}
	}
	return value
}

// childMetadata lets each definition build on the last through %(Name).
func (e *Evaluation) childMetadata(element *Element, name string, value Value) Value {
	for _, child := range element.Children {
		if !strings.EqualFold(child.Name, name) || !e.holds(child, e.Folder) {
			continue
		}
		text, inherited := e.expand(child.Text, child.Place), "%("+name+")"
		if e.spend(strings.Count(text, inherited)*len(value.text), child.Place) {
			value = Value{strings.ReplaceAll(text, inherited, value.text), append(value.origins, child)}
		}
	}
	return value
}

// Sources returns the sources that the items of a type come to, with the strength of each claim.
// The implied ones are those that the SDK includes by itself.
func (e *Evaluation) Sources(itemType string, language tree.Language, implied []string) map[string]repo.Strength {
	sources := make(map[string]repo.Strength, len(implied))
	for _, file := range implied {
		sources[file] = repo.Implied
	}
	for _, operation := range e.operationsOn(itemType) {
		excluded := e.Matches(operation.exclude, language)
		for _, entry := range operation.include.Entries() {
			for _, file := range e.included(entry, language) {
				if !excluded[file] {
					sources[file] = repo.Listed
				}
			}
		}
		for file := range e.Matches(operation.remove, language) {
			delete(sources, file)
		}
	}
	return sources
}

func (e *Evaluation) included(entry Value, language tree.Language) []string {
	if strings.ContainsAny(entry.text, "*?") && entry.Known() {
		return e.Glob(entry.Of(entry.text), e.Folder, entry.String(), language)
	}
	if entry.String() == "" {
		return nil
	}
	if file, found := e.Locate(entry, repo.SourceFile); found {
		return []string{file}
	}
	return nil
}

// Matches returns the sources that a list of paths and patterns names.
func (e *Evaluation) Matches(list Value, language tree.Language) map[string]bool {
	matches := map[string]bool{}
	for _, written := range list.Strings() {
		if folder, rest, presence := e.FindFixedPart(e.Folder, written); presence == repo.Folder {
			for _, file := range repo.Matching(folder, rest, e.Below(folder, language)) {
				matches[file] = true
			}
		}
	}
	return matches
}
