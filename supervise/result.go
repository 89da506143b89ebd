package supervise

import (
	"errors"
	"time"

	"boundrun/limits"
	"boundrun/logfile"
	"boundrun/platform"
)

// Ending is why a run ended. The first reason wins.
type Ending int

// The endings. Their order means nothing.
const (
	NotRun Ending = iota
	Exited
	StoppedByObserver
	RunForElapsed
	TimedOut
	Hung   // by an observer's advice
	Dialog // a process opened one
	OverCap
	SystemLow     // the system ran out of memory during the run
	ShortOfMemory // it had too little at the start
	Busy
	Interrupted
	Broken // a command could not start, a measurement failed, or a process could not be killed
)

// Completed reports whether the run was left to do its work: it ended by itself, or as asked.
func (e Ending) Completed() bool {
	return e == Exited || e == StoppedByObserver || e == RunForElapsed
}

// Result is the facts of a run.
type Result struct {
	Ending    Ending
	Err       error  // for Broken; for Interrupted, a platform.Interrupt
	Hang      string // for Hung: the observer's reason
	Dialog    string // for Dialog: its text
	WaitedFor string // for Busy: who was in the way

	Limits  limits.Limits
	Waited  time.Duration // for the turn and its sections
	Elapsed time.Duration
	Peak    limits.Size

	// These five are from the last sample.
	IdleFor  time.Duration // 0 if the tree was busy
	JustWoke bool          // it was idle until a moment ago
	Memory   limits.Size
	Largest  platform.Process
	System   limits.System

	Commands []CommandResult // one for each command that was started
	// Unfinished are the workers that outlived the last command, and are not known to have succeeded or been killed by it.
	Unfinished []platform.Program
	// WorkerFailed means that one of those is known to have ended with a failing code.
	WorkerFailed bool
	// Swept are the other processes that outlived it, and were ended.
	Swept []platform.Process
	// StackRequested means that the end of the output is a stack dump that boundrun asked for, and no crash.
	StackRequested bool
	// SelfBlocked explains that a process of the run waited for the lock that the run holds.
	SelfBlocked string
	// ReadBy is how long the caller may take to read the output; zero is for ever.
	ReadBy time.Time
}

// CommandResult is how one command ended.
type CommandResult struct {
	Exit   *platform.Exit // nil if boundrun ended it
	Output logfile.Stats
}

// ErrCannotRun marks a command that the system would not start.
var ErrCannotRun = errors.New("cannot run")
