package report

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"iter"
	"slices"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Records names the sorts of record, in the order in which they are written.
func Records() []string { return []string{"projects", "files", "symbols", "references", "problems"} }

// NDJSON writes the named sorts of record, one JSON object to a line.
func NDJSON(ctx context.Context, out io.Writer, view *workspace.View, records []string) error {
	for _, name := range Records() {
		if slices.Contains(records, name) {
			if err := writeAll(ctx, out, view, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeAll(ctx context.Context, out io.Writer, view *workspace.View, records string) error {
	var everything workspace.Filter
	switch records {
	case "projects":
		return write(ctx, out, "project", infallible(slices.Values(view.Projects())))
	case "files":
		return write(ctx, out, "file", listed(view.Files(everything)))
	case "symbols":
		return write(ctx, out, "symbol", listed(view.Symbols(everything)))
	case "references":
		return write(ctx, out, "reference", view.References(ctx, everything))
	default:
		return write(ctx, out, "problem", listed(view.Problems(ctx, everything)))
	}
}

func listed[T any](list workspace.List[T], err error) iter.Seq2[T, error] {
	if err != nil {
		return func(yield func(T, error) bool) { yield(*new(T), err) }
	}
	return infallible(list.All())
}

func infallible[T any](records iter.Seq[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		records(func(record T) bool { return yield(record, nil) })
	}
}

// batchSize is the number of bytes to a write.
const batchSize = 64 << 10

// write puts the field "record" in front of each record's own.
func write[T any](ctx context.Context, out io.Writer, name string, records iter.Seq2[T, error]) error {
	var batch bytes.Buffer
	encoder := json.NewEncoder(&batch)
	encoder.SetEscapeHTML(false)
	opening := `{"record":"` + name + `"`
	var current T
	for record, err := range records {
		if err != nil {
			return err
		}
		batch.WriteString(opening)
		brace := batch.Len()
		current = record // Encoding through one pointer saves a copy on the heap for each record.
		if err := encoder.Encode(&current); err != nil {
			return err
		}
		batch.Bytes()[brace] = ','
		if batch.Len() >= batchSize {
			if err := flush(ctx, out, &batch); err != nil {
				return err
			}
		}
	}
	return flush(ctx, out, &batch)
}

func flush(ctx context.Context, out io.Writer, batch *bytes.Buffer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	_, err := batch.WriteTo(out)
	return err
}
