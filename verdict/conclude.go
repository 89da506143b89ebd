package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"boundrun/limits"
	"boundrun/platform"
	"boundrun/supervise"
)

// Facts is all that is known of a run that has ended.
type Facts struct {
	Result supervise.Result
	// Judges has one for each command, or nil for one that is not judged. The last is the run's own.
	Judges   []*Judge
	Log      string
	Found    []Error // by boundrun's own checks, such as a missing file
	Hints    []string
	Evidence Evidence
	Lost     error // output that did not reach the caller
}

// Conclude gives the verdict. A measurement that failed, or output that could not be read, never counts as clean.
func Conclude(facts Facts) Report {
	result := facts.Result
	report := Report{
		Schema: Schema, Log: facts.Log, Evidence: facts.Evidence,
		Seconds: seconds(result.Elapsed), PeakMemoryBytes: uint64(result.Peak),
	}
	if result.Waited >= 10*time.Millisecond { // less is the cost of locking, not a wait
		report.WaitedSeconds = seconds(result.Waited)
	}
	var outcome account
	for i, command := range result.Commands {
		if judge := facts.Judges[i]; judge != nil {
			outcome.add(&report, judge.account(command, result))
		}
		if i == len(facts.Judges)-1 && command.Exit != nil {
			report.EngineExitCode = &command.Exit.Code
		}
	}
	if result.Ending <= supervise.RanItsTime {
		report.Errors = append(report.Errors, facts.Found...)
		if len(result.Commands) < len(facts.Judges) && len(report.Errors) == 0 {
			outcome.trouble = errors.New("a program that the run needs ended before the run could start")
		}
	}
	report.Errors = causesFirst(report.Errors)
	report.Hints = append(report.Hints, facts.Hints...)
	report.noteSwept(result.Swept)
	if facts.Lost != nil {
		outcome.trouble = cmp.Or(outcome.trouble, fmt.Errorf("some of the output was lost: %w", facts.Lost))
	}

	switch {
	case result.Ending > supervise.RanItsTime:
		report.stopped(result)
	case outcome.crash != "":
		report.Status, report.ExitCode, report.Reason = Crashed, ExitFailed, outcome.crash
	case len(report.Errors) > 0 || report.UnlistedErrors > 0 || outcome.failure != "":
		report.Status, report.ExitCode, report.Reason = Failed, ExitFailed, outcome.failure
	case outcome.trouble != nil:
		report.Status, report.ExitCode, report.Reason = Broken, ExitBroken, outcome.trouble.Error()
	default:
		report.Status, report.ExitCode = Passed, ExitPassed
	}
	if unexplained := report.Status == Timeout || (report.Status != Passed && len(report.Errors) == 0); !unexplained {
		report.LastLines = nil
	}
	return report
}

// add takes one command's account into the run's.
func (a *account) add(report *Report, other account) {
	a.crash, a.failure, a.trouble = cmp.Or(a.crash, other.crash), cmp.Or(a.failure, other.failure), cmp.Or(a.trouble, other.trouble)
	report.Errors = append(report.Errors, other.errors...)
	report.IgnoredMessages = append(report.IgnoredMessages, other.excused...)
	report.UnlistedErrors += other.unlisted
	report.Ignored += other.ignored
	report.Warnings += other.warnings
	report.Hints = append(report.Hints, other.hints...)
	report.Notes = append(slices.Clip(report.Notes), other.notes...)
	report.LastLines = other.lastLines
	report.Tests = cmp.Or(other.tests, report.Tests)
	report.EngineVersion = cmp.Or(other.version, report.EngineVersion)
}

func (r *Report) noteSwept(swept []platform.Process) {
	const named = 20
	for _, p := range swept[:min(len(swept), named)] {
		r.Swept = append(r.Swept, p.String())
	}
	if len(swept) > 0 {
		r.Notes = append(slices.Clip(r.Notes),
			fmt.Sprintf("ended %s that the run left behind: %s", Count(len(swept), "process"), strings.Join(r.Swept, ", ")))
	}
}

// stopped says what was measured, the limit, and the flag that changes it.
func (r *Report) stopped(result supervise.Result) {
	bounds, system := result.Limits, result.System
	switch result.Ending {
	case supervise.TimedOut:
		r.Status, r.ExitCode = Timeout, ExitTimeout
		r.Reason = fmt.Sprintf("still running after %s, the time limit; --timeout changes it", limits.FormatDuration(bounds.Timeout))
	case supervise.OverCap:
		r.Status, r.ExitCode = OutOfMemory, ExitOutOfMemory
		r.Reason = fmt.Sprintf("the run took %v of memory, over the cap of %v; --max-memory changes it (largest: %v with %v)",
			result.Memory, bounds.MaxMemory, result.Largest, limits.Size(result.Largest.Bytes))
	case supervise.SystemLow:
		r.Status, r.ExitCode = OutOfMemory, ExitOutOfMemory
		r.Reason = fmt.Sprintf("free system memory fell to %s while the run held %v; --min-free changes it",
			describeShortage(system, bounds.MinFree), result.Memory)
	case supervise.ShortOfMemory:
		r.Status, r.ExitCode = LowMemory, ExitTryLater
		r.Reason = fmt.Sprintf("not started: free system memory is %s; close something, or change --min-free-start",
			describeShortage(system, bounds.MinFreeStart))
	case supervise.Busy:
		r.Status, r.ExitCode = Busy, ExitTryLater
		r.Reason = fmt.Sprintf("not started: waited %s for %s; try again, or change --wait",
			limits.FormatDuration(result.Waited), DescribeObstacle(result.Obstacle))
	case supervise.Interrupted:
		interrupt, _ := errors.AsType[platform.Interrupt](result.Err)
		r.Status, r.ExitCode, r.Reason = Interrupted, ExitSignal+int(interrupt.Signal), result.Err.Error()
	default:
		r.Status, r.ExitCode, r.Reason = Broken, ExitBroken, result.Err.Error()
		if _, ok := errors.AsType[*supervise.StartError](result.Err); ok {
			r.ExitCode = ExitNotExecutable // it was found before the start
		}
	}
	if waiter := result.SelfBlocked; waiter != nil {
		r.Hints = []string{DescribeSelfBlock(*waiter)}
	}
}

func describeShortage(system limits.System, floor limits.Floor) string {
	text := fmt.Sprintf("%v of %v, below the floor of %v", system.Free, system.Total, floor.On(system.Total))
	if floor.Percent > 0 {
		text += fmt.Sprintf(" (%v)", floor)
	}
	return text
}

// Count gives a number with its noun, as in "1 error" or "2 errors".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "s"):
		return fmt.Sprintf("%d %ses", n, noun)
	default:
		return fmt.Sprintf("%d %ss", n, noun)
	}
}
