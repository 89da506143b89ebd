package platform

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// LockedByAncestor reports whether a process above this one, its front included, holds a lock on the file.
func LockedByAncestor(path string) bool {
	self, _ := readProcess(os.Getpid())
	return slices.ContainsFunc(ancestors(self), func(p Process) bool { return useOf(path, p) == locked })
}

// LockHolder names a process that holds a lock on the file, where the system tells.
func LockHolder(path string) (Process, bool) {
	processes, _ := listProcesses()
	for _, p := range processes {
		if useOf(path, p) == locked {
			return p, true
		}
	}
	return Process{}, false
}

// WaitsOn reports whether the process has the file open without holding a lock on it.
func WaitsOn(p Process, path string) bool {
	return useOf(path, p) == openWithoutLock
}

// fileUse is what a process does with a file.
type fileUse int

const (
	notOpen fileUse = iota
	openWithoutLock
	locked
)

func useOf(path string, p Process) fileUse {
	file, _ := os.Stat(path)
	dir := procDir(p.PID)
	descriptors, _ := os.ReadDir(dir + "/fd") // another user's are hidden
	use := notOpen
	for _, fd := range descriptors {
		// The name is compared first, since a stat can hang on a file of a dead network share.
		link := dir + "/fd/" + fd.Name()
		if target, _ := os.Readlink(link); !strings.HasSuffix(target, filepath.Base(path)) {
			continue
		}
		if info, _ := os.Stat(link); !os.SameFile(info, file) {
			continue
		}
		if strings.Contains(readKernelFile(dir+"/fdinfo/"+fd.Name()), "FLOCK") {
			return locked
		}
		use = openWithoutLock
	}
	return use
}
