package judge

import (
	"fmt"
	"slices"

	"boundrun/internal/verdict"
)

// matches knows which of the rules' patterns a line has matched.
type matches struct {
	pending []Pattern
	lines   map[string]string // the first line that matched, by the text of the pattern
}

func newMatches(rules Rules) *matches {
	patterns := slices.Concat(rules.Expect, rules.Forbid, []Pattern{rules.Until, rules.Ready})
	return &matches{slices.DeleteFunc(patterns, func(p Pattern) bool { return !p.IsSet() }), map[string]string{}}
}

// try tries a block of lines on the patterns that no line has matched yet, and reports whether one does now.
func (m *matches) try(lines []byte) bool {
	before := len(m.pending)
	m.pending = slices.DeleteFunc(m.pending, func(p Pattern) bool {
		line, found := p.firstMatch(lines)
		if found {
			m.lines[p.text] = string(line[:min(len(line), maxPattern)])
		}
		return found
	})
	return len(m.pending) < before
}

func (m *matches) has(p Pattern) bool {
	_, found := m.lines[p.text]
	return found
}

func (m *matches) lacks(p Pattern) bool {
	return p.IsSet() && !m.has(p)
}

// brokenExpectations names each pattern that was forbidden and met and, if the output is whole, each that was missed.
func (j *Judge) brokenExpectations(isWhole bool) (errors []verdict.Error) {
	addIf := func(isBroken bool, message string) {
		if isBroken {
			errors = append(errors, verdict.Error{Message: message, Count: 1})
		}
	}
	m, rules := j.matches, j.rules
	for _, p := range rules.Expect {
		addIf(isWhole && m.lacks(p), p.Missed())
	}
	for _, p := range rules.Forbid {
		addIf(m.has(p), fmt.Sprintf(`printed the forbidden "%v": %s`, p, m.lines[p.text]))
	}
	addIf(isWhole && m.lacks(rules.Until), fmt.Sprintf(`never printed "%v", for which --until waited`, rules.Until))
	addIf(isWhole && m.lacks(rules.Ready), fmt.Sprintf(`never printed its ready line "%v"`, rules.Ready))
	return errors
}

// Missed is the error's message for an expected pattern that no line has matched.
func (p Pattern) Missed() string {
	return fmt.Sprintf(`never printed the expected "%v"`, p)
}
