//go:build unix

package platform

import (
	"errors"
	"fmt"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// reaper waits for all children, adopted ones included. It takes any child's status,
// so there is one for the whole process, and exec.Cmd must not be used while a Tree runs.
var reaper struct {
	sync.Mutex
	running     bool
	commands    map[int]chan<- Exit // where the exit of each running command goes, by pid
	orphanExits map[int]Exit        // by pid, since the latest exit of a command
}

// startCommand starts a child whose end will be sent to exits.
func startCommand(path string, args []string, attributes *syscall.ProcAttr, exits chan<- Exit) (pid int, err error) {
	reaper.Lock()
	defer reaper.Unlock()
	pid, err = syscall.ForkExec(path, args, attributes)
	if err != nil {
		return 0, err
	}
	if !reaper.running {
		reaper.running = true
		reaper.commands = make(map[int]chan<- Exit)
		reaper.orphanExits = make(map[int]Exit)
		go reapWhileThereAreChildren()
	}
	reaper.commands[pid] = exits
	return pid, nil
}

// killCommandGroups ends the groups of the commands that are still running, which needs no process table.
func killCommandGroups() {
	reaper.Lock()
	defer reaper.Unlock()
	for pid := range reaper.commands {
		_ = syscall.Kill(-pid, syscall.SIGKILL)
	}
}

func reapWhileThereAreChildren() {
	for running := true; running; {
		noChildren := errors.Is(reapNextChild(), syscall.ECHILD)
		reaper.Lock()
		running = !noChildren || len(reaper.commands) > 0 // one may have started since
		reaper.running = running
		reaper.Unlock()
	}
}

// waitFor is wait4. The exit has no PID if no child has ended.
func waitFor(pid, options int) (Exit, error) {
	var status syscall.WaitStatus
	var usage syscall.Rusage
	ended, err := syscall.Wait4(pid, &status, options, &usage)
	if err != nil {
		return Exit{}, err
	}
	exit := exitOf(status)
	exit.PID = ended
	exit.PeakBytes = uint64(usage.Maxrss) * maxrssUnit
	return exit, nil
}

// deliver passes on a command's exit, and notes an orphan's. The reaper is locked.
func deliver(exit Exit) {
	if exits, isCommand := reaper.commands[exit.PID]; isCommand {
		delete(reaper.commands, exit.PID)
		clear(reaper.orphanExits)
		exits <- exit
	} else if len(reaper.orphanExits) < rememberedExits {
		reaper.orphanExits[exit.PID] = exit
	}
}

func exitOf(status syscall.WaitStatus) Exit {
	if !status.Signaled() {
		return Exit{Code: status.ExitStatus()}
	}
	signal := status.Signal()
	return Exit{Code: signalExitCode(signal), Crash: fmt.Sprintf("%s (%v)", signalName(signal), signal)}
}

func signalName(signal syscall.Signal) string {
	if name := unix.SignalName(signal); name != "" {
		return name
	}
	return fmt.Sprintf("signal %d", signal)
}
