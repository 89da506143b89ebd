//go:build unix

package platform

import (
	"os"
	"syscall"
)

func startUnsupervised(c Command) (*os.Process, error) {
	return os.StartProcess(c.Path, c.Args, onOwnStreams(c))
}

// Replace hands this process over to a program. It returns only if that fails.
func Replace(path string, args []string) (code int, err error) {
	return 0, syscall.Exec(path, args, os.Environ())
}
