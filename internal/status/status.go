// Package status lists who holds a project, who waits for one, and the editors that are open.
package status

import (
	"fmt"
	"path/filepath"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/lock"
	"boundrun/platform"
)

// Status is who holds and who waits, in order of arrival.
type Status struct {
	Project string  `json:"project"`
	Holders []Entry `json:"holders"`
	Waiters []Entry `json:"waiters"`
	Editors []Entry `json:"editors"`
}

// Entry is a run, another wrapper or an editor. What is not known is null or zero.
type Entry struct {
	PID         int      `json:"pid"`
	Command     []string `json:"command"`
	Project     string   `json:"project"`
	AgeSeconds  *float64 `json:"age_seconds"`
	MemoryBytes uint64   `json:"memory_bytes"`
	SecondsLeft *float64 `json:"seconds_left"`
}

// Read looks at the runs of this machine and at the named project, or else the nearest to dir.
func Read(named, dir string) (Status, error) {
	project := godot.NearestProject(dir)
	if named != "" {
		project = godot.FilePath(named, dir)
	}
	if named != "" && !disk.IsDir(project) {
		return Status{}, fmt.Errorf("--project %s is no folder; want the folder that holds project.godot", project)
	}
	status := Status{Project: project, Holders: []Entry{}, Waiters: []Entry{}, Editors: []Entry{}}
	runs := lock.Runs(platform.StateDirs(), project)
	for _, run := range runs {
		entry := Entry{PID: run.PID, Command: run.Command, Project: run.Project, MemoryBytes: run.MemoryBytes}
		if !run.Local() { // its pid would name some other process here
			entry.PID = 0
		}
		if !run.UnderWay() {
			entry.AgeSeconds = inSeconds(time.Since(run.Arrived))
			status.Waiters = append(status.Waiters, entry)
			continue
		}
		entry.AgeSeconds = inSeconds(time.Since(run.Started))
		if !run.Deadline.IsZero() {
			entry.SecondsLeft = inSeconds(max(time.Until(run.Deadline), 0))
		}
		status.Holders = append(status.Holders, entry)
	}
	status.addOtherWrapper(runs)
	programs, _ := platform.Programs() // a sandbox may hide them; the runs are known without
	for _, p := range programs {
		edited, isEditor := godot.EditedProject(p.Args, p.Dir)
		if isEditor && (project == "" || disk.RealPath(edited) == disk.RealPath(project)) {
			status.Editors = append(status.Editors, Entry{PID: p.PID, Command: godot.PublicWords(p.Args), Project: edited, MemoryBytes: p.Bytes})
		}
	}
	return status, nil
}

func (s *Status) addOtherWrapper(runs []lock.Run) {
	if s.Project == "" || !lock.HeldByOther(s.Project, runs) {
		return
	}
	entry := Entry{Command: []string{"another program, which holds " + lock.FileName}, Project: s.Project}
	if holder, found := platform.LockHolder(filepath.Join(s.Project, lock.FileName)); found {
		entry = Entry{PID: holder.PID, Command: godot.PublicWords(platform.Describe(holder).Args), Project: s.Project, MemoryBytes: holder.Bytes}
	}
	s.Holders = append(s.Holders, entry)
}

func inSeconds(d time.Duration) *float64 {
	seconds := d.Round(time.Millisecond).Seconds()
	return &seconds
}
