//go:build unix

package e2e

import (
	"os/exec"
	"syscall"
)

// crashName is what boundrun calls the end that crash causes.
const crashName = "SIGSEGV"

func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

// crash goes through a shell, since the Go runtime would catch the signal.
func crash() {
	check(0, syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -SEGV $$"}, nil))
}
