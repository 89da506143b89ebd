package supervise

import (
	"context"
	"sync/atomic"
	"time"

	"boundrun/limits"
	"boundrun/platform"
)

const fastPoll = 50 * time.Millisecond

// run is the state of one job. Only the goroutine of its loop touches it.
type run struct {
	supervisor *Supervisor
	turn       *Turn // nil for a job that needs none
	job        Job
	tree       *platform.Tree
	clock      limits.Clock
	started    []*child
	sampler    sampler
	result     Result

	// fromServers are the processes that were there before the last command started.
	fromServers []platform.Process

	// These work beside the loop.
	publisher background[progress]
	others    atomic.Pointer[limits.OtherRuns] // as the publisher has last read them
	news      signal                           // an observer wants to be asked
	advised   signal                           // an observer has answered
}

// runTree carries a job from the start of its tree to its result.
func (s *Supervisor) runTree(ctx context.Context, job Job, turn *Turn) Result {
	r := &run{supervisor: s, turn: turn, job: job, news: newSignal(), advised: newSignal()}
	r.result.Limits = job.Limits
	r.others.Store(&limits.OtherRuns{})
	r.publish(progress{deadline: r.deadline(0)}) // before the start, since the runs nested in this one read its deadline

	var err error
	r.tree, err = platform.NewTree(len(job.Commands))
	if err != nil {
		return Result{Ending: Broken, Err: err, Limits: job.Limits}
	}
	defer r.tree.Close()
	r.publisher = startBackground(r.publish)
	defer r.publisher.stop()

	r.clock = limits.StartClock(time.Now())
	r.result.Ending, r.result.Err = r.loop(ctx)
	r.result.Elapsed = r.clock.Read(time.Now())
	r.tearDown(ctx)
	return r.result
}

// loop runs the commands until the first reason to stop. It waits only in awaitEvent.
func (r *run) loop(ctx context.Context) (Ending, error) {
	if ctx.Err() != nil {
		return Interrupted, context.Cause(ctx)
	}
	if err := r.startNext(); err != nil {
		return Broken, err
	}
	sampleAt := time.Now().Add(min(untilFirstSample(r.job.Limits), r.situation(0).untilLimit()))
	for {
		woken := r.awaitEvent(ctx, sampleAt)
		if ctx.Err() != nil {
			return Interrupted, context.Cause(ctx)
		}
		now := r.clock.Read(time.Now())
		if woken == sampleDue {
			if err := r.sample(now); err != nil {
				return Broken, err
			}
			sampleAt = time.Now().Add(r.job.Limits.SampleInterval(r.result.Memory, r.result.System))
		}
		r.collectExits()
		r.collectAdvice(now)

		current := r.situation(now)
		next := decide(current)
		if next.ending.Completed() && !r.tree.Empty() { // a dialog may have opened since the last sample
			members, _ := r.tree.Members()
			r.findDialog(members)
			next = decide(r.situation(now))
		}
		if next.ending != NotRun {
			r.result.Hang = next.hang
			return next.ending, nil
		}
		if next.startNext {
			if err := r.startNext(); err != nil {
				return Broken, err
			}
		}
		// A sample is never put off, so that no flood of other events can do so.
		sampleAt = earlier(sampleAt, time.Now().Add(current.untilLimit()))
		if next.pollFast {
			sampleAt = earlier(sampleAt, time.Now().Add(fastPoll))
		}
		if woken != adviceCame { // or question and answer would chase each other
			r.askObservers(now)
		}
	}
}

// event is what woke the loop.
type event int

const (
	otherEvent event = iota
	sampleDue
	adviceCame
)

// awaitEvent sleeps until something happens, and applies it to the run.
func (r *run) awaitEvent(ctx context.Context, sampleAt time.Time) event {
	if !time.Now().Before(sampleAt) {
		return sampleDue
	}
	r.clock.Rest(time.Now())
	select {
	case <-time.After(time.Until(sampleAt)):
		return sampleDue
	case <-r.advised:
		return adviceCame
	case exit := <-r.tree.Exits():
		r.noteExit(exit)
	case paused := <-r.supervisor.Pauses:
		r.setPaused(paused)
	case <-r.news:
	case <-ctx.Done():
	}
	return otherEvent
}

// situation gathers what decide needs to know.
func (r *run) situation(now time.Duration) situation {
	s := situation{
		now:        now,
		limits:     r.job.Limits,
		runFor:     r.job.RunFor,
		paused:     r.clock.Paused(),
		memory:     r.result.Memory,
		systemLow:  r.sampler.systemLow,
		dialogOpen: r.result.Dialog != "",
		toStart:    len(r.job.Commands) - len(r.started),
	}
	for _, c := range r.started {
		s.commands = append(s.commands, c.state)
	}
	return s
}

func (r *run) setPaused(paused bool) {
	if paused == r.clock.Paused() {
		return
	}
	r.clock.SetPaused(time.Now(), paused)
	if paused {
		r.tree.Pause()
	} else {
		r.tree.Resume()
	}
}

// deadline is the time limit on the wall clock, or zero.
func (r *run) deadline(now time.Duration) time.Time {
	if r.job.Limits.Timeout == 0 {
		return time.Time{}
	}
	return time.Now().Add(r.job.Limits.Timeout - now)
}
