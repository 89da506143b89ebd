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

// LineBufferVariables gives the environment entries that have programs write each line of C's stdout at once,
// as to a terminal. See setbuf(3).
func LineBufferVariables() []string {
	return []string{"STDBUF1=L"}
}
