package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/protocol/spelling"
)

type tool struct {
	name        string
	description string
	parameters  map[string]schema // by their names in arguments
	required    []string
	writes      bool
	run         func(ctx context.Context, desk *render.Desk, args arguments) (string, error)
}

// arguments holds the parameters of all tools.
type arguments struct {
	protocol.AgentRequest
	Path     string `json:"path"`
	FromLine int    `json:"from_line"`
	From     string `json:"from"`
	To       string `json:"to"`
	Format   string `json:"format"`
	Root     string `json:"root"`

	notes string // the last lines of the answer
}

// schema is the part of JSON Schema that the tools need.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

func aString() schema  { return schema{Type: "string"} }
func aNumber() schema  { return schema{Type: "integer"} }
func aBoolean() schema { return schema{Type: "boolean"} }
func aList() schema    { return schema{Type: "array", Items: new(aString())} }

func oneOf[T ~string](values ...T) schema {
	return schema{Type: "string", Enum: spelling.Strings(values)}
}

func (t tool) definition() *sdk.Tool {
	return &sdk.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: schema{Type: "object", Properties: t.parameters, Required: t.required},
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: !t.writes, IdempotentHint: true, OpenWorldHint: new(false)},
	}
}

// clientArguments are added to every tool by a client, for its own use. This one is Gemini CLI's.
var clientArguments = []string{"wait_for_previous"}

// isMistake tells an argument that a model meant for us from one that a client may have added.
func (t tool) isMistake(name string) bool {
	_, isMisspelt := spelling.Nearest(name, slices.Sorted(maps.Keys(t.parameters)))
	return isMisspelt || slices.ContainsFunc(tools(), func(other tool) bool { return other.parameters[name].Type != "" })
}

func (t tool) parse(raw json.RawMessage) (args arguments, err error) {
	var given map[string]any
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return args, errors.New("the arguments must be a JSON object")
	}
	var ignored []string
	for _, name := range slices.Sorted(maps.Keys(given)) {
		parameter, known := t.parameters[name]
		switch {
		case known:
		case slices.Contains(clientArguments, name):
			delete(given, name)
		case t.writes || t.isMistake(name):
			return args, errors.New(spelling.Unknown("argument", name, slices.Sorted(maps.Keys(t.parameters))))
		default:
			delete(given, name)
			ignored = append(ignored, name)
		}
		if value, _ := given[name].(string); value != "" && parameter.Enum != nil && !slices.Contains(parameter.Enum, value) {
			return args, errors.New(spelling.Unknown(name, value, parameter.Enum))
		}
	}
	if len(ignored) > 0 {
		args.notes = "ignored unknown arguments: " + plain.Clip(plain.Line(strings.Join(ignored, ", ")), 100) + "\n"
	}
	for _, name := range t.required {
		if given[name] == nil || given[name] == "" {
			return args, fmt.Errorf("the argument %s is missing", name)
		}
	}
	raw, _ = json.Marshal(given) // It came from JSON.
	err = json.Unmarshal(raw, &args)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name := strings.TrimPrefix(mismatch.Field, "AgentRequest.")
		err = fmt.Errorf("the argument %s must be of type %s", name, t.parameters[name].Type)
	}
	return args, err
}
