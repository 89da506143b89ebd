package limits

import "time"

// Systems count processor time in steps of 10 to 16 ms, so shorter spans say nothing.
const idleSpan = 250 * time.Millisecond

// IdleShare is the part of a core up to which a tree is idle on the system that goos names. An engine with nothing to do
// still runs frames, at a percent or two of a core. On Windows it spins for the end of each, at up to 30%.
func IdleShare(goos string) float64 {
	if goos == "windows" {
		return 0.4
	}
	return 0.1 // low enough that work still shows on a core that it shares with several others
}

// Idleness tells from readings of processor time how long a tree has done no real work.
type Idleness struct {
	busyUntil time.Duration
	idleUntil time.Duration // the end of the last second or more without work
	// Readings are taken together in spans of at least idleSpan.
	spanStart time.Duration
	spanCPU   time.Duration // the processor time at its start
}

// Observe takes the tree's total processor time at the run's time now, and the IdleShare.
func (i *Idleness) Observe(now, cpu time.Duration, idleShare float64) (idleFor time.Duration) {
	if span := now - i.spanStart; span >= idleSpan {
		if used := (cpu - i.spanCPU).Abs(); float64(used) > idleShare*float64(span) {
			i.busyUntil = now
		}
		i.spanStart = now
		i.spanCPU = cpu
	}
	idleFor = max(i.spanStart-i.busyUntil, 0)
	if idleFor >= time.Second {
		i.idleUntil = now
	}
	return idleFor
}

// JustWoke reports whether the tree was idle until a moment ago, as one with little to do is between its tasks.
func (i *Idleness) JustWoke(now time.Duration) bool {
	return i.idleUntil > 0 && now-i.idleUntil < time.Second
}
