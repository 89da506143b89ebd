package platform

import (
	"context"
	"errors"
	"os"
	"syscall"
)

// RunUnsupervised runs a program on this process's own streams and outside any Tree, so that nothing here can
// kill it. When ctx ends it passes the signal on, as a terminal would, and leaves the program to decide.
func RunUnsupervised(ctx context.Context, c Command) (Exit, error) {
	process, err := startUnsupervised(c)
	if err != nil {
		return Exit{}, err
	}
	ended := make(chan *os.ProcessState, 1)
	go func() {
		state, _ := process.Wait() // no Tree runs, so nothing else takes the status
		ended <- state
	}()
	select {
	case state := <-ended:
		status, _ := state.Sys().(syscall.WaitStatus)
		return exitOf(status), nil
	case <-ctx.Done():
		if interrupt, ok := errors.AsType[Interrupt](context.Cause(ctx)); ok && interrupt.Signal != syscall.SIGKILL {
			_ = process.Signal(interrupt.Signal) // a Windows console has told it already
		}
		return Exit{}, context.Cause(ctx)
	}
}

// onOwnStreams gives a command this process's streams and, unless it has its own, environment.
func onOwnStreams(c Command) *os.ProcAttr {
	return &os.ProcAttr{Dir: c.Dir, Env: c.Env, Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}}
}
