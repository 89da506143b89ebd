package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"boundrun/internal/phrase"
	"boundrun/platform"
)

// Conclude gives the report on the facts: it gathers what they show, and has decide set the status.
func Conclude(facts Facts) Report {
	report := describe(facts)
	report.addEngines(facts.Engines)
	required := slices.Concat(concludeEach(facts.Required), facts.Parts)
	for _, step := range required {
		report.addErrorsOf(step)
	}
	for _, step := range slices.Concat(required, concludeEach(facts.Incidental)) {
		report.addStep(step)
	}
	report.addGates(facts.Gates)

	ruling := decide(facts, report, required)
	report.apply(ruling)
	if decisive := ruling.decisive; decisive != nil {
		report.Log = decisive.Log
		report.EngineExitCode = decisive.EngineExitCode
	}
	for _, command := range facts.Commands {
		failsAlone := len(command.Errors) > 0 && len(command.Errors) == len(report.Errors) && ruling.decisive == nil
		if failsAlone && report.Status == Failed && report.Reason == command.Failure && command.IgnoreHint != "" {
			report.Errors[0].Hint = command.IgnoreHint
		}
	}
	// The end of the output is kept where it may tell what no error does.
	if report.Status == Passed || (report.Status != Timeout && len(report.Errors) > 0) {
		report.LastLines = nil
	}
	return report
}

// Pass reports whether a run would pass on these facts.
func (f Facts) Pass() bool {
	return Conclude(f).Status == Passed
}

// Amend takes in what happened after a report was concluded: a signal, or a fault in delivering the output or the
// report. Either may be nil.
func Amend(report Report, interrupt, fault error) (amended Report, changed bool) {
	switch {
	case interrupt != nil && report.Status != Interrupted:
		report.apply(interrupted(interrupt))
	case fault == nil:
		return report, false
	case report.Status == Passed:
		report.apply(broken(fault))
	default:
		report.Notes = appendNew(report.Notes, fault.Error())
	}
	return report, true
}

func (r *Report) apply(ruling ruling) {
	r.Status, r.ExitCode, r.Reason = ruling.status, ruling.exitCode, ruling.reason
}

func concludeEach(steps []Facts) []Report {
	var reports []Report
	for _, step := range steps {
		reports = append(reports, Conclude(step))
	}
	return reports
}

// describe gives the report without its status, and without other steps or gates.
func describe(facts Facts) Report {
	result := facts.Result
	report := Report{
		Schema:          Schema,
		Name:            facts.Gate,
		Command:         facts.Command,
		Project:         facts.Project,
		EngineVersion:   facts.EngineVersion,
		EngineExitCode:  facts.EngineExitCode,
		Log:             facts.Log,
		Seconds:         roundToMilliseconds(result.Elapsed.Seconds()),
		PeakMemoryBytes: uint64(result.Peak),
		Evidence:        facts.Evidence,
		Detail:          facts.Detail,
		NoSummary:       facts.NoSummary,
		WarningMessages: facts.CheckWarnings,
	}
	if result.Waited >= 10*time.Millisecond { // less is the cost of locking, not a wait
		report.WaitedSeconds = roundToMilliseconds(result.Waited.Seconds())
	}
	for _, findings := range facts.Commands {
		report.addFindings(findings)
	}
	for _, warning := range facts.CheckWarnings {
		report.Warnings += warning.Count
	}
	for _, excused := range facts.CheckIgnored {
		report.Ignored += excused.Count
	}
	report.IgnoredMessages = append(report.IgnoredMessages, facts.CheckIgnored...)
	report.Errors = causesFirst(append(report.Errors, facts.CheckErrors...))
	report.Hints = append(report.Hints, facts.Hints...)
	if result.SelfBlocked != "" && !result.Ending.Completed() {
		report.Hints = []string{result.SelfBlocked} // it explains the stop better than any other
	}
	report.addSwept(result.Swept)
	return report
}

func (r *Report) addFindings(findings Findings) {
	r.Errors = append(r.Errors, findings.Errors...)
	r.IgnoredMessages = append(r.IgnoredMessages, findings.Excused...)
	r.UnlistedErrors += findings.UnlistedErrors
	r.Ignored += findings.Ignored
	r.Warnings += findings.Warnings
	r.Hints = append(r.Hints, findings.Hints...)
	r.Notes = appendNew(r.Notes, findings.Notes...)
	r.LastLines = findings.LastLines
	r.Tests = cmp.Or(findings.Tests, r.Tests)
	r.EngineVersion = cmp.Or(findings.EngineVersion, r.EngineVersion)
	if findings.StuckAt != nil {
		r.StuckAt = findings.StuckAt
	}
}

func (r *Report) addSwept(swept []platform.Process) {
	const maxNamed = 20
	if len(swept) == 0 {
		return
	}
	for _, process := range swept[:min(len(swept), maxNamed)] {
		r.Swept = append(r.Swept, process.String())
	}
	note := fmt.Sprintf("ended %s that the run left behind: %s", phrase.Count(len(swept), "process"), strings.Join(r.Swept, ", "))
	r.Notes = appendNew(r.Notes, note)
}

// appendNew leaves list as it is, which may be shared, and skips the items that it has.
func appendNew(list []string, items ...string) []string {
	list = slices.Clip(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
