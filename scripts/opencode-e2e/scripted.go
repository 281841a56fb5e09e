package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

const completionsPath = "/v1/chat/completions"

// A step makes the next tool call from the result of the last.
type step func(previous response) (tool string, arguments fields)

func always(tool string, arguments fields) step {
	return func(response) (string, fields) { return tool, arguments }
}

// completionRequest is what is read of a request to an OpenAI-compatible server.
type completionRequest struct {
	Model    string
	Stream   bool
	Messages []struct {
		Role    string
		Content any // a string, or a list of parts
	}
	Tools []struct {
		Function struct {
			Name       string
			Parameters struct{ Required []string }
		}
	}
}

// lastPrompt returns the last words of the user, and the tool results since.
func (r completionRequest) lastPrompt() (prompt string, results []response) {
	for _, m := range r.Messages {
		switch m.Role {
		case "user":
			prompt, results = fmt.Sprint(m.Content), nil
		case "tool":
			results = append(results, parseResponse(fmt.Sprint(m.Content)))
		}
	}
	return prompt, results
}

// scriptedModel keeps no state: all that it knows of the repository is what OpenCode sends it.
type scriptedModel []scenario

func (m scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request completionRequest
	if r.URL.Path != completionsPath || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.Error(w, "only "+completionsPath+" is served", http.StatusBadRequest)
		return
	}
	said, reason := m.reply(request)
	said["role"] = "assistant"
	completion := func(choice fields) string {
		return encode(fields{"id": "scripted", "model": request.Model, "choices": []fields{choice}})
	}
	if !request.Stream {
		fmt.Fprint(w, completion(fields{"message": said, "finish_reason": reason}))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\ndata: %s\n\ndata: [DONE]\n\n",
		completion(fields{"index": 0, "delta": said}),
		completion(fields{"index": 0, "delta": fields{}, "finish_reason": reason}))
}

func (m scriptedModel) reply(request completionRequest) (said fields, reason string) {
	prompt, results := request.lastPrompt()
	var previous response
	if len(results) > 0 {
		previous = results[len(results)-1]
	}
	steps := m.scriptFor(prompt)
	if len(results) >= len(steps) {
		return fields{"content": answerFrom(previous)}, "stop"
	}
	tool, arguments := steps[len(results)](previous)
	if arguments == nil {
		arguments = fields{}
	}
	return fields{"tool_calls": []fields{{
		"index": 0, "id": fmt.Sprint("call_", len(request.Messages)), "type": "function",
		"function": fields{"name": tool, "arguments": encode(arguments)},
	}}}, "tool_calls"
}

func (m scriptedModel) scriptFor(prompt string) []step {
	for _, s := range m {
		for _, e := range s.exchanges {
			if strings.Contains(prompt, e.prompt) {
				return e.script
			}
		}
	}
	return nil
}

func answerFrom(last response) string {
	var lines []string
	for _, found := range last.Result.Items {
		lines = append(lines, strings.TrimSpace(found.Citation+" "+found.Target.Citation))
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no items.")
}

// encode takes our own plain values, which cannot fail.
func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
