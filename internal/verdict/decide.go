package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"boundrun/limits"
	"boundrun/platform"
	"boundrun/supervise"
)

// ruling is a status with its exit code and its reason.
type ruling struct {
	status   Status
	exitCode int
	reason   string
	decisive *Report // the gate or step that it comes from, if any
}

// decide is the one function that sets a status. The first case that holds wins, and a pass comes last:
// it needs proof that the work was done, and nothing that speaks against it.
func decide(facts Facts, gathered Report, required []Report) ruling {
	findings := combine(facts.Commands)
	failedGate := firstFailure(facts.Gates)
	failedStep := firstFailure(required)
	failedEngine := slices.IndexFunc(facts.Engines, Report.IsFailedEngine)
	wasStopped := facts.Result.Ending != supervise.NotRun && !facts.Result.Ending.Completed()
	hasErrors := len(gathered.Errors) > 0 || gathered.UnlistedErrors > 0
	unproven := cmp.Or(findings.OutputErr, facts.ProofErr)

	switch {
	case facts.Interrupt != nil:
		return interrupted(facts.Interrupt)
	case facts.Refusal != nil:
		return refused(facts.Refusal)
	case facts.SkipReason != "":
		return ruling{status: Skipped, reason: facts.SkipReason}
	case wasStopped:
		return stopped(facts.Result)
	case failedEngine >= 0:
		return likeEngine(facts.Engines[failedEngine])
	case findings.Crash != "":
		return ruling{status: Crashed, exitCode: ExitFailed, reason: findings.Crash}
	case findings.Failure != "":
		return failed(findings.Failure)
	case failedGate != nil:
		reason := fmt.Sprintf("gate %s: %s", failedGate.Name, cmp.Or(failedGate.Reason, string(failedGate.Status)))
		return ruling{failedGate.Status, failedGate.Code(), reason, failedGate}
	case failedStep != nil:
		return ruling{failedStep.Status, failedStep.Code(), failedStep.Reason, failedStep}
	case hasErrors:
		return failed("")
	case len(facts.Gates) > 0 && countWithStatus(facts.Gates, Passed) == 0:
		return failed(NoGateRuns)
	case unproven != nil:
		return broken(unproven)
	case !didItsWork(facts):
		return broken(errors.New("nothing shows that the run did its work"))
	default:
		return ruling{status: Passed, exitCode: ExitPassed}
	}
}

// NoGateRuns is the reason of a verification whose gates were all skipped.
const NoGateRuns = "no gate runs on this system"

func didItsWork(facts Facts) bool {
	ranToItsEnd := facts.Result.Ending.Completed() && len(facts.Commands) > 0
	sumsUpPasses := countWithStatus(facts.Gates, Passed)+countWithStatus(facts.Parts, Passed) > 0
	return ranToItsEnd || facts.UpToDate || sumsUpPasses
}

// combine keeps the first crash, failure and loss of output among a run's commands.
func combine(commands []Findings) Findings {
	var all Findings
	for _, each := range commands {
		all.Crash = cmp.Or(all.Crash, each.Crash)
		all.Failure = cmp.Or(all.Failure, each.Failure)
		all.OutputErr = cmp.Or(all.OutputErr, each.OutputErr)
	}
	return all
}

func firstFailure(reports []Report) *Report {
	i := slices.IndexFunc(reports, func(r Report) bool { return r.Status != Passed && r.Status != Skipped })
	if i < 0 {
		return nil
	}
	return &reports[i]
}

// likeEngine ends a script as its engine has ended. But the script has begun, so it cannot just be tried later.
func likeEngine(engine Report) ruling {
	if engine.ExitCode == ExitTryLater || engine.Status == Broken {
		return failed("an engine of the command: " + engine.Reason)
	}
	return ruling{status: engine.Status, exitCode: engine.Code(), reason: engine.Reason}
}

func failed(reason string) ruling {
	return ruling{status: Failed, exitCode: ExitFailed, reason: reason}
}

func broken(err error) ruling {
	return ruling{status: Broken, exitCode: ExitBroken, reason: err.Error()}
}

func interrupted(cause error) ruling {
	interrupt, _ := errors.AsType[platform.Interrupt](cause)
	return ruling{status: Interrupted, exitCode: ExitSignal + int(interrupt.Signal), reason: cause.Error()}
}

func refused(err error) ruling {
	refusal := broken(err)
	_, isProgram := errors.AsType[ProgramError](err)
	switch {
	case isProgram && errors.Is(err, fs.ErrNotExist):
		refusal.exitCode = ExitNotFound
	case isProgram || errors.Is(err, supervise.ErrCannotRun):
		refusal.exitCode = ExitNotExecutable
	}
	return refusal
}

// stopped says what was measured, the limit, and the flag that changes it.
func stopped(result supervise.Result) ruling {
	bounds := result.Limits
	because := func(status Status, exitCode int, format string, values ...any) ruling {
		return ruling{status: status, exitCode: exitCode, reason: fmt.Sprintf(format, values...)}
	}
	switch result.Ending {
	case supervise.TimedOut:
		return because(Timeout, ExitTimeout, "still running after %s, the time limit; --timeout changes it", limits.FormatDuration(bounds.Timeout))
	case supervise.Hung:
		return because(Timeout, ExitTimeout, "%s", result.Hang)
	case supervise.Dialog:
		return failed("the engine opened a dialog that nobody could answer, so it was ended")
	case supervise.OverCap:
		return because(OutOfMemory, ExitOutOfMemory, "the run took %v of memory, over the cap of %v; --max-memory changes it (largest: %v with %v)",
			result.Memory, bounds.MaxMemory, result.Largest, limits.Size(result.Largest.Bytes))
	case supervise.SystemLow:
		return because(OutOfMemory, ExitOutOfMemory, "free system memory fell to %s while the run held %v; --min-free changes it",
			describeShortage(result.System, bounds.MinFree), result.Memory)
	case supervise.ShortOfMemory:
		return because(LowMemory, ExitTryLater, "not started: free system memory is %s; close something, or change --min-free-start",
			describeShortage(result.System, bounds.MinFreeStart))
	case supervise.Busy:
		return because(Busy, ExitTryLater, "not started: waited %s for %s; try again, or change --wait",
			limits.FormatDuration(result.Waited), result.WaitedFor)
	case supervise.Interrupted:
		return interrupted(result.Err)
	default:
		return refused(result.Err)
	}
}

func describeShortage(system limits.System, floor limits.Floor) string {
	text := fmt.Sprintf("%v of %v, below the floor of %v", system.Free, system.Total, floor.On(system.Total))
	if floor.Percent > 0 {
		text += fmt.Sprintf(" (%v)", floor)
	}
	return text
}
