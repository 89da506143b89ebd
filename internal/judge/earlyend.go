package judge

import (
	"cmp"
	"slices"
	"time"

	"boundrun/internal/verdict"
	"boundrun/supervise"
)

// One rule ends a run early: its result is certain, and it has stopped making progress.
// That is, it prints nothing new, is idle, and writes no file.

const (
	fullPatience  = 15 * time.Second // a runner may still be cleaning up
	stuckPatience = 1500 * time.Millisecond
	recordsDelay  = 250 * time.Millisecond // for the rest of an error to arrive
	untilPatience = time.Second            // an exit code, error or crash that follows the line still counts

	endlessRepeats = 30
)

// prospect is why a run's result is certain, and so how long it may go without progress. The zero prospect is an open one.
type prospect struct {
	reason   string
	patience time.Duration
	spins    bool // the engine may use the processor to no end, so it need not be idle
}

var (
	failed       = prospect{"the run had failed and made no progress for 15s, so it was ended", fullPatience, false}
	testsOver    = prospect{"the engine hung at shutdown: it was silent for 15s after the tests had finished", fullPatience, true}
	entryAborted = prospect{"the script stopped before quit() and the engine went idle, so it was ended", stuckPatience, false}
	notStarted   = prospect{"the engine could not start and did not exit, so it was ended", stuckPatience, true}
	crashed      = prospect{"the engine hung after its crash, and was ended", stuckPatience, true}
	framesFail   = prospect{"the same error kept coming with nothing new, so the run was ended", stuckPatience, true}
	firstError   = prospect{"the run was ended at its first error", recordsDelay, true}
	inDebugger   = prospect{"the debugger was waiting for input that nobody can give; leave out -d", recordsDelay, true}
)

// Advise says whether the command is ready, has printed what it must, or should be ended.
func (j *Judge) Advise(activity supervise.Activity) supervise.Advice {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stack.requested = activity.StackRequested
	if j.stack.requested {
		return supervise.Advice{StackRead: j.stack.complete}
	}
	advice := supervise.Advice{Ready: !j.matches.lacks(j.rules.Ready), ExpectationsMet: !slices.ContainsFunc(j.rules.Expect, j.matches.lacks)}
	p := &j.progress
	switch {
	case p.endedAs.reason != "": // the advice stands, though the run may linger for its servers
	case j.matches.has(j.rules.Until):
		p.untilAt = cmp.Or(p.untilAt, max(activity.Elapsed, 1))
		advice.Finishing = true
		advice.Stop = activity.Elapsed-p.untilAt >= untilPatience
		return advice
	case !j.subject.Watched:
		advice.PollFast = j.watchProgress(activity)
	}
	if p.endedAs == testsOver && !p.hasFailed {
		advice.Hang = testsOver.reason
	} else {
		advice.Stop = p.endedAs.reason != ""
	}
	return advice
}

// watchProgress applies the rule, and reports whether it may soon end the run.
func (j *Judge) watchProgress(activity supervise.Activity) (soon bool) {
	p := &j.progress
	p.advance(activity)
	prospect := j.prospect(activity.Elapsed)
	p.isWatched = prospect.reason != ""
	still := activity.Elapsed - p.newLineAt
	switch {
	case prospect.reason == "":
		return false
	case prospect.patience == recordsDelay: // nothing that it prints is of use
		still = activity.Elapsed - p.watchedAt
	case prospect.patience == fullPatience && !j.subject.Kind.PlaysGame(): // a loop over rows may print the same line for each
		still = activity.Elapsed - p.outputAt
	}
	if !prospect.spins {
		still = min(still, activity.IdleFor)
	}
	// Files come last, since it takes time to look at them. An engine in the debugger will never finish one,
	// and those of a run that ends at its first error are thrown away.
	if still >= prospect.patience && (prospect == inDebugger || prospect == firstError || !j.wroteWithin(prospect, activity)) {
		p.endedAs = prospect
	}
	return prospect.patience < fullPatience || p.failedFrames > 0
}

// prospect gives the surest sign that the run's result is certain.
func (j *Judge) prospect(now time.Duration) prospect {
	subject := &j.subject
	p := &j.progress
	hasErrors, worst := j.certainErrors()
	p.hasFailed = hasErrors || j.markers.crash != "" || slices.ContainsFunc(j.rules.Forbid, j.matches.has) || j.tests.Failed()
	endsOtherwise := subject.RunFor || j.rules.Until.IsSet() || subject.Name != ""
	breaks := j.markers.debuggerBreaks
	// Behind a script the engine may be gone and the script at work.
	switch {
	case breaks > 0 && subject.Attended:
		return prospect{}
	case breaks > 0 && subject.Kind.IsEngine(), breaks >= endlessRepeats:
		return inDebugger
	case j.markers.crash != "" && subject.Kind.IsEngine():
		return crashed
	case p.hasFailed && subject.EndsAtFirstError:
		return firstError
	case worst == preventsStart && subject.Kind.IsEngine():
		return notStarted
	case p.failedFrames >= endlessRepeats && now-p.failedFrameAt < stuckPatience/2:
		return framesFail
	case worst == abortsEntry:
		return entryAborted
	case j.tests.Over() && subject.Kind.IsEngine() && !endsOtherwise:
		return testsOver
	case p.hasFailed && !subject.Kind.UsesEditor(): // their errors may yet be excused, by a second pass or by what the export holds
		return failed
	default:
		return prospect{}
	}
}

// certainErrors looks for what fails the run whatever it prints next, also among the records that are still open.
func (j *Judge) certainErrors() (found bool, worst effect) {
	found = j.found.unlisted > 0
	consider := func(f finding) {
		if f.Why == verdict.Unexcused && !j.tests.MayAssert(f.Stack) {
			found = true
			worst = max(worst, f.effect)
		}
	}
	for _, f := range j.found.lists[verdict.Unexcused] {
		consider(*f)
	}
	for _, c := range j.channels {
		record, open := c.parser.Peek()
		record, fromEngine := asEngineRecord(record, c.writtenTo)
		if open && fromEngine && !c.transcript.IsAside() {
			f, _ := j.classify(c, record)
			consider(f)
		}
	}
	return found, worst
}
