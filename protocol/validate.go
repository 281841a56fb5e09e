package protocol

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Validate finds the faults that can be seen without a workspace. Session.Request does so too.
func (r AgentRequest) Validate() error { return r.normalize() }

// normalize validates the request and fills in its defaults.
func (r *AgentRequest) normalize() error {
	known := slices.Sorted(maps.Keys(handlers))
	if r.Action == "" {
		return fail(CodeMissingField, "action is missing: send %s", plain.Either(known))
	}
	tests := []workspace.Tests{workspace.IncludeTests, workspace.ExcludeTests, workspace.OnlyTests}
	return cmp.Or(
		checkID(r.ID),
		checkChoice(CodeInvalidAction, "action", known, r.Action),
		checkChoice(CodeInvalidDetail, "detail", Details(), r.Detail),
		r.checkRelation(),
		checkChoice(CodeInvalidRequest, "operation", Operations(), r.Operation),
		checkChoice(CodeInvalidRequest, "kind", workspace.Kinds(), r.Kinds...),
		checkChoice(CodeInvalidRequest, "value of tests", tests, r.Tests),
		checkChoice(CodeInvalidRequest, "level", workspace.Levels(), r.Level),
		r.normalizeLanguages(),
		r.normalizeBounds(),
		r.checkTarget(),
	)
}

// checkChoice lets an absent value pass.
func checkChoice[T ~string](code Code, noun string, choices []T, values ...T) error {
	for _, value := range values {
		if value != "" && !slices.Contains(choices, value) {
			return fail(code, "%s", plain.Unknown(noun, string(value), choices))
		}
	}
	return nil
}

// checkRelation does not offer "implements" for "implementations": it points the other way.
func (r *AgentRequest) checkRelation() error {
	if Detail(r.Relation) == DetailImplementations {
		return fail(CodeInvalidRelation, `implementations is no relation: send it as the detail of "inspect"`)
	}
	return checkChoice(CodeInvalidRelation, "relation", workspace.RelationKinds(), r.Relation)
}

func checkID(id any) error {
	if _, err := json.Marshal(id); err != nil || len(plain.JSON(id)) > maxIDBytes {
		return fail(CodeInvalidRequest, "id must be a JSON value of at most %d bytes", maxIDBytes)
	}
	return nil
}

func (r *AgentRequest) checkTarget() error {
	if r.TargetID != "" && r.Target != "" {
		return fail(CodeInvalidRequest, "send target_id or target, not both")
	}
	return nil
}

// normalizeLanguages spells out "auto", as it must still count as a filter that replaces the focus.
func (r *AgentRequest) normalizeLanguages() (err error) {
	names := plain.Strings(r.Languages)
	for _, name := range names {
		if _, err := workspace.ParseLanguages(name); err != nil {
			return fail(CodeInvalidLanguage, "%s", plain.Unknown("language", name, workspace.Languages()))
		}
	}
	r.Languages, err = workspace.ParseLanguages(names...)
	if len(names) > 0 && len(r.Languages) == 0 {
		r.Languages = workspace.Languages()
	}
	return err
}

func (r *AgentRequest) normalizeBounds() error {
	r.MaxItems = cmp.Or(r.MaxItems, DefaultMaxItems)
	r.MaxChars = min(cmp.Or(r.MaxChars, DefaultMaxChars), MaxCharsLimit)
	switch {
	case r.MaxItems < 1 || r.MaxItems > MaxItemsLimit:
		return itemsOutOfRange()
	case r.MaxChars < MinChars:
		return charsOutOfRange()
	}
	return nil
}

func itemsOutOfRange() error {
	return fail(CodeMaxItemsOutOfRange, "max_items must be from 1 to %d", MaxItemsLimit)
}

func charsOutOfRange() error {
	return fail(CodeMaxCharsOutOfRange, "max_chars must be at least %d", MinChars)
}
