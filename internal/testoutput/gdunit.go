package testoutput

import (
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
)

// gdUnit reads the output of gdUnit4's command-line runner.
type gdUnit struct {
	testRuns
	runsNoTests bool // it was asked for help, or only compiled
	suite       string
	inReport    bool
	failedTests map[string]bool // in this run
	totals      gdUnitTotals
}

type gdUnitTotals struct {
	tests, skipped int
	faults         int // assertions and hooks, not tests
}

func newGdUnit(command Command) *gdUnit {
	runsNoTests := command.Args.CheckOnly || command.hasWord("-help", "--help-advanced", "--info")
	g := &gdUnit{testRuns: runsOf("gdUnit4"), runsNoTests: runsNoTests}
	g.expected = !runsNoTests && command.runs("GdUnitCmdTool.gd")
	return g
}

func (g *gdUnit) readLine(text string) {
	suite, namesSuite := strings.CutPrefix(text, "Run Test Suite")
	startsSuite := namesSuite && strings.Contains(suite, "res://")
	if g.starts == g.summaries {
		isFirstLine := startsSuite || strings.HasPrefix(text, "GdUnit4 Com")
		if !isFirstLine || g.runsNoTests {
			return
		}
		g.start()
		g.totals = gdUnitTotals{}
		g.failedTests = map[string]bool{}
	}
	switch {
	case startsSuite:
		g.failure = nil
		g.suite = phrase.Clip(strings.TrimLeft(suite, ": "), maxText)
		g.running = nameInFile("a hook", g.suite)
	case phrase.HasAnyPrefix(text, "No test cases found", "No test suites found"):
		g.sumUp(counts{})
	case strings.HasPrefix(text, "Headless mode is not supported"):
		g.complain(text, "add --ignoreHeadlessMode to gdUnit4's arguments")
	case strings.HasPrefix(text, "Given directory or file does not exist"):
		g.complain(text, "")
	case strings.HasPrefix(text, "Statistics: |"), strings.HasPrefix(text, "| ") && strings.Contains(text, " total | "):
		g.totals = gdUnitTotals{} // 4.x gives the totals so far
		g.addCounts(text)
	case strings.HasPrefix(text, "Statistics:"): // its last word is PASSED even when tests failed
		g.addCounts(text)
	case strings.HasPrefix(text, "Overall Summary:"):
		g.totals = gdUnitTotals{}
		g.addCounts(text)
		g.sumUpTotals()
	case phrase.HasAnyPrefix(text, "Executed test cases", "Total test cases:"): // 4.x has no overall summary
		g.sumUpTotals()
	case phrase.ContainsAny(text, ".gd > ", ".cs > "):
		g.readResult(text)
	case strings.HasSuffix(text, ":finalze"):
		g.openFailure("a hook", g.suite)
		g.inReport = false
	case g.failure != nil:
		g.readReport(text)
	}
}

// readResult reads "res://wallet_test.gd > test_spend FAILED 21ms", which in 4.x is
// "Run Test: res://wallet_test.gd > test_spend :FAILED 21ms".
func (g *gdUnit) readResult(text string) {
	g.failure = nil
	file, rest, _ := strings.Cut(strings.TrimPrefix(text, "Run Test: "), " > ")
	test, _, _ := strings.Cut(rest, " ")
	name := nameInFile(test, file)
	g.running = nameInFile("a hook", g.suite)
	switch {
	case strings.HasSuffix(rest, "STARTED"):
		g.running = name
	case phrase.ContainsAny(rest, " FAILED", ":FAILED"):
		g.openFailure(test, file)
		g.inReport = false
		if len(g.failedTests) < maxTests {
			g.failedTests[name] = true
		}
	case strings.Contains(rest, "FLAKY"): // it passed at a later try
		delete(g.failedTests, name)
	}
}

// readReport reads the reports on a failed test, each of which begins "Report:" and "line 9: Expecting:".
func (g *gdUnit) readReport(text string) {
	_, message, _ := strings.Cut(text, ":")
	switch {
	case text == "Report:" && g.inReport:
		g.openFailure(g.failure.test, g.failure.file)
	case text == "Report:":
		g.inReport = true
	case phrase.HasAnyPrefix(text, "PASSED ", "FAILED ") && strings.HasSuffix(text, "ms"): // 4.x ends a suite so
		g.failure = nil
	case !g.inReport:
	case g.failure.message == "" && strings.HasPrefix(text, "line "):
		g.failure.line = numberAfter(text, "line ")
		g.failure.extend(message)
	default:
		g.failure.extend(text)
	}
}

// finish takes out the orphans, which are reported like failures.
func (g *gdUnit) finish() {
	g.failures = slices.DeleteFunc(g.failures, func(f *testFailure) bool { return strings.HasPrefix(f.message, "WARNING") })
}

func (g *gdUnit) sumUpTotals() {
	failed := 0
	if g.totals.faults > 0 {
		failed = max(len(g.failedTests), 1)
	}
	g.sumUp(counts{max(g.totals.tests-g.totals.skipped-failed, 0), failed, g.totals.skipped})
}

// addCounts reads "Statistics: 2 test cases | 0 errors | 1 failures | 0 flaky | 0 skipped | 0 orphans".
func (g *gdUnit) addCounts(text string) {
	g.failure = nil
	for part := range strings.SplitSeq(text[strings.IndexByte(text, ':')+1:], "|") {
		switch _, what, _ := strings.Cut(strings.TrimSpace(part), " "); {
		case phrase.HasAnyPrefix(what, "test", "total"):
			g.totals.tests += numberAfter(part, "")
		case phrase.HasAnyPrefix(what, "error", "fail"):
			g.totals.faults += numberAfter(part, "")
		case strings.HasPrefix(what, "skip"):
			g.totals.skipped += numberAfter(part, "")
		}
	}
}

// AssertedByGdUnit reports whether an error was raised inside gdUnit4's assert_error.
// Only its innermost frame counts, since an assertion that has finished stays on the stack.
func AssertedByGdUnit(backtrace []godot.Frame) bool {
	for _, frame := range backtrace {
		if strings.Contains(frame.File, "addons/gdUnit4/") {
			return frame.Function == "_execute" && frame.BaseFile() == "GdUnitGodotErrorAssertImpl.gd"
		}
	}
	return false
}
