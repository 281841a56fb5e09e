package main

import (
	"bytes"
	"embed"
	"math/rand/v2"
	"text/template"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

//go:embed templates
var templates embed.FS

var generatedNames = map[tree.Language]string{
	tree.Python: "ledger.py", tree.Rust: "ledger.rs", tree.CSharp: "ledger.cs", tree.Delphi: "ledger.dpr",
	tree.Cpp: "ledger.cpp",
}

// unit is what varies from one generated class to the next. Base and Other are earlier classes that it uses.
type unit struct {
	N, Base, Other, Number int
	Noun                   string
	Inherits               bool
	Steps                  []int
}

// generate returns a valid file of at least the given number of lines. It is the same every time.
func generate(language tree.Language, lines int) ([]byte, error) {
	source, err := template.ParseFS(templates, "templates/"+generatedNames[language]+".tmpl")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	random := rand.New(rand.NewPCG(uint64(language), 0))
	nouns := []string{"Invoice", "Refund", "Payroll", "Transfer", "Fee", "Deposit", "Voucher"}
	err = source.ExecuteTemplate(&out, "head", nil)
	for units, written := 1, 0; written < lines && err == nil; units++ {
		next := unit{
			N: units, Base: random.IntN(units), Other: random.IntN(units), Number: 2 + random.IntN(97),
			Noun: nouns[random.IntN(len(nouns))], Inherits: random.IntN(3) == 0, Steps: random.Perm(3)[:1+random.IntN(3)],
		}
		start := out.Len()
		err = source.ExecuteTemplate(&out, "unit", next)
		written += bytes.Count(out.Bytes()[start:], []byte("\n"))
	}
	if err == nil {
		err = source.ExecuteTemplate(&out, "tail", nil)
	}
	return out.Bytes(), err
}
