//go:build !unix

package native

import "os/exec"

// killChildrenOnCancel has no process groups to use here: cancelling ends the formatter alone.
func killChildrenOnCancel(*exec.Cmd) {}
