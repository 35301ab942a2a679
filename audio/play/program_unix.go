//go:build unix

package play

import (
	"os/exec"
	"syscall"
)

// isolate keeps the command from our terminal, and makes a stop reach the children of a wrapper script too.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
