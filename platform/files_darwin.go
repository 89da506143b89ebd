package platform

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Discard gives the disk back for the first size bytes of a file that another process is still writing.
func Discard(file *os.File, size int64) error {
	const block = 1 << 16
	// The start of fstore_t has the layout of fpunchhole_t.
	return unix.FcntlFstore(file.Fd(), unix.F_PUNCHHOLE, &unix.Fstore_t{Length: size / block * block})
}

// Pipe returns a pipe for a command's output. Its size is the system's choice.
func Pipe(int) (r, w *os.File, err error) {
	return os.Pipe()
}

// LockedByAncestor reports whether this process inherited a descriptor that holds a lock on the file.
func LockedByAncestor(path string) bool {
	var file syscall.Stat_t
	if syscall.Stat(path, &file) != nil {
		return false
	}
	descriptors, _ := os.ReadDir("/dev/fd")
	for _, entry := range descriptors {
		fd, _ := strconv.Atoi(entry.Name())
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		inherited := err == nil && flags&unix.FD_CLOEXEC == 0
		var open syscall.Stat_t
		if inherited && syscall.Fstat(fd, &open) == nil && open.Dev == file.Dev && open.Ino == file.Ino &&
			syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			return true
		}
	}
	return false
}
