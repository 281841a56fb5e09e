package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/install"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

type fields = map[string]any

// approvedTools is all that the agent may see or call, sorted.
func approvedTools() []string {
	return []string{
		"code_guidelines", "codebase_map", "codebase_map_find_cpp", "codebase_map_find_csharp", "codebase_map_find_delphi",
		"codebase_map_find_python", "codebase_map_find_rust", "codebase_map_focus", "codebase_map_inspect_declaration",
		"codebase_map_open", "skill",
	}
}

// message is one of a chat's, as OpenCode exports it.
type message struct {
	Info  messageInfo
	Parts []part
}

type messageInfo struct {
	Role, Agent, ProviderID, ModelID string
	Error                            any
}

type part struct {
	Type, Text, Tool string
	State            toolCall
}

type toolCall struct {
	Tool   string `json:"tool"`
	Status string `json:"status"`
	Input  fields `json:"input"`
	Output string `json:"output,omitempty"`
	Error  string `json:"error,omitempty"`
}

func (c toolCall) argument(name string) string {
	value, _ := c.Input[name].(string)
	return value
}

// action is the same for a fixed tool as for codebase_map with that action.
func (c toolCall) action() string {
	if fixed, found := strings.CutPrefix(c.Tool, "codebase_map_"); found {
		action, _, _ := strings.Cut(fixed, "_")
		return action
	} else if c.Tool == "skill" {
		return c.Tool
	}
	return c.argument("action")
}

// givesText reports whether the output is no Protocol 3 response.
func (c toolCall) givesText() bool {
	isAction := func(verb render.Verb) bool { return verb.Name == c.action() }
	isVerb := slices.ContainsFunc(render.Verbs(), isAction)
	return c.Tool == "skill" || isVerb && c.action() != "find" && c.action() != "trace"
}

func (c toolCall) response() response { return parseResponse(c.Output) }

// response is what the scenarios read of a Protocol 3 response.
type response struct {
	Schema int
	Page   protocol.Page
	Result struct {
		Items  []item
		PlanID string `json:"plan_id"`
	}
}

type item struct {
	TargetID       string `json:"target_id"`
	Citation, Text string
	Resolution     workspace.Resolution
	Source         workspace.Symbol `json:"source_symbol"`
	Target         workspace.Symbol `json:"target_symbol"`
}

// parseResponse gives an empty response for any other text.
func parseResponse(text string) (r response) {
	if json.Unmarshal([]byte(text), &r) != nil {
		return response{}
	}
	return r
}

func (r response) first() item {
	if len(r.Result.Items) == 0 {
		return item{}
	}
	return r.Result.Items[0]
}

// turn is what the assistant did about one prompt.
type turn struct {
	messages []messageInfo
	calls    []toolCall
	answer   string
}

// lastTurn reads the messages after the last prompt.
func lastTurn(messages []message) (t turn) {
	for _, m := range messages {
		if m.Info.Role == "user" {
			t = turn{}
			continue
		}
		t.messages, t.answer = append(t.messages, m.Info), ""
		for _, p := range m.Parts {
			switch p.Type {
			case "text":
				t.answer += p.Text
			case "tool":
				p.State.Tool = p.Tool
				t.calls = append(t.calls, p.State)
			}
		}
	}
	return t
}

// succeeded leaves out the calls that were refused, from which a model may well recover.
func (t turn) succeeded() []toolCall {
	return slices.DeleteFunc(slices.Clone(t.calls), func(c toolCall) bool { return c.Status != "completed" })
}

func (t turn) actions() (actions []string) {
	for _, c := range t.succeeded() {
		actions = append(actions, c.action())
	}
	return actions
}

func (t turn) did(action string) []toolCall {
	return slices.DeleteFunc(t.succeeded(), func(c toolCall) bool { return c.action() != action })
}

func (t turn) returned(action string, matches func(item) bool) bool {
	return slices.ContainsFunc(t.did(action), func(c toolCall) bool {
		return slices.ContainsFunc(c.response().Result.Items, matches)
	})
}

type assertion struct {
	Claim  string `json:"claim"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail,omitempty"`
}

type assertions []assertion

func (a *assertions) expect(claim string, holds bool) {
	*a = append(*a, assertion{Claim: claim, Passed: holds})
}

// expectNone records a claim that holds unless something speaks against it.
func (a *assertions) expectNone(claim string, against []string) {
	*a = append(*a, assertion{claim, len(against) == 0, strings.Join(against, "; ")})
}

func (a *assertions) expectNoError(claim string, err error) {
	if err != nil {
		a.expectNone(claim, []string{err.Error()})
	} else {
		a.expectNone(claim, nil)
	}
}

func (a assertions) failures() (lines []string) {
	for _, one := range a {
		if !one.Passed {
			lines = append(lines, strings.TrimSuffix("not so: "+one.Claim+": "+one.Detail, ": "))
		}
	}
	return lines
}

// judge holds a turn to the rules of all turns, and to the evidence that its exchange demands.
func (a *assertions) judge(t turn, model string, demanded []evidence) {
	var strangers, errs, unapproved, garbled []string
	for _, m := range t.messages {
		if m.Agent != install.Agent || m.ProviderID != provider || m.ModelID != model {
			strangers = append(strangers, fmt.Sprintf("%s on %s/%s", m.Agent, m.ProviderID, m.ModelID))
		}
		if m.Error != nil {
			errs = append(errs, fmt.Sprint(m.Error))
		}
	}
	for _, c := range t.calls {
		if !slices.Contains(approvedTools(), c.Tool) || c.Tool == "skill" && c.argument("name") != install.Agent {
			unapproved = append(unapproved, fmt.Sprint(c.Tool, " ", c.Input))
		} else if c.Status == "completed" && !c.givesText() && c.response().Schema != protocol.Schema {
			garbled = append(garbled, c.Tool)
		}
	}
	a.expectNone("every message is of our agent, provider and model", strangers)
	a.expectNone("no message ends in an error", errs)
	a.expectNone("only approved tools are called", unapproved)
	a.expectNone("every response reaches the model whole", garbled)
	for _, wanted := range demanded {
		a.expect(wanted.claim, wanted.holds(t))
	}
}
