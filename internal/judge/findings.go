package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
	"boundrun/logfile"
	"boundrun/platform"
	"boundrun/supervise"
)

// Findings hands over what the output showed, once the command has ended.
func (j *Judge) Findings(command supervise.CommandResult, result supervise.Result) verdict.Findings {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.finish()
	found := verdict.Findings{
		EngineVersion: cmp.Or(j.subject.Version.Text, j.markers.banner.Text),
		LastLines:     j.lastLines.shown(),
		StuckAt:       j.stuckAt(),
	}
	doesWork := !j.subject.Args.VersionOrHelp
	if doesWork {
		found.Tests = j.frameworks.total()
		found.BannerAfterTests = j.sawBannerAfterTests()
		j.separateErrors(&found)
		notePluginErrors(&found)
	}
	readAll := command.Output.ReadErr == nil // or else what seems missing may lie in the rest
	if doesWork && result.Ending.Completed() && (readAll || j.frameworks.failed()) {
		found.Errors = append(found.Errors, j.missingProof(found, command.Output)...)
	}
	if result.Ending.Completed() || ranOutOfTime(result) {
		found.Errors = append(found.Errors, j.expectations.broken(readAll)...)
	}
	if doesWork {
		found.Hints = j.runHints(found, result)
	}

	exit := command.Exit
	if result.StackRequested { // the request has ended it
		exit = nil
	}
	j.judgeExit(&found, exit)
	judgeDelivery(&found, command.Output)
	for i := range found.Errors {
		found.Errors[i].Server = j.subject.Name
	}
	return found
}

// sawBannerAfterTests passes over a lone banner, which may be that of a server that was slower than its tests.
func (j *Judge) sawBannerAfterTests() bool {
	summaries := j.frameworks.summaries()
	return j.markers.banners > 1 && summaries > 0 && j.markers.summariesBeforeBanner == summaries
}

func ranOutOfTime(result supervise.Result) bool {
	return result.Ending == supervise.TimedOut || result.Ending == supervise.Hung
}

func (j *Judge) stuckAt() []verdict.Frame {
	frames := slices.Clone(j.stack.frames)
	for i := range frames {
		frames[i].File = j.subject.resourcePath(frames[i].File)
	}
	return frames
}

// finalExcuse adds --ignore for the findings that are no records. Nothing excuses a debugger that nobody answers.
func (j *Judge) finalExcuse(key findingKey) excuse {
	mayBeIgnored := key.source == plainLine || (key.source == debuggerBreak && j.subject.Attended)
	if mayBeIgnored && j.rules.ignores(key) {
		return ignored
	}
	return key.excuse
}

// separateErrors parts the errors from what is excused, now that the test frameworks have had their say.
func (j *Judge) separateErrors(found *verdict.Findings) {
	unlisted := j.found.unlisted
	found.UnlistedErrors = unlisted.failing
	found.Ignored = unlisted.excusedErrors
	found.Warnings = unlisted.warnings
	gutIsTrusted := j.frameworks.gut.tracksErrors && gutFailsOnErrors(j.subject)
	if gutIsTrusted {
		found.Ignored += unlisted.inTests
	} else {
		found.UnlistedErrors += unlisted.inTests
	}

	asserted := j.frameworks.gut.assertedCounts(gutIsTrusted)
	passedAtRetry := !j.frameworks.failed() && !j.frameworks.unfinished()
	var failedTests []verdict.Error
	var failing []*finding
	for _, f := range j.found.all {
		if asserted[f] > 0 {
			addExcused(found, j.errorOf(f, asserted[f]), provoked, f.source)
		}
		e := j.errorOf(f, f.count-asserted[f])
		if e.Count == 0 || (f.source == failedTest && passedAtRetry) {
			continue
		}
		why := j.finalExcuse(f.findingKey)
		switch {
		case why != unexcused:
			addExcused(found, e, why, f.source)
		case f.source == failedTest:
			failedTests = append(failedTests, e)
		default:
			failing = append(failing, f)
		}
	}

	hints := j.errorHints(failing)
	for _, f := range failing {
		e := j.errorOf(f, f.count-asserted[f])
		e.Hint = hints[f]
		found.Errors = foldError(found.Errors, e, j.markers.debuggerBreaks > 0)
	}
	found.Errors = append(found.Errors, failedTests...)
}

