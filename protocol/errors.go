package protocol

import (
	"errors"
	"fmt"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Code names the cause of a failure.
type Code string

// The codes.
const (
	CodeInvalidJSON        Code = "invalid_json"
	CodeRequestTooLarge    Code = "request_too_large"
	CodeInvalidRequest     Code = "invalid_request"
	CodeUnknownField       Code = "unknown_field"
	CodeMissingField       Code = "missing_field"
	CodeInvalidType        Code = "invalid_type"
	CodeInvalidAction      Code = "invalid_action"
	CodeInvalidDetail      Code = "invalid_detail"
	CodeInvalidRelation    Code = "invalid_relation"
	CodeInvalidLanguage    Code = "invalid_language"
	CodeMaxItemsOutOfRange Code = "max_items_out_of_range"
	CodeMaxCharsOutOfRange Code = "max_chars_out_of_range"
	CodeMalformedCursor    Code = "malformed_cursor"
	CodeStaleCursor        Code = "stale_cursor"
	CodeCursorMismatch     Code = "cursor_mismatch"
	CodeProjectNotFound    Code = "project_not_found"
	CodeFileNotFound       Code = "file_not_found"
	CodeTargetNotFound     Code = "target_not_found"
	CodeAmbiguousTarget    Code = "ambiguous_target"
	CodeWriteRequired      Code = "write_required"
	CodeStalePlan          Code = "stale_plan"
	CodeUnsafePath         Code = "unsafe_path"
	CodeRefused            Code = "refused"
	CodeUnreadableChange   Code = "unreadable_change"
	CodeInternalError      Code = "internal_error"
)

// Error is a request's failure. Its message says what to send instead.
type Error struct {
	Code       Code               `json:"code"`
	Message    string             `json:"message"`
	Candidates []workspace.Symbol `json:"candidates,omitempty"` // the choices for a target, or near names

	cause error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the error of the workspace or of the context, if one was the cause.
func (e *Error) Unwrap() error { return e.cause }

func fail(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// ErrorOf gives an error of the workspace its code. Any other, unless it is an *Error, is an internal one.
func ErrorOf(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	failure := &Error{Code: CodeInternalError, Message: err.Error(), cause: err}
	switch {
	case errors.Is(err, workspace.ErrProjectNotFound):
		failure.Code = CodeProjectNotFound
		failure.Message += "; open lists the projects"
	case errors.Is(err, workspace.ErrFileNotFound):
		failure.Code = CodeFileNotFound
		failure.Message += "; paths begin at the root"
	case errors.Is(err, workspace.ErrInvalidFilter):
		failure.Code = CodeInvalidRequest
	case errors.Is(err, workspace.ErrUnreadableChange):
		failure.Code = CodeUnreadableChange
	case errors.Is(err, workspace.ErrRefused):
		failure.Code = CodeRefused
	case errors.Is(err, workspace.ErrAmbiguousTarget):
		failure.Code = CodeAmbiguousTarget
	case errors.Is(err, workspace.ErrTargetNotFound):
		failure.Code = CodeTargetNotFound
	}
	if target, ok := errors.AsType[*workspace.TargetError](err); ok {
		failure.Candidates = target.Candidates
	}
	return failure
}

// refuse makes the response to a request that failed, within the request's budget.
func refuse(request AgentRequest, err error) (AgentResponse, error) {
	const maxMessageChars = 1000
	failure := ErrorOf(err)
	failure.Message = plain.Clip(failure.Message, maxMessageChars)
	failure.Candidates = fitCandidates(failure.Candidates, request)
	response := AgentResponse{Schema: Schema, Error: failure}
	if checkID(request.ID) == nil {
		response.ID = request.ID
	}
	return response, failure
}

// fitCandidates would rather show every choice in brief than a few of them in full.
// MaxItems does not apply: a single choice would pass for the answer.
func fitCandidates(candidates []workspace.Symbol, request AgentRequest) (fitted []workspace.Symbol) {
	if len(candidates) == 0 {
		return nil
	}
	const messageBytes, briefChars = 8000, 250
	room := size{request.MaxChars, maxResponseBytes - messageBytes}
	if sizeOf(candidates).within(room) {
		return candidates
	}
	share := size{max(briefChars, room.chars/len(candidates)-1), room.bytes}
	for _, candidate := range candidates {
		brief := shrinkSymbol(candidate, share)
		if !sizeOf(append(fitted, brief)).within(room) {
			break
		}
		fitted = append(fitted, brief)
	}
	return fitted
}
