//go:build !linux

package platform

import (
	"errors"
	"path/filepath"
	"strings"
)

// These stand in for what only Linux has or tells.

// PIDSpace is empty: there are no PID namespaces here, and a start time is a date to the microsecond,
// which also tells machines and boots apart.
func PIDSpace() string {
	return ""
}

// PathOf gives the way to the file that a process means by an absolute path. Here all processes mean the same.
func PathOf(_ Process, path string) string {
	return path
}

// LockHolder finds none.
func LockHolder(string) (Process, bool) {
	return Process{}, false
}

// WaitsOn reports whether the process names the file on its command line, as one-line wrappers do.
func WaitsOn(p Process, path string) bool {
	return strings.Contains(strings.Join(arguments(p.PID), " "), filepath.Base(path))
}

// RequestStackDump returns errors.ErrUnsupported. Windows has no such signal, and on macOS
// a handler that ends in abort() brings up the "quit unexpectedly" dialog.
func RequestStackDump(Process) error {
	return errors.ErrUnsupported
}
