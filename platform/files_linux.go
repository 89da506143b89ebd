package platform

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Discard gives the disk back for the first size bytes of a file that another process is still writing.
func Discard(file *os.File, size int64) error {
	return unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, 0, size)
}

// Pipe returns a pipe for a command's output, with room for about size bytes where the system allows it.
func Pipe(size int) (r, w *os.File, err error) {
	if r, w, err = os.Pipe(); err == nil {
		_, _ = unix.FcntlInt(w.Fd(), unix.F_SETPIPE_SZ, size) // only speed depends on it
	}
	return r, w, err
}

// LockedByAncestor reports whether this process, or one that started it, holds a lock on the file.
func LockedByAncestor(path string) bool {
	file, err := os.Stat(path)
	for pid := os.Getpid(); err == nil && pid > 0; {
		if _, locked := uses(pid, file); locked {
			return true
		}
		var p Process
		p, err = readProcess(pid)
		pid = p.Parent
	}
	return false
}

// LockHolder names a process that holds a lock on the file, where the system tells.
func LockHolder(path string) (Process, bool) {
	file, err := os.Stat(path)
	if err != nil {
		return Process{}, false
	}
	pids, _ := listPIDs()
	for _, pid := range pids {
		if _, locked := uses(pid, file); locked {
			p, err := readProcess(pid)
			return p, err == nil
		}
	}
	return Process{}, false
}

// WaitsOn reports whether the process has the file open without holding a lock on it.
func WaitsOn(p Process, path string) bool {
	file, err := os.Stat(path)
	if err != nil {
		return false
	}
	open, locked := uses(p.PID, file)
	return open && !locked
}

func uses(pid int, file os.FileInfo) (open, locked bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	descriptors, _ := os.ReadDir(dir + "/fd") // another user's are hidden
	for _, fd := range descriptors {
		// The name is compared first, since a stat can hang on a file of a dead network share.
		link := dir + "/fd/" + fd.Name()
		if target, _ := os.Readlink(link); !strings.HasSuffix(target, file.Name()) {
			continue
		}
		if info, err := os.Stat(link); err == nil && os.SameFile(info, file) {
			details, _ := os.ReadFile(dir + "/fdinfo/" + fd.Name())
			open, locked = true, locked || bytes.Contains(details, []byte("FLOCK"))
		}
	}
	return open, locked
}
