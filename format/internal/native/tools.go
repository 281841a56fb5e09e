package native

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format/internal/layout"
	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/workspace/editorconfig"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// widestLine stands for "no limit". It is the most that every version of Ruff accepts.
const widestLine = 320

func lineLength(rules *settings.Rules) int {
	return min(cmp.Or(rules.MaxLineLength.Value, widestLine), widestLine)
}

// oldestRuffTarget is the minor version of the oldest Python 3 that Ruff can write for.
const oldestRuffTarget = 7

func ruff(r *run, job *Job) (string, error) {
	rules := job.Rules
	args := []string{
		"format", "--no-cache", "--stdin-filename", r.absolute(job.Path),
		"--line-length", strconv.Itoa(lineLength(rules)),
		"--config", fmt.Sprintf("indent-width=%d", rules.IndentSize.Value),
		"--config", fmt.Sprintf("format.indent-style=%q", rules.IndentStyle.Value),
		"--config", `format.line-ending="lf"`,
	}
	if rules.ToolFile == "" {
		// Ruff would look above the workspace. Isolated, it no longer sees which Python the project needs.
		args = append(args, "--isolated")
		if minor, err := strconv.Atoi(strings.TrimPrefix(job.Version, "3.")); err == nil {
			args = append(args, "--target-version", fmt.Sprintf("py3%d", max(minor, oldestRuffTarget)))
		}
	}
	return r.execute(job.Source.Text(), slices.Concat(args, rules.Options, []string{"-"})...)
}

// suitsBlack is false where Black, which knows one indentation only, would break the rules.
func suitsBlack(rules *settings.Rules) bool { return !rules.UsesTabs() && rules.IndentSize.Value == 4 }

// black obeys a coding line, so it gets the bytes that the line promises.
func black(r *run, job *Job) (string, error) {
	// With an empty file, Black does not look for the user's own.
	config, err := r.write("empty.toml", "")
	if err != nil {
		return "", err
	}
	if job.Rules.ToolFile != "" {
		config = r.absolute(job.Rules.ToolFile)
	}
	_, declared, _ := text.Decode([]byte(job.Source.Text()), text.Hints{Python: true})
	input, err := text.Encoding{Name: declared.Name}.Encode(job.Source.Text())
	if err != nil {
		return "", err
	}
	output, err := r.execute(string(input), slices.Concat(job.Rules.Options, []string{
		"--quiet", "--config", config, "--line-length", strconv.Itoa(lineLength(job.Rules)),
		"--stdin-filename", r.absolute(job.Path), "-",
	})...)
	if err != nil || declared.Name == text.UTF8 {
		return output, err
	}
	if output, _, err = text.Decode([]byte(output), text.Hints{Python: true}); err != nil {
		return "", errNotText
	}
	return output, nil
}

func clangFormat(r *run, job *Job) (string, error) {
	rules := job.Rules
	folder, err := r.copyClangFiles(rules)
	if err != nil {
		return "", err
	}
	style := []string{"BasedOnStyle: InheritParentConfig"}
	override := func(key string, value any, applies bool) {
		if applies {
			style = append(style, fmt.Sprintf("%s: %v", key, value))
		}
	}
	override("SortIncludes", false, !rules.SortsIncludes) // the order of includes can matter to the compiler
	override("ColumnLimit", rules.MaxLineLength.Value, rules.MaxLineLength.FromEditorConfig())
	override("IndentWidth", rules.IndentSize.Value, rules.IndentSize.FromEditorConfig())
	override("TabWidth", rules.TabWidth.Value, rules.TabWidth.FromEditorConfig())
	override("UseTab", "ForIndentation", rules.IndentStyle.FromEditorConfig() && rules.UsesTabs())
	override("UseTab", "Never", rules.IndentStyle.FromEditorConfig() && !rules.UsesTabs())
	name := filepath.Join(folder, path.Base(job.Path))
	return r.execute(job.Source.Text(), "--assume-filename="+name, "--style={"+strings.Join(style, ", ")+"}")
}

// copyClangFiles nests the project's files below one that inherits nothing, so that clang-format looks no further up.
// It returns the innermost folder.
func (r *run) copyClangFiles(rules *settings.Rules) (string, error) {
	last, err := r.write(".clang-format-ignore", "")
	for depth, content := range append([]string{"BasedOnStyle: LLVM"}, rules.ToolTexts...) {
		if err == nil {
			last, err = r.write(strings.Repeat("copy/", depth)+".clang-format", content)
		}
	}
	return filepath.Dir(last), err
}

// dotnet formats copies, each in a folder of its own with the EditorConfig properties that apply to it.
// It sees no project file, so MSBuild runs nothing. A copy keeps its name, for the complaints.
func dotnet(r *run, jobs []*Job) ([]string, error) {
	_, err := r.write("global.json", "{}") // ends the search for a pinned SDK
	copies := make([]string, len(jobs))
	for i, job := range jobs {
		if err == nil {
			_, err = r.write(path.Join(strconv.Itoa(i), editorconfig.Name), dotnetConfig(job.Rules))
		}
		if err == nil {
			name := strings.TrimSuffix(path.Base(job.Path), path.Ext(job.Path)) + ".cs"
			copies[i], err = r.write(path.Join(strconv.Itoa(i), name), job.Source.Text())
		}
	}
	if err == nil {
		_, err = r.execute("", "format", "whitespace", r.scratch, "--folder")
	}
	if err != nil {
		return nil, err
	}
	outputs := make([]string, len(jobs))
	for i, name := range copies {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, errors.New("it removed a file that it was to format")
		}
		outputs[i] = restoreLiterals(jobs[i].Source, string(data))
	}
	return outputs, nil
}

// restoreLiterals undoes dotnet's conversion of the line ends inside literals, which changes their values.
func restoreLiterals(before *layout.Source, output string) string {
	after := layout.Read(before.Language, output)
	if len(after.Lexemes) != len(before.Lexemes) {
		return output
	}
	var restored strings.Builder
	from := uint32(0)
	for i, lexeme := range after.Lexemes {
		if written := before.Spelling(before.Lexemes[i]); lexeme.Literal && text.WithLF(written) == after.Spelling(lexeme) {
			restored.WriteString(output[from:lexeme.Start] + written)
			from = lexeme.End
		}
	}
	return restored.String() + output[from:]
}

func dotnetConfig(rules *settings.Rules) string {
	var config strings.Builder
	config.WriteString("root = true\n[*]\n")
	for _, property := range rules.Properties {
		fmt.Fprintf(&config, "%s = %s\n", property.Name, property.Value)
	}
	fmt.Fprintf(&config,
		"[*.cs]\ncharset = utf-8\nend_of_line = lf\nindent_style = %s\nindent_size = %d\ntab_width = %d\n",
		rules.IndentStyle.Value, rules.IndentSize.Value, rules.TabWidth.Value)
	return config.String()
}
