package judge_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/internal/verdict"
	"boundrun/platform"
	"boundrun/supervise"
)

// trial is a run on a clock of its own.
type trial struct {
	args        string
	change      func(*judge.Subject)
	first, each []read // each comes 50 times a second
	busy        bool
}

// stopTime gives when a run is ended, or 0 if not within a minute.
func stopTime(j *judge.Judge, busy bool, each ...read) (time.Duration, supervise.Advice) {
	for now := time.Duration(0); now < time.Minute; now += 20 * time.Millisecond {
		feed(j, each)
		activity := supervise.Activity{Elapsed: now, IdleFor: now}
		if busy {
			activity.IdleFor = 0
		}
		if advice := j.Advise(activity); advice.Stop || advice.Hang != "" {
			return now, advice
		}
	}
	return 0, supervise.Advice{}
}

func TestWhenARunIsEnded(t *testing.T) {
	const never, atOnce, soon, late = 0, 250 * time.Millisecond, 1500 * time.Millisecond, 15 * time.Second
	var (
		abort      = []read{bad("SCRIPT ERROR: boom", "          at: _init (res://run.gd:4)")}
		inReady    = []read{bad("SCRIPT ERROR: boom", "          at: _ready (res://run.gd:4)")}
		pushedOnce = []read{errorIn("_init (res://run.gd:4)")}
		inFrame    = []read{errorIn("_process (res://run.gd:4)")}
		untraced   = []read{bad("ERROR: no icon", pushed)}
		crash      = []read{bad("handle_crash: Program crashed with signal 11")}
		debugger   = []read{out("Debugger Break, Reason: 'boom'", "*Frame 0 - res://a.gd:2 in function 'f'")}
		summary    = []read{gutRun("9.6.0", nil, "Passing Tests 1")}

		behindScript = func(s *judge.Subject) { s.Kind = godot.OtherProgram }
	)
	for name, c := range map[string]struct {
		trial
		want time.Duration
	}{
		"healthy":          {trial{}, never},
		"warning":          {trial{first: []read{bad("WARNING: slow")}}, never},
		"error in a test":  {trial{first: []read{out("GUT version:  9.6.0", "* test_a"), errorIn("test_a (res://t.gd:1)")}}, never},
		"watched":          {trial{first: crash, change: func(s *judge.Subject) { s.Watched = true }}, never},
		"failed":           {trial{args: script, first: pushedOnce}, late},
		"failed, but busy": {trial{args: script, first: pushedOnce, busy: true}, never},
		"failed import":    {trial{args: importing, first: pushedOnce}, never},
		"failed export":    {trial{args: exporting, each: untraced}, never},
		"first error":      {trial{first: untraced, each: []read{{}}, busy: true, change: func(s *judge.Subject) { s.EndsAtFirstError = true }}, atOnce},

		"entry aborted":       {trial{args: script, first: abort}, soon},
		"aborted, but busy":   {trial{args: script, first: abort, busy: true}, never},
		"inner class's _init": {trial{args: script, first: []read{bad("SCRIPT ERROR: Row._init: boom", "   At: res://run.gd:7.")}}, late},
		"autoload aborted":    {trial{first: inReady, change: func(s *judge.Subject) { s.Autoload = "res://run.gd" }}, soon},
		"game's _ready":       {trial{first: inReady}, late},

		"game's frame":             {trial{each: inFrame, busy: true}, soon},
		"game without backtraces":  {trial{each: untraced, busy: true}, soon},
		"exported game":            {trial{each: untraced, change: func(s *judge.Subject) { s.Kind = godot.ExportedGame }}, soon},
		"game's line each frame":   {trial{first: inReady, each: []read{out("tick")}}, late},
		"scene's busy loop":        {trial{each: []read{errorIn("_ready (res://tool.gd:4)")}, busy: true}, never},
		"script's own frame":       {trial{args: script, each: inFrame}, soon},
		"the same on Godot 3":      {trial{args: script, each: []read{bad("SCRIPT ERROR: _idle: boom", "   At: res://run.gd:4.")}}, soon},
		"script's loop":            {trial{args: script, each: pushedOnce}, never},
		"the same, untraced":       {trial{args: script, each: untraced}, never},
		"another script's frame":   {trial{args: script, each: []read{errorIn("_process (res://enemy.gd:4)")}}, never},
		"suite under its _process": {trial{args: script, first: []read{out("GdUnit4 Comandline Tool")}, each: inFrame}, never},
		"frames behind a script":   {trial{each: inFrame, change: behindScript}, never},

		"crash":                     {trial{first: crash, busy: true}, soon},
		"crash behind a script":     {trial{first: crash, change: behindScript}, late},
		"cannot start":              {trial{first: []read{out("Error: Can't run project: no main scene defined")}}, soon},
		"debugger":                  {trial{first: debugger, busy: true}, atOnce},
		"debugger with a person":    {trial{first: debugger, change: func(s *judge.Subject) { s.Attended = true }}, never},
		"debugger behind a script":  {trial{first: debugger, busy: true, change: behindScript}, never},
		"its flood behind a script": {trial{each: slices.Repeat(debugger, 30), busy: true, change: behindScript}, atOnce},
		"after the tests":           {trial{first: summary, busy: true}, late},
		"a script after its tests":  {trial{first: summary, change: behindScript}, never},
	} {
		subject := subjectOf(t, "4.5.stable", strings.Fields(c.args), nil)
		if c.change != nil {
			c.change(&subject)
		}
		at, _ := stopTime(started(subject, judge.Rules{}, c.first...), c.busy, c.each...)
		if at < c.want || at > c.want+c.want/10 {
			t.Errorf("%s: ended at %v, want %v", name, at, c.want)
		}
	}
}

