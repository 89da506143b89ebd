//go:build !linux

package platform

import "errors"

// RequestStackDump returns errors.ErrUnsupported. Windows has no such signal, and on macOS
// a handler that ends in abort() brings up the "quit unexpectedly" dialog.
func RequestStackDump(Process) error {
	return errors.ErrUnsupported
}
