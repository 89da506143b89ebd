package run

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
	"boundrun/platform"
)

// isWorker recognises an engine that does the run's work, as opposed to a child that an engine started.
func (s *start) isWorker(process platform.Program) bool {
	if s.engine != nil { // a launcher with an engine's name may have passed its arguments on, and returned
		return hasOurArguments(process)
	}
	if len(process.Args) == 0 {
		return false
	}
	// Of a process that has just ended, only the start of its name is known.
	if len(process.Args) == 1 && phrase.HasAnyPrefix(strings.ToLower(process.Name), "godot_v", "godot.", "godot3", "godot4") {
		return true
	}
	_, isEngine := godot.RunningEngine(process.Args, process.Dir)
	isNestedRun := disk.ProgramName(process.Name) == "boundrun"
	return isEngine || isNestedRun || process.Args[0] == s.shimEngine.Path
}

// hasOurArguments reports whether a boundrun put its arguments before the process's own.
func hasOurArguments(process platform.Program) bool {
	mute := godot.MuteArgs()
	at := slices.Index(process.Args, mute[0])
	isFirst := at == 1 || (at == 2 && godot.IsEngine(process.Args[1])) // a script follows its interpreter
	return isFirst && at+1 < len(process.Args) && process.Args[at+1] == mute[1]
}

func importsOrExports(engine platform.Program) bool {
	args, _ := godot.RunningEngine(engine.Args, engine.Dir)
	return args.UsesEditor()
}

// startedEngineAfterTests goes by the order of the output where the engines have not come through the shim.
func (s *start) startedEngineAfterTests(facts *verdict.Facts) bool {
	var lastStart, lastTests time.Time
	for _, engine := range s.engines.List() {
		lastStart = engine.Began
		if report, _ := engine.Report(); report.Tests != nil && engine.Ended.After(lastTests) {
			lastTests = engine.Ended
			lastStart = time.Time{}
		}
	}
	if !lastTests.IsZero() {
		return lastStart.After(lastTests)
	}
	return slices.ContainsFunc(facts.Commands, func(f verdict.Findings) bool { return f.BannerAfterTests })
}

// judgeUnfinished fails a run whose command returned while an engine was still at work.
// After tests have passed, a game or a script is a server that they used, unless it has failed or came after them.
func (s *start) judgeUnfinished(facts *verdict.Facts) {
	unfinished := facts.Result.Unfinished
	if len(unfinished) == 0 {
		return
	}
	testsPassed := slices.ContainsFunc(facts.Commands, func(f verdict.Findings) bool { return f.Tests != nil && f.Tests.Passed > 0 }) ||
		slices.ContainsFunc(facts.Engines, func(r verdict.Report) bool { return r.Tests != nil && r.Tests.Passed > 0 })
	mayServe := !facts.Result.WorkerFailed && !slices.ContainsFunc(unfinished, importsOrExports)
	areServers := testsPassed && mayServe && !s.startedEngineAfterTests(facts)
	if !areServers {
		facts.AddError(fmt.Sprintf("the command returned while the engine %v was still at work, so its result is unknown", unfinished[0].Process),
			"have the script wait for the engine: leave out the & or setsid, or end with `wait $!`; stop a server with `kill $!`")
		return
	}
	for _, engine := range unfinished {
		isBehindShim := slices.ContainsFunc(unfinished, func(other platform.Program) bool { return other.PID == engine.Parent })
		if !isBehindShim {
			facts.Result.Swept = append(facts.Result.Swept, engine.Process)
		}
	}
}
