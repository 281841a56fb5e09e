// Package wire is how the Language Server Protocol is written down: its frames, its URIs,
// and the few of its structures that the server uses.
package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"
)

// MaxMessageBytes bounds the content of a frame.
const MaxMessageBytes = 128 << 20

// The error codes that the protocol adds to those of JSON-RPC.
const (
	CodeServerNotInitialized = -32002
	CodeRequestCancelled     = -32800
	CodeContentModified      = -32801
	CodeRequestFailed        = -32803
)

// Errorf returns an error for a response.
func Errorf(code int64, format string, args ...any) *jsonrpc2.Error {
	return &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Stream is a jsonrpc2.ObjectStream that answers what is malformed and reads on, where the library's own would hang up.
type Stream struct {
	in       *bufio.Reader
	onEnd    func(error)
	skipping bool // a bad header was answered, and what follows it is skipped up to the next good one

	mu     sync.Mutex
	out    io.Writer
	closed atomic.Bool
}

// NewStream returns a Stream that calls onEnd before it reports that no more can be read.
// At a plain end of input, onEnd gets nil.
func NewStream(in io.Reader, out io.Writer, onEnd func(error)) *Stream {
	return &Stream{in: bufio.NewReader(in), out: out, onEnd: onEnd}
}

// ReadObject reads the next well-formed message.
func (s *Stream) ReadObject(message any) error {
	for {
		content, err := s.readFrame()
		if err != nil {
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				err = nil
			}
			s.onEnd(err)
			return io.EOF
		}
		id, fault := check(content)
		if fault == nil {
			err := json.Unmarshal(content, message)
			if err == nil {
				return nil
			}
			fault = Errorf(jsonrpc2.CodeInvalidRequest, "the message is neither a request nor a response: %v", err)
		}
		s.refuse(id, fault)
	}
}

// check returns what is wrong with the content of a frame, and the ID to answer under if it has a valid one.
func check(content []byte) (json.RawMessage, *jsonrpc2.Error) {
	var envelope struct{ ID, Method, Result, Error json.RawMessage }
	err := json.Unmarshal(content, &envelope)
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return nil, Errorf(jsonrpc2.CodeParseError, "the content is not JSON: %v", syntax)
	}
	isString := func(value json.RawMessage) bool { return bytes.HasPrefix(value, []byte(`"`)) }
	_, notInteger := strconv.ParseInt(string(envelope.ID), 10, 64)
	switch {
	case err != nil:
		return nil, Errorf(jsonrpc2.CodeInvalidRequest, "a message is one JSON object: the protocol has no batches")
	case envelope.Method == nil && (envelope.Result != nil || envelope.Error != nil):
		return nil, nil
	case envelope.ID != nil && !isString(envelope.ID) && notInteger != nil:
		return nil, Errorf(jsonrpc2.CodeInvalidRequest, "an id is a string or an integer")
	case !isString(envelope.Method):
		return envelope.ID, Errorf(jsonrpc2.CodeInvalidRequest, "a request needs a method, which is a string")
	}
	return envelope.ID, nil
}

func (s *Stream) readFrame() ([]byte, error) {
	const field = "content-length:"
	for length, inHeader := -1, false; ; {
		line, err := s.readLine()
		if err != nil {
			return nil, err
		}
		// The content of a frame that was skipped runs into the header of the next.
		switch at := strings.LastIndex(asciiLower(line), field); {
		case at >= 0:
			if at > 0 {
				s.resync("text stands outside any frame")
			}
			s.skipping, inHeader = false, true
			length = s.parseLength(line[at+len(field):])
		case line == "" && length >= 0:
			content := make([]byte, length)
			_, err := io.ReadFull(s.in, content)
			return content, err
		case line == "" && inHeader:
			s.resync("a header needs a Content-Length")
		case line != "" && !strings.Contains(line, ":"):
			s.resync("a frame starts with Content-Length: N and an empty line")
		case strings.HasPrefix(line, "{"):
			s.resync("a message needs a header: Content-Length: N and an empty line")
		default:
			inHeader = inHeader || line != ""
		}
	}
}

func (s *Stream) parseLength(written string) int {
	length, err := strconv.ParseUint(strings.TrimSpace(written), 10, 64)
	switch {
	case length > MaxMessageBytes:
		s.refuse(nil, Errorf(jsonrpc2.CodeInvalidRequest, "a message may have at most %d MiB", MaxMessageBytes>>20))
		s.skipping = true
	case err != nil:
		s.resync("Content-Length is not a number of bytes")
	default:
		return int(length)
	}
	return -1
}

// readLine keeps only the end of a line that is too long to be a header's.
func (s *Stream) readLine() (string, error) {
	const kept = 128
	var line []byte
	for {
		part, err := s.in.ReadSlice('\n')
		line = append(line[:0], line[max(0, len(line)-kept):]...)
		line = append(line, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return strings.TrimRight(string(line), "\r\n"), err
		}
	}
}

// asciiLower keeps every offset, which strings.ToLower does not.
func asciiLower(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

// resync answers a bad header once, and has the reader skip to the next good one.
func (s *Stream) resync(why string) {
	if !s.skipping {
		s.refuse(nil, Errorf(jsonrpc2.CodeParseError, "malformed frame: %s", why))
	}
	s.skipping = true
}

func (s *Stream) refuse(id json.RawMessage, fault *jsonrpc2.Error) {
	// A client that is gone ends the input too.
	_ = s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": id, "error": fault})
}

// WriteObject writes one frame.
func (s *Stream) WriteObject(message any) error {
	content, err := json.Marshal(message)
	if err != nil {
		return err
	}
	content = restoreSign(content)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed.Load() {
		return jsonrpc2.ErrClosed
	}
	_, err = s.out.Write(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(content), content))
	return err
}

// restoreSign gives a response its negative ID back, which the library holds as an unsigned number.
func restoreSign(content []byte) []byte {
	rest, startsWithID := bytes.CutPrefix(content, []byte(`{"id":`))
	digits, rest, _ := bytes.Cut(rest, []byte(","))
	if !startsWithID {
		return content
	}
	if id, err := strconv.ParseUint(string(digits), 10, 64); err == nil && int64(id) < 0 {
		return fmt.Appendf(nil, `{"id":%d,%s`, int64(id), rest)
	}
	return content
}

// Close ends the writing. It leaves the reader and the writer to their owner.
func (s *Stream) Close() error {
	s.closed.Store(true)
	return nil
}
