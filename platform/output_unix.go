//go:build unix

package platform

import (
	"errors"
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// Output gives stdout and stderr. With os.Stdout, a write that finds no reader, as behind `| head`, would
// end the keeper, and one to a pipe that another holder has made non-blocking would be lost.
func Output() (stdout, stderr io.Writer) {
	return descriptor(syscall.Stdout), descriptor(syscall.Stderr)
}

type descriptor int

func (fd descriptor) Write(data []byte) (written int, err error) {
	for written < len(data) && (err == nil || errors.Is(err, syscall.EINTR)) {
		var n int
		n, err = syscall.Write(int(fd), data[written:])
		if written += max(n, 0); errors.Is(err, syscall.EAGAIN) {
			_, err = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, -1)
		}
	}
	return written, err
}
