package verdict

import (
	"cmp"
	"slices"
)

// maxErrors bounds what a script's many engines add to its report.
const maxErrors = 500

// addEngines takes in the reports of the engines that a script has started. The run has judged the script's output
// too, and so has seen again what the script let through. Of those lines, each engine's own judgement holds.
func (r *Report) addEngines(engines []Report) {
	if len(engines) == 0 {
		return
	}
	var all Report
	for _, engine := range engines {
		all.Errors = Fold(all.Errors, Sum, engine.Errors...)
		all.IgnoredMessages = Fold(all.IgnoredMessages, Sum, engine.IgnoredMessages...)
		all.addCounts(engine)
		all.Tests = all.Tests.Plus(engine.Tests)
		r.addEvidenceOf(engine)
	}
	if more := len(all.Errors) - maxErrors; more > 0 {
		all.Errors = all.Errors[:maxErrors]
		all.UnlistedErrors += more
	}
	excusedUnlisted := all.Ignored // as of an import's first pass, which may log more errors than any list holds
	for _, e := range all.IgnoredMessages {
		if e.Why != MereWarning {
			excusedUnlisted = max(excusedUnlisted-e.Count, 0) // a leak may be listed as a warning, which Ignored does not count
		}
	}
	judged := slices.Concat(all.Errors, all.IgnoredMessages)
	r.Errors = causesFirst(Fold(all.Errors, Sum, withoutCounts(r.Errors, judged)...))
	r.IgnoredMessages = Fold(all.IgnoredMessages, Sum, withoutCounts(r.IgnoredMessages, judged)...)
	r.UnlistedErrors = max(r.UnlistedErrors-excusedUnlisted, all.UnlistedErrors)
	r.Ignored = max(r.Ignored, all.Ignored)
	r.Warnings = max(r.Warnings, all.Warnings)
	if all.Tests.total() > r.Tests.total() {
		r.Tests = all.Tests
	}
}

func (r *Report) addEvidenceOf(engine Report) {
	const maxNotes = 10
	if len(r.Notes) < maxNotes {
		r.Notes = appendNew(r.Notes, engine.Notes...)
	}
	if engine.IsFailedEngine() && len(r.Hints) < maxNotes {
		r.Hints = appendNew(r.Hints, engine.Hints...)
	}
	if len(engine.StuckAt) > 0 {
		r.StuckAt = engine.StuckAt
	}
	r.EngineVersion = cmp.Or(r.EngineVersion, engine.EngineVersion)
	r.Produced = slices.Concat(r.Produced, engine.Produced)
	r.Scripts = mergeScripts(r.Scripts, engine.Scripts)
}

// IsFailedEngine spares one that its script has ended, as it does a server. Only its errors count.
func (r Report) IsFailedEngine() bool {
	return r.Status != "" && r.Status != Passed && r.Status != Interrupted
}

// withoutCounts leaves each error only as often as it came beyond those that are known, excused or not.
// A copy that grep has made of an error lacks its place.
func withoutCounts(list, known []Error) []Error {
	var rest []Error
	for _, e := range list {
		for _, other := range known {
			if e.Message == other.Message && (e.File == "" || (e.File == other.File && e.Line == other.Line)) {
				e.Count -= other.Count
			}
		}
		if e.Count > 0 {
			rest = append(rest, e)
		}
	}
	return rest
}

// Plus adds up two counts, of which either may be nil.
func (t *Tests) Plus(more *Tests) *Tests {
	if t == nil || more == nil {
		return cmp.Or(t, more)
	}
	return &Tests{t.Framework, t.Passed + more.Passed, t.Failed + more.Failed, t.Skipped + more.Skipped}
}

func (t *Tests) total() int {
	if t == nil {
		return -1
	}
	return t.Passed + t.Failed + t.Skipped
}
