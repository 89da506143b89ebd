package testoutput

import (
	"slices"
	"strings"

	"boundrun/internal/phrase"
)

// dotnetTest reads the output of `dotnet test`, under which gdUnit4Net runs. Each test assembly has a
// summary of its own, and one without tests is common, so all of them count as one run.
type dotnetTest struct {
	testRuns
	sawSummary bool
	inSummary  bool // of the kind that has a line for each count
	inMessage  bool // of a failed test
}

func newDotnetTest(command Command) *dotnetTest {
	program := slices.IndexFunc(command.Words, func(word string) bool { return strings.TrimSuffix(baseName(word), ".exe") == "dotnet" })
	isCommand := program >= 0 && program+1 < len(command.Words) && command.Words[program+1] == "test"
	d := &dotnetTest{testRuns: runsOf("dotnet test")}
	d.expected = isCommand && !command.hasWord("--list-tests", "-t", "--help", "-h", "-?")
	return d
}

func (d *dotnetTest) readLine(text string) {
	switch {
	case isDotnetSummaryLine(text):
		d.beginSummary(false)
		d.readCounts(text)
	case phrase.HasAnyPrefix(text, "No test is available in ", "No test matches the given testcase filter"):
		d.beginSummary(false)
	case phrase.HasAnyPrefix(text, "Test Run Successful.", "Test Run Failed.", "Test run summary: "):
		d.beginSummary(true)
	case phrase.HasAnyPrefix(text, "Test Run Aborted", "Test Run Canceled"):
		d.complain(text, "")
	case strings.HasPrefix(text, "Test run for ") && strings.Contains(text, ".dll"):
		d.isListening = true
		d.expected = true
	case strings.HasPrefix(text, "The following Tests are available"): // --list-tests, behind a script
		d.expected = false
	case d.inSummary && phrase.HasAnyPrefix(strings.ToLower(text), "passed: ", "succeeded: ", "failed: ", "skipped: "):
		d.readCounts(text)
	case d.inSummary:
		d.inSummary = text == "" || phrase.ContainsAny(text, ".dll", "Total tests:", "total:", "error:")
	case d.isListening:
		d.readTestLine(text)
	}
}

// isDotnetSummaryLine recognises "Passed!  - Failed: 0, Passed: 3, Skipped: 0, Total: 3" and the newer
// "Test summary: total: 3, failed: 0, succeeded: 3, skipped: 0".
func isDotnetSummaryLine(text string) bool {
	if strings.HasPrefix(text, "Test summary: total: ") {
		return strings.Contains(text, "succeeded: ")
	}
	beginsWithResult := phrase.HasAnyPrefix(text, "Passed!", "Failed!", "Skipped!", "None")
	return beginsWithResult && strings.Contains(text, "- Failed: ") && strings.Contains(text, "Total: ")
}

func (d *dotnetTest) beginSummary(hasMoreLines bool) {
	d.failure = nil
	d.isListening = true
	d.sawSummary = true
	d.inSummary = hasMoreLines
}

func (d *dotnetTest) readCounts(text string) {
	text = strings.ToLower(text)
	d.counts.passed += numberAfter(text, "passed:") + numberAfter(text, "succeeded:")
	d.counts.failed += numberAfter(text, "failed:")
	d.counts.skipped += numberAfter(text, "skipped:")
}

// readTestLine reads "Failed Wallet.Pays [12 ms]", and the message and the stack that follow it.
func (d *dotnetTest) readTestLine(text string) {
	result, test, _ := strings.Cut(text, " ")
	test, _, isTimed := strings.Cut(test, " [")
	isResult := isTimed && strings.HasSuffix(text, "s]")
	switch {
	case isResult && result == "Failed":
		d.openFailure(test, "")
		d.inMessage = false
	case isResult && (result == "Passed" || result == "Skipped"):
		d.failure = nil
	case d.failure == nil:
	case text == "Error Message:", text == "Stack Trace:":
		d.inMessage = text == "Error Message:"
	case d.inMessage:
		d.failure.extend(text)
	default:
		name, _, _ := strings.Cut(d.failure.test, "(")
		d.failure.readDotnetFrame(text, name[strings.LastIndexByte(name, '.')+1:])
	}
}

func (d *dotnetTest) finish() {
	if d.sawSummary {
		d.sumUp(d.counts)
	}
}
