package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol/install"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// tree is a folder's files by path.
type tree map[string]string

type scenario struct {
	name      string
	files     tree
	changes   tree // the files that must differ afterwards
	exchanges []exchange
}

// An exchange is one prompt. A real model finds its own way to the evidence; the scripted one follows the script.
type exchange struct {
	chat     int
	prompt   string
	script   []step
	evidence []evidence
}

type evidence struct {
	claim string
	holds func(turn) bool
}

func scenarios(sampleFolder string) ([]scenario, error) {
	sample, err := readTree(sampleFolder)
	if err != nil {
		return nil, err
	}
	python := declared{workspace.Python, "Python class", "ReviewQueue", "review/src/review/queue.py", "class ReviewQueue"}
	return []scenario{
		python.acrossChats(sample),
		declared{workspace.Rust, "Rust struct", "Ledger", "ledger/src/lib.rs", "pub struct Ledger"}.scenario(sample),
		declared{workspace.CSharp, "C# class", "PaymentService", "api/Payments/PaymentService.cs",
			"class PaymentService"}.scenario(sample),
		declared{workspace.Delphi, "Delphi class", "TSale", "till/Checkout.pas", "TSale = class"}.scenario(sample),
		declared{workspace.Cpp, "C++ class", "Model", "risk/include/risk.h", "class Model"}.scenario(sample),
		ffiScenario(sample),
		guidelinesScenario(),
	}, nil
}

// readTree leaves out what git and OpenCode keep for themselves.
func readTree(folder string) (tree, error) {
	files, root := tree{}, os.DirFS(folder)
	return files, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == ".git" || path == ".opencode" || path == ".agents":
			return fs.SkipDir
		case err != nil || entry.IsDir():
			return err
		}
		content, err := fs.ReadFile(root, path)
		files[path] = string(content)
		return err
	})
}

// cite finds the line of some words by itself, so that the mapper is not its own witness.
func (t tree) cite(path, words string) string {
	before, _, _ := strings.Cut(t[path], words)
	return fmt.Sprintf("%s:%d", path, 1+strings.Count(before, "\n"))
}

// declared is a symbol of the sample.
type declared struct {
	language               workspace.Language
	noun, name, path, text string
}

func (d declared) scenario(sample tree) scenario {
	citation := sample.cite(d.path, d.text)
	return scenario{name: string(d.language), files: sample, exchanges: []exchange{{
		prompt: fmt.Sprintf("Find the %s %s and cite its declaration. "+
			"Use the installed skill and the fixed open, find, focus and declaration-inspect tools.", d.noun, d.name),
		script: append(d.focusing(), always("codebase_map_inspect_declaration", nil)),
		evidence: []evidence{
			skillLoaded(),
			inOrder("open", "find", "focus", "inspect"),
			returns("find", citation, ""),
			returns("focus", citation, ""),
			returns("inspect", citation, d.text),
			answerCites(citation),
		},
	}}}
}

func (d declared) focusing() []step {
	return []step{
		always("skill", fields{"name": install.Agent}),
		always("codebase_map_open", nil),
		always("codebase_map_find_"+string(d.language), fields{"query": d.name}),
		func(found response) (string, fields) {
			return "codebase_map_focus", fields{"target_id": found.first().TargetID}
		},
	}
}

// acrossChats goes on to show that the focus lasts into a second turn, and does not reach a second chat.
func (d declared) acrossChats(sample tree) scenario {
	s := d.scenario(sample)
	inspect := []step{always("codebase_map_inspect_declaration", nil)}
	onlyTheFocus := evidence{"it inspects with no target, and neither finds nor focuses", func(t turn) bool {
		namesTarget := func(c toolCall) bool { return c.argument("target_id") != "" || c.argument("target") != "" }
		return len(t.did("inspect")) > 0 && len(t.did("find"))+len(t.did("focus")) == 0 &&
			!slices.ContainsFunc(t.calls, namesTarget)
	}}
	nothing := evidence{"nothing is in focus", func(t turn) bool {
		return !slices.ContainsFunc(t.did("inspect"), func(c toolCall) bool { return len(c.response().Result.Items) > 0 })
	}}
	s.exchanges = append(s.exchanges, exchange{
		prompt:   "Inspect the focused declaration again, with no find and no target_id, and cite it.",
		script:   inspect,
		evidence: []evidence{onlyTheFocus, returns("inspect", sample.cite(d.path, d.text), d.text)},
	}, exchange{
		chat: 1,
		prompt: "Call codebase_map_inspect_declaration once, with no arguments, and say how many items it returns. " +
			"Call nothing else.",
		script:   inspect,
		evidence: []evidence{onlyTheFocus, nothing},
	})
	return s
}

