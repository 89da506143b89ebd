package supervise

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"boundrun/limits"
	"boundrun/platform"
)

const (
	// Most runs that are over by then need no sample.
	firstSample = 100 * time.Millisecond
	// Pages can stop being shared without any resident size moving, so an exact figure ages.
	exactFor = time.Second
	// A process shows no memory while it exits, but not for this long.
	unmeasuredFor = 10 * time.Second
)

// sampler is what the samples so far have found, beyond what the Result shows.
type sampler struct {
	members    []platform.Process
	systemLow  bool
	idleness   limits.Idleness
	shortage   limits.Shortage
	measuredAt time.Duration // when the tree last showed any memory

	// countedTwice is by how much the resident sizes overstated the tree at exactAt.
	countedTwice limits.Size
	exactAt      time.Duration
}

// untilFirstSample is shorter under a cap that a tree could pass sooner.
func untilFirstSample(bounds limits.Limits) time.Duration {
	return min(firstSample, bounds.SampleInterval(0, limits.System{}))
}

// sample measures the tree and the system.
func (r *run) sample(now time.Duration) error {
	members, err := r.tree.Members()
	if err != nil {
		return fmt.Errorf("cannot measure the run: %w", err)
	}
	if err := r.sampleTree(now, members); err != nil {
		return err
	}
	low, err := r.sampleSystem(now)
	if err != nil {
		return err
	}
	r.findDialog(members)
	r.publisher.post(progress{elapsed: now, memory: r.result.Memory, deadline: r.deadline(now), paused: r.clock.Paused(), systemLow: low})
	return nil
}

func (r *run) findDialog(members []platform.Process) {
	if r.job.EndsAtDialog {
		r.result.Dialog = platform.Dialog(members, r.job.Windowless)
	}
}

func (r *run) sampleTree(now time.Duration, members []platform.Process) error {
	var cpu time.Duration
	for i, p := range members {
		cpu += p.CPU
		if i == 0 || p.Bytes >= r.result.Largest.Bytes {
			r.result.Largest = p
		}
	}
	r.sampler.members = members
	r.result.IdleFor = r.sampler.idleness.Observe(now, cpu, limits.IdleShare(runtime.GOOS))
	r.result.JustWoke = r.sampler.idleness.JustWoke(now)
	if len(members) > 0 {
		r.result.Memory = r.sampler.size(now, members, r.job.Limits)
		r.result.Peak = max(r.result.Peak, r.result.Memory)
	}

	capIsBlind := r.job.Limits.MaxMemory > 0 && len(members) > 0 && r.result.Memory == 0
	if !capIsBlind {
		r.sampler.measuredAt = now
	}
	if now-r.sampler.measuredAt > unmeasuredFor {
		return errors.New("this system does not tell the run's memory; --max-memory 0 does without the cap")
	}
	return nil
}

// size adds up resident sizes, which is cheap, and takes shared pages out only to confirm a breach.
func (s *sampler) size(now time.Duration, members []platform.Process, bounds limits.Limits) limits.Size {
	var resident limits.Size
	for _, p := range members {
		resident += limits.Size(p.Bytes)
	}
	if !bounds.OverCap(resident) {
		s.countedTwice = 0
		return resident
	}
	estimate := resident - min(s.countedTwice, resident)
	if !bounds.OverCap(estimate) && now-s.exactAt < exactFor {
		return estimate
	}
	exact := limits.Size(platform.ExactBytes(members))
	s.countedTwice = resident - min(exact, resident)
	s.exactAt = now
	return exact
}

// sampleSystem reports whether free memory is below the floor, which need not mean that this run stops.
func (r *run) sampleSystem(now time.Duration) (low bool, err error) {
	floor := r.job.Limits.MinFree
	if floor == (limits.Floor{}) || r.clock.Paused() {
		return false, nil
	}
	r.result.System, err = MeasureSystem()
	if err != nil {
		return false, err
	}
	if !r.result.System.Below(floor) {
		r.sampler.shortage.Relieved()
		return false, nil
	}
	r.sampler.systemLow = r.sampler.shortage.MustStop(now, *r.others.Load())
	return true, nil
}

// MeasureSystem gives the memory of the machine, or of the container where that is tighter.
func MeasureSystem() (limits.System, error) {
	memory, err := platform.SystemMemory()
	if err != nil {
		return limits.System{}, fmt.Errorf("cannot measure free memory (--min-free 0 --min-free-start 0 does without): %w", err)
	}
	return limits.System{Total: limits.Size(memory.TotalBytes), Free: limits.Size(memory.FreeBytes)}, nil
}
