package cmake

import "slices"

// executeProcess leaves its outputs empty. They, and each variable that is made from them, are unknown.
func (b *build) executeProcess(_ *command, w words) {
	b.metUnknown = true
	for _, keyword := range []string{"OUTPUT_VARIABLE", "ERROR_VARIABLE", "RESULT_VARIABLE", "RESULTS_VARIABLE"} {
		if name := w.after(keyword); name != "" {
			b.set(name, "")
		}
	}
}

// shaping are the commands that decide which sources are built, and what they are linked with.
// Include folders are not among them: a header is found without its folder,
// and programs mostly name those of the system.
var shaping = []string{"add_subdirectory", "add_library", "add_executable", "target_sources"}

// checkKnown reports a command that takes an unknown value, where that shapes the build.
func (b *build) checkKnown(c *command) {
	if b.metUnknown && slices.Contains(shaping, c.name) {
		b.reportUnevaluated(c, "the output of a program in this command")
	}
}

// checkCondition reports a loop or a branch that hangs on an unknown value, if it or a later branch shapes the build.
func (b *build) checkCondition(branch *command) {
	if b.metUnknown && shapes(branch) {
		b.reportUnevaluated(branch, "the output of a program in this condition")
	}
}

func shapes(c *command) bool {
	return c != nil && (slices.Contains(shaping, c.name) || c.name == "target_link_libraries" ||
		slices.ContainsFunc(c.body, shapes) || shapes(c.otherwise))
}

func (b *build) reportUnevaluated(c *command, what string) {
	b.ReportUnevaluated(c.Place, what)
	if b.unread == "" {
		b.unread = c.Citation()
	}
}
