package run

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/internal/verdict"
	"boundrun/limits"
	"boundrun/platform"
	"boundrun/supervise"
)

// A game may stand still this long, as when it loads a level, before it counts as frozen.
const (
	frozenAfter       = 10 * time.Second
	drivenFrozenAfter = 8 * time.Second // with its stack and its end, that takes under ten
)

// frameCounter is the judge of a game that must run frames. It ends the run when they stop, or the game has played for --run-for.
type frameCounter struct {
	*judge.Judge
	wanted    time.Duration // 0 for a driven game, which its driver ends
	mayFreeze bool          // a person is watching, and may have stopped the game
	hook      godot.Hook

	mu            sync.Mutex
	started       bool
	played        time.Duration
	firstFrameAt  time.Duration
	lastFrameAt   time.Duration
	askedToQuitAt time.Duration
	megabytes     uint64
}

// Advise adds to the judge's advice what the frames show.
func (c *frameCounter) Advise(activity supervise.Activity) supervise.Advice {
	advice := c.Judge.Advise(activity)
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
	if c.wanted == 0 {
		if !c.started && c.isLoading(activity) {
			c.lastFrameAt = now
		}
		if !c.mayFreeze && !advice.Stop && now-c.lastFrameAt >= drivenFrozenAfter {
			advice.Hang = "the game froze: it ran no frame for " + limits.FormatDuration(drivenFrozenAfter)
		}
		return advice
	}
	runsFrames := c.started && now-c.lastFrameAt < time.Second
	if advice.Finishing && advice.Stop && !runsFrames { // --until ends the game sooner, but excuses no freeze
		advice.Finishing = false
		advice.Stop = false
	}
	switch {
	case !c.started || advice.Stop || advice.Finishing:
	case c.played >= c.wanted:
		advice.Stop = !c.isClosingFiles(activity)
	case !c.mayFreeze && now-c.firstFrameAt >= c.wanted && now-c.lastFrameAt >= frozenAfter:
		advice.Hang = fmt.Sprintf("the game froze after %s of play, and ran no frame for %s",
			limits.FormatDuration(c.played), limits.FormatDuration(frozenAfter))
	case c.wanted-c.played < time.Second && runsFrames:
		advice.PollFast = true
	}
	return advice
}

// isClosingFiles gives a game that has a file open for writing the time to quit, which saves what it has buffered.
func (c *frameCounter) isClosingFiles(activity supervise.Activity) bool {
	const patience = 3 * time.Second
	if c.askedToQuitAt == 0 && c.HasFileOpen(activity.Members) && c.hook.AskToQuit() == nil {
		c.askedToQuitAt = activity.Elapsed
	}
	return c.askedToQuitAt != 0 && activity.Elapsed-c.askedToQuitAt < patience
}

// isLoading tells a slow start from an endless loop: a load waits for something, or takes up memory.
func (c *frameCounter) isLoading(activity supervise.Activity) bool {
	before := c.megabytes
	c.megabytes = 0
	for _, process := range activity.Members {
		c.megabytes += process.Bytes >> 20
	}
	return activity.IdleFor > 0 || c.megabytes != before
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
	stoodStill := facts.Result.Elapsed-c.lastFrameAt > 2*time.Second
	switch ending := facts.Result.Ending; {
	case c.askedToQuitAt != 0:
		facts.Hints = append(facts.Hints, "the game had a file open for writing at the end of --run-for, so it was asked to quit")
	case played >= c.wanted:
	case ending == supervise.Exited && slices.ContainsFunc(facts.Result.Swept, func(p platform.Process) bool { return godot.IsEngine(p.Name) }):
		facts.AddError(fmt.Sprintf("the game quit after %s of play and left another engine running, as a restart does, so its result is unknown",
			limits.FormatDuration(played)), "")
	case ending == supervise.Exited && exitedWell(facts):
		facts.AddNotes(fmt.Sprintf("the game quit by itself after %s of play, before the %s of --run-for", limits.FormatDuration(played), wanted))
	case ending == supervise.TimedOut && !started && !c.started:
		facts.Hints = append(facts.Hints, "the game never ran a frame: it is stuck in its start, as in _init or _ready, or needs a longer --timeout to load")
	case ending == supervise.Interrupted && stoodStill && !c.mayFreeze: // a script's `timeout` excuses no freeze
		facts.AddError(fmt.Sprintf("the game was running no frames when it was told to end, after %s of play", limits.FormatDuration(played)), "")
	case ending == supervise.TimedOut && stoodStill:
		facts.Hints = append(facts.Hints, fmt.Sprintf("the game froze after %s of play", limits.FormatDuration(played)))
	case ending == supervise.TimedOut:
		facts.Hints = append(facts.Hints, fmt.Sprintf("the game had played %s of the %s of --run-for, which counts from the first frame", limits.FormatDuration(played), wanted))
	}
}
