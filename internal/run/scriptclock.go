package run

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/shim"
	"boundrun/internal/verdict"
	"boundrun/platform"
	"boundrun/supervise"
)

// A script that has started no engine for this long is not between two of them.
const betweenEngines = time.Second

// scriptClock ends a script after --run-for, if that is given. The time counts from its first game,
// and the script is not ended while one of its engines is at work, which keeps its own time.
type scriptClock struct {
	supervise.Observer
	script *start

	namesGodot func() bool
	sawGame    atomic.Bool
	countsFrom time.Duration
	busyUntil  time.Duration
	readBytes  map[string]int // of each engine's log
}

func newScriptClock(script *start) *scriptClock {
	return &scriptClock{Observer: script.judge, script: script, namesGodot: sync.OnceValue(script.namesGodot), readBytes: map[string]int{}}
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
	switch {
	case c.sawGame.Load():
	case c.seesGame(activity):
		c.sawGame.Store(true)
	case c.mayYetStartGame(activity):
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

// seesGame reports whether the script has come to a game or a -s script. An import or an export is a step before that.
func (c *scriptClock) seesGame(activity supervise.Activity) bool {
	engines := c.script.engines.List()
	hasPlayed := func(engine shim.Engine) bool {
		report, _ := engine.Report() // one that is at work has none
		return isGameOrScript(platform.Program{Args: report.Command})
	}
	isPlaying := func(p platform.Process) bool { return isGameOrScript(platform.Describe(p)) }
	spokePastShim := len(engines) == 0 && c.script.judge.Banner().Known()
	return spokePastShim || slices.ContainsFunc(engines, hasPlayed) || slices.ContainsFunc(activity.Members, isPlaying)
}

func isGameOrScript(program platform.Program) bool {
	if args, isEngine := godot.RunningEngine(program.Args, program.Dir); isEngine {
		return args.RunKind().TakesRunFor()
	}
	return len(program.Args) > 0 && isExportedGame(program.Args[0], program.Dir)
}

// mayYetStartGame reports whether the script may be at a step that comes before its game, such as a build.
// To end it there would pass a game that never ran.
func (c *scriptClock) mayYetStartGame(activity supervise.Activity) bool {
	worksInProject := activity.IdleFor == 0 && c.script.project.Dir != ""
	return worksInProject || len(c.script.engines.List()) > 0 || c.namesGodot()
}

// namesGodot looks at the command's words, and at the start of the files that they name.
func (s *start) namesGodot() bool {
	return slices.ContainsFunc(s.words, func(word string) bool {
		text := string(disk.ReadStart(godot.FilePath(word, s.dir), 16<<10))
		return strings.Contains(strings.ToLower(word+text), godot.BareWord)
	})
}

// explain says why --run-for did not end a script that ran out of time. c may be nil.
func (c *scriptClock) explain(facts *verdict.Facts) {
	if c != nil && c.script.options.RunFor > 0 && !c.sawGame.Load() && facts.Result.Ending == supervise.TimedOut {
		facts.Hints = append(facts.Hints, "--run-for counts from the command's first game, and none was seen; "+
			"raise --timeout for a long build, or end a program that starts no game with --until TEXT")
	}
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
