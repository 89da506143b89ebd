// Package testoutput reads what test frameworks print: their counts, their failed tests, and the errors
// that their tests assert. Each framework has a file, and none has to be named by a flag.
package testoutput

import (
	"path"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// FirstLines has a phrase from each line with which a framework can begin. Until one has, no other line matters.
var FirstLines = []string{
	"TESTS passed=", "GUT version:", "GdUnit4 Com", "Run Test Suite", ">> Started testing", "Test results: ",
	"Test run ", "Test Run ", "Test summary: ", "- Failed: ", "No test ", "TAP version",
}

// Command is what printed the output.
type Command struct {
	Words   []string
	Engine  bool // the command is the engine, as opposed to a script that may start some
	Args    godot.Args
	Project godot.Project
}

// runs reports whether the engine runs the script of that name with -s.
func (c Command) runs(script string) bool {
	return baseName(c.Args.Script) == script && !c.Args.CheckOnly
}

func baseName(file string) string {
	return path.Base(strings.ReplaceAll(file, `\`, "/"))
}

func (c Command) hasWord(words ...string) bool {
	return slices.ContainsFunc(c.Words, func(word string) bool { return slices.Contains(words, word) })
}

// option gives the last value of "name=value" or "name value" on the command line.
func (c Command) option(name string) (value string, given bool) {
	for i, word := range slices.Backward(c.Words) {
		if value, found := strings.CutPrefix(word, name+"="); found {
			return value, true
		}
		if word == name && i+1 < len(c.Words) {
			return c.Words[i+1], true
		}
	}
	return "", false
}

// Reader reads the lines of every framework in the output of one command.
type Reader struct {
	gut       *gut
	gdUnit    *gdUnit
	goDotTest *goDotTest
	all       []framework
	started   bool
}

// NewReader returns a reader for a command that has not started yet.
func NewReader(command Command) *Reader {
	r := &Reader{gut: newGut(command), gdUnit: newGdUnit(command), goDotTest: &goDotTest{runsOf("GoDotTest")}}
	r.all = []framework{r.gut, r.gdUnit, r.goDotTest, newDotnetTest(command), newVest(command), &plainTests{runsOf("TESTS")}}
	return r
}

// Line takes a line that is no part of an engine's record.
func (r *Reader) Line(line string) {
	for _, each := range r.all {
		each.readLine(strings.TrimSpace(line))
		r.started = r.started || each.state().isListening
	}
}

// End is called when the output has ended.
func (r *Reader) End() {
	for _, each := range r.all {
		each.finish()
	}
}

// Started reports whether a framework has begun, so that any line may be its own.
func (r *Reader) Started() bool {
	return r.started
}

// Failed reports whether a framework has summed up with a failed test, or with none that passed.
func (r *Reader) Failed() bool {
	return slices.ContainsFunc(r.all, func(each framework) bool { return each.state().Failed+each.state().emptyRuns > 0 })
}

func (r *Reader) unfinished() bool {
	return slices.ContainsFunc(r.all, func(each framework) bool { return each.state().unfinished() })
}

// Over reports whether a framework that runs in the engine has nothing left to do but quit.
func (r *Reader) Over() bool {
	return r.gut.summaries+r.gdUnit.summaries+r.goDotTest.summaries > 0 && !r.unfinished()
}

// Summaries counts those of all frameworks.
func (r *Reader) Summaries() (count int) {
	for _, each := range r.all {
		count += each.state().summaries
	}
	return count
}

// RunningHint names the test that has begun and not ended, if that is known.
func (r *Reader) RunningHint() string {
	for _, each := range r.all {
		if test := each.state().running; test != "" {
			return "the test that was running: " + test
		}
	}
	return ""
}

// StaysOpenHint names the option that the engine's framework lacked to quit after its summary, if it did.
func (r *Reader) StaysOpenHint() string {
	switch command := r.gut.command; {
	case !command.Engine || !r.Over():
		return ""
	case command.runs(gutRunnerScript) && !readGutConfig(command).quits(r.Failed()):
		return "GUT has finished, and stays open without -gexit"
	case r.goDotTest.summaries > 0 && !command.hasWord("--quit-on-finish"):
		return "GoDotTest has finished, and stays open without --quit-on-finish"
	default:
		return ""
	}
}

// MeansOrphans reports whether an exit code is that of tests that passed and left nodes behind.
func (r *Reader) MeansOrphans(code int) bool {
	return code == 101 && r.gdUnit.summaries > 0
}

// Total adds up the frameworks that gave a summary, or is nil.
func (r *Reader) Total() (total *verdict.Tests) {
	for _, each := range r.all {
		if runs := each.state(); runs.summaries > 0 {
			total = total.Plus(&runs.Tests)
		}
	}
	return total
}

// Errors gives the frameworks' own errors, and the failed tests, unless those passed at a later try.
func (r *Reader) Errors() (complaints, failedTests []verdict.Error) {
	for _, each := range r.all {
		complaints = append(complaints, each.state().complaints...)
		for _, f := range each.state().failures {
			message := strings.TrimRight(f.test+" failed: "+f.message, ": ")
			failedTests = append(failedTests, verdict.Error{Message: message, File: f.file, Line: f.line, Count: 1})
		}
	}
	if !r.Failed() && !r.unfinished() {
		return complaints, nil
	}
	return complaints, failedTests
}

// MissingProof gives an error for each framework that did not show a test passing, or hid which one failed.
func (r *Reader) MissingProof() (errors []verdict.Error) {
	inEditor := r.gut.command.Args.UsesEditor() // where a framework's plugin may announce itself and run nothing
	for _, each := range r.all {
		runs := each.state()
		e := verdict.Error{Count: 1}
		switch {
		case runs.emptyRuns > 0 && runs.Skipped > 0:
			e.Message = runs.Framework + " ran no tests"
			e.Hint = "all were skipped or pending, or asserted nothing; at least one must pass"
		case runs.emptyRuns > 0:
			e.Message = runs.Framework + " ran no tests"
		case runs.unfinished() && !inEditor:
			e.Message = runs.Framework + verdict.UnfinishedTests
			e.Hint = r.RunningHint()
		case runs.Failed > 0 && len(runs.failures) == 0:
			e.Message = phrase.Count(runs.Failed, "test") + " failed"
		default:
			continue
		}
		errors = append(errors, e)
	}
	return errors
}
