package testoutput

import (
	"cmp"
	"strconv"
	"strings"

	"boundrun/internal/phrase"
)

const (
	gutRunnerScript = "gut_cmdln.gd"
	maxGutTotals    = 50
)

// gut reads the output of GUT 7 to 9.
type gut struct {
	testRuns
	command      Command
	runsNoTests  bool // it was asked for help, or only compiled
	tracksErrors bool // from 9.5, a test fails on an error that it does not assert

	section      gutSection
	script, test string
	afterBlank   bool
	run          gutRun

	outcome  *gutOutcome            // of the current test
	outcomes map[string]*gutOutcome // by test name
	quotes   []gutQuote
}

// gutRun is what one run of GUT has shown before it is summed up.
type gutRun struct {
	totals      map[string]int // by their labels in lower case, without " tests"
	failedTests int
	riskyTests  int      // which asserted nothing
	complaints  []string // lines like GUT's own errors, which its totals may yet show to be the game's
}

type gutSection int

const (
	gutOutside gutSection = iota
	gutTests
	gutSummary
	gutTotals
)

type gutOutcome struct {
	failed           bool
	unexpectedErrors bool // GUT failed it for an error that it did not assert
	countedErrors    bool // it asserted errors without quoting them
}

// gutQuote is the text by which a test asserted an error.
type gutQuote struct {
	test, text string
}

func newGut(command Command) *gut {
	runsNoTests := command.Args.CheckOnly || command.hasWord("-gh", "-gpo", "-gprint_gutconfig_sample")
	g := &gut{testRuns: runsOf("GUT"), command: command, runsNoTests: runsNoTests, outcome: &gutOutcome{}, outcomes: map[string]*gutOutcome{}}
	g.expected = !runsNoTests && command.runs(gutRunnerScript)
	return g
}

func (g *gut) readLine(text string) {
	if version, found := strings.CutPrefix(text, "GUT version:"); found && !g.runsNoTests {
		g.startRun(version)
	}
	if g.section == gutOutside {
		return
	}
	text = withoutGutAnimation(text)
	switch {
	case strings.HasSuffix(text, "]:  Nothing was run."):
		g.sumUp(counts{})
		g.section = gutOutside
	case strings.Contains(text, "WARNING]:  Ignoring script ") && strings.Contains(text, "not extend"):
		// Of an inner class it only means a helper whose name begins with Test.
		g.complain(gutComplaint(text), "GUT takes it for a suite by its name, and runs it only if it compiles and extends GutTest")
	case phrase.HasAnyPrefix(text, "[ERROR]:  ", "[GUT ERROR]"):
		if len(g.run.complaints) < maxListed {
			g.run.complaints = append(g.run.complaints, gutComplaint(text))
		}
	case g.section == gutTests:
		g.readTestLine(text)
	case strings.Trim(text, "- ") == "Totals":
		g.section = gutTotals
	case g.section == gutTotals:
		g.readTotal(text)
	}
	g.afterBlank = text == ""
}

func (g *gut) startRun(version string) {
	g.finish()
	g.endTest()
	g.start()
	major := numberAfter(version, "")
	g.tracksErrors = major > 9 || (major == 9 && numberAfter(version, ".") >= 5)
	g.section = gutTests
	g.run = gutRun{totals: map[string]int{}}
}

// withoutGutAnimation takes off the "waiting..." that GUT 7 erases again on a terminal, and the
// control character that it puts before one of its totals.
func withoutGutAnimation(text string) string {
	for strings.HasPrefix(text, "waiting") {
		text = strings.TrimLeft(strings.TrimPrefix(text, "waiting"), ". ")
	}
	return strings.TrimPrefix(text, "\x1f")
}

func gutComplaint(line string) string {
	_, message, _ := strings.Cut(line, "]")
	return phrase.Clip(strings.TrimLeft(message, ": "), maxText)
}

