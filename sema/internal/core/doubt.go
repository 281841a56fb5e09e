package core

// Doubt says why an answer is not proven, or why there is none.
type Doubt uint8

// The doubts; doubtWords says what each means. With no target, a name's doubt is External, UnknownReceiver
// or NotFound, or one of the others when that is why the search could not end.
const (
	NoDoubt Doubt = iota
	External
	UnknownReceiver
	NotFound
	UnseenBase
	UnseenImport
	UnknownMacro
	UnknownArgument
	ExternalOverload
	Overloaded
	InactiveCode
	DamagedFile
	Dynamic
	Dependent
	UnverifiedLibrary
	InvokedImplicitly
	Inferred
	OtherBuild
	Misfit
	UnreadProject

	// Only a whole answer has the rest.
	Unparsed
	UnreadSource
	NamedInMarkup
	NamedInString
	SkippedFile
	PartialRoot
	Dispatch
	UsedAsValue
	Registered
	UsedOutside
	UnmappedFile
	FileLevelCode
	NamedAlike
)

var doubtWords = [...]struct{ code, meaning string }{
	External:          {"external", "the name lives outside the workspace"},
	UnknownReceiver:   {"unknown-receiver", "the type of what stands before the dot is not known"},
	NotFound:          {"not-found", "nothing that is visible there has this name"},
	UnseenBase:        {"unseen-base", "a base outside the workspace may have the name too"},
	UnseenImport:      {"unseen-import", "an import that could not be followed may supply the name"},
	UnknownMacro:      {"unknown-macro", "a macro that was not expanded may change what the name means"},
	UnknownArgument:   {"unknown-argument", "the choice of overload hangs on a type that is not known"},
	ExternalOverload:  {"external-overload", "an overload outside the workspace may be the better one"},
	Overloaded:        {"overloaded", "several declarations fit"},
	InactiveCode:      {"inactive-code", "it holds under other defines, or on another platform"},
	DamagedFile:       {"damaged-file", "the file does not parse, so its names may be misread"},
	Dynamic:           {"dynamic", "what the name means is decided at run time"},
	Dependent:         {"dependent", "what the name means depends on a template's argument"},
	UnverifiedLibrary: {"unverified-library", "the native library could not be matched with a project"},
	InvokedImplicitly: {"invoked-implicitly", "it can be run where its name is not written"},
	Inferred:          {"inferred-type", "the type there is inferred, and other code may put in another"},
	OtherBuild:        {"other-build", "another build of that file may mean this"},
	Misfit:            {"arguments-do-not-fit", "the arguments fit no declaration of the name"},
	UnreadProject:     {"unread-project", "the project was not read in full, so the name may be the workspace's"},
	Unparsed:          {"unparsed-text", "the name stands in code that is not parsed, such as a doc test or a directive"},
	UnreadSource:      {"unread-source", "a source in a language that is not read has the name"},
	NamedInMarkup:     {"named-in-markup", "a form, page or template has the name"},
	NamedInString:     {"named-in-string", "a string or a setting has the name, and may be looked up"},
	SkippedFile:       {"skipped-file", "a file or folder was not read, and may use it"},
	PartialRoot:       {"partial-root", "the root holds only a part of the project"},
	Dispatch:          {"dispatch", "a call through a base may or may not arrive there"},
	UsedAsValue:       {"used-as-value", "it is handed on as a value, and may be called from anywhere"},
	Registered:        {"registered", "a framework calls it"},
	UsedOutside:       {"used-outside", "code outside the workspace gets hold of it"},
	UnmappedFile:      {"unmapped-file", "a file that is no source has changed"},
	FileLevelCode:     {"file-level-code", "code outside any declaration has changed"},
	NamedAlike:        {"named-alike", "its file is named for a changed one, though it is not seen to run the change"},
}

func (d Doubt) String() string { return doubtWords[d].code }

// Meaning says in plain words what is in doubt.
func (d Doubt) Meaning() string { return doubtWords[d].meaning }
