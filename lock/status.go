package lock

import (
	"path/filepath"
	"slices"

	"boundrun/internal/disk"
)

// Runs lists, in order of arrival, the runs that share one of the state folders, and
// all that hold or wait for their projects or the given one, which may be empty.
func Runs(stateDirs []string, project string) []Run {
	var runs []Run
	add := func(q queue) {
		for _, e := range q.live() {
			run := e.read() // the machine's ticket, which is read first, is the later word
			if run.ID != "" && !slices.ContainsFunc(runs, func(other Run) bool { return other.ID == run.ID }) {
				runs = append(runs, run)
			}
		}
	}
	for _, dir := range stateDirs {
		add(machineQueue(dir))
	}
	projects := []string{project}
	for _, run := range runs {
		projects = append(projects, run.Project)
	}
	slices.Sort(projects)
	for _, dir := range slices.Compact(projects) {
		if dir != "" {
			add(projectQueue(dir))
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return a.Arrived.Compare(b.Arrived) })
	return runs
}

// HeldByOther reports whether a program that is none of the runs holds the project's lock file.
func HeldByOther(project string, runs []Run) bool {
	if slices.ContainsFunc(runs, func(run Run) bool { return run.HasProject && disk.SameFile(run.Project, project) }) {
		return false
	}
	probe := projectLock{shared: true}
	l, err := probe.try(filepath.Join(project, FileName))
	if l != nil {
		_ = l.Unlock()
	}
	return l == nil && err == nil
}

// unqueuedObstacle names a holder that the project's queue does not show, as after `git clean`.
func unqueuedObstacle(dir, stateDir string) Obstacle {
	for _, run := range Runs([]string{stateDir}, dir) {
		if run.HasProject && disk.SameFile(run.Project, dir) {
			return Obstacle{Holder: &run, Ahead: 1}
		}
	}
	return Obstacle{File: filepath.Join(dir, FileName), Ahead: 1}
}
