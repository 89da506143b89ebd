//go:build unix

package keeper

import (
	"os"
	"strconv"
	"syscall"
)

// Keeper is a started keeper, and the pipe to it.
type Keeper struct {
	PID, Pipe int
}

// early is the keeper that was started during initialisation, if any was.
var early Keeper

// Start runs this command line again from the program self, in a session of its own.
func Start(self string, env []string) (Keeper, error) {
	if early.PID != 0 {
		return early, nil
	}
	// The keeper inherits the pipe under its own number, so that no descriptor of the caller's is displaced.
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		return Keeper{}, err
	}
	syscall.CloseOnExec(ends[1])
	lifeline := Variable + "=" + strconv.Itoa(ends[0])
	// Until a run has settled, waking a second thread costs more than it saves.
	if _, set := os.LookupEnv(threadsVariable); !set {
		lifeline, env = lifeline+oneThreadMark, append(env, threadsVariable+"=1")
	}
	pid, err := syscall.ForkExec(self, os.Args, &syscall.ProcAttr{
		Env: append(env, lifeline), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if _ = syscall.Close(ends[0]); err != nil {
		_ = syscall.Close(ends[1])
		return Keeper{}, err
	}
	return Keeper{pid, ends[1]}, nil
}

const (
	threadsVariable = "GOMAXPROCS"
	oneThreadMark   = "t" // after the descriptor, says that threadsVariable is not the user's
)

// Lifeline gives a keeper the descriptor of its pipe, and puts the environment back as the front had it.
// oneThread is set if the keeper was started with GOMAXPROCS at 1.
func Lifeline() (fd int, oneThread, isKeeper bool) {
	value := os.Getenv(Variable)
	if oneThread = value != "" && value[len(value)-1:] == oneThreadMark; oneThread {
		value = value[:len(value)-1]
		_ = os.Unsetenv(threadsVariable)
	}
	_ = os.Unsetenv(Variable)
	fd, err := strconv.Atoi(value)
	return fd, oneThread, err == nil
}
