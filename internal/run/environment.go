package run

import (
	"runtime"
	"strings"

	"boundrun/internal/godot"
)

// withAlertFolder changes each PATH among the entries, so that an alert does not hold a run on Linux.
// Elsewhere the supervisor sees the dialog.
func (s *start) withAlertFolder(entries []string) []string {
	if runtime.GOOS != "linux" || s.options.Watch || s.kind == godot.Question {
		return entries
	}
	for i, entry := range entries {
		if path, isPath := strings.CutPrefix(entry, "PATH="); isPath {
			if dir, err := godot.AlertFolder(s.job.stateDir); err == nil {
				entries[i] = "PATH=" + strings.TrimSuffix(dir+":"+path, ":")
			}
		}
	}
	return entries
}

// mayHoldLinesBack reports whether the program may be a release export, which keeps its lines until a buffer is full
// or it exits. Line buffering reaches all that a launcher starts, so a launcher gets it only where lines decide the run.
func (s *start) mayHoldLinesBack() bool {
	if s.engine != nil {
		return s.engine.playsPack()
	}
	rules := s.options.Rules
	readsLines := len(rules.Expect)+len(rules.Forbid) > 0 || rules.Until.IsSet()
	return s.kind == godot.ExportedGame || s.server != nil || s.options.RunFor > 0 || readsLines
}
