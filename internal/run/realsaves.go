package run

import (
	"fmt"
	"path/filepath"
	"slices"

	"boundrun/internal/phrase"
	"boundrun/internal/userdir"
	"boundrun/internal/verdict"
	"boundrun/logfile"
)

// snapshotRealSaves keeps the real saves as they are, if an engine of the launch may reach them unasked.
func (t *tree) snapshotRealSaves() userdir.Snapshot {
	i := slices.IndexFunc(t.starts, (*start).mayReachRealSaves)
	if i < 0 {
		return userdir.Snapshot{}
	}
	return userdir.TakeSnapshot(userdir.Real().UserDir(t.starts[i].project))
}

// mayReachRealSaves holds for a program such as make, which may start an engine by a path that boundrun cannot see.
func (s *start) mayReachRealSaves() bool {
	isMoved := s.userDir.home != userdir.Home{}
	return s.engine == nil && s.project.Raw != nil && s.userDir.kind != realUserDir && !isMoved
}

// inspectRealSaves saves the earlier version of each real save that has changed.
func (j *Job) inspectRealSaves(t *tree, facts *verdict.Facts) {
	if t.realSaves.Dir == "" {
		return
	}
	store := logfile.Store{Dir: filepath.Join(j.lastingDir, "earlier-saves")}
	backup := store.NewStem(filepath.Base(t.realSaves.Dir))
	lost, err := t.realSaves.SaveLost(backup)
	if err != nil {
		facts.AddError(fmt.Sprintf("real saves changed, and the earlier files could not be saved: %v", err), "")
	}
	if lost == 0 {
		return
	}
	facts.AddNotes(fmt.Sprintf("%s of the real saves changed during the run, and %s has what was there; "+
		"to keep an engine from them, start it as `godot` or $GODOT_BIN, not by its path", phrase.Count(lost, "file"), backup))
	if store.Crowded() {
		store.Trim(nil)
	}
}
