package platform

import (
	"os"

	"golang.org/x/sys/unix"
)

// Discard gives the disk back for the first size bytes of a file that another process is still writing.
func Discard(file *os.File, size int64) error {
	const block = 1 << 16
	// The start of fstore_t has the layout of fpunchhole_t.
	return unix.FcntlFstore(file.Fd(), unix.F_PUNCHHOLE, &unix.Fstore_t{Length: size / block * block})
}

// LineBuffered has a command, and what it starts, write each line of C's stdout at once, as to a terminal; see setbuf(3).
func LineBuffered(c Command) Command {
	c.Env = append(c.Env, "STDBUF1=L")
	return c
}
