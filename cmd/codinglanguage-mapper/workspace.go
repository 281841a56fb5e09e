package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/protocol/report"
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

func addWorkspaceFlags(c *cobra.Command) *workspaceFlags {
	w := &workspaceFlags{}
	flags, options := c.Flags(), &w.options
	languages := append(plain.Strings(workspace.Languages()), "auto")
	flags.StringVar(&w.root, "root", "", "the `FOLDER` to map, or one source file (default: the top of the repository)")
	completedFlag(c, "language", languages, "read only this `LANGUAGE` (repeatable)", w.addLanguages)
	flags.StringArrayVar(&options.Excludes, "exclude", nil, "leave out what matches a gitignore `PATTERN` (repeatable)")
	flags.StringArrayVar(&options.Defines, "define", nil, "define `[LANG:]NAME[=VALUE]` (repeatable)")
	flags.StringArrayVar(&options.Undefines, "undefine", nil, "undefine `[LANG:]NAME` (repeatable)")
	flags.Func("language-version", "read a language as a version, given as `LANG=V` (repeatable)", w.setVersion)
	settings := []string{"on", "local", "off"}
	completedFlag(c, "libraries", settings, "`WHETHER` installed libraries are read", func(text string) (err error) {
		options.Libraries, err = choose("setting", text, settings)
		return err
	})
	flags.StringArrayVar(&options.LibraryFolders, "library", nil, "also look for libraries in `FOLDER` (repeatable)")
	return w
}

func (w *workspaceFlags) addLanguages(list string) (err error) {
	for name := range strings.SplitSeq(list, ",") {
		w.languages = append(w.languages, name)
		w.options.Languages, err = workspace.ParseLanguages(w.languages...)
		if err != nil {
			return unknownLanguage(name)
		}
	}
	return nil
}

func (w *workspaceFlags) setVersion(text string) error {
	name, version, _ := strings.Cut(text, "=")
	if version == "" {
		return fmt.Errorf("%s is not of the form LANG=V, as in python=3.12", plain.Quote(text))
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
	return errors.New(plain.Unknown("language", name, workspace.Languages()))
}

// locate settles the root, and returns where the user stands in it.
func (w *workspaceFlags) locate(ctx context.Context) layout.Here {
	w.located = cmp.Or(w.located, w.root)
	if w.located == "" {
		w.located = layout.FindRoot(ctx, ".")
	}
	return layout.HereOf(w.located, ".")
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

// readOnce reads the workspace for a command that gives one answer, and shows its progress.
func readOnce[T any](
	ctx context.Context, w *workspaceFlags, read func(context.Context, string, workspace.Options) (T, error),
) (T, error) {
	tuneCollector()
	progress := newProgress()
	options := w.options
	options.Progress, options.OneShot = progress.report, true
	options.Excludes = w.locate(ctx).Patterns(options.Excludes)
	defer progress.clear()
	return read(ctx, w.located, options)
}

// withWorkspace opens the workspace for one answer, which it prints before it spends time on saving the cache.
func (w *workspaceFlags) withWorkspace(ctx context.Context, out *console, use func(*workspace.Workspace) error) error {
	ws, err := readOnce(ctx, w, workspace.Open)
	if err != nil {
		return err
	}
	err = use(ws)
	if flushErr := out.Flush(); flushErr != nil {
		err = flushErr
	}
	if ctx.Err() != nil {
		return err
	}
	return errors.Join(err, ws.Close())
}
