package testoutput

import (
	"strconv"
	"strings"

	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// Bounds on what is kept. Tests past them are still counted.
const (
	maxText   = 300
	maxListed = 500
	maxTests  = 30_000
)

// framework reads the output of one test framework. Each has a file of its own.
type framework interface {
	// readLine takes a line that is no part of a record, without the space around it.
	readLine(text string)
	// finish is called when the output has ended.
	finish()
	state() *testRuns
}

// testRuns is what every framework's reader keeps. One command may run a framework several times.
type testRuns struct {
	verdict.Tests
	complaints []verdict.Error
	failures   []*testFailure

	expected    bool // a summary must come, as when the command line names the runner
	isListening bool // its first line has come, so any line may be its own
	starts      int
	summaries   int
	emptyRuns   int // in which no test passed or failed

	running string       // the test that has begun and not ended, if that is known
	failure *testFailure // whose lines are being read, or nil
	counts  counts       // of the run that is not yet summed up
}

type counts struct {
	passed, failed, skipped int
}

func runsOf(framework string) testRuns {
	return testRuns{Tests: verdict.Tests{Framework: framework}}
}

func (r *testRuns) state() *testRuns {
	return r
}

func (r *testRuns) finish() {}

// unfinished reports whether the framework has started and not yet summed up.
func (r *testRuns) unfinished() bool {
	return r.starts > r.summaries || (r.expected && r.summaries == 0)
}

// start begins one run of the framework.
func (r *testRuns) start() {
	r.isListening = true
	r.starts++
}

// sumUp ends one run of the framework.
func (r *testRuns) sumUp(run counts) {
	r.failure = nil
	r.running = ""
	r.Passed += run.passed
	r.Failed += run.failed
	r.Skipped += run.skipped
	r.summaries++
	r.starts = max(r.starts, r.summaries)
	if run.passed+run.failed == 0 {
		r.emptyRuns++
	}
}

// testFailure collects a failed test from the lines that describe it.
type testFailure struct {
	test, file, message string
	line                int
}

// extend adds to the message of the failure that is being read, if there is one.
func (f *testFailure) extend(text string) {
	if f != nil && len(f.message) < maxText {
		f.message = strings.TrimSpace(f.message + " " + phrase.Clip(text, maxText))
	}
}

func (r *testRuns) openFailure(test, file string) {
	r.failure = &testFailure{test: phrase.Clip(test, maxText), file: phrase.Clip(file, maxText)}
	if len(r.failures) < maxListed {
		r.failures = append(r.failures, r.failure)
	}
}

// complain adds an error of the framework's own.
func (r *testRuns) complain(message, hint string) {
	if len(r.complaints) < maxListed {
		r.complaints = append(r.complaints, verdict.Error{Message: r.Framework + ": " + phrase.Clip(message, maxText), Hint: hint, Count: 1})
	}
}

// numberAfter gives the digits that follow label in text, or 0.
func numberAfter(text, label string) int {
	_, rest, _ := strings.Cut(text, label)
	rest = strings.TrimLeft(rest, " ")
	digits := strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789"))
	number, _ := strconv.Atoi(digits)
	return min(number, 1e9) // so that no sum overflows
}

// nameInFile names a test with its file, if that is known.
func nameInFile(test, file string) string {
	if file == "" {
		return phrase.Clip(test, maxText)
	}
	return phrase.Clip(test+" in "+file, maxText)
}
