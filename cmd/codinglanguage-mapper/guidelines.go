package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/protocol/guidelines"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

const aboutPaths = "Each PATH is a file, a folder or a gitignore pattern."

func guidelinesCommand() command {
	return command{
		name:        "guidelines",
		summary:     "Detect, audit and apply the repository's formatting rules",
		example:     "guidelines audit src",
		subcommands: []command{detectCommand(), auditCommand(), formatCommand()},
	}
}

func detectCommand() command {
	return command{
		name:    "detect",
		args:    "[PATH...]",
		summary: "Show each file's rules, and where they are set",
		details: aboutPaths,
		example: "guidelines detect --format json",
		setup: func(flags *pflag.FlagSet) action {
			output := formatFlag(flags, "text", "json")
			return withGuidelines(flags, wholeWorkspace, func(ctx context.Context, out *console, g *format.CodingGuidelines, filter workspace.Filter) error {
				report, err := g.Detect(ctx, filter)
				if err != nil {
					return err
				}
				if *output == "json" {
					return out.json(report)
				}
				fmt.Fprint(out, guidelines.Profiles(report.Profiles), guidelines.Findings(report.Findings))
				return nil
			})
		},
	}
}

func auditCommand() command {
	return command{
		name:    "audit",
		args:    "[PATH...]",
		summary: "List what breaks the rules",
		details: aboutPaths + "\nThe exit status is 1 if there are findings.",
		example: "guidelines audit src\nguidelines audit --format sarif",
		setup: func(flags *pflag.FlagSet) action {
			output := formatFlag(flags, "text", "json", "sarif")
			return withGuidelines(flags, wholeWorkspace, func(ctx context.Context, out *console, g *format.CodingGuidelines, filter workspace.Filter) error {
				report, err := g.Audit(ctx, filter)
				if err != nil {
					return err
				}
				switch *output {
				case "json":
					err = out.json(report)
				case "sarif":
					err = out.json(guidelines.SARIF(report, program, version))
				default:
					fmt.Fprint(out, guidelines.Findings(report.Findings), guidelines.AuditSummary(report))
				}
				if err == nil && len(report.Findings) > 0 {
					return errFindings
				}
				return err
			})
		},
	}
}

func formatCommand() command {
	return command{
		name:    "format",
		args:    "[PATH...]",
		summary: "Print the patch that formats the files, or apply it",
		details: aboutPaths + " With none, it takes the current folder.\nWithout --write no file changes: the patch goes to stdout, and its plan ID to stderr.",
		example: "guidelines format > format.patch\nguidelines format --write --plan plan:0123456789abcdef",
		setup: func(flags *pflag.FlagSet) action {
			var apply format.ApplyOptions
			flags.BoolVar(&apply.Write, "write", false, "change the files")
			flags.StringVar(&apply.PlanID, "plan", "", "with --write, refuse any plan but the one with this `ID`")
			output := formatFlag(flags, "text", "json")
			return withGuidelines(flags, layout.Here.Below, func(ctx context.Context, out *console, g *format.CodingGuidelines, filter workspace.Filter) error {
				if flags.Changed("plan") && (!apply.Write || apply.PlanID == "") {
					return errors.New("--plan takes the ID of a plan, and needs --write")
				}
				report, err := g.Plan(ctx, filter)
				if err == nil && apply.Write {
					report, err = g.Apply(ctx, report, apply)
				}
				if report == nil {
					return err
				}
				return errors.Join(err, printPlan(out, report, *output))
			})
		},
	}
}

func printPlan(out *console, plan *format.GuidelineReport, output string) error {
	switch {
	case output == "json":
		return out.json(guidelines.WithPatch(plan))
	case plan.Applied != nil:
		fmt.Fprint(out, guidelines.Applied(plan))
	case term.IsTerminal(int(os.Stdout.Fd())):
		for _, change := range plan.Changes {
			fmt.Fprint(out, plain.Text(change.Diff()))
		}
	default:
		_, _ = out.Write(plan.Patch())
	}
	err := out.Flush()
	fmt.Fprint(os.Stderr, guidelines.Findings(plan.Findings), guidelines.PlanSummary(plan))
	return err
}

type guidelinesAnswer func(context.Context, *console, *format.CodingGuidelines, workspace.Filter) error

func wholeWorkspace(layout.Here) []string { return nil }

// withGuidelines declares the flags that the three commands share, and opens the workspace for answer.
func withGuidelines(flags *pflag.FlagSet, byDefault func(layout.Here) []string, answer guidelinesAnswer) action {
	options := addFormatFlags(flags)
	source := addWorkspaceFlags(flags)
	return func(ctx context.Context, out *console, paths []string) error {
		here := source.locate(ctx)
		filter := workspace.Filter{Paths: byDefault(here)}
		if len(paths) > 0 {
			filter.Paths = here.Selection(paths)
		}
		return source.withWorkspace(ctx, out, func(ws *workspace.Workspace) error {
			// Standard output may hold a patch.
			fmt.Fprint(os.Stderr, source.rootNote(ctx))
			return answer(ctx, out, format.New(ws, *options), filter)
		})
	}
}

// addFormatFlags declares the flags of every command that may run a native formatter.
func addFormatFlags(flags *pflag.FlagSet) *format.Options {
	options := &format.Options{}
	flags.BoolVar(&options.NoNative, "no-native", false, "use the built-in formatter alone")
	flags.Func("native-timeout", "the `TIME` that a native formatter may take for a file", func(text string) (err error) {
		if options.NativeTimeout, err = time.ParseDuration(text); err != nil || options.NativeTimeout <= 0 {
			return errors.New("give a time above zero, such as 30s")
		}
		return nil
	})
	flags.Lookup("native-timeout").DefValue = format.DefaultNativeTimeout.String()
	return options
}