func (j *Judge) errorOf(f *finding, count int) verdict.Error {
	return verdict.Error{
		Message:  f.message,
		File:     j.subject.resourcePath(f.file),
		Line:     f.line,
		Count:    count,
		Function: f.function,
		Source:   f.engineFile,
	}
}

func addExcused(found *verdict.Findings, e verdict.Error, why excuse, from source) {
	if from == engineWarning {
		found.Warnings += e.Count
	} else {
		found.Ignored += e.Count
	}
	e.Why = verdict.Excuse(why)
	if len(found.Excused) < maxExcused {
		found.Excused = foldError(found.Excused, e, false)
	}
}

// foldError adds e to the list, or to its twin there. The debugger echoes an error that has a record too.
func foldError(list []verdict.Error, e verdict.Error, mayBeEcho bool) []verdict.Error {
	i := slices.IndexFunc(list, e.Same)
	switch {
	case i < 0:
		return append(list, e)
	case mayBeEcho:
		list[i].Count = max(list[i].Count, e.Count)
	default:
		list[i].Count += e.Count
	}
	return list
}

// missingProof fails a run for what it should have printed and did not.
func (j *Judge) missingProof(found verdict.Findings, output logfile.Stats) []verdict.Error {
	errors := j.frameworks.missingProof(j.subject.Args.UsesEditor())
	add := func(message, hint string) {
		errors = append(errors, verdict.Error{Message: message, Hint: hint, Count: 1})
	}
	sawNoError := len(errors)+len(found.Errors)+found.Ignored == 0
	if j.markers.playerErrors > 0 && sawNoError {
		add("Local Play counted "+phrase.Count(j.markers.playerErrors, "script error"), "")
	}
	if j.subject.Project.HidesErrors() && j.ranAnEngine() {
		add(godot.ErrorsAreHidden, godot.ErrorsAreHiddenHint)
	}
	printedNothing := output.PipeBytes+output.LogOnlyBytes == 0
	if printedNothing && j.subject.Engine && !j.subject.isSilenced() {
		add("the engine printed nothing, not even its banner, so its errors would be lost too",
			"on Windows before Godot 4.3 use the _console.exe; if silence is meant, pass the engine --quiet")
	}
	return errors
}

func (j *Judge) ranAnEngine() bool {
	return j.subject.Engine || j.markers.banners > 0
}

// judgeExit takes nil for a command that boundrun ended.
func (j *Judge) judgeExit(found *verdict.Findings, exit *platform.Exit) {
	who := j.subject.title()
	switch {
	case exit != nil && exit.Crash != "":
		found.Crash = who + " was ended by " + exit.Crash
		if strings.HasPrefix(exit.Crash, "SIGKILL") {
			found.Hints = append(found.Hints, "boundrun did not send it; the system does when it runs out of memory")
		}
	case j.markers.crash != "":
		found.Crash = who + " " + j.markers.crash
	case exit != nil && !j.meansSuccess(exit.Code):
		found.Failure = fmt.Sprintf("%s exited with code %d", who, exit.Code)
	case len(found.Errors) == 0: // a run that was stopped as failed never passes
		found.Failure = j.progress.decision.reason
	}
}

// meansSuccess also knows the codes other than 0 that good runs exit with.
func (j *Judge) meansSuccess(code int) bool {
	version := j.subject.Version
	switch {
	case code == 0:
		return true
	case j.subject.Args.VersionOrHelp:
		return code == 255 || uint32(code) == 0xFFFFFFFF
	case code == gdUnitOrphansOnly:
		return j.frameworks.gdUnit.summaries > 0 && !j.rules.FailOnLeaks
	default:
		goodImportExitsWithOne := version.Major == 4 && !version.AtLeast(4, 3)
		return code == 1 && j.subject.is(importRun) && goodImportExitsWithOne
	}
}

func judgeDelivery(found *verdict.Findings, output logfile.Stats) {
	switch {
	case output.ReadErr != nil:
		found.OutputErr = fmt.Errorf("some of the output could not be read: %w", output.ReadErr)
	case output.SaveErr != nil && output.LogOnlyBytes > 0: // the engine's own log lies on the same disk
		found.OutputErr = fmt.Errorf("the engine's log may be incomplete: %w", output.SaveErr)
	case output.SaveErr != nil:
		found.Notes = append(found.Notes, fmt.Sprintf("the log is incomplete: %v", output.SaveErr))
	}
}
