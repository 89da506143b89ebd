package platform

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

var errReporterInTheWay = errors.New("the system's crash reporter cannot be kept away")

// RequestStackDump sends SIGILL to the main thread of a process, so that its crash handler prints where that
// thread is. The process is expected to die of it, and then leaves no core file and calls no crash reporter.
// Where that cannot be arranged, or the process has no handler, nothing is sent and the error says why.
func RequestStackDump(p Process) error {
	if !p.Alive() {
		return os.ErrProcessDone
	}
	if !catchesSignal(p.PID, syscall.SIGILL) {
		return fmt.Errorf("%v has no crash handler", p)
	}
	if err := forbidCoreDump(p.PID); err != nil {
		return err
	}
	return unix.Tgkill(p.PID, p.PID, syscall.SIGILL)
}

// forbidCoreDump sets a core limit of one byte. That is too small for a core file, and it is the only value at
// which the kernel does not start a reporter such as apport; see fs/coredump.c.
func forbidCoreDump(pid int) error {
	pattern := readKernelFile("/proc/sys/kernel/core_pattern") // sandboxes may hide it
	if strings.HasPrefix(pattern, "@") {
		return errReporterInTheWay // one behind a socket is called at any limit
	}
	err := unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{Cur: 1, Max: 1}, nil)
	hasReporter := pattern == "" || strings.HasPrefix(pattern, "|")
	if err != nil && !hasReporter {
		err = unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) // a hard limit of 0 cannot be raised to 1
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errReporterInTheWay, err)
	}
	return nil
}
