//go:build unix

package platform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
)

// The Go runtime exits with this code after a panic; boundrun never does.
const panicCode = 2

// lifeline is the pipe from the front. It carries one byte for each signal, and closes when the front dies.
var lifeline *os.File

// Front makes sure that the run outlives a SIGKILL to this process or its group. It starts the same
// command line again as the keeper, in a session of its own, and stands in for it until it ends.
// In the keeper it returns at once, with isFront false.
func Front() (code int, isFront bool, err error) {
	if fd, err := strconv.Atoi(os.Getenv(LifelineVariable)); err == nil {
		syscall.CloseOnExec(fd)
		lifeline = os.NewFile(uintptr(fd), "lifeline")
		nameKeeper()
		return 0, false, os.Unsetenv(LifelineVariable)
	}
	keeper, pipe, err := startKeeper()
	if err != nil {
		return 0, true, fmt.Errorf("cannot start the keeper process: %w", err)
	}
	orphans := &Tree{family: family{isRoot: frontRoots(keeper)}}
	go forwardSignals(pipe)

	var status syscall.WaitStatus
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		_, err = syscall.Wait4(keeper, &status, 0, nil)
	}
	exit := exitOf(status)
	if err == nil && exit.Crash == "" && exit.Code != panicCode {
		return exit.Code, true, nil
	}
	orphans.sweep()
	return 0, true, errors.Join(err, errors.New(strings.TrimSpace("the keeper process died, so the run was ended "+exit.Crash)))
}

func startKeeper() (pid, pipe int, err error) {
	self, err := ownExecutable()
	if err != nil {
		return 0, 0, err
	}
	if err := adoptOrphans(); err != nil {
		return 0, 0, err
	}
	// The keeper inherits the pipe under its own number, so that no descriptor of the caller's is displaced.
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		return 0, 0, err
	}
	defer func() { _ = syscall.Close(ends[0]) }()
	syscall.CloseOnExec(ends[1])
	pid, err = syscall.ForkExec(self, os.Args, &syscall.ProcAttr{
		Env:   append(markedEnvironment(), LifelineVariable+"="+strconv.Itoa(ends[0])),
		Files: []uintptr{0, 1, 2},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
	return pid, ends[1], err
}

func forwardSignals(pipe int) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, append(endingSignals(), syscall.SIGTSTP, syscall.SIGCONT)...)
	for received := range signals {
		number, _ := received.(syscall.Signal)
		_, _ = syscall.Write(pipe, []byte{byte(number)}) // fails only when the keeper has ended
		if number == syscall.SIGTSTP {
			_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // the shell takes the terminal back only from a stopped job
		}
	}
}

func endingSignals() []os.Signal {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// Watch returns a context that ends, with an Interrupt as its cause, when boundrun is told to stop or its
// front dies, and a channel that gives true at Ctrl-Z and false when the job goes on.
func Watch() (context.Context, <-chan bool) {
	ctx, cancel := context.WithCancelCause(context.Background())
	pauses := make(chan bool, 1)
	signals := make(chan os.Signal, 8)
	// SIGPIPE is caught, since the command would inherit it if it were ignored.
	signal.Notify(signals, append(endingSignals(), syscall.SIGPIPE)...)
	if lifeline != nil {
		go readLifeline(signals)
	}
	go func() {
		for received := range signals {
			switch number, _ := received.(syscall.Signal); number {
			case syscall.SIGPIPE:
			case syscall.SIGTSTP, syscall.SIGCONT:
				select {
				case <-pauses: // only the latest state matters
				default:
				}
				pauses <- number == syscall.SIGTSTP
			default:
				cancel(Interrupt{Signal: number})
			}
		}
	}()
	return ctx, pauses
}

func readLifeline(signals chan<- os.Signal) {
	var number [1]byte
	for {
		if _, err := lifeline.Read(number[:]); err != nil {
			signals <- syscall.SIGKILL
			return
		}
		signals <- syscall.Signal(number[0])
	}
}

// VisiblePID is the pid by which the caller knows this boundrun.
func VisiblePID() int {
	if lifeline != nil {
		return os.Getppid()
	}
	return os.Getpid()
}