func (g *gut) readTestLine(text string) {
	mayNameScript := g.afterBlank || g.script == "" // a test may print a path too
	switch {
	case strings.Trim(text, "=* ") == "Run Summary":
		g.endTest()
		g.section = gutSummary
	case mayNameScript && strings.HasPrefix(text, "res://") && strings.Contains(text, ".gd"):
		g.endTest()
		g.script = phrase.Clip(text[:strings.LastIndex(text, ".gd")+len(".gd")], maxText)
		g.running = nameInFile("a hook or an unnamed test", g.script) // at log level 0, GUT names only the tests that fail
	case strings.HasPrefix(text, "* test"):
		g.endTest()
		g.test = phrase.Clip(strings.TrimSuffix(strings.Fields(text)[1], "<parameterized>"), maxText)
		g.running = nameInFile(g.test, g.script)
		g.outcome = cmp.Or(g.outcomes[g.test], g.outcome) // two scripts may have a test of one name
		if len(g.outcomes) < maxTests {
			g.outcomes[g.test] = g.outcome
		}
	case strings.HasPrefix(text, "[Failed]:"):
		g.readFailure(strings.TrimPrefix(text, "[Failed]:"))
	case strings.HasPrefix(text, "at line ") && g.failure != nil:
		g.failure.line = numberAfter(text, "at line ")
		g.failure = nil
	case phrase.HasAnyPrefix(text, "[ExpectedError]", "[Passed]"):
		g.readErrorAssertion(text)
	case strings.HasSuffix(text, "]:  Test did not assert"):
		g.run.riskyTests++
	default:
		g.failure.extend(text)
	}
}

func (g *gut) endTest() {
	g.failure = nil
	g.test = ""
	g.outcome = &gutOutcome{}
	g.running = ""
}

func (g *gut) readFailure(message string) {
	g.openFailure(cmp.Or(g.test, "a hook"), g.script)
	g.failure.extend(message)
	if !g.outcome.failed {
		g.run.failedTests++
	}
	g.outcome.failed = true
	g.outcome.unexpectedErrors = g.outcome.unexpectedErrors || strings.Contains(message, "Unexpected Errors")
}

// readErrorAssertion reads a passed assertion, which may be "Expected push_error error containing 'poor'.".
func (g *gut) readErrorAssertion(text string) {
	_, quote, isQuote := strings.Cut(text, " error containing '")
	end := strings.LastIndex(quote, "'.")
	switch {
	case isQuote && end > 0 && len(g.quotes) < maxTests:
		g.quotes = append(g.quotes, gutQuote{g.test, strings.ToLower(phrase.Clip(quote[:end], maxText))})
	case strings.HasPrefix(text, "[ExpectedError]") || strings.Contains(text, " errors.  Got "):
		g.outcome.countedErrors = true
	}
}

// readTotal reads lines such as "Passing Tests  2", whose wording differs between versions.
func (g *gut) readTotal(text string) {
	totals := g.run.totals
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ":", " ")))
	switch {
	case strings.HasPrefix(text, "---- ") || phrase.ContainsAny(text, "Tests finished in", "No tests ran"):
		if strings.Contains(text, "assert(s) in") {
			totals["failing asserts"]++
		}
		g.finish()
	case strings.HasPrefix(text, "Asserts:") && strings.Contains(text, " of "): // "Asserts:  1 of 2 passed"
		totals["failing asserts"] = numberAfter(text, " of ") - numberAfter(text, ":")
	case len(words) >= 2 && len(totals) < maxGutTotals:
		label := strings.TrimSuffix(strings.Join(words[:len(words)-1], " "), " tests")
		value := words[len(words)-1]
		if _, err := strconv.Atoi(value); err == nil || value == "none" {
			totals[phrase.Clip(label, maxText)] = numberAfter(value, "")
		}
	}
}

// finish sums up a run whose totals have been read.
func (g *gut) finish() {
	hasTotals := g.section == gutTotals
	// From 9.5 the totals count GUT's own errors, so with none, those lines were the game's.
	fromGame := hasTotals && g.tracksErrors && g.run.totals["errors"] == 0
	if !fromGame {
		for _, complaint := range g.run.complaints {
			g.complain(complaint, "")
		}
	}
	g.run.complaints = nil
	if hasTotals {
		g.section = gutOutside
		g.sumUp(g.run.counts())
	}
}

func (r gutRun) counts() counts {
	failed := r.totals["failing"]
	if failed == 0 && r.totals["failing asserts"] > 0 {
		failed = max(r.failedTests, 1)
	}
	skipped := r.totals["risky/pending"] + r.totals["pending"] + r.totals["risky"]
	if passed, counted := r.totals["passing"]; counted {
		return counts{passed, failed, skipped}
	}

	// Up to 7.2, GUT counts only asserts and all tests.
	passingAsserts, countsAsserts := r.totals["passing asserts"]
	if countsAsserts {
		skipped += r.riskyTests
	}
	if countsAsserts && passingAsserts == 0 {
		return counts{0, failed, max(r.totals["tests"]-failed, 0)}
	}
	return counts{max(r.totals["tests"]-failed-skipped, 0), failed, skipped}
}
