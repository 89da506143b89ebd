package platform

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const maxrssUnit = 1024

// reapNextChild waits for a child to end, and delivers its exit. It takes the status only with the
// reaper locked, so that whoever finds the tree empty also finds every exit.
func reapNextChild() error {
	var info unix.Siginfo
	if err := unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOWAIT, nil); err != nil {
		return err
	}
	pid := int((*childSiginfo)(unsafe.Pointer(&info)).pid)

	reaper.Lock()
	defer reaper.Unlock()
	var orphan Process
	if reaper.commands[pid] == nil {
		orphan, _ = readProcess(pid) // its name disappears with its status
	}
	// A start that failed takes its own child's status.
	if exit, _ := waitFor(pid, syscall.WNOHANG); exit.PID == pid {
		exit.Name = orphan.Name
		deliver(exit)
	}
	return nil
}

// childSiginfo is the start of siginfo_t, with the field that unix.Siginfo hides.
type childSiginfo struct {
	_   [3]int32
	_   [0]uintptr // the union is aligned as a pointer is
	pid int32
}

// RecordExit has nothing to do: orphans come to the reaper.
func (t *Tree) RecordExit(Process) {}

func addRecordedExits(map[int]Exit) {}
