package supervise

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"boundrun/limits"
	"boundrun/lock"
	"boundrun/logfile"
	"boundrun/platform"
)

// describeObstacle says whom a run waits for.
func describeObstacle(obstacle lock.Obstacle) string {
	if obstacle.Holder == nil {
		return describeFileHolder(obstacle.File)
	}
	text := map[lock.Section]string{
		lock.MachineSlot:    "a slot on this machine, held by ",
		lock.ProjectCache:   "the project's cache, in use by ",
		lock.MachineExport:  "another export, by ",
		lock.MachineServers: "another gate with servers, which may use the same ports, in ",
	}[obstacle.Section] + describeRun(*obstacle.Holder)
	if obstacle.Ahead > 1 {
		text += fmt.Sprintf(", and %d more", obstacle.Ahead-1)
	}
	return text
}

// describeFileHolder gives only the name of a program that is not boundrun: its arguments may be secrets.
func describeFileHolder(file string) string {
	if file == "" {
		return "another run"
	}
	if p, found := platform.LockHolder(file); found {
		return fmt.Sprintf("%v, which holds %s", p, file)
	}
	return "another program, which holds " + file
}

func describeRun(run lock.Run) string {
	const longestCommand = 160 // characters
	command := logfile.Printable(strings.Join(run.Command, " "))
	if start := fmt.Sprintf("%.*s", longestCommand, command); start != command {
		command = start + "..."
	}
	text := fmt.Sprintf("pid %d (%s)", run.PID, command)
	if !run.Local() { // its pid would name some other process here
		text = fmt.Sprintf("a run in another sandbox, container or machine (%s)", command)
	}
	if run.UnderWay() {
		text += ", running for " + limits.FormatDuration(time.Since(run.Started).Round(time.Second))
	}
	if left := time.Until(run.Deadline); left > 0 {
		text += " with at most " + limits.FormatDuration(left.Round(time.Second)) + " left"
	}
	return text
}

// findSelfBlocked explains a wrapper inside the run that waits for the run's own lock, if there is one.
func (r *run) findSelfBlocked() string {
	if r.turn == nil || r.turn.request.Lock.Run.Project == "" {
		return ""
	}
	members, _ := r.tree.Members()
	for _, p := range members {
		if platform.WaitsOn(p, filepath.Join(r.turn.request.Lock.Run.Project, lock.FileName)) {
			return fmt.Sprintf("%v inside this run waits for %s, the lock that this run holds; take the old wrapper out, or call boundrun in its place",
				p, lock.FileName)
		}
	}
	return ""
}
