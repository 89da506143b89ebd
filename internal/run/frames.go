package run

import (
	"fmt"
	"sync"
	"time"

	"boundrun/internal/godot"
	"boundrun/internal/verdict"
	"boundrun/limits"
	"boundrun/supervise"
)

// A game may stand still this long past --run-for, as when it loads a level, before it counts as frozen.
const frozenAfter = 10 * time.Second

// frameCounter is the judge of a game under --run-for. It ends the run once the game has played for that long.
type frameCounter struct {
	supervise.Observer
	wanted    time.Duration
	mayFreeze bool // a person is watching, and may have stopped the game
	hook      godot.Hook

	mu           sync.Mutex
	started      bool
	played       time.Duration
	firstFrameAt time.Duration
	lastFrameAt  time.Duration
}

// Advise adds to the judge's advice what the frames show.
func (c *frameCounter) Advise(activity supervise.Activity) supervise.Advice {
	advice := c.Observer.Advise(activity)
	played, started := c.hook.PlayTime()
	now := activity.Elapsed

	c.mu.Lock()
	defer c.mu.Unlock()
	if started && !c.started {
		c.started = true
		c.firstFrameAt = now
		c.lastFrameAt = now
	}
	if played > c.played || activity.Stalled { // a game that waits for its reader is not frozen
		c.played = max(played, c.played)
		c.lastFrameAt = now
	}
	runsFrames := c.started && now-c.lastFrameAt < time.Second
	if advice.Finishing && advice.Stop && !runsFrames { // --until ends the game sooner, but excuses no freeze
		advice.Finishing = false
		advice.Stop = false
	}
	switch {
	case !c.started || advice.Stop || advice.Finishing:
	case c.played >= c.wanted:
		advice.Stop = true
	case !c.mayFreeze && now-c.firstFrameAt >= c.wanted && now-c.lastFrameAt >= frozenAfter:
		advice.Hang = fmt.Sprintf("the game froze after %s of play, and ran no frame for %s",
			limits.FormatDuration(c.played), limits.FormatDuration(frozenAfter))
	case c.wanted-c.played < time.Second && runsFrames:
		advice.PollFast = true
	}
	return advice
}

// explain says why a game did not play for as long as was asked. A nil counter has nothing to say.
func (c *frameCounter) explain(facts *verdict.Facts) {
	if c == nil {
		return
	}
	played, started := c.hook.PlayTime()
	c.mu.Lock()
	defer c.mu.Unlock()
	played = max(played, c.played)
	wanted := limits.FormatDuration(c.wanted)
	switch ending := facts.Result.Ending; {
	case played >= c.wanted:
	case ending == supervise.Exited && exitedWell(facts):
		facts.AddNotes(fmt.Sprintf("the game quit by itself after %s of play, before the %s of --run-for", limits.FormatDuration(played), wanted))
	case ending == supervise.TimedOut && !started && !c.started:
		facts.Hints = append(facts.Hints, "the game never ran a frame: it is stuck in its start, as in _init or _ready, or needs a longer --timeout to load")
	case ending == supervise.TimedOut && facts.Result.Elapsed-c.lastFrameAt > 2*time.Second:
		facts.Hints = append(facts.Hints, fmt.Sprintf("the game froze after %s of play", limits.FormatDuration(played)))
	case ending == supervise.TimedOut:
		facts.Hints = append(facts.Hints, fmt.Sprintf("the game had played %s of the %s of --run-for, which counts from the first frame", limits.FormatDuration(played), wanted))
	}
}
