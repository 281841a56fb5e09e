package serve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
)

// lineReader reads messages that take one line each.
type lineReader struct {
	lines chan []byte
	err   error // set before lines is closed
}

// readLines starts reading, until in or ctx ends. A line of over limit bytes is cut, but stays over the limit.
func readLines(ctx context.Context, in io.Reader, limit int) *lineReader {
	l := &lineReader{lines: make(chan []byte)}
	go func() {
		defer close(l.lines)
		for reader := bufio.NewReaderSize(in, 64<<10); l.err == nil; {
			var line []byte
			line, l.err = readLine(reader, limit)
			if len(line) <= limit && len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			select {
			case l.lines <- line:
			case <-ctx.Done():
				l.err = ctx.Err()
			}
		}
	}()
	return l
}

func readLine(reader *bufio.Reader, limit int) (line []byte, err error) {
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) <= limit+len("\r") {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), err
		}
	}
}

// next returns the next line that is not blank, without its line end. After the last, it returns io.EOF.
func (l *lineReader) next(ctx context.Context) ([]byte, error) {
	select {
	case line, more := <-l.lines:
		if !more {
			return nil, l.err
		}
		return line, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
