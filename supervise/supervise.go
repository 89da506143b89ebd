// Package supervise carries one tree of processes from its turn to its result. It knows nothing
// of Godot: it hands the output to an Observer, which may ask it to stop.
//
// Read run.go first. Its loop measures, asks the pure function in decide.go, and acts. All that can be
// slow, such as observers, the listener and the disk, runs beside the loop, so no limit waits for it.
package supervise

import (
	"context"
	"os"
	"time"

	"boundrun/limits"
	"boundrun/logfile"
)

// Supervisor is what all runs of one boundrun share. It carries out one job at a time.
type Supervisor struct {
	Stdin          *os.File // nil gives no input
	Stdout, Stderr *logfile.AsyncWriter
	Pauses         <-chan bool // from platform.HandleSignals
	Listener       Listener
}

// Listener hears of a run that is under way. Its methods are called from different goroutines.
type Listener interface {
	// Waiting is called when a wait for a turn or a section begins, and then every second.
	// holder says who is in the way, and reads files to do so.
	Waiting(waited time.Duration, holder func() string)
	// Running is called at the start and after samples. shown is set if the command's output passes to the caller.
	Running(elapsed time.Duration, memory limits.Size, shown bool)
}

// Run carries out a job that needs no turn.
func (s *Supervisor) Run(ctx context.Context, job Job) Result {
	return s.runTree(ctx, job, nil)
}
