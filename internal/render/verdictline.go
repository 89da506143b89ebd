package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
	"boundrun/limits"
)

// verdictLine is the last line of a summary. isFinal is false for a gate that another summary follows.
func verdictLine(report verdict.Report, style Style, isFinal bool) string {
	line := "boundrun: "
	if report.Name != "" {
		line += "gate " + clipped(report.Name, 60) + ": "
	}
	line += statusWord(report.Status, style.Color)
	if report.Status == verdict.Skipped {
		return line + ", " + clipped(report.Reason, lineBytes) + "\n"
	}
	return line + " " + strings.Join(figures(report, isFinal), ", ") + "\n"
}

func statusWord(status verdict.Status, color bool) string {
	const red, green, yellow = 31, 32, 33
	word := strings.ToUpper(strings.ReplaceAll(string(status), "_", " "))
	if !color {
		return word
	}
	colors := map[verdict.Status]int{verdict.Passed: green, verdict.Busy: yellow, verdict.LowMemory: yellow, verdict.Skipped: yellow}
	return fmt.Sprintf("\x1b[1;%dm%s\x1b[0m", cmp.Or(colors[status], red), word)
}

func figures(report verdict.Report, isFinal bool) []string {
	parts := []string{fmt.Sprintf("in %.1fs", report.Seconds)}
	addIf := func(condition bool, text string) {
		if condition {
			parts = append(parts, text)
		}
	}
	passed := report.Status == verdict.Passed
	errors := len(report.Causes()) + report.UnlistedErrors

	addIf(report.WaitedSeconds >= 0.1, fmt.Sprintf("waited %.1fs", report.WaitedSeconds))
	addIf(report.Detail != "", clipped(report.Detail, lineBytes))
	if tests := report.Tests; tests != nil {
		parts = append(parts, phrase.Count(tests.Passed, "test")+" passed")
		addIf(tests.Failed > 0, fmt.Sprintf("%d failed", tests.Failed))
		addIf(tests.Skipped > 0, fmt.Sprintf("%d skipped", tests.Skipped))
	}
	addIf(errors > 0, phrase.Count(errors, "error"))
	addIf(hasCheckWarnings(report), phrase.Count(report.Warnings, "warning"))
	addIf(report.Ignored > 0, fmt.Sprintf("%d ignored", report.Ignored))
	// PowerShell turns every code into 1, and some agents show none.
	addIf(!passed && isFinal, fmt.Sprintf("exit code %d", report.Code()))
	addIf(report.PeakMemoryBytes > 0, "peak "+limits.Size(report.PeakMemoryBytes).String())
	addIf(report.Log != "" && (!passed || isFinal), "log "+clipped(report.Log, 2*lineBytes))
	return parts
}

// hasCheckWarnings leaves out a run with only the engine's own warnings, which healthy runs are full of.
func hasCheckWarnings(report verdict.Report) bool {
	return len(report.WarningMessages) > 0 || slices.ContainsFunc(report.Gates, hasCheckWarnings)
}
