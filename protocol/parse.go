package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// parseRequest reads one line of JSON. On failure the request still has its ID, if one could be read.
func parseRequest(line []byte) (request AgentRequest, err error) {
	members, err := parseObject(line)
	if err != nil {
		return request, err
	}
	if id, found := members["id"]; found {
		request.ID = id
		delete(members, "id")
	}
	fields := fieldsOf(&request)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		field, known := fields[name]
		if !known {
			names := slices.Sorted(maps.Keys(fields))
			return request, fail(CodeUnknownField, "%s", plain.Unknown("field", name, names))
		}
		if string(members[name]) == "null" {
			delete(members, name)
		} else if !parseField(members[name], field) {
			return request, fail(CodeInvalidType, "%s must be %s", name, describe(field.Kind()))
		}
	}
	// A written zero is out of range, though in Go it stands for the default.
	switch {
	case members["max_items"] != nil && request.MaxItems == 0:
		return request, itemsOutOfRange()
	case members["max_chars"] != nil && request.MaxChars == 0:
		return request, charsOutOfRange()
	}
	return request, nil
}

func parseObject(line []byte) (members map[string]json.RawMessage, err error) {
	if len(line) > MaxRequestBytes {
		return nil, fail(CodeRequestTooLarge, "a request may take %d bytes: send a shorter one", MaxRequestBytes)
	}
	if !utf8.Valid(line) {
		return nil, fail(CodeInvalidJSON, "the request is not UTF-8: send one JSON object to a line, in UTF-8")
	}
	err = json.Unmarshal(bytes.TrimPrefix(line, []byte("\ufeff")), &members)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fail(CodeInvalidJSON, "%v at byte %d: send one JSON object to a line", syntax, syntax.Offset)
	}
	if err != nil || members == nil {
		return nil, fail(CodeInvalidRequest, `a request is a JSON object, such as {"action":"open"}`)
	}
	return members, nil
}

// fieldsOf returns the request's fields by their names in JSON.
func fieldsOf(request *AgentRequest) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(request).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields[name] = value
	}
	return fields
}

// parseField takes any spelling of a whole number, such as 12.0 or 1e99, so that a large one is merely out of range.
func parseField(value json.RawMessage, field reflect.Value) bool {
	if field.Kind() != reflect.Int {
		return json.Unmarshal(value, field.Addr().Interface()) == nil
	}
	number, err := strconv.ParseFloat(string(value), 64)
	field.SetInt(int64(min(max(number, math.MinInt32), math.MaxInt32)))
	return !errors.Is(err, strconv.ErrSyntax) && number == math.Trunc(number)
}

func describe(kind reflect.Kind) string {
	switch kind {
	case reflect.Int:
		return "a whole number"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array of strings"
	default:
		return "a string"
	}
}
