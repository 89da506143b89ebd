package platform

import (
	"errors"
	"os"
	"syscall"

	"boundrun/internal/disk"

	"golang.org/x/sys/unix"
)

// Guarantees lists what this system can promise.
func Guarantees() []Guarantee {
	return []Guarantee{
		{"every descendant is found and killed, also after setsid or a double fork (subreaper)", prepareToFollowTree() == nil},
		{"the tree ends when boundrun or its process group is killed (keeper process)", true},
		{"pages that processes share count once against the memory cap", disk.Exists("/proc/self/smaps_rollup")},
	}
}

// prepareToFollowTree fails where a tree could not be followed.
func prepareToFollowTree() error {
	if localPID(procPID(os.Getpid())) != os.Getpid() {
		return errors.New("/proc does not show the processes of this PID namespace, so a run could not be measured or ended; " +
			"mount a /proc for it, as `unshare --mount-proc` does")
	}
	return adoptOrphans()
}

// adoptOrphans makes this process the parent of every descendant that loses its own.
func adoptOrphans() error {
	return os.NewSyscallError("cannot become a subreaper", unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
}

func keeperEnvironment() []string {
	return os.Environ()
}

// Pdeathsig follows the starting thread, which lasts: no goroutine here ends while it is locked to one.
func commandAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// rootsInKeeper matches the processes from which all of the tree descends.
func rootsInKeeper() func(Process) bool {
	self := os.Getpid()
	return func(p Process) bool { return p.Parent == self }
}

// rootsInFront does so once the keeper has died. It spares the children that a shell started before it exec'd boundrun.
func rootsInFront(keeper Process) func(Process) bool {
	self := os.Getpid()
	session, _ := unix.Getsid(0)
	return func(p Process) bool { return p.Parent == self && p.Session != session && p.Start >= keeper.Start }
}

// Empty reports whether no process of the tree is left. A subreaper without children has no descendants.
func (t *Tree) Empty() bool {
	reaper.Lock()
	defer reaper.Unlock()
	return !reaper.running
}
