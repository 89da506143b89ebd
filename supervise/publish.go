package supervise

import (
	"time"

	"boundrun/limits"
	"boundrun/lock"
)

// progress is what others are told of a run after a sample.
type progress struct {
	elapsed   time.Duration
	memory    limits.Size
	deadline  time.Time
	paused    bool
	systemLow bool
}

// publish tells the listener and the other runs how far this one has come. While the system is low, it also reads
// how large those are. It may wait for the disk, and so is called beside the loop.
func (r *run) publish(p progress) {
	if r.turn != nil {
		r.turn.lock.Publish(lock.Progress{
			MemoryBytes: uint64(p.memory),
			Deadline:    earlier(p.deadline, r.turn.request.Lock.Parent.Deadline),
			Files:       r.turn.files,
		})
		others := limits.OtherRuns{Unknown: true}
		if p.systemLow {
			others = compareRuns(r.turn.lock.Others())
		}
		r.others.Store(&others)
	}
	if !p.paused {
		r.supervisor.Listener.Running(p.elapsed, p.memory, r.job.Commands[len(r.job.Commands)-1].Shown)
	}
}

// earlier takes the zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}

// compareRuns goes by published sizes, so that all runs agree on which is the largest.
func compareRuns(self lock.Run, others []lock.Run) limits.OtherRuns {
	compared := limits.OtherRuns{Any: len(others) > 0}
	largest := self
	for _, other := range others {
		winsTie := other.MemoryBytes == largest.MemoryBytes && other.ID > largest.ID
		if other.MemoryBytes > largest.MemoryBytes || winsTie {
			largest = other
			compared.Largest = other.ID
		}
	}
	return compared
}
