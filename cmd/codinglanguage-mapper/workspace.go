package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/protocol/report"
	"github.com/codinglanguage-mapper/mapper/protocol/spelling"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// workspaceFlags say what to read and under which configuration. Every command that reads code has them.
type workspaceFlags struct {
	root      string // "" when it is to be found
	located   string
	languages []string
	options   workspace.Options
}

func addWorkspaceFlags(flags *pflag.FlagSet) *workspaceFlags {
	w := &workspaceFlags{}
	flags.StringVar(&w.root, "root", "", "the `FOLDER` to map, or one source file (default: the top of the repository)")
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

// locate settles the root, and returns where the user stands in it.
func (w *workspaceFlags) locate(ctx context.Context) layout.Here {
	if w.located == "" {
		w.located = w.root
	}
	if w.located == "" {
		w.located = layout.FindRoot(ctx, ".")
	}
	return layout.Standing(w.located, ".")
}

// rootNote says that the root was found above the current folder. It is "" if that is not so.
func (w *workspaceFlags) rootNote(ctx context.Context) string {
	if w.root != "" {
		return ""
	}
	return render.RootNote(w.locate(ctx))
}

// noteRoot ends a report for people with the rootNote.
func (w *workspaceFlags) noteRoot(ctx context.Context, out *console, format string) {
	if note := w.rootNote(ctx); note != "" && format == report.Markdown {
		fmt.Fprint(out, "\n", note)
	}
}

// addServerFlags is addWorkspaceFlags for a server, whose client may not start it in the folder that it works in.
func addServerFlags(flags *pflag.FlagSet) *workspaceFlags {
	flags.Func("folder", "work as if started in this `FOLDER`", os.Chdir)
	return addWorkspaceFlags(flags)
}

// serverPlace returns a server's root and the folder in which its client stands. With --root, that is the root.
func (w *workspaceFlags) serverPlace(ctx context.Context) (root, folder string, err error) {
	w.options.Excludes = w.locate(ctx).Patterns(w.options.Excludes)
	root, rootErr := filepath.Abs(w.located)
	folder, err = filepath.Abs(w.root)
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		folder = filepath.Dir(folder)
	}
	return root, folder, cmp.Or(rootErr, err)
}

// open opens a workspace for a server, which reports no progress. The caller closes it.
func (w *workspaceFlags) open(ctx context.Context, root string) (*workspace.Workspace, error) {
	return workspace.Open(ctx, root, w.options)
}

func withProgress[T any](
	ctx context.Context, w *workspaceFlags, read func(context.Context, string, workspace.Options) (T, error),
) (T, error) {
	options, progress := w.options, newProgress()
	options.Progress = progress.report
	options.Excludes = w.locate(ctx).Patterns(options.Excludes)
	defer progress.clear()
	return read(ctx, w.located, options)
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
