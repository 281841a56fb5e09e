package format

import "github.com/codinglanguage-mapper/mapper/workspace"

// GuidelineReport is the answer of Detect, Audit, Plan or Apply. Each fills in the fields that it names.
type GuidelineReport struct {
	Files          int    `json:"files"`                // how many were selected
	ConfigRevision string `json:"config_revision"`      // changes with any configuration file that applies to them
	LeftAlone      int    `json:"left_alone,omitempty"` // of the Files, how many have a profile that says so

	Profiles []GuidelineProfile `json:"profiles,omitzero"`
	Findings []GuidelineFinding `json:"findings"`

	PlanID  string            `json:"plan_id,omitempty"` // digests ConfigRevision and Changes
	Changes []GuidelineChange `json:"changes,omitzero"`
	Applied []string          `json:"applied,omitzero"` // the paths that were written

	filter workspace.Filter // of a plan
}

// Setting is the value of one rule, and where it comes from.
type Setting[T any] struct {
	Value  T      `json:"value"`
	Source string `json:"source"` // path:line in a configuration file, SourceDefault or SourceObserved
}

// The sources of a Setting that no file configures.
const (
	SourceDefault  = "default"  // the language's
	SourceObserved = "observed" // the file's own line ends, which a default does not override
)

// BuiltIn is the name of the formatter that needs no other program.
const BuiltIn = "built-in"

// NativeFormatter is another program to which formatting can be handed.
type NativeFormatter struct {
	Name      string             `json:"name"`
	Language  workspace.Language `json:"language"`
	Available bool               `json:"available"` // it is on PATH, outside the repository, and not turned off
}

// GuidelineProfile holds the rules for one file. They are named and valued as in EditorConfig.
type GuidelineProfile struct {
	Path      string             `json:"path"`
	Language  workspace.Language `json:"language"`
	Encoding  string             `json:"encoding"`  // as the file is saved, and stays
	Formatter string             `json:"formatter"` // BuiltIn, ruff, black, rustfmt, dotnet, clang-format or none
	Sources   []string           `json:"sources"`   // the configuration files that apply, weakest first
	// LeftAlone says why the file is neither formatted nor audited. It is empty for any other.
	LeftAlone string `json:"left_alone,omitempty"`

	IndentStyle            Setting[string] `json:"indent_style"`
	IndentSize             Setting[int]    `json:"indent_size"`
	TabWidth               Setting[int]    `json:"tab_width"`
	MaxLineLength          Setting[int]    `json:"max_line_length"` // 0 is no limit
	EndOfLine              Setting[string] `json:"end_of_line"`
	TrimTrailingWhitespace Setting[bool]   `json:"trim_trailing_whitespace"`
	InsertFinalNewline     Setting[bool]   `json:"insert_final_newline"`
	Charset                Setting[string] `json:"charset,omitzero"` // only when configured

	Observed Observed `json:"observed,omitzero"`
}

// Observed is what most of a file does where nothing is configured. A field is zero without evidence.
type Observed struct {
	IndentStyle   string `json:"indent_style,omitempty"`
	IndentSize    int    `json:"indent_size,omitempty"`
	EndOfLine     string `json:"end_of_line,omitempty"` // may be "mixed"
	TypeNames     string `json:"type_names,omitempty"`  // such as "PascalCase"
	FunctionNames string `json:"function_names,omitempty"`
}

// Rule is a kind of finding.
type Rule string

// The rules. The first five are about source text, the next two about configuration, and the rest about
// formatting itself.
const (
	RuleLineLength            Rule = "line-length"
	RuleIndentation           Rule = "indentation"
	RuleLineEnding            Rule = "line-ending"
	RuleTrailingWhitespace    Rule = "trailing-whitespace"
	RuleFinalNewline          Rule = "final-newline"
	RuleInvalidConfiguration  Rule = "invalid-configuration"
	RuleUnsupportedProperty   Rule = "unsupported-property"
	RuleNativeFormatterFailed Rule = "native-formatter-failed"
	RuleNotFormatted          Rule = "not-formatted"
)

// GuidelineFinding is one departure from the guidelines, or one obstacle to following them.
type GuidelineFinding struct {
	Rule     Rule                  `json:"rule"`
	Message  string                `json:"message"`
	Path     string                `json:"path"`
	Range    workspace.SourceRange `json:"range"`
	Citation string                `json:"citation"`
	Fixable  bool                  `json:"fixable"` // applying the plan removes it
}

// GuidelineChange is the planned replacement of one file. The bytes are left out of JSON, so a plan
// goes to another process by its ID: plan again there, and give Apply the ID.
type GuidelineChange struct {
	Path         string             `json:"path"`
	Language     workspace.Language `json:"language"`
	Formatter    string             `json:"formatter"`
	Encoding     string             `json:"encoding"`
	OriginalHash string             `json:"original_hash"` // SHA-256, in hexadecimal
	ContentHash  string             `json:"content_hash"`
	Original     []byte             `json:"-"`
	Content      []byte             `json:"-"`

	before, after string // decoded
}
