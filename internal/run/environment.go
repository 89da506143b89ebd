package run

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"boundrun/internal/godot"
)

// alertVariables keep an alert from holding a run on Linux. Elsewhere the supervisor sees the dialog.
func (s *start) alertVariables() []string {
	if runtime.GOOS != "linux" || s.options.Watch || s.kind == question {
		return nil
	}
	dir, err := godot.AlertFolder(s.job.stateDir)
	if err != nil {
		return nil
	}
	path := os.Getenv("PATH")
	if i := slices.IndexFunc(s.env, func(entry string) bool { return strings.HasPrefix(entry, "PATH=") }); i >= 0 {
		path = strings.TrimPrefix(s.env[i], "PATH=")
	}
	return []string{"PATH=" + strings.TrimSuffix(dir+":"+path, ":")}
}

// mayHoldLinesBack reports whether the program may be a release export, which keeps its lines until a buffer is full
// or it exits. Line buffering reaches all that a launcher starts, so a launcher gets it only where lines decide the run.
func (s *start) mayHoldLinesBack() bool {
	if s.engine != nil {
		return s.engine.playsPack()
	}
	rules := s.options.Rules
	readsLines := len(rules.Expect)+len(rules.Forbid) > 0 || rules.Until.IsSet()
	return s.kind == exportedGame || s.server != nil || s.options.RunFor > 0 || readsLines
}
