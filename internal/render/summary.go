package render

import (
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

// Style says how a summary is shown.
type Style struct {
	Color bool
	// Workspace is the repository's folder under GitHub Actions, where errors become annotations.
	Workspace string
	// Echo repeats the command's last lines, for a reader who may not have seen them.
	Echo bool
}

const (
	summaryBytes     = 4000
	gateSummaryBytes = 1800 // a verification prints a summary for each gate that fails
	lineBytes        = 400

	shownErrors   = 10
	shownPerPlace = 3 // errors of one line often differ only in a number or a name
	shownWarnings = 5
	neededErrors  = 2
	neededHints   = 3
)

// Line is a line of boundrun's own. Whatever text holds, it stays one line of text.
func Line(text string) string {
	return "boundrun: " + logfile.Printable(text) + "\n"
}

// Refusal is the one line for a command that was not started.
func Refusal(reason string, exitCode int) string {
	return Line(fmt.Sprintf("%s (exit code %d)", phrase.Clip(reason, 2*lineBytes), exitCode))
}

// Summary gives the report in a few lines, the last of which is the verdict.
// A verification's leaves out its gates, which have had theirs, unless there is only one.
func Summary(report verdict.Report, style Style) string {
	if report.NoSummary && report.Status == verdict.Passed {
		return ""
	}
	startedNothing := report.Log == "" && report.Name == "" && report.Gates == nil
	if report.Status == verdict.Broken && startedNothing {
		return Refusal(report.Reason, report.Code())
	}
	if len(report.Gates) == 1 {
		gate := report.Gates[0]
		if gate.Status == report.Status {
			gate.Notes = slices.Concat(gate.Notes, report.Notes)
			return summaryOf(gate, verdictLine(gate, style, true), style)
		}
		return Summary(gate, style) + summaryOf(withoutGates(report), verdictLine(report, style, true), style)
	}
	last := verdictLine(report, style, report.Name == "")
	if report.Gates != nil {
		report = withoutGates(report)
	}
	return summaryOf(report, last, style)
}

// summaryOf gives the lines on a report, and then the last one.
func summaryOf(report verdict.Report, last string, style Style) string {
	s := summary{report: report, style: style}
	if stack := report.StuckAt; len(stack) > 0 {
		text := describeStack(stack)
		s.add(needed, s.annotation("error", verdict.Error{Message: text, File: stack[0].File, Line: stack[0].Line})+Line(text))
	}
	for _, note := range report.Notes {
		lines := strings.Split(note, "\n")
		s.addTexts(useful, "note: ", lines[0])
		s.addTexts(optional, "  | ", lines[1:]...)
	}
	if report.Status == verdict.Passed { // a run that failed has errors to mend first
		s.addWarnings()
	}
	if style.Echo || report.Status == verdict.Timeout {
		s.addTexts(useful, "last output: ", report.LastLines...)
	}
	s.addErrors()
	s.addReason()
	s.addHints()

	const moreErrorsBytes = 100
	room := summaryBytes
	if report.Name != "" {
		room = gateSummaryBytes
	}
	return s.text(room-len(last)-moreErrorsBytes) + last
}

// withoutGates gives what a verification has to say beside its gates, each of which has had its own summary.
func withoutGates(report verdict.Report) verdict.Report {
	own := verdict.Report{Status: report.Status, Project: report.Project, Hints: report.Hints, Evidence: verdict.Evidence{Notes: report.Notes}}
	own.Errors = slices.DeleteFunc(slices.Clone(report.Errors), func(e verdict.Error) bool { return e.Gate != "" })
	if !slices.ContainsFunc(report.Gates, didNotPass) && report.Reason != report.Detail {
		own.Reason = report.Reason
	}
	return own
}

func didNotPass(gate verdict.Report) bool {
	return gate.Status != verdict.Passed && gate.Status != verdict.Skipped
}

// summary is the lines before the verdict.
type summary struct {
	report  verdict.Report
	style   Style
	entries []entry
	hints   []string // of the errors and warnings that are listed
}

// entry is one line of a summary, with its annotation if it has one.
type entry struct {
	text     string
	priority priority
	isError  bool
}

// priority says which entries are left out when there is no room for all.
type priority int

const (
	needed priority = iota
	useful
	optional
)

func neededIf(condition bool) priority {
	if condition {
		return needed
	}
	return useful
}

func (s *summary) add(priority priority, lines string) {
	s.entries = append(s.entries, entry{text: lines, priority: priority})
}

func (s *summary) addTexts(priority priority, label string, texts ...string) {
	for _, text := range texts {
		s.add(priority, Line(label+clipped(text, lineBytes)))
	}
}

// clipped makes others' text one harmless line of bounded length.
func clipped(text string, limit int) string {
	return phrase.Clip(logfile.Printable(text), limit)
}

func (s *summary) addWarnings() {
	warnings := slices.DeleteFunc(slices.Clone(s.report.WarningMessages), func(w verdict.Error) bool { return w.ReportOnly })
	for _, warning := range warnings[:min(len(warnings), shownWarnings)] {
		text := "warning: " + strings.TrimPrefix(describeError(warning), "error: ")
		s.add(useful, s.annotation("warning", warning)+Line(text))
		s.hints = append(s.hints, warning.Hint)
	}
	if more := len(warnings) - shownWarnings; more > 0 {
		s.addTexts(needed, "", fmt.Sprintf("and %s; --report lists all", phrase.Count(more, "more warning")))
	}
}

func (s *summary) addErrors() {
	seen := map[string]int{}
	shown := 0
	for _, e := range s.report.Causes() {
		at := describePlace(e.File, e.Line)
		seen[at]++
		if shown == shownErrors || (e.File != "" && seen[at] > shownPerPlace) {
			continue
		}
		text := s.annotation("error", e) + Line(describeError(e))
		s.entries = append(s.entries, entry{text: text, priority: neededIf(shown < neededErrors), isError: true})
		s.hints = append(s.hints, e.Hint)
		shown++
	}
}

func (s *summary) addReason() {
	if s.report.Status != verdict.Passed {
		for _, server := range s.report.Servers {
			s.addTexts(optional, "log of ", server.Name+": "+server.Log)
		}
	}
	if s.report.Reason != "" && s.report.Status != verdict.Skipped {
		s.addTexts(needed, "", s.report.Reason)
	}
}

func (s *summary) addHints() {
	var shown []string
	for _, hint := range slices.Concat(s.hints, s.report.Hints) {
		if hint != "" && !slices.Contains(shown, hint) {
			s.addTexts(neededIf(len(shown) < neededHints), "hint: ", hint)
			shown = append(shown, hint)
		}
	}
}

// text joins the entries of the highest priority that there is room for, in their order.
// After the last error, it says how many were left out.
func (s *summary) text(room int) string {
	lines := make([]string, len(s.entries))
	moreErrors := len(s.report.Causes()) + s.report.UnlistedErrors
	lastError := -1
	for _, priority := range []priority{needed, useful, optional} {
		for i, e := range s.entries {
			if e.priority != priority || len(e.text) > room {
				continue
			}
			lines[i] = e.text
			room -= len(e.text)
			if e.isError {
				moreErrors--
				lastError = max(lastError, i)
			}
		}
	}
	if lastError >= 0 && moreErrors > 0 {
		lines[lastError] += Line(fmt.Sprintf("and %d more; see the log, or --report", moreErrors))
	}
	return strings.Join(lines, "")
}
