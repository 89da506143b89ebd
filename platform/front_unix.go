//go:build unix

package platform

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Front makes sure that the run outlives a SIGKILL to this process or its group. It starts the same
// command line again as the keeper, in a session of its own, and stands in for it until it ends.
// In the keeper it returns at once, with isFront false.
func Front() (code int, isFront bool, err error) {
	if os.Getenv(KeeperVariable) != "" {
		return 0, false, becomeKeeper()
	}
	code, err = standInForKeeper()
	if code == signalExitCode(syscall.SIGINT) {
		dieOfCtrlC()
	}
	return code, true, err
}

func standInForKeeper() (code int, err error) {
	if err := adoptOrphans(); err != nil {
		return 0, err
	}
	pid, lifeline, err := startKeeper()
	if err != nil {
		return 0, fmt.Errorf("cannot start the keeper process: %w", err)
	}
	firstSignal := forwardSignals(lifeline) // to do this before the keeper is started would add a sixth to the start-up
	keeper, _ := readProcess(pid)
	beforeProcessesRunOut(reserveFrontThreads)
	status, err := awaitKeeper(pid)

	died := err != nil || status.Signaled() || panicked(lifeline)
	if died {
		sweep(rootsInFront(keeper))
	}
	// The keeper may have been too young to catch a signal, or too near its end to heed one.
	interrupt := cmp.Or(syscall.Signal(firstSignal.Load()), endingSignalOf(status))
	switch {
	case interrupt != 0:
		return signalExitCode(interrupt), nil
	case died:
		cause := cmp.Or(exitOf(status).Crash, "a panic")
		return 0, errors.Join(fmt.Errorf("the keeper process died of %s, so the run was ended", cause), err)
	default:
		return status.ExitStatus(), nil
	}
}

func awaitKeeper(pid int) (syscall.WaitStatus, error) {
	for {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(pid, &status, 0, nil)
		if !errors.Is(err, syscall.EINTR) {
			return status, err
		}
	}
}

// endingSignalOf gives the signal that a process died of, if that is one which asks boundrun to stop, or else 0.
func endingSignalOf(status syscall.WaitStatus) syscall.Signal {
	if status.Signaled() && slices.Contains(endingSignals(), os.Signal(status.Signal())) {
		return status.Signal()
	}
	return 0
}

// forwardSignals writes the number of each signal to the keeper's lifeline. It returns where it notes the first ending one.
func forwardSignals(lifeline int) *atomic.Int32 {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, endingSignals()...)
	if !ignoresSignal(os.Getpid(), syscall.SIGTSTP) { // a shell has it ignored where it could not resume the job, as in $(...)
		signal.Notify(signals, syscall.SIGTSTP, syscall.SIGCONT)
	}
	var firstEnding atomic.Int32
	go func() {
		for received := range signals {
			number, _ := received.(syscall.Signal)
			if number != syscall.SIGTSTP && number != syscall.SIGCONT {
				firstEnding.CompareAndSwap(0, int32(number))
			}
			_, _ = syscall.Write(lifeline, []byte{byte(number)}) // fails only when the keeper has ended
			if number == syscall.SIGTSTP && len(signals) == 0 {
				_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // the shell takes the terminal back only from a stopped job
			}
		}
	}()
	return &firstEnding
}

// endingSignals lists the signals that ask boundrun to stop.
func endingSignals() []os.Signal {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGALRM, syscall.SIGABRT}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// dieOfCtrlC ends a shell's foreground job by the signal itself. The shell shows that as 130 too,
// but only then does it also stop the loop or script around the command.
func dieOfCtrlC() {
	self := Self()
	session, _ := unix.Getsid(0)
	hasShellAround := session != self.PID
	if self.foregroundGroup > 0 && !InBackground() && hasShellAround {
		signal.Reset(syscall.SIGINT)
		_ = syscall.Kill(self.PID, syscall.SIGINT)
		time.Sleep(100 * time.Millisecond)
	}
}
