//go:build unix

package platform

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// front is what a keeper has of its front. In any other process it is zero.
var front struct {
	pid int
	// lifeline is a socket that brings one byte for each signal, and closes when the front dies.
	// The other way it carries only the report of a panic.
	lifeline *os.File
}

// startKeeper runs this command line again, in a session of its own, and returns the front's end of its lifeline.
func startKeeper() (pid, lifeline int, err error) {
	self := "/proc/self/exe" // which is this binary even after an upgrade has replaced its file
	if runtime.GOOS != "linux" {
		self, _ = os.Executable() // without one, the start fails
	}
	// The keeper inherits its end under the number that it has here, so that no descriptor of the caller's is displaced.
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return 0, 0, err
	}
	keepersEnd := ends[0]
	lifeline = ends[1]
	defer func() { _ = syscall.Close(keepersEnd) }()
	syscall.CloseOnExec(lifeline)

	attributes := &syscall.ProcAttr{
		Env:   append(onOneCore(keeperEnvironment()), KeeperVariable+"="+strconv.Itoa(keepersEnd)),
		Files: []uintptr{0, 1, 2},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	}
	pid, err = syscall.ForkExec(self, os.Args, attributes)
	return pid, lifeline, err
}

// becomeKeeper takes up the lifeline, and puts the environment back as the front had it.
func becomeKeeper() error {
	fd, err := strconv.Atoi(os.Getenv(KeeperVariable))
	if err == nil {
		err = syscall.SetNonblock(fd, true) // so that waiting on it takes no thread
	}
	if err != nil {
		return fmt.Errorf("%s is boundrun's own, and must not be set: %w", KeeperVariable, err)
	}
	syscall.CloseOnExec(fd)
	front.pid = os.Getppid()
	front.lifeline = os.NewFile(uintptr(fd), "lifeline")
	_ = debug.SetCrashOutput(front.lifeline, debug.CrashOptions{}) // without it, a panic ends as exit code 2
	if runtime.GOOS == "linux" {                                   // so that `pkill -9 boundrun` leaves it to clean up
		_ = os.WriteFile("/proc/self/comm", []byte(KeeperName), 0)
	}
	knownProcessLimit() // read now, and not under the lock
	if os.Getenv(coresVariable) == oneCore {
		_ = os.Unsetenv(coresVariable)
	}
	return os.Unsetenv(KeeperVariable)
}

// panicked reports whether a keeper that has ended left a crash report. Its exit code, 2, may also be a command's.
func panicked(lifeline int) bool {
	n, _, _ := syscall.Recvfrom(lifeline, make([]byte, 1), syscall.MSG_DONTWAIT)
	return n > 0
}

func isKeeper() bool {
	return front.lifeline != nil
}

// VisiblePID is the pid by which the caller knows this boundrun.
func VisiblePID() int {
	if isKeeper() {
		return front.pid
	}
	return os.Getpid()
}

// keeperSignals carries the signals of both processes to HandleSignals.
var keeperSignals = make(chan os.Signal, 8)

// HandleSignals returns a context that ends, with an Interrupt as its cause, when boundrun is told to stop or its
// front dies, and a channel that gives true at Ctrl-Z and false when the job goes on.
// If boundrun does not end soon after the context, it exits with the signal's code.
func HandleSignals() (context.Context, <-chan bool) {
	ctx, interrupt := interruptible()
	pauses := make(chan bool, 1)
	go readLifeline()
	// Signals come through the front. To catch them here too takes two threads and a fifth of the start-up, which a
	// short run does without. If one ends the keeper before then, the front sweeps.
	time.AfterFunc(20*time.Millisecond, catchOwnSignals)
	go func() {
		for received := range keeperSignals {
			number, _ := received.(syscall.Signal)
			if number != syscall.SIGTSTP && number != syscall.SIGCONT {
				interrupt(number)
				continue
			}
			select {
			case <-pauses: // only the latest state matters
			default:
			}
			pauses <- number == syscall.SIGTSTP
		}
	}()
	return ctx, pauses
}

var catchOwnSignals = sync.OnceFunc(func() {
	signal.Notify(keeperSignals, endingSignals()...)
})

func readLifeline() {
	var number [1]byte
	for {
		if _, err := front.lifeline.Read(number[:]); err != nil {
			keeperSignals <- syscall.SIGKILL
			return
		}
		keeperSignals <- syscall.Signal(number[0])
	}
}
