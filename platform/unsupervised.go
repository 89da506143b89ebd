package platform

import (
	"context"
	"errors"
	"os"
	"runtime"
	"syscall"
)

// RunUnsupervised runs a program on this process's own streams and environment, and outside any Tree, so that nothing
// here can kill it. When ctx ends it passes the signal on, as a terminal would, and leaves the program to decide.
func RunUnsupervised(ctx context.Context, c Command) (Exit, error) {
	program, system, err := howToStart(c)
	if err != nil {
		return Exit{}, err
	}
	streams := []*os.File{os.Stdin, os.Stdout, os.Stderr}
	process, err := os.StartProcess(program, c.Args, &os.ProcAttr{Dir: c.Dir, Files: streams, Sys: system})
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

// Replace hands this process over to a program. Windows cannot, so there it runs the program and gives its exit code.
func Replace(path string, args []string) (code int, err error) {
	if runtime.GOOS != "windows" {
		return 0, syscall.Exec(path, args, os.Environ())
	}
	exit, err := RunUnsupervised(context.Background(), Command{Path: path, Args: args})
	return exit.Code, err
}
