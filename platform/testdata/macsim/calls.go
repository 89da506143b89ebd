package platform

import (
	"os"
	"slices"
	"sync"
	"syscall"
)

// These stand in for the calls of process_darwin.go, so that .ci/macsim can run snapshots_darwin.go on real Linux processes.

// system is set by the linker, to "sandbox" for the limits of an agent's sandbox.
var system string

func listAll() ([]Process, error) {
	if system == "sandbox" {
		return nil, syscall.EPERM
	}
	pids, err := listPIDs()
	return readProcesses(pids), err
}

func listGroup(group int) ([]Process, error) {
	pids, err := listPIDs()
	pids = slices.DeleteFunc(pids, func(pid int) bool {
		its, err := syscall.Getpgid(pid)
		return err != nil || its != group
	})
	return readProcesses(pids), err
}

// listChildren takes the sandbox to begin at the caller of boundrun, and shows nothing outside it.
func listChildren(parent int) []int {
	asked, err := readProcess(parent)
	if err != nil || asked.Start < sandboxStart() {
		return nil
	}
	pids, _ := listPIDs()
	return pidsOf(slices.DeleteFunc(readProcesses(pids), func(p Process) bool { return p.Parent != parent }))
}

var sandboxStart = sync.OnceValue(func() uint64 {
	caller, _ := readProcess(Self().Parent)
	return caller.Start
})

// isOrphan takes any ancestor for launchd, since on Linux a session manager may adopt orphans in place of init.
func isOrphan(p Process) bool {
	self, _ := readProcess(os.Getpid())
	return slices.Contains(pidsOf(Ancestors(self)), p.Parent)
}