func TestOnlyAFileOfTheRunsOwnIsProgress(t *testing.T) {
	for file, isProgress := range map[string]bool{
		"items.txt": true, "data/catalog.json": true, "quest_log.txt": true,
		"game.LOG": false, "log.txt": false, "logs/today.txt": true, ".git/index": false, ".engine.lock.1": false,
	} {
		subject := subjectOf(t, "4.5.stable", nil, map[string]string{file: ""})
		// The trial's clock is faster than the real one, so for all of it the file has just changed.
		if err := os.Chtimes(filepath.Join(subject.Project.Dir, file), time.Time{}, time.Now()); err != nil {
			t.Fatal(err)
		}
		if at, _ := stopTime(started(subject, judge.Rules{}, errorIn()), false); (at > 16*time.Second || at == 0) != isProgress {
			t.Errorf("%s: ended at %v", file, at)
		}
	}
}

func TestAFileThatTheCommandNamesIsWatchedToo(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "items.txt")
	for word, isProgress := range map[string]bool{file: true, "--out=" + file: true, dir: true, file + ".bak": false} {
		if err := os.WriteFile(file, []byte("row"), 0o666); err != nil {
			t.Fatal(err)
		}
		subject := subjectOf(t, "4.5.stable", []string{"--", word}, nil)
		if at, _ := stopTime(started(subject, judge.Rules{}, errorIn()), false); (at > 16*time.Second || at == 0) != isProgress {
			t.Errorf("%s: ended at %v", word, at)
		}
	}
}

func TestUntilLeavesASecondForWhatFollows(t *testing.T) {
	j := started(subjectOf(t, "4.5.stable", nil, nil), judge.Rules{Until: patterns(t, "DONE")[0]}, out("DONE"))
	if at, advice := stopTime(j, true); at < time.Second || at > 1100*time.Millisecond || !advice.Finishing {
		t.Errorf("at %v: %+v", at, advice)
	}
}

func TestARunThatWasCutShortNeverPasses(t *testing.T) {
	j := started(subjectOf(t, "4.5.stable", nil, nil), judge.Rules{}, errorIn())
	stopTime(j, false)
	result := supervise.Result{Ending: supervise.StoppedByObserver}
	facts := verdict.Facts{Result: result, Commands: []verdict.Findings{j.Findings(supervise.CommandResult{}, result)}}
	facts.Excuse(verdict.LeftOut, func(verdict.Error) bool { return true })
	if report := verdict.Conclude(facts); report.Status != verdict.Failed {
		t.Errorf("have %+v", report)
	}
}

func TestHangAtShutdown(t *testing.T) {
	const withoutExit = "without -gexit"
	for name, c := range map[string]struct {
		option, config string
		blamesOption   bool
	}{
		"option":     {option: "-gexit"},
		"config":     {config: `{"should_exit": true}`},
		"on success": {option: "-gexit_on_success"},
		"neither":    {blamesOption: true},
	} {
		subject := subjectOf(t, "4.5.stable", []string{"-s", "gut_cmdln.gd", c.option}, map[string]string{".gutconfig.json": c.config})
		j := started(subject, judge.Rules{}, gutRun("9.6.0", nil, "Passing Tests 1"))
		at, advice := stopTime(j, false)
		hints := strings.Join(conclude(j, supervise.Hung, nil).Hints, "\n")
		if at != 15*time.Second || !strings.Contains(advice.Hang, "hung at shutdown") || strings.Contains(hints, withoutExit) != c.blamesOption {
			t.Errorf("%s: at %v %+v, with hints %q", name, at, advice, hints)
		}
	}
}

