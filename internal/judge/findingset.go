package judge

import (
	"boundrun/internal/godot"
	"boundrun/internal/testoutput"
	"boundrun/internal/verdict"
)

// finding is one distinct thing that the output said. Only one without an excuse has a Stack or an effect.
type finding struct {
	testoutput.Raised
	kind     godot.Kind // empty for a plain line, such as a compiler's error or a test framework's complaint
	isPushed bool
	effect   effect
}

// Findings past these bounds are only counted. Errors among them fail the run as they would have.
const (
	maxListed  = 500
	maxFailing = 3500 // tests may yet turn out to have asserted most of them
	maxExcused = 200  // for each excuse, so that warnings crowd out nothing else
)

// findingSet folds repeats and bounds what is kept.
type findingSet struct {
	lists map[verdict.Excuse][]*finding // in order of first appearance
	kept  map[finding]*finding          // by the finding without its count

	unlisted, ignored, warnings int
}

// add takes one occurrence.
func (s *findingSet) add(f finding) {
	f.Count = 0
	limit := maxExcused
	switch {
	case f.Why == verdict.Unexcused:
		limit = maxFailing
	case f.kind == godot.Warning:
		s.warnings++
	default:
		s.ignored++
	}
	if s.kept[f] == nil && len(s.lists[f.Why]) < limit {
		s.kept[f] = new(f)
		s.lists[f.Why] = append(s.lists[f.Why], s.kept[f])
	}
	if known := s.kept[f]; known != nil {
		known.Count++
	} else if f.Why == verdict.Unexcused {
		s.unlisted++
	}
}
