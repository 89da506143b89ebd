package platform

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// Front returns at once: a job object ends the tree when boundrun dies, so no keeper is needed.
func Front() (code int, isFront bool, err error) {
	return 0, false, nil
}

// VisiblePID is the pid by which the caller knows this boundrun.
func VisiblePID() int {
	return os.Getpid()
}

// RestoreThreads has nothing to do without a keeper.
func RestoreThreads() {}

// HandleSignals returns a context that ends, with an Interrupt as its cause, at Ctrl-C or when the console closes.
// If boundrun does not end soon after, it exits with the signal's code. Nothing pauses a run here, so the channel stays silent.
func HandleSignals() (context.Context, <-chan bool) {
	ctx, interrupt := interruptible()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		interrupt(number)
	}()
	return ctx, nil
}

func signalName(signal syscall.Signal) string {
	if signal == syscall.SIGINT {
		return "Ctrl-C"
	}
	return "a request to close"
}

// killDescendants has nothing to do: they end with this process, when its jobs close.
func killDescendants() {}
