package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/spelling"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// workspaceFlags say what to read and under which configuration. Every command that reads code has them.
type workspaceFlags struct {
	root      string
	languages []string
	options   workspace.Options
}

func addWorkspaceFlags(flags *pflag.FlagSet) *workspaceFlags {
	w := &workspaceFlags{}
	flags.StringVar(&w.root, "root", ".", "the `FOLDER` to map, or one source file")
	declare(flags, "language", append(workspace.Languages(), "auto"), "read only this `LANGUAGE` (repeatable)", "", w.addLanguages)
	flags.StringArrayVar(&w.options.Excludes, "exclude", nil, "leave out what matches a gitignore `PATTERN` (repeatable)")
	flags.StringArrayVar(&w.options.Defines, "define", nil, "define `[LANG:]NAME[=VALUE]` (repeatable)")
	flags.StringArrayVar(&w.options.Undefines, "undefine", nil, "undefine `[LANG:]NAME` (repeatable)")
	flags.Func("language-version", "read a language as a version, given as `LANG=V` (repeatable)", w.setVersion)
	return w
}

func (w *workspaceFlags) addLanguages(list string) (err error) {
	for name := range strings.SplitSeq(list, ",") {
		w.languages = append(w.languages, name)
		if w.options.Languages, err = workspace.ParseLanguages(w.languages...); err != nil {
			return unknownLanguage(name)
		}
	}
	return nil
}

func (w *workspaceFlags) setVersion(text string) error {
	name, version, _ := strings.Cut(text, "=")
	if version == "" {
		return fmt.Errorf("%s is not of the form LANG=V, as in python=3.12", spelling.Quote(text))
	}
	language, err := workspace.ParseLanguage(name)
	if err != nil {
		return unknownLanguage(name)
	}
	if w.options.Versions == nil {
		w.options.Versions = map[workspace.Language]string{}
	}
	w.options.Versions[language] = version
	return nil
}

func unknownLanguage(name string) error {
	return errors.New(spelling.Unknown("language", name, workspace.Languages()))
}

// open opens the workspace for a server, which reports no progress. The caller closes it.
func (w *workspaceFlags) open(ctx context.Context) (*workspace.Workspace, error) {
	return workspace.Open(ctx, w.root, w.options)
}

func withProgress[T any](
	ctx context.Context, w *workspaceFlags, read func(context.Context, string, workspace.Options) (T, error),
) (T, error) {
	options, progress := w.options, newProgress()
	options.Progress = progress.report
	defer progress.clear()
	return read(ctx, w.root, options)
}

// withWorkspace opens the workspace for one answer, which it prints before it spends time on saving the cache.
func (w *workspaceFlags) withWorkspace(ctx context.Context, out *console, answer func(*workspace.Workspace) error) error {
	ws, err := withProgress(ctx, w, workspace.Open)
	if err != nil {
		return err
	}
	err = answer(ws)
	if flushErr := out.Flush(); flushErr != nil {
		err = flushErr
	}
	if ctx.Err() != nil {
		return err
	}
	return errors.Join(err, ws.Close())
}

// withView is withWorkspace for a command that only reads.
func (w *workspaceFlags) withView(ctx context.Context, out *console, answer func(*workspace.View) error) error {
	return w.withWorkspace(ctx, out, func(ws *workspace.Workspace) error { return answer(ws.Latest()) })
}
