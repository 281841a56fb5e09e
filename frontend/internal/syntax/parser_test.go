package syntax

import (
	"testing"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

func TestAGrammarThatStallsIsStopped(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "the parser has stalled" {
			t.Errorf("the loop ended with %v", cause)
		}
	}()
	var p Parser
	p.Reset(&Language{}, 0, "")
	p.Begin()
	for range 1 << 23 {
		p.Finish(p.Mark(), tree.Missing)
	}
}
