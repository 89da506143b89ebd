package testoutput

import (
	"cmp"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// An error that a GUT test provokes and asserts is printed like any other. This file tells them apart.

// GutStack is what an error's backtrace says about whether GUT was tracking it.
type GutStack struct {
	tests  string // the test_* functions below caller, parted by spaces
	caller gutCaller
}

// gutCaller is the innermost frame that belongs to GUT.
type gutCaller int

const (
	untracked   gutCaller = iota // it is no error record, or was raised in a hook or while GUT loaded a script
	noGutCaller                  // as in a deferred call
	gutRunner
)

// MayBeProvoked reports whether a test can have raised the error on purpose.
func (s GutStack) MayBeProvoked() bool {
	return s.caller != untracked
}

// ReadGutStack stops at the first frame of a hook or of GUT's runner. Whatever lies beyond may be a coroutine that has finished.
func ReadGutStack(record godot.Record) GutStack {
	if record.Kind == godot.Warning {
		return GutStack{}
	}
	tests := ""
	for _, frame := range record.Backtrace {
		inGut := strings.HasSuffix(frame.File, "addons/gut/gut.gd")
		switch {
		case inGut && phrase.ContainsAny(frame.Function, "_run_test", "parameterized"):
			return GutStack{tests, gutRunner}
		case inGut, slices.Contains([]string{"before_all", "before_each", "after_each", "after_all"}, frame.Function):
			return GutStack{tests, untracked}
		case strings.HasPrefix(frame.Function, "test_") && len(tests) < maxText:
			tests += phrase.Clip(frame.Function, maxText) + " "
		case strings.HasSuffix(frame.File, "addons/gut/awaiter.gd") && tests != "":
			return GutStack{tests, gutRunner}
		}
	}
	return GutStack{tests, noGutCaller}
}

// MayAssert reports whether what GUT prints later may yet show that a test asserted an error with this stack.
func (r *Reader) MayAssert(stack GutStack) bool {
	g := r.gut
	mayBeQuoted := stack.caller == noGutCaller && (g.unfinished() || len(g.quotes) > 0)
	return g.tracksErrors && (stack.tests != "" || mayBeQuoted)
}

// Raised is an error that the engine printed.
type Raised struct {
	verdict.Error
	Stack GutStack
}

// Asserted gives, for each error, how many of its occurrences a GUT test asserted. It is called once, after End,
// and so depends on no order between the errors on stderr and GUT's lines on stdout.
func (r *Reader) Asserted(errors []Raised) []int {
	g := r.gut
	asserted := make([]int, len(errors))
	if !g.tracksErrors {
		return asserted
	}
	isTrusted := g.command.Engine && readGutConfig(g.command).failsOnErrors() // behind a script, its options cannot be seen
	for i, e := range errors {
		test := g.testOf(e.Stack)
		if test == "" {
			continue
		}
		asserted[i] = g.useQuotes(e, test)
		outcome := cmp.Or(g.outcomes[test], &gutOutcome{})
		hasEnded := test != g.test
		if hasEnded && !outcome.unexpectedErrors && (isTrusted || outcome.countedErrors) {
			asserted[i] = e.Count
		}
	}
	for i, e := range errors { // deferred errors get the quotes that are left
		if e.Stack.caller == noGutCaller && g.testOf(e.Stack) == "" {
			asserted[i] = g.useQuotes(e, "")
		}
	}
	return asserted
}

// useQuotes takes out one quote for each occurrence of an error, as far as they fit. An empty test is any.
func (g *gut) useQuotes(e Raised, test string) (used int) {
	message := strings.ToLower(e.Message)
	g.quotes = slices.DeleteFunc(g.quotes, func(quote gutQuote) bool {
		fits := used < e.Count && (test == "" || quote.test == test) && strings.Contains(message, quote.text)
		if fits {
			used++
		}
		return fits
	})
	return used
}

// testOf gives the test in which an error happened, or empty.
func (g *gut) testOf(stack GutStack) string {
	tests := strings.Fields(stack.tests)
	for _, test := range tests {
		if _, ran := g.outcomes[test]; ran {
			return test
		}
	}
	if len(tests) > 0 && stack.caller == gutRunner { // at log level 0, GUT names only the tests that fail
		return tests[len(tests)-1]
	}
	return ""
}