func TestTimeoutIsExplained(t *testing.T) {
	script := []string{"--headless", "-s", "run.gd"}
	for name, c := range map[string]struct {
		args        []string
		runFor      bool
		idle        time.Duration
		read        read
		says, omits string
	}{
		"busy":      {args: script, says: "the engine was busy", omits: "quit"},
		"idle":      {args: script, idle: time.Second, says: "until the script calls quit()", omits: "await"},
		"awaits":    {args: []string{"--headless", "-s", "shot.gd"}, idle: time.Second, says: "never sends frame_post_draw"},
		"import":    {args: []string{"--import"}, says: "busy", omits: "loop"},
		"game":      {idle: time.Second, says: "--run-for", omits: "frame_post_draw"},
		"--run-for": {runFor: true, says: "busy", omits: "--run-for"},
		"GUT":       {args: script, read: out("GUT version:  9.6.0", "res://t.gd", "* test_a", "* test_b"), says: "running: test_b in res://t.gd"},
		"gdUnit4":   {args: script, read: out("Run Test Suite res://t.gd", "Run Test: res://t.gd > test_a :STARTED"), says: "running: test_a in res://t.gd"},
		"GoDotTest": {read: out("> ^^ >> Started testing! :3", "> ^^ >> Suite::Pays [Test] > Test started! :3"), says: "running: Suite::Pays", omits: "--run-for"},
	} {
		subject := subjectOf(t, "4.5.stable", c.args, map[string]string{"shot.gd": "await RenderingServer.frame_post_draw"})
		subject.RunFor = c.runFor
		found := started(subject, judge.Rules{}, c.read).Findings(supervise.CommandResult{}, supervise.Result{Ending: supervise.TimedOut, IdleFor: c.idle})
		if hints := strings.Join(found.Hints, "\n"); !strings.Contains(hints, c.says) || (c.omits != "" && strings.Contains(hints, c.omits)) {
			t.Errorf("%s: the hints are %q", name, hints)
		}
	}
}

func TestRequestedStackIsNoCrash(t *testing.T) {
	const stack = "GDScript backtrace (most recent call first):\n    [0] spin (res://t.gd:4)\n    [1] _init (res://t.gd:7)\n    [2] _start (/tmp/run.helper/boundrun_game.gd:1)"
	for name, dump := range map[string]string{
		"with addr2line": "[1] f() (/src/a.gd:1)\n-- END OF C++ BACKTRACE --\n" + stack + "\n-- END OF GDSCRIPT BACKTRACE --",
		"without it":     "ERROR: FATAL: Index p_index = 1 is out of bounds (size() = 0).\n   at: get (cowdata.h:193)\n" + stack,
	} {
		j := started(subjectOf(t, "4.5.stable", nil, nil), judge.Rules{Expect: patterns(t, "DONE")}, out("working"))
		j.Advise(supervise.Activity{StackRequested: true})
		feed(j, []read{errorIn(), out("saving after the crash"), bad("handle_crash: Program crashed with signal 4", dump)})
		isRead := j.Advise(supervise.Activity{StackRequested: true}).StackRead
		found := j.Findings(supervise.CommandResult{Exit: &platform.Exit{Crash: "SIGABRT"}}, supervise.Result{Ending: supervise.Hung, StackRequested: true})

		want := []verdict.Frame{{Function: "spin", File: "res://t.gd", Line: 4}, {Function: "_init", File: "res://t.gd", Line: 7}}
		if !slices.Equal(found.StuckAt, want) || isRead != strings.HasSuffix(dump, "--") {
			t.Errorf("%s: stuck at %v; read: %v", name, found.StuckAt, isRead)
		}
		if found.Crash != "" || found.LastLines[len(found.LastLines)-1] != "working" || len(found.Errors) != 1 || !strings.Contains(found.Errors[0].Message, "DONE") {
			t.Errorf("%s: have %+v", name, found)
		}
	}
}
