package supervise

import (
	"time"

	"boundrun/limits"
	"boundrun/logfile"
	"boundrun/platform"
)

// Job is one tree of processes under one set of limits.
type Job struct {
	// Commands start in order, each once the one before is ready. The last is the run; the others are its servers.
	Commands []Command
	Limits   limits.Limits
	RunFor   time.Duration // from the start of the last command; 0 is until it ends

	// EndsAtDialog ends the run when one of its processes opens a dialog.
	EndsAtDialog bool
	// Windowless says that its processes open no window but for a dialog.
	Windowless bool
	// DumpsStack, if set, picks the processes that are asked where they are when the run has timed out or hung.
	DumpsStack func(platform.Program) bool
	// IsWorker, if set, recognises the processes that do the run's work, for Result.Unfinished.
	IsWorker func(platform.Program) bool
}

// Command is one program of a Job.
type Command struct {
	Path  string
	Args  []string
	Dir   string
	Env   []string // entries to add
	Input bool     // it reads the caller's input

	Observer Observer // gets the output
	Shown    bool     // its output passes to the caller
	SaveTo   string
	Followed *logfile.Followed
}

// Observer reads a command's output. Lines and Advise may be called at the same time.
// Slow calls delay the advice and the command's output, but no limit.
type Observer interface {
	// Lines is a logfile.Sink that also reports whether Advise should be called soon.
	Lines(stream logfile.Stream, lines []byte) (news bool)
	Advise(Activity) Advice
}

// Activity is what the tree has been doing.
type Activity struct {
	Elapsed time.Duration
	IdleFor time.Duration
	Members []platform.Process // at the last sample
	// Stalled means that output is held up, by a caller who is not reading or a slow observer, so silence says nothing.
	Stalled bool
	// StackRequested is told before the first line that the request brings.
	StackRequested bool
}

// Advice is an Observer's view of its command.
type Advice struct {
	Ready           bool     // the next command may start
	NextEnv         []string // entries to add for all later commands, once it is Ready
	ExpectationsMet bool     // it has printed all that it must, and may be ended with the run
	PollFast        bool     // ask often: it may soon be time to stop
	Finishing       bool     // it has what it came for and will advise Stop within a second, which RunFor and the time limit wait for
	Stop            bool     // end the run as StoppedByObserver
	Hang            string   // if not empty, end the run as Hung, for this reason
	StackRead       bool     // the stack that was requested has come, so the process may be killed
}
