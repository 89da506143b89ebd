package supervise

import (
	"context"
	"errors"
	"time"

	"boundrun/lock"
	"boundrun/platform"
)

// takeFunc waits in a queue until ctx ends, and gives the way to let go of what it took.
type takeFunc func(ctx context.Context) (release func(), err error)

// await takes something within what is left of the turn's patience. If release is nil, the result says why.
// It leaves the queue during a pause, so that a stopped job holds up nobody.
func (t *Turn) await(ctx context.Context, take takeFunc) (release func(), result Result) {
	arrived := time.Now()
	waiting, endWait := context.WithDeadline(ctx, t.giveUpAt(arrived))
	pauses := make(chan bool, 1)
	go func() {
		pauses <- t.announceWait(waiting)
		endWait()
	}()
	release, err := take(waiting)
	endWait()
	paused := <-pauses
	t.waited += time.Since(arrived)
	if err == nil && (paused || ctx.Err() != nil) {
		release()
	}

	result = Result{Limits: t.request.Limits, Waited: t.waited}
	busy, isBusy := errors.AsType[*lock.BusyError](err)
	switch {
	case ctx.Err() != nil:
		result.Ending = Interrupted
		result.Err = context.Cause(ctx)
	case paused:
		t.supervisor.awaitResume(ctx)
		return t.await(ctx, take)
	case isBusy:
		result.Ending = Busy
		result.WaitedFor = describeObstacle(busy.Obstacle)
	case err != nil:
		result.Ending = Broken
		result.Err = err
	default:
		return release, result
	}
	return nil, result
}

func (t *Turn) giveUpAt(now time.Time) time.Time {
	own := now.Add(t.request.Wait - t.waited)
	parents := t.request.Lock.Parent.Deadline
	if parents.IsZero() {
		return own
	}
	// The holder may be waiting for what the parent has. Giving up before the parent is ended leaves time to say so.
	margin := min(parents.Sub(now)/10, time.Second)
	return earlier(own, parents.Add(-margin))
}

// announceWait tells the listener of a wait, if there is one, and then every second, until it ends or is paused.
func (t *Turn) announceWait(ctx context.Context) (paused bool) {
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	for waited := time.Duration(0); !paused; {
		select {
		case <-ctx.Done():
			return false
		case paused = <-t.supervisor.Pauses:
		case <-ticker.C:
			if t.lock.Waits() {
				t.supervisor.Listener.Waiting(waited, func() string { return describeObstacle(t.lock.Obstacle()) })
				_, _ = platform.SystemMemory() // the first measurement is the slow one, and now there is time
				waited += time.Second
				ticker.Reset(time.Second)
			}
		}
	}
	return true
}

func (s *Supervisor) awaitResume(ctx context.Context) {
	for paused := true; paused; {
		select {
		case paused = <-s.Pauses:
		case <-ctx.Done():
			return
		}
	}
}
