package judge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/testoutput"
	"boundrun/internal/verdict"
	"boundrun/logfile"
	"boundrun/platform"
	"boundrun/supervise"
)

// Findings hands over what the output showed, once the command has ended.
func (j *Judge) Findings(command supervise.CommandResult, result supervise.Result) verdict.Findings {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range j.channels {
		c.parser.End()
	}
	if j.markers.awaitsDebuggerFrame {
		j.addDebuggerBreak(godot.Frame{})
	}
	j.tests.End()

	found := verdict.Findings{
		EngineVersion: cmp.Or(j.subject.Version.Text, j.markers.banner.Text),
		LastLines:     j.lastLines,
	}
	for _, frame := range j.stack.frames {
		frame.File = j.subject.resourcePath(frame.File)
		found.StuckAt = append(found.StuckAt, frame)
	}
	readAll := command.Output.ReadErr == nil // or else what seems missing may lie in the rest
	var failing []finding
	if !j.subject.Args.VersionOrHelp {
		found.Tests = j.tests.Total()
		found.BannerAfterTests = j.sawBannerAfterTests()
		failing = j.separateErrors(&found)
		notePluginErrors(&found)
		if (result.Ending.Completed() && readAll) || j.tests.Failed() {
			found.Errors = append(found.Errors, j.missingProof(found, command.Output)...)
		} else if result.Ending == supervise.Interrupted && j.subject.InScript { // its `timeout` excuses no hung test
			found.Errors = append(found.Errors, j.tests.MissingProof()...)
		}
	}
	hadItsTime := result.Ending.Completed() || ranOutOfTime(result)
	found.Errors = append(found.Errors, j.brokenExpectations(readAll && hadItsTime)...)
	exit := command.Exit
	if result.StackRequested { // the request has ended it
		exit = nil
	}
	j.judgeExit(&found, exit)
	judgeDelivery(&found, command.Output)
	j.offerIgnore(&found, failing, result)
	found.Hints = append(found.Hints, j.runHints(found, failing, result)...)
	for i := range found.Errors {
		found.Errors[i].Server = j.subject.Name
	}
	return found
}

// sawBannerAfterTests passes over a lone banner, which may be that of a server that was slower than its tests.
func (j *Judge) sawBannerAfterTests() bool {
	summaries := j.tests.Summaries()
	return j.markers.banners > 1 && summaries > 0 && j.markers.summariesBeforeBanner == summaries
}

func ranOutOfTime(result supervise.Result) bool {
	return result.Ending == supervise.TimedOut || result.Ending == supervise.Hung
}

// separateErrors lists the errors and what is excused, now that the test frameworks have had their say.
// It gives the findings that fail the run.
func (j *Judge) separateErrors(found *verdict.Findings) (failing []finding) {
	complaints, failedTests := j.tests.Errors()
	for _, complaint := range complaints {
		j.addLine(complaint, noEffect)
	}
	found.UnlistedErrors = j.found.unlisted
	found.Ignored = j.found.ignored
	found.Warnings = j.found.warnings
	var raised []testoutput.Raised
	for _, why := range slices.Sorted(maps.Keys(j.found.lists)) {
		for _, f := range j.found.lists[why] {
			if why == verdict.Unexcused {
				raised = append(raised, f.Raised)
			} else {
				found.Excused = verdict.Fold(found.Excused, verdict.Sum, f.Error)
			}
		}
	}
	counting := verdict.Sum
	if j.markers.debuggerBreaks > 0 { // the debugger echoes an error that has a record too
		counting = verdict.Most
	}
	for i, count := range j.tests.Asserted(raised) {
		f := *j.found.lists[verdict.Unexcused][i]
		if asserted := f.Error; count > 0 {
			asserted.Count, asserted.Why = count, verdict.Asserted
			found.Excused = verdict.Fold(found.Excused, verdict.Sum, asserted)
		}
		found.Ignored += count
		f.Count -= count
		if len(failing) == maxListed {
			found.UnlistedErrors += f.Count
		} else if f.Count > 0 {
			f.Hint = cmp.Or(f.Hint, j.hintFor(f.Error))
			failing = append(failing, f)
			found.Errors = verdict.Fold(found.Errors, counting, f.Error)
		}
	}
	for _, test := range failedTests {
		test.File = j.subject.resourcePath(test.File)
		found.Errors = verdict.Fold(found.Errors, verdict.Sum, test)
	}
	return failing
}

// missingProof fails a run for what it should have printed and did not.
func (j *Judge) missingProof(found verdict.Findings, output logfile.Stats) []verdict.Error {
	errors := j.tests.MissingProof()
	add := func(message, hint string) {
		errors = append(errors, verdict.Error{Message: message, Hint: hint, Count: 1})
	}
	sawNoError := len(errors)+len(found.Errors)+found.Ignored == 0
	if j.markers.playerErrors > 0 && sawNoError {
		add("Local Play counted "+phrase.Count(j.markers.playerErrors, "script error"), "")
	}
	if j.subject.Project.HidesErrors() && (j.subject.Kind.IsEngine() || j.markers.banners > 0) {
		add(godot.ErrorsAreHidden, godot.ErrorsAreHiddenHint)
	}
	printedNothing := output.PipeBytes+output.LogOnlyBytes == 0 && output.ReadErr == nil
	if printedNothing && j.subject.Kind.IsEngine() && !j.subject.isSilenced() {
		add("the engine printed nothing, not even its banner, so its errors would be lost too",
			"on Windows before Godot 4.3 use the _console.exe; if silence is meant, pass the engine --quiet")
	}
	return errors
}

// judgeExit takes nil for a command that boundrun ended.
func (j *Judge) judgeExit(found *verdict.Findings, exit *platform.Exit) {
	who := j.subject.title()
	switch {
	case exit != nil && exit.Crash != "":
		found.Crash = who + " was ended by " + exit.Crash
		if strings.HasPrefix(exit.Crash, "SIGKILL") {
			found.Hints = append(found.Hints, "boundrun did not send it; another program did, or the system for want of memory")
		}
	case j.markers.crash != "":
		found.Crash = who + " " + j.markers.crash
	case exit != nil && !j.meansSuccess(exit.Code):
		found.Failure = fmt.Sprintf("%s exited with code %d", who, exit.Code)
	case exit == nil || len(found.Errors) == 0: // a run that was cut short never passes, even if its errors are excused later
		found.Failure = j.progress.endedAs.reason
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
	case j.tests.MeansOrphans(code):
		return !j.rules.FailOnLeaks
	default:
		goodImportExitsWithOne := version.Major == 4 && !version.AtLeast(4, 3)
		return code == 1 && j.subject.Kind == godot.ImportRun && goodImportExitsWithOne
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
