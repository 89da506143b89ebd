package main

import (
	"context"
	"os"
	"slices"

	"boundrun/internal/config"
	"boundrun/internal/godot"
	"boundrun/internal/run"
	"boundrun/internal/shim"
	"boundrun/internal/verdict"
	"boundrun/platform"
)

// shimCommandLine hands every argument to the engine. Options come from the environment and boundrun.toml.
func shimCommandLine(call shim.Call, args []string, dir string) config.CommandLine {
	return config.CommandLine{Task: config.Run, Words: slices.Concat([]string{call.Engine()}, args), Dir: dir}
}

// opensEditorAsShim reports whether a person is starting the editor or the project manager through a shim.
func opensEditorAsShim(argv0 string, args []string) bool {
	if !godot.IsEngine(argv0) || shim.StandsForScriptsEngine(argv0) {
		return false
	}
	dir, err := os.Getwd()
	// Read as Godot 4, where -q does not quit, a doubtful line counts as an editor, and no limit can end one.
	parsed := godot.ParseArgs(args, dir, 4)
	return err == nil && (parsed.Interactive() || parsed.OpensProjectManager())
}

// becomeEditor lets the editor take this process's place, untouched. No fault in a setting keeps a person from it.
func becomeEditor(argv0 string, args []string) int {
	dir, _ := os.Getwd() // opensEditorAsShim has asked
	call, err := shim.Enter(argv0)
	if err != nil {
		return fail(verdict.ExitBroken, err)
	}
	engine, err := run.ReadSettings(shimCommandLine(call, args, dir), call).FindEngine(true)
	if err != nil {
		return fail(verdict.ExitNotFound, err)
	}
	code, err := platform.Replace(engine.Path, slices.Concat([]string{engine.Path}, args))
	if err != nil {
		return fail(verdict.ExitNotExecutable, err)
	}
	return code
}

// tellOuterRun passes on a failure of boundrun's own to the run whose script has started it as an engine, if there is one.
func tellOuterRun(argv0 string, failure error) {
	if call, err := shim.Enter(argv0); err == nil && call.FromScript() {
		call.Begin()
		call.Post(verdict.Conclude(verdict.Refused(failure))) // the script still gets the exit code
	}
}

// endAsEngine gives a run's script the engine's own exit code, and the run around it the report.
// boundrun speaks only if the engine never ran, or a failure cannot be passed on.
func (a *app) endAsEngine(ctx context.Context, request run.Request, report verdict.Report) int {
	isPosted := a.shim.Post(report)
	report = a.runner.Finish(ctx, request, report)
	hasFailed := report.Status != verdict.Passed && report.Status != verdict.Interrupted
	neverRan := report.Log == "" && report.EngineExitCode == nil
	switch {
	case hasFailed && (!isPosted || neverRan):
		a.console.summarise(report, true)
		return report.Code()
	case report.EngineExitCode != nil:
		return *report.EngineExitCode
	default:
		return report.Code()
	}
}
