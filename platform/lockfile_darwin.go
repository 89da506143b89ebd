package platform

import (
	"golang.org/x/sys/unix"
)

// LockedByAncestor reports whether this process inherited a descriptor that holds a lock on the file.
func LockedByAncestor(path string) bool {
	var file, opened unix.Stat_t
	if unix.Stat(path, &file) != nil {
		return false
	}
	const descriptors = 256 // the usual limit, and more than a shell can name
	for fd := range descriptors {
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		inherited := err == nil && flags&unix.FD_CLOEXEC == 0
		isTheFile := inherited && unix.Fstat(fd, &opened) == nil && opened.Dev == file.Dev && opened.Ino == file.Ino
		if isTheFile && unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) == nil {
			return true
		}
	}
	return false
}
