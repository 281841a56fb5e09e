package native

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// defaultEdition is for a file in no crate. Rustfmt's own default, 2015, rejects "async".
const defaultEdition = "2021"

func rustfmt(r *run, job *Job) (string, error) {
	rules := job.Rules
	config, err := r.write("rustfmt.toml", strings.Join(rules.ToolTexts, ""))
	if err != nil {
		return "", err
	}
	options := fmt.Sprintf("max_width=%d,tab_spaces=%d,hard_tabs=%t,newline_style=Unix",
		lineLength(rules), rules.IndentSize.Value, rules.UsesTabs())
	output, err := r.execute(job.Source.Text(), "--edition", cmp.Or(job.Version, rules.Edition, defaultEdition),
		"--emit", "stdout", "--config-path", config, "--config", options)
	if err != nil || output == job.Source.Text() {
		return output, err
	}
	return output, r.checkDropped(rules.ToolTexts)
}

// checkDropped fails if a stable rustfmt has passed over an option without which it undoes the project's layout.
func (r *run) checkDropped(texts []string) error {
	for _, dropped := range droppedOption.FindAllStringSubmatch(r.warnings, -1) {
		name := dropped[1]
		if slices.Contains(dispensableOptions, name) {
			continue
		}
		// Many projects start from a copy of all the defaults.
		r.askedDefaults.Do(func() { r.defaults, _ = r.execute("", "--print-config", "default") })
		if !reflect.DeepEqual(option(strings.Join(texts, ""), name), option(r.defaults, name)) {
			return fmt.Errorf("only its nightly version knows %s, which the project sets", name)
		}
	}
	return nil
}

// option returns a value in a configuration that rustfmt has accepted or written.
func option(config, name string) any {
	var options map[string]any
	_ = toml.Unmarshal([]byte(config), &options)
	return options[name]
}

var (
	droppedOption = regexp.MustCompile("can't set `(\\w+) = .*unstable features")

	// dispensableOptions are the unstable options without which rustfmt does less, and undoes nothing that they did.
	dispensableOptions = strings.Fields(`unstable_features ignore format_generated_files generated_marker_line_search_limit
		skip_children required_version color error_on_line_overflow error_on_unformatted show_parse_errors
		imports_granularity group_imports reorder_impl_items wrap_comments comment_width normalize_comments
		normalize_doc_attributes format_code_in_doc_comments doc_comment_code_block_width format_strings
		format_macro_matchers hex_literal_case float_literal_trailing_zero condense_wildcard_suffixes`)
)
