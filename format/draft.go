package format

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format/internal/layout"
	"github.com/codinglanguage-mapper/mapper/format/internal/native"
	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
	"github.com/codinglanguage-mapper/mapper/workspace/patch"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// draft is one file's text on its way through the formatters.
type draft struct {
	*file
	data     []byte
	encoding text.Encoding
	original *layout.Source
	guessed  bool // nothing names the encoding of the file on the disk

	frozen     error // why the text must stay as it is, if it must
	unwritable error // why the file cannot be replaced, if it cannot

	formatted *layout.Source
	content   []byte // formatted, in the file's encoding, once it differs from the original
	formatter string
	obstacles []GuidelineFinding
}

func newDraft(f *file, content string) *draft {
	source := layout.Read(f.language, content)
	return &draft{
		file: f, encoding: text.Encoding{Name: text.UTF8}, original: source, formatted: source, formatter: BuiltIn,
	}
}

// read takes the file from the disk, never from an overlay: the plan is about the bytes that it will replace.
func (p *pass) read(f *file) *draft {
	data, content, encoding, err := p.repository.source(f.Path)
	d := newDraft(f, content)
	if err != nil {
		d.obstruct(RuleNotFormatted, "the file cannot be read: "+err.Error())
		d.frozen = err
		return d
	}
	d.data = data
	d.encoding = encoding
	d.guessed = encoding.Guessed
	if restored, err := encoding.Encode(content); err != nil || !bytes.Equal(restored, data) {
		d.frozen = errors.New("it has bytes that are not valid " + encoding.Name + ", which writing it would change")
	}
	d.unwritable = p.target.Writable(f.Path)
	return d
}

// buffer is read for a text that an editor holds. The editor writes it, and sees to the file's links and owner.
func (p *pass) buffer(f *file, content string) *draft {
	d := newDraft(f, content)
	// An editor has no more to go by than we have. A file that was never saved has no encoding to guess.
	_, _, encoding, _ := p.repository.source(f.Path)
	d.guessed = encoding.Guessed
	if err := p.target.Writable(f.Path); errors.Is(err, patch.ErrReadOnly) {
		d.unwritable = err
	}
	return d
}

func (d *draft) obstruct(rule Rule, message string) {
	d.obstacles = append(d.obstacles, newFinding(rule, message, d.Path, workspace.SourceRange{}))
}

// format gives each draft its formatted text: the native formatter's if that is accepted, else the built-in one's.
func (p *pass) format(ctx context.Context, drafts []*draft) error {
	jobs, err := parallel.Map(ctx, p.threads, drafts, p.nativeJob)
	if err != nil {
		return err
	}
	if err := p.toolbox.Format(ctx, p.threads, jobs); err != nil {
		return err
	}
	return p.threads.For(ctx, len(drafts), func(i int) { drafts[i].finish(jobs[i]) })
}

// nativeJob is nil where there is nothing for a native formatter to do. They differ in what they
// do to line ends, so all get LF, and the built-in formatter has the last word.
func (p *pass) nativeJob(d *draft) *native.Job {
	if d.frozen != nil || d.leftAlone != "" {
		return nil
	}
	if p.toolbox.Name(d.language, d.rules) == "" || strings.TrimSpace(d.original.Text()) == "" {
		return nil
	}
	source, err := d.original.Fix(d.rules, settings.LF)
	if err != nil {
		return nil
	}
	return &native.Job{Path: p.repository.fromTop(d.Path), Source: source, Version: d.version, Rules: d.rules}
}

func (d *draft) finish(job *native.Job) {
	err := d.adoptBest(job)
	if err == nil && d.formatted != d.original {
		err = d.unwritable
	}
	if err != nil {
		d.formatted = d.original
		d.formatter = BuiltIn
		d.obstruct(RuleNotFormatted, "the file is left as it is: "+err.Error())
	}
}

func (d *draft) adoptBest(job *native.Job) error {
	if d.leftAlone != "" {
		return errors.New(d.leftAlone)
	}
	if job != nil {
		err := job.Err
		if err == nil {
			err = d.adopt(job.Result, job.Tool)
		}
		if err == nil {
			return nil
		}
		d.obstruct(RuleNativeFormatterFailed, job.Tool+" is not used for this file: "+err.Error())
	}
	return d.adopt(d.original, BuiltIn)
}

var errGuess = errors.New("its encoding is only a guess, and the change would damage it in another code page: " +
	"name its own with encoding in " + mapperConfig)

// adopt fixes the white space of source, and makes that the formatted text if the file can hold it.
func (d *draft) adopt(source *layout.Source, formatter string) error {
	fixed, err := source.Fix(d.rules, d.original.EndOfLine(d.rules))
	if err != nil || fixed.Text() == d.original.Text() {
		return err
	}
	if d.frozen != nil {
		return d.frozen
	}
	if d.guessed && !d.original.SameInEveryCodePage(fixed) {
		return errGuess
	}
	content, err := d.encoding.Encode(fixed.Text())
	if err == nil {
		d.formatted, d.content, d.formatter = fixed, content, formatter
	}
	return err
}

func (d *draft) changes() []GuidelineChange {
	if d.formatted == d.original {
		return nil
	}
	return []GuidelineChange{{
		Path: d.Path, Language: d.Language, Formatter: d.formatter, Encoding: d.encoding.String(),
		Original: d.data, OriginalHash: patch.Hash(d.data), Content: d.content, ContentHash: patch.Hash(d.content),
		before: d.original.Text(), after: d.formatted.Text(),
	}}
}

func (d *draft) audit() []GuidelineFinding {
	findings := d.obstacles
	if errors.Is(d.unwritable, patch.ErrReadOnly) {
		return findings
	}
	fixable := d.fixability()
	for _, issue := range d.original.Check(d.rules) {
		at := workspace.SourceRange{Start: d.position(issue.Start), End: d.position(issue.End)}
		finding := newFinding(Rule(issue.Rule), issue.Message, d.Path, at)
		finding.Fixable = fixable(issue)
		findings = append(findings, finding)
	}
	return findings
}

func (d *draft) position(offset int) workspace.Position {
	line, character := d.original.Position(offset, text.CodePoints)
	return workspace.Position{Line: line, Character: character}
}

// fixability returns the test of whether the formatted text is free of an issue.
// A native formatter moves lines, so after one they are recognised by their content.
func (d *draft) fixability() func(layout.Issue) bool {
	if d.formatter == BuiltIn {
		return func(issue layout.Issue) bool { return issue.Fixable && d.formatted != d.original }
	}
	key := func(source *layout.Source, issue layout.Issue) string {
		return string(issue.Rule) + " " + strings.TrimSpace(source.Line(source.LineOf(issue.Start)))
	}
	remaining := map[string]bool{}
	for _, issue := range d.formatted.Check(d.rules) {
		remaining[key(d.formatted, issue)] = true
	}
	return func(issue layout.Issue) bool { return issue.Fixable || !remaining[key(d.original, issue)] }
}
