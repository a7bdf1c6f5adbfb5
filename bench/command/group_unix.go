//go:build unix

package command

import (
	"os/exec"
	"syscall"
)

// isolate gives cmd a process group, so that it dies together with the program that a
// wrapper such as go run or sh has started.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
