package limits

import "time"

// A gap this long between two readings, which come twice a second, means that the machine slept.
const sleepGap = longestLook + 2*time.Second

// Clock counts the time for which a run could really work: not while paused, nor while the machine slept.
type Clock struct {
	elapsed time.Duration
	last    time.Time
	paused  bool
}

// StartClock returns a clock that runs from now.
func StartClock(now time.Time) Clock {
	return Clock{last: now}
}

// Read advances the clock to now. It must be called at least as often as NextLook says.
func (c *Clock) Read(now time.Time) time.Duration {
	step := now.Sub(c.last)
	c.last = now
	if step > sleepGap {
		step = longestLook
	}
	if !c.paused {
		c.elapsed += step
	}
	return c.elapsed
}

// SetPaused stops or restarts the clock.
func (c *Clock) SetPaused(now time.Time, paused bool) {
	c.Read(now)
	c.paused = paused
}
