package keeper

import (
	"runtime"
	"syscall"
)

// Timer slack, in nanoseconds, is how late the kernel may wake a thread. Threads and processes inherit it.
const (
	usualSlack  = 50_000
	keeperSlack = 1 << 18
)

// relaxTimers is for the thread that starts the keeper. For its first milliseconds, the Go runtime's
// monitor wakes as often as the slack allows, and on a virtual machine that is a tenth of the start-up.
func relaxTimers() {
	replaceSlack(usualSlack, keeperSlack)
}

// WithUsualTimers calls start so that a process which it starts does not inherit the keeper's slack.
func WithUsualTimers(start func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	replaceSlack(keeperSlack, usualSlack)
	start()
}

// replaceSlack leaves a slack that the caller of boundrun chose.
func replaceSlack(from, to uintptr) {
	if slack, _, _ := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_GET_TIMERSLACK, 0, 0); slack == from {
		_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, to, 0)
	}
}
