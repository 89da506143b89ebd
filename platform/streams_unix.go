//go:build unix

package platform

import (
	"errors"
	"io"
	"os"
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
	for written < len(data) {
		n, err := syscall.Write(int(fd), data[written:])
		written += max(n, 0)
		if errors.Is(err, syscall.EAGAIN) {
			const forever = -1
			_, err = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, forever)
		}
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return written, err
		}
	}
	return written, nil
}

// ReaderLeft reports whether a write failed because nobody is listening any more, as behind `| head`.
func ReaderLeft(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET)
}

// ShowsColor prepares a terminal for colour codes, and reports whether it takes them.
func ShowsColor(*os.File) bool {
	return os.Getenv("TERM") != "dumb"
}

// ToUTF8 returns the lines as they are: only Windows has a code page.
func ToUTF8(lines []byte) []byte {
	return lines
}
