//go:build unix

package native

import (
	"os/exec"
	"syscall"
)

// killChildrenOnCancel gives cmd a process group, because rustup and dotnet do the work in a child.
func killChildrenOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
