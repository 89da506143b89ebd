package judge

import (
	"fmt"
	"slices"

	"boundrun/internal/verdict"
)

// purpose is the option that a pattern came from.
type purpose int

const (
	expected purpose = iota
	forbidden
	until
	ready
)

// expectation is a pattern and whether a line has matched it.
type expectation struct {
	pattern Pattern
	purpose purpose
	matched bool
	line    string
}

type expectations []expectation

func newExpectations(rules Rules) expectations {
	var all expectations
	add := func(purpose purpose, patterns ...Pattern) {
		for _, pattern := range patterns {
			if pattern.IsSet() {
				all = append(all, expectation{pattern: pattern, purpose: purpose})
			}
		}
	}
	add(expected, rules.Expect...)
	add(forbidden, rules.Forbid...)
	add(until, rules.Until)
	add(ready, rules.Ready)
	return all
}

// match tries a block of lines on the patterns that no line has matched yet, and reports whether one does now.
func (all expectations) match(lines []byte) (anyMatched bool) {
	for i := range all {
		e := &all[i]
		if e.matched {
			continue
		}
		if line, found := e.pattern.firstMatch(lines); found {
			e.matched = true
			e.line = string(line[:min(len(line), maxPattern)])
			anyMatched = true
		}
	}
	return anyMatched
}

func (all expectations) allMatched(p purpose) bool {
	return !slices.ContainsFunc(all, func(e expectation) bool { return e.purpose == p && !e.matched })
}

func (all expectations) anyMatched(p purpose) bool {
	return slices.ContainsFunc(all, func(e expectation) bool { return e.purpose == p && e.matched })
}

// broken names each pattern that was forbidden and met and, if all the output was read, each that was missed.
func (all expectations) broken(readAll bool) []verdict.Error {
	var errors []verdict.Error
	for _, e := range all {
		if message := e.complaint(); message != "" && (readAll || e.matched) {
			errors = append(errors, verdict.Error{Message: message, Count: 1})
		}
	}
	return errors
}

func (e expectation) complaint() string {
	switch {
	case e.purpose == forbidden && e.matched:
		return fmt.Sprintf(`printed the forbidden "%v": %s`, e.pattern, e.line)
	case e.purpose == expected && !e.matched:
		return e.pattern.Missed()
	case e.purpose == until && !e.matched:
		return fmt.Sprintf(`never printed "%v", for which --until waited`, e.pattern)
	case e.purpose == ready && !e.matched:
		return fmt.Sprintf(`never printed its ready line "%v"`, e.pattern)
	default:
		return ""
	}
}

// Missed is the error's message for an expected pattern that no line has matched.
func (p Pattern) Missed() string {
	return fmt.Sprintf(`never printed the expected "%v"`, p)
}
