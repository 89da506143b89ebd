package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"boundrun/internal/phrase"
)

// addGates sums up the gates of a verification.
func (r *Report) addGates(gates []Report) {
	if len(gates) == 0 {
		return
	}
	r.Gates = gates
	for _, gate := range gates {
		if gate.Status == Skipped {
			r.Skipped = append(r.Skipped, Skip{"gate " + gate.Name, gate.Reason})
		}
		for _, e := range gate.Errors {
			e.Gate = gate.Name
			r.Errors = append(r.Errors, e)
		}
		r.WaitedSeconds += gate.WaitedSeconds
		r.addCounts(gate)
		r.addCostAndFiles(gate)
	}
	causes := r.Causes()
	r.Errors = slices.Concat(causes, slices.DeleteFunc(r.Errors, func(e Error) bool { return !e.Consequence }))
	r.Detail = describeGates(gates)
}

func describeGates(gates []Report) string {
	skipped := countWithStatus(gates, Skipped)
	if skipped == len(gates) {
		return NoGateRuns
	}
	text := fmt.Sprintf("%d of %s passed", countWithStatus(gates, Passed), phrase.Count(len(gates)-skipped, "gate"))
	if skipped > 0 {
		text += fmt.Sprintf(", %d skipped", skipped)
	}
	return text
}

func countWithStatus(reports []Report, status Status) int {
	count := 0
	for _, report := range reports {
		if report.Status == status {
			count++
		}
	}
	return count
}

// addErrorsOf takes in what another engine start of the same run found. What both saw counts once.
func (r *Report) addErrorsOf(step Report) {
	r.Errors = causesFirst(Fold(r.Errors, Most, step.Errors...))
	r.addCounts(step)
	r.IgnoredMessages = slices.Concat(r.IgnoredMessages, step.IgnoredMessages)
	r.WarningMessages = slices.Concat(r.WarningMessages, step.WarningMessages)
	if step.Status != Passed {
		r.Hints = appendNew(r.Hints, step.Hints...)
	}
}

// addStep takes in the cost and the notes of another engine start of the same run.
func (r *Report) addStep(step Report) {
	r.Notes = appendNew(step.Notes, r.Notes...)
	r.WaitedSeconds = max(r.WaitedSeconds, step.WaitedSeconds) // they shared one wait
	r.addCostAndFiles(step)
}

func (r *Report) addCounts(part Report) {
	r.UnlistedErrors += part.UnlistedErrors
	r.Ignored += part.Ignored
	r.Warnings += part.Warnings
}

func (r *Report) addCostAndFiles(part Report) {
	r.Seconds = roundToMilliseconds(r.Seconds + part.Seconds)
	r.PeakMemoryBytes = max(r.PeakMemoryBytes, part.PeakMemoryBytes)
	r.EngineVersion = cmp.Or(r.EngineVersion, part.EngineVersion)
	r.Project = cmp.Or(r.Project, part.Project)
	r.Produced = slices.Concat(r.Produced, part.Produced)
	r.Skipped = slices.Concat(r.Skipped, part.Skipped)
	r.Scripts = mergeScripts(r.Scripts, part.Scripts)
}

// mergeScripts lists each version of a script once. One that was both compiled and run counts as run.
func mergeScripts(scripts, more []File) []File {
	var merged []File
	positions := map[[2]string]int{}
	for _, script := range slices.Concat(scripts, more) {
		version := [2]string{script.Path, script.SHA256}
		if i, found := positions[version]; !found {
			positions[version] = len(merged)
			merged = append(merged, script)
		} else if script.Use == Run {
			merged[i].Use = Run
		}
	}
	return merged
}

func roundToMilliseconds(seconds float64) float64 {
	return math.Round(seconds*1000) / 1000
}

// Counting is how the counts of an error and its twin are put together.
type Counting int

// The ways of counting.
const (
	Sum  Counting = iota
	Most          // both may tell of the same occurrences
)

// Fold adds errors to a list, or to their twins there.
func Fold(list []Error, counting Counting, more ...Error) []Error {
	for _, e := range more {
		switch i := slices.IndexFunc(list, e.Same); {
		case i < 0:
			list = append(list, e)
		case counting == Most:
			list[i].Count = max(list[i].Count, e.Count)
		default:
			list[i].Count += e.Count
		}
	}
	return list
}
