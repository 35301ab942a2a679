package play

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// isolate keeps the command from our console.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