func ffiScenario(sample tree) scenario {
	export := sample.cite("risk/src/risk.cpp", "int risk_score")
	e := exchange{
		prompt: "Which code in other languages imports the C++ function risk_score? " +
			"Use the installed skill: open, find it, focus it, show it, trace the relation ffi, " +
			"and cite both ends of each link.",
		script: append(declared{language: workspace.Cpp, name: "risk_score"}.focusing(),
			always("codebase_map", fields{"action": "show", "target": export}),
			always("codebase_map", fields{"action": "trace", "relation": "ffi"})),
		evidence: []evidence{skillLoaded(), inOrder("open", "find", "trace"), answerCites(export), shows("risk_score(")},
	}
	for _, importer := range []string{
		sample.cite("api/Payments/Risk.cs", "extern int Score"), sample.cite("ledger/src/risk.rs", "fn risk_score"),
		sample.cite("review/src/review/risk.py", "def score"), sample.cite("till/RiskApi.pas", "function RiskScore"),
	} {
		e.evidence = append(e.evidence,
			evidence{"trace proves the link from " + importer + " to " + export, func(t turn) bool {
				return t.returned("trace", func(link item) bool {
					return link.Resolution == workspace.Complete && link.Source.Citation == importer && link.Target.Citation == export
				})
			}})
	}
	return scenario{name: "ffi", files: sample, exchanges: []exchange{e}}
}

func guidelinesScenario() scenario {
	tidy := tree{
		"price.py":  "def price():\n    return 1\n",
		"price.rs":  "pub fn price() -> i32 {\n    1\n}\n",
		"Price.cs":  "class Price\n{\n    int cents;\n}\n",
		"Price.pas": "unit Price;\ninterface\nimplementation\nend.\n",
		"price.cpp": "int price() {\n    return 1;\n}\n",
	}
	messy := tree{
		".editorconfig": "root = true\n[*]\nindent_size = 4\nend_of_line = lf\n" +
			"trim_trailing_whitespace = true\ninsert_final_newline = true\n",
	}
	for path, content := range tidy {
		messy[path] = strings.Replace(strings.TrimSuffix(content, "\n"), "\n", "  \r\n", 1)
	}
	guidelines := func(action string) step { return always("code_guidelines", fields{"action": action}) }
	return scenario{name: "guidelines", files: messy, changes: tidy, exchanges: []exchange{{
		prompt: "Fix the formatting of this repository. Use the installed skill: " +
			"detect, audit, read the patch, apply it with write set to true, and audit again.",
		script: []step{
			always("skill", fields{"name": install.Agent}), guidelines("detect"), guidelines("audit"), guidelines("patch"),
			func(patch response) (string, fields) {
				return "code_guidelines", fields{"action": "apply", "write": true, "plan_id": patch.Result.PlanID}
			},
			guidelines("audit"),
		},
		evidence: []evidence{
			skillLoaded(),
			inOrder("detect", "audit", "patch", "apply", "audit"),
			returns("audit", "price.py:1", ""),
			{"a patch is read before anything is applied", func(t turn) bool {
				actions := t.actions()
				return slices.Contains(actions[:max(0, slices.Index(actions, "apply"))], "patch")
			}},
			{"apply is sent with write: true, and writes " + strings.Join(slices.Sorted(maps.Keys(tidy)), " "),
				func(t turn) bool {
					return slices.ContainsFunc(t.did("apply"), func(c toolCall) bool {
						return c.Input["write"] == true && c.response().Page.Total == len(tidy)
					})
				}},
			{"it ends with an audit that finds nothing", func(t turn) bool {
				actions, audits := t.actions(), t.did("audit")
				return len(audits) > 0 && actions[len(actions)-1] == "audit" && audits[len(audits)-1].response().Page.Total == 0
			}},
		},
	}}}
}

func skillLoaded() evidence {
	return evidence{"the skill is loaded", func(t turn) bool {
		return slices.ContainsFunc(t.did("skill"), func(c toolCall) bool {
			return strings.Contains(c.Output, "codebase_map_open")
		})
	}}
}

// inOrder lets other calls come between.
func inOrder(actions ...string) evidence {
	return evidence{"these succeed in order: " + strings.Join(actions, ", "), func(t turn) bool {
		left := actions
		for _, action := range t.actions() {
			if len(left) > 0 && action == left[0] {
				left = left[1:]
			}
		}
		return len(left) == 0
	}}
}

func returns(action, citation, text string) evidence {
	return evidence{strings.TrimSpace(action + " returns " + citation + " " + text), func(t turn) bool {
		return t.returned(action, func(i item) bool { return i.Citation == citation && strings.Contains(i.Text, text) })
	}}
}

func shows(text string) evidence {
	return evidence{"show gives " + text, func(t turn) bool {
		return slices.ContainsFunc(t.did("show"), func(c toolCall) bool { return strings.Contains(c.Output, text) })
	}}
}

func answerCites(citation string) evidence {
	return evidence{"the answer cites " + citation, func(t turn) bool {
		for _, rest := range strings.Split(t.answer, citation)[1:] {
			if strings.IndexAny(rest, "0123456789") != 0 {
				return true
			}
		}
		return false
	}}
}
