package platform

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/disk"
)

// LockedByAncestor reports whether a process above this one, its front included, holds a lock on the file.
func LockedByAncestor(path string) bool {
	self, _ := readProcess(os.Getpid())
	return slices.ContainsFunc(Ancestors(self), func(p Process) bool {
		_, locked := useOf(path, p)
		return locked
	})
}

// useOf tells whether a process has the file open, and whether it holds a lock on it.
func useOf(path string, p Process) (open, locked bool) {
	dir := procDir(p.PID)
	descriptors, _ := os.ReadDir(dir + "/fd") // another user's are hidden
	for _, fd := range descriptors {
		// The name is compared first, since a stat can hang on a file of a dead network share.
		link := dir + "/fd/" + fd.Name()
		if target, _ := os.Readlink(link); strings.HasSuffix(target, filepath.Base(path)) && disk.SameFile(link, path) {
			open = true
			locked = locked || strings.Contains(readKernelFile(dir+"/fdinfo/"+fd.Name()), "FLOCK")
		}
	}
	return open, locked
}

// LockHolder names a process that holds a lock on the file, where the system tells.
func LockHolder(path string) (Process, bool) {
	processes, _ := listProcesses()
	for _, p := range processes {
		if _, locked := useOf(path, p); locked {
			return p, true
		}
	}
	return Process{}, false
}

// WaitsOn reports whether the process has the file open without holding a lock on it.
func WaitsOn(p Process, path string) bool {
	open, locked := useOf(path, p)
	return open && !locked
}
