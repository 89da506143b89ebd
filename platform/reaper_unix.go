//go:build unix

package platform

import (
	"errors"
	"fmt"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"boundrun/platform/keeper"
)

// reaper waits for all children, adopted ones included. wait4(-1) takes any child's status,
// so there is one for the whole process, and exec.Cmd must not be used while a Tree runs.
var reaper struct {
	sync.Mutex
	running bool
	waiting map[int]chan<- Exit
}

func startChild(path string, args []string, attributes *syscall.ProcAttr, exits chan<- Exit) (pid int, err error) {
	reaper.Lock()
	defer reaper.Unlock()
	keeper.WithUsualTimers(func() { pid, err = syscall.ForkExec(path, args, attributes) })
	if err != nil {
		return 0, err
	}
	if !reaper.running {
		reaper.running, reaper.waiting = true, make(map[int]chan<- Exit)
		go reap()
	}
	reaper.waiting[pid] = exits
	return pid, nil
}

// killStarted ends the groups of the commands that are still running, which needs no process table.
func killStarted() {
	reaper.Lock()
	defer reaper.Unlock()
	for pid := range reaper.waiting {
		_ = syscall.Kill(-pid, syscall.SIGKILL)
	}
}

func reap() {
	for running := true; running; {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		pid, err := syscall.Wait4(-1, &status, 0, &usage)

		reaper.Lock()
		if exits, started := reaper.waiting[pid]; started {
			delete(reaper.waiting, pid)
			exit := exitOf(status)
			exit.PID, exit.PeakBytes = pid, uint64(usage.Maxrss)*maxrssUnit
			exits <- exit
		}
		running = !errors.Is(err, syscall.ECHILD) || len(reaper.waiting) > 0
		reaper.running = running
		reaper.Unlock()
	}
}

func exitOf(status syscall.WaitStatus) Exit {
	if !status.Signaled() {
		return Exit{Code: status.ExitStatus()}
	}
	signal := status.Signal()
	return Exit{Code: 128 + int(signal), Crash: fmt.Sprintf("%s (%v)", signalName(signal), signal)}
}

func signalName(signal syscall.Signal) string {
	if name := unix.SignalName(signal); name != "" {
		return name
	}
	return fmt.Sprintf("signal %d", signal)
}
