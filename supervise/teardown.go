package supervise

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"boundrun/limits"
	"boundrun/platform"
)

const (
	terminateGrace = time.Second
	// Only a process that is stuck in the kernel, or not this user's, outlasts this.
	killPatience = 10 * time.Second
	// The time for judging the rest of the output, if the run has failed already or is interrupted.
	shortDrain = time.Second
	// A completed run has until its time limit for that, and at least this long.
	leastDrain = 5 * time.Second
)

// tearDown is the one way in which every run ends: ask, wait briefly, kill, confirm, drain.
func (r *run) tearDown(ctx context.Context) {
	r.collectExits()
	if r.result.Ending == Exited {
		r.findLeftovers(ctx)
	}
	if r.result.Ending == TimedOut || r.result.Ending == Hung {
		r.result.SelfBlocked = r.findSelfBlocked()
		r.dumpStacks(ctx)
	}
	if !r.tree.Empty() {
		r.endTree()
	}
	for range len(r.tree.Exits()) { // the ends that boundrun caused tell only the peak
		exit := <-r.tree.Exits()
		r.result.Peak = max(r.result.Peak, limits.Size(exit.PeakBytes))
	}

	r.result.ReadBy = time.Now()
	if r.result.Ending.Completed() {
		r.result.ReadBy = r.deadline(r.result.Elapsed)
	}
	r.drain(ctx)
	if ctx.Err() != nil && r.result.Ending.Completed() {
		r.result.Ending = Interrupted
		r.result.Err = context.Cause(ctx)
	}
}

func (r *run) endTree() {
	if !r.urgent() {
		r.tree.Terminate()
		poll(terminateGrace, func() bool { return r.tree.Empty() || r.overCap() })
	}
	empty := poll(killPatience, func() bool {
		if r.tree.Empty() {
			return true
		}
		r.tree.Kill()
		return false
	})
	if empty {
		return
	}
	const mostNamed = 5
	survivors, _ := r.tree.Members()
	r.result.Ending = Broken
	r.result.Err = fmt.Errorf("could not kill %d processes of the run: %v", len(survivors), survivors[:min(len(survivors), mostNamed)])
}

// urgent endings leave no time to ask: memory is running out, the caller wants the run gone, or the time went on a stack.
func (r *run) urgent() bool {
	interrupt, _ := errors.AsType[platform.Interrupt](r.result.Err)
	outOfMemory := r.result.Ending == OverCap || r.result.Ending == SystemLow
	return outOfMemory || interrupt.Signal == syscall.SIGKILL || r.result.StackRequested
}

// overCap ends the grace of a tree that uses it to grow.
func (r *run) overCap() bool {
	members, _ := r.tree.Members()
	return r.job.Limits.OverCap(r.sampler.size(r.result.Elapsed, members, r.job.Limits))
}

// poll asks done, at once and then ever more seldom, until it holds or the time is up.
func poll(limit time.Duration, done func() bool) bool {
	const longestPause = 16 * time.Millisecond
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !done(); pause = min(2*pause, longestPause) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// drain lets the observers read what is left. If they take too long, that shows in the output's ReadErr.
func (r *run) drain(ctx context.Context) {
	patience, giveUp := r.drainContext(ctx)
	defer giveUp()
	for _, c := range r.started {
		r.result.Commands = append(r.result.Commands, CommandResult{Exit: c.exit, Output: c.capture.Close(patience)})
		c.adviser.asker.stop()
	}
}

func (r *run) drainContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if !r.result.Ending.Completed() {
		return context.WithTimeout(context.Background(), shortDrain)
	}
	if r.result.ReadBy.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, max(time.Until(r.result.ReadBy), leastDrain))
}
