package judge

import (
	"boundrun/internal/testoutput"
	"boundrun/internal/verdict"
)

// finding is one distinct thing that the output said.
type finding struct {
	verdict.Error
	source source

	// These are set only if there is no excuse.
	stack  testoutput.GutStack
	effect effect
}

// source is what printed a finding.
type source int

const (
	plainLine   source = iota // a fatal line with no header, a compiler's error or a test framework's complaint
	engineError               // in the engine's own words
	pushedError
	scriptError
	warning
	debuggerBreak
)

func (s source) isErrorRecord() bool {
	return s == engineError || s == pushedError || s == scriptError
}

// header is what the engine prints before a message of this source.
func (s source) header() string {
	switch s {
	case engineError, pushedError:
		return "ERROR: "
	case scriptError:
		return "SCRIPT ERROR: "
	case warning:
		return "WARNING: "
	default:
		return ""
	}
}

// Errors past these bounds are counted, and fail the run as they would have.
const (
	maxListed = 500
	maxKept   = 3500 // tests may yet turn out to have asserted most of them
)

// findingSet folds repeats and bounds what is kept.
type findingSet struct {
	failing, excused []*finding           // in order of first appearance
	kept             map[finding]*finding // by the finding without its count

	unlisted, ignored, warnings int
}

// add takes one occurrence.
func (s *findingSet) add(f finding) {
	f.Count = 0
	list, limit := &s.excused, verdict.MaxExcused
	switch {
	case f.Why == verdict.Unexcused:
		list, limit = &s.failing, maxKept
	case f.source == warning:
		s.warnings++
	default:
		s.ignored++
	}
	switch known := s.kept[f]; {
	case known != nil:
		known.Count++
	case len(*list) < limit:
		if s.kept == nil {
			s.kept = map[finding]*finding{}
		}
		first := f
		first.Count = 1
		s.kept[f] = &first
		*list = append(*list, &first)
	case f.Why == verdict.Unexcused:
		s.unlisted++
	}
}
