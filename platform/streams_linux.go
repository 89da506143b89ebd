package platform

import (
	"os"
	"os/exec"
	"slices"

	"golang.org/x/sys/unix"
)

// Discard gives the disk back for the first size bytes of a file that another process is still writing.
func Discard(file *os.File, size int64) error {
	return unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, 0, size)
}

// LineBuffered has a command, and what it starts, write each line of C's stdout at once, as to a terminal.
// Without the program stdbuf, of GNU's coreutils, nothing can be done.
func LineBuffered(c Command) Command {
	if stdbuf, err := exec.LookPath("stdbuf"); err == nil {
		c.Path, c.Args = stdbuf, slices.Concat([]string{stdbuf, "-oL", c.Path}, c.Args[1:])
	}
	return c
}
