package run

import (
	"bytes"
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/shim"
	"boundrun/limits"
	"boundrun/platform"
	"boundrun/supervise"
)

// A script that has started no engine for this long is not between two of them.
const betweenEngines = time.Second

// scriptClock ends a script after --run-for, if that is given. The time counts from its first engine,
// and the script is not ended while one of its engines is at work, which keeps its own time.
type scriptClock struct {
	supervise.Observer
	script *start

	sawEngine  bool
	countsFrom time.Duration
	busyUntil  time.Duration
	readBytes  map[string]int // of each engine's log
}

// Advise adds to the judge's advice that the time is up.
func (c *scriptClock) Advise(activity supervise.Activity) supervise.Advice {
	const longIdle = 5 * time.Second // only then can the answer matter, and it takes reading
	activity.Stalled = activity.Stalled || (activity.IdleFor > longIdle && c.enginesAreWell())
	if c.script.waitsForLine() {
		c.readEngineLogs()
	}
	advice := c.Observer.Advise(activity)
	runFor := c.script.options.RunFor
	if runFor == 0 {
		return advice
	}
	c.sawEngine = c.sawEngine || c.seesEngine(activity)
	if !c.sawEngine && c.mayYetStartEngine(activity) {
		c.countsFrom = activity.Elapsed
	}
	if c.script.engines.AnyAtWork() {
		c.busyUntil = activity.Elapsed + betweenEngines
		if advice.Finishing { // --until excuses no freeze, and only the engine's own run can tell of one
			advice.Finishing, advice.Stop = false, false
		}
	}
	left := max(c.countsFrom+runFor, c.busyUntil) - activity.Elapsed
	advice.Stop = advice.Stop || (left <= 0 && !advice.Finishing)
	advice.PollFast = advice.PollFast || left < betweenEngines
	return advice
}

// readEngineLogs shows the new lines of the script's engines to the patterns that are waited for, wherever the script has sent them.
func (c *scriptClock) readEngineLogs() {
	for _, engine := range c.script.engines.List() {
		if info, err := os.Stat(engine.Log()); err == nil && info.Size() > int64(c.readBytes[engine.Log()]) {
			log, _ := os.ReadFile(engine.Log())
			end := bytes.LastIndexByte(log, '\n') + 1
			c.script.judge.ReadForExpectations(log[min(c.readBytes[engine.Log()], end):end])
			c.readBytes[engine.Log()] = end
		}
	}
}

func (c *scriptClock) seesEngine(activity supervise.Activity) bool {
	isEngine := func(p platform.Process) bool { return c.script.isWorker(platform.Describe(p)) }
	return len(c.script.engines.List()) > 0 || c.script.judge.Banner().Known() || slices.ContainsFunc(activity.Members, isEngine)
}

// mayYetStartEngine guesses whether the script is at a step that comes before its game, such as a build.
// It gives up well within the time limit, so that a program which starts no engine loses only time.
func (c *scriptClock) mayYetStartEngine(activity supervise.Activity) bool {
	const longestPause = 15 * time.Second
	s := c.script
	namesGodot := slices.ContainsFunc(s.words, func(word string) bool {
		text := string(disk.ReadStart(godot.FilePath(word, s.dir), 16<<10))
		return strings.Contains(strings.ToLower(word+text), godot.BareWord)
	})
	isAtWork := (activity.IdleFor == 0 && s.project.Dir != "") || (activity.IdleFor < longestPause && namesGodot)
	limit := cmp.Or(s.options.Limits.Timeout, limits.Defaults(runtime.GOOS).Timeout)
	return isAtWork && activity.Elapsed < (limit-s.options.RunFor)/2
}

// enginesAreWell reports whether the script has engines, of which none has failed. The errors in its output
// may then be ones that they have excused, which are no reason to end it early.
func (c *scriptClock) enginesAreWell() bool {
	engines := c.script.engines.List()
	return len(engines) > 0 && !slices.ContainsFunc(engines, func(engine shim.Engine) bool {
		report, _ := engine.Report() // one that is at work has none
		return report.IsFailedEngine()
	})
}
